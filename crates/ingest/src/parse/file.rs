//! The entry points, which dispatch each document of a file by its format.

use std::{
    cell::{Cell, RefCell},
    io::Read,
    path::Path,
};

use onfloor_core::{ColumnNames, LeagueId};
use onfloor_io::{
    Document, InputBudget, ParseCause, ParseError, TableHeader, TextFormat, detect_text_format,
    open_file, read_csv, read_parquet, read_text_document, read_with_sha256, visit_documents,
};

use super::{
    detect::detect_parser, error::SUPPORTED_TABLES, json::parse_json, nba::page::extract_page_data,
    parsed_file::ParsedFile, table_parser::ParseContext,
};
use crate::InputLimits;

/// Parses the file at `path`, which may be of any supported kind, compressed or an archive.
///
/// An error in one game or one archive member is returned in [`ParsedFile::errors`].
///
/// # Errors
///
/// Fails if the file as a whole is unreadable, corrupt, unsupported or larger than `limits` allows.
pub fn parse_file(path: &Path, limits: &InputLimits) -> Result<ParsedFile, ParseError> {
    parse_file_with_columns(path, limits, &ColumnNames::default())
}

/// Parses the file at `path` as [`parse_file`] does, with the additional names in `columns` for the
/// columns of schedules, logs and player lists.
///
/// # Errors
///
/// Fails if the file as a whole is unreadable, corrupt, unsupported or larger than `limits` allows.
pub fn parse_file_with_columns(
    path: &Path,
    limits: &InputLimits,
    columns: &ColumnNames,
) -> Result<ParsedFile, ParseError> {
    let file = open_file(path, limits.to_size_limits())?;
    parse_input(&path.display().to_string(), file, limits, columns)
}

/// Parses the content of `reader`, which may be of any supported kind, compressed or an archive.
///
/// `name` appears in errors, and supplies the game id for formats that contain none. An error in
/// one game or one archive member is returned in [`ParsedFile::errors`].
///
/// # Errors
///
/// Fails if the input as a whole is unreadable, corrupt, unsupported or larger than `limits`
/// allows.
pub fn parse_reader(
    name: &str,
    reader: impl Read,
    limits: &InputLimits,
) -> Result<ParsedFile, ParseError> {
    parse_input(name, reader, limits, &ColumnNames::default())
}

fn parse_input(
    name: &str,
    reader: impl Read,
    limits: &InputLimits,
    columns: &ColumnNames,
) -> Result<ParsedFile, ParseError> {
    let parsed = RefCell::new(ParsedFile::default());
    let unrecognized_sheets = RefCell::new(Vec::new());
    let has_content = Cell::new(false);
    let budget = InputBudget::new(limits.to_size_limits());
    let visitor = |file: &str, document: Document<'_>| {
        let context = ParseContext {
            file,
            game_id: None,
            season: None,
            league: LeagueId::NBA,
            is_result_set: false,
            columns,
            limits,
            budget: &budget,
        };
        let is_worksheet = matches!(document, Document::Worksheet(_));
        match parse_document(document, context) {
            Err(error)
                if is_worksheet && matches!(error.cause, ParseCause::HeaderNotFound { .. }) =>
            {
                unrecognized_sheets.borrow_mut().push(error.with_file(file));
            }
            part => {
                parsed.borrow_mut().append(part?, file);
                has_content.set(true);
            }
        }
        Ok(())
    };
    let (member_errors, sha256) = read_with_sha256(reader, |reader| {
        visit_documents(name, reader, &budget, &visitor)
    })
    .map_err(|error| error.with_file(name))?;

    let mut parsed = parsed.into_inner();
    parsed.errors.extend(member_errors);
    // A workbook often has a sheet of notes beside its data.
    for error in unrecognized_sheets.into_inner() {
        if has_content.get() {
            parsed.add_warning(error, name);
        } else {
            parsed.errors.push(error);
        }
    }
    for (_, source) in &mut parsed.games {
        source.sha256.clone_from(&sha256);
    }
    parsed.sha256 = sha256;
    Ok(parsed)
}

fn parse_document(
    document: Document<'_>,
    context: ParseContext<'_>,
) -> Result<ParsedFile, ParseError> {
    let limits = context.limits.to_size_limits();
    let create_parser = |header: &TableHeader| detect_parser(header, context);
    match document {
        Document::Parquet(bytes) => {
            read_parquet(bytes, SUPPORTED_TABLES, create_parser, context.budget)?.finish()
        }
        Document::Worksheet(csv) => read_csv(csv, SUPPORTED_TABLES, create_parser)?.finish(),
        Document::Text(reader) => match detect_text_format(reader)? {
            (TextFormat::Json, text) => {
                let document = read_text_document(text, limits)?;
                context.budget.check_json_values(&document)?;
                parse_json(&document, context)
            }
            (TextFormat::Html, text) => {
                let html = read_text_document(text, limits)?;
                parse_json(extract_page_data(&html)?, context)
            }
            (TextFormat::Csv, text) => read_csv(text, SUPPORTED_TABLES, create_parser)?.finish(),
        },
    }
}
