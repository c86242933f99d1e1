//! The template filters that format numbers, estimates and dates.
//!
//! A numeric filter accepts a number or an estimate, and an optional number of decimals. Every
//! filter yields an empty string for a missing or non-finite value.

use minijinja::{Environment, Value};
use onfloor_core::Date;
use onfloor_render::column::round_to_decimals;

const DEFAULT_DECIMALS: usize = 1;

type ValueFormatter = fn(&Value, usize) -> Option<String>;

const FILTERS: [(&str, ValueFormatter); 7] = [
    ("format_fixed", |value, decimals| {
        Some(format_fixed(extract_number(value)?, decimals))
    }),
    ("format_signed", |value, decimals| {
        Some(format_signed(extract_number(value)?, decimals))
    }),
    ("format_integer", |value, _| {
        extract_number(value).map(format_integer)
    }),
    ("format_ordinal", |value, _| {
        Some(format_ordinal(extract_number(value)? as u64))
    }),
    ("format_date", |value, _| format_date(value)),
    ("format_interval", format_interval),
    ("encode_interval", encode_interval),
];

pub fn register_filters(environment: &mut Environment<'_>) {
    for (name, formatter) in FILTERS {
        environment.add_filter(name, move |value: &Value, decimals: Option<usize>| {
            let text = formatter(value, decimals.unwrap_or(DEFAULT_DECIMALS));
            // No formatter can produce markup, so the text needs no escaping.
            Value::from_safe_string(text.unwrap_or_default())
        });
    }
}

/// Returns `value` if it is a finite number, or its mean if it is an estimate.
fn extract_number(value: &Value) -> Option<f64> {
    let scalar = if value.is_number() {
        value.clone()
    } else {
        value.get_attr("mean").ok()?
    };
    f64::try_from(scalar)
        .ok()
        .filter(|number| number.is_finite())
}

/// Returns the mean, low and high of an estimate whose interval has a positive width.
fn extract_interval(value: &Value) -> Option<[f64; 3]> {
    let extract_field = |name| extract_number(&value.get_attr(name).ok()?);
    let mean = extract_field("mean")?;
    let low = extract_field("low")?;
    let high = extract_field("high")?;
    (low < high).then_some([mean, low, high])
}

fn format_fixed(number: f64, decimals: usize) -> String {
    let rounded = round_to_decimals(number, decimals);
    let sign = if rounded < 0.0 { "−" } else { "" };
    format!("{sign}{:.decimals$}", rounded.abs())
}

fn format_signed(number: f64, decimals: usize) -> String {
    let text = format_fixed(number, decimals);
    if round_to_decimals(number, decimals) > 0.0 {
        format!("+{text}")
    } else {
        text
    }
}

/// Rounds `number` to an integer, and inserts thousands separators.
fn format_integer(number: f64) -> String {
    let rounded = number.round();
    if rounded >= 1000.0 {
        let thousands = format_integer((rounded / 1000.0).floor());
        format!("{thousands},{:03}", rounded % 1000.0)
    } else {
        format_fixed(rounded, 0)
    }
}

fn format_ordinal(rank: u64) -> String {
    let suffix = match (rank % 10, rank % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{rank}{suffix}")
}

fn format_date(value: &Value) -> Option<String> {
    let date: Date = value.as_str()?.parse().ok()?;
    Some(date.strftime("%-d %b %Y").to_string())
}

fn format_interval(value: &Value, decimals: usize) -> Option<String> {
    let [_, low, high] = extract_interval(value)?.map(|number| format_signed(number, decimals));
    Some(format!("{low} to {high}"))
}

/// Encodes an estimate as a data attribute for `parseInterval` in `site/scripts/intervals.js`.
fn encode_interval(value: &Value, decimals: usize) -> Option<String> {
    let [mean, low, high] =
        extract_interval(value)?.map(|number| round_to_decimals(number, decimals));
    Some(format!("{mean} {low} {high}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_number_that_rounds_to_zero_has_no_sign() {
        let texts = [-0.04, 0.04, -0.06, 1.25].map(|number| format_signed(number, 1));
        assert_eq!(texts, ["0.0", "0.0", "−0.1", "+1.3"]);
    }

    #[test]
    fn integer_has_thousands_separators() {
        assert_eq!(
            [999.6, 1_002_030.0, 7.0].map(format_integer),
            ["1,000", "1,002,030", "7"]
        );
    }

    #[test]
    fn ordinal_suffix_depends_on_last_two_digits() {
        assert_eq!([1, 12, 22].map(format_ordinal), ["1st", "12th", "22nd"]);
    }
}
