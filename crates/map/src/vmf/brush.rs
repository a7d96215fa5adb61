//! A `solid` block: the body behind its sides' planes, and the contents that their materials give it.

use glam::{DVec3, Vec3};

use super::displacement;
use super::materials::Materials;
use crate::text::KeyValues;
use crate::{COORDINATE_LIMIT, Contents, MapProblem, Placement, Plane, Polyhedron, Solid, Terrain};

/// The compiler allows 128.
const MAX_SIDES: usize = 256;
/// The contents that any one side gives the whole brush. All others come from the first side.
const SEE_THROUGH: Contents = Contents(Contents::WINDOW.0 | Contents::GRATE.0 | Contents::LIQUID.0);

pub enum BrushShape {
    /// The brush, and a ladder for each side that can be climbed although the brush is none.
    Solid(Solid, Vec<Solid>),
    /// A brush with displaced sides leaves nothing but those.
    Terrain(Vec<Terrain>),
    /// The planes leave no volume, which the compiler lets pass.
    Nothing,
}

pub fn read(block: &KeyValues, materials: &mut Materials) -> Result<BrushShape, MapProblem> {
    if block.children("side").count() > MAX_SIDES {
        return Err(block.error(format!("this brush has more than {MAX_SIDES} sides"), "cut it into several"));
    }
    let mut planes: Vec<Plane> = Vec::new();
    let mut sides = Vec::new();
    let mut climbable = Vec::new();
    let mut contents = None;
    for side in block.children("side") {
        let Some((plane, corner)) = plane_of(side)?.filter(|(plane, _)| !planes.contains(plane)) else {
            continue;
        };
        let own = materials.contents(side.get("material").unwrap_or_default(), corner);
        contents = Some(contents.unwrap_or(own) | Contents(own.0 & SEE_THROUGH.0));
        climbable.extend(own.intersects(Contents::LADDER).then_some(plane));
        planes.push(plane);
        sides.push(side);
    }
    let mut contents = contents.unwrap_or_default();
    if contents.intersects(SEE_THROUGH) {
        contents.0 &= !Contents::SOLID.0;
    }
    let not_closed = || {
        block.error("this brush is not closed, or lies outside the world", "draw the brush again in Hammer")
    };
    if sides.iter().any(|side| side.child("dispinfo").is_some()) {
        let displaced = sides.iter().enumerate().filter_map(|(index, side)| {
            let info = side.child("dispinfo")?;
            Some(displacement::read(
                side,
                info,
                &Polyhedron::face(&planes, index),
                planes[index].normal,
                contents,
            ))
        });
        return displaced.collect::<Result<_, _>>().map(BrushShape::Terrain);
    }
    climbable.retain(|_| !contents.intersects(Contents::LADDER));
    let ladders =
        Vec::from_iter(climbable.into_iter().filter_map(|side| Solid::ladder_behind(&planes, side)));
    if planes.iter().all(|plane| plane.axis().is_some())
        && let Some(solid) = Solid::from_sides(&planes, contents)
    {
        return Ok(if solid.bounds.size().min_element() > 0.0 {
            BrushShape::Solid(solid, ladders)
        } else {
            BrushShape::Nothing
        });
    }
    let body = Polyhedron::from_planes(&planes);
    if body.faces.is_empty() {
        return Ok(BrushShape::Nothing);
    }
    body.solid(&Placement::IDENTITY, contents)
        .map(|solid| BrushShape::Solid(solid, ladders))
        .ok_or_else(not_closed)
}

/// A side's plane, and the first of the three points that define it. `None` if they are collinear.
fn plane_of(side: &KeyValues) -> Result<Option<(Plane, Vec3)>, MapProblem> {
    let is_in_world = |number: &f64| number.abs() <= f64::from(COORDINATE_LIMIT);
    let written = side.numbers("plane").filter(|all| all.len() == 9 && all.iter().all(is_in_world));
    let written = written.ok_or_else(|| {
        side.error(
            "this side's `plane` is not three points within the world",
            "write it as (x y z) (x y z) (x y z)",
        )
    })?;
    let [a, b, c] = [0, 3, 6].map(|start| DVec3::from_slice(&written[start..]));
    let Some(normal) = (a - b).cross(c - b).try_normalize() else { return Ok(None) };
    // Nearly axial planes are snapped as the compiler does, so that a wall that was turned back is square again.
    let normal = if normal.abs().max_element() > 1.0 - 1e-9 { normal.round() + 0.0 } else { normal };
    let distance = normal.dot(a);
    let is_on_grid = normal.abs().max_element() == 1.0 && (distance - distance.round()).abs() < 0.01;
    let distance = (if is_on_grid { distance.round() } else { distance }) as f32;
    Ok(Some((Plane { normal: normal.as_vec3(), distance }, a.as_vec3())))
}
