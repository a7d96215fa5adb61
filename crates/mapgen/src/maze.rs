//! Random mazes that can be finished.
//!
//! A random tree joins a block of rooms, and further passages add loops. The button of each door of
//! the tree is in a room that is reached before it, with no wall between, and nothing else moves that
//! door. A box and the gravity gun lie at the start. So the tree's way to the goal can always be taken.

use fastrand::Rng;
use glam::{IVec2, ivec2};
use toml::Spanned;
use waysmith_game::Profile;
use waysmith_level::{InputError, MOST_AREAS};

use crate::spec::{
    ButtonSpec, DoorSpec, ItemSpec, MazeSpec, Name, RoomSpec, Spec, Two, WallSpec, WeaponSpec, unwritten,
    within,
};

/// Trees drawn before giving up on one that has space for the loops.
const MOST_DRAWS: usize = 400;

struct Counts {
    rooms: usize,
    doors: usize,
    walls: usize,
    boxes: usize,
    shot_buttons: usize,
    players: usize,
}

/// The rooms, in the order in which the tree reaches them.
struct Plan {
    cells: Vec<IVec2>,
    /// The first room is its own.
    parents: Vec<usize>,
    storeys: Vec<i32>,
    /// The passages besides those of the tree.
    loops: Vec<[usize; 2]>,
}

pub fn draw(maze: &Spanned<MazeSpec>, profile: &Profile) -> Result<Spec, InputError> {
    let counts = Counts::of(maze, profile)?;
    let random = &mut Rng::with_seed(maze.get_ref().seed);
    let plan = (0..MOST_DRAWS).find_map(|_| Plan::draw(&counts, random)).ok_or_else(|| {
        let message = format!(
            "no maze of {} rooms was found with {} doors and {} walls",
            counts.rooms, counts.doors, counts.walls
        );
        InputError::at(maze.span(), message, "ask for more rooms or fewer passages")
    })?;
    Ok(plan.furnish(&counts, profile, random))
}

/// As square a block as can be.
fn block_of(rooms: usize) -> Vec<IVec2> {
    let width = (rooms - 1).isqrt() + 1;
    (0..rooms).map(|room| ivec2((room % width) as i32, (room / width) as i32) - width as i32 / 2).collect()
}

