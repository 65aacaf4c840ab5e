//! `METADATA` columns, filled from a CDC message under the keys that Flink's formats and CDC connectors use.

use super::InputFormat;
use super::record::{Cell, Origin};
use super::syntax::cdc::Envelope;
use super::values::logical::{Logical, MILLIS, SECONDS};
use super::values::{Converter, Site};
use crate::error::Result;
use crate::sentence::Sentence;
use crate::types::{InputColumn, Json, Value};

pub fn read(
    key: &str,
    column: &InputColumn,
    envelope: &Envelope,
    line: u32,
    converter: &mut Converter,
) -> Result<Value> {
    let Envelope { format, message, source, .. } = envelope;
    let first = |names: &[&str]| names.iter().find_map(|name| message.get(name));
    let handled_at = || first(&["ts_ms", "ts", "current_ts"]);
    let mut warn = |note: Sentence| converter.notes.warn(line, note.with("column", &column.name).with("key", key));
    let found = match key.strip_prefix("value.").unwrap_or(key) {
        "ingestion-timestamp" => handled_at(),
        "source.timestamp" | "event-timestamp" | "op_ts" => {
            source.get("ts_ms").or_else(|| first(&["es", "op_ts", "ts"]))
        }
        "source.database" | "database" | "database_name" => source.get("db").or(source.get("database")),
        "source.schema" | "schema_name" => source.get("schema"),
        "source.table" | "table" | "table_name" => source.get("table"),
        "source.properties" => message.get("source"),
        "schema" => envelope.schema,
        "sql-type" => message.get("sqlType"),
        "pk-names" | "primary-key-columns" | "primary-keys" => envelope.key(),
        "timestamp" => {
            warn(Sentence::new(
                "input.metadata-time",
                "A message does not hold Kafka's `{key}`, so `{column}` takes the time at which the change was \
                 captured.",
            ));
            handled_at()
        }
        _ => {
            warn(Sentence::new("input.metadata-missing", "A message does not hold `{key}`, so `{column}` is NULL."));
            None
        }
    };
    let unit = if *format == InputFormat::Maxwell { SECONDS } else { MILLIS };
    let site = Site { line, column: &column.name, origin: Origin::Foreign, logical: Some(Logical::Count(unit)) };
    converter.convert(&found.map_or(Cell::Null, Json::cell), &column.data_type, site)
}
