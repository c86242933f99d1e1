use std::sync::LazyLock;

use onfloor_core::{GameHeader, HomeAway};

use super::support::{create_table, load_columns};
use crate::{
    error::Result,
    user_tables::{betting_lines::parse_lines, line_matching::MatchedLines},
};

/// Brooklyn at Phoenix, then New York at Golden State on two days in a row, and then the reverse.
static GAMES: LazyLock<Vec<GameHeader>> = LazyLock::new(|| {
    let template = onfloor_sim::simulate_seasons(1, 1, 2, 1)[0].games[0]
        .to_true_game()
        .header;
    let schedule = [
        (5, "PHX", "BKN"),
        (5, "GSW", "NYK"),
        (6, "GSW", "NYK"),
        (7, "NYK", "GSW"),
    ];
    let create_header = |(game_id, (day, home, away)): (u32, (u8, &str, &str))| GameHeader {
        id: game_id.to_string().parse().unwrap(),
        date: format!("2024-01-0{day}").parse().ok(),
        teams: HomeAway { home, away }.map(|team| team.parse().unwrap()),
        score: HomeAway {
            home: 110,
            away: 100,
        },
        ..template.clone()
    };
    (22_300_001..).zip(schedule).map(create_header).collect()
});

/// Each makes Brooklyn the favourite at Phoenix by 3, with a total of 220.
pub const LAYOUTS: [&str; 15] = [
    "game_id,home_spread,total\n22300001,3,220\nTotal,3,220",
    "date,home,away,home_spread,total\n45296,PHO,BRK,+3,220",
    "date,home,away,home_spread,total\n2024-01-05,BKN,PHX,-3,220",
    "date,away,home,whos_favored,spread,total\n2024-01-05,bkn,phx,away,3.0,220.0",
    "game_date,home_team_abbrev,visit_team_abbrev,favorite,spread,line,game_over_under,total\n\
     2024-01-05 00:00:00,PHX,BKN,BKN,-3,3,220,210",
    "Date,Home,Away,OU,Spread,ML_Home,ML_Away\n2024-01-05,Phoenix Suns,Nets,220,-3,130,-150",
    "game_id,commence_time,home_team,visitor_team,away_spread,total\n\
     9f3a,2024-01-06T02:00:00Z,Phoenix Suns,Brooklyn Nets,-3,220",
    "date,home,away,home_spread,total\n2024-01-06 02:00:00,PHX,BKN,3,220",
    "date,team,home/visitor,opponent,total,spread\n\
     2024-01-05,Brooklyn,@,Phoenix,220,-3\n2024-01-05,Phoenix,vs,Brooklyn,220,3",
    "Team,GameId,Average_Line_Spread,Average_Line_OU,Spread,Total\n\
     Brooklyn,22300001,-3,220,-10,210",
    "game_id,book_name,team_id,spread1,total\n22300001,A,1610612751,-2.5,220\n\
     22300001,B,1610612751,-3,219\n22300001,C,1610612751,-9,221",
    "commence_time,home_team,away_team,bookmaker,market,outcome_name,point\n\
     2024-01-06T02:00:00Z,Suns,Nets,A,h2h,Nets,\n\
     2024-01-06T02:00:00Z,Suns,Nets,A,spreads,Nets,-3\n\
     2024-01-06T02:00:00Z,Suns,Nets,A,totals,Over,220",
    "Date,Rot,VH,Team,Final,Open,Close,ML\n105,501,V,Brooklyn,100,221,3,-150\n\
     105,502,H,Phoenix,110,1,220,130\n105,503,V,NewYork,90,1,pk,100\n\
     105,504,H,GoldenState,95,1,220,100",
    r#"[{"date":1704412800000,"home":"PHX","away":"BKN","home_spread":3,"total":220}]"#,
    r#"{"game_id":["0022300001"],"home_spread":[3],"total":[220]}"#,
];

pub fn parse_table(text: impl AsRef<[u8]>, assignments: &[&str]) -> Result<MatchedLines> {
    let games = Vec::from_iter(GAMES.iter());
    parse_lines(&create_table(text), &load_columns(assignments), &games)
}

/// Returns the home margin of each of [`GAMES`].
fn get_margins(matched: &MatchedLines) -> [Option<f64>; 4] {
    [0, 1, 2, 3].map(|index| matched.lines.get(&GAMES[index].id).map(|line| line.margin))
}

#[test]
fn reads_each_known_layout() {
    for text in LAYOUTS {
        let matched = parse_table(text, &[]).unwrap_or_else(|error| panic!("{error}: {text}"));
        assert_eq!(
            get_margins(&matched),
            [Some(-3.0), None, None, None],
            "{text}"
        );
        assert_eq!(matched.lines[&GAMES[0].id].total, Some(220.0), "{text}");
    }
}

#[test]
fn distinguishes_consecutive_games_of_the_same_teams() {
    let expected = [1.0, 2.0, 3.0, 4.0].map(Some);
    for days in [[5, 5, 6, 7], [6, 6, 7, 8]] {
        let mut csv = String::from("date,home,away,home_spread\n");
        for (margin, (game, day)) in (1..).zip(GAMES.iter().zip(days)) {
            csv += &format!(
                "2024-01-0{day},{},{},-{margin}\n",
                game.teams.home, game.teams.away
            );
        }
        assert_eq!(
            get_margins(&parse_table(csv, &[]).unwrap()),
            expected,
            "{days:?}"
        );
    }
    let without_venue = "date,team,opponent,spread\n2024-01-07,GS,NY,4";
    let margins = get_margins(&parse_table(without_venue, &[]).unwrap());
    assert_eq!(margins, [None, None, None, Some(4.0)]);
}

#[test]
fn names_unknown_teams_and_invalid_rows() {
    let csv = "date,home,away,home_spread\n2024-01-05,SUN,BKN,3\n2024-01-05,GS,NY,-2\n\
               2024-01-06,GS,NY,215\n2024-01-07,NY,GS,PK\n2019-01-05,OLD,BKN,3\n";
    let matched = parse_table(csv, &[]).unwrap();
    assert_eq!(get_margins(&matched), [None, Some(2.0), None, Some(0.0)]);
    assert_eq!(matched.diagnostics[0].1, "1 team could not be matched: SUN");
    assert!(
        matched.diagnostics[1]
            .1
            .starts_with("line 4, column home_spread: 215 is too large")
    );
}

#[test]
fn ambiguous_spreads_are_rejected_until_they_are_named() {
    let get_error = |csv: &str| parse_table(csv, &[]).err().unwrap().to_string();
    let unsigned = format!("game_id,spread,pick\n{}", "22300001,3,home\n".repeat(20));
    assert!(get_error(&unsigned).contains("all 20 spreads in spread have the same sign"));
    for (assignment, expected) in [
        ("favorite=pick", 3.0),
        ("home_spread=spread", -3.0),
        ("away_spread=spread", 3.0),
    ] {
        assert_eq!(
            get_margins(&parse_table(&unsigned, &[assignment]).unwrap())[0],
            Some(expected)
        );
    }
    assert!(get_error("game_id,handicap\n22300001,3").contains("columns.home_spread"));
    assert!(
        get_error("game_id,spread\n22300001,3\n22300001,4").contains("line 3: game 0022300001")
    );
}
