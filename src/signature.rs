//! Recognises, by its first bytes, a file that is not the plain text that was wanted.

/// A file that is not plain text.
#[derive(Clone, Copy, Debug)]
pub struct NotText {
    /// Fit to follow "this file is".
    pub what: &'static str,
    /// How to save it so that Sower can read it.
    pub remedy: &'static str,
}

const AS_TEXT: &str = "save it again as plain text, in UTF-8";

/// Recognises the files that office programs save, and pictures.
pub fn binary(bytes: &[u8]) -> Option<NotText> {
    // A zip archive names its parts in the clear, and the parts show which program wrote it.
    let names = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let (what, remedy) = match bytes {
        [b'P', b'K', 3, 4, ..] if names(b"xl/workbook") || names(b"opendocument.spreadsheet") => {
            ("a spreadsheet", "save it again as CSV, in UTF-8")
        }
        [b'P', b'K', 3, 4, ..] if names(b"word/document") || names(b"opendocument.text") => {
            ("a word processor's document", AS_TEXT)
        }
        [b'P', b'K', 3, 4, ..] => {
            ("a word processor's document or a zip archive", "unpack it, or save it again as plain text")
        }
        [0x1F, 0x8B, ..] => ("a gzip archive", "unpack it first"),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            ("a word processor's document or a spreadsheet", "save it again as plain text or CSV, in UTF-8")
        }
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => ("a picture", "type what it shows into a text file"),
        _ if bytes.starts_with(b"%PDF-") => ("a PDF", "copy its text into a plain text file"),
        _ if bytes.starts_with(b"{\\rtf") => ("rich text (RTF)", AS_TEXT),
        _ => return None,
    };
    Some(NotText { what, remedy })
}

/// As [`binary`], for bytes that have been decoded already.
pub fn not_text(text: &str) -> Option<NotText> {
    let has_zero = text.bytes().take(8).any(|byte| byte == 0);
    binary(text.as_bytes()).or(has_zero.then_some(NotText { what: "not text, or is in UTF-32", remedy: AS_TEXT }))
}

/// Whether a text begins with a JSON object or list that is not empty.
pub fn is_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix(['{', '[']).map(str::trim_start);
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    inside.is_some_and(|inside| !inside.starts_with(['}', ']'])) && values.next().is_some_and(|value| value.is_ok())
}

pub fn is_snapshot(text: &str) -> bool {
    text.starts_with("sower snapshot ")
}

pub fn is_markup(text: &str) -> bool {
    let start = text.trim_start().chars().take(9).collect::<String>().to_ascii_lowercase();
    ["<!doctype", "<html", "<?xml", "<svg"].iter().any(|opening| start.starts_with(opening))
}
