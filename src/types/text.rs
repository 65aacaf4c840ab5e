//! A string value.

use std::fmt;
use std::ops::Deref;

use crate::collections::{Shared, hash_of};

/// A string that is cheap to clone, hash and compare.
pub struct Text {
    pub(super) bytes: Shared<u8>,
    pub(super) hash: u32,
    /// A number that whoever made the string may know it by. Clones carry it along.
    pub(crate) label: u32,
}

impl Text {
    pub(crate) const NO_LABEL: u32 = u32::MAX;

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn is_sole_owner(&self) -> bool {
        self.bytes.is_sole_owner()
    }

    /// The same for a string and all of its clones.
    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        self.bytes.address()
    }
}

impl Clone for Text {
    #[inline(always)]
    fn clone(&self) -> Text {
        Text { bytes: self.bytes.clone(), ..*self }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { bytes: Shared::copied(text.as_bytes()), hash: hash_of(text), label: Text::NO_LABEL }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        // SAFETY: the bytes were copied from a `str`, and never change.
        unsafe { str::from_utf8_unchecked(self.bytes.items()) }
    }
}

impl PartialEq for Text {
    #[inline(always)]
    fn eq(&self, other: &Text) -> bool {
        self.address() == other.address() || (self.hash == other.hash && **self == **other)
    }
}

impl Eq for Text {}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
