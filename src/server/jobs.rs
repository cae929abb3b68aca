//! Studies that run on threads of their own while the page asks how far they are.
//!
//! The page names each job, so that it can ask about the same one after a reload.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Folder, STACK_BYTES};
use crate::study::Progress;
use crate::workbench::{Reply, Workbench, envelope};

const RUNNING: usize = 3;
/// The most jobs that are remembered, whether running or finished.
const KEPT: usize = 16;
/// A study that nobody has asked about for this long is stopped. A hidden tab asks once a minute.
const ABANDONED_AFTER: Duration = Duration::from_secs(90);

#[derive(Default)]
pub struct Jobs(Mutex<BTreeMap<String, Job>>);

struct Job {
    progress: Arc<Progress>,
    reply: Arc<OnceLock<Value>>,
    asked: Instant,
}

#[derive(Deserialize)]
struct JobRequest {
    id: String,
    /// What to run, if the job is not known.
    start: Option<Study>,
    #[serde(default)]
    cancel: bool,
}

#[derive(Deserialize)]
struct Study {
    name: String,
    request: Value,
}

impl Jobs {
    /// Reports on a job, after starting or cancelling it if that is asked.
    /// The report is `null` if the job is not known, or must wait for another to end.
    pub fn report(&self, folder: &Arc<Folder>, request: Value) -> Reply<Value> {
        let JobRequest { id, start, cancel } = serde_json::from_value(request)?;
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let has_room = jobs.values().filter(|job| job.reply.get().is_none()).count() < RUNNING;
        if let Some(study) = start.filter(|_| has_room && !jobs.contains_key(&id)) {
            let finished = jobs.iter().filter(|(_, job)| job.reply.get().is_some() && jobs.len() >= KEPT);
            if let Some(oldest) = finished.min_by_key(|(_, job)| job.asked).map(|(id, _)| id.clone()) {
                jobs.remove(&oldest);
            }
            jobs.insert(id.clone(), Job::start(folder.clone(), study)?);
        }
        let Some(job) = jobs.get_mut(&id) else { return Ok(Value::Null) };
        job.asked = Instant::now();
        if cancel && job.reply.get().is_none() {
            job.progress.cancel();
        }
        let (stage, done, total) = job.progress.read();
        let (reply, is_stopped) = (job.reply.get(), job.progress.is_cancelled());
        Ok(json!({ "stage": stage, "done": done, "total": total, "reply": reply, "is_stopped": is_stopped }))
    }

    /// Stops and forgets each job whose page has gone.
    pub fn drop_abandoned(&self) {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.retain(|_, job| {
            let is_abandoned = job.asked.elapsed() > ABANDONED_AFTER;
            if is_abandoned {
                job.progress.cancel();
            }
            !is_abandoned
        });
    }
}

impl Job {
    fn start(folder: Arc<Folder>, Study { name, request }: Study) -> Reply<Self> {
        let job = Self { progress: Arc::default(), reply: Arc::default(), asked: Instant::now() };
        let (progress, reply) = (job.progress.clone(), job.reply.clone());
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let study = || Workbench { storage: &*folder, progress: &progress }.answer(&name, request);
            let outcome = catch_unwind(AssertUnwindSafe(study));
            reply.get_or_init(|| {
                envelope(outcome.unwrap_or_else(|_| Err("a fault in Sower stopped this study".into())))
            });
        })?;
        Ok(job)
    }
}
