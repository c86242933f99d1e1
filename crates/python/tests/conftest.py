"""A simulated league, shared by every test."""

import io
import shutil
import subprocess
import sys

import polars as pl
import pytest

import onfloor

FAST_SAMPLING = {"sampling.draws": 100, "sampling.ess": 50, "sampling.r_hat": 1.2}


@pytest.fixture(scope="session")
def raw_directory(tmp_path_factory):
    """The raw files of 1996-97 and 1997-98."""
    directory = tmp_path_factory.mktemp("league")
    onfloor.Store(directory / "unused").demo(directory, years=2, raw_only=True)
    return directory / "raw"


@pytest.fixture(scope="session")
def store(raw_directory, tmp_path_factory):
    store = onfloor.Store(tmp_path_factory.mktemp("shared") / "store", set=FAST_SAMPLING)
    store.ingest(raw_directory)
    return store


@pytest.fixture
def store_copy(store, tmp_path):
    """A copy of `store` that a test may modify."""
    return onfloor.Store(shutil.copytree(store.path, tmp_path / "copy"), set=FAST_SAMPLING)


@pytest.fixture(scope="session")
def run_cli():
    """Runs the installed command on a store, and reads its CSV as text."""

    def run_and_read_csv(store, *arguments):
        options = [
            "--store",
            store.path,
            "--format",
            "csv",
            *(f"--set={key}={value}" for key, value in FAST_SAMPLING.items()),
        ]
        process = subprocess.run(
            [sys.executable, "-m", "onfloor", *map(str, [*arguments, *options])], capture_output=True
        )
        assert process.returncode == 0, process.stderr.decode()
        return pl.read_csv(io.BytesIO(process.stdout), infer_schema=False)

    return run_and_read_csv
