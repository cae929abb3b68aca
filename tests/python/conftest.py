import json
import os
import subprocess
from pathlib import Path

import pytest

SOWER = Path(os.environ.get("SOWER", Path(__file__).parents[2] / "target/debug/sower")).resolve()


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("PATH", f"{SOWER.parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def command():
    """Runs the `sower` command, and gives its JSON."""
    return lambda words: json.loads(
        subprocess.run([SOWER, *words.split(), "--json"], capture_output=True, check=False).stdout
    )
