//! Buttons, spawns, boxes, weapons, the goal and the lights, each in a place of its own.

use glam::{IVec2, Vec3, ivec2, vec3};
use waysmith_game::{EntityClass, Profile, Spawnflag};
use waysmith_level::InputError;
use waysmith_map::{Bounds, BoxBrush, Entity, VmfBuilder};

use super::shell::{SHAFT_DEPTH, SHAFT_HALF_WIDTH};
use super::{HALF_WALL, HEADROOM, PITCH, Side, floor_of, signs};
use crate::layout::{Layout, SIDES};
use crate::puzzle::{Button, Puzzle, THINGS_IN_A_CELL};

const BUTTON: &str = "props/doorbutton002a";
pub const CRATE: &str = "models/props_junk/wood_crate001a.mdl";
/// From the middle of a side, clear of a door and of the corner.
const BUTTON_OFFSET: f32 = 120.0;
/// Above the head of a player who jumps, so that no sign is a foothold.
const SIGN_HEIGHT: f32 = 136.0;
/// Corners first, which keeps the ways between doors clear.
const PLACES: [IVec2; THINGS_IN_A_CELL] = [
    ivec2(-1, -1),
    ivec2(1, 1),
    ivec2(1, -1),
    ivec2(-1, 1),
    ivec2(0, -1),
    ivec2(0, 1),
    ivec2(1, 0),
    ivec2(-1, 0),
];
const PLACE_SPACING: f32 = 88.0;

fn no_space(puzzle: &Puzzle, room: usize, what: &str) -> InputError {
    let message = format!("{} has no space for all its {what}", puzzle.names([room]));
    InputError::at(puzzle.rooms[room].span.clone(), message, "give it a larger `size`, such as [3, 2]")
}

/// Returns the cells whose ceilings need a shaft.
pub fn buttons(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout) -> Result<Vec<IVec2>, InputError> {
    let mut panels: Vec<_> =
        (0..puzzle.rooms.len()).map(|room| panels(puzzle, layout, room).into_iter()).collect();
    let mut shafts = Vec::new();
    for (number, button) in puzzle.buttons.iter().enumerate() {
        let (storey, full) = (layout.storeys[button.room], || no_space(puzzle, button.room, "buttons"));
        let (bounds, sign) = if button.is_shot {
            let cell =
                *layout.cells[button.room].iter().find(|cell| !shafts.contains(*cell)).ok_or_else(full)?;
            shafts.push(cell);
            let top = floor_of(cell, storey) + Vec3::Z * (HEADROOM + SHAFT_DEPTH);
            source.place(light("255 96 64 60"), top - Vec3::Z * 48.0);
            // The sign hangs from the ceiling, just behind the shaft.
            let north = Side::new(cell, storey, IVec2::Y);
            let beam = Side { foot: north.foot - Vec3::Y * (PITCH / 2.0 - 2.0 * SHAFT_HALF_WIDTH), ..north };
            (
                Bounds { min: top - vec3(16.0, 16.0, 4.0), max: top + vec3(16.0, 16.0, 0.0) },
                signs::number(number, beam, 0.0, HEADROOM - 30.0),
            )
        } else {
            let (side, middle) = panels[button.room].next().ok_or_else(full)?;
            let bounds =
                side.part([middle - 16.0, middle + 16.0], [48.0, 80.0], [HALF_WALL, HALF_WALL + 2.0]);
            (bounds, signs::number(number, side, middle, SIGN_HEIGHT))
        };
        source.tie(button_entity(button), BoxBrush::new(bounds, BUTTON));
        source.detail(sign);
    }
    Ok(shafts)
}

fn button_entity(button: &Button) -> Entity {
    let activation = if button.is_shot { Spawnflag::DamageActivates } else { Spawnflag::UseActivates };
    let class = "func_button";
    let entity = Entity::new(class)
        .with("targetname", &button.name)
        .with("spawnflags", EntityClass::named(class).spawnflags(&[Spawnflag::DontMove, activation]))
        .with("wait", if button.once { -1 } else { 1 })
        .with("sounds", 1);
    button
        .outputs
        .iter()
        .fold(entity, |entity, (door, input)| entity.with("OnPressed", format!("{door},{input},,0,-1")))
}

