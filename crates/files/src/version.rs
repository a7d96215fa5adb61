//! The version probe. Every stored format has a top-level number `format`, which is read first and alone, so that a
//! file from a later release is reported as such and not as having unknown keys.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

/// Why a file in a versioned format was not read. `E` is the parser's error.
#[derive(Debug)]
pub enum FormatError<E> {
    Syntax(E),
    /// The file has this version, which is not the expected one.
    Version(u32),
}

#[derive(Deserialize)]
struct Probe<V> {
    format: V,
}

/// Parses JSON whose `format` must be `version`.
pub fn from_json<T: DeserializeOwned>(text: &str, version: u32) -> Result<T, FormatError<serde_json::Error>> {
    let Probe::<u32> { format } = serde_json::from_str(text).map_err(FormatError::Syntax)?;
    if format != version {
        return Err(FormatError::Version(format));
    }
    serde_json::from_str(text).map_err(FormatError::Syntax)
}

/// Parses TOML whose `format` must be `version`. See [`TomlKind`](crate::TomlKind) for files that may omit it.
pub fn from_toml<T: DeserializeOwned>(text: &str, version: u32) -> Result<T, FormatError<toml::de::Error>> {
    let Probe::<u32> { format } = toml::from_str(text).map_err(FormatError::Syntax)?;
    if format != version {
        return Err(FormatError::Version(format));
    }
    toml::from_str(text).map_err(FormatError::Syntax)
}

pub fn optional_toml_version(text: &str) -> Result<Option<Spanned<u32>>, toml::de::Error> {
    toml::from_str(text).map(|Probe { format }| format)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    struct Sample {
        size: u32,
    }

    #[test]
    fn another_version_is_reported_before_keys_that_do_not_fit() {
        assert_eq!(from_json::<Sample>(r#"{"format": 1, "size": 5}"#, 1).unwrap().size, 5);
        assert!(matches!(
            from_json::<Sample>(r#"{"size": "L", "format": 2}"#, 1),
            Err(FormatError::Version(2))
        ));
        assert!(matches!(from_toml::<Sample>("size = 'L'\nformat = 2", 1), Err(FormatError::Version(2))));
        assert!(matches!(from_toml::<Sample>("size = 5", 1), Err(FormatError::Syntax(_))));
    }
}
