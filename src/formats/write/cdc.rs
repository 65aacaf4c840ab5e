//! Edits as the messages of Debezium, Maxwell and Canal.

use super::json::{json_object, json_text, member, plain_text};
use super::{Edit, Target, joined};
use crate::types::{DataType, Row, Value, json_string};

#[derive(Clone, Copy, PartialEq)]
pub enum CdcFormat {
    Debezium,
    Maxwell,
    Canal,
}

/// Canal sends every value as a string.
fn canal_text(value: &Value, data_type: &DataType) -> String {
    if value.is_null() { "null".to_owned() } else { json_string(&plain_text(value, data_type)) }
}

pub fn message(format: CdcFormat, Edit { before, after, .. }: &Edit, target: &Target) -> String {
    let spell = if format == CdcFormat::Canal { canal_text } else { json_text };
    let image = |row: Option<&Row>, is_shown: &dyn Fn(usize) -> bool| {
        let Some(row) = row else { return "null".to_owned() };
        let columns = target.columns.iter().zip(row.iter()).enumerate().filter(|(at, _)| is_shown(*at));
        json_object(&mut columns.map(|(_, (column, value))| member(&column.name, &spell(value, &column.data_type))))
    };
    let whole = |row: Option<&Row>| image(row, &|_| true);
    let (before, after, table) = (before.as_ref(), after.as_ref(), json_string(target.name));
    let (op, kind) = match (before, after) {
        (None, _) => ("c", "insert"),
        (_, None) => ("d", "delete"),
        _ => ("u", "update"),
    };
    if format == CdcFormat::Debezium {
        let (before, after) = (whole(before), whole(after));
        return format!(r#"{{"before":{before},"after":{after},"source":{{"table":{table}}},"op":"{op}"}}"#);
    }
    let data = whole(after.or(before));
    let old = before.zip(after).map(|(before, after)| image(Some(before), &|at| before[at] != after[at]));
    let key =
        target.upsert_key().map(|key| joined(&mut key.iter().map(|at| json_string(&target.columns[*at].name)), ","));
    if format == CdcFormat::Maxwell {
        let old = old.map(|old| format!(r#","old":{old}"#)).unwrap_or_default();
        let key = key.map(|key| format!(r#","primary_key_columns":[{key}]"#)).unwrap_or_default();
        return format!(r#"{{"table":{table},"type":"{kind}","data":{data}{old}{key}}}"#);
    }
    let [old, key] = [old, key].map(|list| list.map_or("null".to_owned(), |list| format!("[{list}]")));
    let kind = kind.to_ascii_uppercase();
    format!(r#"{{"data":[{data}],"isDdl":false,"old":{old},"pkNames":{key},"table":{table},"type":"{kind}"}}"#)
}
