"""Worker processes and pickling."""

import copy
import multiprocessing
import os
import pickle
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import onfloor

# Only a worker that hangs reaches it.
TIMEOUT_SECONDS = 120


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


# Python and polars both warn about a fork once polars has threads.
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("method", [name for name in multiprocessing.get_all_start_methods() if name != "forkserver"])
def test_worker_process_fits_after_parent_has(store, method):
    uncached_store = onfloor.Store(store.path, no_cache=True)
    # This starts the threads of polars too.
    prior = store.table("players").select("player_id", net=pl.col("player_id") % 3).sort("net")
    keywords = {"prior": prior, "to": "1996-11-30"}
    expected = uncached_store.fit("ridge", **keywords)
    with multiprocessing.get_context(method).Pool(1) as pool:
        fit = pool.apply_async(uncached_store.fit, ("ridge",), keywords).get(TIMEOUT_SECONDS)
        games = pool.apply_async(uncached_store.table, ("games",)).get(TIMEOUT_SECONDS)
        count = pool.apply_async(uncached_store.sql, ("select count(*) from games",)).get(TIMEOUT_SECONDS)
        with pytest.raises(onfloor.InputError, match="nothing"):
            pool.apply_async(uncached_store.sql, ("select nothing from games",)).get(TIMEOUT_SECONDS)
    assert count.item() == len(games)
    assert_frame_equal(fit.ratings, expected.ratings)
    assert_frame_equal(games, store.table("games"))


def test_user_function_runs_commands_with_one_thread(store):
    script = "import sys, onfloor; onfloor.Store(sys.argv[1]).evaluate({'mine': lambda past: past.fit('ridge')})"
    environment = os.environ | {"RAYON_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", script, store.path], env=environment, check=True, timeout=TIMEOUT_SECONDS)


def test_pickled_store_retains_settings_without_their_files(store, tmp_path, monkeypatch):
    paths = [tmp_path / "settings.toml", tmp_path / "empty.toml"]
    paths[0].write_text("[sampling]\nchains = 4\ndraws = 50\n")
    paths[1].write_text("")
    original = onfloor.Store(store.path, config=paths, set={"sampling.draws": 60})
    paths[0].write_text("[sampling]\nchains = 12\n")
    monkeypatch.setenv("ONFLOOR_CONFIG", str(paths[0]))
    for duplicate in round_trip(round_trip(original)), copy.deepcopy(original):
        assert duplicate.path == original.path and duplicate.config() == original.config()
        assert "chains = 4" in duplicate.config() and "draws = 60" in duplicate.config()


def test_pickled_store_retains_no_cache(store_copy):
    cache_files = set(store_copy.path.glob("cache/*.fit"))
    round_trip(onfloor.Store(store_copy.path, no_cache=True)).fit("ridge", to="1996-11-20")
    assert set(store_copy.path.glob("cache/*.fit")) == cache_files


@pytest.mark.parametrize("model", ["hier", "ridge"])
def test_pickled_fit_has_same_tables_and_draws(store_copy, model):
    prior = store_copy.table("players").select("player_id", net=pl.col("player_id") % 3)
    # The second fit comes from the cache, so it recomputes its draws.
    for _ in range(2):
        fit = store_copy.fit(model, prior=prior, top=5, seed=3, to="1996-11-30", garbage_time=False)
        duplicate = round_trip(round_trip(fit))
        for name in "ratings", "summary", "diagnostics":
            assert_frame_equal(getattr(duplicate, name), getattr(fit, name))
        assert_frame_equal(duplicate.draws(), fit.draws())
        assert repr(duplicate) == repr(fit) and duplicate.plot().svg == fit.plot().svg


def test_pickle_cannot_expose_games_after_cutoff(store):
    def fit_past(past):
        with pytest.raises(onfloor.WrongCallError, match="cannot be pickled"):
            pickle.dumps(past)
        pickled_fit = pickle.dumps(past.fit("ridge"))
        assert bytes(store.path) not in pickled_fit
        return pickle.loads(pickled_fit)

    store.evaluate([fit_past])
