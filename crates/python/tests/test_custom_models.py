"""Design matrices, priors, external ratings and user functions."""

import datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse

import onfloor

SEASON = "1996-97"


@pytest.fixture(scope="module")
def prior(store):
    players = store.design(seasons=SEASON).players
    offense, defense = np.random.default_rng(1).normal(0, 2, (2, len(players)))
    return players.select("player_id", offense=offense, defense=defense)


@pytest.mark.parametrize("target", ["points", "rebounding"])
def test_ridge_with_prior_matches_numpy_solution(store, prior, target):
    design = store.design(seasons=SEASON, target=target)
    fit = store.fit("ridge", seasons=SEASON, prior=prior, target=target)
    assert set(np.diff(design.X.indptr)) == {10} and design.X.has_canonical_format
    matrix = sparse.hstack([design.X, np.c_[design.home, ~design.home] * 1.0]).tocsr()
    penalties = np.r_[np.full(design.X.shape[1], fit.summary.filter(figure="penalty")["value"].item()), 0, 0]
    means = np.r_[prior["offense"], prior["defense"], 0, 0]
    weighted = matrix.T.multiply(design.weights)
    solved = np.linalg.solve(
        (weighted @ matrix).toarray() + np.diag(penalties), weighted @ design.y + penalties * means
    )
    ratings = fit.ratings.sort("player_id")
    assert np.abs(np.r_[ratings["offense"], ratings["defense"]] - solved[:-2]).max() < 1e-6


def test_hier_with_prior_matches_ridge_at_implied_penalty(store):
    prior = store.fit("forecast", seasons="1997-98").ratings
    hier = store.fit("hier", seasons=SEASON, prior=prior)
    statistics = dict(hier.summary.select("figure", "value").iter_rows())
    penalty = 2e4 * statistics["sigma_y"] ** 2 / (statistics["sigma_offense"] ** 2 + statistics["sigma_defense"] ** 2)
    ridge = onfloor.Store(store.path, set={"ridge.penalties": [penalty]}).fit("ridge", seasons=SEASON, prior=prior)
    nets = [fit.ratings.sort("player_id")["net"].to_numpy() for fit in (hier, ridge, store.fit("hier", seasons=SEASON))]
    assert np.std(nets[0] - nets[1]) < 0.15 < 0.5 < np.std(nets[0] - nets[2])


def test_prior_is_identical_from_any_frame_or_file(store, prior, tmp_path, run_cli):
    prior.write_parquet(tmp_path / "prior.parquet")
    by_name = prior.join(store.table("players"), on="player_id").select("player", "offense", "defense")
    expected = store.fit("ridge", seasons=SEASON, prior=prior).ratings
    pandas = prior.to_pandas()
    for prior_table in (
        pandas,
        pandas.set_index("player_id"),
        prior.to_arrow(),
        prior.lazy(),
        by_name,
        tmp_path / "prior.parquet",
    ):
        assert_frame_equal(store.fit("ridge", seasons=SEASON, prior=prior_table).ratings, expected)
    cli_ratings = run_cli(store, "fit", "--model=ridge", "--seasons", SEASON, "--prior", tmp_path / "prior.parquet")
    assert np.allclose(cli_ratings["net"].cast(float), expected["net"])
    assert not expected.equals(store.fit("ridge", seasons=SEASON).ratings)


def test_rejects_prior_from_fitted_season(store, prior):
    with pytest.raises(onfloor.InputError, match="no rating of 1995-96 or earlier"):
        store.fit("ridge", to="1997-01-15", prior=prior.with_columns(season=pl.lit(SEASON)))


def test_frame_ingest_matches_file_ingest(raw_directory, store, tmp_path):
    plays = pl.read_csv(raw_directory / f"playbyplayv2_{SEASON}.csv", infer_schema_length=None).filter(
        pl.col("GAME_ID") <= 29600050
    )
    expected = store.table("stints").filter(pl.col("game_id") <= "0029600050").drop("known")
    for index, frame in enumerate([plays, plays.to_pandas(), plays.to_arrow()]):
        frame_store = onfloor.Store(tmp_path / str(index))
        frame_store.ingest([frame, raw_directory / f"player_log_{SEASON}.csv"])
        assert_frame_equal(frame_store.table("stints").drop("known"), expected)
        frame_store.verify()


