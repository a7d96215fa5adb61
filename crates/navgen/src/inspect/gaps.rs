//! Why a place is out of reach.
//!
//! Dijkstra's search runs backwards from the place, over floor that the survey never visited. It may cross any
//! [`Obstruction`] at a cost, and ends on floor that has a waypoint. The obstructions on that cheapest path are
//! the answer. Every jump is judged optimistically, so where the search finds an obstruction, the game has one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, Medium};

use super::fatal_triggers::FatalTriggers;
use super::inspection::Inspection;
use super::inspector::Inspector;
use super::obstacles::{Culprit, ObstacleProbe, Obstruction};
use crate::anchors::{free_position_near, resting_spot};
use crate::survey::{AXES, CellSpot, SPACING, cell_at, cell_centre, cells_around, ladders, narrow_step};

/// A target that is no higher than this above the floor is touched or used from there.
const REACH_HEIGHT: f32 = 100.0;

/// What lies between the floor that players reach and a place that they do not.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The last position that players reach.
    pub nearest: Vec3,
    /// The first obstruction from there on.
    pub obstruction: Obstruction,
    /// The wall, clip or ledge itself, if the obstruction is one.
    pub culprit: Option<Culprit>,
    /// How many more obstructions lie behind it.
    pub further: usize,
    /// Positions on the floor that is cut off.
    pub beyond: Vec<Vec3>,
}

/// Identifies a spot in the search by its cell, its layer, and whether it is on a ladder.
type SpotKey = (IVec2, i32, bool);

fn key(at: &CellSpot) -> SpotKey {
    (at.cell, (at.spot.position.z / SPACING).floor() as i32, at.spot.medium == Medium::Ladder)
}

/// For each spot that a ladder or a teleport leads to, the spots that it leads there from.
type Shortcuts = FxHashMap<SpotKey, Vec<(CellSpot, Obstruction)>>;

struct SearchNode {
    at: CellSpot,
    /// The index of the next settled node towards the target, and any obstruction between the two.
    parent: Option<(usize, Option<Obstruction>)>,
    cost: u32,
}

/// Finds gaps, and caches them so that all targets on one stretch of floor share one.
pub struct GapFinder<'a> {
    inspection: &'a Inspection<'a>,
    fatal_triggers: FatalTriggers,
    obstacles: ObstacleProbe<'a>,
    shortcuts: Shortcuts,
    cache: FxHashMap<SpotKey, Rc<Gap>>,
}

impl<'a> GapFinder<'a> {
    pub fn new(inspection: &'a Inspection<'a>) -> Self {
        Self {
            inspection,
            fatal_triggers: FatalTriggers::new(inspection.map_world),
            obstacles: ObstacleProbe::new(inspection.map_world, &inspection.survey),
            shortcuts: shortcuts(inspection),
            cache: FxHashMap::default(),
        }
    }

    /// Explains why a target has no waypoint. The search expands at most `budget` spots, and subtracts those
    /// that it did expand.
    pub fn find(&mut self, target: Bounds, budget: &mut usize) -> Rc<Gap> {
        let (seeds, height) = self.floor_under(target);
        if height <= REACH_HEIGHT
            && let Some(gap) = seeds.iter().find_map(|seed| self.cache.get(&key(seed)))
        {
            return Rc::clone(gap);
        }
        let (settled, end) = self.search(&seeds, budget);
        let gap = Rc::new(match end {
            Some(end) => self.gap_along_path(target, height, &settled, end),
            None => self.gap_without_path(target, &settled),
        });
        // A distance is the target's own, and says nothing about its floor.
        if !matches!(gap.obstruction, Obstruction::Distance(_)) {
            self.cache_for_floor(&gap, &settled);
        }
        gap
    }

    /// `end` is the settled node that players reach, and `height` is the target's above its floor.
    fn gap_along_path(&self, target: Bounds, height: f32, settled: &[SearchNode], end: usize) -> Gap {
        let path = std::iter::successors(Some(end), |at| settled[*at].parent.map(|(parent, _)| parent));
        let crossed = Vec::from_iter(path.clone().filter_map(|at| settled[at].parent?.1));
        let position = |node: usize| settled[node].at.spot.position;
        let first_step = path.map(|at| (at, settled[at].parent)).find_map(|(at, parent)| match parent? {
            (_, None | Some(Obstruction::Unproved)) => None,
            (next, Some(obstruction)) => Some((position(at), position(next), obstruction)),
        });
        let culprit = first_step
            .filter(|(.., obstruction)| obstruction.is_solid())
            .and_then(|(from, to, _)| Some(self.obstacles.culprit_between(from, to)?.0));
        let mut certain = crossed.iter().copied().filter(|it| *it != Obstruction::Unproved);
        let nearest = settled[end].at.spot.position;
        let obstruction = match certain.next() {
            Some(first) => first,
            None if height > REACH_HEIGHT => Obstruction::Distance(height),
            None if crossed.is_empty() => Obstruction::Distance(nearest.distance(target.centre())),
            None => Obstruction::Unproved,
        };
        // A ladder is crossed rung by rung, and would be counted many times.
        let further = certain.filter(|it| *it != Obstruction::Ladder).count();
        let cut_off =
            settled.iter().filter(|node| node.cost < settled[end].cost && !self.is_reached(&node.at));
        let beyond = cut_off.map(|node| node.at.spot.position).chain([target.centre()]).collect();
        Gap { nearest, obstruction, culprit, further, beyond }
    }

