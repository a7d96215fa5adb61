//! One surveyed map, with the facts about it that several rules share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use itertools::Itertools;
use waysmith_bots::PlanExecutor;
use waysmith_entity_io::IoFault;
use waysmith_level::{Level, Routes, Tag, WaypointId, WaypointSet};
use waysmith_map::{Bounds, EntityKey, Map};
use waysmith_navgen::GenerateInput;
use waysmith_navgen::inspect::{Endurance, FaultyLadder, Gap, GapFinder, Inspection, Teleporter};
use waysmith_planner::{Budget, Step};
use waysmith_puzzle::{Optimism, Replay};
use waysmith_sim::{JumpReach, MapWorld, SimulationSetup};

use crate::blind_spots::BlindSpots;
use crate::budget::SearchBudget;
use crate::bypass::Bypasses;
use crate::campaign::Belongings;
use crate::endurance;
use crate::planning::PlannerQuery;
use crate::variants::Harmless;

/// With spawns in more separate places than this, every waypoint is assumed to be reachable.
pub const MAX_STARTS: usize = 128;
/// How many lattice nodes the search for the gap before the goal may visit.
const GAP_NODES_FOR_GOAL: usize = 400_000;
/// The same limit for any other destination. Together those searches get half the level's nodes, so that the
/// time stays in proportion to the map.
const MAX_GAP_NODES: usize = 4000;
const MIN_GAP_NODES: usize = 50;

pub struct CheckContext<'a> {
    pub input: GenerateInput<'a>,
    pub map: &'a Map,
    pub map_world: &'a MapWorld<'a>,
    pub survey: &'a Inspection<'a>,
    pub level: &'a Level,
    pub routes: Routes<'a>,
    pub jump: JumpReach,
    pub endurance: Endurance,
    pub io_faults: Vec<(EntityKey, IoFault)>,
    pub teleporters: Vec<Teleporter>,
    pub faulty_ladders: Vec<FaultyLadder>,
    /// The floor area of each waypoint, in square units.
    pub floor: Vec<f32>,
    /// One spawn of each team from each set of spawns that unconditional links join.
    pub starts: Vec<WaypointId>,
    /// The waypoints that some player can reach, optimistically.
    pub reachable: WaypointSet,
    pub budget: Budget,
    /// Whether plans come with replays for the viewer.
    pub wants_replays: bool,
    /// Whether props of unknown shape are taken not to block.
    pub ignores_missing_models: bool,
    /// A trial only asks whether there is a plan. It gives no proof that there is none, and runs no other rule.
    pub is_trial: bool,
    pub harmless: Harmless,
    pub belongings: Belongings,
    /// What the search over actions has found, by where it began.
    pub skilled_moves: RefCell<BTreeMap<[i32; 3], Option<[Vec3; 2]>>>,
    blind_spots: OnceCell<BlindSpots>,
    bypasses: OnceCell<Bypasses>,
    gaps: OnceCell<RefCell<GapFinder<'a>>>,
    gap_nodes_left: Cell<usize>,
}

impl<'a> CheckContext<'a> {
    pub fn new(
        input: GenerateInput<'a>,
        map_world: &'a MapWorld<'a>,
        survey: &'a Inspection<'a>,
        search_budget: SearchBudget,
        (io_faults, teleporters): (Vec<(EntityKey, IoFault)>, Vec<Teleporter>),
    ) -> Self {
        let (level, floor) = (&survey.level, survey.floor_areas());
        let routes = Routes::new(level);
        let starts = starts(level, &routes);
        Self {
            input,
            map: input.map,
            map_world,
            survey,
            level,
            jump: JumpReach::of(input.profile),
            endurance: endurance::of(input.profile, level, survey.ends.is_entered_from_another_map),
            io_faults,
            teleporters,
            faulty_ladders: survey.faulty_ladders(),
            reachable: reachable_waypoints(survey, &starts),
            starts,
            routes,
            gap_nodes_left: Cell::new(4 * MAX_GAP_NODES + (floor.iter().sum::<f32>() / 512.0) as usize),
            floor,
            budget: search_budget.budget(),
            wants_replays: false,
            ignores_missing_models: false,
            is_trial: false,
            harmless: Harmless::default(),
            belongings: Belongings {
                is_complete: !survey.ends.is_entered_from_another_map,
                ..Belongings::default()
            },
            skilled_moves: RefCell::default(),
            blind_spots: OnceCell::new(),
            bypasses: OnceCell::new(),
            gaps: OnceCell::new(),
        }
    }

    pub fn position(&self, id: WaypointId) -> Vec3 {
        self.level.waypoint(id).position
    }

