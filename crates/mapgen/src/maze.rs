//! Random mazes that can be finished.
//!
//! The growing-tree algorithm spans a block of rooms, and further passages add loops. The button for each door of the
//! tree is in a room that is reached before that door with no wall between, and nothing else moves the door. A box and
//! the gravity gun lie at the start. So the tree's route to the goal can always be taken.

use fastrand::Rng;
use glam::{IVec2, ivec2};
use toml::Spanned;
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_level::MAX_AREAS;

use crate::spec::{
    ButtonSpec, DoorSpec, ItemSpec, MazeSpec, RoomSpec, Spec, SpecName, Two, WallSpec, WeaponSpec,
    checked_count, unspanned,
};

/// How many trees are tried in search of one that has space for the loops.
const MAX_ATTEMPTS: usize = 400;

struct MazeCounts {
    rooms: usize,
    doors: usize,
    walls: usize,
    boxes: usize,
    shot_buttons: usize,
    players: usize,
}

/// The rooms and their passages. Rooms are numbered in the order in which the tree reaches them.
struct MazeGraph {
    cells: Vec<IVec2>,
    /// Each room's parent in the tree. Room 0, the start, is its own.
    parents: Vec<usize>,
    storeys: Vec<i32>,
    /// The passages besides those of the tree.
    loops: Vec<[usize; 2]>,
}

