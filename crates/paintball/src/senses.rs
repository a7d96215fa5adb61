//! What players see, and how likely they are to hit it.

use waysmith_map::Contents;

use crate::body::Body;
use crate::field::Field;
use crate::protocol::Pace;
use crate::rules::Rules;

/// A shot at an enemy who was not aimed at in the turn before.
const SNAP_SHOT: f32 = 0.5;
const HEAD_SHOT: f32 = 0.5;

/// The chances that a shot hits.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub body: f32,
    pub head: f32,
}

pub fn sees(field: &Field, rules: &Rules, viewer: &Body, other: &Body) -> bool {
    viewer.has_in_sector(other.feet, rules.sight.arc, rules.sight.range)
        && other
            .parts(field)
            .into_iter()
            .any(|part| field.is_clear(viewer.eyes(field), part, Contents::BLOCKS_SIGHT))
}

pub fn chances(field: &Field, rules: &Rules, shooter: &Body, target: &Body, is_aimed: bool) -> Chances {
    let exposed = target
        .parts(field)
        .map(|part| f32::from(field.is_clear(shooter.eyes(field), part, Contents::BLOCKS_SHOTS)));
    let for_distance = 1.0
        / (1.0
            + shooter.feet.distance_squared(target.feet)
                / (rules.shot.even_distance * rules.shot.even_distance));
    let for_shooter = match shooter.pace {
        Some(Pace::Run) => 0.7,
        Some(Pace::Walk) => 0.9,
        Some(Pace::Crouch) | None => 1.0,
    };
    let for_target = if target.is_crouched || target.pace == Some(Pace::Run) { 0.85 } else { 1.0 };
    let chance = for_distance * for_shooter * for_target * if is_aimed { 1.0 } else { SNAP_SHOT };
    let [head, chest, legs] = exposed;
    Chances {
        body: chance * (head + chest + legs) / 3.0,
        head: chance * head * HEAD_SHOT * (2.0 + chest) / 3.0,
    }
}
