//! Mistakes in the author's file, with their place and a remedy.

use std::ops::Range;

use miette::Diagnostic;
use thiserror::Error;

const TOP_LEVEL_KEYS: [&str; 6] = ["format", "game", "class", "players", "starts", "goal"];
/// What comes along when text is copied from a web page.
const LOOKALIKES: [(&[char], &str); 2] =
    [(&['\u{a0}'], "a no-break space"), (&['\u{201c}', '\u{2018}'], "a curly quote")];

/// What is wrong in the author's file, and where.
#[derive(Debug, Error, Diagnostic)]
#[error("{message}")]
pub struct AuthorError {
    message: String,
    /// The bytes of the file that it is about.
    #[label]
    pub span: Range<usize>,
    #[help]
    help: String,
}

impl AuthorError {
    /// A mistake at some bytes of the file.
    pub fn at(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), span, help: help.into() }
    }

    /// Names two causes that the parser's own message hides: a character that only looks right, and a
    /// bare name, which it takes for a misspelt `true`, `false` or number.
    pub(super) fn in_syntax(error: toml::de::Error, text: &str) -> Self {
        let span = error.span().unwrap_or_default();
        let [before, word] = [0..span.start, span.clone()].map(|part| text.get(part).unwrap_or_default());
        let is_value = before.trim_end().ends_with('=') && error.message().contains("expected");
        if let Some((_, name)) = LOOKALIKES.iter().find(|(letters, _)| word.contains(*letters)) {
            Self::at(span, format!("there is {name} here"), "type the line again in a plain text editor")
        } else if is_value && word.starts_with(char::is_alphabetic) {
            Self::at(span, "text must be quoted", format!("write \"{word}\""))
        } else {
            error.into()
        }
    }

    /// The error with a suggestion for its help, if one of `known` is much like `written`.
    pub fn suggesting<'a>(mut self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let written = written.to_ascii_lowercase();
        let likeness = |known: &str| strsim::jaro(&written, &known.to_ascii_lowercase());
        let known = known.into_iter().filter(|known| !known.is_empty());
        let best = known.map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, known)) = best.filter(|(likeness, _)| *likeness > 0.75) {
            self.help = format!("did you mean `{known}`?");
        }
        self
    }
}

impl From<toml::de::Error> for AuthorError {
    fn from(error: toml::de::Error) -> Self {
        let span = error.span().unwrap_or_default();
        let unknown =
            error.message().strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected "));
        let Some((key, expected)) = unknown else {
            return Self::at(span, error.message(), "docs/map-toml.md has every key, with examples");
        };
        let message = format!("unknown key `{key}`");
        if TOP_LEVEL_KEYS.contains(&key) {
            return Self::at(span, message, "move it above the first `[table]` of the file");
        }
        Self::at(span, message, format!("here the file takes {expected}"))
            .suggesting(key, expected.split('`').skip(1).step_by(2))
    }
}
