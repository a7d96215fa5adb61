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