fn neighbours(cells: &[IVec2]) -> Vec<[usize; 2]> {
    let pairs = (0..cells.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    pairs.filter(|[a, b]| cells[*a].manhattan_distance(cells[*b]) == 1).collect()
}

impl Counts {
    fn of(written: &Spanned<MazeSpec>, profile: &Profile) -> Result<Self, InputError> {
        let maze = written.get_ref();
        let rooms =
            within(Some(&maze.rooms), 0, 2..=MOST_AREAS as u32, "a level has no more areas than that")?;
        let borders = neighbours(&block_of(rooms as usize)).len() as u32;
        let why = format!(
            "with {rooms} rooms, doors and walls together are at least {} and at most {borders}",
            rooms - 1
        );
        let walls = within(maze.walls.as_ref(), 0, 0..=borders, &why)?;
        let fewest_doors = (rooms - 1).saturating_sub(walls);
        let doors = within(maze.doors.as_ref(), fewest_doors, fewest_doors..=borders - walls, &why)?;
        let boxes = within(maze.boxes.as_ref(), walls.min(1), 0..=rooms, "a room gets at most one box")?;
        let shot_buttons = within(
            maze.shot_buttons.as_ref(),
            0,
            0..=doors.min(rooms / 2),
            "there is one button for each door, and one to shoot for every two rooms",
        )?;
        let players = within(maze.players.as_ref(), 2, 1..=4, "for more, write the maze out and add spawns")?;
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

impl Plan {
    fn draw(counts: &Counts, random: &mut Rng) -> Option<Self> {
        let mut rest = block_of(counts.rooms);
        let (mut cells, mut parents) = (vec![rest.swap_remove(random.usize(..rest.len()))], vec![0]);
        let mut growing = vec![0];
        while !growing.is_empty() {
            // Mostly on from the newest room, which gives long ways with a few forks.
            let pick = if random.u8(..4) == 0 { random.usize(..growing.len()) } else { growing.len() - 1 };
            let parent = growing[pick];
            let beside: Vec<usize> =
                (0..rest.len()).filter(|next| rest[*next].manhattan_distance(cells[parent]) == 1).collect();
            let Some(next) = random.choice(beside) else {
                growing.remove(pick);
                continue;
            };
            growing.push(cells.len());
            cells.push(rest.swap_remove(next));
            parents.push(parent);
        }

        let branches = counts.rooms - 1;
        let tree_walls = random.usize(branches.saturating_sub(counts.doors)..=counts.walls.min(branches));
        let mut is_wall: Vec<bool> = (0..branches).map(|branch| branch < tree_walls).collect();
        random.shuffle(&mut is_wall);
        let mut storeys = vec![0];
        for (parent, is_wall) in parents[1..].iter().zip(is_wall) {
            let below: i32 = storeys[*parent];
            storeys.push(if !is_wall {
                below
            } else if counts.boxes > 0 {
                1 - below
            } else {
                below - 1
            });
        }
        let mut spare = neighbours(&cells);
        spare.retain(|[earlier, later]| parents[*later] != *earlier);
        random.shuffle(&mut spare);
        let with_rise = |rise: u32, count: usize| {
            let fitting = spare.iter().copied().filter(|[a, b]| storeys[*a].abs_diff(storeys[*b]) == rise);
            Some(Vec::from_iter(fitting.take(count))).filter(|found| found.len() == count)
        };
        let loops =
            [with_rise(0, counts.doors + tree_walls - branches)?, with_rise(1, counts.walls - tree_walls)?]
                .concat();
        Some(Self { cells, parents, storeys, loops })
    }

    /// The highest room of the tree from which only doors lead to this one.
    fn plateau(&self, mut room: usize) -> usize {
        while room > 0 && self.storeys[self.parents[room]] == self.storeys[room] {
            room = self.parents[room];
        }
        room
    }

    fn furnish(&self, counts: &Counts, profile: &Profile, random: &mut Rng) -> Spec {
        let name = |room: usize| -> Name { unwritten(format!("room{room}")) };
        let thing = |room: usize| ItemSpec { room: name(room) };
        let depth = |room: &usize| {
            std::iter::successors(Some(*room), |room| (*room > 0).then(|| self.parents[*room])).count()
        };
        let mut spec = Spec {
            game: Some(unwritten(profile.id.clone())),
            goal: (0..counts.rooms).max_by_key(depth).map(name),
            rooms: (self.cells.iter().zip(0..))
                .map(|(cell, room)| RoomSpec {
                    name: name(room),
                    at: Some(unwritten(Two(cell.to_array()))),
                    size: None,
                })
                .collect(),
            spawns: vec![thing(0); counts.players],
            ..Spec::default()
        };

        let tree = (1..counts.rooms).map(|room| ([self.parents[room], room], true));
        let (mut homes, mut loop_doors): (Vec<usize>, Vec<usize>) = Default::default();
        for ([a, b], is_of_tree) in tree.chain(self.loops.iter().map(|rooms| (*rooms, false))) {
            if self.storeys[a] != self.storeys[b] {
                let [low, high] = if self.storeys[a] < self.storeys[b] { [a, b] } else { [b, a] };
                spec.walls.push(WallSpec { low: name(low), high: name(high) });
                continue;
            }
            // Side rooms make a player turn off the way. One foreign button to a room leaves it space.
            let plateau = self.plateau(a);
            let may_hold = |room: &usize| !homes.contains(room) && self.plateau(*room) == plateau;
            let choices: Vec<usize> = (b.saturating_sub(8)..b).filter(may_hold).collect();
            homes.push(random.choice(choices).unwrap_or(a));
            loop_doors.extend((!is_of_tree).then_some(spec.doors.len()));
            spec.doors.push(DoorSpec {
                name: None,
                between: Two([name(a), name(b)]),
                open: false,
                by_hand: false,
            });
        }

        // In the order of the doors, their numbers would give the wiring away.
        let mut order: Vec<usize> = (0..homes.len()).collect();
        random.shuffle(&mut order);
        let mut shot_from = Vec::new();
        for door in order {
            let also = random.choice(&loop_doors).filter(|other| **other != door && random.u8(..3) == 0);
            let toggles =
                [&door].into_iter().chain(also).map(|door| unwritten(format!("door{door}"))).collect();
            let mut button = ButtonSpec { toggles, ..ButtonSpec::default() };
            let is_shot = shot_from.len() < counts.shot_buttons && !shot_from.contains(&homes[door]);
            shot_from.extend(is_shot.then_some(homes[door]));
            *(if is_shot { &mut button.shot_from } else { &mut button.room }) = Some(name(homes[door]));
            spec.buttons.push(button);
        }

        let mut others: Vec<usize> = (1..counts.rooms).collect();
        random.shuffle(&mut others);
        spec.boxes = [0].into_iter().chain(others).take(counts.boxes).map(thing).collect();
        let tools = [
            (&profile.entities.gravity_guns, counts.boxes),
            (&profile.entities.scoped_weapons, shot_from.len()),
        ];
        let tools =
            tools.into_iter().filter(|(_, uses)| *uses > 0).filter_map(|(classes, _)| classes.first());
        spec.weapons =
            tools.map(|class| WeaponSpec { class: unwritten(class.clone()), room: name(0) }).collect();
        spec
    }
}
