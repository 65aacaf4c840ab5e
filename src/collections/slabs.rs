//! Small blocks, those of one size side by side. A query's keys and groups then fill few pages of memory, however many
//! rows were allocated between them, and finding one waits less.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;

/// The alignment of every block, and the step between their sizes.
pub const GRAIN: usize = 8;
/// A slab is aligned to this, so a block's address gives its slab.
const SLAB_BYTES: usize = 1 << 14;
/// A little short, to leave room for the header of the allocator behind.
const SLAB: Layout = match Layout::from_size_align(SLAB_BYTES - GRAIN, SLAB_BYTES) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
/// How many freed blocks are kept at hand, since every event frees a few rows and allocates as many.
const MOST_SPARES: usize = 4096;

/// Free blocks, each holding the address of the next.
struct FreeList(*mut u8);

impl FreeList {
    #[inline(always)]
    unsafe fn push(&mut self, block: *mut u8) {
        unsafe { block.cast::<*mut u8>().write(self.0) };
        self.0 = block;
    }

    #[inline(always)]
    unsafe fn pop(&mut self) -> *mut u8 {
        let block = self.0;
        self.0 = unsafe { block.cast::<*mut u8>().read() };
        block
    }
}

/// The start of a slab. Its blocks follow.
#[repr(align(8))]
struct Slab {
    returned: FreeList,
    /// How many blocks are in use or spare. While none is returned, they are the first ones.
    lent: usize,
    /// Its neighbours among the slabs with room.
    previous: *mut Slab,
    next: *mut Slab,
}

/// The blocks of one size. Each call must name the same size, a multiple of [`GRAIN`], and the same allocator.
pub struct Slabs {
    spares: FreeList,
    /// How many more blocks may be kept as spares.
    spare_room: usize,
    with_room: *mut Slab,
}

fn capacity(size: usize) -> usize {
    (SLAB.size() - size_of::<Slab>()) / size
}

impl Slabs {
    pub const EMPTY: Slabs = Slabs { spares: FreeList(null_mut()), spare_room: MOST_SPARES, with_room: null_mut() };

    /// A block, or null if `behind` has no memory.
    #[inline(always)]
    pub unsafe fn take(&mut self, size: usize, behind: &impl GlobalAlloc) -> *mut u8 {
        if self.spares.0.is_null() {
            return unsafe { self.take_from_slab(size, behind) };
        }
        self.spare_room += 1;
        unsafe { self.spares.pop() }
    }

    /// Takes back a block that [`Slabs::take`] gave, and that is in no further use.
    #[inline(always)]
    pub unsafe fn give_back(&mut self, block: *mut u8, size: usize, behind: &impl GlobalAlloc) {
        unsafe { self.spares.push(block) };
        match self.spare_room {
            0 => unsafe { self.return_spares(size, behind) },
            _ => self.spare_room -= 1,
        }
    }

    /// So many blocks are freed at once when state is dropped. None is kept until one is wanted again, since each spare
    /// would keep a whole slab.
    #[inline(never)]
    unsafe fn return_spares(&mut self, size: usize, behind: &impl GlobalAlloc) {
        while !self.spares.0.is_null() {
            unsafe {
                let block = self.spares.pop();
                self.return_to_slab(block, size, behind);
            }
        }
    }

    #[inline(never)]
    unsafe fn take_from_slab(&mut self, size: usize, behind: &impl GlobalAlloc) -> *mut u8 {
        self.spare_room = MOST_SPARES;
        // SAFETY: a listed slab is allocated and has room, in its list or else after the blocks that it has lent.
        unsafe {
            if self.with_room.is_null() {
                let slab = behind.alloc(SLAB).cast::<Slab>();
                if slab.is_null() {
                    return null_mut();
                }
                slab.write(Slab { returned: FreeList(null_mut()), lent: 0, previous: null_mut(), next: null_mut() });
                self.with_room = slab;
            }
            let slab = self.with_room;
            let block = match (*slab).returned.0.is_null() {
                true => slab.add(1).cast::<u8>().add((*slab).lent * size),
                false => (*slab).returned.pop(),
            };
            (*slab).lent += 1;
            if (*slab).lent == capacity(size) {
                self.unlist(slab);
            }
            block
        }
    }

    unsafe fn return_to_slab(&mut self, block: *mut u8, size: usize, behind: &impl GlobalAlloc) {
        let slab = block.map_addr(|address| address & !(SLAB_BYTES - 1)).cast::<Slab>();
        // SAFETY: a slab stays allocated while it has lent a block, and is listed exactly while it has room.
        unsafe {
            if (*slab).lent == capacity(size) {
                self.list(slab);
            }
            (*slab).returned.push(block);
            (*slab).lent -= 1;
            if (*slab).lent == 0 {
                self.unlist(slab);
                behind.dealloc(slab.cast(), SLAB);
            }
        }
    }

    unsafe fn list(&mut self, slab: *mut Slab) {
        unsafe {
            ((*slab).previous, (*slab).next) = (null_mut(), self.with_room);
            if let Some(first) = self.with_room.as_mut() {
                first.previous = slab;
            }
        }
        self.with_room = slab;
    }

    unsafe fn unlist(&mut self, slab: *mut Slab) {
        unsafe {
            let Slab { previous, next, .. } = *slab;
            *previous.as_mut().map_or(&mut self.with_room, |previous| &mut previous.next) = next;
            if let Some(next) = next.as_mut() {
                next.previous = previous;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::alloc::System;
    use std::cell::Cell;

    use super::*;

    #[derive(Default)]
    struct Counting(Cell<usize>);

    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            self.0.set(self.0.get() + 1);
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            self.0.set(self.0.get() - 1);
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[test]
    fn blocks_never_overlap_and_their_slabs_are_filled_and_given_up() {
        const MOST_BLOCKS: usize = 3 * MOST_SPARES;
        for size in [GRAIN, 40, 256] {
            let (mut slabs, behind, mut random) = (Slabs::EMPTY, Counting::default(), fastrand::Rng::with_seed(1));
            let mut held: Vec<(*mut u8, u8)> = Vec::new();
            // Each goal is reached with a fifth of the steps going the other way, except the last.
            for goal in [MOST_BLOCKS, 100, MOST_BLOCKS, MOST_SPARES, MOST_BLOCKS, 0] {
                while held.len() != goal {
                    let goes_back = goal > 0 && (1..MOST_BLOCKS).contains(&held.len()) && random.u8(..5) == 0;
                    if (held.len() < goal) != goes_back {
                        let (block, mark) = (unsafe { slabs.take(size, &behind) }, random.u8(..));
                        assert!(block.addr().is_multiple_of(GRAIN));
                        unsafe { block.write_bytes(mark, size) };
                        held.push((block, mark));
                    } else {
                        let (block, mark) = held.swap_remove(random.usize(..held.len()));
                        assert!(unsafe { std::slice::from_raw_parts(block, size) }.iter().all(|byte| *byte == mark));
                        unsafe { slabs.give_back(block, size, &behind) };
                    }
                    assert!(behind.0.get() <= MOST_BLOCKS.div_ceil(capacity(size)));
                }
            }
            assert_eq!(behind.0.get(), 0);
        }
    }
}
