//! What fills the openings between rooms: doors, lifts, ladders and the grates of windows.

use waysmith_game::{Ladders, Profile};
use waysmith_map::{BoxBrush, VmfBuilder};

use super::dimensions::{
    CellSide, DOOR_HALF_WIDTH, DOOR_HEIGHT, HALF_WALL, LEDGE_HALF_WIDTH, STOREY_HEIGHT, WINDOW_HALF_WIDTH,
    WINDOW_HEIGHTS,
};
use super::{buttons, signs};
use crate::entities;
use crate::layout::RoomLayout;
use crate::resolved::{ButtonKind, DoorInput, PassageKind, ResolvedButton, ResolvedSpec};
use crate::spec::Clue;

const DOOR: &str = "metal/metalwall087a";
const GRATE: &str = "metal/metalgrate011a";
const RUNGS: &str = "metal/metalladder001a";
const LADDER: &str = "tools/toolsinvisibleladder";

/// It leaves room on both sides to jump down, wherever it is.
const PLATFORM_HALF_WIDTH: f32 = 32.0;
const PLATFORM_DEPTH: f32 = 96.0;
const PLATFORM_THICKNESS: f32 = 8.0;
const LADDER_HALF_WIDTH: f32 = 16.0;
/// From the face of a wall to the middle of a player on its ladder, and to one who has got off.
const CLIMBING_DISTANCE: f32 = 20.0;
const DISMOUNT_DISTANCE: f32 = 32.0;

/// The side of the passage's first cell that it leads through.
fn side_of(spec: &ResolvedSpec, layout: &RoomLayout, passage: usize) -> CellSide {
    let [here, there] = layout.openings[passage];
    CellSide::new(here, layout.storeys[spec.passages[passage].rooms[0]], there - here)
}

pub fn doors(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout) {
    let has_colours = spec.clues.iter().any(|clue| *clue != Clue::Signs);
    for (number, passage) in spec.passages.iter().enumerate() {
        let Some(door) = passage.door() else { continue };
        let side = side_of(spec, layout, number);
        let bounds = side.part([-DOOR_HALF_WIDTH, DOOR_HALF_WIDTH], [0.0, DOOR_HEIGHT], [-4.0, 4.0]);
        let mut entity = entities::door(door);
        if has_colours || door.is_locked {
            entity = entities::tinted(entity, number);
        }
        vmf.add_brush_entity(entity, BoxBrush::new(bounds, DOOR));
        let sides = [side, CellSide { outwards: -side.outwards, ..side }];
        vmf.add_detail(
            sides.into_iter().flat_map(|side| signs::number(number, side, 0.0, DOOR_HEIGHT + 8.0)).collect(),
        );
    }
}

pub fn others(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout, profile: &Profile) {
    for (number, passage) in spec.passages.iter().enumerate() {
        let side = side_of(spec, layout, number);
        let [low, high] = passage.rooms;
        let rise = (layout.storeys[high] - layout.storeys[low]) as f32 * STOREY_HEIGHT;
        match &passage.kind {
            PassageKind::Window => {
                // It fills the wall's thickness, so that the sill is no foothold.
                let bounds = side.part(
                    [-WINDOW_HALF_WIDTH, WINDOW_HALF_WIDTH],
                    WINDOW_HEIGHTS,
                    [-HALF_WALL, HALF_WALL],
                );
                vmf.add_detail(vec![BoxBrush::new(bounds, GRATE)]);
            }
            PassageKind::Ladder => ladder(vmf, side, rise, profile),
            PassageKind::Lift { name, has_button } => {
                platform(vmf, side, rise, name);
                if !spec.clues.is_empty() {
                    let brushes = signs::number(number, side, 0.0, DOOR_HEIGHT.min(rise - 40.0));
                    vmf.entities.push((entities::tinted(entities::marking(), number), brushes));
                }
                if *has_button {
                    lift_button(vmf, side, name, low);
                }
            }
            PassageKind::Door(_) | PassageKind::Wall | PassageKind::Drop => {}
        }
    }
}

fn platform(vmf: &mut VmfBuilder, side: CellSide, rise: f32, name: &str) {
    let across = [-PLATFORM_HALF_WIDTH, PLATFORM_HALF_WIDTH];
    let bounds = side.part(across, [0.0, PLATFORM_THICKNESS], [HALF_WALL, HALF_WALL + PLATFORM_DEPTH]);
    vmf.add_brush_entity(entities::lift(name, 2.0 * PLATFORM_THICKNESS - rise), BoxBrush::new(bounds, DOOR));
}

/// It is in reach from the platform, and clear of whoever rides on its edge.
fn lift_button(vmf: &mut VmfBuilder, side: CellSide, lift: &str, room: usize) {
    let button = ResolvedButton {
        name: entities::lift_button_name(lift),
        room,
        kind: ButtonKind::Pushed,
        once: false,
        outputs: vec![(lift.into(), DoorInput::Open)],
        groups: Vec::new(),
    };
    vmf.add_brush_entity(
        entities::button(&button),
        buttons::on_wall(side, LEDGE_HALF_WIDTH + 12.0, button.kind),
    );
}

fn ladder(vmf: &mut VmfBuilder, side: CellSide, rise: f32, profile: &Profile) {
    let on_wall = |depth: f32| {
        side.part([-LADDER_HALF_WIDTH, LADDER_HALF_WIDTH], [0.0, rise], [HALF_WALL, HALF_WALL + depth])
    };
    vmf.add_brush_entity(entities::marking(), BoxBrush::new(on_wall(1.0), RUNGS));
    if profile.movement.ladders == Ladders::Brushes {
        return vmf.add_detail(vec![BoxBrush::new(on_wall(2.0), LADDER)]);
    }
    let ends = [2.0, rise + 4.0].map(|height| side.point(height, HALF_WALL + CLIMBING_DISTANCE));
    vmf.add_point_entity(entities::ladder(ends), ends[0]);
    vmf.add_point_entity(
        entities::ladder_dismount(),
        side.point(1.0, HALF_WALL + CLIMBING_DISTANCE + DISMOUNT_DISTANCE),
    );
    vmf.add_point_entity(entities::ladder_dismount(), side.point(rise + 1.0, -DISMOUNT_DISTANCE));
}
