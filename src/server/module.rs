//! Finds the WebAssembly module that `src/wasm/build.sh` makes, for a published page to hold.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Error;

/// Its name has the version in it, because the page and the module must be of one release.
const NAME: &str = concat!("sower-", env!("CARGO_PKG_VERSION"), ".wasm.gz");
/// Names the static folder, if it is not in its usual place.
const VARIABLE: &str = "SOWER_STATIC";
const BYTES: u64 = 64 << 20;

/// The module in base 64, or an error that says how to build it.
pub fn in_base64() -> Result<String, Error> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let chosen = std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let path = chosen.clone().unwrap_or_else(|| source.join("target").join("static")).join(NAME);
    let is_fit = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= BYTES);
    let bytes = is_fit.then(|| std::fs::read(&path).ok()).flatten().filter(|bytes| bytes.starts_with(b"\x1F\x8B"));
    bytes.map(|bytes| BASE64_STANDARD.encode(bytes)).ok_or_else(|| {
        let script = source.join("src").join("wasm").join("build.sh");
        let folder = chosen.map_or(String::new(), |folder| format!(" \"{}\"", folder.display()));
        let command = match script.is_file() {
            true => format!("sh \"{}\"{folder}", script.display()),
            false => format!(
                "sh src/wasm/build.sh{folder}\nin a copy of Sower's source, and set {VARIABLE} to the folder that it makes"
            ),
        };
        Error::File(format!(
            "a published page needs Sower built as WebAssembly, which is not at {}. To build it, run\n  \
             rustup target add wasm32-unknown-unknown\n  {command}",
            path.display()
        ))
    })
}
