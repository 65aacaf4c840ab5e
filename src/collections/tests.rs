//! Each container against the standard one, over seeded random operations.

use std::collections::{BTreeMap, HashMap};

use super::*;

/// Few enough that operations meet earlier keys, and enough to split many runs.
const KEYS: u32 = 1500;

/// Keys, each with whether to add it. The share of additions swings, so that a container fills and empties again.
fn operations() -> impl Iterator<Item = (u32, bool)> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..40_000).map(move |turn| (random.u32(..KEYS), random.u8(..100) < [90, 50, 0, 0][turn / 5000 % 4]))
}

#[test]
fn a_map_holds_what_a_hash_map_does() {
    let (mut map, mut model) = (Map::default(), HashMap::new());
    for (turn, (key, adds)) in operations().enumerate() {
        if adds {
            assert_eq!(map.insert(key, turn), model.insert(key, turn));
        } else {
            assert_eq!(map.remove(&key), model.remove(&key));
        }
        assert_eq!((map.len(), map.get(&(key / 2))), (model.len(), model.get(&(key / 2))));
    }
    assert_eq!(map.into_iter().collect::<HashMap<_, _>>(), model);
}

#[test]
fn a_map_keeps_the_order_of_insertion() {
    let mut map: Map<u32, u32> = [(7, 0), (3, 1), (9, 2), (7, 3), (4, 4), (5, 5)].into_iter().gather();
    map.remove(&3);
    map.retain(|key, _| *key != 9);
    assert_eq!(map.get(&4), Some(&4));
    assert!(map.into_iter().eq([(7, 3), (5, 5), (4, 4)]));
}

#[test]
fn evenly_spaced_keys_spread_over_the_table() {
    // A Fibonacci number is the worst spacing for a hash that only multiplies by the golden ratio.
    for spacing in [1u64, 1000, 1 << 22, 1 << 40, 832_040] {
        let homes: Map<u32, ()> = (0..1024).map(|key| (hash_of(&(key * spacing)) >> 22, ())).gather();
        assert!(homes.len() > 512, "{} homes at a spacing of {spacing}", homes.len());
    }
}

#[test]
fn slots_find_items_whose_hashes_collide_and_wrap_round() {
    let (mut slots, mut held) = (Slots::default(), [false; 100]);
    for (key, adds) in operations() {
        let key = key % 100;
        let hash = [0, u32::MAX, u32::MAX - key, 1 << 31][key as usize % 4];
        let found = slots.find(hash, |item| *item == key).map(|(slot, _)| slot);
        assert_eq!(found.is_some(), std::mem::replace(&mut held[key as usize], adds));
        match found {
            None if adds => slots.add(hash, key),
            Some(slot) if !adds => assert_eq!(slots.take(slot), Some(key)),
            _ => {}
        }
    }
}

#[test]
fn a_sorted_map_holds_what_a_tree_does() {
    let (mut map, mut model) = (SortedMap::default(), BTreeMap::new());
    for (turn, (key, adds)) in operations().enumerate() {
        match (adds, turn % 2) {
            (true, 0) => _ = (map.insert(key, turn), model.insert(key, turn)),
            (true, _) => assert_eq!(map.get_or_default(key), model.entry(key).or_default()),
            (false, 0) => assert_eq!(map.remove(&key), model.remove(&key)),
            (false, _) => {
                let due = model.first_entry().filter(|first| *first.key() < key / 8);
                assert_eq!(map.pop_first_if(|first| *first < key / 8), due.map(|first| first.remove_entry()));
            }
        }
        assert_eq!(map.last_until(&key), model.range(..=key).next_back().map(|(_, value)| value));
        assert!(map.starting_at(&key).take(3).eq(model.range_mut(key..).take(3)));
        assert_eq!(map.is_empty(), model.is_empty());
    }
}

#[test]
fn a_sorted_list_steps_from_run_to_run() {
    let mut list = SortedList::default();
    for (key, _) in operations().take(1000) {
        list.insert(list.place(&|held| *held < key), key);
    }
    let places =
        std::iter::successors(Some(list.place(&|_| false)), |place| list.get(*place).map(|_| list.next(*place)));
    let stepped: Vec<u32> = places.filter_map(|place| list.get(place).copied()).collect();
    assert!(stepped.len() == 1000 && stepped.is_sorted());
}

#[test]
fn sorting_is_stable() {
    let mut items: Vec<(u32, usize)> = operations().take(3000).map(|(key, _)| key % 50).zip(0..).collect();
    let mut expected = items.clone();
    expected.sort_by_key(|(key, _)| *key);
    sort_by(&mut items, |one, other| one.0.cmp(&other.0));
    assert_eq!(items, expected);
}

#[test]
fn the_least_items_are_the_first_of_a_sort() {
    let items: Vec<u32> = operations().take(3000).map(|(key, _)| key).collect();
    let mut sorted = items.clone();
    sorted.sort_unstable();
    for count in [0, 1, 2, 100, 2999, usize::MAX] {
        assert_eq!(least_by(items.iter().copied(), count, Ord::cmp), sorted[..count.min(3000)]);
    }
}

#[test]
fn only_a_sole_owner_may_change_shared_items() {
    let mut first = Shared::from_fn(3, |position| position as u64);
    let second = first.clone();
    assert!(first.items_mut().is_none());
    drop(second);
    first.items_mut().unwrap()[1] = 7;
    assert_eq!(first.items(), [0, 7, 2]);
}

#[test]
fn the_plain_loops_give_what_the_standard_adapters_give() {
    let lengths = || [0, 3, 0, 0, 1, 2, 0].into_iter();
    assert!(lengths().spread(|length| 0..length).eq(lengths().flat_map(|length| 0..length)));
    assert!(lengths().followed_by(lengths().rev()).eq(lengths().chain(lengths().rev())));
    assert_eq!(lengths().map(Some).gather::<Option<Vec<_>>>(), Some(lengths().collect()));
    let mut seen = 0;
    let checked = lengths().inspect(|_| seen += 1).map(|length| if length < 3 { Ok(length) } else { Err(length) });
    assert_eq!((checked.gather::<Result<Vec<_>, _>>(), seen), (Err(3), 2));
}
