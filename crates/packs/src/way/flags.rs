//! The bits of waypoints and links, and the aims in their arguments.

use waysmith_level::Aim;

/// Of a waypoint. Those from `USE` on date from 2020.
#[expect(missing_docs, reason = "the names say it")]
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

/// Of a link.
#[expect(missing_docs, reason = "the names say it")]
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
    /// A wall that is climbed with a box.
    pub const TOTEM: u16 = 0x400;
    pub const TOTEM_IN_2013: u16 = 0x200;
}

/// How long after a jump a bot stays crouched, in tenths of a second. Jumps are proved with this.
pub(crate) const TUCK_TENTHS: u8 = 10;
/// How long it swings at something to break, likewise.
pub(crate) const SWING_TENTHS: u8 = 20;

/// Whole degrees: nine bits of yaw, and seven of pitch.
pub(crate) fn angle(Aim([pitch, yaw]): Aim) -> u32 {
    let (pitch, yaw) = (pitch.round().clamp(-64.0, 63.0) as i32, yaw.round().clamp(-180.0, 180.0) as i32);
    (((pitch & 0x7f) << 9) | (yaw & 0x1ff)) as u32
}

/// The first of an argument.
pub fn aim(argument: u32) -> Aim {
    Aim([(argument as i16) >> 9, ((argument as i16) << 7) >> 7].map(f32::from))
}

/// The bits that apply.
pub(crate) fn all_of<Bits: std::iter::Sum>(flags: impl IntoIterator<Item = (bool, Bits)>) -> Bits {
    flags.into_iter().filter(|(applies, _)| *applies).map(|(_, flag)| flag).sum()
}
