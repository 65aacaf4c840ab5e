//! Rows that a batch is about to bring, so that the state they will meet can be fetched early. Nothing here changes a
//! result.

use super::{Action, Change, Event, KeyOf};
use crate::collections::{LOOKAHEAD, hash_of, push};
use crate::types::Value;

pub struct Upcoming<'a> {
    pub table: usize,
    rows: Vec<&'a [Value]>,
    hashes: Vec<u32>,
}

impl<'a> Upcoming<'a> {
    /// The next few events' rows, of those events that are for this table.
    pub fn of(events: &'a [Event], table: usize) -> Upcoming<'a> {
        let mut rows = Vec::with_capacity(2 * LOOKAHEAD);
        for event in &events[..events.len().min(LOOKAHEAD)] {
            match &event.action {
                _ if event.table != table => {}
                Action::Insert(row)
                | Action::Upsert(row)
                | Action::Delete(row)
                | Action::Message(Change { row, .. }) => push(&mut rows, &**row),
                Action::Update { before, after } => {
                    push(&mut rows, &**before);
                    push(&mut rows, &**after);
                }
                Action::Watermark(_) => {}
            }
        }
        Upcoming { table, hashes: Vec::with_capacity(rows.len()), rows }
    }

    /// What [`Upcoming::hashes`] gave last.
    pub fn latest_hashes(&self) -> &[u32] {
        &self.hashes
    }

    /// The hash of each row's key.
    pub fn hashes(&mut self, key: &[usize]) -> &[u32] {
        self.hashes.clear();
        for row in &self.rows {
            push(&mut self.hashes, if let [only] = key { hash_of(&row[*only]) } else { hash_of(&KeyOf(row, key)) });
        }
        &self.hashes
    }
}
