//! Text to untyped records, one file for each family of formats.

pub mod cdc;
mod changes;
mod csv;
mod csv_header;
mod detect;
pub mod dml;
mod flat;
mod json_events;
mod tableau;

use super::InputFormat;
use super::catalog::Catalog;
use super::cursor::{Cursor, comment, is_fence, is_line_end};
use super::record::Consumer;
use crate::error::{Result, Span, error};
use crate::limits;

/// One format, with what it remembers between records.
pub struct Syntax {
    pub format: InputFormat,
    state: State,
}

enum State {
    Changes,
    Tableau(tableau::Tableau),
    Csv(Box<csv::Csv>),
    Json(json_events::JsonStream),
    Sql(dml::Dialect),
}

impl Syntax {
    pub fn new(text: &str, format: Option<InputFormat>, catalog: &Catalog) -> Result<Syntax> {
        check_size(text).map_err(|error| error.with_hint("use a part of it, or run the job on Flink"))?;
        let format = format.unwrap_or_else(|| detect::detect(Cursor::new(text), catalog));
        let state = match format {
            InputFormat::Changes => State::Changes,
            InputFormat::Tableau => State::Tableau(tableau::Tableau::default()),
            InputFormat::Csv => State::Csv(Box::new(csv::Csv::new(Cursor::new(text), catalog))),
            InputFormat::Sql => State::Sql(dml::Dialect::of(text)),
            _ => State::Json(json_events::JsonStream::new(format)),
        };
        Ok(Syntax { format, state })
    }

    /// Reads one line, message or statement. False at the end of the text.
    pub fn step(&mut self, cursor: &mut Cursor, catalog: &Catalog, consumer: &mut dyn Consumer) -> Result<bool> {
        if !cursor.skip_blank_lines() {
            return if let State::Json(stream) = &self.state { stream.finish().map(|()| false) } else { Ok(false) };
        }
        let line = cursor.line();
        self.read_record(cursor, catalog, consumer).map_err(|failure| failure.at(Span::whole_line(line)))?;
        Ok(true)
    }

    fn read_record(&mut self, cursor: &mut Cursor, catalog: &Catalog, consumer: &mut dyn Consumer) -> Result<()> {
        let start = cursor.rest().trim_start();
        // In a delimited file, a row may start as a comment does.
        if is_fence(start) || (comment(start).is_some() && !matches!(self.state, State::Csv(_))) {
            cursor.take_line();
            return Ok(());
        }
        match &mut self.state {
            State::Changes => changes::read_line(cursor, consumer),
            _ if changes::is_typed_line(*cursor) => changes::read_line(cursor, consumer),
            State::Tableau(tableau) => tableau.read_line(cursor, catalog, consumer),
            State::Csv(csv) => csv.read_row(cursor, catalog, consumer),
            State::Json(stream) => stream.read_value(cursor, catalog, consumer),
            State::Sql(dialect) => dml::read_statement(cursor, *dialect, consumer),
        }
    }
}

/// Counting lines refuses most inputs with too many events at once, where reading up to the limit takes seconds.
fn check_size(text: &str) -> Result<()> {
    if text.len() > limits::INPUT_BYTES {
        return Err(error!(Limit, "the input is larger than {} MiB", limits::INPUT_BYTES >> 20));
    }
    let (mut lines, mut starts_line) = (0, true);
    for byte in text.as_bytes() {
        lines += usize::from(starts_line && *byte > b' ');
        starts_line = is_line_end(*byte);
    }
    if lines > limits::INPUT_EVENTS {
        return Err(error!(Limit, "the input has {lines} lines, and at most {} are read", limits::INPUT_EVENTS));
    }
    Ok(())
}
