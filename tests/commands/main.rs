//! The commands, run as a user runs them.

mod folders;
mod generated_files;
mod one_map;
mod safety;
mod support;
