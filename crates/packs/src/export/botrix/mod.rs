//! The exporters for the Botrix plugin: `current` for version 1.0, and `puzzle_mod` for the version of 2013.

mod abilities;
mod current;
mod door_binding;
mod encode;
mod entity_numbers;
mod item_binding;
mod padding;
mod puzzle_mod;

pub use current::export;
pub use puzzle_mod::export as export_2013;
