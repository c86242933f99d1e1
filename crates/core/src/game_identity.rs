//! Detects two records that share a game id but describe different games.

use std::fmt;

use crate::{box_score::Stat, home_away::HomeAway, official_record::OfficialGame, team::Team};

/// The largest total change to both teams' final points that is attributed to a scoring correction.
/// A correction changes a score by about one basket, and rarely affects both teams.
const MAX_CORRECTION_POINTS: u16 = 7;

/// The teams and final score of a game, as far as one record provides them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameIdentity {
    teams: Vec<Team>,
    /// The loser's points, then the winner's.
    score: Option<[u16; 2]>,
}

impl GameIdentity {
    /// Creates the identity of a game from the `teams` and `score` of its play-by-play.
    pub fn new(teams: HomeAway<Team>, score: Option<HomeAway<u16>>) -> Self {
        Self {
            teams: vec![teams.away, teams.home],
            score: score.map(|HomeAway { home, away }| [home.min(away), home.max(away)]),
        }
    }

    /// Creates the identity of an official record. Without team totals, the score is the sum of
    /// the players' points, provided that their plus-minus values confirm it.
    pub fn from_official(game: &OfficialGame) -> Self {
        let teams = game.collect_teams();
        let mut points: Vec<u16> = teams
            .iter()
            .filter_map(|&team| game.get_team_total(team, Stat::Points))
            .collect();
        if points.is_empty()
            && let [first_team, second_team] = teams[..]
            && let Some(player_points) = sum_player_points(game, [first_team, second_team])
        {
            points.extend(player_points);
        }
        let score = points
            .iter()
            .min()
            .zip(points.iter().max())
            .filter(|(min, max)| min < max)
            .map(|(&min, &max)| [min, max]);
        Self { teams, score }
    }

    /// Counts the teams of `self` that match no team of `other`. Only the first letter is compared,
    /// because providers' tricodes differ in the rest (`PHX` and `PHO`, `BKN` and `BRK`).
    fn count_unmatched_teams(&self, other: &Self) -> usize {
        if other.teams.len() < 2 {
            return 0;
        }
        let is_unmatched = |team: &&Team| {
            other
                .teams
                .iter()
                .all(|other_team| other_team.as_str()[..1] != team.as_str()[..1])
        };
        self.teams.iter().filter(is_unmatched).count()
    }

    /// Returns whether `self` and `other` must be different games. One mismatched tricode, or one
    /// team's mismatched score, is not a conflict on its own.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let unmatched_count = self
            .count_unmatched_teams(other)
            .max(other.count_unmatched_teams(self));
        let Some((score, other_score)) = self.score.zip(other.score) else {
            return unmatched_count > 1;
        };
        let differences = [0, 1].map(|index| score[index].abs_diff(other_score[index]));
        let exceeds_correction = !differences.contains(&0)
            && differences[0].saturating_add(differences[1]) > MAX_CORRECTION_POINTS;
        score != other_score && (unmatched_count > 0 || exceeds_correction)
    }

    /// Returns whether `self` and `other` both have a final score and the scores are equal.
    pub fn has_same_score(&self, other: &Self) -> bool {
        self.score.is_some() && self.score == other.score
    }
}

/// Sums the players' points for each of `teams`. Returns `None` unless every player is listed, in
/// which case each team's plus-minus values sum to five times its margin.
fn sum_player_points(game: &OfficialGame, teams: [Team; 2]) -> Option<[u16; 2]> {
    let points = teams.map(|team| {
        game.iter_team_players(team)
            .filter_map(|player| player.box_score[Stat::Points])
            .fold(0, u16::saturating_add)
    });
    let is_complete = |team: Team, margin: i32| {
        let plus_minus_sum: i32 = game
            .iter_team_players(team)
            .filter_map(|player| player.plus_minus)
            .map(i32::from)
            .sum();
        game.has_complete_minutes(team) && plus_minus_sum == 5 * margin
    };
    let margin = i32::from(points[0]) - i32::from(points[1]);
    (is_complete(teams[0], margin) && is_complete(teams[1], -margin)).then_some(points)
}

impl fmt::Display for GameIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tricodes: Vec<&str> = self.teams.iter().map(Team::as_str).collect();
        f.write_str(&tricodes.join(" and "))?;
        if let Some([loser_points, winner_points]) = self.score {
            write!(f, ", ending {winner_points}-{loser_points}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_identity(home: &str, away: &str, score: Option<(u16, u16)>) -> GameIdentity {
        GameIdentity::new(
            HomeAway { home, away }.map(|team| team.parse().unwrap()),
            score.map(|(home, away)| HomeAway { home, away }),
        )
    }

    #[test]
    fn tolerates_alternative_tricodes_and_small_score_corrections() {
        let identity = create_identity("PHX", "SEA", Some((117, 107)));
        for (other, expected_conflict) in [
            (create_identity("PHO", "SEA", None), false),
            (create_identity("PHX", "OKC", Some((117, 107))), false),
            (create_identity("PHX", "SEA", Some((171, 107))), false),
            (create_identity("PHX", "SEA", Some((119, 105))), false),
            (create_identity("PHX", "SEA", Some((99, 90))), true),
            (create_identity("PHX", "BOS", Some((117, 108))), true),
            (create_identity("NYK", "BOS", None), true),
        ] {
            assert_eq!(
                identity.conflicts_with(&other),
                expected_conflict,
                "{other}"
            );
            assert_eq!(
                other.conflicts_with(&identity),
                expected_conflict,
                "{other}"
            );
        }
    }
}
