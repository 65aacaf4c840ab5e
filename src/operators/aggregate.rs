//! GroupAggregate. It keeps each group's accumulators and last row, and emits only when that row changes.

use std::rc::Rc;

use super::Operator;
use super::accumulators::Accumulators;
use super::output::Output;
use super::state::{StateView, with_column};
use crate::changelog::{Change, KeyOf, Kind, Shown, Upcoming};
use crate::collections::{Table, hash_of};
use crate::error::Result;
use crate::plan::{Aggregate, Node};
use crate::sentence::Sentence;
use crate::types::{Row, excerpt};

#[derive(Clone)]
pub struct GroupAggregate {
    spec: Rc<Aggregate>,
    names: Rc<[String]>,
    retracts: bool,
    groups: Table<Group>,
}

#[derive(Clone)]
struct Group {
    /// The group's last row. It begins with the group's key, which saves storing and visiting the key apart.
    emitted: Row,
    accumulators: Accumulators,
}

impl GroupAggregate {
    pub fn new(spec: &Aggregate, node: &Node) -> GroupAggregate {
        let retracts = !node.input().mode.is_insert_only();
        GroupAggregate { spec: spec.clone().into(), names: node.names().into(), retracts, groups: Table::default() }
    }
}

impl Operator for GroupAggregate {
    fn on_change(&mut self, _side: usize, Change { kind, row }: &Change, out: &mut Output) -> Result<()> {
        let key = KeyOf(row, &self.spec.keys);
        let about_row = |sentence: Sentence| sentence.with("row", Shown(row));
        let hash = hash_of(&key);
        let Some(index) = self.groups.find(hash, |group| key.begins(&group.emitted)) else {
            if !kind.adds() {
                return out.stay_silent(|| {
                    about_row(Sentence::new(
                        "aggregate.no-group",
                        "`{row}` is withdrawn from a group that does not exist.",
                    ))
                });
            }
            let (key, mut accumulators) = (key.to_row(), Accumulators::new(&self.spec.calls, self.retracts));
            accumulators.apply(&self.spec.calls, row, true)?;
            let first = accumulators.row(&key, &self.spec.calls)?;
            self.groups.add(hash, Group { emitted: first.clone(), accumulators });
            return out.send(Kind::Insert, first, || {
                about_row(Sentence::new("aggregate.new-group", "`{row}` is the first row of its group."))
            });
        };
        let (Group { emitted, accumulators }, key_width) = (&mut self.groups[index], self.spec.keys.len());
        accumulators.apply(&self.spec.calls, row, kind.adds())?;
        if accumulators.rows == 0 {
            let last = self.groups.swap_remove(index).emitted;
            return out.send(Kind::Delete, last, || {
                about_row(Sentence::new(
                    "aggregate.group-gone",
                    "The group's last row, `{row}`, was withdrawn, so the group is gone.",
                ))
            });
        }
        let current = accumulators.row(&emitted[..key_width], &self.spec.calls)?;
        let mut column = key_width;
        while column < current.len() && current[column].is(&emitted[column]) {
            column += 1;
        }
        if column == current.len() {
            return out.stay_silent(|| {
                Sentence::new("aggregate.unchanged", "The result is unchanged: the group's row is still `{row}`.")
                    .with("row", Shown(&current))
            });
        }
        out.update(std::mem::replace(emitted, current.clone()), current, |before, after| {
            Sentence::new(
                "aggregate.update",
                "The group's `{column}` went from {before} to {after}, so its old row is withdrawn and a new one sent.",
            )
            .with("column", &self.names[column])
            .with("before", excerpt(&before[column].to_string()))
            .with("after", excerpt(&after[column].to_string()))
        })
    }

    fn anticipate(&self, _side: usize, upcoming: &mut Upcoming) {
        self.groups
            .anticipate(upcoming.hashes(&self.spec.keys), |group| group.emitted.touch() + group.accumulators.touch());
    }

    fn show_state(&self, view: &mut StateView) {
        let rows = &mut self.groups.iter().map(|group| (group.emitted.clone(), Some(group.accumulators.rows)));
        view.add(groups_title(), with_column(view.node.names(), "#rows"), rows);
    }
}

pub fn groups_title() -> Sentence {
    Sentence::new("state.groups", "Each group's accumulators, and its count of input rows")
}
