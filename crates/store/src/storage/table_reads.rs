//! Reads the tables of a snapshot as domain values.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use onfloor_core::{Game, GameHeader, GameId, OfficialGame, PlayByPlay, PlayerRegistry, Season};
use onfloor_ingest::RosterEntry;
use onfloor_io::RecordBatch;
use onfloor_stints::{
    Projection,
    tables::{self, EventKey, OfficialRecord, ParquetTable},
};
use rayon::prelude::*;

use super::reader::StoreReader;
use crate::{
    error::StoreError,
    layout::{
        EVENTS, GAME_VERSIONS, GAMES, INPUT_OFFICIAL_TABLES, MANIFEST_BACKUP_FILE, MANIFEST_FILE,
        OFFICIAL_GAMES, OFFICIAL_TABLES, PLAY_INDEX, PLAYER_GAMES, PLAYERS_FILE, POSSESSIONS,
        ROSTER_OBSERVATIONS, ROSTERS, STINTS, Shard, format_season_path, parse_public_table,
    },
    provenance::{GameVersion, InputManifest, SeasonRecords, Sourced, schemas},
};

impl StoreReader {
    /// Lists the seasons that have games.
    pub fn list_seasons(&self) -> BTreeSet<Season> {
        self.header_cache.keys().map(|shard| shard.season).collect()
    }

    /// Lists the names of the public tables that have at least one file.
    pub fn list_tables(&self) -> BTreeSet<String> {
        let relative_paths = self.catalog.files.keys();
        relative_paths
            .filter_map(|path| parse_public_table(path).map(String::from))
            .collect()
    }

    /// Returns whether every shard has the play index, which [`Projection::plays`] requires. A
    /// format 1 store does not have it until it is migrated.
    pub fn has_play_index(&self) -> bool {
        let mut shards = self.header_cache.keys();
        shards.all(|shard| self.has_file(&shard.format_path(PLAY_INDEX)))
    }

    /// Calls `read_files` with the paths of the public tables' verified files, by table name. If a
    /// commit replaces them meanwhile, calls it again with those of that commit.
    ///
    /// # Errors
    ///
    /// Returns an error if one of those files is missing, corrupt or unreadable.
    pub fn with_table_files<T>(
        &self,
        mut read_files: impl FnMut(&BTreeMap<String, Vec<PathBuf>>) -> T,
    ) -> Result<T, StoreError> {
        let mut snapshot = self.clone();
        loop {
            let result = read_files(&snapshot.list_table_files()?);
            if snapshot.is_current() {
                return Ok(result);
            }
            snapshot = Self::open(self.root())?;
        }
    }

    fn list_table_files(&self) -> Result<BTreeMap<String, Vec<PathBuf>>, StoreError> {
        let relative_paths = self.catalog.files.keys();
        let files = Vec::from_iter(
            relative_paths.filter_map(|path| Some((parse_public_table(path)?, path))),
        );
        files
            .par_iter()
            .try_for_each(|(_, relative_path)| self.verify_file(relative_path))?;
        let mut paths_by_table = BTreeMap::<String, Vec<PathBuf>>::new();
        for (table, relative_path) in files {
            let paths = paths_by_table.entry(table.into()).or_default();
            paths.push(self.root().join(relative_path));
        }
        Ok(paths_by_table)
    }

