//! Mistakes in the author's file, and in others that people write in TOML, with their place and a remedy.

use std::ops::Range;

use miette::Diagnostic;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use thiserror::Error;
use toml::Spanned;

/// What comes along when text is copied from a web page.
const LOOKALIKES: [(&[char], &str); 2] =
    [(&['\u{a0}'], "a no-break space"), (&['\u{201c}', '\u{2018}'], "a curly quote")];

/// What is wrong in a file that its author wrote, and where.
#[derive(Debug, Error, Diagnostic)]
#[error("{message}")]
pub struct InputError {
    message: String,
    /// The bytes of the file that it is about.
    #[label]
    pub span: Range<usize>,
    #[help]
    help: String,
}

/// A kind of TOML file that people write.
pub struct TomlKind {
    /// The version of the format that this release reads.
    pub format: u32,
    /// Keys that are easily written below a table, where they do not belong.
    pub top_level_keys: &'static [&'static str],
    /// The page that describes it.
    pub manual: &'static str,
}

impl TomlKind {
    /// Reads the text of such a file.
    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, InputError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<Spanned<u32>>,
        }
        // The version comes first: a later format may have keys that this one lacks.
        let Versioned { format } = toml::from_str(text).map_err(|error| self.in_syntax(&error, text))?;
        if let Some(format) = format.filter(|format| *format.get_ref() != self.format) {
            let message =
                format!("the file has format {format}, and this release reads format {}", self.format);
            return Err(InputError::at(format.span(), message, "use a later release of Waysmith"));
        }
        toml::from_str(text).map_err(|error| self.in_keys(&error))
    }

    /// Names two causes that the parser's own message hides: a character that only looks right, and a
    /// bare name, which it takes for a misspelt `true`, `false` or number.
    fn in_syntax(&self, error: &toml::de::Error, text: &str) -> InputError {
        let span = error.span().unwrap_or_default();
        let [before, word] = [0..span.start, span.clone()].map(|part| text.get(part).unwrap_or_default());
        let is_value = before.trim_end().ends_with('=') && error.message().contains("expected");
        if let Some((_, name)) = LOOKALIKES.iter().find(|(letters, _)| word.contains(*letters)) {
            InputError::at(
                span,
                format!("there is {name} here"),
                "type the line again in a plain text editor",
            )
        } else if is_value && word.starts_with(char::is_alphabetic) {
            InputError::at(span, "text must be quoted", format!("write \"{word}\""))
        } else {
            self.in_keys(error)
        }
    }

    fn in_keys(&self, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        let unknown =
            error.message().strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected "));
        let Some((key, expected)) = unknown else {
            return InputError::at(
                span,
                error.message(),
                format!("{} has every key, with examples", self.manual),
            );
        };
        let message = format!("unknown key `{key}`");
        if self.top_level_keys.contains(&key) {
            return InputError::at(span, message, "move it above the first `[table]` of the file");
        }
        InputError::at(span, message, format!("here the file takes {expected}"))
            .suggesting(key, expected.split('`').skip(1).step_by(2))
    }
}

impl InputError {
    /// A mistake at some bytes of the file.
    pub fn at(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), span, help: help.into() }
    }

    /// A name that is none of those that are known.
    pub fn not_among(written: &Spanned<String>, message: String, known: &[&str]) -> Self {
        let help = format!("choose one of {}", known.join(", "));
        Self::at(written.span(), message, help).suggesting(written.get_ref(), known.iter().copied())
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
