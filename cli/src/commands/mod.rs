//! One module for each command: its arguments, and a `main` that runs it with those of the process.

pub mod bot_match;
pub mod bot_playtest;
pub mod level_build;
pub mod level_check;
pub mod level_route;
pub mod level_view;
pub mod pack_export;
pub mod pddl_gen;
pub mod prop_hulls;
pub mod puzzle_gen;
pub mod waypoint_edit;
pub mod waypoint_gen;

use clap::CommandFactory;

/// The command lines of all commands, for shell completions and man pages.
pub fn all() -> [clap::Command; 12] {
    [
        bot_match::BotMatchArgs::command(),
        bot_playtest::BotPlaytestArgs::command(),
        level_build::LevelBuildArgs::command(),
        level_check::LevelCheckArgs::command(),
        level_route::LevelRouteArgs::command(),
        level_view::LevelViewArgs::command(),
        pack_export::PackExportArgs::command(),
        pddl_gen::PddlGenArgs::command(),
        prop_hulls::PropHullsArgs::command(),
        puzzle_gen::PuzzleGenArgs::command(),
        waypoint_edit::WaypointEditArgs::command(),
        waypoint_gen::WaypointGenArgs::command(),
    ]
}
