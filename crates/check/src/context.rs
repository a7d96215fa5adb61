//! One surveyed map, with what several rules need to know of it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use itertools::Itertools;
use waysmith_entity_io::IoFault;
use waysmith_level::{Level, Routes, Tag, WaypointId, WaypointSet};
use waysmith_map::{Bounds, Map, Mark};
use waysmith_navgen::GenerateInput;
use waysmith_navgen::inspect::{FaultyLadder, Gap, GapFinder, Inspection, Inspector, Teleporter};
use waysmith_planner::{Budget, Step};
use waysmith_puzzle::{Optimism, Replay};
use waysmith_sim::{JumpReach, MapWorld};

use crate::SearchBudget;
use crate::limits::Limits;
use crate::solving::Attempt;

/// With spawns in more separate places than this, all that has a waypoint is taken to be in reach.
const MOST_STARTS: usize = 128;
/// Places of floor, 16 apart, that the search for the goal's gap may look at.
const FLOOR_FOR_THE_GOAL: usize = 400_000;
/// The same for any other thing. All of those together get half the level's floor, so that the time stays in
/// proportion.
const FLOOR_FOR_A_THING: usize = 4000;
const LEAST_FLOOR_FOR_A_THING: usize = 50;

pub struct Case<'a> {
    pub source: GenerateInput<'a>,
    pub map: &'a Map,
    pub field: &'a MapWorld<'a>,
    pub survey: &'a Inspection<'a>,
    pub level: &'a Level,
    pub routes: Routes<'a>,
    pub jump: JumpReach,
    pub flaws: Vec<(Mark, IoFault)>,
    pub teleporters: Vec<Teleporter>,
    pub faulty_ladders: Vec<FaultyLadder>,
    /// For each waypoint, in square units.
    pub floor: Vec<f32>,
    /// One spawn of each team from each group that free walks join.
    pub starts: Vec<WaypointId>,
    /// Where some player gets to, if all that is not known helps.
    pub attained: WaypointSet,
    pub budget: Budget,
    /// Plans are to be shown, and not only told.
    pub wants_replays: bool,
    limits: OnceCell<Limits>,
    gaps: OnceCell<RefCell<GapFinder<'a>>>,
    floor_left: Cell<usize>,
}

impl<'a> Case<'a> {
    pub fn new(
        source: GenerateInput<'a>,
        field: &'a MapWorld<'a>,
        survey: &'a Inspection<'a>,
        effort: SearchBudget,
        (flaws, teleporters): (Vec<(Mark, IoFault)>, Vec<Teleporter>),
    ) -> Self {
        let (level, floor) = (&survey.level, survey.floor_areas());
        let routes = Routes::new(level);
        let starts = starts(level, &routes);
        Self {
            source,
            map: source.map,
            field,
            survey,
            level,
            jump: JumpReach::of(source.profile),
            flaws,
            teleporters,
            faulty_ladders: survey.faulty_ladders(),
            attained: attained(level, &starts),
            starts,
            routes,
            floor_left: Cell::new(4 * FLOOR_FOR_A_THING + (floor.iter().sum::<f32>() / 512.0) as usize),
            floor,
            budget: effort.budget(),
            wants_replays: false,
            limits: OnceCell::new(),
            gaps: OnceCell::new(),
        }
    }

    pub fn position(&self, id: WaypointId) -> Vec3 {
        self.level.waypoint(id).position
    }

    pub fn area(&self, id: WaypointId) -> &'a str {
        &self.level.areas[self.level.waypoint(id).area as usize].name
    }

    /// For findings that have no place of their own.
    pub fn home(&self) -> Vec3 {
        self.starts.first().map(|start| self.position(*start)).unwrap_or_default()
    }

    /// The last map of a campaign has no exit but the one that it is entered by.
    pub fn goal_may_lead_back(&self) -> Option<String> {
        let exit = self.level.goal.as_ref().filter(|_| self.source.author.goal.is_none())?.entity.as_ref()?;
        Inspector::new(self.field)
            .leads_back(exit, self.home())
            .then(|| "the only exit is at the start, and may just lead back; set `goal` in MAP.toml".into())
    }

    /// In square units.
    pub fn floor_of(&self, waypoints: impl IntoIterator<Item = WaypointId>) -> f32 {
        waypoints.into_iter().map(|id| self.floor[id.index()]).sum()
    }

    pub fn is_attained(&self, id: WaypointId) -> bool {
        self.attained[id.index()]
    }

    /// `attempt` was read from `level`.
    pub fn replay(&self, level: &Level, attempt: &Attempt, steps: &[Step]) -> Option<Replay> {
        self.wants_replays.then(|| Replay::of(level, &attempt.model, steps))
    }

    pub fn limits(&self) -> &Limits {
        self.limits.get_or_init(|| Limits::of(self))
    }

    /// For the goal, or for a place that the user asks about.
    pub fn gap_in_full(&self, target: Bounds) -> Rc<Gap> {
        self.find_gap(target, &mut { FLOOR_FOR_THE_GOAL })
    }

    pub fn gap(&self, target: Bounds) -> Rc<Gap> {
        let given = self.floor_left.get().clamp(LEAST_FLOOR_FOR_A_THING, FLOOR_FOR_A_THING);
        let mut left = given;
        let gap = self.find_gap(target, &mut left);
        self.floor_left.update(|floor| floor.saturating_sub(given - left));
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
    let parts = routes.parts(|link| link.needs.is_empty() && link.touches.is_empty());
    let of_part = |part: Vec<WaypointId>| {
        let spawns = part.into_iter().sorted().filter(|id| level.waypoint(*id).is_spawn());
        spawns.unique_by(|id| team_at(level, *id))
    };
    parts.into_iter().flat_map(of_part).sorted().collect()
}

fn attained(level: &Level, starts: &[WaypointId]) -> WaypointSet {
    let is_wired = level.links.iter().any(|link| !link.needs.is_empty());
    if !is_wired || starts.len() > MOST_STARTS {
        return vec![true; level.waypoints.len()];
    }
    Attempt::in_detail(&from_every_start(level, starts), Optimism::Hopeful).reach_of_anyone()
}

/// With a player at each.
pub fn from_every_start(level: &Level, starts: &[WaypointId]) -> Level {
    let mut level = level.clone();
    (level.players.count, level.players.starts) =
        (level.players.count.max(starts.len() as u32), starts.to_vec());
    level
}
