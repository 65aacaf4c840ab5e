//! How a regular join stores the rows that one side has for one join key.

use crate::changelog::KeyOf;
use crate::collections::{Gather, Table, hash_of, push};
use crate::plan::{Node, is_within, upsert_keys};
use crate::types::Row;

#[derive(Clone)]
pub struct Stored {
    pub row: Row,
    pub copies: usize,
    /// How many rows of the other side it matches, where the join needs to know.
    pub matches: i64,
}

/// How a message finds the stored row that it replaces or withdraws.
#[derive(Clone)]
pub enum Identity {
    /// Nothing is ever withdrawn.
    Unneeded,
    JoinKey,
    /// By an upsert key, whose new row replaces the old, or else by all columns.
    Columns {
        columns: Vec<usize>,
        counts_copies: bool,
    },
}

impl Identity {
    pub fn of(input: &Node, join_key: &[usize]) -> Identity {
        let keys = upsert_keys(input);
        match keys.first() {
            _ if keys.iter().any(|key| is_within(key, join_key)) => Identity::JoinKey,
            Some(shortest) => Identity::Columns { columns: shortest.clone(), counts_copies: false },
            None if input.mode.is_insert_only() => Identity::Unneeded,
            None => Identity::Columns { columns: (0..input.width()).gather(), counts_copies: true },
        }
    }
}

#[derive(Clone)]
pub enum Bucket {
    Listed(Vec<Stored>),
    Indexed(Table<Stored>),
}

impl Bucket {
    pub fn new(identity: &Identity) -> Bucket {
        match identity {
            Identity::Columns { .. } => Bucket::Indexed(Table::default()),
            _ => Bucket::Listed(Vec::new()),
        }
    }

    pub fn add(&mut self, identity: &Identity, row: &Row, matches: i64) {
        let stored = Stored { row: row.clone(), copies: 1, matches };
        match (self, identity) {
            (Bucket::Indexed(rows), Identity::Columns { columns, counts_copies }) => match locate(rows, row, columns) {
                (hash, None) => _ = rows.add(hash, stored),
                (_, Some(known)) if *counts_copies => rows[known] = Stored { copies: rows[known].copies + 1, ..stored },
                (_, Some(known)) => rows[known] = stored,
            },
            (Bucket::Listed(rows), Identity::Unneeded) if !rows.is_empty() => push(rows, stored),
            // Most keys only ever have one row, so the first gets no spare room.
            (bucket, _) => *bucket = Bucket::Listed(vec![stored]),
        }
    }

    pub fn remove(&mut self, identity: &Identity, row: &Row) {
        if let (Bucket::Indexed(rows), Identity::Columns { columns, .. }) = (&mut *self, identity) {
            match locate(rows, row, columns).1 {
                Some(position) if rows[position].copies > 1 => rows[position].copies -= 1,
                Some(position) => drop(rows.swap_remove(position)),
                None => {}
            }
            if !rows.is_empty() {
                return;
            }
        }
        *self = Bucket::new(identity);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Bucket::Listed(rows) => rows.len(),
            Bucket::Indexed(rows) => rows.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> &Stored {
        match self {
            Bucket::Listed(rows) => &rows.as_slice()[position],
            Bucket::Indexed(rows) => &rows[position],
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, position: usize) -> &mut Stored {
        match self {
            Bucket::Listed(rows) => &mut rows.as_mut_slice()[position],
            Bucket::Indexed(rows) => &mut rows[position],
        }
    }

    /// Each copy of each row.
    pub fn rows(&self) -> impl Iterator<Item = &Stored> {
        (0..self.len()).map(|position| self.get(position)).spread(|stored| std::iter::repeat_n(stored, stored.copies))
    }
}

/// The hash of the row's identity, and the position of the stored row that has it.
fn locate(rows: &Table<Stored>, row: &Row, columns: &[usize]) -> (u32, Option<usize>) {
    let identity = KeyOf(row, columns);
    let hash = hash_of(&identity);
    (hash, rows.find(hash, |stored| identity.is_shared_by(&stored.row)))
}
