//! A nav mesh as its program holds it: the ways out of each area, which areas are blocked, and routes.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;
use waysmith_level::{Access, Activation, Level, Need, RouteSearch, TEAMS};
use waysmith_map::Bounds;
use waysmith_packs::BotGame;
use waysmith_packs::nav::{AVOID, NavArea, NavFile, NavLadder};
use waysmith_packs::smnav::{Elevator, OffMeshLink, Prerequisite, SmnavArea, SmnavFile, move_type};
use waysmith_sim::MapWorld;

use super::Habits;
use crate::follower::round::{Round, RoundKey};
use crate::follower::trip::Destination;
use crate::follower::waypoint_index::RouteTree;

/// A search between near areas ends after so many. One that is shut would otherwise visit the whole mesh.
const MAX_NEAR_AREAS: u32 = 100;

/// A bot is on an area that is up to this far below it.
const MAX_DEPTH: f32 = 120.0;
/// A bot that is on no area takes the nearest within this distance.
const SEARCH_RADIUS: f32 = 96.0;
pub const STEP_HEIGHT: f32 = 18.0;
/// What an area with the avoid attribute costs, as a multiple of the distance.
const AVOID_FACTOR: f32 = 20.0;

/// A way out of an area.
#[derive(Clone, Copy)]
pub enum Exit {
    /// Over the side with this number.
    Side(usize),
    /// By the ladder with this index.
    LadderUp(usize),
    LadderDown(usize),
    OffMesh(OffMeshLink),
    /// By the elevator with this index, between two of its floors.
    Elevator(usize, [usize; 2]),
}

/// Areas are referred to by their index among the valid ones.
pub struct MeshPack {
    pub(super) habits: Habits,
    pub(super) areas: Vec<NavArea>,
    pub(super) ladders: Vec<NavLadder>,
    pub(super) elevators: Vec<Elevator>,
    /// For each area, its prerequisite, with the index of the entity that its condition is about.
    pub(super) prerequisites: FxHashMap<u32, (Prerequisite, Option<usize>)>,
    /// The entity and the bounds of each door that opens with the use key.
    pub(super) doors: Vec<(usize, Bounds)>,
    /// For each area, where each exit leads and what it costs.
    exits: Vec<Vec<(u32, f32, Exit)>>,
    indices: FxHashMap<u32, u32>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>,
    /// Areas in doorways, each with what it takes to stand there.
    doorways: Vec<(u32, Vec<Need>)>,
    /// For each team, the areas that it is kept out of.
    barred: [Vec<u32>; 2],
    /// The results of [`Self::blocked`], which every trial asks for.
    blocked_by_round: Mutex<Vec<(RoundKey, Arc<[bool]>)>>,
}

impl MeshPack {
    pub fn new(mesh: &NavFile, navbot: Option<&SmnavFile>, map_world: &MapWorld, level: &Level) -> Self {
        let areas = Vec::from_iter(mesh.areas.iter().filter(|area| area.is_valid()).cloned());
        let entry = |(area, index): (&NavArea, u32)| {
            GeomWithData::new(
                Rectangle::from_corners(area.corners()[0].into(), area.corners()[1].into()),
                index,
            )
        };
        let doors = level.doors.iter().filter(|door| door.by.contains(&Activation::Use));
        let mut pack = Self {
            habits: if navbot.is_some() {
                Habits::of_navbot(map_world.player().width)
            } else {
                Habits::of_game(mesh.layout(), map_world.player().width)
            },
            ladders: mesh.ladders.clone(),
            elevators: navbot.map_or_else(Vec::new, |file| file.elevators.clone()),
            prerequisites: FxHashMap::default(),
            doors: doors.map(|door| (door.label.entity as usize, Bounds::around(door.bounds))).collect(),
            exits: vec![Vec::new(); areas.len()],
            indices: areas.iter().map(|area| area.id).zip(0..).collect(),
            tree: RTree::bulk_load(areas.iter().zip(0..).map(entry).collect()),
            doorways: Vec::new(),
            barred: Default::default(),
            blocked_by_round: Mutex::default(),
            areas,
        };
        pack.add_connections();
        if pack.habits.knows_closed_doors {
            pack.add_doorways(level);
        }
        if let Some(file) = navbot {
            pack.add_navbot_records(file, map_world);
        }
        pack
    }

    pub(super) fn index_of(&self, id: u32) -> Option<u32> {
        self.indices.get(&id).copied()
    }

    pub fn centre_of(&self, id: u32) -> Vec3 {
        self.index_of(id).map_or(Vec3::ZERO, |index| self.areas[index as usize].centre())
    }

