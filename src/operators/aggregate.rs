//! GroupAggregate. It keeps each group's accumulators and last row, and emits only when that row changes.

use std::rc::Rc;

use super::Operator;
use super::accumulators::Accumulators;
use super::output::Output;
use super::state::{StateView, with_column};
use crate::changelog::{Change, KeyOf, Kind, Shown, Upcoming};
use crate::collections::{Slots, hash_of, least_by, touch_all};
use crate::error::Result;
use crate::plan::{Aggregate, AggregateCall, Node};
use crate::sentence::Sentence;
use crate::types::{Row, Value, excerpt};

#[derive(Clone)]
pub struct GroupAggregate {
    spec: Rc<Aggregate>,
    names: Rc<[String]>,
    retracts: bool,
    groups: Slots<Group>,
}

/// It lies in its slot, so finding it waits for memory once.
#[derive(Clone)]
struct Group {
    emitted: Emitted,
    accumulators: Accumulators,
}

/// What is kept of a group's last row.
#[derive(Clone)]
enum Emitted {
    /// It begins with the group's key, which saves storing and visiting the key apart.
    Row(Row),
    /// Where the row is one key and a count of rows, making it again is faster than fetching it.
    Key(Value),
}

impl Emitted {
    /// Values that begin with the group's key.
    #[inline(always)]
    fn values(&self) -> &[Value] {
        match self {
            Emitted::Row(row) => row,
            Emitted::Key(key) => std::slice::from_ref(key),
        }
    }
}

impl Group {
    #[inline(always)]
    fn last_row(&self, calls: &[AggregateCall]) -> Result<Row> {
        match &self.emitted {
            Emitted::Row(row) => Ok(row.clone()),
            Emitted::Key(key) => self.accumulators.row(std::slice::from_ref(key), calls),
        }
    }

    #[inline(always)]
    fn touch(&self) -> usize {
        self.accumulators.touch() + if let Emitted::Row(row) = &self.emitted { row.touch() } else { 0 }
    }
}

impl GroupAggregate {
    pub fn new(spec: &Aggregate, node: &Node) -> GroupAggregate {
        let retracts = !node.input().mode.is_insert_only();
        GroupAggregate { spec: spec.clone().into(), names: node.names().into(), retracts, groups: Slots::default() }
    }
}

impl Operator for GroupAggregate {
    fn on_change(&mut self, _side: usize, Change { kind, row }: &Change, out: &mut Output) -> Result<()> {
        let (key, calls) = (KeyOf(row, &self.spec.keys), self.spec.calls.as_slice());
        let about_row = |sentence: Sentence| sentence.with("row", Shown(row));
        let (hash, key_width) = (hash_of(&key), key.1.len());
        let found = self.groups.find(
            hash,
            #[inline(always)]
            |group| key.begins(group.emitted.values()),
        );
        let Some((slot, _)) = found else {
            if !kind.adds() {
                return out.stay_silent(|| {
                    about_row(Sentence::new(
                        "aggregate.no-group",
                        "`{row}` is withdrawn from a group that does not exist.",
                    ))
                });
            }
            let (key, mut accumulators) = (key.to_row(), Accumulators::new(calls, self.retracts));
            accumulators.apply(calls, row, true)?;
            let first = accumulators.row(&key, calls)?;
            let emitted = match &*key {
                [only] if accumulators.only_count_rows() => Emitted::Key(only.clone()),
                _ => Emitted::Row(first.clone()),
            };
            self.groups.add(hash, Group { emitted, accumulators });
            return out.send(Kind::Insert, first, || {
                about_row(Sentence::new("aggregate.new-group", "`{row}` is the first row of its group."))
            });
        };
        let Some(group) = self.groups.get_mut(slot) else { return Ok(()) };
        let (last, Group { emitted, accumulators }) = (group.last_row(calls)?, group);
        accumulators.apply(calls, row, kind.adds())?;
        if accumulators.rows == 0 {
            self.groups.take(slot);
            return out.send(Kind::Delete, last, || {
                about_row(Sentence::new(
                    "aggregate.group-gone",
                    "The group's last row, `{row}`, was withdrawn, so the group is gone.",
                ))
            });
        }
        let current = accumulators.row(&last[..key_width], calls)?;
        let mut column = key_width;
        while column < current.len() && current[column].is(&last[column]) {
            column += 1;
        }
        if column == current.len() {
            return out.stay_silent(|| {
                Sentence::new("aggregate.unchanged", "The result is unchanged: the group's row is still `{row}`.")
                    .with("row", Shown(&current))
            });
        }
        if let Emitted::Row(row) = emitted {
            *row = current.clone();
        }
        out.update(last, current, |before, after| {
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
        touch_all(&self.groups.anticipate(upcoming.hashes(&self.spec.keys)), |group| group.touch());
    }

    fn show_state(&self, view: &mut StateView) {
        let by_key = |left: &&Group, right: &&Group| left.emitted.values().cmp(right.emitted.values());
        let rows = &mut least_by(self.groups.unordered(), view.most_rows, by_key)
            .into_iter()
            .filter_map(|group| Some((group.last_row(&self.spec.calls).ok()?, Some(group.accumulators.rows))));
        view.add_first(groups_title(), with_column(view.node.names(), "#rows"), rows, self.groups.len());
    }
}

pub fn groups_title() -> Sentence {
    Sentence::new("state.groups", "Each group's accumulators, and its count of input rows")
}
