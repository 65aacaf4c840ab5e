//! The upsert encoding: one message for each key whose row differs after an event.

use std::mem::replace;

use super::bag::in_arrival_order;
use super::{Change, KeyOf, Upsert};
use crate::collections::{Gather, PushAll, Table, hash_of, push};
use crate::types::Row;

/// A table by key. It encodes the changes that it is given.
#[derive(Clone)]
pub struct KeyedTable {
    key: Vec<usize>,
    slots: Table<Slot>,
    arrivals: u64,
    /// The slots that this event has changed, each with the row it showed before.
    touched: Vec<(usize, Option<Row>)>,
}

#[derive(Clone)]
struct Slot {
    /// The last row written, which is the one that a receiver holds. Once withdrawn, it still gives the slot its key.
    row: Row,
    is_shown: bool,
    is_touched: bool,
    /// Earlier rows that are still in the result: empty while the key is unique.
    hidden: Vec<Row>,
    arrival: u64,
}

impl KeyedTable {
    pub fn new(key: Vec<usize>) -> KeyedTable {
        KeyedTable { key, slots: Table::default(), arrivals: 0, touched: Vec::new() }
    }

    /// Applies one event's changes and encodes them. Returns a key that they leave with more than one row, if any.
    pub fn apply(&mut self, changes: &[Change], upserts: &mut Vec<Upsert>) -> Option<Row> {
        for change in changes {
            let position = self.position_for(&change.row);
            let slot = &mut self.slots[position];
            if !slot.is_touched {
                slot.is_touched = true;
                push(&mut self.touched, (position, slot.is_shown.then(|| slot.row.clone())));
            }
            slot.apply(change);
        }
        let (mut repeated, mut emptied) = (None, Vec::new());
        for (position, before) in self.touched.as_mut_slice() {
            let slot = &mut self.slots[*position];
            slot.is_touched = false;
            if !slot.hidden.is_empty() {
                repeated = Some(KeyOf(&slot.row, &self.key).to_row());
            }
            if !slot.is_shown {
                upserts.push_all(before.take().map(|row| Upsert { deletes: true, row }));
                emptied.push(slot.row.clone());
            } else if before.as_ref() != Some(&slot.row) {
                push(upserts, Upsert { deletes: false, row: slot.row.clone() });
            }
        }
        self.touched.clear();
        while let Some(row) = emptied.pop() {
            let position = self.position_for(&row);
            self.slots.swap_remove(position);
        }
        repeated
    }

    /// The slot for the row's key, which is added if it is new.
    fn position_for(&mut self, row: &Row) -> usize {
        let key = KeyOf(row, &self.key);
        let hash = hash_of(&key);
        self.slots.find(hash, |slot| key.is_shared_by(&slot.row)).unwrap_or_else(|| {
            self.arrivals += 1;
            let (row, arrival) = (row.clone(), self.arrivals);
            self.slots.add(hash, Slot { row, is_shown: false, is_touched: false, hidden: Vec::new(), arrival })
        })
    }

    pub fn anticipate(&self, hashes: &[u32]) {
        self.slots.anticipate(hashes, |slot| slot.arrival as usize + usize::from(slot.is_shown) + slot.hidden.len());
    }

    /// In the order that their keys arrived, so that an updated row stays in its place.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for slot in self.slots.iter() {
            rows.push_all(slot.hidden.iter().followed_by([&slot.row]).map(|row| (slot.arrival, row.clone())));
        }
        in_arrival_order(rows)
    }
}

impl Slot {
    fn apply(&mut self, Change { kind, row }: &Change) {
        if kind.adds() {
            let earlier = replace(&mut self.row, row.clone());
            if replace(&mut self.is_shown, true) {
                self.hidden.push(earlier);
            }
        } else if let Some(position) = self.hidden.iter().position(|hidden| hidden == row) {
            self.hidden.remove(position);
        } else if self.row == *row {
            match self.hidden.pop() {
                Some(earlier) => self.row = earlier,
                None => self.is_shown = false,
            }
        }
    }
}
