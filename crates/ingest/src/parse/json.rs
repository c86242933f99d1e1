//! Finds the tables, box scores and schedules in a JSON response or a saved data frame.

use jiter::{Jiter, JiterResult, Peek};
use onfloor_io::{JsonRows, ParseError, TableHeader, convert_json_error, convert_json_lines};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    detect::detect_parser,
    error::ContentError,
    espn::summary::parse_summary,
    nba::{
        box_score::parse_box_score,
        parameters::{RequestParameters, format_json_scalar},
        schedule::parse_schedule,
    },
    parsed_file::ParsedFile,
    reference_data::schedule::FINAL_STATUS,
    table_parser::ParseContext,
};

/// The maximum nesting of envelopes. The plays in an nba.com page are at depth 4.
const MAX_DEPTH: u8 = 6;

/// The keys of row arrays. nba_api's `get_normalized_json` writes the capitalized ones.
const TABLE_KEYS: [&str; 6] = [
    "rowSet",
    "data",
    "actions",
    "PlayByPlay",
    "LeagueGameLog",
    "PlayerStats",
];
/// The keys of objects that are envelopes themselves.
const CHILD_KEYS: [&str; 6] = [
    "game",
    "gamepackageJSON",
    "boxScoreTraditional",
    "playByPlay",
    "props",
    "pageProps",
];
/// The keys whose values are retained as raw JSON, to be deserialized on demand.
const FIELD_KEYS: [&str; 13] = [
    "header",
    "plays",
    "boxscore",
    "headers",
    "columns",
    "g",
    "parameters",
    "gameId",
    "gameStatus",
    "gameEt",
    "homeTeam",
    "awayTeam",
    "leagueSchedule",
];

/// Parses a JSON or JSON Lines `document`.
pub(super) fn parse_json(
    document: &str,
    context: ParseContext<'_>,
) -> Result<ParsedFile, ParseError> {
    if let Some(array) = convert_json_lines(document) {
        return parse_json(&array, context);
    }
    let convert_error = |error| convert_json_error(&error, document);
    // Python writes NaN for a missing number.
    let mut parser = Jiter::new(document.as_bytes()).with_allow_inf_nan();
    let envelope = match parser.peek() {
        // The document was encoded twice.
        Ok(Peek::String) => return parse_json(parser.known_str().map_err(convert_error)?, context),
        Ok(Peek::Array) => JsonEnvelope {
            rows: Some(JsonRows::parse_rows(&mut parser, document).map_err(convert_error)?),
            ..JsonEnvelope::default()
        },
        _ => JsonEnvelope::parse_object(&mut parser, document, 0).map_err(convert_error)?,
    };
    parser.finish().map_err(convert_error)?;

    let mut parsed = ParsedFile::default();
    if envelope.extract_content(context, &mut parsed)? {
        return Ok(parsed);
    }
    let is_empty_object = document
        .bytes()
        .all(|byte| byte.is_ascii_whitespace() || b"{}".contains(&byte));
    if is_empty_object {
        return Err(ContentError::EmptyResponse.into());
    }
    let rows = JsonRows::parse_columns(document).ok_or(ContentError::UnrecognizedJson)?;
    parse_keyed_rows(&rows, context)
}

/// A JSON object that may contain a table, nested envelopes and metadata fields.
#[derive(Default)]
struct JsonEnvelope<'a> {
    rows: Option<JsonRows<'a>>,
    children: Vec<JsonEnvelope<'a>>,
    raw_fields: Vec<(&'static str, &'a str)>,
}

impl<'a> JsonEnvelope<'a> {
    fn parse_object(parser: &mut Jiter<'_>, document: &'a str, depth: u8) -> JiterResult<Self> {
        let mut envelope = JsonEnvelope::default();
        let mut next_key = parser.next_object()?.map(str::to_owned);
        while let Some(key) = next_key.as_deref() {
            let value_type = parser.peek()?;
            let start = parser.current_index();
            match value_type {
                Peek::Array if TABLE_KEYS.contains(&key) && envelope.rows.is_none() => {
                    envelope.rows = Some(JsonRows::parse_rows(parser, document)?);
                }
                Peek::Object if CHILD_KEYS.contains(&key) && depth < MAX_DEPTH => {
                    let child = Self::parse_object(parser, document, depth + 1)?;
                    envelope.children.push(child);
                }
                Peek::Array if key == "resultSets" && depth == 0 => {
                    let mut next_result_set = parser.known_array()?;
                    while next_result_set.is_some() {
                        let child = Self::parse_object(parser, document, MAX_DEPTH)?;
                        envelope.children.push(child);
                        next_result_set = parser.array_step()?;
                    }
                }
                _ => {
                    parser.known_skip(value_type)?;
                    if value_type != Peek::Null
                        && let Some(field) = FIELD_KEYS.into_iter().find(|&field| field == key)
                        && let Some(raw_value) = document.get(start..parser.current_index())
                    {
                        envelope.raw_fields.push((field, raw_value));
                    }
                }
            }
            next_key = parser.next_key()?.map(str::to_owned);
        }
        Ok(envelope)
    }

