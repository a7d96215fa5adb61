//! A spanning tree of a block of rooms, by the growing-tree algorithm.

use fastrand::Rng;
use glam::{IVec2, ivec2};
use waysmith_game::Profile;

use crate::spec::{DoorSpec, RoomSpec, SpawnSpec, Spec, SpecName, Two, WeaponSpec, unspanned};

/// Rooms are numbered in the order in which the tree reaches them.
pub struct RoomTree {
    cells: Vec<IVec2>,
    /// Each room's parent. Room 0, the start, is its own.
    pub parents: Vec<usize>,
}

/// The cells of a block of rooms that is as nearly square as possible, centred on the origin.
fn square_block(rooms: usize) -> Vec<IVec2> {
    let width = (rooms - 1).isqrt() + 1;
    (0..rooms).map(|room| ivec2((room % width) as i32, (room / width) as i32) - width as i32 / 2).collect()
}

fn adjacent_pairs(cells: &[IVec2]) -> Vec<[usize; 2]> {
    let pairs = (0..cells.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    pairs.filter(|[a, b]| cells[*a].manhattan_distance(cells[*b]) == 1).collect()
}

/// How many pairs of rooms share a wall.
pub fn border_count(rooms: usize) -> usize {
    adjacent_pairs(&square_block(rooms)).len()
}

pub fn room_name(room: usize) -> SpecName {
    unspanned(format!("room{room}"))
}

pub fn door_name(door: usize) -> SpecName {
    unspanned(format!("door{door}"))
}

pub fn closed_door(rooms: [usize; 2]) -> DoorSpec {
    DoorSpec {
        name: None,
        between: Two(rooms.map(room_name)),
        open: false,
        by_hand: false,
        closes_after: None,
    }
}

/// The gravity gun if the spec has boxes, and a scoped weapon if it has buttons to shoot.
pub fn weapons_for(spec: &Spec, profile: &Profile, room: usize) -> Vec<WeaponSpec> {
    let weapons = [
        (&profile.entities.gravity_guns, !spec.boxes.is_empty()),
        (&profile.entities.scoped_weapons, spec.buttons.iter().any(|button| button.shot_from.is_some())),
    ];
    let classes =
        weapons.into_iter().filter(|(_, is_needed)| *is_needed).filter_map(|(classes, _)| classes.first());
    classes.map(|class| WeaponSpec { class: unspanned(class.clone()), room: room_name(room) }).collect()
}

impl RoomTree {
    pub fn random(rooms: usize, random: &mut Rng) -> Self {
        let mut unvisited = square_block(rooms);
        let mut cells = vec![unvisited.swap_remove(random.usize(..unvisited.len()))];
        let mut parents = vec![0];
        let mut active = vec![0];
        while !active.is_empty() {
            // Growing mostly from the newest room gives long routes with a few forks.
            let pick = if random.u8(..4) == 0 { random.usize(..active.len()) } else { active.len() - 1 };
            let parent = active[pick];
            let beside: Vec<usize> = (0..unvisited.len())
                .filter(|next| unvisited[*next].manhattan_distance(cells[parent]) == 1)
                .collect();
            let Some(next) = random.choice(beside) else {
                active.remove(pick);
                continue;
            };
            active.push(cells.len());
            cells.push(unvisited.swap_remove(next));
            parents.push(parent);
        }
        Self { cells, parents }
    }

    /// The pairs of rooms that share a wall which the tree does not cross, the lower number first.
    pub fn spare_borders(&self) -> Vec<[usize; 2]> {
        let mut spare = adjacent_pairs(&self.cells);
        spare.retain(|[earlier, later]| self.parents[*later] != *earlier);
        spare
    }

    /// The room, its parent, and so on to the start.
    pub fn way_back(&self, room: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(room), |room| (*room > 0).then(|| self.parents[*room]))
    }

    /// Whether the way to a room leads through another, or ends in it.
    pub fn is_behind(&self, room: usize, other: usize) -> bool {
        self.way_back(room).any(|on_the_way| on_the_way == other)
    }

    pub fn is_leaf(&self, room: usize) -> bool {
        !self.parents.contains(&room)
    }

    /// The room that is furthest from the start.
    pub fn goal(&self) -> usize {
        (0..self.parents.len()).max_by_key(|room| self.way_back(*room).count()).unwrap_or(0)
    }

    /// The template with the rooms, the spawns and the goal.
    pub fn to_spec(&self, template: &Spec, players: usize) -> Spec {
        let room = |(room, cell): (usize, &IVec2)| RoomSpec {
            name: room_name(room),
            at: Some(unspanned(Two(cell.to_array()))),
            size: None,
        };
        Spec {
            goal: Some(room_name(self.goal())),
            rooms: self.cells.iter().enumerate().map(room).collect(),
            spawns: vec![SpawnSpec { name: None, room: room_name(0) }; players],
            ..template.clone()
        }
    }
}
