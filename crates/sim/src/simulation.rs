//! Simulates a league over several seasons: rosters, schedules, trades and aging.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use onfloor_core::{Date, HomeAway, OffenseDefense, Player, PlayerId, Season, Team};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use rayon::prelude::*;

use crate::{
    game::SimulatedGame,
    game_simulator::{GameSetup, ROSTER_SIZE, TeamRoster, simulate_game},
    player::SimulatedPlayer,
    random::sample_normal,
};

const MAX_TEAMS: usize = 30;
const SEASON_DAYS: usize = 164;
/// The lower bound of simulated player ids, far above the league's real ids.
const MIN_PLAYER_ID: i64 = 9_000_001;
const FIRST_NAMES: [&str; 24] = [
    "Abel", "Bram", "Cato", "Dario", "Emeka", "Finn", "Gael", "Hugo", "Idris", "Jory", "Kofi",
    "Lev", "Mika", "Nils", "Oren", "Pavo", "Quill", "Remy", "Sven", "Tavi", "Ugo", "Vito", "Wren",
    "Zoltán",
];
const SURNAME_PREFIXES: [&str; 20] = [
    "Ash", "Birch", "Cinder", "Dun", "Elder", "Fern", "Gorse", "Heath", "Iron", "Juniper",
    "Kestrel", "Lark", "Moss", "Nettle", "Otter", "Pike", "Quartz", "Rush", "Sedge", "Thistle",
];
const SURNAME_SUFFIXES: [&str; 12] = [
    "bank", "combe", "dale", "fold", "garth", "holt", "mere", "ness", "shaw", "thorpe", "wick",
    "vić",
];

/// One simulated season's games and players.
#[derive(Debug, Clone)]
pub struct SimulatedSeason {
    /// The season that was simulated.
    pub season: Season,
    /// The games, sorted by id.
    pub games: Vec<SimulatedGame>,
    /// Every player on a roster, with the ratings of this season.
    pub players: Vec<SimulatedPlayer>,
}

/// The state of a simulated league between seasons.
#[derive(Debug)]
pub struct Simulation {
    rng: ChaCha8Rng,
    season: Season,
    rosters: Vec<TeamRoster>,
    used_names: BTreeSet<String>,
}

