//! A stable sort, of which the wasm holds one copy however many types are sorted.

use std::cmp::Ordering;

use super::Gather;

#[inline(never)]
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (one, other) in swaps(items.len(), &|one, other| compare(&items[one], &items[other])).into_iter().enumerate() {
        items.swap(one, other);
    }
}

/// In ascending order, and once each.
pub fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    sort_by(items, Ord::cmp);
    items.dedup();
}

/// The least `count` items in ascending order, without sorting the rest.
pub fn least_by<T>(items: impl Iterator<Item = T>, count: usize, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let (mut least, mut is_full) = (Vec::new(), count == 0);
    let trim = |least: &mut Vec<T>| {
        sort_by(least, &compare);
        least.truncate(count);
    };
    for item in items {
        if !is_full || least[..count].last().is_some_and(|greatest| compare(&item, greatest).is_lt()) {
            least.push(item);
        }
        if least.len() / 2 > count {
            trim(&mut least);
            is_full = true;
        }
    }
    trim(&mut least);
    least
}

/// For each position in turn, the one to swap it with.
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).gather();
    order.sort_by(|one, other| compare(*one, *other));
    for position in 0..length {
        // What belongs here may have been swapped away already.
        while order[position] < position {
            order[position] = order[order[position]];
        }
    }
    order
}
