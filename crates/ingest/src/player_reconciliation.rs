//! Gives each player one id in a game's plays and in its official record.
//!
//! The ids differ if only one source is ESPN's and a name is ambiguous, and in old games in which
//! the league gave a player two ids. Such players are paired by names and box-score counts.

use onfloor_core::{
    Diagnostic, OfficialGame, OfficialMinutes, OfficialPlayer, PlayByPlay, PlayerId, Severity,
};

use crate::{
    capabilities::PlayerIdScheme,
    get_feed_capabilities,
    name_index::PlayerNameIndex,
    name_matching::{NameKeys, extract_unique_pairs},
    participants::ParticipantTable,
    play::Play,
    player_evidence::{
        CountComparison, PlayerEvidence, StatCounts, add_play_names, collect_play_evidence,
    },
    player_set::PlayerSet,
    solve_inputs::SolveInputs,
};

/// The evidence that a player of the plays and an official line, on the same side, are one person.
struct PairEvidence {
    counts: CountComparison,
    has_matching_name: bool,
    has_similar_name: bool,
    has_both_names: bool,
    /// Whether the player was on the floor for a team whose official minutes add up.
    requires_line: bool,
}

/// The tests for a pair, strongest first. A pair is accepted if it passes a test that neither of
/// its members passes with anyone else.
const PAIRING_RULES: [fn(&PairEvidence) -> bool; 5] = [
    |pair| pair.has_matching_name && pair.counts.is_equal(),
    |pair| pair.has_matching_name && pair.counts.is_close(),
    |pair| pair.counts.is_distinctive(),
    |pair| pair.requires_line && pair.has_matching_name,
    |pair| {
        let has_support = pair.counts.shared > 0 || pair.has_similar_name || !pair.has_both_names;
        pair.requires_line && pair.counts.is_close() && has_support
    },
];

/// Returns `inputs.official` with its player lines under the ids of `participants`, in which a
/// player can receive the id of an official line. Adds a note to `findings` for each player with
/// two ids, for the players without a line, and for the lines that match nobody and are omitted.
pub(crate) fn reconcile_players(
    game: &PlayByPlay,
    plays: &[Play],
    inputs: &SolveInputs<'_>,
    participants: &mut ParticipantTable,
    findings: &mut Vec<Diagnostic>,
) -> Option<OfficialGame> {
    let source = inputs.official?;
    let mut official = source.clone();
    if official.players.is_empty() {
        return Some(official);
    }
    for line in std::mem::take(&mut official.players) {
        let id = inputs.name_index.resolve_provider_id(line.id);
        official.merge_player(OfficialPlayer { id, ..line });
    }
    let (mut listed_players, mut players): (Vec<_>, Vec<_>) =
        collect_play_evidence(plays, participants)
            .into_iter()
            .partition(|player| {
                let line = official.get_player(player.id);
                line.is_some_and(|line| has_played(line) || player.counts.is_zero())
            });
    let mut reconciler = Reconciler {
        game,
        source,
        name_index: PlayerNameIndex::is_required(game.feed, Some(source))
            .then_some(inputs.name_index),
        has_shared_ids: listed_players.len() > players.len(),
        official,
        participants,
        findings,
    };
    let mut lines = reconciler.collect_unmatched_lines(&listed_players);
    if !players.is_empty() || !lines.is_empty() {
        add_play_names(
            players.iter_mut().chain(&mut listed_players),
            game,
            reconciler.participants,
        );
        reconciler.pair_players_with_lines(&mut players, &mut lines);
        lines.retain(|line| listed_players.iter().all(|player| player.id != line.id));
        reconciler.merge_second_play_ids(&mut players, &listed_players);
        reconciler.merge_second_official_ids(&mut lines, &listed_players);
        reconciler.report_players_without_lines(&players);
        reconciler.omit_unmatched_lines(&players, &lines);
    }
    Some(reconciler.official)
}

fn has_played(line: &OfficialPlayer) -> bool {
    line.minutes.is_none_or(OfficialMinutes::has_played)
}

/// The state of [`reconcile_players`].
struct Reconciler<'a> {
    game: &'a PlayByPlay,
    /// The official record, with the ids of its input files.
    source: &'a OfficialGame,
    /// `None` if the game must not depend on the index.
    name_index: Option<&'a PlayerNameIndex>,
    /// Whether most players have the same id in both sources.
    has_shared_ids: bool,
    official: OfficialGame,
    participants: &'a mut ParticipantTable,
    findings: &'a mut Vec<Diagnostic>,
}