    pub fn area(&self, id: WaypointId) -> &'a str {
        &self.level.areas[self.level.waypoint(id).area as usize].name
    }

    /// The position of findings that concern the whole map.
    pub fn default_position(&self) -> Vec3 {
        self.starts.first().map(|start| self.position(*start)).unwrap_or_default()
    }

    /// Where a player stands who has got to the goal, as far as that is known.
    pub fn goal_position(&self) -> Vec3 {
        let Some(goal) = &self.level.goal else { return self.default_position() };
        goal.waypoint.map_or(goal.position, |id| self.position(id))
    }

    /// In square units.
    pub fn floor_of(&self, waypoints: impl IntoIterator<Item = WaypointId>) -> f32 {
        waypoints.into_iter().map(|id| self.floor[id.index()]).sum()
    }

    pub fn is_reachable(&self, id: WaypointId) -> bool {
        self.reachable[id.index()]
    }

    /// Whether some player can reach the floor below a position.
    pub fn is_floor_reachable(&self, position: Vec3) -> bool {
        self.survey.waypoint_below(position).is_some_and(|id| self.is_reachable(id))
    }

    /// Where the feet of a player are who touches a volume, with a step or a jump.
    pub fn feet_touching(&self, volume: Bounds) -> Bounds {
        let mut feet = volume.grown(Vec3::splat(self.level.player.width));
        feet.min.z -= self.level.player.standing_height + self.jump.height;
        feet
    }

    /// Whether a player on the floor of the reached waypoints may touch a volume.
    pub fn is_near_floor(&self, reached: &WaypointSet, volume: Bounds) -> bool {
        self.survey.floor_within(self.feet_touching(volume)).any(|(_, id)| reached[id.index()])
    }

    /// Whether the way is so wide that a player who goes `along` it can walk round a pickup.
    pub fn has_room_to_pass(&self, pickup: Vec3, along: Vec3) -> bool {
        const ROOM_TO_PASS: f32 = 128.0;
        self.survey.width_at(pickup + Vec3::Z * self.level.player.crouched_height, along, ROOM_TO_PASS)
            >= ROOM_TO_PASS
    }

    /// Simulated players at the start of `level`, from which `query` was extracted.
    pub fn executor<'e>(
        &self,
        setup: &'e SimulationSetup<'e>,
        level: &'e Level,
        query: &'e PlannerQuery,
    ) -> PlanExecutor<'e> {
        let mut executor = PlanExecutor::new(setup, level, &query.model);
        if !self.belongings.has_suit(self.input.profile) {
            executor.simulation_mut().take_suits_away();
        }
        executor
    }

    /// `query` was extracted from `level`.
    pub fn replay(&self, level: &Level, query: &PlannerQuery, steps: &[Step]) -> Option<Replay> {
        self.wants_replays.then(|| Replay::of(level, &query.model, steps))
    }

    pub fn blind_spots(&self) -> &BlindSpots {
        self.blind_spots.get_or_init(|| BlindSpots::of(self))
    }

    /// Whether [`Self::bypasses`] has been worked out.
    pub fn has_bypasses(&self) -> bool {
        self.bypasses.get().is_some()
    }

    /// From all the floor that has waypoints.
    pub fn bypasses(&self) -> &Bypasses {
        self.bypasses
            .get_or_init(|| Bypasses::from_floor(self, self.level, &vec![true; self.level.waypoints.len()]))
    }

    /// Searches with the larger limit: for the goal, or for a place that the user asks about.
    pub fn gap_to_goal(&self, target: Bounds) -> Rc<Gap> {
        self.find_gap(target, &mut { GAP_NODES_FOR_GOAL })
    }

    pub fn gap(&self, target: Bounds) -> Rc<Gap> {
        let given = self.gap_nodes_left.get().clamp(MIN_GAP_NODES, MAX_GAP_NODES);
        let mut left = given;
        let gap = self.find_gap(target, &mut left);
        self.gap_nodes_left.update(|floor| floor.saturating_sub(given - left));
        gap
    }

    fn find_gap(&self, target: Bounds, allowance: &mut usize) -> Rc<Gap> {
        self.gaps
            .get_or_init(|| RefCell::new(GapFinder::new(self.survey)))
            .borrow_mut()
            .find(target, allowance)
    }
}

pub fn team_at(level: &Level, id: WaypointId) -> Option<u8> {
    level
        .waypoint(id)
        .tags
        .iter()
        .find_map(|tag| if let Tag::Spawn { team, .. } = tag { *team } else { None })
}

fn starts(level: &Level, routes: &Routes) -> Vec<WaypointId> {
    if !level.players.starts.is_empty() {
        return level.players.starts.clone();
    }
    let parts = routes.components(|link| link.needs.is_empty() && link.touches.is_empty());
    let of_part = |part: Vec<WaypointId>| {
        let spawns = part.into_iter().sorted().filter(|id| level.waypoint(*id).is_spawn());
        spawns.unique_by(|id| team_at(level, *id))
    };
    parts.into_iter().flat_map(of_part).sorted().collect()
}

fn reachable_waypoints(survey: &Inspection, starts: &[WaypointId]) -> WaypointSet {
    let level = &survey.level;
    let has_conditions =
        !survey.deadly_links.is_empty() || level.links.iter().any(|link| !link.needs.is_empty());
    if !has_conditions || starts.len() > MAX_STARTS {
        return vec![true; level.waypoints.len()];
    }
    PlannerQuery::with_all_regions(&from_every_start(level, starts), Optimism::Optimistic).reach_of_anyone()
}

/// A copy of the level with a player at each of the starts.
pub fn from_every_start(level: &Level, starts: &[WaypointId]) -> Level {
    let mut level = level.clone();
    level.players.count = level.players.count.max(starts.len() as u32);
    level.players.starts = starts.to_vec();
    level
}