@pytest.mark.parametrize("options", [{}, {"protocol": "all"}, {"protocol": "all", "split": "01-15"}])
def test_function_score_matches_wrapped_model(store, options):
    scores = store.evaluate({"mine": lambda past: past.fit("ridge"), "theirs": "ridge"}, baseline="theirs", **options)
    differences = scores.filter(model="mine", measure="net")["rmse_diff"]
    # Under `known` a built-in model predicts about its own intercept, and external ratings about the league's rates.
    assert len(differences) == 2 and differences.abs().max() < (1e-9 if options else 0.05)


@pytest.mark.parametrize(
    ("options", "expected_call_count"), [({}, 1), ({"split": "01-15"}, 1), ({"protocol": "daily", "every": 60}, 3)]
)
def test_function_cannot_read_past_cutoff(store, options, expected_call_count):
    cutoffs = []

    def rate_players(past):
        games = past.table("games")
        cutoffs.append(games["date"].max())
        for name in set(past.tables()) - {"players", "rosters"}:
            assert set(past.table(name)["game_id"]) <= set(games["game_id"])
        assert "1997-98" not in past.table("rosters")["season"]
        assert (
            past.history(to="2000-01-01")["date"].max()
            == past.fit("forecast").ratings["last_played"].max()
            == cutoffs[-1]
        )
        assert len(past.design(seasons="1996-97..1997-98" if len(games) > 1230 else SEASON).games) == len(games)
        forbidden_calls = [past.sources, past.verify, past.rules, lambda: past.path, lambda: past.sql("select 1")]
        forbidden_calls += [
            lambda: past.ingest("x"),
            lambda: past.forget(SEASON),
            lambda: past.audit(game="0029701230"),
            past.publish,
        ]
        for call in forbidden_calls:
            with pytest.raises(onfloor.WrongCallError, match="read-only"):
                call()
        for call in (
            lambda: past.plot_game("0029701230"),
            lambda: past.predict(date=cutoffs[-1] + datetime.timedelta(2)),
        ):
            with pytest.raises(onfloor.NoDataError):
                call()
        return past.fit("ridge").ratings

    games = store.evaluate([rate_players], report="games", **{"protocol": "all"} | options)
    assert (
        len(cutoffs) == expected_call_count and cutoffs[0] < games["date"].min() and cutoffs[-1] < games["date"].max()
    )


def test_external_ratings_work_in_lineups_matchup_and_predict(store, tmp_path, run_cli):
    ratings = store.fit("ridge").ratings.select("player_id", "offense", "defense")
    path = tmp_path / "ratings.csv"
    ratings.write_csv(path)
    priors = [
        store.lineups(team="ASH", sort="minutes", **options)["prior"]
        for options in ({"ratings": ratings}, {"model": "ridge"})
    ]
    assert np.allclose(*priors) and np.allclose(
        priors[0], run_cli(store, "lineups", "--team=ASH", "--sort=minutes", "--ratings", path)["prior"].cast(float)
    )
    (first, *first_ratings), (other, *other_ratings) = ratings.head(2).rows()
    assert store.matchup(first, other, ratings=ratings)["margin"].item() == pytest.approx(
        sum(first_ratings) - sum(other_ratings)
    )
    assert float(
        run_cli(store, "matchup", first, other, "--ratings", f"mine={path}")["margin"].item()
    ) == pytest.approx(sum(first_ratings) - sum(other_ratings))

    game = {"home": "ASH", "away": "BIR"}
    assert_frame_equal(store.predict(**game, ratings=store.fit("forecast")), store.predict(**game))
    margin = store.predict(**game, ratings=ratings)["margin"].item()
    assert margin != store.predict(**game)["margin"].item()
    assert float(
        run_cli(store, "predict", "--home=ASH", "--away=BIR", "--ratings", path)["margin"].item()
    ) == pytest.approx(margin)
