//! One row for each key, in no order. The key is read from the row itself, so nothing else is stored or visited.

use super::KeyOf;
use crate::collections::{Slots, hash_of, touch_all};
use crate::types::Row;

#[derive(Clone, Default)]
pub struct RowsByKey(Slots<Row>);

impl RowsByKey {
    #[inline(always)]
    fn find(&self, hash: u32, key: KeyOf) -> Option<(usize, &Row)> {
        self.0.find(
            hash,
            #[inline(always)]
            |held| key.is_shared_by(held),
        )
    }

    pub fn anticipate(&self, hashes: &[u32]) {
        touch_all(&self.0.anticipate(hashes), |row| row.touch());
    }

    pub fn get(&self, key: KeyOf) -> Option<&Row> {
        self.find(hash_of(&key), key).map(|(_, row)| row)
    }

    /// Returns the row that this one replaces.
    pub fn insert(&mut self, row: &Row, columns: &[usize]) -> Option<Row> {
        let key = KeyOf(row, columns);
        let hash = hash_of(&key);
        if let Some((slot, _)) = self.find(hash, key) {
            return self.0.replace(slot, row.clone());
        }
        self.0.add(hash, row.clone());
        None
    }

    /// Puts a row in the place of the one with its key, if that one has the values of `old`.
    pub fn replace(&mut self, old: KeyOf, row: &Row, columns: &[usize]) -> bool {
        let key = KeyOf(row, columns);
        match self.find(hash_of(&key), key) {
            Some((slot, held)) if old.is_shared_by(held) => self.0.replace(slot, row.clone()).is_some(),
            _ => false,
        }
    }

    pub fn remove(&mut self, key: KeyOf) -> Option<Row> {
        let (slot, _) = self.find(hash_of(&key), key)?;
        self.0.take(slot)
    }
}
