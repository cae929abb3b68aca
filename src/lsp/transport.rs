//! Messages as bytes: a `Content-Length` header, a blank line, and JSON.
//!
//! The reader in `lsp_server` stops at the first bad message, and allocates whatever length a header claims.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

/// Bytes in one message. The largest ruleset fits even if JSON takes six bytes for each of its own.
const MESSAGE_BYTES: u64 = 16 << 20;
/// How much of the end of a header line is looked at.
const HEADER_BYTES: usize = 1024;

pub enum Incoming {
    Message(Message),
    /// The error response to something that was not a message.
    Refused(Value),
}

pub struct Reader<R> {
    input: R,
    /// The length of a body that was refused, and must be passed over before the next header.
    unwanted: u64,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input, unwanted: 0 }
    }

    /// `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Incoming>> {
        io::copy(&mut self.input.by_ref().take(std::mem::take(&mut self.unwanted)), &mut io::sink())?;
        let (mut length, mut has_begun) = (None, false);
        loop {
            let Some(line) = self.header_line()? else { return Ok(None) };
            if line.is_empty() && has_begun {
                break;
            }
            has_begun = !line.is_empty();
            // After a wrong length, the rest of that body comes before the next header on the same line.
            if let Some((_, number)) = line.rsplit_once("content-length:") {
                length = number.trim().parse::<u64>().ok();
            }
        }
        Ok(match length {
            None => Some(refuse(None, ErrorCode::ParseError, "the header has no valid `Content-Length`")),
            Some(length) if length > MESSAGE_BYTES => {
                self.unwanted = length;
                let why = format!("this message is over the limit of {} MiB", MESSAGE_BYTES >> 20);
                Some(refuse(None, ErrorCode::InvalidRequest, &why))
            }
            Some(length) => {
                let mut body = Vec::new();
                let is_whole = self.input.by_ref().take(length).read_to_end(&mut body)? as u64 == length;
                is_whole.then(|| parse(&body))
            }
        })
    }

    /// The end of the next line, trimmed and in lower case.
    fn header_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        while !line.ends_with(b"\n") {
            line.drain(..line.len().saturating_sub(HEADER_BYTES));
            if self.input.by_ref().take(HEADER_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
        }
        Ok(Some(String::from_utf8_lossy(&line).trim().to_ascii_lowercase()))
    }
}

fn parse(body: &[u8]) -> Incoming {
    let value: Value = match serde_json::from_slice(body) {
        Ok(value) => value,
        Err(cause) => return refuse(None, ErrorCode::ParseError, &format!("this is not JSON: {cause}")),
    };
    let id = value.get("id");
    match Message::deserialize(&value) {
        // Serde would take a request with an unusable `id` for a notification, and an array for a struct.
        Ok(message) if value.is_object() && (id.is_none() || !matches!(message, Message::Notification(_))) => {
            Incoming::Message(message)
        }
        _ => {
            let id = id.filter(|id| id.is_number() || id.is_string());
            refuse(id, ErrorCode::InvalidRequest, "this is not a request, a response or a notification")
        }
    }
}

/// `lsp_server::Response` cannot hold the null `id` that JSON-RPC asks for here.
fn refuse(id: Option<&Value>, code: ErrorCode, why: &str) -> Incoming {
    Incoming::Refused(json!({ "id": id, "error": { "code": code as i32, "message": why } }))
}

/// Writes one message, which is a JSON object.
pub fn write(output: &mut impl Write, mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
