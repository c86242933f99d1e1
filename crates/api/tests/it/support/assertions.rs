//! Assertions on errors, text and floating-point values.

use std::fmt::Debug;

use onfloor_api::{ErrorKind, Result};

/// Asserts that `result` is an error of `expected_kind` whose message contains `expected_text`.
#[track_caller]
pub fn assert_error<T: Debug>(result: Result<T>, expected_kind: ErrorKind, expected_text: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), expected_kind, "{error}");
    assert_contains_all(&error.to_string(), &[expected_text]);
}

#[track_caller]
pub fn assert_contains_all(text: &str, expected_texts: &[&str]) {
    for expected_text in expected_texts {
        assert!(
            text.contains(expected_text),
            "`{expected_text}` not found in:\n{text}"
        );
    }
}

/// Asserts that `actual` differs from `expected` by less than `tolerance`.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() < tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
