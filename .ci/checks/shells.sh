#!/usr/bin/env bash
# Uses the completion scripts in real shells, and lints the manual pages with mandoc.
set -euo pipefail

missing=()
for program in zsh fish elvish mandoc; do
  command -v "$program" >/dev/null || missing+=("$program")
done
[ -f /usr/share/bash-completion/bash_completion ] || missing+=(bash-completion)
if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${missing[@]}"
fi
tools=${XDG_CACHE_HOME:-$HOME/.cache}/sower/shells
[ -x "$tools/bin/pwsh" ] || micromamba create -y -q -p "$tools" -c conda-forge powershell

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$(realpath "$SOWER")" "$scratch/sower"
PATH=$scratch:$PATH

sower man --folder "$scratch/man"
mandoc -T lint -W warning "$scratch"/man/*.1

python3 tests/shells/press_tab.py

# Elvish has its `edit:` module only on a terminal, so this checks the syntax alone.
sower completions elvish > "$scratch/sower.elv"
{ elvish -compileonly -json "$scratch/sower.elv" || true; } | python3 -c '
import json, sys
errors = [error for error in json.load(sys.stdin) or [] if "$edit:" not in error["message"]]
sys.exit(errors or None)'
echo "elvish: the script parses"

# The advised line must work in a profile that has other statements before it.
{
  echo '$ErrorActionPreference = "Stop"'
  sower completions --help | grep 'sower completions powershell'
  echo '(TabExpansion2 "sower perf" 10).CompletionMatches.CompletionText'
} > "$scratch/profile.ps1"
completed=$(POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off \
  micromamba run -p "$tools" pwsh -NoProfile -File "$scratch/profile.ps1")
[ "$completed" = perft ]
echo "PowerShell: the profile line works"
