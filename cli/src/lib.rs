//! The commands of Waysmith: their arguments, messages and exit statuses. Each binary only calls its module in
//! [`commands`].
//!
//! This crate is not a stable interface. To use Waysmith from Rust, see `waysmith-api`.

mod bot_choice;
pub mod commands;
mod console;
mod jobs;
mod matches;
mod options;
mod output;
mod picture;
mod puzzles;
mod reader;
mod specs;
mod summary;

/// A run is short, so the system allocator's page faults would be much of the part that threads cannot share.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
