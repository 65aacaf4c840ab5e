//! An open-addressed hash table. Each item lies beside its hash, so growing and removing never visit a key.

use std::hint::black_box;
use std::num::NonZeroU32;

use super::push;

/// How many look-ups are anticipated at once.
pub const LOOKAHEAD: usize = 64;
const FIRST_SLOTS: usize = 4;

/// Brings into the processor's cache whatever `touch` reads of each item.
#[inline(always)]
pub fn touch_all<T>(items: &[T], touch: impl Fn(&T) -> usize) {
    let mut touched = 0;
    for item in items {
        touched ^= touch(item);
    }
    black_box(touched);
}

#[derive(Clone)]
pub struct Slots<T> {
    /// None, or a power of two of them, of which half or more are empty.
    slots: Box<[Option<(NonZeroU32, T)>]>,
    filled: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Slots { slots: Box::default(), filled: 0 }
    }
}

impl<T> Slots<T> {
    /// Where the search for a hash begins.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        (slot + 1) & (self.slots.len() - 1)
    }

    /// The slot of the item with this hash that `is_sought` accepts, and the item.
    #[inline(always)]
    pub fn find(&self, hash: u32, mut is_sought: impl FnMut(&T) -> bool) -> Option<(usize, &T)> {
        let mut slot = self.home(hash | 1);
        while let Some(Some((held_hash, item))) = self.slots.get(slot) {
            if held_hash.get() == hash | 1 && is_sought(item) {
                return Some((slot, item));
            }
            slot = self.after(slot);
        }
        None
    }

    /// Brings into the processor's cache what finding these hashes will visit, and returns the items that it will
    /// probably find. A look-up spends most of its time waiting for memory, and in loops this tight the waits overlap.
    #[inline(always)]
    pub fn anticipate<'a>(&'a self, hashes: &[u32]) -> Vec<&'a T> {
        touch_all(
            hashes,
            #[inline(always)]
            |hash| matches!(self.slots.get(self.home(*hash)), Some(None)).into(),
        );
        let mut found = Vec::with_capacity(hashes.len());
        for hash in hashes {
            if let Some((_, item)) = self.find(
                *hash,
                #[inline(always)]
                |_| true,
            ) {
                push(&mut found, item);
            }
        }
        found
    }

    /// The item that [`Slots::find`] found.
    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut T> {
        if let Some((_, item)) = &mut self.slots[slot] { Some(item) } else { None }
    }

    pub fn len(&self) -> usize {
        self.filled
    }

    /// In the order of their hashes, which must not reach the output.
    pub fn unordered(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(|slot| slot.as_ref().map(|(_, item)| item))
    }

    /// Puts an item in the place of the one that [`Slots::find`] found, and returns that one.
    pub fn replace(&mut self, slot: usize, item: T) -> Option<T> {
        self.get_mut(slot).map(|held| std::mem::replace(held, item))
    }

    /// Adds an item, whether or not an equal one is there.
    pub fn add(&mut self, hash: u32, item: T) {
        self.filled += 1;
        if 2 * self.filled > self.slots.len() {
            self.grow();
        }
        self.place(NonZeroU32::MIN | hash, item);
    }

    #[inline(always)]
    fn place(&mut self, hash: NonZeroU32, item: T) {
        let mut slot = self.home(hash.get());
        loop {
            if let empty @ None = &mut self.slots[slot] {
                return std::mem::forget(empty.replace((hash, item)));
            }
            slot = self.after(slot);
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        let empty = (0..FIRST_SLOTS.max(2 * self.slots.len())).map(|_| None).collect();
        for slot in &mut std::mem::replace(&mut self.slots, empty) {
            if let Some((hash, item)) = slot.take() {
                self.place(hash, item);
            }
        }
    }

    /// Empties a slot. Later items that had been pushed past it move back, so that no search stops short of them.
    pub fn take(&mut self, mut hole: usize) -> Option<T> {
        let (_, item) = self.slots[hole].take()?;
        self.filled -= 1;
        let (mut slot, mask) = (self.after(hole), self.slots.len() - 1);
        while let Some((hash, _)) = &self.slots[slot] {
            if slot.wrapping_sub(self.home(hash.get())) & mask >= slot.wrapping_sub(hole) & mask {
                let moved = self.slots[slot].take();
                std::mem::forget(std::mem::replace(&mut self.slots[hole], moved));
                hole = slot;
            }
            slot = self.after(slot);
        }
        Some(item)
    }
}
