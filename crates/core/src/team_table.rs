//! The codes and names of teams, loaded from the built-in copy of `config/teams.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use crate::{builtin::include_config, season::Season, team::Team};

/// A franchise's identity during a range of seasons.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TeamEra {
    #[serde(default, rename = "from")]
    start_year: i16,
    code: Team,
    id: Option<u32>,
    city: String,
    nickname: String,
    #[serde(default)]
    aliases: Vec<String>,
    /// The lookup keys of the full name and of the aliases that have several words.
    #[serde(skip)]
    name_keys: Vec<String>,
    /// The lookup keys of the code, the franchise's id, the city, the nickname and every alias.
    #[serde(skip)]
    short_keys: Vec<String>,
}

impl TeamEra {
    fn format_name(&self) -> String {
        format!("{} {}", self.city, self.nickname)
    }

    fn build_keys(&mut self, franchise_id: Option<u32>) {
        let aliases = self.aliases.iter().cloned();
        self.name_keys = aliases
            .clone()
            .filter(|alias| alias.contains(' '))
            .chain([self.format_name()])
            .map(|name| to_lookup_key(&name))
            .collect();
        self.short_keys = aliases
            .chain([
                self.code.to_string(),
                self.city.clone(),
                self.nickname.clone(),
            ])
            .chain(franchise_id.map(|id| id.to_string()))
            .map(|name| to_lookup_key(&name))
            .collect();
    }
}

/// The eras of one franchise, in chronological order.
type Franchise = Vec<TeamEra>;

#[expect(
    clippy::expect_used,
    reason = "the file is built in, and the tests parse it"
)]
static FRANCHISES_BY_LEAGUE: LazyLock<BTreeMap<String, Vec<Franchise>>> = LazyLock::new(|| {
    let mut table: BTreeMap<String, Vec<Franchise>> =
        toml::from_str(include_config!("teams.toml")).expect("config/teams.toml is malformed");
    for franchise in table.values_mut().flatten() {
        let franchise_id = franchise.iter().find_map(|era| era.id);
        for era in franchise {
            era.build_keys(franchise_id);
        }
    }
    table
});

/// Keeps the letters and digits of `text` in lower case, without the `.0` of an id read as a float.
fn to_lookup_key(text: &str) -> String {
    text.trim_end_matches(".0")
        .chars()
        .filter(|character| character.is_alphanumeric())
        .map(|character| character.to_ascii_lowercase())
        .collect()
}

impl Season {
    /// Returns this season's tricode of the team that `text` identifies: by any site's code, the
    /// league's id, its city, its nickname or its full name. Returns `None` if `text` fits no team
    /// of the league, or several.
    ///
    /// ```
    /// use onfloor_core::Season;
    ///
    /// let find_code = |year, text| Season::new_nba(year).find_team(text).unwrap().to_string();
    /// assert_eq!(find_code(2022, "BRK"), "BKN");
    /// assert_eq!(find_code(2010, "BRK"), "NJN");
    /// ```
    pub fn find_team(self, text: &str) -> Option<Team> {
        let key = to_lookup_key(text);
        self.find_team_where(|era| era.short_keys.contains(&key) || era.name_keys.contains(&key))
    }

    /// Returns this season's tricode of the team with the full `name`, such as `Indiana Fever`.
    /// Unlike a code or a city, a full name also distinguishes leagues.
    pub fn find_team_by_name(self, name: &str) -> Option<Team> {
        let key = to_lookup_key(name);
        self.find_team_where(|era| era.name_keys.contains(&key))
    }

    /// Returns the distinct full names under the tricode `team`, starting with this season's.
    pub fn list_team_names(self, team: Team) -> Vec<String> {
        let mut names = Vec::new();
        for franchise in self.get_franchises() {
            let (earlier_eras, eras) = franchise.split_at(self.find_era_index(franchise));
            for era in eras.iter().chain(earlier_eras) {
                if era.code == team && !names.contains(&era.format_name()) {
                    names.push(era.format_name());
                }
            }
        }
        names
    }

    fn get_franchises(self) -> &'static [Franchise] {
        FRANCHISES_BY_LEAGUE
            .get(&self.league().name)
            .map_or(&[], Vec::as_slice)
    }

    /// Returns the index of the era that contains this season, or 0 if the franchise is younger.
    fn find_era_index(self, franchise: &Franchise) -> usize {
        franchise
            .iter()
            .rposition(|era| era.start_year <= self.0)
            .unwrap_or(0)
    }

    /// Finds the one franchise whose era in this season satisfies `predicate` or, if there is
    /// none, the one with such a later era.
    fn find_team_where(self, predicate: impl Fn(&TeamEra) -> bool) -> Option<Team> {
        for includes_later_eras in [false, true] {
            let mut codes = self.get_franchises().iter().filter_map(|franchise| {
                let eras = &franchise[self.find_era_index(franchise)..];
                eras.iter()
                    .filter(|era| includes_later_eras || era.start_year <= self.0)
                    .any(&predicate)
                    .then(|| eras[0].code)
            });
            if let Some(code) = codes.next() {
                return codes.next().is_none().then_some(code);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::league::LeagueId;

    #[test]
    fn finds_the_code_of_the_season() {
        for (season, text, expected) in [
            ("2022-23", "gs", Some("GSW")),
            ("2022-23", "PHO", Some("PHX")),
            ("2022-23", "CHO", Some("CHA")),
            ("2022-23", "UTAH", Some("UTA")),
            ("2022-23", "L.A. Clippers", Some("LAC")),
            ("2022-23", "GoldenState", Some("GSW")),
            ("2022-23", "1610612738.0", Some("BOS")),
            ("2022-23", "Los Angeles", None),
            ("2022-23", "SEA", None),
            ("2007-08", "OKC", Some("SEA")),
            ("2005-06", "NO", Some("NOK")),
            ("2010-11", "Hornets", Some("NOH")),
            ("1999-00", "Hornets", Some("CHH")),
            ("1999-00", "CHA", Some("CHH")),
            ("2024", "PHX", Some("PHO")),
            ("2025", "PHO", Some("PHX")),
            ("2024", "GS", Some("GSV")),
            ("2001", "Portland Fire", Some("POR")),
            ("2026", "POR", Some("PDX")),
        ] {
            let team = season.parse::<Season>().unwrap().find_team(text);
            assert_eq!(team.as_ref().map(Team::as_str), expected, "{season} {text}");
        }
    }

    #[test]
    fn every_code_and_full_name_identifies_its_own_team() {
        for league in LeagueId::iter() {
            for era in Season(0, league).get_franchises().iter().flatten() {
                let season = Season(era.start_year, league);
                assert_eq!(season.find_team(era.code.as_str()), Some(era.code));
                assert_eq!(season.find_team_by_name(&era.format_name()), Some(era.code));
                assert_eq!(season.find_team_by_name(era.code.as_str()), None);
                assert_eq!(season.list_team_names(era.code)[0], era.format_name());
            }
        }
    }
}
