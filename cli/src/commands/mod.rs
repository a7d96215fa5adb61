//! One module for each command: its arguments, and what it does with them.

pub mod bot_playtest;
pub mod level_build;
pub mod level_check;
pub mod level_view;
pub mod pack_export;
pub mod pddl_gen;
pub mod prop_hulls;
pub mod puzzle_gen;
pub mod waypoint_edit;
pub mod waypoint_gen;

use clap::CommandFactory;

/// Their command lines, for completions and man pages.
pub fn all() -> [clap::Command; 10] {
    [
        bot_playtest::Arguments::command(),
        level_build::Arguments::command(),
        level_check::Arguments::command(),
        level_view::Arguments::command(),
        pack_export::Arguments::command(),
        pddl_gen::Arguments::command(),
        prop_hulls::Arguments::command(),
        puzzle_gen::Arguments::command(),
        waypoint_edit::Arguments::command(),
        waypoint_gen::Arguments::command(),
    ]
}
