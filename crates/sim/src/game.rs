//! A simulated game and its ground truth.

use onfloor_core::{
    AuditStatus, BoxScoreLine, Clock, Game, GameHeader, HomeAway, Lineup, LineupSource, PlayByPlay,
    Possession, PossessionStart, RepairLevel, ShotCounts, Side, SourceFile, Stat, Stint,
};

/// A ground-truth stint.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrueStint {
    /// The period, starting from 1.
    pub period: u8,
    /// The duration in seconds.
    pub seconds: u16,
    /// The lineup of each side.
    pub players: HomeAway<Lineup>,
    /// The points of each side. Free throws are attributed to the lineups at the time of the foul.
    pub points: HomeAway<u16>,
}

/// A ground-truth possession.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TruePossession {
    /// The index in [`SimulatedGame::stints`] of the stint in which the possession ends.
    pub stint_index: usize,
    /// The side that has the ball.
    pub offense: Side,
    /// The points scored by `offense`.
    pub points: u16,
}

/// A simulated game's events, with its ground-truth stints and possessions.
#[derive(Debug, Clone)]
pub struct SimulatedGame {
    /// Every event, including substitutions between periods. Event descriptions are empty.
    pub play_by_play: PlayByPlay,
    /// The stints, in chronological order.
    pub stints: Vec<TrueStint>,
    /// The possessions, excluding those in which the period ends before any event.
    pub possessions: Vec<TruePossession>,
}

impl SimulatedGame {
    /// Converts the ground truth to a [`Game`] without parsing a feed. Its stints count only
    /// points, and it has no player statistics or plays.
    pub fn to_true_game(&self) -> Game {
        let mut stints = self.build_stints();
        let mut possessions = Vec::with_capacity(self.possessions.len());
        for possession in &self.possessions {
            let stint = &mut stints[possession.stint_index];
            stint.possessions[possession.offense] += 1;
            possessions.push(Possession {
                stint: possession.stint_index as u16,
                offense: possession.offense,
                start: stint.start,
                end: stint.end,
                lead: 0,
                began_after: PossessionStart::DeadBall,
                points: possession.points as u8,
                threes: ShotCounts::default(),
                free_throws: ShotCounts::default(),
            });
        }
        Game {
            header: self.build_header(),
            stints,
            possessions,
            players: Vec::new(),
            plays: Vec::new(),
        }
    }

    /// Converts the ground-truth stints, with possession counts of zero.
    fn build_stints(&self) -> Vec<Stint> {
        let league = self.play_by_play.id.league();
        let mut stints: Vec<Stint> = Vec::with_capacity(self.stints.len());
        for stint in &self.stints {
            let start = match stints.last() {
                Some(previous) if previous.period == stint.period => previous.end,
                _ => league.get_period_start_clock(stint.period),
            };
            let mut counts = HomeAway::<BoxScoreLine>::default();
            for side in Side::BOTH {
                counts[side][Stat::Points] = stint.points[side];
            }
            stints.push(Stint {
                period: stint.period,
                start,
                end: Clock(start.0 - 10 * stint.seconds),
                players: stint.players,
                lineup_source: LineupSource::Logged,
                possessions: HomeAway::default(),
                counts,
            });
        }
        stints
    }

    fn build_header(&self) -> GameHeader {
        let play_by_play = &self.play_by_play;
        let periods = self.stints.last().map_or(0, |stint| stint.period);
        GameHeader {
            id: play_by_play.id.clone(),
            date: play_by_play.date,
            teams: play_by_play.teams,
            score: play_by_play.sum_points(),
            periods,
            seconds: play_by_play.id.league().compute_game_seconds(periods),
            status: AuditStatus::Accepted,
            reason: String::new(),
            finding_codes: Vec::new(),
            periods_dropped: 0,
            seconds_lost: 0.0,
            points_lost: 0,
            feed: play_by_play.feed,
            source: SourceFile::default(),
            repair_level: RepairLevel::Full,
            finished: true,
            events_hash: String::new(),
            evidence_hash: String::new(),
        }
    }
}