    fn parse_field<T: DeserializeOwned>(
        &self,
        field: &'static str,
    ) -> Result<Option<T>, ParseError> {
        let Some((_, raw_value)) = self.raw_fields.iter().find(|(key, _)| *key == field) else {
            return Ok(None);
        };
        serde_json::from_str(raw_value).map(Some).map_err(|error| {
            let detail = error.to_string();
            ContentError::InvalidJsonField { field, detail }.into()
        })
    }

    /// Appends all recognized content of this envelope and its children to `parsed`, and returns
    /// whether there was any.
    fn extract_content(
        &self,
        context: ParseContext<'_>,
        parsed: &mut ParsedFile,
    ) -> Result<bool, ParseError> {
        let parameters =
            RequestParameters::new(self.parse_field("parameters")?.unwrap_or_default());
        parameters.check_full_game()?;
        let game_id = self.parse_field("gameId")?.as_ref().map(format_json_scalar);
        let season = parameters.get_text("Season");
        let context = ParseContext {
            game_id: game_id.as_deref().or(context.game_id),
            season: season.as_deref().or(context.season),
            league: parameters.find_league().unwrap_or(context.league),
            is_result_set: self.raw_fields.iter().any(|(key, _)| *key == "headers"),
            ..context
        };
        let game_id = context.game_id.unwrap_or_default();
        self.check_supported(game_id)?;

        if let Some(header) = self.parse_field::<Value>("header")?
            && header.get("competitions").is_some()
        {
            let plays: Vec<Value> = self.parse_field("plays")?.unwrap_or_default();
            let box_score = self.parse_field("boxscore")?.unwrap_or_default();
            let summary = parse_summary(&header, &plays, &box_score, context)?;
            parsed.append(summary, context.file);
            return Ok(true);
        }

        let column_names: Option<Vec<String>> = self
            .parse_field("headers")?
            .or(self.parse_field("columns")?);
        let table = match (&self.rows, column_names) {
            (Some(rows), Some(names)) => {
                let header = TableHeader::new(names.iter().map(String::as_str));
                parse_table(rows, &header, context)
            }
            (Some(rows), None) if rows.is_empty() => Some(Err(ContentError::EmptyRowArray.into())),
            (Some(rows), None) => Some(parse_keyed_rows(rows, context)),
            (None, _) => None,
        };
        let start_time: Option<String> = self.parse_field("gameEt")?;
        let box_score = self
            .parse_field("homeTeam")?
            .zip(self.parse_field("awayTeam")?)
            .map(|(home, away)| parse_box_score(game_id, start_time.as_deref(), home, away));
        let schedule = self
            .parse_field("leagueSchedule")?
            .map(|schedule| parse_schedule(schedule, context.file));

        let mut has_content = false;
        for part in [table, box_score, schedule].into_iter().flatten() {
            parsed.append(part?, context.file);
            has_content = true;
        }
        for child in &self.children {
            has_content |= child.extract_content(context, parsed)?;
        }
        Ok(has_content)
    }

    /// Rejects an unfinished game and the data.nba.com feed.
    fn check_supported(&self, game_id: &str) -> Result<(), ParseError> {
        if let Some(status) = self.parse_field::<u8>("gameStatus")?
            && status != FINAL_STATUS
        {
            let game_id = game_id.into();
            return Err(ContentError::UnfinishedGame { game_id, status }.into());
        }
        let is_data_nba_com = self
            .raw_fields
            .iter()
            .any(|&(key, raw_value)| key == "g" && raw_value.contains("\"pd\""));
        if is_data_nba_com {
            return Err(ContentError::DataNbaComFeed.into());
        }
        Ok(())
    }
}

/// Parses `rows` whose object keys form the header.
fn parse_keyed_rows(
    rows: &JsonRows<'_>,
    context: ParseContext<'_>,
) -> Result<ParsedFile, ParseError> {
    parse_table(rows, &rows.build_header(), context).ok_or(ContentError::UnrecognizedJson)?
}

/// Parses `rows`, or returns `None` if `header` is not recognized.
fn parse_table(
    rows: &JsonRows<'_>,
    header: &TableHeader,
    context: ParseContext<'_>,
) -> Option<Result<ParsedFile, ParseError>> {
    Some(detect_parser(header, context)?.and_then(|mut parser| {
        rows.write_rows(header, &mut parser)?;
        parser.finish()
    }))
}
