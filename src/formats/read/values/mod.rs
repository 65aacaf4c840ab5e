//! Cells to values of their column's type.

pub mod dates;
pub mod logical;
mod nested;
pub mod numbers;

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use self::logical::Logical;
use super::notes::Notes;
use super::record::{Cell, Origin};
use super::{DateOrder, DecimalMark, ReadOptions};
use crate::error::{Result, error};
use crate::limits;
use crate::types::{DataType, TypeKind, Value, excerpt};

/// Where a value stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub line: u32,
    pub column: &'a str,
    pub origin: Origin<'a>,
    /// What the message's schema says the value means.
    pub logical: Option<Logical>,
}

/// A convention that was given, or that the rest of the text may show.
#[derive(Clone, Copy)]
enum Convention<T> {
    Given(T),
    Unexamined,
    Inferred(Option<T>),
}

impl<T: Copy> Convention<T> {
    fn settle(&mut self, infer: impl FnOnce() -> Option<T>) -> Option<T> {
        match *self {
            Convention::Given(convention) => Some(convention),
            Convention::Inferred(convention) => convention,
            Convention::Unexamined => {
                let convention = infer();
                *self = Convention::Inferred(convention);
                convention
            }
        }
    }
}

pub struct Converter {
    /// The whole input, whose other values may settle an ambiguous one.
    text: Rc<String>,
    date_order: Convention<DateOrder>,
    decimal_mark: Convention<DecimalMark>,
    values: usize,
    pub notes: Notes,
}

impl Converter {
    pub fn new(text: Rc<String>, options: &ReadOptions) -> Converter {
        Converter {
            text,
            date_order: options.date_order.map_or(Convention::Unexamined, Convention::Given),
            decimal_mark: options.decimal_mark.map_or(Convention::Unexamined, Convention::Given),
            values: 0,
            notes: Notes::default(),
        }
    }

    /// Accounts for new values. A short text can stand for many, since every absent field is a NULL.
    pub fn count(&mut self, values: usize) -> Result<()> {
        self.values += values;
        if self.values > limits::INPUT_VALUES {
            return Err(error!(Limit, "the input holds more than {} values", limits::INPUT_VALUES));
        }
        Ok(())
    }

    pub fn convert(&mut self, cell: &Cell, data_type: &DataType, site: Site) -> Result<Value> {
        let kind = &data_type.kind;
        match cell {
            Cell::Null => Ok(Value::Null),
            Cell::Bare(text) if text.is_empty() && !kind.is_text() => Ok(Value::Null),
            Cell::Bare(text) | Cell::Quoted(text) => self.text(text, data_type, site),
            Cell::Json(json) if json.is_string() => {
                let text = json.text().ok_or_else(|| error!(Input, "{} is not valid Unicode", excerpt(json.raw())))?;
                self.text(&text, data_type, site)
            }
            Cell::Json(json) if json.is_object() && kind.is_numeric() => self.scaled_object(*json, data_type, site),
            // As in Flink, a text column takes any JSON as it is written.
            Cell::Json(json) if kind.is_text() || !(json.is_object() || json.is_array()) => {
                self.text(json.raw(), data_type, site)
            }
            Cell::Json(json) => self.nested_json(*json, data_type, site),
        }
    }

    fn text(&mut self, text: &str, data_type: &DataType, site: Site) -> Result<Value> {
        if text.len() > limits::STRING_BYTES {
            return Err(error!(Limit, "a value is longer than {} MiB", limits::STRING_BYTES >> 20));
        }
        let kind = &data_type.kind;
        if kind.is_text() {
            return Ok(Value::text(text));
        }
        let text = text.trim();
        if let Some(value) = self.logical(text, data_type, site)? {
            return Ok(value);
        }
        match kind {
            _ if kind.is_numeric() => self.number(text, data_type, site),
            TypeKind::Date | TypeKind::Time(_) | TypeKind::Timestamp(_) | TypeKind::TimestampLtz(_) => {
                self.moment(text, data_type, site)
            }
            TypeKind::Boolean => {
                boolean(text).map_or_else(|| Value::parse(text, data_type), |truth| Ok(Value::Bool(truth)))
            }
            _ if kind.is_binary() && !text.starts_with('[') => {
                bytes(text).map_or_else(|| Value::parse(text, data_type), Ok)
            }
            TypeKind::IntervalMonths | TypeKind::IntervalMillis | TypeKind::Null => Value::parse(text, data_type),
            _ => self.nested_text(text, data_type, site),
        }
    }
}

fn boolean(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_among(["1", "t", "y", "yes"]).then_some(true).or(is_among(["0", "f", "n", "no"]).then_some(false))
}

/// Hexadecimal as SQL and PostgreSQL spell it, or base64 as JSON formats do.
fn bytes(text: &str) -> Option<Value> {
    let quoted = text.strip_prefix(['x', 'X']).and_then(|rest| rest.strip_prefix('\'')?.strip_suffix('\''));
    match quoted.or_else(|| text.strip_prefix("\\x")) {
        Some(digits) => Value::parse_hex(digits),
        None => BASE64.decode(text).ok().map(|bytes| Value::Bytes(bytes.into())),
    }
}
