use std::{net::TcpListener, process::Stdio};

use onfloor_sim::{feeds, simulate_seasons};

use crate::support::CliSandbox;

#[test]
fn invalid_arguments_report_suggestions() {
    let seasons = simulate_seasons(1, 1, 4, 4);
    let sandbox = CliSandbox::from_seasons(&seasons);
    let name = &seasons[0].games[0].play_by_play.participants[0].name;
    sandbox
        .run_command("fit --modle hier")
        .assert_failure(2, &["--model"]);
    sandbox
        .run_command("fit --model heir")
        .assert_failure(2, &["similar value exists: 'hier'"]);
    sandbox
        .run_command("fit --seasons 2020-22")
        .assert_failure(2, &["did you mean 2020-21?"]);
    sandbox
        .run_command("fit --seasons 2019-20")
        .assert_failure(1, &["its seasons: 2020-21"]);
    sandbox
        .run_command("fit --set sampling.chanis=4")
        .assert_failure(2, &["did you mean `chains`?"]);
    sandbox
        .run_command("fit --set chains=4")
        .assert_failure(2, &["did you mean `sampling.chains`?"]);
    sandbox
        .run_command("fit --set sampling.chains=1")
        .assert_failure(2, &["from 2 to 64"]);
    sandbox
        .run_command("fit --model poisson --target shooting")
        .assert_failure(2, &["rates only points"]);
    sandbox
        .run_command("fit --model rosenbaum --set rosenbaum.reference_minutes=60 --sort defense")
        .assert_failure(2, &["only net ratings"]);
    sandbox
        .run_command("matchup -12,-34 --seasons 2020-21 -56,-78")
        .assert_failure(1, &["-12"]);
    sandbox
        .run_command("matchup a b --hoem")
        .assert_failure(2, &["--home"]);
    sandbox
        .run_command(&format!("player {}x", name.replace(' ', "·")))
        .assert_failure(1, &[&format!("did you mean `{name}`?")]);
    sandbox
        .run_command("fit --store nonexistent")
        .assert_failure(1, &["there is no store at nonexistent"]);
    sandbox.write_file("windows.toml", "\u{feff}[ridge]\r\npenalties = 3000\r\n");
    assert_eq!(
        sandbox.query_rows("fit --model ridge --config windows.toml --report summary")[1]["value"],
        3000
    );
}

#[test]
fn broken_pipe_exits_without_error() {
    let sandbox = CliSandbox::from_seasons(&simulate_seasons(1, 1, 4, 20));
    let mut child = sandbox
        .build_command("lineups --format csv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
        "{output:?}"
    );
}

#[test]
fn sql_runs_query_or_names_missing_feature() {
    let sandbox = CliSandbox::from_seasons(&simulate_seasons(1, 2, 2, 2));
    let query = "select g.season, sum(s.home_points) as points, max(g.date) as day \
                 from stints s join games g on s.game_id = g.game_id \
                 group by g.season order by season";
    let query = format!("sql {}", query.replace(' ', "·"));
    if !cfg!(feature = "sql") {
        sandbox
            .run_command(&query)
            .assert_failure(1, &["--features sql"]);
        return;
    }
    let rows = sandbox.query_rows(&query);
    let games = sandbox.load_games();
    assert_eq!(rows[1]["season"], "2021-22");
    assert_eq!(
        rows[1]["points"],
        games[2].header.score.home + games[3].header.score.home
    );
    assert_eq!(rows[1]["day"], games[3].header.date.unwrap().to_string());
    for table in [
        "events",
        "possessions",
        "player_games",
        "players",
        "rosters",
        "official_players",
    ] {
        assert_eq!(
            sandbox
                .query_rows(&format!("sql select·*·from·{table}·limit·3"))
                .len(),
            3,
            "{table}"
        );
    }
    sandbox
        .run_command("sql select·*·from·stnts")
        .assert_failure(1, &["The tables are: events, games"]);
}

#[test]
fn demo_runs_and_rejects_nonempty_directory() {
    let sandbox = CliSandbox::new();
    sandbox.write_file("existing/raw/notes.txt", "user content");
    sandbox
        .run_command("demo --out existing")
        .assert_failure(1, &["contains files that no demo wrote"]);
    sandbox
        .run_command("demo --years 2")
        .assert_success()
        .assert_contains(&[
            "simulated",
            "true_net",
            "rmse_diff",
            "onfloor refresh",
            "site/index.html",
        ]);
    assert!(
        sandbox
            .read_file("onfloor-demo/published/site/index.html")
            .contains("This league is simulated")
    );
    assert!(!sandbox.resolve_path("onfloor-store").exists());
}

#[test]
fn concurrent_ingests_store_every_game() {
    let sandbox = CliSandbox::new();
    let games = simulate_seasons(1, 1, 4, 4).remove(0).games;
    let mut writers = Vec::new();
    for (index, game) in games.iter().enumerate() {
        sandbox.write_file(
            &format!("{index}.csv"),
            feeds::to_v2_csv(std::slice::from_ref(game)).unwrap(),
        );
        let writer = sandbox
            .build_command(&format!("ingest {index}.csv"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        writers.push(writer);
    }
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(sandbox.load_games().len(), 8);
}

#[test]
fn maintenance_commands_set_exit_code() {
    let sandbox = CliSandbox::from_seasons(&simulate_seasons(1, 1, 2, 2));
    assert_eq!(sandbox.query_rows("sources").len(), 3);
    sandbox.run_command("verify").assert_success();
    sandbox.write_file(
        "onfloor-store/stints/season=2020-21/00220000.parquet",
        "truncated",
    );
    sandbox
        .run_command("verify")
        .assert_failure(1, &["00220000.parquet", "damaged"]);
    sandbox.run_command("verify --repair").assert_success();
    sandbox
        .run_command("ingest in --set rules.foul_limit=7")
        .assert_failure(2, &["onfloor rules --change"]);
    sandbox
        .run_command("forget in/plays_2020-21.cvs")
        .assert_failure(1, &["did you mean `in/plays_2020-21.csv`"]);
    sandbox.write_file("2020-21/list.csv", "game_id,date\n22000001,2020-10-25\n");
    sandbox.run_command("ingest 2020-21").assert_success();
    sandbox
        .run_command("forget 2020-21")
        .assert_failure(2, &["season=2020-21"]);
    sandbox
        .run_command("forget ./2020-21")
        .assert_success()
        .assert_contains(&["0 games left the store"]);
    sandbox
        .run_command("forget 0022000001")
        .assert_success()
        .assert_contains(&["1 game left the store", "in/plays_2020-21.csv"]);
}

#[test]
fn refresh_rejects_mirror_with_unsupported_scheme() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mirror = format!("ftp://{}", listener.local_addr().unwrap());
    CliSandbox::from_seasons(&simulate_seasons(1, 1, 2, 2))
        .run_command(&format!(
            "refresh --seasons 2020-21 --source cdn --mirror {mirror}"
        ))
        .assert_failure(2, &["not an http"]);
}
