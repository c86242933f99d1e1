//! Stages domain values as the store's tables.

use onfloor_core::{OfficialGame, Player, PlayerRegistry, Season};
use onfloor_ingest::{PlayerRecord, RosterEntry};
use onfloor_io::RecordBatch;
use onfloor_stints::{
    AuditedGame,
    tables::{self, OfficialSchema},
};

use super::transaction::Transaction;
use crate::{
    error::StoreError,
    layout::{
        ALTERNATE_EVENTS, EVENTS, GAME_VERSIONS, GAMES, INPUT_OFFICIAL_TABLES, OFFICIAL_TABLES,
        PLAY_INDEX, PLAYER_GAMES, PLAYER_RECORDS_FILE, PLAYERS_FILE, POSSESSIONS, RESOLVED_NAMES,
        ROSTER_OBSERVATIONS, ROSTERS, STINTS, Shard, format_season_path,
    },
    provenance::{GameVersion, SeasonRecords, Sourced, schemas},
};

type BuildTableFn = fn(&[AuditedGame]) -> RecordBatch;

/// The tables that are built from a shard's selected games.
const GAME_TABLE_BUILDERS: [(&str, BuildTableFn); 6] = [
    (GAMES, tables::build_games_table),
    (STINTS, tables::build_stints_table),
    (POSSESSIONS, tables::build_possessions_table),
    (PLAYER_GAMES, tables::build_player_games_table),
    (EVENTS, tables::build_events_table),
    (PLAY_INDEX, tables::build_play_index_table),
];

impl Transaction<'_> {
    /// Stages the tables of `shard`, or deletes them if `games` is empty.
    pub fn write_games(&self, shard: &Shard, games: &[AuditedGame]) -> Result<(), StoreError> {
        for (table_name, build_table) in GAME_TABLE_BUILDERS {
            let table = (!games.is_empty()).then(|| build_table(games));
            self.replace_table(&shard.format_path(table_name), table)?;
        }
        Ok(())
    }

    /// Stages the events of the unselected `versions` of `shard`, keyed by their `fingerprints`.
    pub fn write_alternate_events(
        &self,
        shard: &Shard,
        versions: &[AuditedGame],
        fingerprints: &[String],
    ) -> Result<(), StoreError> {
        let table = (!versions.is_empty())
            .then(|| tables::build_fingerprinted_events_table(versions, fingerprints));
        self.replace_table(&shard.format_path(ALTERNATE_EVENTS), table)
    }

    pub fn write_resolved_names(
        &self,
        shard: &Shard,
        players: &[Player],
    ) -> Result<(), StoreError> {
        let table = (!players.is_empty()).then(|| schemas::build_resolved_names_table(players));
        self.replace_table(&shard.format_path(RESOLVED_NAMES), table)
    }

    pub fn write_players(&self, players: &PlayerRegistry) -> Result<(), StoreError> {
        let has_players = players.iter().next().is_some();
        self.replace_table(
            PLAYERS_FILE,
            has_players.then(|| tables::build_players_table(players)),
        )
    }

    /// Stages the merged official `games` and `rosters` of `season`.
    pub fn write_reference_data(
        &self,
        season: Season,
        games: &[OfficialGame],
        rosters: &[RosterEntry],
    ) -> Result<(), StoreError> {
        let has_games = !games.is_empty();
        let rosters_table =
            (has_games || !rosters.is_empty()).then(|| tables::build_rosters_table(rosters));
        self.replace_table(&format_season_path(ROSTERS, season), rosters_table)?;

        let keyed_games = Vec::from_iter(games.iter().map(|game| ("", game)));
        let official_tables = tables::build_official_tables(&keyed_games, OfficialSchema::Merged);
        for (table_name, table) in OFFICIAL_TABLES.into_iter().zip(official_tables) {
            self.replace_table(
                &format_season_path(table_name, season),
                has_games.then_some(table),
            )?;
        }
        Ok(())
    }

    /// Stages the game `versions` and any changed `records` of `season`, even if they have no rows.
    /// Deletes their tables if both are empty.
    pub fn write_provenance(
        &self,
        season: Season,
        versions: &[GameVersion],
        records: Option<&SeasonRecords>,
    ) -> Result<(), StoreError> {
        let mut tables = vec![(GAME_VERSIONS, schemas::build_game_versions_table(versions))];
        if let Some(records) = records {
            let games = records.games.iter();
            let games = Vec::from_iter(games.map(|game| (game.input_key.as_str(), &game.value)));
            let official_tables = tables::build_official_tables(&games, OfficialSchema::PerInput);
            tables.extend(INPUT_OFFICIAL_TABLES.into_iter().zip(official_tables));
            let rosters = schemas::build_roster_observations_table(&records.roster_observations);
            tables.push((ROSTER_OBSERVATIONS, rosters));
        }
        let has_data = records.is_none() || tables.iter().any(|(_, table)| table.num_rows() > 0);
        for (table_name, table) in tables {
            self.replace_table(
                &format_season_path(table_name, season),
                has_data.then_some(table),
            )?;
        }
        Ok(())
    }

    pub fn write_player_records(
        &self,
        records: &[Sourced<PlayerRecord>],
    ) -> Result<(), StoreError> {
        let table = (!records.is_empty()).then(|| schemas::build_player_records_table(records));
        self.replace_table(PLAYER_RECORDS_FILE, table)
    }
}
