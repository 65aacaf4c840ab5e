//! One SQL value.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::mem::forget;
use std::rc::Rc;

use super::{Decimal, Row, Text};
use crate::collections::{Gather, Mixer, sort_by};

/// One SQL value. `Eq`, `Hash` and `Ord` are total and treat NULL as a value, as grouping and sorting do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// `NULL`, of any type.
    #[default]
    Null,
    /// `BOOLEAN`.
    Bool(bool),
    /// `TINYINT`, `SMALLINT`, `INT` or `BIGINT`.
    Int(i64),
    /// `FLOAT`.
    Float(f32),
    /// `DOUBLE`.
    Double(f64),
    /// `DECIMAL`.
    Decimal(Rc<Decimal>),
    /// `CHAR`, `VARCHAR` or `STRING`.
    Text(Text),
    /// `BINARY`, `VARBINARY` or `BYTES`.
    Bytes(Rc<[u8]>),
    /// `DATE`, in days since 1970-01-01.
    Date(i32),
    /// `TIME`, in milliseconds since midnight.
    Time(i32),
    /// `TIMESTAMP` or `TIMESTAMP_LTZ`.
    Timestamp {
        /// Milliseconds since 1970-01-01 00:00:00.
        millis: i64,
        /// Nanoseconds within that millisecond.
        nanos: u32,
    },
    /// A year-month interval, in months.
    IntervalMonths(i32),
    /// A day-time interval, in milliseconds.
    IntervalMillis(i64),
    /// `ARRAY`.
    Array(Row),
    /// `MAP` or `MULTISET`, with unique keys.
    Map(Rc<[(Value, Value)]>),
    /// `ROW`, in field order.
    Row(Row),
}

#[cfg(target_pointer_width = "32")]
const _: () = assert!(size_of::<Value>() == 16);

impl Value {
    /// A string.
    pub fn text(text: &str) -> Value {
        Value::Text(text.into())
    }

    /// The timestamp that many milliseconds after 1970-01-01 00:00:00.
    pub fn timestamp(millis: i64) -> Value {
        Value::Timestamp { millis, nanos: 0 }
    }

    pub(crate) fn decimal(decimal: Decimal) -> Value {
        Value::Decimal(Rc::new(decimal))
    }

    /// As `clone`. Copying the value whole is several times faster than building it field by field and then moving it.
    #[inline(always)]
    pub(crate) fn share(&self) -> Value {
        match self {
            Value::Null | Value::Int(_) | Value::Double(_) => {}
            Value::Text(text) => forget(text.clone()),
            other => forget(other.clone()),
        }
        // SAFETY: a clone is the same bits with one more owner, and that owner has just been counted.
        unsafe { std::ptr::read(self) }
    }

    /// As `==`, with no call for the usual keys.
    #[inline(always)]
    pub(crate) fn is(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => *left == *right,
            (Value::Text(left), Value::Text(right)) if left.address() == right.address() => true,
            _ => self == other,
        }
    }

    /// Whether this is `NULL`.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The number, if this is an integer.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The milliseconds of a timestamp or of a day-time interval.
    #[inline]
    pub fn as_millis(&self) -> Option<i64> {
        match self {
            Value::Timestamp { millis, .. } | Value::IntervalMillis(millis) => Some(*millis),
            _ => None,
        }
    }

    /// The characters, if this is a string.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Any number, as the nearest double.
    pub(crate) fn as_double(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(f64::from(*number)),
            Value::Double(number) => Some(*number),
            Value::Decimal(number) => Some(number.to_double()),
            _ => None,
        }
    }

    /// The variant's place in the order, and for those that are plain numbers, a key that sorts as they do.
    fn sort_key(&self) -> (u8, i64, u32) {
        match self {
            Value::Null => (0, 0, 0),
            Value::Bool(truth) => (1, i64::from(*truth), 0),
            Value::Int(number) => (2, *number, 0),
            Value::Float(number) => (3, double_key(f64::from(*number)), 0),
            Value::Double(number) => (4, double_key(*number), 0),
            Value::Decimal(_) => (5, 0, 0),
            Value::Text(_) => (6, 0, 0),
            Value::Bytes(_) => (7, 0, 0),
            Value::Date(days) => (8, i64::from(*days), 0),
            Value::Time(millis) => (9, i64::from(*millis), 0),
            Value::Timestamp { millis, nanos } => (10, *millis, *nanos),
            Value::IntervalMonths(months) => (11, i64::from(*months), 0),
            Value::IntervalMillis(millis) => (12, *millis, 0),
            Value::Array(_) => (13, 0, 0),
            Value::Map(_) => (14, 0, 0),
            Value::Row(_) => (15, 0, 0),
        }
    }

    #[inline(never)]
    fn cmp_any(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Text(left), Value::Text(right)) => (**left).cmp(right),
            (Value::Decimal(left), Value::Decimal(right)) => left.cmp(right),
            (Value::Bytes(left), Value::Bytes(right)) => left.cmp(right),
            (Value::Array(left), Value::Array(right)) | (Value::Row(left), Value::Row(right)) => left.cmp(right),
            (Value::Map(left), Value::Map(right)) => sorted_entries(left).cmp(&sorted_entries(right)),
            _ => self.sort_key().cmp(&other.sort_key()),
        }
    }

    /// What to hash for anything but an integer or a string.
    #[inline(never)]
    fn digest(&self) -> u64 {
        let mut state = Mixer::default();
        match self {
            Value::Decimal(number) => number.hash(&mut state),
            Value::Bytes(bytes) => bytes.hash(&mut state),
            Value::Array(items) | Value::Row(items) => items.hash(&mut state),
            Value::Map(entries) => sorted_entries(entries).hash(&mut state),
            _ => self.sort_key().hash(&mut state),
        }
        state.finish()
    }
}

/// Two maps with the same entries are equal, whatever order they were built in.
fn sorted_entries(entries: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut sorted: Vec<_> = entries.iter().gather();
    sort_by(&mut sorted, Ord::cmp);
    sorted
}

/// Sorts as Java's `Double.compare`: -0.0 below 0.0, and one NaN above everything.
fn double_key(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    match bits {
        _ if number.is_nan() => i64::MAX,
        0.. => bits,
        _ => bits ^ i64::MAX,
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Text(left), Value::Text(right)) => left == right,
            _ => self.cmp_any(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(left), Value::Int(right)) => left.cmp(right),
            (Value::Text(left), Value::Text(right)) if left.address() == right.address() => Ordering::Equal,
            _ => self.cmp_any(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match self {
            Value::Int(number) => *number as u64,
            Value::Text(text) => text.hash.into(),
            _ => self.digest(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles_sort_as_in_java_after_null() {
        let doubles = [f64::NEG_INFINITY, -2.0, -1.0, -0.0, 0.0, 1.0, f64::INFINITY, -f64::NAN].map(Value::Double);
        assert!(doubles.windows(2).all(|pair| pair[0] < pair[1]));
        assert!(Value::Null < doubles[0]);
        assert_eq!(Value::Double(f64::NAN), Value::Double(-f64::NAN));
    }

    #[test]
    fn maps_are_equal_in_any_order() {
        let map = |keys: [i64; 2]| Value::Map(keys.map(|key| (Value::Int(key), Value::Null)).into());
        assert_eq!(map([1, 2]), map([2, 1]));
        assert_eq!(map([1, 2]).digest(), map([2, 1]).digest());
        assert_ne!(map([1, 2]), map([1, 3]));
    }
}
