//! A counted slice behind one word. It frees its memory, and leaves dropping its items to the type that wraps it.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// Points at a header, which `length` items follow in the same block. All of them are written before it is made.
pub struct Shared<T>(NonNull<Header>, PhantomData<T>);

#[repr(C, align(8))]
struct Header {
    owners: Cell<usize>,
    length: usize,
}

impl<T> Shared<T> {
    const MOST_ITEMS: usize = (isize::MAX as usize - 2 * size_of::<Header>()) / size_of::<T>();

    #[inline(always)]
    fn layout(length: usize) -> Layout {
        const { assert!(align_of::<T>() <= align_of::<Header>()) };
        // SAFETY: `allocate` has kept the length, and so the size, within bounds.
        unsafe {
            Layout::from_size_align_unchecked(size_of::<Header>() + length * size_of::<T>(), align_of::<Header>())
        }
    }

    /// A block with its header written, and the place for its items.
    #[inline(always)]
    fn allocate(length: usize) -> (NonNull<Header>, *mut T) {
        assert!(length <= Self::MOST_ITEMS);
        let layout = Self::layout(length);
        // SAFETY: the size is not zero, and begins with room for the header.
        unsafe {
            let Some(header) = NonNull::new(alloc(layout).cast::<Header>()) else { handle_alloc_error(layout) };
            header.write(Header { owners: Cell::new(1), length });
            (header, header.as_ptr().add(1).cast())
        }
    }

    #[inline(always)]
    pub fn from_fn(length: usize, mut item_at: impl FnMut(usize) -> T) -> Self {
        let (header, items) = Self::allocate(length);
        let mut position = 0;
        while position < length {
            // SAFETY: the block has room for `length` items.
            unsafe { items.add(position).write(item_at(position)) };
            position += 1;
        }
        Shared(header, PhantomData)
    }

    pub fn copied(source: &[T]) -> Self
    where
        T: Copy,
    {
        let (header, items) = Self::allocate(source.len());
        // SAFETY: the block is new, and has room for all of the source.
        unsafe { items.copy_from_nonoverlapping(source.as_ptr(), source.len()) };
        Shared(header, PhantomData)
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the block lives as long as any owner.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn first_item(&self) -> *mut T {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        // SAFETY: the items are written, and only a sole owner may change them.
        unsafe { std::slice::from_raw_parts(self.first_item(), self.header().length) }
    }

    /// The items, unless there is another owner.
    #[inline(always)]
    pub fn items_mut(&mut self) -> Option<&mut [T]> {
        if !self.is_sole_owner() {
            return None;
        }
        // SAFETY: nothing else can reach the items while the only owner is borrowed.
        Some(unsafe { std::slice::from_raw_parts_mut(self.first_item(), self.header().length) })
    }

    #[inline(always)]
    pub fn is_sole_owner(&self) -> bool {
        self.header().owners.get() == 1
    }

    /// Counts one owner fewer and returns true, unless this is the last.
    ///
    /// # Safety
    /// After true, this must be neither used nor dropped.
    #[inline(always)]
    pub unsafe fn disown(&self) -> bool {
        let owners = &self.header().owners;
        let is_shared = owners.get() > 1;
        if is_shared {
            owners.set(owners.get() - 1);
        }
        is_shared
    }

    /// The same for all owners of one block.
    #[inline(always)]
    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let owners = &self.header().owners;
        // Each owner takes a word of memory, so there is no room for enough of them to overflow this.
        owners.set(owners.get() + 1);
        Shared(self.0, PhantomData)
    }
}

impl<T> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let Header { owners, length } = self.header();
        match owners.get() {
            // SAFETY: this is the last owner, and the block was allocated with this layout.
            1 => unsafe { dealloc(self.0.as_ptr().cast(), Self::layout(*length)) },
            several => owners.set(several - 1),
        }
    }
}
