//! The mapping of ESPN's player ids to the league's, and the hash of what a game reads from it.

use onfloor_core::{
    Feed, GameId, HomeAway, OfficialGame, OfficialPlayer, Player, PlayerId, PlayerRegistry,
};
use onfloor_ingest::{PlayerNameIndex, RosterEntry, infer_name_aliases};

fn get_game_id() -> GameId {
    "0022100001".parse().unwrap()
}

fn create_entry(id: i64, name: &str, text_name: &str) -> RosterEntry {
    RosterEntry {
        season: get_game_id().season(),
        team: "HOM".parse().unwrap(),
        id: PlayerId(id),
        name: name.into(),
        text_name: text_name.into(),
    }
}

/// Builds the index from one game's `entries`, and a list of `(id, name, birth year)`.
fn build_index(entries: &[RosterEntry], list: &[(i64, &str, i16)]) -> PlayerNameIndex {
    let mut players = PlayerRegistry::default();
    for &(id, name, birth_year) in list {
        players.merge_player(Player {
            birth_year: Some(birth_year),
            ..Player::new(PlayerId(id), name)
        });
    }
    let game_id = get_game_id();
    let aliases = infer_name_aliases(entries.iter().map(|entry| (&game_id, entry)));
    PlayerNameIndex::new(entries.iter().chain(&aliases), &players, &[])
}

fn resolve_espn_ids(index: &PlayerNameIndex) -> [i64; 2] {
    [-1, -2].map(|id| index.resolve_provider_id(PlayerId(id)).0)
}

#[test]
fn son_matches_himself_and_never_his_father() {
    let entries = [
        create_entry(-1, "Al Ash Jr.", ""),
        create_entry(-2, "Bo Birch Jr.", ""),
    ];
    let list = [
        (1, "Al Ash", 1978),
        (2, "Al Ash Jr.", 2000),
        (3, "Bo Birch", 1978),
    ];
    assert_eq!(resolve_espn_ids(&build_index(&entries, &list)), [2, -2]);
}

#[test]
fn suffix_distinguishes_teammates() {
    let entries = [
        create_entry(-1, "Al Ash", ""),
        create_entry(-2, "Al Ash Jr.", ""),
        create_entry(1, "Al Ash", ""),
        create_entry(2, "Al Ash Jr.", ""),
    ];
    assert_eq!(resolve_espn_ids(&build_index(&entries, &[])), [1, 2]);
}

#[test]
fn text_names_distinguish_teammates_with_one_initial() {
    let resolve_with_text_names = |first, second| {
        let entries = [
            create_entry(-1, "Jalen Ash", ""),
            create_entry(-2, "Jaylin Ash", ""),
            create_entry(1, "J. Ash", first),
            create_entry(2, "J. Ash", second),
        ];
        resolve_espn_ids(&build_index(&entries, &[]))
    };
    assert_eq!(resolve_with_text_names("Jay. Ash", "Jal. Ash"), [2, 1]);
    assert_eq!(resolve_with_text_names("", ""), [-1, -2]);
}

#[test]
fn game_depends_on_rosters_unless_all_ids_are_league_ids() {
    let entry = create_entry(1, "Al Ash", "");
    let teams = HomeAway {
        home: entry.team,
        away: "AWY".parse().unwrap(),
    };
    let indexes = [build_index(&[], &[]), build_index(&[entry], &[])];
    let depends_on_roster = |feed, line_id| {
        let mut official = OfficialGame::new(get_game_id());
        official.merge_player(OfficialPlayer {
            id: PlayerId(line_id),
            ..OfficialPlayer::default()
        });
        let [before, after] = indexes.each_ref().map(|index| {
            index.hash_game_dependencies(feed, official.id.season(), teams, Some(&official))
        });
        before != after
    };
    assert!(!depends_on_roster(Feed::V2, 1));
    assert!(depends_on_roster(Feed::V2, -1));
    assert!(depends_on_roster(Feed::V3, 1));
}
