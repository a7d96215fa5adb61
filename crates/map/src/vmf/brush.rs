//! A `solid` block: the body behind its sides' planes, and what their materials make it.

use glam::{DVec3, Vec3};

use super::blocks::{Block, numbers};
use super::displacement;
use super::materials::Materials;
use crate::{COORDINATE_LIMIT, Contents, Placement, Plane, Polyhedron, Problem, Solid, Terrain};

/// The compiler allows 128.
const MOST_SIDES: usize = 256;
/// What any one side makes of the whole brush. The rest is as the first side has it.
const SEE_THROUGH: Contents = Contents(Contents::WINDOW.0 | Contents::GRATE.0 | Contents::LIQUID.0);
const REDRAW: &str = "draw the brush again in Hammer";

pub enum Shape {
    Solid(Solid),
    /// Of a brush with displaced sides, only those are kept.
    Terrain(Vec<Terrain>),
    /// The planes leave no volume, which the compiler lets pass.
    Nothing,
}

pub fn read(block: &Block, materials: &mut Materials) -> Result<Shape, Problem> {
    if block.all("side").count() > MOST_SIDES {
        return Err(
            block.fault(format!("this brush has more than {MOST_SIDES} sides"), "cut it into several")
        );
    }
    let (mut planes, mut sides, mut contents): (Vec<Plane>, Vec<&Block>, _) = (Vec::new(), Vec::new(), None);
    for side in block.all("side") {
        let Some((plane, corner)) = plane_of(side)?.filter(|(plane, _)| !planes.contains(plane)) else {
            continue;
        };
        let own = materials.contents(side.get("material").unwrap_or_default(), corner);
        contents = Some(contents.unwrap_or(own) | Contents(own.0 & SEE_THROUGH.0));
        planes.push(plane);
        sides.push(side);
    }
    let mut contents = contents.unwrap_or_default();
    if contents.intersects(SEE_THROUGH) {
        contents.0 &= !Contents::SOLID.0;
    }
    let is_open = || block.fault("this brush is not closed, or lies outside the world", REDRAW);
    if sides.iter().any(|side| side.all("dispinfo").next().is_some()) {
        let displaced = sides.iter().enumerate().filter_map(|(index, side)| {
            let info = side.all("dispinfo").next()?;
            Some(displacement::read(
                side,
                info,
                &Polyhedron::face(&planes, index),
                planes[index].normal,
                contents,
            ))
        });
        return displaced.collect::<Result<_, _>>().map(Shape::Terrain);
    }
    if planes.iter().all(|plane| plane.axis().is_some())
        && let Some(solid) = Solid::from_sides(&planes, contents)
    {
        return Ok(if solid.bounds.size().min_element() > 0.0 {
            Shape::Solid(solid)
        } else {
            Shape::Nothing
        });
    }
    let body = Polyhedron::from_planes(&planes);
    if body.faces.is_empty() {
        return Ok(Shape::Nothing);
    }
    body.solid(&Placement::IDENTITY, contents).map(Shape::Solid).ok_or_else(is_open)
}

/// With one of its three points. `None` if those are in one line.
fn plane_of(side: &Block) -> Result<Option<(Plane, Vec3)>, Problem> {
    let is_in_world = |number: &f64| number.abs() <= f64::from(COORDINATE_LIMIT);
    let written =
        side.get("plane").and_then(numbers).filter(|all| all.len() == 9 && all.iter().all(is_in_world));
    let written = written.ok_or_else(|| {
        side.fault(
            "this side's `plane` is not three points within the world",
            "write it as (x y z) (x y z) (x y z)",
        )
    })?;
    let [a, b, c] = [0, 3, 6].map(|start| DVec3::from_slice(&written[start..]));
    Ok((a - b).cross(c - b).try_normalize().map(|normal| {
        // As the compiler does, so that a wall that was turned and turned back is square again.
        let normal = if normal.abs().max_element() > 1.0 - 1e-9 { normal.round() + 0.0 } else { normal };
        let distance = normal.dot(a);
        let is_whole = normal.abs().max_element() == 1.0 && (distance - distance.round()).abs() < 0.01;
        let distance = (if is_whole { distance.round() } else { distance }) as f32;
        (Plane { normal: normal.as_vec3(), distance }, a.as_vec3())
    }))
}
