use std::collections::BTreeSet;

use onfloor_core::{
    Clock, HomeAway, LineupSource, OfficialGame, PlayByPlay, PlayerRegistry, RepairLevel, Severity,
};
use onfloor_ingest::{
    Correction, CountingRules, InputLimits, MinutesTolerance, ParsedFile, PlayerNameIndex,
    SolveInputs, SolvedGame,
};
use onfloor_io::ParseError;

pub fn load_default_rules() -> CountingRules {
    let mut settings: toml::Table =
        toml::from_str(include_str!("../../../../config/rules.toml")).unwrap();
    settings.remove("rules").unwrap().try_into().unwrap()
}

pub fn parse_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Result<ParsedFile, ParseError> {
    onfloor_ingest::parse_reader(name, bytes.as_ref(), &InputLimits::default())
}

/// Returns the file's parse error, or else that of its first invalid game.
pub fn get_error_message(result: Result<ParsedFile, ParseError>) -> String {
    result
        .map_or_else(|error| error, |mut contents| contents.errors.remove(0))
        .to_string()
}

/// The inputs of [`solve_game`] that tests vary.
#[derive(Default)]
pub struct SolveOptions {
    pub official: Option<OfficialGame>,
    pub corrections: Vec<Correction>,
    pub repair_level: RepairLevel,
    pub limits: InputLimits,
    pub minutes_tolerance: MinutesTolerance,
}

pub fn solve_game(
    game: &PlayByPlay,
    SolveOptions {
        official,
        corrections,
        repair_level,
        limits,
        minutes_tolerance,
    }: &SolveOptions,
) -> SolvedGame {
    // Test games have few rows, so long gaps must be allowed.
    let rules = &CountingRules {
        max_event_gap_seconds: 720.0,
        ..load_default_rules()
    };
    let name_index = &PlayerNameIndex::new(&BTreeSet::new(), &PlayerRegistry::default(), &[]);
    onfloor_ingest::solve_game(
        game,
        &SolveInputs {
            rules,
            limits,
            official: official.as_ref(),
            minutes_tolerance: *minutes_tolerance,
            name_index,
            corrections,
            repair_level: *repair_level,
        },
    )
}

/// Returns `None` for a clean game, `Repair` for a repaired one, and `Warning` if a period was
/// dropped.
pub fn get_max_severity(solved: &SolvedGame) -> Option<Severity> {
    solved
        .findings
        .iter()
        .map(|finding| finding.severity)
        .filter(|&severity| severity > Severity::Note)
        .max()
}

pub fn has_finding(solved: &SolvedGame, expected_text: &str) -> bool {
    solved
        .findings
        .iter()
        .any(|finding| finding.message.to_string().contains(expected_text))
}

pub fn list_resolved_periods(solved: &SolvedGame) -> Vec<u8> {
    solved
        .segments
        .chunk_by(|a, b| a.period == b.period)
        .map(|segments| segments[0].period)
        .collect()
}

pub fn get_lineup_source(solved: &SolvedGame, period: u8) -> LineupSource {
    solved
        .segments
        .iter()
        .find(|segment| segment.period == period)
        .unwrap()
        .source
}

/// Formats each segment of the first period that has time or points, as `300s 12346 v 12345 2-0`.
pub fn describe_first_period(solved: &SolvedGame) -> Vec<String> {
    let segments = &solved.segments[..solved
        .segments
        .partition_point(|segment| segment.period == 1)];
    let mut points = vec![HomeAway::<u8>::default(); solved.segments.len()];
    for (play, segment) in solved.plays.iter().zip(&solved.play_segments) {
        if let Some((side, segment)) = play.event.side.zip(*segment) {
            points[segment][side] += play.event.points();
        }
    }
    let ends = segments
        .iter()
        .skip(1)
        .map(|next| next.start)
        .chain([Clock(0)]);
    let nonempty_segments = segments
        .iter()
        .zip(ends)
        .zip(points)
        .filter(|((segment, end), points)| segment.start > *end || *points != HomeAway::default());
    let format_segment =
        |((segment, end), points): ((&onfloor_ingest::LineupSegment, Clock), HomeAway<u8>)| {
            let lineups = segment.lineups.map(|lineup| {
                let numbers: BTreeSet<i64> = lineup
                    .iter()
                    .map(|label| solved.participants[usize::from(label)].id.unwrap().0.abs() % 100)
                    .collect();
                numbers.iter().map(i64::to_string).collect::<String>()
            });
            format!(
                "{}s {} v {} {}-{}",
                segment.start.seconds() - end.seconds(),
                lineups.home,
                lineups.away,
                points.home,
                points.away
            )
        };
    nonempty_segments.map(format_segment).collect()
}
