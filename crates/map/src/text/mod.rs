//! Valve's text format of keys, values and braces: its [`tokens`], and the tree of [`key_values`] that they make.

mod key_values;
mod tokens;

pub use key_values::KeyValues;
pub use tokens::{TextToken, Tokens, line_breaks, text_of};
