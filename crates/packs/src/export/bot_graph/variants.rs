//! The ways in which a link can be written for waypoint bots. A trial of the pack goes through them in order.

use glam::Vec3;
use waysmith_level::{Level, Link, LinkKind, Tag};

use super::graph::BotAbilities;

/// A bot that is led through the air falls at least this far.
const MIN_LED_FALL: f32 = 40.0;
/// A bot never gets over the edge by itself if its fall is so many times as deep as it is long.
const STEEP: f32 = 2.5;

/// One way to write a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    AsProved,
    /// The take-off, or the waypoint in a teleport or a jump pad, lies this much further on.
    Shifted(f32),
    /// The bot comes to a halt first, and any take-off lies this much further on.
    AfterStop(f32),
    /// The same, but it then steps back, and turns to its landing before it sets off.
    AfterRunUp(f32),
    /// More waypoints keep the bot to the line.
    Subdivided,
    /// A waypoint this far from the start leads the bot straight out of a doorway, which it would otherwise turn in.
    OutOfDoorway(Vec3),
    /// The bot jumps at the start, over a lip or off a ladder.
    Jumping,
    /// The bot goes crouched, and so slowly.
    Crouching,
    /// Waypoints in the air lead the bot along its flight, and any take-off, or else the first of them, lies this much
    /// further on.
    Led(f32),
    /// One waypoint in the air leads the bot over the edge, and the link ends wherever it then lands.
    OverEdge,
}

impl Variant {
    pub fn shift(self) -> f32 {
        match self {
            Self::Shifted(shift) | Self::AfterStop(shift) | Self::AfterRunUp(shift) | Self::Led(shift) => {
                shift
            }
            Self::AsProved
            | Self::Subdivided
            | Self::OutOfDoorway(_)
            | Self::Jumping
            | Self::Crouching
            | Self::OverEdge => 0.0,
        }
    }
}

pub fn variants_of(level: &Level, link: &Link, bot: &BotAbilities) -> Vec<Variant> {
    use Variant::{AfterRunUp, AfterStop, AsProved, Crouching, Jumping, Led, Shifted, Subdivided};
    let mut variants = match link.kind {
        LinkKind::Walk => vec![AsProved, Subdivided, AfterStop(0.0), Crouching, Jumping],
        LinkKind::Crouch => vec![AsProved, Subdivided, AfterStop(0.0)],
        LinkKind::Jump | LinkKind::CrouchJump => {
            vec![
                AsProved,
                AfterStop(0.0),
                Shifted(-12.0),
                AfterStop(-12.0),
                Shifted(8.0),
                AfterStop(8.0),
                AfterRunUp(4.0),
                Shifted(16.0),
                AfterRunUp(-6.0),
                Shifted(-28.0),
            ]
        }
        LinkKind::Drop => vec![AsProved, AfterStop(0.0), Crouching, Jumping],
        LinkKind::Ladder => vec![AsProved, Jumping, AfterStop(0.0)],
        LinkKind::Swim => vec![AsProved, Jumping, Subdivided],
        LinkKind::Teleport | LinkKind::Push => vec![AsProved, Shifted(-12.0), Shifted(16.0), Shifted(-28.0)],
        LinkKind::Lift | LinkKind::Climb => vec![AsProved],
    };
    let from = level.waypoint(link.from);
    let offset = level.waypoint(link.to).position - from.position;
    if bot.flight.is_some()
        && (link.kind == LinkKind::Drop || link.kind.is_jump())
        && -offset.z > MIN_LED_FALL
    {
        let is_steep = -offset.z > STEEP * offset.truncate().length();
        variants.insert(usize::from(!is_steep), Led(0.0));
        variants.insert(2, Led(if link.kind.is_jump() { 8.0 } else { 20.0 }));
    }
    let mut doorways = level.doors.iter().filter_map(|door| door.sides).flat_map(|[a, b]| [[a, b], [b, a]]);
    if link.kind == LinkKind::Walk
        && link.needs.is_empty()
        && let Some([_, behind]) = doorways.find(|[side, _]| *side == link.from)
    {
        let outwards = (from.position - level.waypoint(behind).position).with_z(0.0).normalize_or_zero();
        variants.insert(1, Variant::OutOfDoorway(outwards * bot.touch_radius));
    }
    let can_stop = bot.stops && !from.has(&Tag::Crouch) && !from.has(&Tag::Ladder) && !from.has(&Tag::Water);
    variants.retain(|variant| can_stop || !matches!(variant, AfterStop(_) | AfterRunUp(_)));
    variants
}

/// Whether the tags of the waypoint at this position may be someone's own, from `MAP.toml` or from another graph.
pub fn is_tagged_by_edit(level: &Level, position: Vec3) -> bool {
    level.is_based_on_graph() || level.edits.iter().any(|edit| edit.places.contains(&position))
}
