//! Player names and biographical data.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::{league::League, names, player_id::PlayerId, season::Season};

/// A player's names and biographical data.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Player {
    /// The player's id.
    pub id: PlayerId,
    /// The primary name, which is empty if no input provides one.
    pub name: String,
    /// The player's other full names, sorted.
    pub other_names: Vec<String>,
    /// Whether a player list or bio table includes the player. If so, a missing `draft_pick` means
    /// that the player was not drafted.
    pub listed: bool,
    /// The date of birth.
    pub birth_date: Option<Date>,
    /// The year of birth, accurate to one year, from a bio table that provides only an age.
    pub birth_year: Option<i16>,
    /// The height in inches.
    pub height_inches: Option<u8>,
    /// The year in which the player was drafted.
    pub draft_year: Option<i16>,
    /// The overall draft pick number.
    pub draft_pick: Option<u16>,
}

impl Player {
    /// Creates a player with no biographical data.
    pub fn new(id: PlayerId, name: &str) -> Self {
        Self {
            id,
            name: name.into(),
            ..Self::default()
        }
    }

    /// Returns whether the player has any age or draft data.
    pub fn has_bio(&self) -> bool {
        self.listed
            || self.birth_date.is_some()
            || self.birth_year.is_some()
            || self.draft_year.is_some()
            || self.draft_pick.is_some()
    }

    /// Returns the age in years four months after `season` opens. For the NBA that is 1 February,
    /// the conventional reference date.
    pub fn compute_season_age(&self, league: &League, season: Season) -> Option<f64> {
        Some(self.compute_age_in_year(season.0)? + f64::from(league.opening_month + 2) / 12.0)
    }

    /// Returns the age in years on 1 February of `year`.
    pub fn compute_age_in_year(&self, year: i16) -> Option<f64> {
        let fractional_birth_year = match self.birth_date {
            Some(date) => f64::from(date.year()) + f64::from(date.day_of_year()) / 365.25,
            None => f64::from(self.birth_year?) + 0.5,
        };
        Some(f64::from(year) + 32.0 / 365.25 - fractional_birth_year)
    }

    /// Returns the birth year, or estimates it from the draft year.
    pub fn estimate_birth_year(&self) -> Option<i16> {
        let draft_estimate = self.draft_year.map(|year| year.saturating_sub(21));
        self.birth_date
            .map(|date| date.year())
            .or(self.birth_year)
            .or(draft_estimate)
    }

    /// Returns whether the player was 18 to 45 years old in `season`, or `None` if the age is
    /// unknown.
    pub fn is_of_playing_age(&self, season: Season) -> Option<bool> {
        Some((18..=45).contains(&season.0.saturating_sub(self.estimate_birth_year()?)))
    }

    /// Iterates over `name`, then `other_names`.
    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name)
            .chain(&self.other_names)
            .map(String::as_str)
    }

    /// Makes `new_name` the primary name unless it is less complete than the current one. The name
    /// that is not primary is added to `other_names` if it is a full name. Ignores a garbled name.
    fn merge_name(&mut self, new_name: &str) {
        if names::is_garbled(new_name) {
            return;
        }
        let mut name = new_name.split_whitespace().collect::<Vec<_>>().join(" ");
        if NameCompleteness::from_name(&name) >= NameCompleteness::from_name(&self.name) {
            std::mem::swap(&mut self.name, &mut name);
        }
        if NameCompleteness::from_name(&name) == NameCompleteness::Full
            && let Err(index) = self.other_names.binary_search(&name)
        {
            self.other_names.insert(index, name);
        }
        self.other_names
            .retain(|other_name| *other_name != self.name);
    }
}

/// How much of a name is spelled out, in ascending order of preference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameCompleteness {
    Empty,
    /// An initial and a surname, such as `N. Jokić`.
    Initial,
    /// A single word, such as `Jokić` or `Nenê`.
    SingleWord,
    Full,
}

impl NameCompleteness {
    fn from_name(name: &str) -> Self {
        let starts_with_initial = name.split_once(' ').is_some_and(|(first_word, _)| {
            first_word.ends_with('.') && first_word.chars().count() == 2
        });
        if name.is_empty() {
            Self::Empty
        } else if starts_with_initial {
            Self::Initial
        } else if names::to_lookup_key(&name.replace('-', "")).contains(' ') {
            Self::Full
        } else {
            Self::SingleWord
        }
    }
}

/// A set of players, indexed by id.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlayerRegistry(BTreeMap<PlayerId, Player>);

impl PlayerRegistry {
    /// Inserts `newer`, or merges it into the player with the same id. Values missing from `newer`
    /// are retained.
    pub fn merge_player(&mut self, newer: Player) {
        let player = self
            .0
            .entry(newer.id)
            .or_insert_with(|| Player::new(newer.id, ""));
        for name in newer.other_names.iter().chain([&newer.name]) {
            player.merge_name(name);
        }
        player.listed |= newer.listed;
        player.birth_date = newer.birth_date.or(player.birth_date);
        player.birth_year = newer.birth_year.into_iter().chain(player.birth_year).min();
        player.height_inches = newer.height_inches.or(player.height_inches);
        player.draft_year = newer.draft_year.or(player.draft_year);
        player.draft_pick = newer.draft_pick.or(player.draft_pick);
    }

    /// Returns the player with `player_id`.
    pub fn get(&self, player_id: PlayerId) -> Option<&Player> {
        self.0.get(&player_id)
    }

    /// Iterates over the players in order of id.
    pub fn iter(&self) -> impl Iterator<Item = &Player> {
        self.0.values()
    }

    /// Returns the name of `player_id`, or `#` followed by the id if the player has no name.
    pub fn get_display_name(&self, player_id: PlayerId) -> String {
        self.get(player_id)
            .filter(|player| !player.name.is_empty())
            .map_or_else(|| format!("#{player_id}"), |player| player.name.clone())
    }

    /// Joins the display names of `player_ids` with commas.
    pub fn join_names(&self, player_ids: &[PlayerId]) -> String {
        let names: Vec<String> = player_ids
            .iter()
            .map(|&id| self.get_display_name(id))
            .collect();
        names.join(", ")
    }

    /// Maps each of `player_ids` to a surname, or to the full name if another of `player_ids` has
    /// the same surname.
    pub fn build_short_names(
        &self,
        player_ids: impl Iterator<Item = PlayerId>,
    ) -> BTreeMap<PlayerId, String> {
        let names: Vec<_> = player_ids
            .map(|id| (id, self.get_display_name(id)))
            .collect();
        names
            .iter()
            .map(|(id, name)| {
                let surname = get_surname(name);
                let is_ambiguous = names.iter().any(|(other_id, other_name)| {
                    other_id != id && get_surname(other_name) == surname
                });
                let short_name = if is_ambiguous { name } else { surname };
                (*id, short_name.to_owned())
            })
            .collect()
    }
}

fn get_surname(name: &str) -> &str {
    name.split_once(' ').map_or(name, |(_, surname)| surname)
}
