//! The requests that the page can make.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Reply, Workbench, answers, cards, contrast, copies, editing, exports, inspection, publish, snapshots, studies,
    table, uploads,
};

#[derive(Deserialize)]
struct EmptyRequest {}

#[derive(Deserialize)]
struct ReadRequest {
    game: String,
}

#[derive(Deserialize)]
struct SaveRequest {
    game: String,
    text: String,
    /// The version to replace, or `None` for a new file.
    version: Option<String>,
}

/// How long a front end lets a request run before it cancels its progress. A study has no such limit.
pub fn time_allowed(name: &str) -> Duration {
    Duration::from_secs(if name == "learn" { 600 } else { 20 })
}

impl Workbench<'_> {
    pub fn answer(&self, name: &str, request: Value) -> Reply<Value> {
        match name {
            "greet" => self.with(request, |bench, EmptyRequest {}| Ok(bench.storage.greeting())),
            "catalogue" => self.with(request, |bench, EmptyRequest {}| Ok(cards::all(bench))),
            "pictures" => self.with(request, cards::pictures),
            "read" => self.with(request, |bench, ReadRequest { game }| bench.stored(game)),
            "save" => self
                .with(request, |bench, SaveRequest { game, text, version }| bench.save(game, text, version.as_deref())),
            "save-as" => self.with(request, copies::save_as),
            "begin" => self.with(request, copies::begin),
            "portable" => self.with(request, copies::portable),
            "publish" => self.with(request, publish::answer),
            "inspect" => self.with(request, inspection::inspect),
            "try-examples" => self.with(request, inspection::try_examples),
            "complete" => self.with(request, editing::complete),
            "write-answer" => self.with(request, answers::write),
            "explain" => self.with(request, inspection::explain),
            "play" => self.with(request, table::play),
            "read-position" => self.with(request, table::read_position),
            "learn" => self.with(request, table::learn),
            "think" => self.with(request, table::think),
            "contrast" => self.with(request, contrast::first_difference),
            "quick-diff" => self.with(request, studies::quick_diff),
            "sheet" => self.with(request, exports::sheet),
            "figure" => self.with(request, exports::figure),
            "example" => self.with(request, exports::example),
            "write-record" => self.with(request, exports::write_record),
            "read-ruleset" => self.with(request, uploads::read_ruleset),
            "read-record" => self.with(request, uploads::read_record),
            "read-evidence" => self.with(request, uploads::read_evidence),
            "audit" => self.with(request, studies::audit),
            "simulate" => self.with(request, studies::simulate),
            "diff" => self.with(request, studies::diff),
            "fit" => self.with(request, studies::fit),
            "collate" => self.with(request, studies::collate),
            "similar" => self.with(request, studies::similar),
            "balance" => self.with(request, studies::balance),
            "read-snapshot" => self.with(request, snapshots::read),
            "review-snapshot" => self.with(request, snapshots::review),
            "accept-snapshot" => self.with(request, snapshots::accept),
            "import-snapshot" => self.with(request, snapshots::import),
            _ => Err("there is no such request; reload the page".into()),
        }
    }

    fn with<In: DeserializeOwned, Out: Serialize>(
        &self,
        request: Value,
        answer: impl FnOnce(&Self, &In) -> Reply<Out>,
    ) -> Reply<Value> {
        let request = serde_json::from_value(request).map_err(|cause| format!("the request is malformed: {cause}"))?;
        Ok(serde_json::to_value(answer(self, &request)?)?)
    }
}
