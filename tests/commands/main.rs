//! The commands, run as a user runs them.

mod author_file;
mod building;
mod folders;
mod generated_files;
mod hulls;
mod one_map;
mod safety;
mod support;
