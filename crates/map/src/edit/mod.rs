//! Working on the text of entities, in a `.vmf` or an entity lump, with every other byte left alone.
//!
//! [`spans`] finds where each entity and key is. [`excerpt`] quotes them for messages, and [`splice`] changes them,
//! with [`rename`] to keep references to renamed entities intact.

mod excerpt;
mod rename;
mod spans;
mod splice;

pub use excerpt::{EntityKey, Excerpt};
pub use spans::entity_spans;
pub use splice::{EntityEdit, NewOutput, apply};
