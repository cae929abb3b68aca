"""Runs the manual's pages on Python. `tests/docs.rs` says how a `console` block is read."""

import doctest
import os
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["bots.md", "python.md"])
def test_each_block_does_what_the_page_shows(page, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    session, commands = "", 0
    for block in (DOCS / page).read_text(encoding="utf-8").split("\n```")[1::2]:
        info, _, body = block.partition("\n")
        if info.startswith("python name="):
            Path(info.partition("=")[2]).write_text(body + "\n")
        elif info == "pycon":
            session += body + "\n\n"
        elif info == "console needs=python":
            command, *shown = body.removeprefix("$ ").splitlines()
            printed = subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stdout
            lines = iter(printed.splitlines())
            assert all(line in lines for line in shown if line != "…"), printed
            commands += 1
    examples = doctest.DocTestParser().get_doctest(session, {}, page, page, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
    assert commands > 0
