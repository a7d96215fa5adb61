//! Mazes of doors, buttons and walls alone.
//!
//! The button for each door of the tree is in a room that is reached before that door with no wall between, and nothing
//! else moves the door. A box and the gravity gun lie at the start. So the tree's route to the goal can always be taken.

use fastrand::Rng;
use waysmith_game::Profile;

use super::counts::MazeCounts;
use super::tree::{RoomTree, closed_door, door_name, room_name, weapons_for};
use crate::spec::{ButtonSpec, ItemSpec, Spec, WallSpec};

/// `None` if the tree that was drawn has no space for the loops.
pub fn maze(counts: &MazeCounts, template: &Spec, profile: &Profile, random: &mut Rng) -> Option<Spec> {
    Some(PlainMaze::random(counts, random)?.to_spec(counts, template, profile, random))
}

struct PlainMaze {
    tree: RoomTree,
    storeys: Vec<i32>,
    /// The passages besides those of the tree.
    loops: Vec<[usize; 2]>,
}

impl PlainMaze {
    fn random(counts: &MazeCounts, random: &mut Rng) -> Option<Self> {
        let tree = RoomTree::random(counts.rooms, random);
        let doors = counts.doors.unwrap_or((counts.rooms - 1).saturating_sub(counts.walls));
        let branches = counts.rooms - 1;
        let tree_walls = random.usize(branches.saturating_sub(doors)..=counts.walls.min(branches));
        let mut is_wall: Vec<bool> = (0..branches).map(|branch| branch < tree_walls).collect();
        random.shuffle(&mut is_wall);
        let mut storeys = vec![0];
        for (parent, is_wall) in tree.parents[1..].iter().zip(is_wall) {
            let from: i32 = storeys[*parent];
            storeys.push(if !is_wall {
                from
            } else if counts.boxes > 0 {
                // With a box to climb on, the maze alternates between storeys 0 and 1.
                1 - from
            } else {
                from - 1
            });
        }
        let mut spare = tree.spare_borders();
        random.shuffle(&mut spare);
        let with_rise = |rise: u32, count: usize| {
            let matching = spare.iter().copied().filter(|[a, b]| storeys[*a].abs_diff(storeys[*b]) == rise);
            let found: Vec<_> = matching.take(count).collect();
            (found.len() == count).then_some(found)
        };
        let loops =
            [with_rise(0, doors + tree_walls - branches)?, with_rise(1, counts.walls - tree_walls)?].concat();
        Some(Self { tree, storeys, loops })
    }

    /// The room nearest the start from which the tree leads to this one through doors alone.
    fn storey_entrance(&self, mut room: usize) -> usize {
        while room > 0 && self.storeys[self.tree.parents[room]] == self.storeys[room] {
            room = self.tree.parents[room];
        }
        room
    }

    fn to_spec(&self, counts: &MazeCounts, template: &Spec, profile: &Profile, random: &mut Rng) -> Spec {
        let mut spec = self.tree.to_spec(template, counts.players);
        let tree = (1..counts.rooms).map(|room| ([self.tree.parents[room], room], true));
        // For each door, the room that its button is in.
        let mut button_rooms = Vec::new();
        let mut loop_doors = Vec::new();
        for ([a, b], is_of_tree) in tree.chain(self.loops.iter().map(|rooms| (*rooms, false))) {
            if self.storeys[a] != self.storeys[b] {
                let [low, high] = if self.storeys[a] < self.storeys[b] { [a, b] } else { [b, a] };
                spec.walls.push(WallSpec { low: room_name(low), high: room_name(high) });
                continue;
            }
            // A button in a side room makes the player leave the direct route. Choosing only rooms that have no
            // button yet keeps them small.
            let storey_entrance = self.storey_entrance(a);
            let may_hold =
                |room: &usize| !button_rooms.contains(room) && self.storey_entrance(*room) == storey_entrance;
            let choices: Vec<usize> = (b.saturating_sub(8)..b).filter(may_hold).collect();
            button_rooms.push(random.choice(choices).unwrap_or(a));
            if !is_of_tree {
                loop_doors.push(spec.doors.len());
            }
            spec.doors.push(closed_door([a, b]));
        }

        // Buttons are shuffled, or their numbers would tell which door each controls.
        let mut order: Vec<usize> = (0..button_rooms.len()).collect();
        random.shuffle(&mut order);
        let mut shot_from = Vec::new();
        for door in order {
            let second_door =
                random.choice(&loop_doors).filter(|other| **other != door && random.u8(..3) == 0);
            let toggles = [&door].into_iter().chain(second_door).copied().map(door_name).collect();
            let mut button = ButtonSpec { toggles, ..ButtonSpec::default() };
            let room = button_rooms[door];
            if shot_from.len() < counts.shot_buttons && !shot_from.contains(&room) {
                shot_from.push(room);
                button.shot_from = Some(room_name(room));
            } else {
                button.room = Some(room_name(room));
            }
            spec.buttons.push(button);
        }

        let mut others: Vec<usize> = (1..counts.rooms).collect();
        random.shuffle(&mut others);
        spec.boxes = [0]
            .into_iter()
            .chain(others)
            .take(counts.boxes)
            .map(|room| ItemSpec { room: room_name(room) })
            .collect();
        spec.weapons = weapons_for(&spec, profile, 0);
        spec
    }
}
