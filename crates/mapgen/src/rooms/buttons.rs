//! Places buttons and keys on walls and up shafts, each in a position of its own.

use glam::{IVec2, Vec3, vec3};
use waysmith_files::InputError;
use waysmith_map::{Bounds, BoxBrush, VmfBuilder};

use super::clues::ClueMount;
use super::dimensions::{
    CELL_SIZE, CellSide, HALF_WALL, HEADROOM, SHAFT_DEPTH, SHAFT_HALF_WIDTH, floor_centre,
};
use super::{no_space, signs};
use crate::entities;
use crate::grid::DIRECTIONS;
use crate::layout::RoomLayout;
use crate::resolved::{ButtonKind, ResolvedSpec};

const BUTTON: &str = "props/doorbutton002a";
const KEY: &str = "metal/metalwall048a";

/// From the middle of a side, clear of a door and of the corner.
const BUTTON_OFFSET: f32 = 120.0;
/// Above the head of a player who jumps, so that no sign is a foothold.
const SIGN_HEIGHT: f32 = 136.0;
const CLUE_HEIGHT: f32 = SIGN_HEIGHT + 36.0;

pub struct PlacedButtons {
    /// The cells whose ceilings need a shaft.
    pub shafts: Vec<IVec2>,
    pub mounts: Vec<ClueMount>,
}

#[derive(Clone, Copy)]
struct WallPosition {
    cell: IVec2,
    direction: IVec2,
    /// From the middle of that side.
    offset: f32,
}

pub fn on_wall(side: CellSide, middle: f32, kind: ButtonKind) -> BoxBrush {
    let (half_width, material) = if kind == ButtonKind::Key { (6.0, KEY) } else { (16.0, BUTTON) };
    let across = [middle - half_width, middle + half_width];
    BoxBrush::new(side.part(across, [48.0, 80.0], [HALF_WALL, HALF_WALL + 2.0]), material)
}

pub fn place(
    vmf: &mut VmfBuilder,
    spec: &ResolvedSpec,
    layout: &RoomLayout,
) -> Result<PlacedButtons, InputError> {
    let mut placed = PlacedButtons { shafts: Vec::new(), mounts: Vec::new() };
    for (number, (button, position)) in spec.buttons.iter().zip(wall_positions(spec, layout)?).enumerate() {
        let storey = layout.storeys[button.room];
        let doors = ClueMount::numbers_of(spec, spec.all_outputs(button).map(|(door, _)| door));
        let mut entity = entities::button(button);
        let (brush, sign, mount) = if let Some(WallPosition { cell, direction, offset }) = position {
            let side = CellSide::new(cell, storey, direction);
            let mount = ClueMount { cell, side, middle: offset, bottom: CLUE_HEIGHT, doors };
            (on_wall(side, offset, button.kind), signs::number(number, side, offset, SIGN_HEIGHT), mount)
        } else {
            let cell = layout.cells[button.room].iter().find(|cell| !placed.shafts.contains(cell));
            let cell = *cell.ok_or_else(|| no_space(spec, button.room, "buttons"))?;
            placed.shafts.push(cell);
            let top = floor_centre(cell, storey) + Vec3::Z * (HEADROOM + SHAFT_DEPTH);
            vmf.add_point_entity(entities::light("255 96 64 60"), top - Vec3::Z * 48.0);
            // The sign hangs from the ceiling, just behind the shaft.
            let north = CellSide::new(cell, storey, IVec2::Y);
            let beam =
                CellSide { foot: north.foot - Vec3::Y * (CELL_SIZE / 2.0 - 2.0 * SHAFT_HALF_WIDTH), ..north };
            let bounds = Bounds { min: top - vec3(16.0, 16.0, 4.0), max: top + vec3(16.0, 16.0, 0.0) };
            let mount = ClueMount { cell, side: beam, middle: 64.0, bottom: CLUE_HEIGHT, doors };
            (BoxBrush::new(bounds, BUTTON), signs::number(number, beam, 0.0, HEADROOM - 30.0), mount)
        };
        let is_key = button.kind == ButtonKind::Key;
        if is_key && let Some(door) = mount.doors.first() {
            entity = entities::tinted(entity, *door);
        }
        vmf.add_brush_entity(entity, brush);
        if !is_key {
            vmf.add_detail(sign);
        }
        placed.mounts.push(mount);
    }
    for (number, group) in spec.groups.iter().enumerate() {
        let room = spec
            .buttons
            .iter()
            .find(|button| button.groups.contains(&number))
            .map_or(0, |button| button.room);
        let floor = floor_centre(layout.cells[room][0], layout.storeys[room]);
        vmf.add_point_entity(entities::group_counter(number, group), floor + Vec3::Z * HEADROOM / 2.0);
    }
    Ok(placed)
}

/// For each button, `None` if it is up a shaft. Those behind windows choose first, since they must be in view.
fn wall_positions(spec: &ResolvedSpec, layout: &RoomLayout) -> Result<Vec<Option<WallPosition>>, InputError> {
    let mut free = Vec::from_iter((0..spec.rooms.len()).map(|room| positions_in(spec, layout, room)));
    let mut positions = vec![None; spec.buttons.len()];
    let mut order = Vec::from_iter(spec.buttons.iter().enumerate());
    order.sort_by_key(|(_, button)| !button.kind.is_shot());
    for (number, button) in order {
        let free = &mut free[button.room];
        let choice = match button.kind {
            ButtonKind::InShaft => continue,
            ButtonKind::Pushed | ButtonKind::Key => (!free.is_empty()).then_some(0),
            ButtonKind::BehindWindow(window) => {
                let [first, second] = layout.openings[window];
                let [outside, inside] = if spec.passages[window].rooms[1] == button.room {
                    [first, second]
                } else {
                    [second, first]
                };
                let in_view = (0..free.len()).filter(|index| free[*index].cell == inside);
                in_view.min_by_key(|index| free[*index].direction != inside - outside)
            }
        };
        positions[number] = Some(free.remove(choice.ok_or_else(|| no_space(spec, button.room, "buttons"))?));
    }
    Ok(positions)
}

/// The positions on a room's walls where a button can go, those away from doors first. There is none beside a
/// ledge or a window, where it could be reached from the other room or stood on.
fn positions_in(spec: &ResolvedSpec, layout: &RoomLayout, room: usize) -> Vec<WallPosition> {
    let cells = &layout.cells[room];
    let mut positions = Vec::new();
    for offset in [-BUTTON_OFFSET, BUTTON_OFFSET] {
        for (cell, direction) in cells.iter().flat_map(|cell| DIRECTIONS.map(|direction| (*cell, direction)))
        {
            let next = cell + direction;
            let passage =
                layout.openings.iter().position(|opening| opening.contains(&cell) && opening.contains(&next));
            if !cells.contains(&next) && passage.is_none_or(|passage| spec.passages[passage].door().is_some())
            {
                positions.push((passage.is_some(), WallPosition { cell, direction, offset }));
            }
        }
    }
    positions.sort_by_key(|(has_door, _)| *has_door);
    positions.into_iter().map(|(_, position)| position).collect()
}
