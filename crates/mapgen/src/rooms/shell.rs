//! Floors, ceilings and walls, which seal each cell by itself, and the doors in them.

use std::collections::HashMap;

use glam::{IVec2, Vec3, vec3};
use waysmith_game::{EntityClass, Spawnflag};
use waysmith_map::{Bounds, BoxBrush, Entity, NODRAW, VmfBuilder};

use super::{HALF_WALL, HEADROOM, PITCH, STOREY, Side, floor_of, signs};
use crate::layout::{Layout, SIDES};
use crate::puzzle::Puzzle;

const FLOOR: &str = "concrete/concretefloor001a";
const GOAL_FLOOR: &str = "tile/tilefloor001a";
const CEILING: &str = "concrete/concreteceiling001a";
const WALL: &str = "concrete/concretewall006a";
const LEDGE: &str = "props/hazardstrip001a";
const DOOR: &str = "metal/metalwall087a";

const SLAB: f32 = 16.0;
/// A crate of 40 goes through even when it is carried corner first, beside a player.
const DOOR_HALF_WIDTH: f32 = 48.0;
const DOOR_HEIGHT: f32 = 128.0;
const LEDGE_HALF_WIDTH: f32 = 80.0;
const LEDGE_HEADROOM: f32 = 160.0;
/// How far a baffle reaches into the room, and how far above the floor it ends.
const BAFFLE: (f32, f32) = (112.0, 96.0);
/// A button that is shot sits at the top of a shaft, which hides it from all but the floor below.
pub const SHAFT_HALF_WIDTH: f32 = 32.0;
pub const SHAFT_DEPTH: f32 = 96.0;

pub fn doors(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout) {
    for (number, (passage, &[here, there])) in puzzle.passages.iter().zip(&layout.joints).enumerate() {
        let Some(door) = &passage.door else { continue };
        let storey = layout.storeys[passage.rooms[0]];
        let sides = [Side::new(here, storey, there - here), Side::new(there, storey, here - there)];
        let flags: &[Spawnflag] =
            if door.by_hand { &[Spawnflag::Toggle, Spawnflag::UseActivates] } else { &[Spawnflag::Toggle] };
        let class = "func_door";
        let entity = Entity::new(class)
            .with("targetname", &door.name)
            .with("movedir", "-90 0 0")
            .with("speed", 200)
            .with("lip", 4)
            .with("wait", -1)
            .with("forceclosed", 1)
            .with("spawnpos", u8::from(door.open))
            .with("spawnflags", EntityClass::named(class).spawnflags(flags))
            .with("noise1", "doors/doormove1.wav");
        let leaf = sides[0].part([-DOOR_HALF_WIDTH, DOOR_HALF_WIDTH], [0.0, DOOR_HEIGHT], [-4.0, 4.0]);
        source.tie(entity, BoxBrush::new(leaf, DOOR));
        source.detail(
            sides.into_iter().flat_map(|side| signs::number(number, side, 0.0, DOOR_HEIGHT + 8.0)).collect(),
        );
    }
}

pub fn walls(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout) {
    let owned = || {
        layout.cells.iter().enumerate().flat_map(|(room, cells)| cells.iter().map(move |cell| (*cell, room)))
    };
    let owners: HashMap<IVec2, usize> = owned().collect();
    let joints = layout.joints.iter().zip(&puzzle.passages);
    let openings: HashMap<[IVec2; 2], bool> = joints
        .flat_map(|(&[a, b], passage)| [[a, b], [b, a]].map(|cells| (cells, passage.door.is_some())))
        .collect();
    for ((cell, room), direction) in owned().flat_map(|owned| SIDES.map(|direction| (owned, direction))) {
        let other = owners.get(&(cell + direction)).copied();
        let own = (layout.storeys[room], room);
        // Of two rooms, the lower one draws the wall between them.
        if other.is_some_and(|other| (layout.storeys[other], other) <= own) {
            continue;
        }
        let rise = other.map_or(0.0, |other| (layout.storeys[other] - own.0) as f32 * STOREY);
        let (side, end, top) =
            (Side::new(cell, own.0, direction), PITCH / 2.0 + HALF_WALL, rise + HEADROOM + SLAB);
        let mut add = |across, up, material| {
            source.world.push(BoxBrush::new(side.part(across, up, [-HALF_WALL, HALF_WALL]), material))
        };
        let (half, lintel) = match openings.get(&[cell, cell + direction]) {
            None => {
                add([-end, end], [-SLAB, top], WALL);
                continue;
            }
            Some(true) => (DOOR_HALF_WIDTH, DOOR_HEIGHT),
            Some(false) => {
                add([-LEDGE_HALF_WIDTH, LEDGE_HALF_WIDTH], [-SLAB, rise], LEDGE);
                (LEDGE_HALF_WIDTH, rise + LEDGE_HEADROOM)
            }
        };
        add([-end, -half], [-SLAB, top], WALL);
        add([half, end], [-SLAB, top], WALL);
        add([-half, half], [lintel, top], WALL);
    }
}

/// Where several ledges look into one room, a player could jump from one to the next with no box.
/// Baffles hang from the ceiling on both sides of each, and are passed underneath on foot.
pub fn baffles(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout) {
    let ledges = || puzzle.passages.iter().zip(&layout.joints).filter(|(passage, _)| passage.door.is_none());
    for (passage, &[low, high]) in ledges() {
        let room = passage.rooms[0];
        if ledges().filter(|(other, _)| other.rooms[0] == room).count() > 1 {
            let (side, (depth, bottom)) = (Side::new(low, layout.storeys[room], high - low), BAFFLE);
            let across = |sign: f32| [LEDGE_HALF_WIDTH, LEDGE_HALF_WIDTH + SLAB].map(|end| end * sign);
            let baffle =
                |sign| BoxBrush::new(side.part(across(sign), [bottom, HEADROOM], [HALF_WALL, depth]), WALL);
            source.detail([-1.0, 1.0].map(baffle).into());
        }
    }
}

pub fn floors_and_ceilings(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout, shafts: &[IVec2]) {
    for (room, cells) in layout.cells.iter().enumerate() {
        for cell in cells {
            let (floor, half) = (floor_of(*cell, layout.storeys[room]), PITCH / 2.0);
            let slab = |low: Vec3, high: Vec3| Bounds { min: floor + low, max: floor + high };
            let material = if puzzle.goal == Some(room) { GOAL_FLOOR } else { FLOOR };
            source.world.push(
                BoxBrush::new(slab(vec3(-half, -half, -SLAB), vec3(half, half, 0.0)), NODRAW)
                    .topped(material),
            );
            let (hole, top) = (SHAFT_HALF_WIDTH, HEADROOM + SHAFT_DEPTH);
            let parts = if shafts.contains(cell) {
                vec![
                    slab(vec3(-half, -half, HEADROOM), vec3(-hole, half, top)),
                    slab(vec3(hole, -half, HEADROOM), vec3(half, half, top)),
                    slab(vec3(-hole, -half, HEADROOM), vec3(hole, -hole, top)),
                    slab(vec3(-hole, hole, HEADROOM), vec3(hole, half, top)),
                    slab(vec3(-hole, -hole, top), vec3(hole, hole, top + SLAB)).grown(vec3(SLAB, SLAB, 0.0)),
                ]
            } else {
                vec![slab(vec3(-half, -half, HEADROOM), vec3(half, half, HEADROOM + SLAB))]
            };
            source.world.extend(parts.into_iter().map(|part| BoxBrush::new(part, CEILING)));
        }
    }
}
