//! The memory that a game keeps between moves, so that playing and taking back need not allocate.

use std::fmt;
use std::sync::Arc;

use super::Played;
use crate::Ruleset;
use crate::compile::Compiled;
use crate::engine::Interpreter;

self_cell::self_cell!(
    struct OwnInterpreter {
        owner: Arc<Compiled>,
        #[not_covariant]
        dependent: Interpreter,
    }
);

/// A copy of a game begins with none.
#[derive(Default)]
pub struct Buffers {
    interpreter: Option<OwnInterpreter>,
    /// Moves that have been taken back.
    pub(super) spare: Vec<Played>,
}

impl Buffers {
    pub(super) fn with_interpreter(&mut self, ruleset: &Ruleset, work: impl FnOnce(&mut Interpreter)) {
        self.interpreter.take_if(|kept| !Arc::ptr_eq(kept.borrow_owner(), &ruleset.compiled));
        let new = || OwnInterpreter::new(ruleset.compiled.clone(), |compiled| Interpreter::new(&compiled.rules));
        self.interpreter.get_or_insert_with(new).with_dependent_mut(|_, interpreter| {
            interpreter.work_limit = ruleset.work_limit;
            work(interpreter);
            interpreter.rest();
        });
    }
}

impl Clone for Buffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Buffers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Buffers")
    }
}
