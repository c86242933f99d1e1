//! Maps each participant of a game to the players that it could be. Where several remain, the
//! lineup engine chooses.

use std::ops::Index;

use onfloor_core::{
    EventKind, OfficialGame, OfficialMinutes, Participant, ParticipantIndex, PlayByPlay, PlayerId,
    Side,
};

use crate::{
    capabilities::PlayerIdScheme,
    get_feed_capabilities,
    name_index::PlayerNameIndex,
    name_matching::{NameCandidate, collect_candidates, find_matches},
    player_set::PlayerSet,
};

/// A game's participants, followed by the players known only from reference data.
pub(crate) struct ParticipantTable {
    pub entries: Vec<Participant>,
    /// For each entry, itself if it has an id, and otherwise every player that its name matches.
    candidates: Vec<PlayerSet>,
}

impl Index<ParticipantIndex> for ParticipantTable {
    type Output = Participant;

    fn index(&self, index: ParticipantIndex) -> &Participant {
        &self.entries[usize::from(index)]
    }
}

impl ParticipantTable {
    pub fn new(
        game: &PlayByPlay,
        official: Option<&OfficialGame>,
        name_index: &PlayerNameIndex,
    ) -> Self {
        let mut table = Self {
            entries: game.participants.clone(),
            candidates: (0..)
                .zip(&game.participants)
                .map(|(index, _)| PlayerSet::from(index))
                .collect(),
        };
        for line in official.into_iter().flat_map(|official| &official.players) {
            if line.minutes.is_none_or(OfficialMinutes::has_played) {
                let side = game.teams.find_side(|&team| Some(team) == line.team);
                table.get_or_insert(name_index.resolve_provider_id(line.id), "", side);
            }
        }
        match get_feed_capabilities(game.feed).id_scheme {
            PlayerIdScheme::LeagueIds => {}
            PlayerIdScheme::IdsAndSurnames => table.resolve_surnames(game, name_index),
            PlayerIdScheme::FullNames => table.resolve_full_names(game, name_index),
            PlayerIdScheme::ProviderIds => table.resolve_provider_ids(game, name_index),
        }
        table
    }

    /// Matches each surname against the players of this game and of both rosters.
    fn resolve_surnames(&mut self, game: &PlayByPlay, name_index: &PlayerNameIndex) {
        let candidates = collect_candidates(game, &self.entries, name_index);
        for (index, mention) in iter_unidentified(game) {
            self.set_candidates(index, find_matches(&candidates, mention));
        }
    }

