use onfloor_core::{LeagueId, Player, PlayerId, PlayerRegistry, Season};
use onfloor_eval::ExternalRatings;

use super::support::{create_table, load_columns};
use crate::{
    error::Result,
    user_tables::{
        ratings_parser::{ParsedRatings, RatingsParseOptions, parse_ratings},
        ratings_validation::validate_end_years,
    },
};

/// Each gives Al Bank, whose id is 7, an offense of 2 and a defense of 1 in 2021-22.
pub const EXPORTS: [&str; 17] = [
    "season,nba_id,name,team,oepm,depm,epm\n2022,7,Al Bank,DEN,2,1,3",
    "nba_id,Player,Season,LEBRON,O-LEBRON,D-LEBRON,WAR\n7,Al Bank,2022,3,2,1,9",
    "D_LEBRON,O_LEBRON,Season,nba_id,year\n1,2,2021-22,7,2022",
    "box_ddpm,box_odpm,d_dpm,dpm,dpm_rank,nba_id,o_dpm,season\n0,0,1,3,72,7,2,2022",
    "nba_id,date,season,dpm,o_dpm,d_dpm\n7,2022-04-01,2022,3,2,1\n7,2021-12-01,2022,0,0,0",
    "player_name,player_id,season,raptor_offense,raptor_defense,raptor_total,predator_total\n\
     Al Bank,bankal01,2022,2,1,3,0",
    "player_name,season,season_type,team,mp,raptor_offense,raptor_defense,raptor_total\n\
     Al Bank,2022,RS,DEN,300,3,0,3\nAl Bank,2022,RS,BRK,100,-1,4,3\nAl Bank,2022,PO,BRK,50,9,9,18",
    "season,player_id,player,tm,obpm,dbpm,bpm\n2022,8,Al Bank,TOT,2,1,3\n2022,8,Al Bank,DEN,5,0,5",
    "playerId,LA_RAPM,RAPM,RAPM__Def,RAPM__Off,season\n7,0,3,1,2,2019-22",
    "player,season,ORAPM,DRAPM,RAPM\nAl Bank,21-22,2,-1,3",
    "Player,Season,Offense,Defense(*),Total\nAl Bank,2021-22,+2,-1,3",
    "player_id,season_end_year,offense,defense\n7,2022,2,1\nTotal,,2,1",
    r#"[{"season":2022,"player_id":7,"team_alias":"DEN","off":2,"def":1,"tot":3}]"#,
    r#"{"meta":{"page":1},"players":[{"season":"2021-22","nba_id":7,"offense":2,"defense":1}]}"#,
    r#"{"columns":["season","nba_id","oepm","depm"],"index":[0],"data":[[2022,7,2,1]]}"#,
    r#"{"season":{"0":2022},"nba_id":{"0":7},"oepm":{"0":2},"depm":{"0":1}}"#,
    "{\"season\":2022,\"nba_id\":7,\"oepm\":2,\"depm\":1}\n\
     {\"season\":2022,\"nba_id\":8,\"oepm\":NaN}",
];

pub fn parse_table(
    text: impl AsRef<[u8]>,
    assignments: &[&str],
    default_season: Option<Season>,
) -> Result<ParsedRatings> {
    let mut players = PlayerRegistry::default();
    players.merge_player(Player::new(PlayerId(7), "Al Bank"));
    players.merge_player(Player::new(PlayerId(8), "Bo Cole"));
    let options = RatingsParseOptions {
        league: LeagueId::NBA.current_rules(),
        players: &players,
        columns: &load_columns(assignments),
        has_played: &|_, _| false,
        prefers_dates: default_season.is_some(),
        default_season,
        scale: 1.0,
    };
    parse_ratings(&create_table(text), options)
}

/// Formats each rating as `time id offense defense`.
fn format_ratings(ratings: &ExternalRatings) -> Vec<String> {
    let by_season = ratings
        .by_season
        .iter()
        .map(|((season, id), effects)| (season.to_string(), id, effects));
    let by_date = ratings
        .by_date
        .iter()
        .map(|((id, date), effects)| (date.to_string(), id, effects));
    let undated = ratings
        .undated
        .iter()
        .map(|(id, effects)| ("now".to_owned(), id, effects));
    by_season
        .chain(by_date)
        .chain(undated)
        .map(|(time, id, effects)| format!("{time} {id} {} {}", effects.offense, effects.defense))
        .collect()
}

#[track_caller]
fn assert_ratings(text: &str, assignments: &[&str], expected: &str) {
    let parsed =
        parse_table(text, assignments, None).unwrap_or_else(|error| panic!("{error}: {text}"));
    assert_eq!(format_ratings(&parsed.ratings), [expected], "{text}");
}

