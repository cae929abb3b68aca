#!/bin/sh
# Builds the workbench as a folder of static files, with Sower in it as WebAssembly.
#
#   sh src/wasm/build.sh [FOLDER]      FOLDER is target/static unless it is given
#
# It needs Rust's WebAssembly target. To use a toolchain that is not on the PATH, set WASM_TOOLCHAIN
# to the folder that holds its bin/cargo.
set -eu

source=$(cd "$(dirname "$0")/../.." && pwd)
folder=${1:-$source/target/static}
target=wasm32-unknown-unknown
[ -z "${WASM_TOOLCHAIN:-}" ] || PATH=$WASM_TOOLCHAIN/bin:$PATH

if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
  echo "error: Rust's WebAssembly target is not installed; run \`rustup target add $target\`" >&2
  exit 2
fi
if [ -d "$folder" ] && [ -n "$(ls -A "$folder")" ] && ! grep -qs sower-module "$folder/index.html"; then
  echo "error: $folder holds other files; name a new or empty folder" >&2
  exit 2
fi

# The searches recurse, so the stack is as large as a program's. Sowing uses vector instructions.
# Paths are shortened so that a published page does not give away the name of its maker's home folder.
flags="['-Ctarget-feature=+simd128', '-Clink-arg=-zstack-size=8388608', '''--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo''']"
# Cargo would use either of these in place of those flags.
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS
cargo rustc --manifest-path "$source/Cargo.toml" --target-dir "$source/target/wasm" --locked \
  --lib --crate-type cdylib --no-default-features --features wasm \
  --target $target --profile wasm --config "target.$target.rustflags=$flags"

module=sower-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$source/Cargo.toml" | head -n 1).wasm.gz
mkdir -p "$folder"
cp -R "$source/src/workbench/page/." "$folder"
sed "s/name=\"sower-module\" content=\"\"/name=\"sower-module\" content=\"$module\"/" \
  "$source/src/workbench/page/index.html" > "$folder/index.html"
gzip -9 -n < "$source/target/wasm/$target/wasm/sower.wasm" > "$folder/$module"
echo "The static workbench is in $folder"
