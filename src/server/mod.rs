//! Serves the workbench on loopback, and turns away whatever does not come from its own page.

mod folder;
mod jobs;
pub mod module;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Json, Response};
use serde_json::Value;

use crate::study::Progress;
use crate::workbench::{self, Reply, Workbench, page};
pub use folder::Folder;
use jobs::Jobs;

/// The default port is fixed, because the browser stores unsaved text separately for each port.
const USUAL_PORT: u16 = 7697;
/// Room for two rulesets of the greatest size, as JSON.
const BODY_BYTES: usize = 4 << 20;
const BODY_TIME: Duration = Duration::from_secs(10);
const WORKERS: usize = 8;
/// The most requests that may be running or waiting at once.
const REQUESTS: usize = 32;
/// Searches recurse, so each thread gets as large a stack as a main thread has.
const STACK_BYTES: usize = 8 << 20;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Server {
    listener: TcpListener,
    shared: Shared,
}

struct Shared {
    port: u16,
    folder: Arc<Folder>,
    jobs: Jobs,
    /// Each unfinished request holds a clone, so the reference count says how many there are.
    tickets: Arc<()>,
}

/// Cancels a request's work when it is dropped, which is also when the page hangs up.
struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    /// Without a port, the usual one is tried and then any that is free.
    pub fn bind(folder: Folder, port: Option<u16>) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let shared = Shared { port, folder: Arc::new(folder), jobs: Jobs::default(), tickets: Arc::default() };
        Ok(Self { listener, shared })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.shared.port)
    }

    /// Serves until the program ends.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORKERS)
            .thread_stack_size(STACK_BYTES)
            .build()?;
        let shared = Arc::new(self.shared);
        let router = Router::new().fallback(respond).with_state(shared.clone());
        runtime.spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(2)).await;
                shared.jobs.drop_abandoned();
            }
        });
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
    }
}

async fn respond(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let mut response = route(shared, request).await.into_response();
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(shared: Arc<Shared>, request: Request) -> Result<Response, (StatusCode, &'static str)> {
    const NOT_FOUND: (StatusCode, &str) = (StatusCode::NOT_FOUND, "there is no such page");
    let (head, body) = request.into_parts();
    if !is_own(&head.headers, shared.port) {
        return Err((StatusCode::FORBIDDEN, "the workbench answers only its own page, at 127.0.0.1 or localhost"));
    }
    let name = match (head.method, head.uri.path().strip_prefix("/api/")) {
        (Method::POST, Some(name)) => name.to_owned(),
        (Method::GET | Method::HEAD, None) => {
            let path = head.uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
            let (media_type, text) = page::media_type(path).zip(page::file(path)).ok_or(NOT_FOUND)?;
            return Ok(([(header::CONTENT_TYPE, media_type)], text).into_response());
        }
        _ => return Err((StatusCode::METHOD_NOT_ALLOWED, "that method is not allowed here")),
    };
    // Another site can send JSON only if the server agrees beforehand, which this one never does.
    if head.headers.get(header::CONTENT_TYPE).is_none_or(|media_type| media_type != "application/json") {
        return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "the request must be application/json"));
    }
    let ticket = shared.tickets.clone();
    if Arc::strong_count(&ticket) > REQUESTS {
        return Err((StatusCode::SERVICE_UNAVAILABLE, "the workbench is busy; try again in a moment"));
    }
    let body = tokio::time::timeout(BODY_TIME, to_bytes(body, BODY_BYTES))
        .await
        .map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive"))?
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "the request is over the limit of 4 MiB"))?;
    let (progress, time) = (Arc::new(Progress::default()), workbench::time_allowed(&name));
    let guard = CancelOnDrop(progress.clone());
    let mut work = tokio::task::spawn_blocking(move || {
        let _ticket = ticket;
        shared.answer(&name, &body, &progress)
    });
    let finished = match tokio::time::timeout(time, &mut work).await {
        Ok(finished) => finished,
        Err(_) => {
            drop(guard);
            work.await
        }
    };
    let reply = finished.map_err(|_| (StatusCode::INTERNAL_SERVER_ERROR, "a fault in Sower stopped this request"))?;
    // A user's mistake is sent with status 200, so that the browser does not log it as a failed request.
    Ok(Json(workbench::envelope(reply)).into_response())
}

impl Shared {
    fn answer(&self, name: &str, body: &[u8], progress: &Progress) -> Reply<Value> {
        let request = serde_json::from_slice(body).map_err(|cause| format!("the request is malformed: {cause}"))?;
        match name {
            "job" => self.jobs.report(&self.folder, request),
            _ => Workbench { storage: &*self.folder, progress }.answer(name, request),
        }
    }
}

/// A request from another site's page has a foreign `Origin` header, or a foreign `Host` after DNS rebinding.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let [Ok(host)] = hosts[..] else { return false };
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    let is_local = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let own = format!("http://{host}");
    is_local && given == port.to_string() && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == own)
}
