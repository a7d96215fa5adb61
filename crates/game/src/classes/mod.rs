//! The entity table, in the folder `classes`: what each class of entity is and does.
//!
//! `row` is the file's syntax, and `columns`, `spawnflags` and `solid` are the types of its values. `table` checks
//! the rows and merges all that match a class name into one [`EntityClass`]. `lookup` caches that.
//! `marks` tells what is unmodelled about one entity, and `influence` and `commands` what such things may do.

mod class;
mod columns;
mod commands;
mod influence;
mod lookup;
mod marks;
mod mode_role;
mod row;
mod solid;
mod spawnflags;
mod table;

pub use class::EntityClass;
pub use columns::{
    ClassFamily, ClassTrait, Coverage, EntityRole, FilterTest, InputEffect, OtherInputs, OutputEffect,
    TouchEffect,
};
pub use commands::{CommandEffect, MapEnding};
pub use influence::{Influence, Onset, Reach, missing_model_reach};
pub use lookup::{
    ASSUMED_ARRIVAL_CLASS, ASSUMED_EVENT_CLASS, AWAITED_EVENT_CLASS, KNOWN_GLOBAL_CLASS, PICKS_KEY,
    PLAYER_CLASS, WORLD_CLASS, add_rows_for_test, class_in_play, is_input_of_every_entity, listed_classes,
    starts_disabled, without_class_prefix,
};
pub use mode_role::ModeRole;
pub use spawnflags::Spawnflag;
pub use table::ClassTableError;