    fn gap_without_path(&self, target: Bounds, settled: &[SearchNode]) -> Gap {
        let (probe, centre) = (self.inspection.probe(), target.centre());
        let waypoints = self.inspection.level.waypoints.iter().map(|waypoint| waypoint.position);
        let nearest = waypoints.min_by_key(|at| at.distance(centre).to_bits()).unwrap_or(centre);
        let obstruction = if !settled.is_empty() {
            Obstruction::Wall
        } else if probe.world.effects(probe.standing, centre, Vec3::ZERO).is_lethal() {
            Obstruction::Deadly
        } else {
            Obstruction::Buried
        };
        let beyond = settled.iter().map(|node| node.at.spot.position).chain([centre]).collect();
        let (culprit, nearest) = match self.obstacles.culprit_between(nearest, centre) {
            _ if obstruction == Obstruction::Buried => {
                (self.obstacles.culprit_at(Hull::POINT, centre), nearest)
            }
            Some((culprit, before)) if obstruction == Obstruction::Wall => {
                (Some(culprit), self.inspection.floor_below(before).unwrap_or(nearest))
            }
            _ => (None, nearest),
        };
        Gap { nearest, obstruction, culprit, further: 0, beyond }
    }

    /// Caches a gap for every settled spot from which the target can be walked to.
    fn cache_for_floor(&mut self, gap: &Rc<Gap>, settled: &[SearchNode]) {
        let mut walks_to_target: Vec<bool> = Vec::new();
        for node in settled {
            let walks = node
                .parent
                .is_none_or(|(parent, obstruction)| walks_to_target[parent] && obstruction.is_none());
            walks_to_target.push(walks);
            if walks {
                self.cache.insert(key(&node.at), Rc::clone(gap));
            }
        }
    }

    fn is_reached(&self, at: &CellSpot) -> bool {
        self.inspection
            .survey
            .lattice
            .find(at)
            .is_some_and(|node| self.inspection.waypoint_of(node).is_some())
    }

    /// The floor below the target or else around it, and the target's height above that floor.
    fn floor_under(&self, target: Bounds) -> (Vec<CellSpot>, f32) {
        let depth = |floor: &CellSpot| (target.min.z - floor.spot.position.z).max(0.0);
        let centre = cell_at(target.centre());
        let mut spots = match self.floor_in_cell(target, centre) {
            Some(below) if depth(&below) <= REACH_HEIGHT => vec![below],
            _ => cells_around(centre, 3).filter_map(|cell| self.floor_in_cell(target, cell)).collect(),
        };
        let least = spots.iter().map(depth).fold(f32::INFINITY, f32::min);
        spots.retain(|floor| depth(floor) <= least + self.inspection.probe().step);
        (spots, least)
    }

    /// The floor below a player who is level with the target in a cell, if no wall is between the two.
    fn floor_in_cell(&self, target: Bounds, cell: IVec2) -> Option<CellSpot> {
        let (probe, centre) = (self.inspection.probe(), target.centre());
        let free = [centre.z, centre.z - probe.crouched.height(), target.max.z]
            .into_iter()
            .find_map(|z| free_position_near(probe.world, probe.crouched, cell_centre(cell).extend(z), 0.5));
        // A pipe has room at only one height.
        let mut heights = (1..9u8).map(|step| cell_centre(cell).extend(centre.z - 4.0 * f32::from(step)));
        let free = free.or_else(|| heights.find(|at| probe.world.fits(probe.crouched, *at)))?;
        let eye = free + Vec3::Z * probe.crouched.half.z;
        let seen = probe.world.trace(Hull::POINT, eye, centre - eye, Contents::BLOCKS_USE).end;
        if !target.grown(Vec3::splat(8.0)).touches(&Bounds::around([seen])) {
            return None;
        }
        Some(CellSpot { spot: probe.spot_below(free, DEEPEST_FALL)?, cell })
    }

