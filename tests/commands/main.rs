//! The commands, run as a user runs them.

mod author_file;
mod batches;
mod building;
mod checking;
mod editing;
mod folders;
mod formats;
mod generated_files;
mod graphs;
mod hulls;
mod one_map;
mod packs;
mod playable;
mod playing;
mod safety;
mod serving;
mod solving;
mod support;
mod viewing;
mod waivers;
