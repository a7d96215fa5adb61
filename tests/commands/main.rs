//! The commands, run as a user runs them.

mod author_file;
mod batches;
mod building;
mod checking;
mod editing;
mod folders;
mod formats;
mod frozen;
mod generated_files;
mod graphs;
mod hulls;
#[cfg(target_os = "linux")]
mod interruptions;
mod manual;
mod one_map;
mod packs;
mod playable;
mod playing;
mod safety;
#[path = "../../cli/examples/schemas/list.rs"]
mod schema_list;
mod serving;
mod solving;
mod support;
mod viewing;
mod waivers;