    /// Looks up the full names in the listed lineups. Other plays may have only a surname, which is
    /// matched against those names.
    fn resolve_full_names(&mut self, game: &PlayByPlay, name_index: &PlayerNameIndex) {
        let listed_players: PlayerSet = game
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::OnFloor | EventKind::Substitution))
            .flat_map(|event| event.players)
            .flatten()
            .collect();
        let mut candidates = Vec::new();
        for index in listed_players.iter().map(usize::from) {
            let Participant { name, side, .. } = &game.participants[index];
            if let Some(side) = *side {
                let id = name_index.resolve_full_name(name, game.id.season(), game.teams[side]);
                candidates.push(NameCandidate::new(id, Some(side), name, ""));
                self.set_candidates(index, candidates.last());
            }
        }
        for (index, mention) in iter_unidentified(game) {
            if !listed_players.contains(index as ParticipantIndex) {
                self.set_candidates(index, find_matches(&candidates, mention));
            }
        }
    }

    fn resolve_provider_ids(&mut self, game: &PlayByPlay, name_index: &PlayerNameIndex) {
        for (index, participant) in iter_unidentified(game) {
            if let Some(provider_id) = participant.to_provider_player_id() {
                let id = name_index.resolve_provider_id(provider_id);
                self.set_candidates(
                    index,
                    &[NameCandidate::new(
                        id,
                        participant.side,
                        &participant.name,
                        "",
                    )],
                );
            }
        }
        // The box score also names the players who have no plays.
        for entry in &mut self.entries {
            if let Some((id, side)) = entry.id.zip(entry.side)
                && let Some(name) =
                    name_index.find_box_score_name(game.id.season(), game.teams[side], id)
            {
                entry.name = name.into();
            }
        }
    }

    /// Sets the candidates of the entry at `index`, unless `matches` is empty.
    fn set_candidates<'c>(
        &mut self,
        index: usize,
        matches: impl IntoIterator<Item = &'c NameCandidate<'c>>,
    ) {
        let candidates: PlayerSet = matches
            .into_iter()
            .filter_map(|player| self.get_or_insert(player.id, player.name, player.side))
            .collect();
        if !candidates.is_empty() {
            self.candidates[index] = candidates;
        }
    }

    /// Returns the index of the player with `id`, inserting a new one and filling in a missing
    /// `name` or `side`. Returns `None` if the table is full.
    pub fn get_or_insert(
        &mut self,
        id: PlayerId,
        name: &str,
        side: Option<Side>,
    ) -> Option<ParticipantIndex> {
        let index = match self.find_player(id) {
            Some(index) => usize::from(index),
            None if self.entries.len() >= PlayerSet::CAPACITY => return None,
            None => {
                let index = self.entries.len();
                self.entries.push(Participant {
                    espn_id: None,
                    id: Some(id),
                    name: name.into(),
                    side,
                });
                self.candidates
                    .push(PlayerSet::from(index as ParticipantIndex));
                index
            }
        };
        let entry = &mut self.entries[index];
        entry.side = entry.side.or(side);
        if entry.name.is_empty() {
            entry.name = name.into();
        }
        Some(index as ParticipantIndex)
    }

    /// Returns the index of the player with `id`.
    pub fn find_player(&self, id: PlayerId) -> Option<ParticipantIndex> {
        let index = self.entries.iter().position(|entry| entry.id == Some(id))?;
        Some(index as ParticipantIndex)
    }

    /// Removes the id of the player with `id`, and returns the index of that entry. The entry then
    /// cannot be in a lineup.
    pub fn remove_player(&mut self, id: PlayerId) -> Option<ParticipantIndex> {
        let index = self.find_player(id)?;
        self.entries[usize::from(index)].id = None;
        Some(index)
    }

    /// Makes every reference to the player with `source_id` refer to the player with `target_id`.
    pub fn merge_players(&mut self, source_id: PlayerId, target_id: PlayerId) {
        let Some(source) = self.remove_player(source_id) else {
            return;
        };
        let Participant { name, side, .. } = self[source].clone();
        let target: PlayerSet = self
            .get_or_insert(target_id, &name, side)
            .into_iter()
            .collect();
        for candidates in &mut self.candidates {
            if candidates.contains(source) {
                *candidates = (*candidates - PlayerSet::from(source)) | target;
            }
        }
    }

    pub fn get_candidates(&self, index: ParticipantIndex) -> PlayerSet {
        self.candidates[usize::from(index)]
    }

    /// Returns the entries that have an id and whose side is `side`.
    pub fn collect_players(&self, side: Option<Side>) -> PlayerSet {
        (0..=ParticipantIndex::MAX)
            .zip(&self.entries)
            .filter(|(_, entry)| entry.id.is_some() && entry.side == side)
            .map(|(index, _)| index)
            .collect()
    }

    pub fn format_name(&self, index: ParticipantIndex) -> String {
        let entry = &self[index];
        match entry.id {
            Some(id) if entry.name.is_empty() => format!("player {id}"),
            _ => entry.name.to_string(),
        }
    }

    /// Formats the names of `players` as a comma-separated list.
    pub fn format_names(&self, players: PlayerSet) -> String {
        Vec::from_iter(players.iter().map(|index| self.format_name(index))).join(", ")
    }
}

/// Iterates over the participants of `game` that have no id, with their indices.
fn iter_unidentified(game: &PlayByPlay) -> impl Iterator<Item = (usize, &Participant)> {
    game.participants
        .iter()
        .enumerate()
        .filter(|(_, participant)| participant.id.is_none())
}
