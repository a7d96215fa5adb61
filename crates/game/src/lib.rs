//! What Waysmith knows of games and their entities, as data.
//!
//! A [`Profile`] has what differs between games: the player, the server's settings, and which classes are spawns and
//! pickups. The built-in ones are in `profiles/`. An [`EntityClass`] says what a class of entity is and does. It comes
//! from the entity table in `classes`, and no other code knows a class by name or a spawnflag by number.

mod classes;
mod hull;
mod modifiers;
mod profile;

pub use classes::{
    ASSUMED_ARRIVAL_CLASS, ASSUMED_EVENT_CLASS, AWAITED_EVENT_CLASS, ClassFamily, ClassTableError,
    ClassTrait, CommandEffect, Coverage, EntityClass, EntityRole, FilterTest, Influence, InputEffect,
    KNOWN_GLOBAL_CLASS, MapEnding, ModeRole, Onset, OtherInputs, OutputEffect, PICKS_KEY, PLAYER_CLASS,
    Reach, Spawnflag, TouchEffect, WORLD_CLASS, add_rows_for_test, class_in_play, is_input_of_every_entity,
    listed_classes, missing_model_reach, starts_disabled, without_class_prefix,
};
pub use hull::Hull;
pub use modifiers::{Keys, ModifierChange, Modifiers};
pub use profile::{
    Body, ChargerKind, Entities, GameRole, Ladders, PickupKind, Profile, ProfileError, SpawnKind, StartRule,
    StockModel,
};