    /// Returns the nodes in the order in which they were settled, and the index of the one that players reach.
    fn search(&self, seeds: &[CellSpot], budget: &mut usize) -> (Vec<SearchNode>, Option<usize>) {
        let mut generated =
            Vec::from_iter(seeds.iter().map(|seed| Some(SearchNode { at: *seed, parent: None, cost: 0 })));
        let mut open = BinaryHeap::from_iter((0..generated.len()).map(|index| Reverse((0, index))));
        let mut costs = FxHashMap::from_iter(seeds.iter().map(|seed| (key(seed), 0)));
        let mut settled = Vec::new();
        while let Some(Reverse((cost, index))) = open.pop() {
            let Some(node) = generated[index].take().filter(|node| costs[&key(&node.at)] == cost) else {
                continue;
            };
            let (at, parent) = (node.at, settled.len());
            if self.is_reached(&at) {
                settled.push(node);
                return (settled, Some(parent));
            }
            // Once the budget is spent, only the nodes that are already open can end the search.
            if *budget == 0 && !settled.is_empty() {
                continue;
            }
            settled.push(node);
            *budget = budget.saturating_sub(1);
            let is_known = |cell: IVec2| {
                costs.get(&key(&CellSpot { cell, ..at })).is_some_and(|known| *known <= cost + 1)
            };
            for (next, obstruction) in self.successors(&at, is_known) {
                let cost = cost + obstruction.map_or(1, Obstruction::cost);
                if costs.get(&key(&next)).is_none_or(|known| cost < *known) {
                    costs.insert(key(&next), cost);
                    open.push(Reverse((cost, generated.len())));
                    generated.push(Some(SearchNode { at: next, parent: Some((parent, obstruction)), cost }));
                }
            }
        }
        (settled, None)
    }

    /// The spots one walk or one obstruction away. Sweeps are costly, so a cell that `is_known` is skipped.
    fn successors(
        &self,
        at: &CellSpot,
        is_known: impl Fn(IVec2) -> bool,
    ) -> Vec<(CellSpot, Option<Obstruction>)> {
        let probe = self.inspection.probe();
        let mut successors = Vec::new();
        let mut obstructed = self.shortcuts.get(&key(at)).cloned().unwrap_or_default();
        let can_crouch = probe.prone().is_none() || probe.world.fits(probe.crouched, at.spot.position);
        let mut is_blocked = [false; 4];
        for (side, direction) in AXES.into_iter().enumerate() {
            let cell = at.cell + direction;
            if at.spot.medium == Medium::Ladder || is_known(cell) {
                continue;
            }
            let walk = |probe: GroundProbe| match probe.stride(&at.spot, cell_centre(cell)) {
                Ok(spot) => Some(CellSpot { spot, cell }),
                Err(obstacle) => narrow_step(&probe, at, direction, obstacle).map(|walk| walk.end),
            };
            if can_crouch && let Some(next) = walk(probe) {
                successors.push((next, None));
                continue;
            }
            obstructed.extend(probe.prone().and_then(walk).map(|next| (next, Obstruction::Unproved)));
            if can_crouch {
                is_blocked[side] = true;
                obstructed.extend(self.obstacles.over(at, direction));
                obstructed.extend(self.obstacles.through(at, direction));
            }
        }
        for side in (0..4).filter(|side| is_blocked[*side] && is_blocked[(side + 1) % 4]) {
            obstructed.extend(self.obstacles.round_corner(at, AXES[side] + AXES[(side + 1) % 4]));
        }
        for (next, obstruction) in
            obstructed.iter_mut().filter(|(_, it)| matches!(it, Obstruction::Unproved | Obstruction::Gap(..)))
        {
            if let Some(trigger) =
                self.fatal_triggers.between(probe.world, at.spot.position, next.spot.position)
            {
                *obstruction = Obstruction::Trigger(trigger);
            }
        }
        successors.extend(obstructed.into_iter().map(|(next, obstruction)| (next, Some(obstruction))));
        successors
    }
}

fn shortcuts(inspection: &Inspection) -> Shortcuts {
    let (map_world, probe) = (inspection.map_world, inspection.probe());
    let mut shortcuts = Shortcuts::default();
    let rungs = probe
        .climbing_lines()
        .flat_map(|line| ladders::usable_sections(&probe, line.bottom, line.top))
        .flatten();
    for candidate in
        ladders::candidates(&probe).into_iter().chain(rungs.flat_map(|rung| ladders::leaps(&probe, rung)))
    {
        shortcuts.entry(key(&candidate.to)).or_default().push((candidate.from, Obstruction::Ladder));
    }
    for teleporter in Inspector::new(map_world).teleporters() {
        let Some(destination) = teleporter.destination else { continue };
        let Some(landing) = resting_spot(&probe, destination.position) else { continue };
        let trigger = teleporter.label.entity as usize;
        let Bounds { min, max } = map_world.bounds(trigger).grown(Vec3::new(32.0, 32.0, 0.0));
        let centre = min.midpoint(max);
        let entrances =
            [centre, centre.with_x(min.x), centre.with_x(max.x), centre.with_y(min.y), centre.with_y(max.y)]
                .into_iter()
                .filter(|at| inspection.is_line_free(centre, *at))
                .filter_map(|at| probe.spot_below(cell_centre(cell_at(at)).extend(at.z), 2.0 * REACH_HEIGHT))
                .map(|spot| (CellSpot::nearest(spot), Obstruction::Teleport(trigger)));
        shortcuts.entry(key(&CellSpot::nearest(landing))).or_default().extend(entrances);
    }
    shortcuts
}
