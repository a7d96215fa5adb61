//! Floors, ceilings and walls, which seal each cell by itself.

use std::collections::HashMap;

use glam::{IVec2, Vec3, vec3};
use waysmith_map::{Bounds, BoxBrush, NODRAW, VmfBuilder};

use super::dimensions::{
    CELL_SIZE, CellSide, DOOR_HALF_WIDTH, DOOR_HEIGHT, HALF_WALL, HEADROOM, LEDGE_HALF_WIDTH, SHAFT_DEPTH,
    SHAFT_HALF_WIDTH, STOREY_HEIGHT, WINDOW_HALF_WIDTH, WINDOW_HEIGHTS, floor_centre,
};
use crate::grid::DIRECTIONS;
use crate::layout::RoomLayout;
use crate::resolved::{PassageKind, ResolvedSpec};

const FLOOR: &str = "concrete/concretefloor001a";
const GOAL_FLOOR: &str = "tile/tilefloor001a";
const CEILING: &str = "concrete/concreteceiling001a";
const WALL: &str = "concrete/concretewall006a";
const LEDGE: &str = "props/hazardstrip001a";

const SLAB_THICKNESS: f32 = 16.0;
const LEDGE_HEADROOM: f32 = 160.0;
/// How far a baffle reaches into the room.
const BAFFLE_DEPTH: f32 = 112.0;
/// The clear height below a baffle.
const BAFFLE_BOTTOM: f32 = 96.0;

pub fn walls(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    let owned = || {
        layout.cells.iter().enumerate().flat_map(|(room, cells)| cells.iter().map(move |cell| (*cell, room)))
    };
    let owners: HashMap<IVec2, usize> = owned().collect();
    // By the two cells of each passage, in either order.
    let mut kinds = HashMap::new();
    for (&[a, b], passage) in layout.openings.iter().zip(&spec.passages) {
        kinds.extend([([a, b], &passage.kind), ([b, a], &passage.kind)]);
    }
    for ((cell, room), direction) in owned().flat_map(|owned| DIRECTIONS.map(|direction| (owned, direction)))
    {
        let other = owners.get(&(cell + direction)).copied();
        let own = (layout.storeys[room], room);
        // Of two rooms, the lower one draws the wall between them.
        if other.is_some_and(|other| (layout.storeys[other], other) <= own) {
            continue;
        }
        let rise = other.map_or(0.0, |other| (layout.storeys[other] - own.0) as f32 * STOREY_HEIGHT);
        let side = CellSide::new(cell, own.0, direction);
        let end = CELL_SIZE / 2.0 + HALF_WALL;
        let top = rise + HEADROOM + SLAB_THICKNESS;
        let mut add = |across, up, material| {
            vmf.world.push(BoxBrush::new(side.part(across, up, [-HALF_WALL, HALF_WALL]), material))
        };
        let (half, lintel) = match kinds.get(&[cell, cell + direction]) {
            None => {
                add([-end, end], [-SLAB_THICKNESS, top], WALL);
                continue;
            }
            Some(PassageKind::Door(_)) => (DOOR_HALF_WIDTH, DOOR_HEIGHT),
            Some(PassageKind::Window) => {
                add([-WINDOW_HALF_WIDTH, WINDOW_HALF_WIDTH], [-SLAB_THICKNESS, WINDOW_HEIGHTS[0]], WALL);
                (WINDOW_HALF_WIDTH, WINDOW_HEIGHTS[1])
            }
            Some(PassageKind::Wall | PassageKind::Drop | PassageKind::Ladder | PassageKind::Lift { .. }) => {
                add([-LEDGE_HALF_WIDTH, LEDGE_HALF_WIDTH], [-SLAB_THICKNESS, rise], LEDGE);
                (LEDGE_HALF_WIDTH, HEADROOM.min(rise + LEDGE_HEADROOM))
            }
        };
        add([-end, -half], [-SLAB_THICKNESS, top], WALL);
        add([half, end], [-SLAB_THICKNESS, top], WALL);
        add([-half, half], [lintel, top], WALL);
    }
}

/// Where several ledges look into one room, a player could jump from one to the next with no box.
/// Baffles hang from the ceiling on both sides of each, and are passed underneath on foot.
pub fn baffles(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    let ledges = || spec.passages.iter().zip(&layout.openings).filter(|(passage, _)| passage.is_ledge());
    for (passage, &[low, high]) in ledges() {
        let room = passage.rooms[0];
        if ledges().filter(|(other, _)| other.rooms[0] == room).count() > 1 {
            let side = CellSide::new(low, layout.storeys[room], high - low);
            let across =
                |sign: f32| [LEDGE_HALF_WIDTH, LEDGE_HALF_WIDTH + SLAB_THICKNESS].map(|end| end * sign);
            let baffle = |sign| {
                BoxBrush::new(
                    side.part(across(sign), [BAFFLE_BOTTOM, HEADROOM], [HALF_WALL, BAFFLE_DEPTH]),
                    WALL,
                )
            };
            vmf.add_detail([-1.0, 1.0].map(baffle).into());
        }
    }
}

pub fn floors_and_ceilings(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout, shafts: &[IVec2]) {
    for (room, cells) in layout.cells.iter().enumerate() {
        for cell in cells {
            let floor = floor_centre(*cell, layout.storeys[room]);
            let half = CELL_SIZE / 2.0;
            let slab = |low: Vec3, high: Vec3| Bounds { min: floor + low, max: floor + high };
            let material = if spec.goal == Some(room) { GOAL_FLOOR } else { FLOOR };
            vmf.world.push(
                BoxBrush::new(slab(vec3(-half, -half, -SLAB_THICKNESS), vec3(half, half, 0.0)), NODRAW)
                    .with_top_material(material),
            );
            let hole = SHAFT_HALF_WIDTH;
            let top = HEADROOM + SHAFT_DEPTH;
            let parts = if shafts.contains(cell) {
                vec![
                    slab(vec3(-half, -half, HEADROOM), vec3(-hole, half, top)),
                    slab(vec3(hole, -half, HEADROOM), vec3(half, half, top)),
                    slab(vec3(-hole, -half, HEADROOM), vec3(hole, -hole, top)),
                    slab(vec3(-hole, hole, HEADROOM), vec3(hole, half, top)),
                    slab(vec3(-hole, -hole, top), vec3(hole, hole, top + SLAB_THICKNESS)).grown(vec3(
                        SLAB_THICKNESS,
                        SLAB_THICKNESS,
                        0.0,
                    )),
                ]
            } else {
                vec![slab(vec3(-half, -half, HEADROOM), vec3(half, half, HEADROOM + SLAB_THICKNESS))]
            };
            vmf.world.extend(parts.into_iter().map(|part| BoxBrush::new(part, CEILING)));
        }
    }
}
