//! The reference data and settings that a game's plays are solved with.

use std::collections::BTreeMap;

use onfloor_core::{
    Feed, GameId, HomeAway, OfficialGame, PlayByPlay, PlayerRegistry, RepairLevel, Season,
    SourceFile, Team,
};
use onfloor_ingest::{Correction, MinutesTolerance, PlayerNameIndex, RosterEntry, SolveInputs};
use onfloor_stints::{AuditedGame, compute_official_hash};

use crate::{
    error::StoreError,
    provenance::{GameVersion, RELEASE_VERSION},
    settings::SolveSettings,
    storage::StoreReader,
};

/// The version of the solver within a release. Increment it when a code change could solve a stored
/// game differently: that changes every evidence hash, so the next update solves every game again.
const RULES_VERSION: u32 = 6;

/// A store's merged reference data, with the settings to solve games with.
pub struct SolveContext<'a> {
    settings: &'a SolveSettings,
    /// The rules as JSON, which each evidence hash covers.
    rules_json: String,
    minutes_tolerances: BTreeMap<Season, MinutesTolerance>,
    pub(crate) official_games: BTreeMap<GameId, OfficialGame>,
    pub(crate) rosters: BTreeMap<Season, Vec<RosterEntry>>,
    pub(crate) players: PlayerRegistry,
    name_index: PlayerNameIndex,
}

impl<'a> SolveContext<'a> {
    /// Creates a context with no reference data.
    pub(crate) fn new(settings: &'a SolveSettings) -> Self {
        Self {
            settings,
            rules_json: serde_json::to_string(&settings.rules).unwrap_or_default(),
            minutes_tolerances: BTreeMap::new(),
            official_games: BTreeMap::new(),
            rosters: BTreeMap::new(),
            players: PlayerRegistry::default(),
            name_index: PlayerNameIndex::default(),
        }
    }

    /// Loads from `store` the reference data that the games of `season` are solved with.
    ///
    /// # Errors
    ///
    /// Returns an error if a reference table is missing, corrupt or unreadable.
    pub fn load(
        store: &StoreReader,
        settings: &'a SolveSettings,
        season: Season,
    ) -> Result<Self, StoreError> {
        let mut context = Self {
            official_games: store.load_official_games(|stored_season| stored_season == season)?,
            players: store.load_players()?,
            // Mapping ESPN's player ids to the league's uses the rosters of every season.
            rosters: store.load_rosters(|_| true)?,
            ..Self::new(settings)
        };
        context.rebuild_name_index();
        let versions = store.read_game_versions(|stored_season| stored_season == season)?;
        context.update_minutes_tolerances(&[(season, versions)].into());
        Ok(context)
    }

    /// Solves and audits `play_by_play`, and sets the evidence hash in its header.
    pub fn audit_game(
        &self,
        play_by_play: PlayByPlay,
        source: SourceFile,
        repair_level: RepairLevel,
    ) -> AuditedGame {
        let inputs = SolveInputs {
            rules: &self.settings.rules,
            limits: &self.settings.limits,
            minutes_tolerance: self.get_minutes_tolerance(&play_by_play.id),
            official: self.official_games.get(&play_by_play.id),
            name_index: &self.name_index,
            corrections: &self.collect_corrections(&play_by_play.id),
            repair_level,
        };
        let mut audited = onfloor_stints::audit_game(play_by_play, source, &inputs);
        let header = &mut audited.game.header;
        header.evidence_hash = self.compute_evidence_hash(&header.id, header.feed, header.teams);
        audited
    }

    /// Rebuilds the name index. Call it after `rosters` or `players` changes.
    pub(crate) fn rebuild_name_index(&mut self) {
        let roster_entries = self.rosters.values().flatten();
        self.name_index =
            PlayerNameIndex::new(roster_entries, &self.players, &self.settings.identities);
    }

    /// Estimates each season's minutes tolerance from its `versions`, and returns whether any has
    /// changed. Each game counts with its best version, which no tolerance can affect.
    pub(crate) fn update_minutes_tolerances(
        &mut self,
        versions: &BTreeMap<Season, Vec<GameVersion>>,
    ) -> bool {
        let mut has_changed = false;
        for (&season, season_versions) in versions {
            let mut errors = BTreeMap::<&GameId, u16>::new();
            for version in season_versions {
                if let Some(error) = version.minutes_error {
                    let min_error = errors.entry(&version.stored_id).or_insert(error);
                    *min_error = error.min(*min_error);
                }
            }
            let tolerance = MinutesTolerance::from_errors(errors.into_values());
            let previous = self.minutes_tolerances.insert(season, tolerance);
            has_changed |= previous.unwrap_or_default() != tolerance;
        }
        has_changed
    }

    fn get_minutes_tolerance(&self, id: &GameId) -> MinutesTolerance {
        self.minutes_tolerances
            .get(&id.season())
            .copied()
            .unwrap_or_default()
    }

    /// Hashes the parts of this context that solving the game `id` from `feed` depends on.
    pub(crate) fn compute_evidence_hash(
        &self,
        id: &GameId,
        feed: Feed,
        teams: HomeAway<Team>,
    ) -> String {
        let official = self.official_games.get(id);
        let evidence = (
            (RELEASE_VERSION, RULES_VERSION),
            &self.rules_json,
            self.settings.limits.lineup_search_steps,
            self.get_minutes_tolerance(id),
            official.map(compute_official_hash),
            self.collect_corrections(id),
            self.name_index
                .hash_game_dependencies(feed, id.season(), teams, official),
        );
        // The postcard encoding is specified, unlike the bytes that `std::hash::Hash` writes.
        onfloor_io::compute_checksum(&postcard::to_stdvec(&evidence).unwrap_or_default())
    }

    fn collect_corrections(&self, id: &GameId) -> Vec<Correction> {
        let corrections = self.settings.corrections.iter();
        corrections
            .filter(|correction| correction.game == *id)
            .cloned()
            .collect()
    }
}
