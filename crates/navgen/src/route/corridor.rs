//! How wide a way is: the floor to the left and right of it, as far as a wall or a ledge.

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_sim::{GroundProbe, Spot};

use super::rounded;

/// Floor that goes further to one side is open ground.
const WIDEST_SIDE: f32 = 256.0;
/// A way that crosses a doorway at a slant is only as wide as the doorway, so these angles are tried, in radians.
const SLANTS: [f32; 2] = [0.6, -0.6];

/// The floor across a way at one point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CrossSection {
    /// The point on the way.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// As far to the left as a player can stand, up to 256.
    #[schemars(with = "[f32; 3]")]
    pub left: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub right: Vec3,
    /// The distance between those two, plus the player's own width.
    pub width: f32,
}

/// Sections a player's width apart along a line, wherever that is on the floor.
pub fn along(probe: &GroundProbe, line: &[Vec3]) -> Vec<CrossSection> {
    let spacing = probe.world.profile.body.width;
    let (mut sections, mut until_next) = (Vec::new(), 0.0);
    for pair in line.windows(2) {
        let (heading, length) = (pair[1] - pair[0]).xy().normalize_and_length();
        while until_next < length {
            let feet = pair[0].lerp(pair[1], until_next / length);
            let spot = [probe.step, 1.0]
                .into_iter()
                .find_map(|above| probe.spot_below(feet + Vec3::Z * above, above + probe.step));
            sections.extend(spot.map(|spot| section(probe, spot, heading)));
            until_next += spacing;
        }
        until_next -= length;
    }
    sections
}

fn section(probe: &GroundProbe, spot: Spot, heading: Vec2) -> CrossSection {
    let across = |slant: f32| {
        let aside = Vec2::from_angle(slant).rotate(heading.perp());
        let [left, right] = [aside, -aside].map(|direction| last_floor(probe, spot, direction * WIDEST_SIDE));
        let width = (left.xy().distance(right.xy()) + probe.world.profile.body.width).round();
        CrossSection { position: rounded(spot.position), left: rounded(left), right: rounded(right), width }
    };
    let square = across(0.0);
    // In the open, no slant finds a narrower place that the way passes through.
    let slants = SLANTS.iter().filter(|_| square.width < WIDEST_SIDE).map(|slant| across(*slant));
    slants.fold(square, |best, other| if other.width < best.width { other } else { best })
}

fn last_floor(probe: &GroundProbe, from: Spot, offset: Vec2) -> Vec3 {
    let end = from.position.xy() + offset;
    let mut last = probe.strides(from, end).last().unwrap_or(from);
    let mut stride = probe.world.profile.body.width / 2.0;
    while stride >= 2.0 && last.position.xy() != end {
        last = probe.stride(&last, last.position.xy().move_towards(end, stride)).unwrap_or(last);
        stride /= 2.0;
    }
    last.position
}

pub fn narrowest(sections: &[CrossSection]) -> Option<CrossSection> {
    sections.iter().copied().min_by(|a, b| a.width.total_cmp(&b.width))
}
