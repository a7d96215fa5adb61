//! Reading, validating, fingerprinting and writing a level file.

mod error;
mod fingerprint;
mod json;
mod validation;

pub use error::{FORMAT, LevelError};
