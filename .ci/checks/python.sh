#!/usr/bin/env bash
# Installs the Python package from a git URL and from its source package, and tests each away from the checkout.
set -euo pipefail

project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A debug build is enough to show that nothing is missing, and is much quicker.
export CARGO_TARGET_DIR="$project/target/pip" MATURIN_PEP517_ARGS="--profile dev"

target/python/bin/pip install --quiet maturin
target/python/bin/maturin sdist --out "$scratch" > /dev/null
cargo clippy --quiet --no-default-features --features python -- -D warnings

cd "$scratch"
python3 -m venv from-git
from-git/bin/pip install --quiet "git+file://$project@$(git -C "$project" rev-parse HEAD)" pytest
from-git/bin/pytest --quiet -p no:cacheprovider "$project"/tests/python/test_{games,studies}.py

python3 -m venv from-source
from-source/bin/pip install --quiet "$(echo sower-*.tar.gz)[pettingzoo]" pytest ruff mypy
from-source/bin/pytest --quiet -p no:cacheprovider "$project/tests/python"
from-source/bin/ruff check --no-cache "$project/src/python"
from-source/bin/mypy --strict --follow-untyped-imports "$project/src/python/sower"
from-source/bin/python -m mypy.stubtest sower._native
