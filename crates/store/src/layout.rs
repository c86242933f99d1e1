//! The path of each file. A relative path starts at the store directory and uses `/` separators.

use onfloor_core::{GameId, Season};

pub(crate) const VERSION_FILE: &str = "format_version";
pub(crate) const CATALOG_FILE: &str = "catalog";
pub(crate) const PLAYERS_FILE: &str = "players/players.parquet";
/// The list of ingested input files.
pub(crate) const MANIFEST_FILE: &str = "inputs/ledger.json";
/// A copy of the manifest, preceded by its checksum.
pub(crate) const MANIFEST_BACKUP_FILE: &str = "ledger.backup";
/// The rows of each player list.
pub(crate) const PLAYER_RECORDS_FILE: &str = "inputs/players/all.parquet";

pub(crate) const GIT_ATTRIBUTES_FILE: &str = ".gitattributes";
/// Locked exclusively for the lifetime of a writer.
pub(crate) const WRITER_LOCK_FILE: &str = ".writer.lock";
/// Shared for the lifetime of each reader.
pub(crate) const READER_LOCK_FILE: &str = ".reader.lock";
pub(crate) const STAGING_DIRECTORY: &str = ".staging";
pub(crate) const JOURNAL_FILE: &str = ".staging/journal";
/// The files that commits have replaced while a reader was open, named by checksum.
pub(crate) const RETIRED_DIRECTORY: &str = ".retired";
/// The corrupt and unexpected files. They are never deleted.
pub(crate) const QUARANTINE_DIRECTORY: &str = "set-aside";

// Tables with one file for each shard.
pub(crate) const GAMES: &str = "games";
pub(crate) const STINTS: &str = "stints";
pub(crate) const POSSESSIONS: &str = "possessions";
pub(crate) const PLAYER_GAMES: &str = "player_games";
pub(crate) const EVENTS: &str = "events";
/// The events of the game versions that are not selected.
pub(crate) const ALTERNATE_EVENTS: &str = "inputs/spare_events";
/// The players whom a feed identifies only by name, with the ids that the names resolved to.
pub(crate) const RESOLVED_NAMES: &str = "inputs/found_names";
/// The packed counted plays. Format 1 does not have this table.
pub(crate) const PLAY_INDEX: &str = "index/plays";
/// The tables that every shard has in every format, and that can be rebuilt from its events.
pub(crate) const SOLVED_TABLES: [&str; 4] = [GAMES, STINTS, POSSESSIONS, PLAYER_GAMES];

// Tables with one file for each season.
/// The game versions that each input contains.
pub(crate) const GAME_VERSIONS: &str = "inputs/copies";
pub(crate) const ROSTERS: &str = "rosters";
/// The players that each input lists for each team and game.
pub(crate) const ROSTER_OBSERVATIONS: &str = "inputs/rosters";
pub(crate) const OFFICIAL_GAMES: &str = "official_games";
/// The official games, teams and players, merged from all inputs.
pub(crate) const OFFICIAL_TABLES: [&str; 3] =
    [OFFICIAL_GAMES, "official_teams", "official_players"];
/// The official games, teams and players of each input.
pub(crate) const INPUT_OFFICIAL_TABLES: [&str; 3] = [
    "inputs/official_games",
    "inputs/official_teams",
    "inputs/official_players",
];

/// The top-level directories of the tables that users do not query.
const INTERNAL_DIRECTORIES: [&str; 2] = ["inputs", "index"];
/// The file stem in a table that has one file for each season.
const SEASON_FILE_STEM: &str = "all";

/// How the rows of one season of a table are divided into files.
#[derive(Clone, Copy)]
enum Partitioning {
    ByShard,
    BySeason,
}

/// Iterates over the tables that are partitioned by season, which is all except `players`.
fn iter_partitioned_tables() -> impl Iterator<Item = (&'static str, Partitioning)> {
    let by_shard = [EVENTS, PLAY_INDEX, ALTERNATE_EVENTS, RESOLVED_NAMES]
        .into_iter()
        .chain(SOLVED_TABLES);
    let by_season = [GAME_VERSIONS, ROSTERS, ROSTER_OBSERVATIONS]
        .into_iter()
        .chain(OFFICIAL_TABLES)
        .chain(INPUT_OFFICIAL_TABLES);
    by_shard
        .map(|table| (table, Partitioning::ByShard))
        .chain(by_season.map(|table| (table, Partitioning::BySeason)))
}

/// Iterates over the top-level directory of each table. A directory can occur more than once.
pub(crate) fn iter_table_directories() -> impl Iterator<Item = &'static str> {
    iter_partitioned_tables()
        .map(|(table, _)| table)
        .chain([PLAYERS_FILE])
        .filter_map(|relative_path| relative_path.split('/').next())
}

/// Returns the name of the table that contains `relative_path`, unless the table is internal.
pub(crate) fn parse_public_table(relative_path: &str) -> Option<&str> {
    relative_path
        .split_once('/')
        .map(|(directory, _)| directory)
        .filter(|directory| !INTERNAL_DIRECTORIES.contains(directory))
}

/// Returns whether the catalog can contain `relative_path`.
pub(crate) fn is_catalog_path(relative_path: &str) -> bool {
    [
        PLAYERS_FILE,
        MANIFEST_FILE,
        MANIFEST_BACKUP_FILE,
        PLAYER_RECORDS_FILE,
    ]
    .contains(&relative_path)
        || Shard::parse_path(relative_path).is_some()
}

/// Returns the relative path of `season` in `table`, which has one file for each season.
pub(crate) fn format_season_path(table: &str, season: Season) -> String {
    Shard::from_season(season).format_path(table)
}

/// The games that share a file: those whose league ids differ only in the last two digits, or
/// one month of the games that have no league id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    pub season: Season,
    file_stem: String,
}

impl Shard {
    /// Returns the shard that contains the game `id`.
    pub fn from_game_id(id: &GameId) -> Self {
        // A league id has 10 digits. Any other id starts with a date in the form YYYYMMDD.
        let prefix_length = if id.as_str().len() == 10 { 8 } else { 6 };
        Self {
            season: id.season(),
            file_stem: id.as_str()[..prefix_length].into(),
        }
    }

    /// Returns the only shard of `season` in a table that has one file for each season.
    pub fn from_season(season: Season) -> Self {
        Self {
            season,
            file_stem: SEASON_FILE_STEM.into(),
        }
    }

    /// Returns the relative path of this shard's file in `table`.
    pub fn format_path(&self, table: &str) -> String {
        format!("{table}/season={}/{}.parquet", self.season, self.file_stem)
    }

    /// Returns the table and shard of `relative_path`, or `None` if it is not a shard's path.
    pub fn parse_path(relative_path: &str) -> Option<(&'static str, Self)> {
        let (table_name, partition) = relative_path.split_once("/season=")?;
        let (season, file_stem) = partition.strip_suffix(".parquet")?.split_once('/')?;
        let (table, partitioning) =
            iter_partitioned_tables().find(|&(table, _)| table == table_name)?;
        let is_valid_stem = match partitioning {
            Partitioning::ByShard => {
                matches!(file_stem.len(), 6 | 8)
                    && file_stem.bytes().all(|byte| byte.is_ascii_digit())
            }
            Partitioning::BySeason => file_stem == SEASON_FILE_STEM,
        };
        let shard = Self {
            season: season.parse().ok()?,
            file_stem: file_stem.into(),
        };
        (is_valid_stem && shard.format_path(table) == relative_path).then_some((table, shard))
    }
}
