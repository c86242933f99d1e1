//! Finds the tables in a JSON document of no particular provider.

use jiter::{Jiter, JiterResult, Peek};

use super::{
    json::{convert_json_error, convert_json_lines},
    json_rows::JsonRows,
};
use crate::{
    error::{ParseCause, ParseError},
    table::{header::TableHeader, row::RowSink},
};

/// The maximum nesting of the objects around a table.
const MAX_DEPTH: u8 = 3;
/// The maximum number of arrays and objects that are examined in one document.
const MAX_VALUE_COUNT: usize = 256;

/// Reads the first table of `document` for whose header `create_sink` returns a sink.
///
/// A table is an array of objects, an array of arrays beside the key `columns` or `headers`, or an
/// object of columns. The document may be JSON Lines, or JSON that was encoded again as a string.
pub(crate) fn read_json<S: RowSink>(
    document: &str,
    expected: &str,
    create_sink: &impl Fn(&TableHeader) -> Option<Result<S, ParseError>>,
) -> Result<S, ParseError> {
    if let Some(array) = convert_json_lines(document) {
        return read_json(&array, expected, create_sink);
    }
    let convert_error = |error| convert_json_error(&error, document);
    let mut parser = create_parser(document);
    if parser.peek().map_err(convert_error)? == Peek::String {
        return read_json(
            parser.known_str().map_err(convert_error)?,
            expected,
            create_sink,
        );
    }
    parser.next_skip().map_err(convert_error)?;
    parser.finish().map_err(convert_error)?;

    let mut search = TableSearch::default();
    search
        .visit_value(document, None, 0)
        .map_err(convert_error)?;
    // Every header is offered, so that the caller can detect a second match.
    let mut first_match = None;
    for (header, rows) in &search.tables {
        if let Some(sink) = create_sink(header) {
            first_match.get_or_insert((header, rows, sink));
        }
    }
    let Some((header, rows, sink)) = first_match else {
        let names = search
            .tables
            .iter()
            .take(1)
            .flat_map(|(header, _)| header.iter_names());
        return Err(ParseError::from(ParseCause::SchemaNotRecognized {
            expected: expected.into(),
            first_columns: Vec::from_iter(names.take(6)).join(", ").into(),
        }));
    };
    let mut sink = sink?;
    if rows.is_empty() {
        return Err(ParseCause::NoRows.into());
    }
    rows.write_rows(header, &mut sink)?;
    Ok(sink)
}

/// Python writes NaN for a missing number.
fn create_parser(text: &str) -> Jiter<'_> {
    Jiter::new(text.as_bytes()).with_allow_inf_nan()
}

#[derive(Default)]
struct TableSearch<'a> {
    tables: Vec<(TableHeader, JsonRows<'a>)>,
    value_count: usize,
}

impl<'a> TableSearch<'a> {
    /// Collects the tables in the JSON `text`. `names` is the array of column names beside it.
    fn visit_value(&mut self, text: &'a str, names: Option<&str>, depth: u8) -> JiterResult<()> {
        self.value_count += 1;
        if depth > MAX_DEPTH || self.value_count > MAX_VALUE_COUNT {
            return Ok(());
        }
        let mut parser = create_parser(text);
        if parser.peek()? == Peek::Array {
            if let Ok(rows) = JsonRows::parse_rows(&mut parser, text) {
                let header = match names.and_then(|names| parse_names(names).ok()) {
                    Some(names) => TableHeader::new(names.iter().map(String::as_str)),
                    None => rows.build_header(),
                };
                self.tables.push((header, rows));
            }
            return Ok(());
        }
        if let Some(rows) = JsonRows::parse_columns(text) {
            self.tables.push((rows.build_header(), rows));
        }
        let mut names = None;
        let mut children = Vec::new();
        let mut next_key = parser.next_object()?.map(str::to_owned);
        while let Some(key) = next_key.filter(|_| children.len() < MAX_VALUE_COUNT) {
            let value_type = parser.peek()?;
            let start = parser.current_index();
            parser.known_skip(value_type)?;
            let value = &text[start..parser.current_index()];
            if key == "columns" || key == "headers" {
                names = Some(value);
            } else if value_type == Peek::Array || value_type == Peek::Object {
                children.push(value);
            }
            next_key = parser.next_key()?.map(str::to_owned);
        }
        for child in children {
            self.visit_value(child, names, depth + 1)?;
        }
        Ok(())
    }
}

fn parse_names(text: &str) -> JiterResult<Vec<String>> {
    let mut parser = create_parser(text);
    let mut names = Vec::new();
    let mut next_name = parser.next_array()?;
    while next_name.is_some() {
        names.push(parser.next_str()?.to_owned());
        next_name = parser.array_step()?;
    }
    Ok(names)
}
