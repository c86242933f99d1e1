//! Games and players that a feed identifies without the league's ids.

use onfloor_core::{AuditStatus, PlayerId};
use onfloor_ingest::NameAlias;

use crate::support::StoreSandbox;

/// Builds a Basketball Geek file with one made shot in each minute, and no substitutions.
fn build_name_only_csv() -> String {
    let lineups = "Al Ash,Bo Birch,Cy Dun,Di Elder,Ed Fern,\
                   Fay Moss,Gil Pike,Hal Rush,Ike Sedge Jr.,Jo Vale";
    // The second home location is just inside the three-point line.
    let shots = [
        ("HOM", "Fay Moss", "25,31"),
        ("HOM", "Fay Moss", "4,5"),
        ("AWY", "Al Ash", "25,15"),
    ];
    let mut csv = String::from(
        "a1,a2,a3,a4,a5,h1,h2,h3,h4,h5,period,time,team,etype,num,outof,player,points,reason,\
         result,type,x,y\n",
    );
    for period in 1..=4 {
        for (minute, (team, shooter, location)) in (0..12).rev().zip(shots.iter().cycle()) {
            csv += &format!(
                "{lineups},{period},{minute}:10,{team},shot,,,{shooter},2,,made,jump,{location}\n"
            );
        }
    }
    csv
}

#[test]
fn replaces_synthetic_ids_when_reference_data_is_ingested() {
    let mut sandbox = StoreSandbox::new();
    sandbox.settings.identities.push(NameAlias {
        names: vec!["Jo Vale".into()],
        team: None,
        seasons: None,
        id: PlayerId(1897),
    });
    sandbox.write_file("20061101.AWYHOM.csv", build_name_only_csv());
    sandbox.ingest_files("20061101.AWYHOM.csv");
    let game = sandbox.load_games().remove(0);
    assert_eq!(game.header.id.as_str(), "20061101.AWYHOM");
    assert_eq!(game.header.status, AuditStatus::Repaired);
    assert_eq!(game.header.score.home, 80);
    let league_ids = game
        .players
        .iter()
        .map(|player| player.id.0)
        .filter(|&id| id > 0);
    assert_eq!(Vec::from_iter(league_ids), [1897]);

    sandbox.write_file(
        "log.csv",
        "GAME_ID,GAME_DATE,MATCHUP,PTS,FG3M\n\
         20600009,2006-11-01,HOM vs. AWY,81,17\n\
         20600009,2006-11-01,AWY @ HOM,32,0\n",
    );
    sandbox.write_file(
        "players.csv",
        "player_id,player,birth_date\n7,Ike Sedge,1980-01-01\n8,Ike Sedge,1950-01-01\n",
    );
    sandbox.ingest_files("log.csv players.csv");
    let games = sandbox.load_games();
    assert_eq!(games.len(), 1);
    assert_eq!(games[0].header.id.as_str(), "0020600009");
    assert_eq!(games[0].header.points_lost, 0);
    assert!(games[0].stints[0].players.home.contains(&PlayerId(7)));
    let players = sandbox.open_reader().load_players().unwrap();
    assert_eq!(players.iter().filter(|player| player.id.0 < 0).count(), 8);
}

#[test]
fn maps_synthetic_id_by_score_or_adjacent_date() {
    // The file has no running score, and its plays sum to 64-32.
    for (rows, expected_id) in [
        ("20600009,2006-11-02,HOM,AWY,64,32", "0020600009"),
        ("20600009,2006-10-31,HOM,AWY,,", "0020600009"),
        (
            "20600008,2006-11-01,HOM,AWY,90,80\n20600009,2006-11-02,HOM,AWY,64,32",
            "0020600009",
        ),
        ("20600009,2006-11-02,HOM,AWY,90,80", "20061101.AWYHOM"),
        ("20600009,2006-12-01,HOM,AWY,64,32", "20061101.AWYHOM"),
    ] {
        let sandbox = StoreSandbox::new();
        sandbox.write_file(
            "20061101.AWYHOM.csv",
            build_name_only_csv().replace("25,31", "25,15"),
        );
        sandbox.write_file(
            "list.csv",
            format!("game_id,date,home,away,home_points,away_points\n{rows}\n"),
        );
        sandbox.ingest_files("20061101.AWYHOM.csv list.csv");
        let ids = Vec::from_iter(
            sandbox
                .load_games()
                .iter()
                .map(|game| game.header.id.to_string()),
        );
        assert_eq!(ids, [expected_id], "{rows}");
    }
}
