//! The format that the name of an output file asks for.

use std::path::Path;

use super::failure;
use crate::Error;
use crate::text::listed;

/// What Sower can write where a user names the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Markdown,
    Html,
    Json,
    Svg,
    SavedGame,
}

/// Endings that promise something which no command writes under a name of the user's choice.
const OTHER_ENDINGS: [&str; 32] = [
    "sow", "snap", "ogn", "suite", "csv", "tsv", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "eps",
    "ps", "pdf", "svgz", "doc", "docx", "odt", "rtf", "tex", "xls", "xlsx", "ods", "pptx", "gz", "zip", "yaml", "yml",
    "toml",
];

impl Format {
    const ALL: [Self; 6] = [Self::Text, Self::Markdown, Self::Html, Self::Json, Self::Svg, Self::SavedGame];

    /// Its name, and the endings that ask for it.
    fn describe(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Text => ("plain text", &["txt"]),
            Self::Markdown => ("Markdown", &["md", "markdown"]),
            Self::Html => ("HTML", &["html", "htm"]),
            Self::Json => ("JSON", &["json"]),
            Self::Svg => ("SVG", &["svg"]),
            Self::SavedGame => ("a saved game", &["game", "pgn"]),
        }
    }

    /// The format that a file's name asks for, which must be one of those `offered`.
    /// `.txt`, an unknown ending or none at all gives the first that is offered.
    pub fn for_name(path: &Path, offered: &[Self]) -> Result<Self, Error> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match Self::ALL.into_iter().find(|format| format.describe().1.contains(&ending.as_str())) {
            Some(asked) if offered.contains(&asked) => Ok(asked),
            None | Some(Self::Text) if !OTHER_ENDINGS.contains(&ending.as_str()) => Ok(offered[0]),
            _ => {
                let choices = offered.iter().map(|it| format!("{} (`.{}`)", it.describe().0, it.describe().1[0]));
                let choices = listed(choices, "or");
                Err(failure("write", path, format!("its name ends in `.{ending}`, but this output is {choices}")))
            }
        }
    }
}