impl Reconciler<'_> {
    /// Returns the evidence of each official line with playing time that the plays of
    /// `listed_players` do not account for. A player who is only named, as in v3's substitutions,
    /// can have the rest of the plays under another id.
    fn collect_unmatched_lines(&self, listed_players: &[PlayerEvidence]) -> Vec<PlayerEvidence> {
        let is_unmatched = |line: &&OfficialPlayer| {
            let has_no_counts = StatCounts::from_box_score(&line.box_score).is_zero();
            let is_accounted_for = |player: &PlayerEvidence| {
                player.id == line.id
                    && (!player.counts.is_zero() || player.has_played && has_no_counts)
            };
            has_played(line) && !listed_players.iter().any(is_accounted_for)
        };
        let create_evidence = |line: &OfficialPlayer| PlayerEvidence {
            id: line.id,
            side: self.game.teams.find_side(|&team| Some(team) == line.team),
            names: NameKeys::new(self.list_line_names(line.id)),
            counts: StatCounts::from_box_score(&line.box_score),
            has_played: true,
        };
        let lines = self.official.players.iter();
        lines.filter(is_unmatched).map(create_evidence).collect()
    }

    /// Returns the names of `id` on the rosters of both teams.
    fn list_line_names(&self, id: PlayerId) -> Vec<&str> {
        let Some(name_index) = self.name_index else {
            return Vec::new();
        };
        [self.game.teams.home, self.game.teams.away]
            .into_iter()
            .flat_map(|team| name_index.list_names(self.game.id.season(), team, id))
            .collect()
    }

    /// Returns whether `player` was on the floor for a team whose official minutes add up.
    fn requires_line(&self, player: &PlayerEvidence) -> bool {
        let is_complete = |side| self.source.has_complete_minutes(self.game.teams[side]);
        player.has_played && player.side.is_some_and(is_complete)
    }

    /// Returns whether `id` is ESPN's while the feed's ids are not.
    fn is_foreign_id(&self, id: PlayerId) -> bool {
        id.is_espn_id()
            && get_feed_capabilities(self.game.feed).id_scheme != PlayerIdScheme::ProviderIds
    }

    /// Merges the pairs of `players` and `lines` that [`PAIRING_RULES`] accept, and removes them.
    fn pair_players_with_lines(
        &mut self,
        players: &mut Vec<PlayerEvidence>,
        lines: &mut Vec<PlayerEvidence>,
    ) {
        // A pair can make another one unique, so the strongest rule is tried again after each.
        while let Some(pairs) = PAIRING_RULES.iter().find_map(|rule| {
            let pairs = extract_unique_pairs(players, lines, |player, line| {
                self.compare_pair(player, line)
                    .is_some_and(|pair| rule(&pair))
            });
            (!pairs.is_empty()).then_some(pairs)
        }) {
            for (player, line) in pairs {
                if self.prefers_line_id(player.id, line.id) {
                    self.merge_ids(player.id, line.id);
                } else {
                    self.merge_ids(line.id, player.id);
                }
            }
        }
    }

    /// Returns `None` if `player` and `line` cannot be one person.
    fn compare_pair(&self, player: &PlayerEvidence, line: &PlayerEvidence) -> Option<PairEvidence> {
        let counts = player.counts.compare_counts(line.counts);
        let requires_line = self.requires_line(player);
        // Namesakes are more common than players with two league ids, so a name is not sufficient.
        let is_eligible = match (player.id.0 > 0, line.id.0 > 0) {
            (true, true) => requires_line || counts.is_distinctive(),
            (false, true) => player.has_played,
            (_, false) => true,
        };
        (is_eligible && player.can_be_teammate(line)).then(|| PairEvidence {
            counts,
            has_matching_name: player.names.matches(&line.names),
            has_similar_name: player.names.shares_word(&line.names),
            has_both_names: !player.names.is_empty() && !line.names.is_empty(),
            requires_line,
        })
    }

    /// Returns whether a pair takes `line_id` instead of `player_id`. A league id is preferred.
    /// Of two, the official one has the name and the biographical data, unless it was inferred from
    /// a name or the record has another provider's ids.
    fn prefers_line_id(&self, player_id: PlayerId, line_id: PlayerId) -> bool {
        if (player_id.0 > 0) != (line_id.0 > 0) {
            return line_id.0 > 0;
        }
        self.has_shared_ids
            && self.source.get_player(line_id).is_some()
            && !self.is_foreign_id(line_id)
    }

    /// Merges and removes each of `players` who is one of `listed_players` under a second id: the
    /// names are equal, and the official line has the counts of both.
    fn merge_second_play_ids(
        &mut self,
        players: &mut Vec<PlayerEvidence>,
        listed_players: &[PlayerEvidence],
    ) {
        let is_same_player = |player: &PlayerEvidence, listed: &&PlayerEvidence| {
            let has_both_counts = |line: &OfficialPlayer| {
                let expected = StatCounts::from_box_score(&line.box_score);
                let comparison = expected.compare_counts(listed.counts.add_counts(player.counts));
                has_played(line)
                    && comparison.is_close()
                    && comparison.different <= expected.compare_counts(listed.counts).different
            };
            player.side == listed.side
                && player.names.intersects(&listed.names)
                && self.requires_line(player)
                && self
                    .official
                    .get_player(listed.id)
                    .is_some_and(has_both_counts)
        };
        let pairs =
            extract_unique_pairs(players, &mut Vec::from_iter(listed_players), is_same_player);
        for (player, listed) in pairs {
            self.merge_ids(player.id, listed.id);
        }
    }

    /// Merges and removes each of `lines` that repeats the line of one of `listed_players`, as when
    /// a game log and a box score use different ids.
    fn merge_second_official_ids(
        &mut self,
        lines: &mut Vec<PlayerEvidence>,
        listed_players: &[PlayerEvidence],
    ) {
        let is_same_player = |line: &PlayerEvidence, listed: &&PlayerEvidence| {
            let is_repeated = |listed_line: &OfficialPlayer| {
                let counts = StatCounts::from_box_score(&listed_line.box_score);
                counts.compare_counts(line.counts).is_distinctive()
            };
            // Two players can have equal lines, but then the team's minutes add up.
            line.side == listed.side
                && !self.requires_line(line)
                && self.official.get_player(listed.id).is_some_and(is_repeated)
        };
        let pairs =
            extract_unique_pairs(lines, &mut Vec::from_iter(listed_players), is_same_player);
        for (line, listed) in pairs {
            self.merge_ids(line.id, listed.id);
        }
    }

    /// Replaces `source_id` with `target_id` in the participants and in the official lines.
    fn merge_ids(&mut self, source_id: PlayerId, target_id: PlayerId) {
        self.participants.merge_players(source_id, target_id);
        if let Some(line) = self.remove_line(source_id).filter(has_played) {
            let target_line = self.remove_line(target_id).filter(has_played);
            self.official.merge_player(OfficialPlayer {
                id: target_id,
                ..line
            });
            if let Some(target_line) = target_line {
                self.official.merge_player(target_line);
            }
        }
        if self.has_shared_ids
            && (source_id.0 > 0) == (target_id.0 > 0)
            && !self.is_foreign_id(source_id)
        {
            let text = format!("player {source_id} is player {target_id} under a second id");
            self.findings.push(Diagnostic::new(Severity::Note, text));
        }
    }

    fn remove_line(&mut self, id: PlayerId) -> Option<OfficialPlayer> {
        let lines = &mut self.official.players;
        Some(lines.remove(lines.iter().position(|line| line.id == id)?))
    }

    /// Reports the `players` with counted plays whose team has a box score. A team with fewer than
    /// five lines has only the logs of single players.
    fn report_players_without_lines(&mut self, players: &[PlayerEvidence]) {
        let has_box_score = |side| {
            self.source
                .sum_team_minutes(self.game.teams[side])
                .player_count
                >= 5
        };
        let unlisted_players: PlayerSet = players
            .iter()
            .filter(|player| !player.counts.is_zero() && player.side.is_some_and(has_box_score))
            .filter_map(|player| self.participants.find_player(player.id))
            .collect();
        if !unlisted_players.is_empty() {
            let names = self.participants.format_names(unlisted_players);
            let text = format!("no official line matches the plays of {names}");
            self.findings.push(Diagnostic::new(Severity::Note, text));
        }
    }

    /// Omits and reports each of `lines` that has a foreign id or could belong to one of `players`.
    /// Its minutes would otherwise add a player to the lineups.
    fn omit_unmatched_lines(&mut self, players: &[PlayerEvidence], lines: &[PlayerEvidence]) {
        let can_own_line = |player: &PlayerEvidence, line: &PlayerEvidence| {
            player.can_be_teammate(line)
                && (self.requires_line(player) || player.has_played && !line.counts.is_zero())
        };
        let omitted_lines: Vec<&PlayerEvidence> = lines
            .iter()
            .filter(|line| {
                self.is_foreign_id(line.id)
                    || players.iter().any(|player| can_own_line(player, line))
            })
            .collect();
        if omitted_lines.is_empty() {
            return;
        }
        let mut labels = Vec::new();
        for line in &omitted_lines {
            let names = self.list_line_names(line.id);
            let longest_name = names.into_iter().max_by_key(|name| name.len());
            labels.push(line.format_label(longest_name.unwrap_or_default()));
            self.remove_line(line.id);
            self.participants.remove_player(line.id);
        }
        // A player without a line is taken not to have played. An empty line prevents that.
        for player in players {
            if omitted_lines
                .iter()
                .any(|line| player.can_be_teammate(line))
            {
                self.remove_line(player.id);
                self.official.merge_player(OfficialPlayer {
                    id: player.id,
                    team: player.side.map(|side| self.game.teams[side]),
                    ..OfficialPlayer::default()
                });
            }
        }
        let text = format!(
            "the official lines of these players match nobody in the plays, and were ignored: {}",
            labels.join(", ")
        );
        let advice = "Ingest the league's box score, or add an identity for each name.";
        self.findings
            .push(Diagnostic::new(Severity::Note, text).with_advice(advice));
    }
}
