//! Reading text, safe writing, and errors that point into a file. Nothing here knows about maps, and nothing prints.
//!
//! - [`Inputs`] reads files within a size limit and remembers them, so that no [`OutputFile`] replaces one.
//! - [`from_json`], [`from_toml`] and [`TomlKind`] check a stored format's version before they parse the rest.
//! - [`InputError`] is a span of hand-written text with a message and a remedy, often from [`closest_name`].
//! - [`OutputFile`] replaces a file only if a [`Stamp`], or a test that the caller supplies, shows that nobody edited it.

mod error;
mod input_error;
mod inputs;
mod output;
mod stamp;
mod suggest;
mod text;
mod toml_kind;
mod version;
mod words;

pub use error::FileError;
pub use input_error::{InputError, LocatedError};
pub use inputs::Inputs;
pub use output::{
    Backup, Loss, Origin, OutputFile, SOMEONES_WORK, existing, remove_if_there, resolved, write_atomically,
};
pub use stamp::Stamp;
pub use suggest::closest_name;
pub use text::{decode, encode_like, has_text, hash_of_lines, line_and_column};
pub use toml_kind::TomlKind;
pub use version::{FormatError, from_json, from_toml};
pub use words::{count, list, slashed};
