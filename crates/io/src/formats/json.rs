//! JSON Lines input and JSON syntax errors.

use jiter::{JiterError, JiterErrorType, JsonErrorType, LinePosition};

use crate::error::{InputLocation, ParseCause, ParseError};

/// Converts `error`, which occurred while parsing `document`, to a located [`ParseError`].
pub fn convert_json_error(error: &JiterError, document: &str) -> ParseError {
    let detail = error.error_type.to_string();
    let cause = match error.error_type {
        JiterErrorType::WrongType { .. } => ParseCause::UnexpectedJsonType { detail },
        JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded) => {
            ParseCause::JsonTooDeep { detail }
        }
        _ if error.index >= document.trim_ascii_end().len() => ParseCause::TruncatedJson { detail },
        _ => ParseCause::MalformedJson { detail },
    };
    let LinePosition { line, column } = LinePosition::find(document.as_bytes(), error.index);
    ParseError::from(cause).with_location(InputLocation::Character { line, column })
}

/// Converts a JSON Lines `document` to a JSON array, preserving line numbers for error messages.
///
/// Returns `None` unless each of the first two non-blank lines is an object.
pub fn convert_json_lines(document: &str) -> Option<String> {
    let leading_object_count = document
        .lines()
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty())
        .take(2)
        .take_while(|line| line.starts_with('{') && line.ends_with('}'))
        .count();
    if leading_object_count < 2 {
        return None;
    }
    let mut array = String::from("[");
    for line in document.trim_ascii_end().lines() {
        if !line.trim_ascii().is_empty() {
            array.push_str(line);
            array.push(',');
        }
        array.push('\n');
    }
    array.truncate(array.trim_end_matches([',', '\n']).len());
    array.push(']');
    Some(array)
}
