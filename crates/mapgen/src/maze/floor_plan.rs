//! The passages of a maze, the heights of its rooms, and the order in which they are to be opened.
//!
//! A passage that leads one way has a way back where there is one to give it. Every such way ends in a room that players
//! have come through, so it takes nobody past a door, and shuts nobody in behind one.

use fastrand::Rng;

use super::MazeWishes;
use super::counts::MazeCounts;
use super::tree::{RoomTree, room_name};
use crate::spec::{LiftSpec, OneWaySpec, Spec, WallSpec};

/// How a room is entered from its parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Entrance {
    Door,
    /// With the storeys that it rises or falls.
    Lift(i32),
    Ladder(i32),
    /// Up or down a wall that has a box at its foot.
    WallWithBox(i32),
    /// Down a wall or a drop.
    Fall {
        storeys: i32,
        has_way_back: bool,
    },
}

impl Entrance {
    fn rise(self) -> i32 {
        match self {
            Self::Door => 0,
            Self::Lift(rise) | Self::Ladder(rise) | Self::WallWithBox(rise) => rise,
            Self::Fall { storeys, .. } => -storeys,
        }
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Fall { has_way_back: false, .. })
    }
}

const WALL_STOREYS: i32 = 1;
const DROP_STOREYS: i32 = 2;

pub struct FloorPlan {
    pub tree: RoomTree,
    /// By room. That of the start means nothing.
    pub entrances: Vec<Entrance>,
    pub storeys: Vec<i32>,
    /// The rooms in the order in which they are opened, from the start to the goal.
    pub order: Vec<usize>,
    /// The walls and drops besides those of the tree, each from its top to its foot.
    falls: Vec<[usize; 2]>,
    teleporters: Vec<[usize; 2]>,
    /// The borders that have no passage yet.
    pub spare: Vec<[usize; 2]>,
}

impl FloorPlan {
    /// `None` if the tree that was drawn has no space for everything.
    pub fn random(counts: &MazeCounts, wishes: MazeWishes, random: &mut Rng) -> Option<Self> {
        let tree = RoomTree::random(counts.rooms, random);
        let (entrances, loop_falls) = choose_entrances(&tree, counts, wishes, random)?;
        let mut storeys = vec![0];
        for (parent, entrance) in tree.parents.iter().zip(&entrances).skip(1) {
            storeys.push(storeys[*parent] + entrance.rise());
        }
        let (order, mut spare) = (choose_order(&tree, &entrances, random), tree.spare_borders());
        random.shuffle(&mut spare);
        let mut plan =
            Self { tree, entrances, storeys, order, falls: Vec::new(), teleporters: Vec::new(), spare };
        for depth in loop_falls {
            let leads_back = |[low, high]: &[usize; 2]| {
                plan.storeys[*high] - plan.storeys[*low] == depth && plan.ways_back(*high).contains(low)
            };
            let [low, high] = plan.spare.remove(plan.spare.iter().position(leads_back)?);
            plan.falls.push([high, low]);
        }
        plan.add_teleporters(counts.teleporters, random)?;
        Some(plan)
    }

    /// The rooms on the way to one that have a door between them and it, back to the last fall with no way up. Without
    /// the door, a way back would only make one area of two rooms.
    fn ways_back(&self, room: usize) -> Vec<usize> {
        let (mut rooms, mut has_door) = (Vec::new(), false);
        for on_the_way in self.tree.way_back(room).take_while(|it| *it > 0 && !self.entrances[*it].is_final())
        {
            has_door |= self.entrances[on_the_way] == Entrance::Door;
            rooms.extend(has_door.then_some(self.tree.parents[on_the_way]));
        }
        rooms
    }

    /// The foot of each fall gets its way back first. The others lead out of dead ends.
    fn add_teleporters(&mut self, count: usize, random: &mut Rng) -> Option<()> {
        let needs_one =
            |room: &usize| matches!(self.entrances[*room], Entrance::Fall { has_way_back: true, .. });
        let mut sources = Vec::from_iter((1..self.entrances.len()).filter(|room| *room != self.tree.goal()));
        random.shuffle(&mut sources);
        sources.sort_by_key(|room| (!needs_one(room), !self.tree.is_leaf(*room)));
        for &from in sources.get(..count)? {
            self.teleporters.push([from, random.choice(self.ways_back(from))?]);
        }
        Some(())
    }

    /// Whether players can leave the rooms behind one other than by its entrance.
    pub fn has_other_exit(&self, room: usize) -> bool {
        let mut exits = self.teleporters.iter().chain(&self.falls);
        exits.any(|[from, to]| self.tree.is_behind(*from, room) && !self.tree.is_behind(*to, room))
    }

