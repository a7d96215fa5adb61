//! The `mode` column of the entity table.

use serde::Deserialize;

/// The part that a class has in a game mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeRole {
    ControlPoint,
    /// Where players stand to take the control point that its `area_cap_point` names.
    CaptureArea,
    /// Ties a payload cart to its track and its checkpoints.
    CartWatcher,
    Flag,
    /// Where a flag is delivered.
    CaptureZone,
    BombSite,
    Hostage,
    /// Where counter-terrorists bring hostages or a VIP.
    RescueZone,
    /// Where terrorists escape to.
    EscapeZone,
    /// What a bomb from a dispenser destroys.
    BombTarget,
    BombDispenser,
    /// One stage of a map, which is played for the control points in its `cpr_cp_names`.
    Round,
    /// Says when setup begins and ends.
    RoundTimer,
    /// Makes the flag a bomb that robots carry.
    RobotWaves,
    /// A spawn that is used only by the team in its `TeamNum`.
    TeamSpawn,
    SpawnRoom,
    /// Restores a player's health and ammunition.
    Locker,
    /// Keeps engineers from building.
    NoBuild,
}
