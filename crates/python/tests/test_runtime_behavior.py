"""Exceptions, warnings, signals, progress and notebook display."""

import _thread
import inspect
import signal
import threading
import time
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import onfloor
from onfloor import InputError, NoDataError, WrongCallError

INVALID_CALLS = [
    (lambda store: store.fit(3), TypeError, "model"),
    (lambda store: store.fit("hire"), WrongCallError, "did you mean `hier`"),
    (lambda store: store.fit(seasons=2.5), TypeError, "seasons must be"),
    (lambda store: store.fit(seasons="soon"), WrongCallError, "seasons: "),
    (lambda store: store.fit(seasons="2005-06"), NoDataError, "no games of 2005-06"),
    (lambda store: store.fit(season="1996-97"), TypeError, "unexpected keyword argument 'season'"),
    (lambda store: store.fit(sort="best"), WrongCallError, "one of net, net_low"),
    (lambda store: store.fit("ridge", prior=[1, 2]), TypeError, "prior must be a path or a frame"),
    (
        lambda store: store.fit("ridge", prior=pl.DataFrame({"player_id": [9000004]})),
        InputError,
        "prior.*net is missing",
    ),
    (
        lambda store: store.fit("ridge", prior=pl.DataFrame({"player_id": [9000004], "net": ["a"]})),
        InputError,
        "not a number",
    ),
    (lambda store: store.fit("ridge", prior=pl.DataFrame()), InputError, "prior"),
    (lambda store: store.fit("apm", prior=store.fit("ridge")), WrongCallError, "takes no prior"),
    (lambda store: store.fit("zero").to_arviz(), WrongCallError, "no intervals or draws"),
    (lambda store: store.player("Nobody Atall"), NoDataError, "no player"),
    (lambda store: store.lineups(size=6), WrongCallError, "at most five"),
    (lambda store: store.matchup([], []), WrongCallError, "one to five"),
    (lambda store: store.table("stint"), NoDataError, "did you mean `stints`"),
    (lambda store: store.sql("select nothing from stints"), InputError, "nothing"),
    (lambda store: store.evaluate(), WrongCallError, "nothing to score"),
    (lambda store: store.evaluate([3]), TypeError, "models must be"),
    (lambda store: store.evaluate({"mine": lambda past: None}), TypeError, "the result of mine must be"),
    (lambda store: store.evaluate({"mine": lambda past: past.table("games")}), InputError, "the result of mine"),
    (lambda store: store.evaluate({"mine": store.fit("ridge")}), InputError, "season is missing"),
    (lambda store: store.ingest(), WrongCallError, "expected one or more"),
    (lambda store: onfloor.Store(store.path, set={"sampling.chain": 2}), WrongCallError, "did you mean"),
    (lambda store: onfloor.plot_history(store.fit("ridge")), InputError, "missing the columns date"),
    (lambda store: onfloor.plot_history(store.history()), WrongCallError, "one to six"),
]


@pytest.mark.parametrize(("call", "expected_type", "pattern"), INVALID_CALLS)
def test_invalid_call_raises_specific_exception(store, call, expected_type, pattern):
    with pytest.raises(expected_type, match=pattern):
        call(store)


def test_messages_name_keywords_instead_of_options(store):
    with pytest.raises(WrongCallError, match='protocol="daily"') as raised:
        store.evaluate("ridge", rosters="played")
    assert "--" not in str(raised.value)


def test_user_function_exception_propagates(store):
    def divide_by_zero(past):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        store.evaluate([divide_by_zero])
    assert raised.traceback[-1].name == "divide_by_zero"


def test_partial_ingest_names_invalid_file_and_stores_valid_games(raw_directory, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    store = onfloor.Store(tmp_path / "store")
    with pytest.raises(InputError, match="notes.csv") as raised:
        store.ingest(tmp_path / "notes.csv", raw_directory / "playbyplayv2_1996-97.csv")
    assert raised.value.result["new"].sum() == len(store.table("games")) == 1230


def test_warnings_point_at_the_callers_line(store):
    prior = pl.DataFrame({"player_id": [9000004, 5], "net": [1.0, 2.0]})
    with pytest.warns(onfloor.OnfloorWarning, match="could not be matched: 5") as caught:
        store.fit("ridge", prior=prior)
    assert caught[0].filename == __file__


@pytest.fixture
def schedule_interrupt():
    """Schedules SIGINT after a delay. It installs the default handler, since background jobs ignore SIGINT."""
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, _thread.interrupt_main).start()
    signal.signal(signal.SIGINT, previous_handler)


def test_interrupt_cancels_nonconverging_fit(store, schedule_interrupt):
    """The timer thread can run only if the GIL is released."""
    nonconverging_store = onfloor.Store(
        store.path, set={"sampling.ess": 1e9, "sampling.draws": 20000, "sampling.most_draws": 20000}
    )
    schedule_interrupt(0.3)
    with pytest.raises(KeyboardInterrupt):
        nonconverging_store.fit("poisson")


def test_interrupt_leaves_store_consistent(raw_directory, store_copy, schedule_interrupt):
    store_copy.forget("1997-98")
    schedule_interrupt(0.1)
    with pytest.raises(KeyboardInterrupt):
        store_copy.ingest(raw_directory)
        time.sleep(5)
    store_copy.verify(repair=True)
    assert len(store_copy.table("games")) in (1230, 2460)
    store_copy.ingest(raw_directory)
    assert len(store_copy.table("games")) == 2460


def test_progress_is_shown_in_a_terminal(store, monkeypatch, capsys):
    monkeypatch.setattr("onfloor._console.is_interactive", lambda: True)
    onfloor.Store(store.path, set={"sampling.draws": 2000}, no_cache=True).fit("poisson")
    assert "fitting poisson" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("model", ["hier", "hier", "ridge"])
def test_arviz_draws_are_indexed_by_player(store, model):
    fit = store.fit(model, top=1)
    posterior = fit.to_arviz().posterior
    best = fit.ratings.row(0, named=True)
    draws = posterior["net"].sel(player=best["player"])
    assert draws["player_id"] == best["player_id"] and np.isclose(draws.mean(), best["net"], atol=1e-5)
    assert posterior.sizes["player"] == 390 and ("sigma_y" in posterior) == (model == "hier")


def test_fit_and_chart_reprs_escape_names(store_copy):
    best = store_copy.fit("ridge").ratings["player_id"][0]
    ratings = store_copy.fit("ridge").ratings.head(5).with_columns(player=pl.lit("<b>&"))
    charts = [onfloor.plot_ratings(ratings), store_copy.fit("ridge").plot(), store_copy.plot_game("0029700001")]
    charts += [
        onfloor.plot_history(store_copy.history(best)),
        onfloor.plot_comparison(store_copy.evaluate(["ridge", "zero"])),
    ]
    texts = ["".join(ElementTree.fromstring(chart._repr_svg_()).itertext()) for chart in charts]
    assert (
        "<b>&" in texts[0]
        and "zero" in texts[-1]
        and all(chart.title in text for chart, text in zip(charts, texts, strict=True))
    )
    fit = store_copy.fit("hier")
    assert fit._repr_html_().count("<tr>") == 11 and "R-hat" in repr(fit)


def test_everything_public_has_a_docstring():
    members = [getattr(onfloor, name) for name in onfloor.__all__]
    members += [
        value
        for public_class in (onfloor.Store, onfloor.Fit, onfloor.Chart)
        for name, value in vars(public_class).items()
        if name[0] != "_"
    ]
    assert [member for member in members if not inspect.getdoc(member)] == []
