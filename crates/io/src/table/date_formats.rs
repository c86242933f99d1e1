//! The ways in which one cell can spell a date or a time.

use std::sync::LazyLock;

use jiff::{
    Span, Timestamp,
    civil::{Date, Time},
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};

const UNAMBIGUOUS_FORMATS: [&str; 14] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
];
const MONTH_FIRST_FORMATS: [&str; 3] = ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"];
const DAY_FIRST_FORMATS: [&str; 3] = ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;
/// Day 0 of a spreadsheet's serial dates, for dates after February 1900.
const SERIAL_EPOCH: Date = Date::constant(1899, 12, 30);

/// The leagues date their games in this zone.
#[expect(clippy::expect_used, reason = "the time zone database is compiled in")]
static EASTERN_TIME: LazyLock<TimeZone> =
    LazyLock::new(|| TimeZone::get("America/New_York").expect("the zone is in the database"));

/// A time whose UTC offset is known.
pub(super) struct Instant {
    /// The day at the offset at which the time was written.
    pub written_date: Date,
    pub eastern_date: Date,
    /// Whether the time was written as midnight, as a library writes a date that has no time.
    pub is_midnight: bool,
}

impl Instant {
    fn new(timestamp: Timestamp, offset: Offset) -> Option<Instant> {
        let written = offset.to_datetime(timestamp);
        has_plausible_year(&written.date()).then(|| Instant {
            written_date: written.date(),
            eastern_date: EASTERN_TIME.to_datetime(timestamp).date(),
            is_midnight: written.time() == Time::midnight(),
        })
    }
}

fn has_plausible_year(date: &Date) -> bool {
    (1900..2200).contains(&date.year())
}

/// Parses an ISO 8601 time with an offset or `UTC`, or without either if `is_utc`.
pub(super) fn parse_timestamp(text: &str, is_utc: bool) -> Option<Instant> {
    let without_zone = text.strip_suffix("UTC").map(str::trim_end);
    let pieces = Pieces::parse(without_zone.unwrap_or(text)).ok()?;
    let implied_offset = (is_utc || without_zone.is_some()).then_some(Offset::UTC);
    let offset = pieces.to_numeric_offset().or(implied_offset)?;
    let datetime = pieces.date().to_datetime(pieces.time()?);
    Instant::new(offset.to_timestamp(datetime).ok()?, offset)
}

/// Parses Unix time in seconds (ten digits), or in milliseconds, as pandas writes it in JSON.
pub(super) fn parse_unix_time(text: &str) -> Option<Instant> {
    let number: f64 = text.parse().ok()?;
    let milliseconds = match number.abs() {
        // A birth date near 1970 has few digits, but is a whole number of days.
        1.0.. if number % MILLISECONDS_PER_DAY == 0.0 => number,
        1e9..1e10 => 1000.0 * number,
        1e10.. => number,
        _ => return None,
    };
    let timestamp = Timestamp::from_millisecond(milliseconds as i64).ok()?;
    Instant::new(timestamp, Offset::UTC)
}

/// Parses a spreadsheet's serial date, whose fraction is the time of day.
pub(super) fn parse_serial_date(text: &str) -> Option<Date> {
    let day_count: f64 = text.replace(',', ".").parse().ok()?;
    // A smaller number could be a year.
    if !(10_000.0..100_000.0).contains(&day_count) {
        return None;
    }
    SERIAL_EPOCH
        .checked_add(Span::new().days(day_count as i64))
        .ok()
}

/// Parses `text` as `[month_first, day_first]`, ignoring a weekday before it and a time after it.
pub(super) fn parse_calendar_date(text: &str) -> [Option<Date>; 2] {
    let is_weekday = |word: &str| {
        let prefix = word.get(..3).unwrap_or_default();
        WEEKDAYS.iter().any(|day| day.eq_ignore_ascii_case(prefix))
    };
    let text = match text.split_once(' ') {
        Some((word, rest)) if is_weekday(word) => rest,
        _ => text,
    };
    let text = text
        .find(':')
        .and_then(|colon_index| text[..colon_index].rfind(['T', ' ']))
        .map_or(text, |end| text[..end].trim_end_matches([',', ' ']));
    let parse_with = |formats: &[&str]| {
        formats
            .iter()
            .find_map(|format| Date::strptime(format, text).ok().filter(has_plausible_year))
    };
    match parse_with(&UNAMBIGUOUS_FORMATS) {
        Some(date) => [Some(date); 2],
        None => [
            parse_with(&MONTH_FIRST_FORMATS),
            parse_with(&DAY_FIRST_FORMATS),
        ],
    }
}