    fn add_exit(&mut self, from: u32, to_id: u32, exit: Exit) {
        let Some(to) = self.index_of(to_id).filter(|to| *to != from) else { return };
        let [area, other] = [from, to].map(|index| &self.areas[index as usize]);
        let mut cost = area.centre().distance(other.centre());
        match exit {
            Exit::Side(_) => {
                let [near, far] = area.portal_to(other).ends;
                if far.z - near.z >= self.habits.max_rise {
                    return;
                }
                cost *= if far.z - near.z > STEP_HEIGHT { 2.0 } else { 1.0 };
            }
            Exit::OffMesh(link) if matches!(link.kind, move_type::TELEPORT | move_type::CHEAT) => cost = 1.0,
            // The simulated bot has no rocket launcher and no grappling hook.
            Exit::OffMesh(link) if matches!(link.kind, move_type::BLAST_JUMP | move_type::GRAPPLE) => return,
            Exit::OffMesh(_) | Exit::LadderUp(_) | Exit::LadderDown(_) | Exit::Elevator(..) => {}
        }
        if self.habits.heeds_attributes && other.attributes & AVOID != 0 {
            cost *= AVOID_FACTOR;
        }
        self.exits[from as usize].push((to, cost, exit));
    }

    fn add_connections(&mut self) {
        for from in 0..self.areas.len() as u32 {
            let area = self.areas[from as usize].clone();
            for (side, id) in area.neighbours() {
                self.add_exit(from, id, Exit::Side(side));
            }
            for (index, ladder) in self.ladders.clone().iter().enumerate() {
                let [leads_up, leads_down] = area.ladder_ids().map(|ids| ids.contains(&ladder.id));
                for top in ladder.top_areas.into_iter().take(3).filter(|_| leads_up) {
                    self.add_exit(from, top, Exit::LadderUp(index));
                }
                if leads_down {
                    self.add_exit(from, ladder.bottom_area, Exit::LadderDown(index));
                }
            }
        }
    }

    fn add_doorways(&mut self, level: &Level) {
        for patch in level.floor.iter().filter(|patch| !patch.needs.is_empty()) {
            self.doorways.extend(self.locate(patch.centre()).map(|area| (area, patch.needs.clone())));
        }
        for room in &level.mode.spawn_rooms {
            let inside = |index: &u32| {
                Bounds::around(room.bounds)
                    .touches(&Bounds::around([self.areas[*index as usize].centre() + Vec3::Z * STEP_HEIGHT]))
            };
            if let Some(enemy) = room.team.map(|team| usize::from(team == TEAMS[0])) {
                let areas = Vec::from_iter((0..self.areas.len() as u32).filter(inside));
                self.barred[enemy].extend(areas);
            }
        }
    }

    fn add_navbot_records(&mut self, file: &SmnavFile, map_world: &MapWorld) {
        let game = BotGame::of(&map_world.player());
        for area in &file.areas {
            let Some(index) = self.index_of(area.id) else { continue };
            for link in &area.off_mesh_links.0 {
                self.add_exit(index, link.to, Exit::OffMesh(*link));
            }
            if area.attributes & SmnavArea::NEVER_BLOCKED != 0 {
                self.doorways.retain(|(other, _)| *other != index);
            }
            for (barred, is_barred) in self.barred.iter_mut().zip(area.barred_teams(game)) {
                barred.extend(is_barred.then_some(index));
            }
        }
        for (number, elevator) in file.elevators.iter().enumerate() {
            let floors = || elevator.floors.0.iter().enumerate();
            for ((start, from), (end, to)) in itertools::iproduct!(floors(), floors()) {
                if let Some(index) = self.index_of(from.area) {
                    self.add_exit(index, to.area, Exit::Elevator(number, [start, end]));
                    self.doorways.retain(|(other, _)| *other != index);
                }
            }
        }
        for prerequisite in file.prerequisites.iter().filter(|it| it.task == Prerequisite::USE) {
            let entity = prerequisite.condition.entity.target().and_then(|(class, centre)| {
                let entities =
                    map_world.shapes().map.entities.iter().enumerate().filter(|(_, it)| it.class() == class);
                entities
                    .map(|(index, _)| index)
                    .min_by_key(|index| map_world.label(*index).position.distance(centre).to_bits())
            });
            for (_, index) in
                self.areas.iter().zip(0..).filter(|(area, _)| prerequisite.applies_to(area.centre()))
            {
                self.prerequisites.insert(index, (prerequisite.clone(), entity));
            }
        }
    }

