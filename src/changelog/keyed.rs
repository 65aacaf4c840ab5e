//! Finds state by some of a row's columns, without copying them out first.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::collections::{Equivalent, Gather, Map};
use crate::types::{Row, Value, row_of};

/// Some columns of a row. It hashes and compares as the [`Row`] of those values does.
#[derive(Clone, Copy)]
pub struct KeyOf<'a>(pub &'a [Value], pub &'a [usize]);

impl KeyOf<'_> {
    /// Whether these are the first values of `row`.
    #[inline(always)]
    pub fn begins(self, row: &[Value]) -> bool {
        for part in 0..self.1.len() {
            if !self.0[self.1[part]].is(&row[part]) {
                return false;
            }
        }
        true
    }

    /// Whether `row` has the same values in the same columns.
    pub fn is_shared_by(self, row: &[Value]) -> bool {
        for column in self.1 {
            if !self.0[*column].is(&row[*column]) {
                return false;
            }
        }
        true
    }

    pub fn to_row(self) -> Row {
        row_of(self.1.len(), |part| self.0[self.1[part]].share())
    }

    /// The key's position in `map`, after adding it if it is new.
    pub fn index_in<V>(self, map: &mut Map<Row, V>, new: impl FnOnce() -> V) -> usize {
        map.position(&self).unwrap_or_else(|| map.add(self.to_row(), new()))
    }

    pub fn entry_in<V: Default>(self, map: &mut Map<Row, V>) -> &mut V {
        let index = self.index_in(map, V::default);
        &mut map[index]
    }
}

impl Hash for KeyOf<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        for column in self.1 {
            self.0[*column].hash(state);
        }
    }
}

impl Equivalent<Row> for KeyOf<'_> {
    #[inline(never)]
    fn equivalent(&self, key: &Row) -> bool {
        self.begins(key)
    }
}

impl fmt::Display for KeyOf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown(&self.to_row()).fmt(f)
    }
}

/// A row in a sentence, as `[Alice, 1]`, with long values cut short.
pub struct Shown<'a>(pub &'a [Value]);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> = self.0.iter().map(|value| crate::types::excerpt(&value.to_string())).gather();
        write!(f, "[{}]", values.join(", "))
    }
}
