//! A bit set of participants.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use onfloor_core::ParticipantIndex;

/// A set of a game's participants, by index.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerSet(u128);

impl PlayerSet {
    /// The maximum number of participants in a game.
    pub(crate) const CAPACITY: usize = 128;

    /// Returns the number of members.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Returns whether the set has no members.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether the participant at `index` is a member.
    pub fn contains(self, index: ParticipantIndex) -> bool {
        self.intersects(PlayerSet::from(index))
    }

    /// Returns whether `self` and `other` have a common member.
    pub fn intersects(self, other: PlayerSet) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the member of a set that has exactly one.
    pub fn get_single(self) -> Option<ParticipantIndex> {
        self.0
            .is_power_of_two()
            .then(|| self.0.trailing_zeros() as ParticipantIndex)
    }

    /// Iterates over the members in ascending order.
    pub fn iter(self) -> impl Iterator<Item = ParticipantIndex> {
        let mut remaining_bits = self.0;
        std::iter::from_fn(move || {
            let index = (remaining_bits != 0)
                .then(|| remaining_bits.trailing_zeros() as ParticipantIndex)?;
            remaining_bits &= remaining_bits - 1;
            Some(index)
        })
    }
}

impl From<ParticipantIndex> for PlayerSet {
    fn from(index: ParticipantIndex) -> Self {
        Self(1 << (index & 127))
    }
}

impl FromIterator<ParticipantIndex> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = ParticipantIndex>>(indices: I) -> PlayerSet {
        indices
            .into_iter()
            .fold(PlayerSet::default(), |player_set, index| {
                player_set | PlayerSet::from(index)
            })
    }
}

impl BitOr for PlayerSet {
    type Output = PlayerSet;

    fn bitor(self, other: PlayerSet) -> PlayerSet {
        PlayerSet(self.0 | other.0)
    }
}

impl BitOrAssign for PlayerSet {
    fn bitor_assign(&mut self, other: PlayerSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for PlayerSet {
    type Output = PlayerSet;

    fn bitand(self, other: PlayerSet) -> PlayerSet {
        PlayerSet(self.0 & other.0)
    }
}

impl Sub for PlayerSet {
    type Output = PlayerSet;

    fn sub(self, other: PlayerSet) -> PlayerSet {
        PlayerSet(self.0 & !other.0)
    }
}
