//! Hash tables that iterate in order of insertion, so that hash order never reaches the output. Removing an item moves
//! the last one into its place.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::{Index, IndexMut};

use super::{Gathered, PushAll, Slots, hash_of, push, touch_all};

/// Items that hold their own keys. The caller gives each key's hash, and a test for it.
#[derive(Clone)]
pub struct Table<T> {
    items: Vec<(u32, T)>,
    positions: Slots<usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { items: Vec::new(), positions: Slots::default() }
    }
}

impl<T> Table<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, mut is_sought: impl FnMut(&T) -> bool) -> Option<usize> {
        self.positions.find(hash, |position| is_sought(&self[*position])).map(|(_, position)| *position)
    }

    /// See [`Slots::anticipate`].
    #[inline(always)]
    pub fn anticipate(&self, hashes: &[u32], touch: impl Fn(&T) -> usize) {
        let found = self.positions.anticipate(hashes);
        touch_all(&found, |position| self.items.as_slice()[**position].0 as usize);
        touch_all(&found, |position| touch(&self[**position]));
    }

    /// Adds an item whose key is new, and returns its position.
    pub fn add(&mut self, hash: u32, item: T) -> usize {
        let position = self.len();
        self.positions.add(hash, position);
        push(&mut self.items, (hash, item));
        position
    }

    pub fn swap_remove(&mut self, position: usize) -> T {
        let (hash, item) = self.items.swap_remove(position);
        unlist(
            &mut self.positions,
            (hash, position),
            self.items.get(position).map(|moved| (moved.0, self.items.len())),
        );
        item
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.items.iter().map(|(_, item)| item)
    }
}

/// Each item is given as its hash and its position until now.
fn unlist(positions: &mut Slots<usize>, removed: (u32, usize), moved: Option<(u32, usize)>) {
    let slot_of = |positions: &Slots<usize>, (hash, position)| Some(positions.find(hash, |held| *held == position)?.0);
    if let Some(slot) = slot_of(positions, removed) {
        positions.take(slot);
    }
    if let Some(slot) = moved.and_then(|moved| slot_of(positions, moved)) {
        positions.replace(slot, removed.1);
    }
}

impl<T> Index<usize> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, position: usize) -> &T {
        &self.items.as_slice()[position].1
    }
}

impl<T> IndexMut<usize> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut self.items.as_mut_slice()[position].1
    }
}

/// Something to look a key up by. It must hash as the key does.
pub trait Equivalent<K>: Hash {
    fn equivalent(&self, key: &K) -> bool;
}

impl<Q: Hash + Eq + ?Sized, K: Borrow<Q>> Equivalent<K> for Q {
    fn equivalent(&self, key: &K) -> bool {
        self == key.borrow()
    }
}

#[derive(Clone)]
pub struct Map<K, V>(Table<(K, V)>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Map(Table::default())
    }
}

impl<K, V> Map<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// See [`Slots::anticipate`].
    #[inline(always)]
    pub fn anticipate(&self, hashes: &[u32], touch: impl Fn(&K, &V) -> usize) {
        self.0.anticipate(hashes, |(key, value)| touch(key, value));
    }

    pub fn position(&self, key: &(impl Equivalent<K> + ?Sized)) -> Option<usize> {
        self.0.find(hash_of(key), |(held, _)| key.equivalent(held))
    }

    pub fn contains_key(&self, key: &(impl Equivalent<K> + ?Sized)) -> bool {
        self.position(key).is_some()
    }

    pub fn get(&self, key: &(impl Equivalent<K> + ?Sized)) -> Option<&V> {
        self.position(key).map(|position| &self[position])
    }

    pub fn get_mut(&mut self, key: &(impl Equivalent<K> + ?Sized)) -> Option<&mut V> {
        self.position(key).map(|position| &mut self[position])
    }

    pub fn remove(&mut self, key: &(impl Equivalent<K> + ?Sized)) -> Option<V> {
        self.position(key).map(|position| self.remove_at(position))
    }

    pub fn remove_at(&mut self, position: usize) -> V {
        self.0.swap_remove(position).1
    }

    pub fn key_at(&self, position: usize) -> &K {
        &self.0[position].0
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.0.items.iter().map(|(_, (key, value))| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.0.items.iter().map(|(_, (key, _))| key)
    }

    pub fn into_keys(self) -> impl Iterator<Item = K> {
        self.0.items.into_iter().map(|(_, (key, _))| key)
    }

    /// Keeps the order of what is left.
    pub fn retain(&mut self, is_kept: impl Fn(&K, &V) -> bool) {
        for (hash, entry) in std::mem::take(&mut self.0).items {
            if is_kept(&entry.0, &entry.1) {
                self.0.add(hash, entry);
            }
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.0.items.iter().map(|(_, (_, value))| value)
    }
}

impl<K: Hash + Eq, V> Map<K, V> {
    /// Adds a key that is not there yet, and returns its position.
    pub fn add(&mut self, key: K, value: V) -> usize {
        self.0.add(hash_of(&key), (key, value))
    }

    /// Returns the value that this one replaces. The key keeps its place.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        if let Some(position) = self.position(&key) {
            return Some(std::mem::replace(&mut self[position], value));
        }
        self.add(key, value);
        None
    }

    pub fn get_or_add(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        let position = self.position(&key).unwrap_or_else(|| self.add(key, new()));
        &mut self[position]
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_add(key, V::default)
    }
}

impl<K, V> Index<usize> for Map<K, V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, position: usize) -> &V {
        &self.0[position].1
    }
}

impl<K, V> IndexMut<usize> for Map<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, position: usize) -> &mut V {
        &mut self.0[position].1
    }
}

impl<K: Hash + Eq, V> Gathered<(K, V)> for Map<K, V> {
    fn of(entries: impl Iterator<Item = (K, V)>) -> Self {
        let mut map = Map::default();
        map.push_all(entries);
        map
    }
}

impl<K: Hash + Eq, V> PushAll<(K, V)> for Map<K, V> {
    fn push_all(&mut self, entries: impl IntoIterator<Item = (K, V)>) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = std::iter::Map<std::vec::IntoIter<(u32, (K, V))>, fn((u32, (K, V))) -> (K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.items.into_iter().map(|(_, entry)| entry)
    }
}
