//! The commands of Waysmith. Each binary only calls its module in [`commands`].
//!
//! This library is not a stable interface; the commands and their files are.

mod author;
mod batch;
mod batch_dir;
pub mod commands;
mod console;
mod editing;
mod files;
mod graph;
mod input;
mod level_file;
mod loaded_map;
mod options;
mod output;
mod picture;
mod playable;
mod policies;
mod puzzles;
mod staleness;
mod summary;

/// A run is short, so the system allocator's page faults would be much of the part that threads cannot share.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
