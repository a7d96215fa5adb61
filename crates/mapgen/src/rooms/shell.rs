//! Floors, ceilings and walls, which seal each cell by itself, and the doors in them.

use std::collections::HashMap;

use glam::{IVec2, Vec3, vec3};
use waysmith_map::{Bounds, BoxBrush, NODRAW, VmfBuilder};

use super::dimensions::{
    CELL_SIZE, CellSide, HALF_WALL, HEADROOM, SHAFT_DEPTH, SHAFT_HALF_WIDTH, STOREY_HEIGHT, floor_centre,
};
use super::signs;
use crate::entities;
use crate::grid::DIRECTIONS;
use crate::layout::RoomLayout;
use crate::resolved::ResolvedSpec;

const FLOOR: &str = "concrete/concretefloor001a";
const GOAL_FLOOR: &str = "tile/tilefloor001a";
const CEILING: &str = "concrete/concreteceiling001a";
const WALL: &str = "concrete/concretewall006a";
const LEDGE: &str = "props/hazardstrip001a";
const DOOR: &str = "metal/metalwall087a";

const SLAB_THICKNESS: f32 = 16.0;
/// Wide enough for a crate of 40 units that is carried corner first, beside a player.
const DOOR_HALF_WIDTH: f32 = 48.0;
const DOOR_HEIGHT: f32 = 128.0;
const LEDGE_HALF_WIDTH: f32 = 80.0;
const LEDGE_HEADROOM: f32 = 160.0;
/// How far a baffle reaches into the room.
const BAFFLE_DEPTH: f32 = 112.0;
/// The clear height below a baffle.
const BAFFLE_BOTTOM: f32 = 96.0;
pub fn doors(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    for (number, (passage, &[here, there])) in spec.passages.iter().zip(&layout.openings).enumerate() {
        let Some(door) = &passage.door else { continue };
        let storey = layout.storeys[passage.rooms[0]];
        let sides = [CellSide::new(here, storey, there - here), CellSide::new(there, storey, here - there)];

        let bounds = sides[0].part([-DOOR_HALF_WIDTH, DOOR_HALF_WIDTH], [0.0, DOOR_HEIGHT], [-4.0, 4.0]);
        vmf.add_brush_entity(entities::door(door), BoxBrush::new(bounds, DOOR));
        vmf.add_detail(
            sides.into_iter().flat_map(|side| signs::number(number, side, 0.0, DOOR_HEIGHT + 8.0)).collect(),
        );
    }
}

pub fn walls(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    let owned = || {
        layout.cells.iter().enumerate().flat_map(|(room, cells)| cells.iter().map(move |cell| (*cell, room)))
    };
    let owners: HashMap<IVec2, usize> = owned().collect();
    // For the two cells of each passage, in either order: whether it is a door.
    let mut is_door = HashMap::new();
    for (&[a, b], passage) in layout.openings.iter().zip(&spec.passages) {
        is_door.insert([a, b], passage.door.is_some());
        is_door.insert([b, a], passage.door.is_some());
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
        let (half, lintel) = match is_door.get(&[cell, cell + direction]) {
            None => {
                add([-end, end], [-SLAB_THICKNESS, top], WALL);
                continue;
            }
            Some(true) => (DOOR_HALF_WIDTH, DOOR_HEIGHT),
            Some(false) => {
                add([-LEDGE_HALF_WIDTH, LEDGE_HALF_WIDTH], [-SLAB_THICKNESS, rise], LEDGE);
                (LEDGE_HALF_WIDTH, rise + LEDGE_HEADROOM)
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
    let ledges = || spec.passages.iter().zip(&layout.openings).filter(|(passage, _)| passage.door.is_none());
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
