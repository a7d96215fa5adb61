//! The heat map of traffic: the busier a line, the wider and the brighter.

use glam::{Vec2, Vec3, vec2, vec3};
use itertools::Itertools;
use svg::node::element::{Group, Path};

use super::frame::Frame;
use crate::palette;
use crate::text::svg_text;

/// From the quietest to the busiest. Each is brighter than the last, so that they read in grey too.
const SCALE: [Vec3; 4] =
    [vec3(70.0, 20.0, 110.0), vec3(200.0, 45.0, 75.0), vec3(255.0, 150.0, 20.0), vec3(255.0, 255.0, 190.0)];
const SAMPLES: u8 = 4;

fn line([from, to]: [Vec2; 2], passes: u32, max: u32) -> Path {
    // The square root keeps side routes from vanishing beside the one busiest corridor.
    let heat = (passes as f32 / max as f32).sqrt();
    let along = heat * (SCALE.len() - 1) as f32;
    let lower = (along as usize).min(SCALE.len() - 2);
    let path = Path::new().set("d", format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y));
    path.set("stroke", palette::hex(SCALE[lower].lerp(SCALE[lower + 1], along - lower as f32)))
        .set("stroke-width", (2.0 + 9.0 * heat).round())
}

/// Also draws the colour key, at the foot of a picture of this height.
pub fn draw(frame: &Frame, traffic: &[([Vec3; 2], u32)], height: f32) -> Group {
    let max = traffic.iter().map(|(_, passes)| *passes).max().unwrap_or(1);
    let lines = traffic.iter().sorted_by_key(|(_, passes)| *passes);
    let lines = lines.map(|(ends, passes)| line(ends.map(|end| frame.pixel(end)), *passes, max));
    let key = (0..SAMPLES).map(|row| {
        let (passes, at) = (
            max.div_ceil(1 << (2 * row)),
            vec2(frame.size.x + 14.0, height - 24.0 * f32::from(SAMPLES - row)),
        );
        let text =
            svg_text(&format!("{passes} passes"), usize::MAX).set("x", at.x + 34.0).set("y", at.y + 5.0);
        Group::new()
            .add(line([at, at + Vec2::X * 18.0], passes, max))
            .add(text.set("fill", palette::TEXT).set("font-size", 14))
    });
    key.fold(lines.fold(Group::new().set("stroke-linecap", "round"), Group::add), Group::add)
}
