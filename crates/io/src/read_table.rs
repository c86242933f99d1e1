//! Reading a file that is expected to contain exactly one table.

use std::{cell::RefCell, io::Read};

use crate::{
    archive::{Document, visit_documents},
    budget::InputBudget,
    error::{ParseCause, ParseError},
    formats::{csv::read_csv, json_tables::read_json, parquet::read_parquet},
    limits::SizeLimits,
    stream::{TextFormat, detect_text_format, read_text_document},
    table::{header::TableHeader, row::RowSink},
};

/// Reads the single matching table of a CSV, JSON, Parquet or xlsx file, which may be compressed.
///
/// `create_sink` is called with each candidate header, and returns `None` if the header does not
/// match. `expected` describes the matching header in error messages.
///
/// # Errors
///
/// Fails if no table or more than one table matches, if the file is invalid or exceeds the default
/// [`SizeLimits`], or if the sink rejects the header or a row.
pub fn read_table<S: RowSink>(
    name: &str,
    mut reader: impl Read,
    expected: &str,
    create_sink: impl Fn(&TableHeader) -> Option<Result<S, ParseError>>,
) -> Result<S, ParseError> {
    let budget = InputBudget::new(SizeLimits::default());
    let completed_sink = RefCell::new(None);
    let matching_names = RefCell::new(Vec::new());
    let visitor = |document_name: &str, document: Document<'_>| {
        let create_sink = |header: &TableHeader| {
            let sink = create_sink(header)?;
            matching_names.borrow_mut().push(document_name.to_owned());
            Some(sink.map(|sink| budget.limit_rows(sink)))
        };
        let sink = match document {
            Document::Text(text) => match detect_text_format(text)? {
                (TextFormat::Json, text) => {
                    let document = read_text_document(text, budget.limits())?;
                    budget.check_json_values(&document)?;
                    read_json(&document, expected, &create_sink)?
                }
                (_, text) => read_csv(text, expected, create_sink)?,
            },
            Document::Worksheet(csv) => read_csv(csv, expected, create_sink)?,
            Document::Parquet(bytes) => read_parquet(bytes, expected, create_sink, &budget)?,
        };
        completed_sink.replace(Some(sink.into_inner()));
        Ok(())
    };
    let errors = visit_documents(name, &mut reader, &budget, &visitor)?;
    let matching_names = matching_names.into_inner();
    if let [first_table, second_table, ..] = &matching_names[..] {
        return Err(ParseError::from(ParseCause::MultipleTables {
            first_table: first_table.as_str().into(),
            second_table: second_table.as_str().into(),
        }));
    }
    completed_sink.into_inner().ok_or_else(|| {
        errors
            .iter()
            .find(|error| matching_names.contains(&error.file))
            .or(errors.first())
            .cloned()
            .unwrap_or_else(|| ParseCause::EmptyArchive.into())
    })
}
