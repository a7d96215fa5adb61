//! The commands, run as a user runs them.

mod author_file;
mod batch_folders;
mod batches;
mod building;
mod checking;
mod editing;
mod folders;
mod formats;
mod frozen;
mod game_files;
mod generated_files;
mod graphs;
mod hulls;
mod installing;
#[cfg(target_os = "linux")]
mod interruptions;
mod limits;
mod manual;
mod names;
mod one_map;
mod overwriting;
mod packs;
mod playable;
mod playing;
mod safety;
#[path = "../../cli/examples/schemas/list.rs"]
mod schema_list;
mod serving;
mod solving;
mod staleness;
mod support;
mod viewing;
mod waivers;
