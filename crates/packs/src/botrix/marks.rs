//! The flags of waypoints and links, with the arguments that go with them.

use petgraph::graph::NodeIndex;
use waysmith_level::{Aim, DeviceId, Level, LinkKind, Tag};

use super::numbers::Numbers;
use crate::roaming::{Graph, Path};
use crate::way::flags::{SWING_TENTHS, TUCK_TENTHS, all_of, angle, point};
use crate::way::{Point, flag_of};

fn with_numbers(aim: Aim, button: u8, door: u8) -> u32 {
    angle(aim) | u32::from_le_bytes([0, 0, button, door])
}

/// The flags and the argument. There is one argument, so only the most useful thing that needs it is marked.
pub(super) fn of_waypoint(level: &Level, numbers: &Numbers, graph: &Graph, id: NodeIndex) -> (u16, u32) {
    use point as flag;
    let tags = level.waypoint(graph[id].source).tags.iter().filter(|_| !graph[id].is_added);
    let plain = |tag: &Tag| match tag {
        Tag::Stop => flag::STOP,
        Tag::Ladder => flag::LADDER,
        Tag::Weapon { .. } => flag::WEAPON,
        Tag::Ammo { .. } => flag::AMMO,
        Tag::Health { .. } => flag::HEALTH,
        Tag::Armor { .. } => flag::ARMOR,
        Tag::Claimed { claim, aim: None } => flag_of(*claim),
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
        Tag::Claimed { claim, aim: Some(aim) } => Some((4, flag_of(claim), angle(aim))),
        Tag::Sniper { aim } => Some((5, flag::SNIPER, angle(aim) * 0x1_0001)),
        Tag::Camper { aim } => Some((5, flag::CAMPER, angle(aim) * 0x1_0001)),
        _ => None,
    };
    let presses = graph.edges(id).filter_map(|edge| pressed(edge.weight()));
    let (_, flags, argument) = presses.chain(tags.clone().filter_map(aimed)).min().unwrap_or_default();
    (tags.map(plain).fold(flags, |all, flag| all | flag), argument)
}

/// The flags and the argument, given those of the waypoint where it begins.
pub(super) fn of_link(numbers: &Numbers, path: &Path, source: &Point) -> (u16, [u8; 2]) {
    use crate::way::flags::path as flag;
    let (jumps, is_ride) = (path.jumps(), path.kind == LinkKind::Lift);
    // Timing and door numbers share the argument.
    let mover: Option<DeviceId> = path.mover.filter(|_| !jumps && !path.breaks);
    let flags = [
        (path.kind == LinkKind::Crouch || path.technique.crouch, flag::CROUCH),
        (jumps, flag::JUMP),
        (path.breaks, flag::BREAK),
        (path.kind == LinkKind::Ladder, flag::LADDER),
        (path.starts_at_rest, flag::STOP),
        (path.damage > 0, flag::DAMAGE),
        (path.flashlight, flag::FLASHLIGHT),
        (mover.is_some(), if is_ride { flag::ELEVATOR } else { flag::DOOR }),
    ];
    let argument = match (mover, path.technique.jump_at) {
        (Some(mover), _) => {
            let ([.., button, door], number) = (source.argument.to_le_bytes(), numbers.of(mover));
            let is_its_button = source.flags & point::BUTTON != 0 && door == number;
            [number, if is_its_button { button } else { 0 }]
        }
        (None, Some(at)) => [(at * 10.0).round() as u8, TUCK_TENTHS],
        (None, None) if path.breaks => [0, SWING_TENTHS],
        (None, None) => [0; 2],
    };
    (all_of(flags), argument)
}
