//! The rulesets and snapshots that the user keeps in the browser. A worker cannot reach them, so each message brings those that it may need.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use crate::diagnostic::Source;
use crate::text::quoted;
use crate::workbench::{Greeting, Reply, Storage, paths};

#[derive(Deserialize)]
pub struct BrowserFiles {
    /// The text of each file, by its path.
    files: BTreeMap<String, String>,
    /// It is sent only with a request to publish.
    module: Option<String>,
    #[serde(skip)]
    written: RefCell<BTreeMap<String, String>>,
}

impl BrowserFiles {
    /// The files that have been created or replaced.
    pub fn written(&self) -> BTreeMap<String, String> {
        self.written.borrow().clone()
    }
}

impl Storage for BrowserFiles {
    fn greeting(&self) -> Greeting {
        Greeting::new("browser", None, None)
    }

    fn list(&self) -> Vec<String> {
        self.files.keys().filter(|path| paths::is_ruleset(path.as_ref())).cloned().collect()
    }

    fn read(&self, path: &str) -> Reply<Option<Source>> {
        Ok(self.written.borrow().get(path).or(self.files.get(path)).map(|text| Source::new(path, text.as_str())))
    }

    fn create(&self, path: &str, text: &str) -> Reply<()> {
        if self.read(path)?.is_some() {
            return Err(format!("cannot create {}: it exists already", quoted(path)).into());
        }
        self.written.borrow_mut().insert(path.into(), text.into());
        Ok(())
    }

    fn replace(&self, path: &str, rewrite: &dyn Fn(&Source) -> Reply<String>) -> Reply<()> {
        let old = self.read(path)?.ok_or_else(|| format!("{} is no longer in this browser", quoted(path)))?;
        self.written.borrow_mut().insert(path.into(), rewrite(&old)?);
        Ok(())
    }

    fn read_snapshot(&self, path: &str) -> Reply<Option<Source>> {
        self.read(path)
    }

    /// The page checks that no other tab has changed it.
    fn write_snapshot(&self, path: &str, _: Option<&str>, text: &str) -> Reply<()> {
        self.written.borrow_mut().insert(path.into(), text.into());
        Ok(())
    }

    fn module(&self) -> Reply<String> {
        self.module.clone().ok_or("the page did not send its WebAssembly module".into())
    }
}
