//! Parsers of option values.

use std::{convert::Infallible, path::Path, str::FromStr};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use onfloor_api::{MODELS, TEAM_MODELS, UserTable};
use strum::VariantNames;

/// Creates a parser for an enum of another crate, with clap's list of values and suggestions.
pub fn create_enum_parser<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr + Clone + Send + Sync + 'static,
{
    let values = T::VARIANTS
        .iter()
        .map(|&name| PossibleValue::new(name).alias(onfloor_api::swap_separators(name)));
    PossibleValuesParser::new(values)
        .try_map(|name| onfloor_api::parse_enum(&name).ok_or("not a possible value"))
}

fn to_possible_value(&(name, description): &(&'static str, &'static str)) -> PossibleValue {
    PossibleValue::new(name).help(description)
}

/// Creates a parser that lists the models that rate players. It also accepts the team models, so
/// that the library's error can name the commands that support them.
pub fn create_model_parser() -> PossibleValuesParser {
    let team_models = TEAM_MODELS
        .iter()
        .map(|model| to_possible_value(model).hide(true));
    PossibleValuesParser::new(MODELS.iter().map(to_possible_value).chain(team_models))
}

/// Creates a parser that lists every built-in model.
pub fn create_eval_model_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(MODELS.iter().chain(TEAM_MODELS).map(to_possible_value))
}

/// Parses the path of a ratings file, ignoring the `NAME=` prefix that `eval` requires.
pub fn parse_ratings_path(text: &str) -> Result<UserTable, Infallible> {
    let name_and_path = text.split_once('=').filter(|_| !Path::new(text).exists());
    Ok(name_and_path.map_or(text, |(_, path)| path).into())
}

/// Parses `NAME=VALUE`.
pub fn parse_named_value<T: FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .ok_or("expected NAME=VALUE")?;
    let value = value.parse().map_err(|error: T::Err| error.to_string())?;
    Ok((name.into(), value))
}
