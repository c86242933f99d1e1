//! The TOML documents that settings and corrections come from.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Result, SettingsError, SettingsOrigin};

/// Concatenates files from the directory that the build script names in `$variable`.
macro_rules! include_files {
    ($variable:literal: $($file:literal),*) => {
        concat!($(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!($variable), "/", $file)),
            "\n"
        ),*)
    };
}

/// Every setting, with its default value and its comment.
pub(super) const DEFAULTS: &str = include_files!(
    "CONFIG_DIR": "rules.toml", "columns.toml", "models.toml", "sources.toml", "publish.toml"
);

/// The layer that each league with its own defaults applies over [`DEFAULTS`].
pub(super) const LEAGUE_DEFAULTS: [(&str, &str); 1] =
    [("wnba", include_files!("CONFIG_DIR": "wnba.toml"))];

/// The columns of public player metrics.
pub(crate) const BUILT_IN_METRICS: &str = include_files!("CONFIG_DIR": "metrics.toml");

/// The corrections and name aliases that apply to every store.
pub(crate) const BUILT_IN_CORRECTIONS: &str =
    include_files!("CORRECTIONS_DIR": "identities.toml", "events.toml");

fn parse_toml<T: DeserializeOwned>(text: &str, origin: SettingsOrigin) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let cause = Box::new(cause);
        SettingsError::InvalidToml { origin, cause }.into()
    })
}

/// Parses a TOML document that is compiled into the library.
pub(crate) fn parse_built_in_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    parse_toml(text, SettingsOrigin::BuiltIn)
}

/// Reads and parses the TOML file at `path`.
pub(crate) fn read_toml_file<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = onfloor_io::read_text_file(path)?;
    parse_toml(&text, SettingsOrigin::File(path.into()))
}