impl Simulation {
    /// Creates a league that starts with `season`. `team_count` is limited to 30 and rounded down
    /// to an even number.
    pub fn new(seed: u64, season: Season, team_count: usize) -> Self {
        let mut simulation = Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            season,
            rosters: Vec::new(),
            used_names: BTreeSet::new(),
        };
        let teams: BTreeSet<Team> = SURNAME_PREFIXES
            .iter()
            .chain(&SURNAME_SUFFIXES)
            .filter_map(|word| word.get(..3)?.parse().ok())
            .collect();
        for team in teams.into_iter().take(team_count.min(MAX_TEAMS) / 2 * 2) {
            let mut players = Vec::with_capacity(ROSTER_SIZE);
            for _ in 0..ROSTER_SIZE {
                let age = simulation.rng.random_range(21..34);
                players.push(simulation.generate_player(age, 0.0));
            }
            simulation.rosters.push(TeamRoster { team, players });
        }
        simulation
    }

    /// Simulates the current season, then advances the league to the next one. `games_per_team` is
    /// limited to the length of the league's schedule.
    pub fn simulate_season(&mut self, games_per_team: usize) -> SimulatedSeason {
        let season = self.season;
        let round_count = games_per_team.min(season.1.current_rules().games_per_team.into());
        let games = self
            .generate_schedule(round_count)
            .into_par_iter()
            .map(simulate_game)
            .collect();
        let players = self
            .rosters
            .iter()
            .flat_map(|roster| roster.players.clone())
            .collect();
        self.simulate_offseason();
        SimulatedSeason {
            season,
            games,
            players,
        }
    }

    fn generate_unique_name(&mut self) -> String {
        loop {
            let [first_name, prefix, suffix] =
                [&FIRST_NAMES[..], &SURNAME_PREFIXES, &SURNAME_SUFFIXES]
                    .map(|words| words[self.rng.random_range(0..words.len())]);
            let name = format!("{first_name} {prefix}{suffix}");
            if self.used_names.insert(name.clone()) {
                return name;
            }
        }
    }

    /// Generates a player whose offensive and defensive ratings each have mean `mean_rating`.
    fn generate_player(&mut self, age: i16, mean_rating: f64) -> SimulatedPlayer {
        let name = self.generate_unique_name();
        let id = PlayerId(MIN_PLAYER_ID + self.used_names.len() as i64);
        let ability = OffenseDefense {
            offense: mean_rating + sample_normal(&mut self.rng, 2.0),
            defense: mean_rating + sample_normal(&mut self.rng, 1.5),
        };
        let draft_rank =
            35.0 - 5.0 * (ability.net() - 2.0 * mean_rating) + sample_normal(&mut self.rng, 20.0);
        let draft_pick = Some(draft_rank.max(1.0) as u16).filter(|&pick| pick <= 60);
        let birth_year = self.season.0 - age;
        let birth_month = self.rng.random_range(1..=12);
        let birth_day = self.rng.random_range(1..=28);
        let bio = Player {
            listed: true,
            birth_date: Date::new(birth_year, birth_month, birth_day).ok(),
            height_inches: Some(self.rng.random_range(73..85)),
            draft_year: draft_pick.map(|_| birth_year + 21),
            draft_pick,
            ..Player::new(id, &name)
        };
        SimulatedPlayer { bio, ability }
    }

    /// Samples a `(team index, player index)` pair uniformly.
    fn sample_roster_position(&mut self) -> (usize, usize) {
        let team_index = self.rng.random_range(0..self.rosters.len());
        let player_index = self.rng.random_range(0..ROSTER_SIZE);
        (team_index, player_index)
    }

    /// Swaps `trade_count` random pairs of players.
    fn simulate_trades(&mut self, trade_count: usize) {
        for _ in 0..trade_count {
            let (first_team, first_index) = self.sample_roster_position();
            let (second_team, second_index) = self.sample_roster_position();
            let first_player = self.rosters[first_team].players[first_index].clone();
            self.rosters[first_team].players[first_index] = std::mem::replace(
                &mut self.rosters[second_team].players[second_index],
                first_player,
            );
        }
    }

    /// Pairs the teams at random in each of `round_count` rounds, with trades at midseason.
    fn generate_schedule(&mut self, round_count: usize) -> Vec<GameSetup> {
        let league = self.season.league();
        let opening_date = Date::new(self.season.0, league.opening_month, 25).ok();
        let id_prefix = format!("{:02}2{:02}", league.id_prefix, self.season.0 % 100);
        let mut schedule = Vec::new();
        for round in 0..round_count {
            if round == round_count / 2 {
                self.simulate_trades(self.rosters.len() / 2);
            }
            let mut team_indices: Vec<usize> = (0..self.rosters.len()).collect();
            team_indices.shuffle(&mut self.rng);
            for pair in team_indices.chunks_exact(2) {
                let day_offset =
                    (round * SEASON_DAYS / round_count) as i64 + self.rng.random_range(0..2);
                let offset = SignedDuration::from_hours(24 * day_offset);
                let Ok(id) = format!("{id_prefix}{:05}", schedule.len() + 1).parse() else {
                    continue;
                };
                schedule.push(GameSetup {
                    id,
                    date: opening_date.and_then(|date| date.checked_add(offset).ok()),
                    rosters: HomeAway {
                        home: self.rosters[pair[0]].clone(),
                        away: self.rosters[pair[1]].clone(),
                    },
                    seed: self.rng.random(),
                });
            }
        }
        schedule
    }

    /// Advances to the next season: ages the ratings, replaces the oldest and lowest-rated players
    /// with rookies, and makes trades.
    fn simulate_offseason(&mut self) {
        self.season = self.season.next();
        for team_index in 0..self.rosters.len() {
            for player_index in 0..ROSTER_SIZE {
                let player = &mut self.rosters[team_index].players[player_index];
                let age = player
                    .bio
                    .compute_age_in_year(self.season.0 + 1)
                    .unwrap_or(27.0);
                player.ability = player.ability.map(|rating| {
                    0.95 * rating + 0.07 * (27.0 - age) + sample_normal(&mut self.rng, 0.5)
                });
                if age > 35.0 || player.ability.net() + sample_normal(&mut self.rng, 2.0) < -5.5 {
                    self.rosters[team_index].players[player_index] = self.generate_player(21, -0.8);
                }
            }
        }
        self.simulate_trades(2 * self.rosters.len());
    }
}

/// Simulates `season_count` consecutive NBA seasons, starting with 2020-21.
pub fn simulate_seasons(
    seed: u64,
    season_count: usize,
    team_count: usize,
    games_per_team: usize,
) -> Vec<SimulatedSeason> {
    let mut simulation = Simulation::new(seed, Season::new_nba(2020), team_count);
    (0..season_count)
        .map(|_| simulation.simulate_season(games_per_team))
        .collect()
}

/// Returns whether `player_id` is in the range reserved for simulated players.
pub fn is_simulated_id(player_id: PlayerId) -> bool {
    player_id.0 >= MIN_PLAYER_ID
}
