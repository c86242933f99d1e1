"""Checks fresh installations, the example notebook and the Python package's ridge prior on real seasons."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from scipy import sparse

import onfloor
from checks.context import CheckContext, quick
from common.cli import REPOSITORY_ROOT, run_command
from common.mock_server import MockServer

SMOKE_TEST_SCRIPT = """
import sys, onfloor
store = onfloor.Store("from-python")
store.ingest(sys.argv[1])
print(store.fit("hier", seasons="2022-23").ratings["player"][0])
"""


def assert_pip_install_works(context: CheckContext, name: str, requirement: str, search_path: str) -> None:
    """Installs `requirement` into a new virtual environment with `search_path` as PATH, and fits a season."""
    directory = context.temp_directory / name
    season_path = str(context.get_v2_path(2022))
    subprocess.run([sys.executable, "-m", "venv", directory], check=True)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment["PATH"] = f"{directory}/bin:{search_path}"

    def run_in_environment(*command: str) -> str:
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
        assert process.returncode == 0, process.stderr
        return process.stdout

    run_in_environment("pip", "install", "--quiet", requirement)
    run_in_environment("onfloor", "ingest", season_path)
    assert "Joki" in run_in_environment("python", "-c", SMOKE_TEST_SCRIPT, season_path)
    assert "Joki" in run_in_environment("onfloor", "fit", "--top=1")


def assert_binary_install_works(context: CheckContext, name: str, *install_command: str) -> None:
    directory = context.temp_directory / name
    run_command([*install_command, "--root", str(directory)])
    binary_path = str(directory / "bin/onfloor")
    store_option = f"--store={directory}/store"
    run_command([binary_path, "demo", "--out", str(directory / "demo")])
    run_command([binary_path, "ingest", str(context.get_v2_path(2022)), store_option])
    assert "Joki" in run_command([binary_path, "fit", "--top=1", store_option]).stdout


def check_wheel_installs_without_rust(context: CheckContext) -> None:
    (wheel_path,) = (REPOSITORY_ROOT / "dist").glob("onfloor-*.whl")
    directories = [directory for directory in os.environ["PATH"].split(":") if not Path(directory, "cargo").exists()]
    assert_pip_install_works(context, "from-wheel", str(wheel_path), ":".join(directories))


def check_installs_from_source(context: CheckContext) -> None:
    url = REPOSITORY_ROOT.as_uri()
    assert_pip_install_works(context, "from-git", f"git+{url}", os.environ["PATH"])
    assert_binary_install_works(context, "binary-from-git", "cargo", "install", "--locked", "--git", url, "onfloor")
    assert_binary_install_works(context, "binary-from-crates", str(REPOSITORY_ROOT / "scripts/install-crates"))


def check_example_notebook_runs(context: CheckContext) -> None:
    server = MockServer(context.data_directory)
    for start_year in 2020, 2021, 2022:
        server.serve_archive(start_year)
    directory = context.temp_directory / "notebook"
    directory.mkdir()
    (directory / "mock.toml").write_text(server.settings_toml)
    notebook = nbformat.read(REPOSITORY_ROOT / "examples/own_model.ipynb", as_version=4)
    client = NotebookClient(notebook, resources={"metadata": {"path": directory}})
    client.execute(env=os.environ | {"ONFLOOR_CONFIG": str(directory / "mock.toml")})
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    (scores,) = (output["text/plain"] for output in outputs if "rmse_diff" in output.get("text/plain", ""))
    print(scores)
    assert sum("image/svg+xml" in output for output in outputs) == 3 and "fit_box_score_ridge" in scores


@quick
def check_ridge_with_prior_matches_numpy(context: CheckContext) -> None:
    store = onfloor.Store(context.full_store.path)
    prior = store.fit("forecast", seasons="2021-22").ratings
    design = store.design(seasons="2022-23")
    fit = store.fit("ridge", seasons="2022-23", prior=prior)
    prior_means = design.players.join(prior, on="player_id", how="left", maintain_order="left").fill_null(0)
    matrix = sparse.hstack([design.X, np.c_[design.home, ~design.home] * 1.0]).tocsr()
    penalties = np.r_[np.full(design.X.shape[1], fit.summary.filter(figure="penalty")["value"].item()), 0, 0]
    weighted_transpose = matrix.T.multiply(design.weights)
    rhs = weighted_transpose @ design.y + penalties * np.r_[prior_means["offense"], prior_means["defense"], 0, 0]
    expected = np.linalg.solve((weighted_transpose @ matrix).toarray() + np.diag(penalties), rhs)[:-2]
    ratings = fit.ratings.sort("player_id")
    max_difference = np.abs(np.r_[ratings["offense"], ratings["defense"]] - expected).max()
    print("maximum difference:", max_difference)
    assert max_difference < 1e-6


CHECKS = [
    check_wheel_installs_without_rust,
    check_installs_from_source,
    check_example_notebook_runs,
    check_ridge_with_prior_matches_numpy,
]