    /// For each area, whether a bot's program has it blocked at this moment of the round.
    pub(super) fn blocked(&self, round: &Round) -> Arc<[bool]> {
        let mut known = self.blocked_by_round.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, is_blocked)) = known.iter().find(|(key, _)| *key == round.key) {
            return is_blocked.clone();
        }
        let mut is_blocked = vec![false; self.areas.len()];
        let shut = self.doorways.iter().filter(|(_, needs)| {
            needs.iter().any(|need| {
                let access = round.state.access(need, round.team);
                // Nothing blocks the area under what can be broken.
                access > self.habits.access && access != Access::ByBreaking
            })
        });
        let barred = round.team.into_iter().flat_map(|team| &self.barred[usize::from(team != TEAMS[0])]);
        for area in shut.map(|(area, _)| area).chain(barred) {
            is_blocked[*area as usize] = true;
        }
        known.push((round.key.clone(), is_blocked.into()));
        known[known.len() - 1].1.clone()
    }

    /// The area under a bot, or else the nearest.
    pub(super) fn locate(&self, feet: Vec3) -> Option<u32> {
        let around =
            AABB::from_corners((feet.xy() - SEARCH_RADIUS).into(), (feet.xy() + SEARCH_RADIUS).into());
        let distances = self.tree.locate_in_envelope_intersecting(around).filter_map(|entry| {
            let offset = self.areas[entry.data as usize].nearest(feet.xy()) - feet;
            (-MAX_DEPTH..=2.0 * STEP_HEIGHT)
                .contains(&offset.z)
                .then(|| (offset.length().to_bits(), entry.data))
        });
        distances.min().map(|(_, index)| index)
    }

    /// The cheapest way from one area into the next.
    pub(super) fn exit(&self, from: u32, to: u32) -> Option<Exit> {
        self.exits[from as usize]
            .iter()
            .filter(|it| it.0 == to)
            .min_by_key(|it| it.1.to_bits())
            .map(|it| it.2)
    }

    /// Whether a side of an area has no connection that leads both ways.
    pub(super) fn is_edge(&self, area: u32, side: usize) -> bool {
        let leads = |from: u32, side: usize, to: Option<u32>| {
            self.exits[from as usize].iter().filter(move |it| {
                matches!(it.2, Exit::Side(own) if own == side) && to.is_none_or(|to| to == it.0)
            })
        };
        leads(area, side, None).all(|(other, ..)| leads(*other, (side + 2) % 4, Some(area)).next().is_none())
    }

    pub(super) fn routes(&self, start: u32, end: Option<u32>, is_blocked: &[bool]) -> RouteTree {
        RouteTree::grow(start, end, |from| {
            self.exits[from as usize]
                .iter()
                .filter(|(to, ..)| !is_blocked[*to as usize])
                .map(|(to, cost, _)| (*to, *cost))
        })
    }

    pub(super) fn length_of(&self, route: &[u32]) -> f32 {
        route
            .windows(2)
            .map(|pair| self.areas[pair[0] as usize].centre().distance(self.areas[pair[1] as usize].centre()))
            .sum()
    }

    /// The ids of the areas on the route between the areas with two ids, if these are near each other.
    pub fn route_between(&self, ids: [u32; 2], round: &Round) -> Option<Vec<u32>> {
        let [start, end] = [self.index_of(ids[0])? as usize, self.index_of(ids[1])? as usize];
        let (is_blocked, goal) = (self.blocked(round), self.areas[end].centre());
        let mut search = RouteSearch::sparse();
        search.start_at(start, ());
        for _ in 0..MAX_NEAR_AREAS {
            let (area, cost) = search.settle()?;
            if area == end {
                let mut route = Vec::from_iter(search.path_back(end).map(|index| self.areas[index].id));
                route.reverse();
                return Some(route);
            }
            for (to, step, _) in self.exits[area].iter().filter(|(to, ..)| !is_blocked[*to as usize]) {
                let left = self.areas[*to as usize].centre().distance(goal);
                search.relax_with_heuristic(*to as usize, cost + step, left, ());
            }
        }
        None
    }

    pub fn has_routes(&self, feet: Vec3, round: &Round, destinations: &[Destination]) -> Vec<bool> {
        let routes = self.locate(feet).map(|start| self.routes(start, None, &self.blocked(round)));
        let cost = |to: &Destination| routes.as_ref()?.cost(self.locate(to.feet)?);
        destinations.iter().map(|to| cost(to).is_some()).collect()
    }
}
