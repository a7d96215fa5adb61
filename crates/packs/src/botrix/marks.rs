//! The flags of waypoints and links, with the arguments that go with them.

use petgraph::graph::NodeIndex;
use waysmith_level::{Aim, DeviceId, Level, LinkKind, Tag};

use super::Graph;
use super::numbers::Numbers;
use super::paths::Path;

mod waypoint_flag {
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

mod link_flag {
    pub const CROUCH: u16 = 0x1;
    pub const JUMP: u16 = 0x2;
    pub const BREAK: u16 = 0x4;
    pub const LADDER: u16 = 0x10;
    pub const STOP: u16 = 0x20;
    pub const DAMAGE: u16 = 0x40;
    pub const FLASHLIGHT: u16 = 0x80;
    pub const DOOR: u16 = 0x100;
    pub const ELEVATOR: u16 = 0x200;
}

/// How long after a jump the bot stays crouched, in tenths of a second. Jumps are proved with this.
const TUCK_TENTHS: u8 = 10;
/// How long it swings at something to break, likewise.
const SWING_TENTHS: u8 = 20;

/// Whole degrees: nine bits of yaw, and seven of pitch.
fn angle(Aim([pitch, yaw]): Aim) -> u32 {
    let (pitch, yaw) = (pitch.round().clamp(-64.0, 63.0) as i32, yaw.round().clamp(-180.0, 180.0) as i32);
    (((pitch & 0x7f) << 9) | (yaw & 0x1ff)) as u32
}

fn with_numbers(aim: Aim, button: u8, door: u8) -> u32 {
    angle(aim) | u32::from_le_bytes([0, 0, button, door])
}

/// The flags and the argument. There is one argument, so only the most useful thing that needs it is marked.
pub(super) fn of_waypoint(level: &Level, numbers: &Numbers, graph: &Graph, id: NodeIndex) -> (u16, u32) {
    use waypoint_flag as flag;
    let tags = level.waypoint(graph[id].source).tags.iter().filter(|_| !graph[id].is_added);
    let plain = |tag: &Tag| match tag {
        Tag::Stop => flag::STOP,
        Tag::Ladder => flag::LADDER,
        Tag::Weapon { .. } => flag::WEAPON,
        Tag::Ammo { .. } => flag::AMMO,
        Tag::Health { .. } => flag::HEALTH,
        Tag::Armor { .. } => flag::ARMOR,
        _ => 0,
    };
    let pressed = |path: &Path| {
        let (press, door) = (path.press?, numbers.of(path.mover?));
        let lift = if path.kind == LinkKind::Lift { flag::ELEVATOR } else { 0 };
        // A bot presses a button only before a door or lift link, and a jump can be neither.
        Some(match press.button.filter(|_| !path.jumps() && !path.breaks) {
            Some(button) => (0, flag::BUTTON | lift, with_numbers(press.aim, numbers.of(button), door)),
            None => (1, flag::USE, angle(press.aim)),
        })
    };
    let of_button = |button: u32, aim: Aim| {
        let button = &level.buttons[button as usize];
        let moved = button.effects.iter().filter(|effect| effect.door.is_some());
        let door = moved.map(|effect| numbers.of(effect.device)).find(|number| *number != 0);
        with_numbers(aim, numbers.of(button.device), door.unwrap_or(0))
    };
    let aimed = |tag: &Tag| match *tag {
        Tag::HealthCharger { aim } => Some((2, flag::HEALTH_CHARGER, angle(aim))),
        Tag::ArmorCharger { aim } => Some((2, flag::ARMOR_CHARGER, angle(aim))),
        Tag::Button { button, aim, .. } => Some((3, flag::BUTTON, of_button(button, aim))),
        Tag::SeeButton { button, aim, .. } => Some((4, flag::SEE_BUTTON, of_button(button, aim))),
        Tag::Sniper { aim } => Some((5, flag::SNIPER, angle(aim) * 0x1_0001)),
        Tag::Camper { aim } => Some((5, flag::CAMPER, angle(aim) * 0x1_0001)),
        _ => None,
    };
    let presses = graph.edges(id).filter_map(|edge| pressed(edge.weight()));
    let (_, flags, argument) = presses.chain(tags.clone().filter_map(aimed)).min().unwrap_or_default();
    (tags.map(plain).fold(flags, |all, flag| all | flag), argument)
}

/// The flags and the argument, given those of the waypoint where it begins.
pub(super) fn of_link(numbers: &Numbers, path: &Path, (source_flags, source): (u16, u32)) -> (u16, [u8; 2]) {
    use link_flag as flag;
    let (jumps, is_ride) = (path.jumps(), path.kind == LinkKind::Lift);
    // Timing and door numbers share the argument.
    let mover: Option<DeviceId> = path.mover.filter(|_| !jumps && !path.breaks);
    let flags = [
        (path.kind == LinkKind::Crouch || path.technique.crouch, flag::CROUCH),
        (jumps, flag::JUMP),
        (path.breaks, flag::BREAK),
        (path.kind == LinkKind::Ladder, flag::LADDER),
        // A jump is timed from rest, so the bot must not arrive with speed.
        (jumps || is_ride, flag::STOP),
        (path.damage > 0, flag::DAMAGE),
        (path.flashlight, flag::FLASHLIGHT),
        (mover.is_some(), if is_ride { flag::ELEVATOR } else { flag::DOOR }),
    ];
    let argument = match (mover, path.technique.jump_at) {
        (Some(mover), _) => {
            let ([.., button, door], number) = (source.to_le_bytes(), numbers.of(mover));
            let is_its_button = source_flags & waypoint_flag::BUTTON != 0 && door == number;
            [number, if is_its_button { button } else { 0 }]
        }
        (None, Some(at)) => [(at * 10.0).round() as u8, TUCK_TENTHS],
        (None, None) if path.breaks => [0, SWING_TENTHS],
        (None, None) => [0; 2],
    };
    (flags.into_iter().filter(|(applies, _)| *applies).fold(0, |all, (_, flag)| all | flag), argument)
}
