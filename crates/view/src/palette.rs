//! Colours. The floor stays grey-blue, which leaves every hue to the links.

use glam::{Vec3, vec3};
use waysmith_level::{LinkKind, Waypoint};

pub const BACKGROUND: &str = "#0e1014";
pub const TEXT: &str = "#e8eaee";
pub const WARNING: &str = "#ffb454";

/// `share` runs from 0 at the lowest floor to 1 at the highest.
pub fn floor(share: f32) -> String {
    let [red, green, blue] =
        Vec3::lerp(vec3(36.0, 44.0, 68.0), vec3(150.0, 152.0, 150.0), share).as_u8vec3().to_array();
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
        _ => "#2ef0e0",
    }
}

/// How a sort of waypoint is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Marker {
    pub name: &'static str,
    pub colour: &'static str,
    pub radius: f32,
}

pub const MARKERS: [Marker; 3] = [
    Marker { name: "waypoint", colour: "#f2f4f8", radius: 2.6 },
    Marker { name: "pickup", colour: "#ffd000", radius: 4.0 },
    Marker { name: "spawn", colour: "#19d45f", radius: 5.5 },
];

pub fn marker(waypoint: &Waypoint) -> Marker {
    MARKERS[if waypoint.is_spawn() { 2 } else { usize::from(waypoint.is_pickup()) }]
}