pub fn generate(maze: &Spanned<MazeSpec>, profile: &Profile) -> Result<Spec, InputError> {
    let counts = MazeCounts::of(maze, profile)?;
    let random = &mut Rng::with_seed(maze.get_ref().seed);
    let graph = (0..MAX_ATTEMPTS).find_map(|_| MazeGraph::random(&counts, random)).ok_or_else(|| {
        let message = format!(
            "no maze of {} rooms was found with {} doors and {} walls",
            counts.rooms, counts.doors, counts.walls
        );
        InputError::at(maze.span(), message, "ask for more rooms or fewer passages")
    })?;
    Ok(graph.to_spec(&counts, profile, random))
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

impl MazeCounts {
    fn of(written: &Spanned<MazeSpec>, profile: &Profile) -> Result<Self, InputError> {
        let maze = written.get_ref();
        let rooms =
            checked_count(Some(&maze.rooms), 0, 2..=MAX_AREAS as u32, "a level has no more areas than that")?;
        let borders = adjacent_pairs(&square_block(rooms as usize)).len() as u32;
        let help = format!(
            "with {rooms} rooms, doors and walls together are at least {} and at most {borders}",
            rooms - 1
        );
        let walls = checked_count(maze.walls.as_ref(), 0, 0..=borders, &help)?;
        let fewest_doors = (rooms - 1).saturating_sub(walls);
        let doors = checked_count(maze.doors.as_ref(), fewest_doors, fewest_doors..=borders - walls, &help)?;
        let boxes =
            checked_count(maze.boxes.as_ref(), walls.min(1), 0..=rooms, "a room gets at most one box")?;
        let shot_buttons = checked_count(
            maze.shot_buttons.as_ref(),
            0,
            0..=doors.min(rooms / 2),
            "there is one button for each door, and one to shoot for every two rooms",
        )?;
        let players =
            checked_count(maze.players.as_ref(), 2, 1..=4, "for more, write the maze out and add spawns")?;
        let [rooms, doors, walls, boxes, shot_buttons, players] =
            [rooms, doors, walls, boxes, shot_buttons, players].map(|count| count as usize);
        if boxes > 0 && profile.entities.gravity_guns.is_empty() {
            let message = format!("{} has no gravity gun to carry boxes with", profile.name);
            return Err(InputError::at(
                written.span(),
                message,
                "set `boxes = 0`, or choose a game such as borzh",
            ));
        }
        Ok(Self { rooms, doors, walls, boxes, shot_buttons, players })
    }
}

impl MazeGraph {
    fn random(counts: &MazeCounts, random: &mut Rng) -> Option<Self> {
        let mut unvisited = square_block(counts.rooms);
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

        let branches = counts.rooms - 1;
        let tree_walls = random.usize(branches.saturating_sub(counts.doors)..=counts.walls.min(branches));
        let mut is_wall: Vec<bool> = (0..branches).map(|branch| branch < tree_walls).collect();
        random.shuffle(&mut is_wall);
        let mut storeys = vec![0];
        for (parent, is_wall) in parents[1..].iter().zip(is_wall) {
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
        let mut spare = adjacent_pairs(&cells);
        spare.retain(|[earlier, later]| parents[*later] != *earlier);
        random.shuffle(&mut spare);
        let with_rise = |rise: u32, count: usize| {
            let matching = spare.iter().copied().filter(|[a, b]| storeys[*a].abs_diff(storeys[*b]) == rise);
            let found: Vec<_> = matching.take(count).collect();
            (found.len() == count).then_some(found)
        };
        let loops =
            [with_rise(0, counts.doors + tree_walls - branches)?, with_rise(1, counts.walls - tree_walls)?]
                .concat();
        Some(Self { cells, parents, storeys, loops })
    }

    /// The room nearest the start from which the tree leads to this one through doors alone.
    fn storey_entrance(&self, mut room: usize) -> usize {
        while room > 0 && self.storeys[self.parents[room]] == self.storeys[room] {
            room = self.parents[room];
        }
        room
    }

    fn to_spec(&self, counts: &MazeCounts, profile: &Profile, random: &mut Rng) -> Spec {
        let name = |room: usize| -> SpecName { unspanned(format!("room{room}")) };
        let item = |room: usize| ItemSpec { room: name(room) };
        let depth = |room: &usize| {
            std::iter::successors(Some(*room), |room| (*room > 0).then(|| self.parents[*room])).count()
        };
        let mut spec = Spec {
            game: Some(unspanned(profile.id.clone())),
            goal: (0..counts.rooms).max_by_key(depth).map(name),
            rooms: (self.cells.iter().zip(0..))
                .map(|(cell, room)| RoomSpec {
                    name: name(room),
                    at: Some(unspanned(Two(cell.to_array()))),
                    size: None,
                })
                .collect(),
            spawns: vec![item(0); counts.players],
            ..Spec::default()
        };

        let tree = (1..counts.rooms).map(|room| ([self.parents[room], room], true));
        // For each door, the room that its button is in.
        let mut button_rooms = Vec::new();
        let mut loop_doors = Vec::new();
        for ([a, b], is_of_tree) in tree.chain(self.loops.iter().map(|rooms| (*rooms, false))) {
            if self.storeys[a] != self.storeys[b] {
                let [low, high] = if self.storeys[a] < self.storeys[b] { [a, b] } else { [b, a] };
                spec.walls.push(WallSpec { low: name(low), high: name(high) });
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
            spec.doors.push(DoorSpec {
                name: None,
                between: Two([name(a), name(b)]),
                open: false,
                by_hand: false,
            });
        }

        // Buttons are shuffled, or their numbers would tell which door each controls.
        let mut order: Vec<usize> = (0..button_rooms.len()).collect();
        random.shuffle(&mut order);
        let mut shot_from = Vec::new();
        for door in order {
            let second_door =
                random.choice(&loop_doors).filter(|other| **other != door && random.u8(..3) == 0);
            let toggles =
                [&door].into_iter().chain(second_door).map(|door| unspanned(format!("door{door}"))).collect();
            let mut button = ButtonSpec { toggles, ..ButtonSpec::default() };
            let room = button_rooms[door];
            if shot_from.len() < counts.shot_buttons && !shot_from.contains(&room) {
                shot_from.push(room);
                button.shot_from = Some(name(room));
            } else {
                button.room = Some(name(room));
            }
            spec.buttons.push(button);
        }

        let mut others: Vec<usize> = (1..counts.rooms).collect();
        random.shuffle(&mut others);
        spec.boxes = [0].into_iter().chain(others).take(counts.boxes).map(item).collect();
        let weapons = [
            (&profile.entities.gravity_guns, counts.boxes),
            (&profile.entities.scoped_weapons, shot_from.len()),
        ];
        let weapons =
            weapons.into_iter().filter(|(_, uses)| *uses > 0).filter_map(|(classes, _)| classes.first());
        spec.weapons =
            weapons.map(|class| WeaponSpec { class: unspanned(class.clone()), room: name(0) }).collect();
        spec
    }
}