    /// The rooms with all passages but doors and windows.
    pub fn to_spec(&self, counts: &MazeCounts, template: &Spec) -> Spec {
        let mut spec = self.tree.to_spec(template, counts.players);
        let of_tree = (1..counts.rooms).map(|room| ([self.tree.parents[room], room], self.entrances[room]));
        let of_loops = self.falls.iter().map(|&[high, low]| {
            (
                [high, low],
                Entrance::Fall { storeys: self.storeys[high] - self.storeys[low], has_way_back: true },
            )
        });
        for ([from, to], entrance) in of_tree.chain(of_loops) {
            let [low, high] = if entrance.rise() > 0 { [from, to] } else { [to, from] }.map(room_name);
            match entrance {
                Entrance::Door => {}
                Entrance::Lift(_) => spec.lifts.push(LiftSpec { name: None, low, high, remote: false }),
                Entrance::Ladder(_) => spec.ladders.push(WallSpec { low, high }),
                Entrance::Fall { storeys: DROP_STOREYS, .. } => {
                    spec.drops.push(OneWaySpec { from: high, to: low })
                }
                Entrance::WallWithBox(_) | Entrance::Fall { .. } => spec.walls.push(WallSpec { low, high }),
            }
        }
        let teleporter = |[from, to]: &[usize; 2]| OneWaySpec { from: room_name(*from), to: room_name(*to) };
        spec.teleporters = self.teleporters.iter().map(teleporter).collect();
        spec
    }
}

/// Also returns the depths of the falls that are left for loops.
fn choose_entrances(
    tree: &RoomTree,
    counts: &MazeCounts,
    wishes: MazeWishes,
    random: &mut Rng,
) -> Option<(Vec<Entrance>, Vec<i32>)> {
    let (mut chosen, mut loop_falls) = (Vec::new(), Vec::new());
    let mut teleporters = counts.teleporters;
    let mut boxes = counts.boxes - if counts.players == 1 { counts.plates } else { 0 };
    let falls = [vec![WALL_STOREYS; counts.walls], vec![DROP_STOREYS; counts.drops]].concat();
    let can_loop = counts.lifts + counts.ladders > 0 || falls.len() > 1;
    for storeys in falls {
        // Whoever has the gravity gun can leave the box at the top of a wall, which is a trap.
        if storeys == WALL_STOREYS && boxes > 0 && !wishes.trap_free && random.u8(..4) > 0 {
            boxes -= 1;
            chosen.push(Entrance::WallWithBox(if random.u8(..4) > 0 { 1 } else { -1 }));
        } else if can_loop && random.u8(..3) > u8::from(teleporters > 0) {
            loop_falls.push(storeys);
        } else {
            chosen.push(Entrance::Fall { storeys, has_way_back: teleporters > 0 });
            teleporters = teleporters.saturating_sub(1);
        }
    }
    let mut rise = || {
        let storeys =
            if loop_falls.contains(&WALL_STOREYS) && random.bool() { WALL_STOREYS } else { DROP_STOREYS };
        if random.u8(..5) > 0 { storeys } else { -storeys }
    };
    chosen.extend((0..counts.lifts).map(|_| Entrance::Lift(rise())));
    chosen.extend((0..counts.ladders).map(|_| Entrance::Ladder(rise())));

    let (mut entrances, goal) = (vec![Entrance::Door; counts.rooms], tree.goal());
    let mut way_to_goal = Vec::from_iter(tree.way_back(goal).filter(|room| *room > 0));
    way_to_goal.reverse();
    chosen.sort_by_key(|entrance| !entrance.is_final());
    let finals = chosen.iter().filter(|entrance| entrance.is_final()).count();
    way_to_goal.truncate(finals.max(way_to_goal.len() / 2));
    for entrance in chosen {
        // A fall with no way back must lead towards the goal, and leave rooms enough for all that takes help.
        let is_free = |room: &usize| {
            entrances[*room] == Entrance::Door
                && if entrance.is_final() { way_to_goal.contains(room) } else { *room != goal }
        };
        let room = random.choice(Vec::from_iter((1..counts.rooms).filter(is_free)))?;
        entrances[room] = entrance;
    }
    Some((entrances, loop_falls))
}

/// Mostly depth first. The goal comes last, and a fall with no way back only when all else before it is open.
fn choose_order(tree: &RoomTree, entrances: &[Entrance], random: &mut Rng) -> Vec<usize> {
    let (mut order, goal) = (vec![0], tree.goal());
    while order.len() < entrances.len() {
        let is_next = |room: &usize| !order.contains(room) && order.contains(&tree.parents[*room]);
        let (last, next): (Vec<usize>, Vec<usize>) = (1..entrances.len())
            .filter(is_next)
            .partition(|room| *room == goal || entrances[*room].is_final());
        let newest = order[order.len() - 1];
        let deeper = Vec::from_iter(next.iter().copied().filter(|room| tree.parents[*room] == newest));
        let choice = random.choice(deeper).filter(|_| random.u8(..4) > 0);
        order.extend(choice.or_else(|| random.choice(next)).or(last.first().copied()));
    }
    order
}