/// The places on a room's walls where a button can go, those away from doors first. Beside a ledge
/// there is none: it could be reached from the other room, or stood on.
fn panels(puzzle: &Puzzle, layout: &Layout, room: usize) -> Vec<(Side, f32)> {
    let cells = &layout.cells[room];
    let mut panels = Vec::new();
    for offset in [-BUTTON_OFFSET, BUTTON_OFFSET] {
        for (cell, direction) in cells.iter().flat_map(|cell| SIDES.map(|direction| (*cell, direction))) {
            let next = cell + direction;
            let passage =
                layout.joints.iter().position(|joint| joint.contains(&cell) && joint.contains(&next));
            if !cells.contains(&next) && passage.is_none_or(|passage| puzzle.passages[passage].door.is_some())
            {
                panels.push((passage.is_some(), Side::new(cell, layout.storeys[room], direction), offset));
            }
        }
    }
    panels.sort_by_key(|(has_door, ..)| *has_door);
    panels.into_iter().map(|(_, side, offset)| (side, offset)).collect()
}

pub fn things(
    source: &mut VmfBuilder,
    puzzle: &Puzzle,
    layout: &Layout,
    profile: &Profile,
) -> Result<(), InputError> {
    let spawn_class = profile.entities.spawns.first().map_or("info_player_start", String::as_str);
    let spawns = puzzle.spawns.iter().zip(0..).map(|(room, number): (_, u32)| {
        (Entity::new(spawn_class).with("targetname", format!("spawn{number}")), *room, 1.0)
    });
    let boxes = puzzle.boxes.iter().zip(0..).map(|(room, number): (_, u32)| {
        // Only the override keeps a health of 0, which makes the crate unbreakable.
        let entity = Entity::new("prop_physics_override")
            .with("model", CRATE)
            .with("health", 0)
            .with("minhealthdmg", 100_000);
        (entity.with("targetname", format!("box{number}")), *room, 21.0)
    });
    let weapons = puzzle.weapons.iter().map(|(class, room)| (Entity::new(class), *room, 8.0));
    let mut taken = vec![0; puzzle.rooms.len()];
    for (entity, room, height) in spawns.chain(boxes).chain(weapons) {
        let cells = &layout.cells[room];
        let place = PLACES
            .get(taken[room] / cells.len())
            .ok_or_else(|| no_space(puzzle, room, "spawns, boxes and weapons"))?;
        let floor = floor_of(cells[taken[room] % cells.len()], layout.storeys[room]);
        source
            .place(entity.with("angles", "0 0 0"), floor + (place.as_vec2() * PLACE_SPACING).extend(height));
        taken[room] += 1;
    }
    if let Some(room) = puzzle.goal {
        let floor = floor_of(layout.cells[room][0], layout.storeys[room]);
        source.place(Entity::new("info_target").with("targetname", "goal"), floor + Vec3::Z * 8.0);
    }
    Ok(())
}

pub fn lights(source: &mut VmfBuilder, puzzle: &Puzzle, layout: &Layout) {
    for (room, cells) in layout.cells.iter().enumerate() {
        let colour = if puzzle.goal == Some(room) { "160 255 160 300" } else { "255 244 224 300" };
        cells.iter().for_each(|cell| {
            source.place(light(colour), floor_of(*cell, layout.storeys[room]) + Vec3::Z * (HEADROOM - 64.0))
        });
    }
}

fn light(colour: &str) -> Entity {
    Entity::new("light")
        .with("_light", colour)
        .with("_lightHDR", "-1 -1 -1 1")
        .with("_lightscaleHDR", 1)
        .with("_quadratic_attn", 1)
}
