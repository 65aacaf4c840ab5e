//! The allocator. Small blocks come from slabs, and whatever the system gives is counted for the memory limit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::Ordering::Relaxed;

use crate::collections::{GRAIN, Slabs};
use crate::limits::LIVE_BYTES;

const SMALL_SIZES: usize = 32;
const PAGE_BYTES: usize = 1 << 16;

struct Allocator {
    small: [UnsafeCell<Slabs>; SMALL_SIZES],
    system: CountedSystem,
}

// SAFETY: without the atomics feature, wasm has one thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator {
    small: [const { UnsafeCell::new(Slabs::EMPTY) }; SMALL_SIZES],
    system: CountedSystem { pages: Cell::new(0) },
};

impl Allocator {
    /// The slabs for a layout and the size of their blocks, if it is small.
    #[inline(always)]
    fn slabs(&self, layout: Layout) -> Option<(*mut Slabs, usize)> {
        let position = (layout.size() - 1) / GRAIN;
        if position >= SMALL_SIZES || layout.align() > GRAIN {
            return None;
        }
        Some((self.small[position].get(), (position + 1) * GRAIN))
    }
}

// SAFETY: a block's layout alone decides where it comes from and where it returns. Nothing that the slabs call
// allocates, so they are never borrowed twice.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.slabs(layout) {
            Some((slabs, size)) => unsafe { (*slabs).take(size, &self.system) },
            None => unsafe { self.system.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.slabs(layout) {
            Some((slabs, size)) => unsafe { (*slabs).give_back(block, size, &self.system) },
            None => unsafe { self.system.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            if self.slabs(layout).is_none() && self.slabs(resized).is_none() {
                return self.system.realloc(block, layout, size);
            }
            let moved = self.alloc(resized);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

struct CountedSystem {
    /// The size of the memory when it was last seen, in pages.
    pages: Cell<usize>,
}

impl CountedSystem {
    /// The system's allocator grows the memory a page at a time, and a JavaScript engine may collect garbage at each
    /// growth. So once it has grown, it is made to grow by a quarter.
    fn grow_ahead(&self) {
        if memory_size::<0>() == self.pages.get() {
            return;
        }
        // SAFETY: the size is neither zero nor more than a quarter of all memory, and the block is freed with its layout.
        unsafe {
            let ahead = Layout::from_size_align_unchecked(memory_size::<0>() / 4 * PAGE_BYTES + GRAIN, GRAIN);
            let block = System.alloc(ahead);
            if !block.is_null() {
                System.dealloc(block, ahead);
            }
        }
        self.pages.set(memory_size::<0>());
    }
}

// SAFETY: every call is passed on to `System` as it is.
unsafe impl GlobalAlloc for CountedSystem {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        self.grow_ahead();
        unsafe { System.alloc(layout) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        LIVE_BYTES.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { System.realloc(block, layout, size) }
    }
}
