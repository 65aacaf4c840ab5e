//! Strings that both sides hold, so that a repeated one crosses as a number.

use crate::collections::Map;
use crate::types::{Text, Value};

/// Roughly what an entry costs both sides, beyond its characters.
const ENTRY_BYTES: usize = 128;
const LEAST_SWEEP_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Strings {
    /// NULL where an id is free. A string that JavaScript gave has its id as its label.
    by_id: Vec<Value>,
    /// The ids of those that the engine made. They are keyed by address, which `by_id` keeps from being used again.
    adopted: Map<usize, u32>,
    free_ids: Vec<u32>,
    bytes: usize,
    bytes_after_sweep: usize,
}

impl Strings {
    #[inline(always)]
    pub fn get(&self, id: usize) -> &Value {
        self.by_id.as_slice().get(id).unwrap_or(&Value::Null)
    }

    pub fn id_of(&self, text: &Text) -> Option<u32> {
        if text.label == Text::NO_LABEL { self.adopted.get(&text.address()).copied() } else { Some(text.label) }
    }

    /// Gives an id to a string from JavaScript.
    pub fn intern(&mut self, text: &str) -> u32 {
        let mut text = Text::from(text);
        text.label = self.next_id();
        self.keep(text.label, text)
    }

    /// Gives an id to a string that the engine made.
    pub fn adopt(&mut self, text: &Text) -> u32 {
        let id = self.next_id();
        self.adopted.add(text.address(), id);
        self.keep(id, text.clone())
    }

    fn next_id(&mut self) -> u32 {
        self.free_ids.pop().unwrap_or_else(|| {
            self.by_id.push(Value::Null);
            self.by_id.len() as u32 - 1
        })
    }

    fn keep(&mut self, id: u32, text: Text) -> u32 {
        self.bytes += text.len() + ENTRY_BYTES;
        self.by_id[id as usize] = Value::Text(text);
        id
    }

    /// Sweeping at each doubling keeps the table in proportion to the query's state, at a constant cost a string.
    pub fn should_sweep(&self) -> bool {
        self.bytes > LEAST_SWEEP_BYTES.max(2 * self.bytes_after_sweep)
    }

    /// Forgets the strings that nothing else holds, and returns their ids.
    pub fn sweep(&mut self) -> Vec<u32> {
        let mut forgotten = Vec::new();
        for (id, entry) in (0..).zip(&mut self.by_id) {
            if let Value::Text(text) = entry
                && text.is_sole_owner()
            {
                self.bytes -= text.len() + ENTRY_BYTES;
                self.adopted.remove(&text.address());
                forgotten.push(id);
                *entry = Value::Null;
            }
        }
        self.bytes_after_sweep = self.bytes;
        self.free_ids.extend_from_slice(&forgotten);
        forgotten
    }
}