#[track_caller]
fn assert_rejected(text: &str, expected: &str) {
    let message = parse_table(text, &[], None).err().unwrap().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn reads_each_known_export() {
    for text in EXPORTS {
        assert_ratings(text, &[], "2021-22 7 2 1");
    }
    let diagnostics = parse_table(EXPORTS[0], &[], None).unwrap().diagnostics;
    assert!(
        diagnostics[1]
            .1
            .starts_with("season 2022 is read as 2021-22")
    );
}

#[test]
fn single_year_needs_a_convention() {
    let rapm = "season,player_id,RAPM\n2021,7,3";
    assert_rejected(
        rapm,
        "did you mean 2020-21 or 2021-22? Set columns.season_end_year=season",
    );
    assert_ratings(rapm, &["season_start_year=season"], "2021-22 7 1.5 1.5");
    assert_ratings(rapm, &["season_end_year=season"], "2020-21 7 1.5 1.5");
    assert_ratings(EXPORTS[0], &["season_start_year=season"], "2022-23 7 2 1");
    assert_ratings(EXPORTS[2], &["season_start_year=Season"], "2021-22 7 2 1");
}

#[test]
fn rejects_end_years_whose_players_fit_the_next_season() {
    let mut ratings = ExternalRatings::default();
    let season = Season::new_nba(2020);
    ratings
        .by_season
        .extend((0..300).map(|id| ((season, PlayerId(id)), Default::default())));
    let column = "season".to_owned();
    let validate = |rated_season| {
        let has_played = |season, id: PlayerId| season == rated_season || id.0 < 240;
        validate_end_years(&ratings, Some(&column), &has_played)
    };
    assert!(validate(season).is_ok());
    assert!(validate(season.next()).is_err());
}

#[test]
fn ambiguous_columns_are_rejected_until_they_are_named() {
    let two_metrics = "season,nba_id,epm,dpm,o_dpm,d_dpm\n2022,7,5,3,2,1";
    assert_rejected(two_metrics, "several metrics (dpm, epm)");
    assert_ratings(two_metrics, &["net=DPM"], "2021-22 7 2 1");

    let phases = "season,nba_id,orapm,drapm\n2021-22,7,2,-1";
    assert_rejected(phases, "the sign of drapm is unknown");
    assert_ratings(phases, &["points_allowed=drapm"], "2021-22 7 2 1");
    assert_ratings(phases, &["defense=drapm"], "2021-22 7 2 -1");

    let unknown = "yr,who,net,impact\n2022,Al Bank,40,3";
    let assignments = ["season_end_year=yr", "player=who", "net=impact"];
    assert_ratings(unknown, &assignments, "2021-22 7 1.5 1.5");
}

#[test]
fn table_without_a_time_is_current_or_needs_one() {
    let darko =
        "Team,PLAYER,DPM,DPM Improvement,O-DPM,D-DPM,Box DPM\nDenver Nuggets,Al Bank,3,9,2,1,0";
    assert_rejected(darko, "in the setting columns.season");
    assert_ratings(darko, &["season=2021-22"], "2021-22 7 2 1");
    assert_ratings(darko, &["date=2022-01-05"], "2022-01-05 7 2 1");
    let prior = parse_table(darko, &["season=2019-20"], Some(Season::new_nba(2021))).unwrap();
    assert_eq!(format_ratings(&prior.ratings), ["now 7 2 1"]);
    assert_ratings(
        "date,nba_id,offense,defense\n44566,7,2,1",
        &[],
        "2022-01-05 7 2 1",
    );
}

#[test]
fn separately_fitted_net_rating_is_used_alone() {
    let parsed = parse_table("season,nba_id,rapm,orapm,drapm\n2021-22,7,5,2,1", &[], None).unwrap();
    assert_eq!(format_ratings(&parsed.ratings), ["2021-22 7 2.5 2.5"]);
    assert!(!parsed.ratings.has_phases);
}

#[test]
fn invalid_row_affects_only_its_player() {
    for bad_rows in [
        "2021-22,Bo Cole,#DIV/0!",
        "2021-22,Bo Cole",
        "2021-22,Bo Cole,1\n2021-22,Bo Cole,2",
    ] {
        let text = format!("season,player,net\n2021-22,Al Bank,4\n{bad_rows}\n2021-22,Average,0\n");
        let parsed = parse_table(text, &[], None).unwrap();
        assert_eq!(format_ratings(&parsed.ratings), ["2021-22 7 2 2"]);
        assert!(parsed.diagnostics[0].1.starts_with("line "));
        assert!(parsed.unmatched_players.is_empty());
    }
}
