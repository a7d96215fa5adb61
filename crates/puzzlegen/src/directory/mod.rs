//! The batch directory: the folder that a batch's problems, plans, maps and index are written to.
//!
//! A run changes nothing in it until all of its puzzles are ready. Until then it keeps the progress of its
//! search and its `staging` files in a `work_dir`, whose locks also keep other runs out. It then compares the
//! staged files with the folder's `contents`, and a journalled `swap` moves them in. A run that is killed at
//! any point can be resumed.

mod batch_dir;
mod contents;
mod entry_log;
mod error;
mod map_writer;
mod names;
mod staging;
mod swap;
mod work_dir;

pub use batch_dir::{BatchDir, Published, SavedSearch, SearchEnd};
pub use error::BatchDirError;
pub use map_writer::MapWriter;
pub use staging::{Staged, Staging};
