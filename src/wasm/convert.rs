//! Reports and errors as plain JavaScript data.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::error::{Error, ErrorCode, Span};

/// `None` becomes `null`, and a map an object.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect_throw("a report holds only plain data")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure<'a> {
    code: ErrorCode,
    message: &'a str,
    hint: Option<&'a str>,
    /// Each part of the place is 0 when it is not known.
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

impl Failure<'_> {
    pub fn of(error: &Error) -> Failure<'_> {
        let Span { line, column, end_line, end_column } = error.span().unwrap_or_default();
        Failure { code: error.code(), message: error.message(), hint: error.hint(), line, column, end_line, end_column }
    }
}

/// An error is thrown as a plain object, which tells it apart from a panic.
impl From<Error> for JsValue {
    fn from(error: Error) -> JsValue {
        to_js(&Failure::of(&error))
    }
}
