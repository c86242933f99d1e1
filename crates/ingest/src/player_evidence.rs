//! What the plays and the official record each state about a player, apart from the id.

use onfloor_core::{BoxScoreLine, Event, EventKind, PlayByPlay, PlayerId, Side, Stat};

use crate::{
    name_matching::NameKeys, participants::ParticipantTable, play::Play, player_set::PlayerSet,
    text_names::extract_text_names,
};

/// A player's points, field goals made and attempted, free throws attempted, rebounds, turnovers
/// and fouls. Every feed identifies the player of these, which is not so for assists or steals.
#[derive(Clone, Copy)]
pub(crate) struct StatCounts([Option<u32>; 7]);

impl StatCounts {
    const ZERO: Self = Self([Some(0); 7]);

    pub fn from_box_score(line: &BoxScoreLine<Option<u16>>) -> Self {
        let get_count = |stat: Stat| line[stat].map(u32::from);
        let rebounds = get_count(Stat::Oreb).zip(get_count(Stat::Dreb));
        Self([
            get_count(Stat::Points),
            get_count(Stat::Fgm),
            get_count(Stat::Fga),
            get_count(Stat::Fta),
            rebounds.map(|(offensive, defensive)| offensive + defensive),
            get_count(Stat::Tov),
            get_count(Stat::Pf),
        ])
    }

    /// Returns the counts of the first player of `event`.
    fn from_event(event: &Event) -> Self {
        let is_shot = event.kind == EventKind::Shot;
        let counts: [u32; 7] = [
            event.points().into(),
            (is_shot && event.made).into(),
            is_shot.into(),
            (event.kind == EventKind::FreeThrow).into(),
            (event.kind == EventKind::Rebound).into(),
            (event.kind == EventKind::Turnover).into(),
            event.is_personal_foul().into(),
        ];
        Self(counts.map(Some))
    }

    pub fn add_counts(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| {
            Some(self.0[index]? + other.0[index]?)
        }))
    }

    /// Returns whether every known count is zero.
    pub fn is_zero(self) -> bool {
        self.0.iter().flatten().all(|&count| count == 0)
    }

    /// Compares the counts that both `self` and `other` have.
    pub fn compare_counts(self, other: Self) -> CountComparison {
        let mut comparison = CountComparison::default();
        for (left, right) in self.0.into_iter().zip(other.0) {
            if let Some((left, right)) = left.zip(right) {
                comparison.shared += left.min(right);
                comparison.different += left.abs_diff(right);
            }
        }
        comparison
    }
}

/// How far two [`StatCounts`] agree, summed over their statistics.
#[derive(Clone, Copy, Default)]
pub(crate) struct CountComparison {
    /// The sum of the smaller of each two counts.
    pub shared: u32,
    /// The sum of the absolute differences.
    pub different: u32,
}

impl CountComparison {
    /// The smallest sum of counts that two players are unlikely to share by coincidence.
    const MIN_DISTINCTIVE_SUM: u32 = 5;

    pub fn is_equal(self) -> bool {
        self.different == 0
    }

    /// Returns whether the counts are equal, and large enough to identify a player.
    pub fn is_distinctive(self) -> bool {
        self.is_equal() && self.shared >= Self::MIN_DISTINCTIVE_SUM
    }

    /// Returns whether at most a fifth of the counts differ, as after a scorer's corrections.
    pub fn is_close(self) -> bool {
        4 * self.different <= self.shared
    }
}

/// One player according to one source.
pub(crate) struct PlayerEvidence {
    pub id: PlayerId,
    pub side: Option<Side>,
    pub names: NameKeys,
    pub counts: StatCounts,
    /// Whether the source shows that the player was on the floor. A technical foul does not, nor
    /// does a name that has several candidates.
    pub has_played: bool,
}

impl PlayerEvidence {
    /// Returns whether `self` and `other` can be on the same side.
    pub fn can_be_teammate(&self, other: &Self) -> bool {
        self.side
            .zip(other.side)
            .is_none_or(|(left, right)| left == right)
    }

    /// Returns the id, followed by `name` if that is not empty.
    pub fn format_label(&self, name: &str) -> String {
        match name {
            "" => self.id.to_string(),
            _ => format!("{} ({name})", self.id),
        }
    }
}

/// Returns the evidence of each player with an id to whom any of `plays` can refer. The names are
/// left empty, since most games do not need them.
pub(crate) fn collect_play_evidence(
    plays: &[Play],
    participants: &ParticipantTable,
) -> Vec<PlayerEvidence> {
    let mut counts = vec![StatCounts::ZERO; participants.entries.len()];
    let mut referenced = PlayerSet::default();
    let mut on_floor = PlayerSet::default();
    for Play { event, .. } in plays {
        let shows_presence = !event.can_involve_bench()
            && !matches!(
                event.kind,
                EventKind::Timeout | EventKind::Replay | EventKind::Other
            );
        for (slot, player) in event.players.into_iter().enumerate() {
            let Some(candidates) = player.map(|index| participants.get_candidates(index)) else {
                continue;
            };
            referenced |= candidates;
            if let Some(index) = candidates.get_single().filter(|_| shows_presence) {
                on_floor |= candidates;
                if slot == 0 {
                    let total = &mut counts[usize::from(index)];
                    *total = total.add_counts(StatCounts::from_event(event));
                }
            }
        }
    }
    let create_evidence = |index| {
        Some(PlayerEvidence {
            id: participants[index].id?,
            side: participants[index].side,
            names: NameKeys::default(),
            counts: counts[usize::from(index)],
            has_played: on_floor.contains(index),
        })
    };
    referenced.iter().filter_map(create_evidence).collect()
}

/// Sets the names of `players` to those in the name column and the descriptions of `game`.
pub(crate) fn add_play_names<'a>(
    players: impl Iterator<Item = &'a mut PlayerEvidence>,
    game: &PlayByPlay,
    participants: &ParticipantTable,
) {
    let text_names = extract_text_names(game);
    for player in players {
        if let Some(index) = participants.find_player(player.id) {
            let text_name = text_names.get(usize::from(index)).copied();
            let name = participants[index].name.as_str();
            player.names = NameKeys::new([name].into_iter().chain(text_name));
        }
    }
}
