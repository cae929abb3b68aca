#!/usr/bin/env bash
# Drives the language server from headless Neovim.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/sower/editor
if [ ! -x "$tools/bin/nvim" ] || [ ! -x "$tools/bin/selene" ]; then
  micromamba create -y -q -p "$tools" -c conda-forge 'nvim>=0.11' selene
fi
(cd tests/editor && "$tools/bin/selene" --no-summary neovim.lua)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$(realpath "$SOWER")" "$scratch/sower"
for encoding in utf-8 utf-16 utf-32; do
  PATH=$scratch:$PATH XDG_STATE_HOME=$scratch XDG_CACHE_HOME=$scratch \
    timeout 300 "$tools/bin/nvim" --clean -n --headless -l tests/editor/neovim.lua "$encoding"
done
