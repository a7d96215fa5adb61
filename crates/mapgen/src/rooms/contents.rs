//! Places buttons, spawns, boxes, weapons, the goal and the lights, each in a position of its own.

use glam::{IVec2, Vec3, ivec2, vec3};
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_map::{Bounds, BoxBrush, Entity, VmfBuilder};

use super::dimensions::{
    CELL_SIZE, CellSide, HALF_WALL, HEADROOM, SHAFT_DEPTH, SHAFT_HALF_WIDTH, floor_centre,
};
use super::signs;
use crate::entities::{self, DEFAULT_SPAWN_CLASS};
use crate::grid::DIRECTIONS;
use crate::layout::RoomLayout;
use crate::resolved::{ITEMS_PER_CELL, ResolvedSpec};

const BUTTON: &str = "props/doorbutton002a";

/// From the middle of a side, clear of a door and of the corner.
const BUTTON_OFFSET: f32 = 120.0;
/// Above the head of a player who jumps, so that no sign is a foothold.
const SIGN_HEIGHT: f32 = 136.0;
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

fn no_space(spec: &ResolvedSpec, room: usize, what: &str) -> InputError {
    let message = format!("{} has no space for all its {what}", spec.room_list([room]));
    InputError::at(spec.rooms[room].span.clone(), message, "give it a larger `size`, such as [3, 2]")
}

/// Returns the cells whose ceilings need a shaft.
pub fn buttons(
    vmf: &mut VmfBuilder,
    spec: &ResolvedSpec,
    layout: &RoomLayout,
) -> Result<Vec<IVec2>, InputError> {
    let mut button_positions: Vec<_> =
        (0..spec.rooms.len()).map(|room| button_positions(spec, layout, room).into_iter()).collect();
    let mut shafts = Vec::new();
    for (number, button) in spec.buttons.iter().enumerate() {
        let storey = layout.storeys[button.room];
        let full = || no_space(spec, button.room, "buttons");
        let (bounds, sign) = if button.is_shot {
            let cell =
                *layout.cells[button.room].iter().find(|cell| !shafts.contains(*cell)).ok_or_else(full)?;
            shafts.push(cell);
            let top = floor_centre(cell, storey) + Vec3::Z * (HEADROOM + SHAFT_DEPTH);
            vmf.add_point_entity(entities::light("255 96 64 60"), top - Vec3::Z * 48.0);
            // The sign hangs from the ceiling, just behind the shaft.
            let north = CellSide::new(cell, storey, IVec2::Y);
            let beam =
                CellSide { foot: north.foot - Vec3::Y * (CELL_SIZE / 2.0 - 2.0 * SHAFT_HALF_WIDTH), ..north };
            (
                Bounds { min: top - vec3(16.0, 16.0, 4.0), max: top + vec3(16.0, 16.0, 0.0) },
                signs::number(number, beam, 0.0, HEADROOM - 30.0),
            )
        } else {
            let (side, middle) = button_positions[button.room].next().ok_or_else(full)?;
            let bounds =
                side.part([middle - 16.0, middle + 16.0], [48.0, 80.0], [HALF_WALL, HALF_WALL + 2.0]);
            (bounds, signs::number(number, side, middle, SIGN_HEIGHT))
        };
        vmf.add_brush_entity(entities::button(button), BoxBrush::new(bounds, BUTTON));
        vmf.add_detail(sign);
    }
    Ok(shafts)
}

/// The positions on a room's walls where a button can go, those away from doors first. There is none beside a
/// ledge, where it could be reached from the other room or stood on.
fn button_positions(spec: &ResolvedSpec, layout: &RoomLayout, room: usize) -> Vec<(CellSide, f32)> {
    let cells = &layout.cells[room];
    let mut button_positions = Vec::new();
    for offset in [-BUTTON_OFFSET, BUTTON_OFFSET] {
        for (cell, direction) in cells.iter().flat_map(|cell| DIRECTIONS.map(|direction| (*cell, direction)))
        {
            let next = cell + direction;
            let passage =
                layout.openings.iter().position(|opening| opening.contains(&cell) && opening.contains(&next));
            if !cells.contains(&next) && passage.is_none_or(|passage| spec.passages[passage].door.is_some()) {
                button_positions.push((
                    passage.is_some(),
                    CellSide::new(cell, layout.storeys[room], direction),
                    offset,
                ));
            }
        }
    }
    button_positions.sort_by_key(|(has_door, ..)| *has_door);
    button_positions.into_iter().map(|(_, side, offset)| (side, offset)).collect()
}

pub fn items(
    vmf: &mut VmfBuilder,
    spec: &ResolvedSpec,
    layout: &RoomLayout,
    profile: &Profile,
) -> Result<(), InputError> {
    let spawn_class = profile.entities.spawns.first().map_or(DEFAULT_SPAWN_CLASS, String::as_str);
    // Each item with its room, and the height of its origin above the floor.
    let spawns = spec.spawns.iter().enumerate();
    let spawns = spawns.map(|(number, room)| (entities::numbered_spawn(spawn_class, number), *room, 1.0));
    let boxes =
        spec.boxes.iter().enumerate().map(|(number, room)| (entities::numbered_box(number), *room, 21.0));
    let weapons = spec.weapons.iter().map(|(class, room)| (Entity::new(class), *room, 8.0));
    let mut taken = vec![0; spec.rooms.len()];
    for (entity, room, height) in spawns.chain(boxes).chain(weapons) {
        let cells = &layout.cells[room];
        let position = ITEM_POSITIONS
            .get(taken[room] / cells.len())
            .ok_or_else(|| no_space(spec, room, "spawns, boxes and weapons"))?;
        let floor = floor_centre(cells[taken[room] % cells.len()], layout.storeys[room]);
        vmf.add_point_entity(
            entity.with("angles", "0 0 0"),
            floor + (position.as_vec2() * ITEM_SPACING).extend(height),
        );
        taken[room] += 1;
    }
    if let Some(room) = spec.goal {
        let floor = floor_centre(layout.cells[room][0], layout.storeys[room]);
        vmf.add_point_entity(entities::goal(), floor + Vec3::Z * 8.0);
    }
    Ok(())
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
