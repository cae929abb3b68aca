//! The language server: one thread that answers an editor's messages in order.

mod actions;
mod capabilities;
mod complete;
mod lookup;
mod parents;
mod position;
mod questions;
mod structure;
mod transport;
mod workspace;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;

use gen_lsp_types::{Position, Range, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use capabilities::Capabilities;
use transport::{Incoming, Reader};
use workspace::Workspace;

/// Messages that may be read ahead of the one being answered.
const QUEUE_LENGTH: usize = 16;

/// Serves until the editor says `exit` or the input ends. True if it asked for a shutdown first, as it should.
pub fn serve(input: impl BufRead + Send + 'static, mut output: impl Write) -> io::Result<bool> {
    let (sender, queue) = mpsc::sync_channel(QUEUE_LENGTH);
    // The thread is never joined, as an editor may leave the input open after `exit`.
    std::thread::Builder::new().spawn(move || {
        let mut reader = Reader::new(input);
        std::iter::from_fn(|| reader.read().transpose()).try_for_each(|incoming| sender.send(incoming).ok())
    })?;
    let (mut server, mut next) = (Server::default(), None);
    while let Some(incoming) = next.or_else(|| queue.recv().ok()) {
        match incoming? {
            Incoming::Refused(response) => server.outbox.push(response),
            Incoming::Message(Message::Request(request)) => server.respond(request),
            Incoming::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            // A notification cannot be answered, so one that is malformed can only be passed over.
            Incoming::Message(Message::Notification(notification)) => drop(server.notice(&notification)),
            Incoming::Message(Message::Response(_)) => {}
        }
        next = queue.try_recv().ok();
        let is_typing = matches!(&next, Some(Ok(Incoming::Message(Message::Notification(notification))))
            if notification.method == "textDocument/didChange");
        // Checking waits for a pause in the typing. Every open file is checked, as one may extend another.
        if !is_typing && std::mem::take(&mut server.is_stale) {
            server.outbox.extend(server.workspace.uris().map(|uri| publish(uri, server.workspace.diagnostics(uri))));
        }
        server.outbox.drain(..).try_for_each(|message| transport::write(&mut output, message))?;
    }
    Ok(server.stage == Stage::ShutDown)
}

#[derive(Default)]
struct Server {
    workspace: Workspace,
    stage: Stage,
    /// A file has changed since diagnostics were last sent.
    is_stale: bool,
    /// Messages that wait to be written.
    outbox: Vec<Value>,
    requests_sent: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Waiting,
    Running,
    ShutDown,
}

struct Refusal(ErrorCode, String);

impl Server {
    fn respond(&mut self, request: Request) {
        let response = match self.answer(&request.method, &request.params) {
            Ok(result) => Response::new_ok(request.id, result),
            Err(Refusal(code, message)) => Response::new_err(request.id, code as i32, message),
        };
        self.outbox.push(json!(response));
    }

    /// Sends a request to the editor. Nothing depends on its response.
    fn request(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        self.outbox.push(json!(Request::new(format!("sower-{}", self.requests_sent).into(), method.into(), params)));
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        match (self.stage, method) {
            (Stage::Waiting, "initialize") => {
                self.stage = Stage::Running;
                self.workspace.editor = Capabilities::read(&params["capabilities"]);
                return Ok(self.workspace.editor.offer());
            }
            (Stage::Waiting, _) => {
                return Err(Refusal(ErrorCode::ServerNotInitialized, "send `initialize` first".into()));
            }
            (Stage::ShutDown, _) => return Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".into())),
            (Stage::Running, "shutdown") => {
                self.stage = Stage::ShutDown;
                return Ok(Value::Null);
            }
            (Stage::Running, "initialize") => {
                return Err(Refusal(ErrorCode::InvalidRequest, "`initialize` may be sent only once".into()));
            }
            (Stage::Running, "workspace/executeCommand") if self.workspace.editor.applies_edits => {
                if params["command"] != actions::APPLY_COMMAND {
                    return Err(Refusal(ErrorCode::InvalidParams, "there is no such command".into()));
                }
                let edit: serde_json::Map<String, Value> = field(params, "/arguments/0")?;
                self.request("workspace/applyEdit", json!({ "edit": edit }));
                return Ok(Value::Null);
            }
            (Stage::Running, _) => {}
        }
        let file = || {
            let uri: Uri = field(params, "/textDocument/uri")?;
            self.workspace
                .open_file(&uri)
                .ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("{uri} is not open")))
        };
        let position = || field::<Position>(params, "/position");
        Ok(match method {
            "textDocument/completion" => {
                complete::complete(&file()?, position()?, params["context"]["triggerCharacter"].as_str())
            }
            "textDocument/hover" => lookup::hover(&file()?, position()?).unwrap_or_default(),
            "textDocument/definition" => lookup::definition(&file()?, position()?).unwrap_or_default(),
            "textDocument/codeAction" => {
                actions::quick_fixes(&file()?, field::<Range>(params, "/range")?, field(params, "/context/only")?)
            }
            "textDocument/formatting" => actions::format(&file()?).unwrap_or_default(),
            "textDocument/documentSymbol" => structure::outline(&file()?),
            "textDocument/semanticTokens/full" => structure::semantic_tokens(&file()?),
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        })
    }

    fn notice(&mut self, notification: &Notification) -> Result<(), Refusal> {
        let params = &notification.params;
        let uri = || field::<Uri>(params, "/textDocument/uri");
        match notification.method.as_str() {
            _ if self.stage != Stage::Running => return Ok(()),
            "initialized" if std::mem::take(&mut self.workspace.editor.watches_files) => {
                let registration = json!({
                    "id": "rulesets",
                    "method": "workspace/didChangeWatchedFiles",
                    "registerOptions": { "watchers": [{ "globPattern": "**/*.sow" }] },
                });
                self.request("client/registerCapability", json!({ "registrations": [registration] }));
                return Ok(());
            }
            "textDocument/didOpen" => self.workspace.set(uri()?, field(params, "/textDocument/text")?),
            "textDocument/didChange" => {
                for change in field::<Vec<Value>>(params, "/contentChanges")? {
                    self.workspace.change(uri()?, field(&change, "/range")?, field(&change, "/text")?);
                }
            }
            "textDocument/didClose" => {
                self.workspace.close(&uri()?);
                self.outbox.push(publish(&uri()?, Vec::new()));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }
}

fn field<T: DeserializeOwned>(params: &Value, pointer: &str) -> Result<T, Refusal> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|cause| Refusal(ErrorCode::InvalidParams, format!("`{pointer}` cannot be read: {cause}")))
}

fn publish(uri: &Uri, diagnostics: Vec<Value>) -> Value {
    json!({ "method": "textDocument/publishDiagnostics", "params": { "uri": uri, "diagnostics": diagnostics } })
}
