//! Errors that point into hand-written text.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};
use thiserror::Error;
use toml::Spanned;

use crate::suggest::{closest_name, shares_whole_name};
use crate::text::line_and_column;

/// A file with a longer line is not quoted, since that would flood the terminal.
const LONGEST_LINE_SHOWN: usize = 1000;

/// A mistake in hand-written text, with its position and a remedy. Parsers return it without knowing the file's path,
/// and whoever read the file adds that with [`Self::in_file`].
#[derive(Debug, Error, Diagnostic)]
#[error("{message}")]
pub struct InputError {
    message: String,
    /// Byte offsets into the text.
    #[label]
    pub span: Range<usize>,
    #[help]
    help: String,
}

impl InputError {
    pub fn at(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), span, help: help.into() }
    }

    /// An error for a name that is not in `known`. Its help suggests one of them, or else lists them all.
    pub fn not_among(written: &Spanned<String>, message: String, known: &[&str]) -> Self {
        let help = format!("choose one of {}", known.join(", "));
        Self::at(written.span(), message, help).suggesting(written.get_ref(), known.iter().copied())
    }

    /// Replaces the help with "did you mean", if `written` is a known name with a typing error, or with words added
    /// or left out.
    pub fn suggesting<'a>(mut self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = Vec::from_iter(known);
        let meant = closest_name(written, known.iter().copied())
            .or_else(|| known.into_iter().find(|name| shares_whole_name(written, name)));
        if let Some(meant) = meant {
            self.help = format!("did you mean `{meant}`?");
        }
        self
    }

    /// Attaches the file that the span is in.
    pub fn in_file(self, path: &Path, text: &str) -> LocatedError {
        let is_quoted = text.lines().all(|line| line.len() <= LONGEST_LINE_SHOWN);
        LocatedError(Box::new(Located {
            position: line_and_column(text, self.span.start),
            quoted: is_quoted.then(|| NamedSource::new(path.display().to_string(), text.to_owned())),
            path: path.into(),
            error: self,
        }))
    }
}

/// An [`InputError`] together with its file. As a [`Diagnostic`] it quotes the line that is wrong.
#[derive(Debug)]
pub struct LocatedError(Box<Located>);

#[derive(Debug)]
struct Located {
    error: InputError,
    path: PathBuf,
    position: (usize, usize),
    quoted: Option<NamedSource<String>>,
}

impl LocatedError {
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Where the mistake begins. Both numbers start at 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        self.0.position
    }
}

impl Display for LocatedError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // A quotation has the position in its heading.
        if self.0.quoted.is_none() {
            let (line, column) = self.line_and_column();
            write!(formatter, "{}:{line}:{column}: ", self.path().display())?;
        }
        self.0.error.fmt(formatter)
    }
}

impl std::error::Error for LocatedError {}

impl Diagnostic for LocatedError {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.0.error.help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.0.quoted.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0.error.labels()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_a_very_long_line_is_named_but_not_quoted() {
        let located =
            |text: &str| InputError::at(3..4, "wrong", "mend it").in_file(Path::new("a.toml"), text);
        assert!(located("a\nbc").source_code().is_some());
        let long = located(&format!("a\n{}", "b".repeat(LONGEST_LINE_SHOWN + 1)));
        assert!(long.source_code().is_none());
        assert_eq!(long.to_string(), "a.toml:2:2: wrong");
    }
}
