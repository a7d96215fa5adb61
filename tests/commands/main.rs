//! The commands, run as a user runs them.

mod architecture;
mod batch_directories;
mod batches;
mod building;
mod campaigns;
mod checking;
mod edit_server;
mod editing;
mod folders;
mod game_files;
mod generated_files;
mod graphs;
mod hulls;
mod installing;
#[cfg(target_os = "linux")]
mod interruptions;
mod manual;
mod map_config;
mod matches;
mod mechanics;
mod names;
mod one_map;
mod overwriting;
mod packs;
mod playtests;
mod report_formats;
mod rewired_maps;
mod rotations;
mod routes;
mod safety;
#[path = "../../cli/examples/schemas/list.rs"]
mod schema_list;
mod search_limits;
mod solving;
mod staleness;
mod stored_formats;
mod support;
mod viewing;
mod waivers;
