//! One row.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::{forget, replace, take};
use std::ops::Deref;
use std::ptr::drop_in_place;

use super::Value;
use crate::collections::{Gathered, Shared};
use crate::error::Result;

/// The values of one row, in column order. Cloning shares them.
#[derive(Clone)]
pub struct Row(Shared<Value>);

/// A row made in place, in one allocation.
#[inline(always)]
pub(crate) fn row_of(width: usize, value_at: impl FnMut(usize) -> Value) -> Row {
    Row(Shared::from_fn(width, value_at))
}

/// As [`row_of`], for values that can fail. `fill` is given each column's slot in turn, until it fails.
#[inline(always)]
pub(crate) fn try_row(width: usize, mut fill: impl FnMut(usize, Blank) -> Result<()>) -> Result<Row> {
    let mut row = row_of(width, |_| Value::Null);
    if let Some(values) = row.0.items_mut() {
        for column in 0..values.len() {
            fill(column, Blank(&mut values[column]))?;
        }
    }
    Ok(row)
}

/// A place in a new row that still holds NULL. Writing straight into it spares moving the value through a `Result`.
pub(crate) struct Blank<'a>(&'a mut Value);

impl Blank<'_> {
    #[inline(always)]
    pub fn fill(self, value: Value) -> Result<()> {
        // Dropping the NULL would cost a call.
        forget(replace(self.0, value));
        Ok(())
    }
}

impl Row {
    /// As `drop`, with no call while another owner is left.
    #[inline(always)]
    pub(crate) fn release(self) {
        // SAFETY: once disowned, it is forgotten.
        if unsafe { self.0.disown() } {
            forget(self);
        }
    }

    /// Reads both ends, to bring the row into the processor's cache.
    #[inline(always)]
    pub(crate) fn touch(&self) -> usize {
        matches!(self.0.items(), [.., Value::Null]).into()
    }
}

impl Drop for Row {
    #[inline(always)]
    fn drop(&mut self) {
        let Some(values) = self.0.items_mut() else { return };
        for value in values {
            // SAFETY: the last owner frees the block next, so nothing reads its values again.
            match value {
                Value::Null | Value::Int(_) | Value::Double(_) => {}
                Value::Text(text) if unsafe { text.bytes.disown() } => {}
                other => unsafe { drop_in_place(other) },
            }
        }
    }
}

impl Deref for Row {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        self.0.items()
    }
}

impl Default for Row {
    fn default() -> Row {
        Row::from(&[][..])
    }
}

impl From<&[Value]> for Row {
    fn from(values: &[Value]) -> Row {
        row_of(values.len(), |column| values[column].clone())
    }
}

impl From<Vec<Value>> for Row {
    fn from(mut values: Vec<Value>) -> Row {
        row_of(values.len(), |column| take(&mut values[column]))
    }
}

impl<const WIDTH: usize> From<[Value; WIDTH]> for Row {
    fn from(values: [Value; WIDTH]) -> Row {
        Row::from(&values[..])
    }
}

impl FromIterator<Value> for Row {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Row {
        Vec::from_iter(values).into()
    }
}

impl Gathered<Value> for Row {
    fn of(values: impl Iterator<Item = Value>) -> Row {
        Vec::of(values).into()
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Row) -> bool {
        self.0.address() == other.0.address() || **self == **other
    }
}

impl Eq for Row {}

impl Ord for Row {
    fn cmp(&self, other: &Row) -> Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for Row {
    fn partial_cmp(&self, other: &Row) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Row {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for value in self.iter() {
            value.hash(state);
        }
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