    /// Loads the games of the seasons that satisfy `season_filter`, sorted by season and id, with
    /// the parts that `projection` selects.
    ///
    /// # Errors
    ///
    /// Returns an error if a required file is missing, corrupt or unreadable, and
    /// [`StoreError::MigrationRequired`] if `projection` selects plays and there is no play index.
    pub fn load_games(
        &self,
        season_filter: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>, StoreError> {
        self.read_shards(GAMES, season_filter, |shard| {
            self.read_shard_games(shard, projection)
        })
    }

    /// Loads the header of the game `id`, and its events as they were parsed. Returns `None` if the
    /// game is not stored.
    ///
    /// # Errors
    ///
    /// Returns an error if the game's `games` or `events` file is missing, corrupt or unreadable.
    pub fn load_play_by_play(
        &self,
        id: &GameId,
    ) -> Result<Option<(GameHeader, PlayByPlay)>, StoreError> {
        let shard = Shard::from_game_id(id);
        let games = self.read_shard_games(&shard, Projection::HEADERS)?;
        let Some(Game { header, .. }) = games.into_iter().find(|game| game.header.id == *id) else {
            return Ok(None);
        };
        let mut event_logs = self.read_table(&shard.format_path(EVENTS), |bytes| {
            tables::read_event_logs(bytes, EventKey::GameId)
        })?;
        let event_log = event_logs.remove(id.as_str()).unwrap_or_default();
        let play_by_play =
            GameVersion::from_header("", header.clone()).build_play_by_play(event_log);
        Ok(Some((header, play_by_play)))
    }

    /// Loads the official games of the seasons that satisfy `season_filter`, with their box scores.
    ///
    /// # Errors
    ///
    /// Returns an error if an official table of those seasons is missing, corrupt or unreadable.
    pub fn load_official_games(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<BTreeMap<GameId, OfficialGame>, StoreError> {
        let records = self.read_shards(OFFICIAL_GAMES, season_filter, |shard| {
            self.read_official_records(OFFICIAL_TABLES, shard.season)
        })?;
        Ok(records
            .into_iter()
            .map(|record| (record.game.id.clone(), record.game))
            .collect())
    }

    /// Loads the official games of the seasons that satisfy `season_filter`, without box scores.
    /// This is much faster than [`StoreReader::load_official_games`].
    ///
    /// # Errors
    ///
    /// Returns an error if an `official_games` file is missing, corrupt or unreadable.
    pub fn load_schedule(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<Vec<OfficialGame>, StoreError> {
        let records = self.read_shards(OFFICIAL_GAMES, season_filter, |shard| {
            let relative_path = shard.format_path(OFFICIAL_GAMES);
            self.read_table(&relative_path, tables::read_official_games)
        })?;
        Ok(records.into_iter().map(|record| record.game).collect())
    }

    /// Loads every known player.
    ///
    /// # Errors
    ///
    /// Returns an error if the `players` file is missing, corrupt or unreadable.
    pub fn load_players(&self) -> Result<PlayerRegistry, StoreError> {
        if !self.has_file(PLAYERS_FILE) {
            return Ok(PlayerRegistry::default());
        }
        self.read_table(PLAYERS_FILE, tables::read_players)
    }

    /// Loads each file of the public table `name` whose season satisfies `season_filter`, paired
    /// with that season. The `players` table has one file and no season.
    ///
    /// # Errors
    ///
    /// Returns an error if one of those files is missing, corrupt or unreadable.
    pub fn load_table(
        &self,
        name: &str,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<Vec<(Option<Season>, RecordBatch)>, StoreError> {
        let read_batch = |season, relative_path: &str| {
            let table = self.read_table(relative_path, ParquetTable::from_bytes)?;
            Ok(vec![(season, table.into_batch())])
        };
        if name == "players" {
            return read_batch(None, PLAYERS_FILE);
        }
        self.read_shards(name, season_filter, |shard| {
            read_batch(Some(shard.season), &shard.format_path(name))
        })
    }

    /// Loads the roster entries of the seasons that satisfy `season_filter`.
    pub(crate) fn load_rosters(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<BTreeMap<Season, Vec<RosterEntry>>, StoreError> {
        let rosters = self.read_shards(ROSTERS, season_filter, |shard| {
            let entries = self.read_table(&shard.format_path(ROSTERS), |bytes| {
                tables::read_rosters(bytes, shard.season)
            })?;
            Ok(vec![(shard.season, entries)])
        })?;
        Ok(BTreeMap::from_iter(rosters))
    }

    /// Reads the games of `shard`, sorted by id. Returns none if the shard does not exist.
    pub(crate) fn read_shard_games(
        &self,
        shard: &Shard,
        projection: Projection,
    ) -> Result<Vec<Game>, StoreError> {
        let Some(cached_games) = self.header_cache.get(shard) else {
            return Ok(Vec::new());
        };
        if cached_games.get().is_none() {
            let games = self.read_table(&shard.format_path(GAMES), tables::read_games)?;
            cached_games.get_or_init(|| games);
        }
        let mut games = cached_games.get().cloned().unwrap_or_default();
        if projection.plays && !self.has_file(&shard.format_path(PLAY_INDEX)) {
            let directory = self.root().into();
            return Err(StoreError::MigrationRequired { directory });
        }
        if projection.includes_stints() {
            self.read_table(&shard.format_path(STINTS), |bytes| {
                tables::read_stints(bytes, projection, &mut games)
            })?;
        }
        if projection.possessions {
            self.read_table(&shard.format_path(POSSESSIONS), |bytes| {
                tables::read_possessions(bytes, projection, &mut games)
            })?;
        }
        if projection.plays {
            self.read_table(&shard.format_path(PLAY_INDEX), |bytes| {
                tables::read_play_index(bytes, &mut games)
            })?;
        }
        if projection.players {
            self.read_table(&shard.format_path(PLAYER_GAMES), |bytes| {
                tables::read_player_games(bytes, &mut games)
            })?;
        }
        Ok(games)
    }

    /// Loads the manifest from an intact copy. Returns `None` if the store is empty or is of format
    /// 1, and an error if every copy is lost, since the inputs and the rules are then unknown.
    pub(crate) fn load_manifest(&self) -> Result<Option<InputManifest>, StoreError> {
        let json = self.read_file(MANIFEST_FILE).ok().or_else(|| {
            let backup = self.read_file(MANIFEST_BACKUP_FILE).ok()?;
            onfloor_io::strip_verified_checksum(&backup).map(Vec::from)
        });
        match json.and_then(|json| serde_json::from_slice(&json).ok()) {
            None if self.format_version() > 1 && !self.catalog.files.is_empty() => {
                let path = self.root().join(MANIFEST_FILE);
                Err(StoreError::SourceLost { path })
            }
            manifest => Ok(manifest),
        }
    }

    /// Reads the per-input reference tables of `season`.
    pub(crate) fn read_season_records(&self, season: Season) -> Result<SeasonRecords, StoreError> {
        let games = self
            .read_official_records(INPUT_OFFICIAL_TABLES, season)?
            .into_iter()
            .map(|record| Sourced::new(&record.input_key, record.game))
            .collect();
        let roster_observations = self
            .read_table(&format_season_path(ROSTER_OBSERVATIONS, season), |bytes| {
                schemas::read_roster_observations(bytes, season)
            })?;
        Ok(SeasonRecords {
            games,
            roster_observations,
        })
    }

    /// Reads the game versions of the seasons that satisfy `season_filter`.
    pub(crate) fn read_game_versions(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<Vec<GameVersion>, StoreError> {
        self.read_shards(GAME_VERSIONS, season_filter, |shard| {
            let relative_path = shard.format_path(GAME_VERSIONS);
            self.read_table(&relative_path, schemas::read_game_versions)
        })
    }

    /// Calls `read_shard` in parallel on each shard of `table` whose season satisfies
    /// `season_filter`, and concatenates the results in shard order.
    fn read_shards<T: Send>(
        &self,
        table: &str,
        season_filter: impl Fn(Season) -> bool,
        read_shard: impl Fn(&Shard) -> Result<Vec<T>, StoreError> + Sync,
    ) -> Result<Vec<T>, StoreError> {
        let shards = self.catalog.iter_shards(table);
        let shards = Vec::from_iter(shards.filter(|shard| season_filter(shard.season)));
        let rows_by_shard: Vec<Vec<T>> = shards
            .par_iter()
            .map(&read_shard)
            .collect::<Result<_, _>>()?;
        Ok(rows_by_shard.into_iter().flatten().collect())
    }

    /// Concatenates the results of `query` on each `events` file of `season`.
    ///
    /// # Errors
    ///
    /// Returns an error if one of those files is missing, corrupt or unreadable.
    pub fn query_events<T: Send>(
        &self,
        season: Season,
        query: fn(Vec<u8>) -> Result<Vec<T>, tables::TableError>,
    ) -> Result<Vec<T>, StoreError> {
        let read_shard = |shard: &Shard| self.read_table(&shard.format_path(EVENTS), query);
        self.read_shards(EVENTS, |other| other == season, read_shard)
    }

    /// Reads and joins the game, team and player tables of `season` that `table_names` lists.
    fn read_official_records(
        &self,
        table_names: [&str; 3],
        season: Season,
    ) -> Result<Vec<OfficialRecord>, StoreError> {
        let [games_path, teams_path, players_path] =
            table_names.map(|table_name| format_season_path(table_name, season));
        let mut records = self.read_table(&games_path, tables::read_official_games)?;
        self.read_table(&teams_path, |bytes| {
            tables::read_official_teams(bytes, &mut records)
        })?;
        self.read_table(&players_path, |bytes| {
            tables::read_official_players(bytes, &mut records)
        })?;
        Ok(records)
    }
}
