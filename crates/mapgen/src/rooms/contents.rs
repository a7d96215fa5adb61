//! Places plates, teleporters, spawns, boxes, weapons, the goal and the lights, each in a position of its own.

use glam::{IVec2, Vec3, ivec2, vec3};
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_map::{Bounds, BoxBrush, Entity, VmfBuilder};

use super::clues::ClueMount;
use super::dimensions::{CellSide, HEADROOM, floor_centre};
use super::no_space;
use crate::entities::{self, DEFAULT_SPAWN_CLASS};
use crate::layout::RoomLayout;
use crate::resolved::{ITEMS_PER_CELL, PADS_PER_CELL, PassageKind, ResolvedSpec};

const TRIGGER: &str = "tools/toolstrigger";
const PLATE: &str = "metal/metalfloor001a";
const TELEPORTER: &str = "props/hazardstrip001a";
const PAD_HALF_WIDTH: f32 = 28.0;

/// The positions of items in a cell. Corners come first, which keeps the paths between doors clear.
const ITEM_POSITIONS: [IVec2; ITEMS_PER_CELL] = [
    ivec2(-1, -1),
    ivec2(1, 1),
    ivec2(1, -1),
    ivec2(-1, 1),
    ivec2(0, -1),
    ivec2(0, 1),
    ivec2(1, 0),
    ivec2(-1, 0),
];
const ITEM_SPACING: f32 = 88.0;

/// The cell and the point of the floor at each position of a room, in the order in which they are taken.
fn positions_in(spec: &ResolvedSpec, layout: &RoomLayout, room: usize) -> Vec<(IVec2, Vec3)> {
    let mut lifts = Vec::new();
    for (passage, opening) in spec.passages.iter().zip(&layout.openings) {
        lifts.extend(matches!(passage.kind, PassageKind::Lift { .. }).then_some(*opening));
    }
    let all = ITEM_POSITIONS.iter().flat_map(|offset| layout.cells[room].iter().map(|cell| (*cell, *offset)));
    let free = all.filter(|(cell, offset)| !lifts.contains(&[*cell, *cell + *offset]));
    let floor = |cell: IVec2| floor_centre(cell, layout.storeys[room]);
    free.map(|(cell, offset)| (cell, floor(cell) + (offset.as_vec2() * ITEM_SPACING).extend(0.0))).collect()
}

/// A trigger of some height, with a marking on the floor.
fn pad(vmf: &mut VmfBuilder, trigger: Entity, floor: Vec3, height: f32, material: &'static str) {
    let half = vec3(PAD_HALF_WIDTH, PAD_HALF_WIDTH, 0.0);
    let up_to = |height: f32| Bounds { min: floor - half, max: floor + half + Vec3::Z * height };
    vmf.add_brush_entity(trigger, BoxBrush::new(up_to(height), TRIGGER));
    vmf.add_brush_entity(entities::marking(), BoxBrush::new(up_to(2.0), material));
}

/// Returns where the clues of the plates go.
pub fn items(
    vmf: &mut VmfBuilder,
    spec: &ResolvedSpec,
    layout: &RoomLayout,
    profile: &Profile,
) -> Result<Vec<ClueMount>, InputError> {
    let mut free =
        Vec::from_iter((0..spec.rooms.len()).map(|room| positions_in(spec, layout, room).into_iter()));
    let mut take =
        |room: usize| free[room].next().ok_or_else(|| no_space(spec, room, "spawns, boxes and weapons"));
    let middle = |room: usize| floor_centre(layout.cells[room][0], layout.storeys[room]);
    for (room, cells) in layout.cells.iter().enumerate() {
        if spec.pad_rooms().filter(|own| *own == room).count() > PADS_PER_CELL * cells.len() {
            return Err(no_space(spec, room, "plates and teleporters"));
        }
    }
    let mut mounts = Vec::new();
    for plate in &spec.plates {
        let (cell, floor) = take(plate.room)?;
        pad(vmf, entities::plate(plate), floor, 8.0, PLATE);
        let storey = layout.storeys[plate.room];
        let outwards = IVec2::Y * (floor - floor_centre(cell, storey)).y.signum() as i32;
        let (side, doors) =
            (CellSide::new(cell, storey, outwards).through(floor), ClueMount::numbers_of(spec, &plate.holds));
        mounts.push(ClueMount { cell, side, middle: 0.0, bottom: 96.0, doors });
    }
    for (number, [from, to]) in spec.teleporters.iter().enumerate() {
        let [trigger, destination] = entities::teleporter(number);
        pad(vmf, trigger, take(*from)?.1, 72.0, TELEPORTER);
        vmf.add_point_entity(destination, middle(*to) + Vec3::Z);
    }

    let spawn_class = profile.entities.spawns.first().map_or(DEFAULT_SPAWN_CLASS, String::as_str);
    // Each item with its room, and the height of its origin above the floor.
    let spawns = spec.spawns.iter().enumerate();
    let spawns = spawns.map(|(number, room)| (entities::numbered_spawn(spawn_class, number), *room, 1.0));
    let boxes =
        spec.boxes.iter().enumerate().map(|(number, room)| (entities::numbered_box(number), *room, 21.0));
    let weapons = spec.weapons.iter().map(|(class, room)| (Entity::new(class), *room, 8.0));
    for (entity, room, height) in spawns.chain(boxes).chain(weapons) {
        vmf.add_point_entity(entity.with("angles", "0 0 0"), take(room)?.1 + Vec3::Z * height);
    }
    if let Some(room) = spec.goal {
        vmf.add_point_entity(entities::goal(), middle(room) + Vec3::Z * 8.0);
    }
    Ok(mounts)
}

pub fn lights(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    for (room, cells) in layout.cells.iter().enumerate() {
        let colour = if spec.goal == Some(room) { "160 255 160 300" } else { "255 244 224 300" };
        for cell in cells {
            let floor = floor_centre(*cell, layout.storeys[room]);
            vmf.add_point_entity(entities::light(colour), floor + Vec3::Z * (HEADROOM - 64.0));
        }
    }
}
