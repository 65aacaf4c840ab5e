//! The containers that state is kept in. The standard ones are compiled again in full for each type that they hold, and
//! are slow in a build for size, which inlines none of their layers. `docs/performance.md` has the reasoning.

mod gather;
mod hash;
mod map;
mod shared;
#[cfg(any(test, target_arch = "wasm32"))]
mod slabs;
mod slots;
mod sort;
mod sorted;
#[cfg(test)]
mod tests;

pub use gather::{Gather, Gathered, PushAll};
pub use hash::{Mixer, hash_of};
pub use map::{Equivalent, Map, Table};
pub use shared::Shared;
#[cfg(target_arch = "wasm32")]
pub use slabs::{GRAIN, Slabs};
pub use slots::{LOOKAHEAD, Slots, touch_all};
pub use sort::{least_by, sort_by, sort_distinct};
pub use sorted::{SortedList, SortedMap};

/// `Vec::push` without the call, for the path of every event.
#[inline(always)]
pub fn push<T>(items: &mut Vec<T>, item: T) {
    let length = items.len();
    if length == items.capacity() {
        items.reserve(1);
    }
    // SAFETY: there is room for one more, and it is written before the length covers it.
    unsafe {
        items.as_mut_ptr().add(length).write(item);
        items.set_len(length + 1);
    }
}

/// `Vec::pop` without the call.
#[inline(always)]
pub fn pop<T>(items: &mut Vec<T>) -> Option<T> {
    let last = items.len().checked_sub(1)?;
    // SAFETY: the length no longer covers the item, so it is read once.
    unsafe {
        items.set_len(last);
        Some(items.as_ptr().add(last).read())
    }
}

/// `Vec::clear`, with no call where there is nothing to drop.
#[inline(always)]
pub fn clear<T>(items: &mut Vec<T>) {
    if !items.is_empty() {
        items.clear();
    }
}
