//! Parsing hand-written TOML, with errors that say what to change.

use serde::de::DeserializeOwned;

use crate::input_error::InputError;
use crate::version::optional_toml_version;

/// Characters that look right but are not, and that come along when text is copied from a web page.
const LOOKALIKES: [(&[char], &str); 2] =
    [(&['\u{a0}'], "a no-break space"), (&['\u{201c}', '\u{2018}'], "a curly quote")];

/// A kind of TOML file that people write, such as `MAP.toml` or a spec.
pub struct TomlKind {
    /// The version that this release reads. A file may omit its `format`.
    pub format: u32,
    /// Keys that are easily written below a table header, where they do not belong.
    pub top_level_keys: &'static [&'static str],
    /// The page of the manual that describes the file.
    pub manual: &'static str,
}

impl TomlKind {
    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, InputError> {
        let version = optional_toml_version(text).map_err(|error| self.syntax_error(&error, text))?;
        if let Some(version) = version
            && *version.get_ref() != self.format
        {
            let message =
                format!("the file has format {version}, and this release reads format {}", self.format);
            return Err(InputError::at(version.span(), message, "use a later release of Waysmith"));
        }
        toml::from_str(text).map_err(|error| self.key_error(&error))
    }

    /// Names two causes that the parser's own message hides: a lookalike character, and an unquoted string, which it
    /// takes for a misspelt `true`, `false` or number.
    fn syntax_error(&self, error: &toml::de::Error, text: &str) -> InputError {
        let span = error.span().unwrap_or_default();
        let before = text.get(..span.start).unwrap_or_default();
        let word = text.get(span.clone()).unwrap_or_default();
        let is_value = before.trim_end().ends_with('=') && error.message().contains("expected");
        if let Some((_, name)) = LOOKALIKES.iter().find(|(letters, _)| word.contains(*letters)) {
            let help = "type the line again in a plain text editor";
            InputError::at(span, format!("there is {name} here"), help)
        } else if is_value && word.starts_with(char::is_alphabetic) {
            InputError::at(span, "text must be quoted", format!("write \"{word}\""))
        } else {
            self.key_error(error)
        }
    }

    fn key_error(&self, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        // serde gives the unknown key and the expected ones only as text.
        let unknown =
            error.message().strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected "));
        let Some((key, expected)) = unknown else {
            let help = format!("{} has every key, with examples", self.manual);
            return InputError::at(span, error.message(), help);
        };
        let message = format!("unknown key `{key}`");
        if self.top_level_keys.contains(&key) {
            return InputError::at(span, message, "move it above the first `[table]` of the file");
        }
        InputError::at(span, message, format!("here the file takes {expected}"))
            .suggesting(key, expected.split('`').skip(1).step_by(2))
    }
}
