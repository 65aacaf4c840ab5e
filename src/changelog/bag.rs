//! A table without a key: what a receiver of a retract stream holds.

use super::Change;
use crate::collections::{Gather, Map, sort_by};
use crate::types::Row;

#[derive(Clone, Default)]
pub struct Bag {
    /// Each row's copies, and when the first of them arrived.
    rows: Map<Row, (usize, u64)>,
    arrivals: u64,
}

impl Bag {
    /// Returns false, having changed nothing, if the message withdraws a row that is not there.
    pub fn apply(&mut self, change: &Change) -> bool {
        if change.kind.adds() {
            self.arrivals += 1;
            self.rows.get_or_add(change.row.clone(), || (0, self.arrivals)).0 += 1;
            return true;
        }
        let Some(index) = self.rows.position(&change.row) else { return false };
        let (copies, _) = &mut self.rows[index];
        *copies -= 1;
        if *copies == 0 {
            self.rows.remove_at(index);
        }
        true
    }

    /// In order of arrival.
    pub fn rows(&self) -> Vec<Row> {
        let copies =
            self.rows.iter().spread(|(row, (copies, arrival))| std::iter::repeat_n((*arrival, row.clone()), *copies));
        in_arrival_order(copies.gather())
    }
}

pub(super) fn in_arrival_order(mut rows: Vec<(u64, Row)>) -> Vec<Row> {
    sort_by(&mut rows, |one, other| one.0.cmp(&other.0));
    rows.into_iter().map(|(_, row)| row).gather()
}
