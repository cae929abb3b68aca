#!/usr/bin/env bash
# Builds the static workbench, lints and type-checks the page, and uses it in headless Chromium and Firefox: served, static and published.
set -euo pipefail

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-liberation)
command -v firefox-esr >/dev/null || command -v firefox >/dev/null || missing+=(firefox-esr)
command -v npm >/dev/null || missing+=(npm)
if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${missing[@]}"
fi
npm ls --prefix tests/browser >/dev/null 2>&1 || npm ci --prefix tests/browser --no-audit --no-fund

# The static workbench needs Rust's WebAssembly target. Where rustup has none, conda-forge's Rust is used for that build.
if [[ -z ${WASM_TOOLCHAIN:-} && ! -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]; then
  export WASM_TOOLCHAIN=${XDG_CACHE_HOME:-$HOME/.cache}/sower/wasm
  [[ -x $WASM_TOOLCHAIN/bin/cargo ]] ||
    micromamba create -y -q -p "$WASM_TOOLCHAIN" -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
fi
sh src/wasm/build.sh

tools=tests/browser/node_modules/.bin
"$tools/prettier" --print-width 120 --check 'src/workbench/page/**/*.js' tests/browser/*.js
"$tools/eslint" --config tests/browser/eslint.config.js src/workbench/page tests/browser/*.js
"$tools/tsc" --checkJs --project tests/browser
node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.js
