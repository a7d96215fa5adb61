//! The flags of waypoints and links, and the encoding of their arguments.

use waysmith_level::{Aim, NodeFlag};

/// The flags of a waypoint. Those from `USE` on date from 2020.
pub mod point {
    pub const STOP: u16 = 0x1;
    pub const CAMPER: u16 = 0x2;
    pub const SNIPER: u16 = 0x4;
    pub const WEAPON: u16 = 0x8;
    pub const AMMO: u16 = 0x10;
    pub const HEALTH: u16 = 0x20;
    pub const ARMOR: u16 = 0x40;
    pub const HEALTH_CHARGER: u16 = 0x80;
    pub const ARMOR_CHARGER: u16 = 0x100;
    pub const BUTTON: u16 = 0x200;
    pub const SEE_BUTTON: u16 = 0x400;
    pub const USE: u16 = 0x800;
    pub const ELEVATOR: u16 = 0x1000;
    pub const LADDER: u16 = 0x2000;
}

/// The flags of a link.
pub mod path {
    pub const CROUCH: u16 = 0x1;
    pub const JUMP: u16 = 0x2;
    pub const BREAK: u16 = 0x4;
    pub const SPRINT: u16 = 0x8;
    pub const LADDER: u16 = 0x10;
    pub const STOP: u16 = 0x20;
    pub const DAMAGE: u16 = 0x40;
    pub const FLASHLIGHT: u16 = 0x80;
    pub const DOOR: u16 = 0x100;
    pub const ELEVATOR: u16 = 0x200;
    /// Botrix's name for a wall that is climbed with a box.
    pub const TOTEM: u16 = 0x400;
    pub const TOTEM_IN_2013: u16 = 0x200;
}

/// The waypoint flags, with what each means in a format-neutral graph.
pub(super) const NODE_FLAGS: [(u16, NodeFlag); 14] = [
    (point::STOP, NodeFlag::Stop),
    (point::CAMPER, NodeFlag::Camper),
    (point::SNIPER, NodeFlag::Sniper),
    (point::WEAPON, NodeFlag::Weapon),
    (point::AMMO, NodeFlag::Ammo),
    (point::HEALTH, NodeFlag::Health),
    (point::ARMOR, NodeFlag::Armor),
    (point::HEALTH_CHARGER, NodeFlag::HealthCharger),
    (point::ARMOR_CHARGER, NodeFlag::ArmorCharger),
    (point::BUTTON, NodeFlag::Button),
    (point::SEE_BUTTON, NodeFlag::SeeButton),
    (point::USE, NodeFlag::Use),
    (point::ELEVATOR, NodeFlag::Lift),
    (point::LADDER, NodeFlag::Ladder),
];

/// How long a bot stays crouched after a jump, in tenths of a second. Crouch-jumps are proved with this.
const CROUCH_TENTHS: u8 = 10;
/// How long a bot swings at a breakable, in tenths of a second.
const SWING_TENTHS: u8 = 20;

/// The waypoint flag that stands for a node's flag, or 0 if there is none.
pub(crate) fn bit_of(flag: NodeFlag) -> u16 {
    NODE_FLAGS.iter().find(|(_, meaning)| *meaning == flag).map_or(0, |(bit, _)| *bit)
}

/// The argument of a link that has a jump after some seconds, or else something to break.
pub(crate) fn timing_argument(jump_at: Option<f32>, breaks: bool) -> [u8; 2] {
    match jump_at {
        Some(seconds) => [(seconds * 10.0).round() as u8, CROUCH_TENTHS],
        None if breaks => [0, SWING_TENTHS],
        None => [0; 2],
    }
}

/// Encodes an aim in the low half of an argument, in whole degrees: nine bits of yaw, and seven of pitch.
pub(crate) fn encode_aim(Aim([pitch, yaw]): Aim) -> u32 {
    let pitch = pitch.round().clamp(-64.0, 63.0) as i32;
    let yaw = yaw.round().clamp(-180.0, 180.0) as i32;
    (((pitch & 0x7f) << 9) | (yaw & 0x1ff)) as u32
}

/// Copies an encoded aim into both halves of an argument. Snipers and campers look between two aims.
pub(crate) fn in_both_halves(aim: u32) -> u32 {
    aim * 0x1_0001
}

/// Decodes the aim in the low half of an argument.
pub fn decode_aim(argument: u32) -> Aim {
    Aim([(argument as i16) >> 9, ((argument as i16) << 7) >> 7].map(f32::from))
}
