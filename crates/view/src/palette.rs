//! Colours. The floor stays dull, which leaves the strong hues to what is drawn on it.

use std::collections::BTreeSet;

use glam::{Vec3, vec3};
use waysmith_level::{Level, LinkKind, TEAMS, Tag, Waypoint};

pub const BACKGROUND: &str = "#0e1014";
pub const TEXT: &str = "#e8eaee";
pub const WARNING: &str = "#ffb454";
pub const FAULT: &str = "#ff5c8a";

pub const DOOR: &str = "#ff7b29";
pub const BOX: &str = "#e0b97d";
pub const WIRE: &str = "#35e0ff";
pub const PICKUP: &str = "#ffd000";
pub const SPAWN: &str = "#19d45f";
pub const GOAL: &str = "#ff3df0";

/// Each has the same brightness, so that brightness still tells height.
pub const TINTS: [Vec3; 8] = [
    vec3(0.72, 1.02, 1.62),
    vec3(1.5, 0.86, 0.72),
    vec3(0.68, 1.16, 0.76),
    vec3(1.24, 0.86, 1.46),
    vec3(1.22, 1.02, 0.5),
    vec3(0.56, 1.12, 1.2),
    vec3(1.52, 0.82, 1.08),
    vec3(1.0, 1.0, 1.0),
];

/// A greedy graph colouring: each area's index into [`TINTS`], unlike its neighbours' while there are enough.
pub fn area_tints(level: &Level) -> Vec<usize> {
    let mut neighbours = vec![BTreeSet::new(); level.areas.len()];
    for link in &level.links {
        let [a, b] = [link.from, link.to].map(|end| level.waypoint(end).area as usize);
        neighbours[a.max(b)].insert(a.min(b));
    }
    let mut tints: Vec<usize> = Vec::new();
    for (area, earlier) in neighbours.iter().enumerate() {
        let uses = |tint: &usize| earlier.iter().filter(|other| tints.get(**other) == Some(tint)).count();
        tints.push((area..area + TINTS.len()).map(|tint| tint % TINTS.len()).min_by_key(uses).unwrap_or(0));
    }
    tints
}

/// `share` runs from 0 at the lowest floor to 1 at the highest.
pub fn floor(share: f32, tint: Vec3) -> String {
    hex(tint * (58.0 + 76.0 * share))
}

/// Red, green and blue run from 0 to 255.
pub fn hex(colour: Vec3) -> String {
    let [red, green, blue] = colour.as_u8vec3().to_array();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn link(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Walk => "#f2f4f8",
        LinkKind::Crouch => "#c9a0ff",
        LinkKind::Jump => "#ffe14d",
        LinkKind::CrouchJump => "#ff9a2e",
        LinkKind::Drop => "#ff4d57",
        LinkKind::Ladder => "#3df07a",
        LinkKind::Swim => "#3aa8ff",
        LinkKind::Teleport => "#ff5ce1",
        LinkKind::Lift => "#b6ff3c",
        LinkKind::Climb => "#ffb3c7",
        LinkKind::Push => "#2ef0e0",
    }
}

/// Team Fortress 2's colours, whatever the game.
pub fn team(team: Option<u8>) -> &'static str {
    match team {
        Some(team) if team == TEAMS[0] => "#ff6b5e",
        Some(_) => "#5eb1ff",
        None => TEXT,
    }
}

/// How a kind of waypoint is drawn.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub struct Marker {
    pub name: &'static str,
    pub colour: &'static str,
    pub radius: f32,
}

pub const MARKERS: [Marker; 5] = [
    Marker { name: "plain waypoint", colour: "#f2f4f8", radius: 2.6 },
    Marker { name: "pickup", colour: PICKUP, radius: 4.0 },
    Marker { name: "button spot", colour: WIRE, radius: 4.0 },
    Marker { name: "spawn", colour: SPAWN, radius: 5.5 },
    Marker { name: "goal", colour: GOAL, radius: 7.0 },
];

pub fn marker(waypoint: &Waypoint) -> Marker {
    let rank = |tag: &Tag| match tag {
        Tag::Goal => 4,
        Tag::Spawn { .. } => 3,
        Tag::Button { .. } | Tag::SeeButton { .. } => 2,
        _ => usize::from(tag.pickup_class().is_some()),
    };
    MARKERS[waypoint.tags.iter().map(rank).max().unwrap_or(0)]
}
