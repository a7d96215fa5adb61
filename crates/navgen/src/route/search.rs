//! A* over walks and moves, until the goal is reached or the floor is used up.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_game::Modifiers;
use waysmith_level::RouteSearch;
use waysmith_physics::World;
use waysmith_sim::prover::{find_walk_or_move, is_aboard};
use waysmith_sim::{GroundProbe, MapWorld, MoveEffort, Spot};

use super::Moves;
use super::ends::RouteEnd;
use super::graph::ClearanceGraph;
use super::modifiers::{RouteModifiers, can_get_to, is_setback};
use super::moves::{Move, PathStep};
use super::skilled;
use crate::survey::{CellSpot, Ledge, LiftRide, NodeId, SPACING, corners, ladders, ledges, lifts};

/// The straight line counts for this much more than it is long. That saves far more nodes than it costs in length.
const GREED: f32 = 1.25;
/// Players would rather walk this much further than jump or climb.
const MOVE_PENALTY: f32 = 48.0;
/// What it costs to pass where a simulated player has failed.
const FAILURE_PENALTY: f32 = 4000.0;
/// What it costs to lose a key or to get heavier, so that the floor beyond is first reached round the trigger.
const SETBACK_PENALTY: f32 = 4000.0;
/// From a node that is this near, the goal is tried directly.
const LAST_STRETCH: f32 = 144.0;
/// A map with no walls has no end of floor.
const MAX_NODES: usize = 2_000_000;

/// What the search has in its queue. A move is there until it is proved or fails.
#[derive(Clone, Copy)]
enum Entry {
    Node(NodeId),
    Move(usize),
}

impl Entry {
    fn number(self) -> usize {
        match self {
            Self::Node(node) => 2 * node.index(),
            Self::Move(index) => 2 * index + 1,
        }
    }

    fn of_number(number: usize) -> Self {
        if number.is_multiple_of(2) { Self::Node(NodeId::new(number / 2)) } else { Self::Move(number / 2) }
    }
}

/// How the search got to an entry.
#[derive(Clone, Copy, Default)]
struct Arrival {
    from: Option<NodeId>,
    /// An index into the proved steps, unless it was a walk.
    step: Option<usize>,
    /// The direction of the last walk, if that went one cell along an axis and did not complete a diagonal.
    axis: IVec2,
    modifiers: Modifiers,
}

pub struct RouteFinder<'a> {
    map_world: &'a MapWorld<'a>,
    modifiers: &'a RouteModifiers<'a>,
    graph: ClearanceGraph<'a>,
    goal: &'a RouteEnd,
    avoided: &'a [Vec3],
    search: RouteSearch<Arrival>,
    moves: Vec<Move>,
    steps: Vec<PathStep>,
    /// The moves of ladders and lifts that begin in cells which the search has not reached.
    waiting: FxHashMap<IVec2, Vec<Move>>,
    rides: Vec<LiftRide>,
    ledges: Vec<Ledge>,
    /// The ledges before this one have been tried for jumps from corners.
    first_new_ledge: usize,
    nearest: Vec3,
}

impl<'a> RouteFinder<'a> {
    pub fn new(
        map_world: &'a MapWorld,
        modifiers: &'a RouteModifiers,
        graph: ClearanceGraph<'a>,
        start: Spot,
        goal: &'a RouteEnd,
        avoided: &'a [Vec3],
    ) -> Self {
        let mut finder = Self {
            map_world,
            modifiers,
            graph,
            goal,
            avoided,
            search: RouteSearch::sparse(),
            moves: Vec::new(),
            steps: Vec::new(),
            waiting: FxHashMap::default(),
            rides: Vec::new(),
            ledges: Vec::new(),
            first_new_ledge: 0,
            nearest: start.position,
        };
        for candidate in ladders::candidates(&finder.graph.probe) {
            finder.offer(Move::Candidate(candidate));
        }
        let first = finder.graph.node_at(CellSpot::nearest(start));
        finder.search.start_at(
            Entry::Node(first).number(),
            Arrival { modifiers: finder.graph.probe.world.modifiers(), ..Arrival::default() },
        );
        finder
    }

    pub fn node_count(&self) -> usize {
        self.graph.lattice.nodes.len()
    }

    pub fn nearest(&self) -> Vec3 {
        self.nearest
    }

    pub fn run(&mut self, moves: Moves) -> Option<Vec<PathStep>> {
        let mut skilled_moves_left = if moves == Moves::Skilled { skilled::MAX_MOVES } else { 0 };
        while self.node_count() < MAX_NODES {
            match self.search.settle().map(|(number, cost)| (Entry::of_number(number), cost)) {
                Some((Entry::Node(node), cost)) => {
                    if let Some(last) = self.last_step(node) {
                        return Some(self.path_to(node, last));
                    }
                    self.expand(node, cost);
                }
                Some((Entry::Move(index), cost)) => self.try_move(index, cost),
                None if self.offer_rides() || self.offer_corner_jumps() => {}
                None => {
                    skilled_moves_left = skilled_moves_left.checked_sub(1)?;
                    let world_at = |node| self.world_at(node);
                    let (ledge, step, landing) =
                        skilled::to_new_floor(&self.graph, &self.ledges, self.goal, world_at)?;
                    self.arrive_by(step, ledge, CellSpot::nearest(landing), self.cost(ledge)?);
                }
            }
        }
        None
    }

    fn cost(&self, node: NodeId) -> Option<f32> {
        self.search.cost(Entry::Node(node).number())
    }

    fn arrival(&self, entry: Entry) -> Arrival {
        self.search.data(entry.number()).copied().unwrap_or_default()
    }

    /// The world as it is for the player who has got to a node.
    fn world_at(&self, node: NodeId) -> World {
        self.graph.probe.world.with_modifiers(self.arrival(Entry::Node(node)).modifiers)
    }

    /// What the player has who goes on from a node to a spot.
    fn modifiers_on_way(&self, from: NodeId, to: &Spot) -> Modifiers {
        let before = self.arrival(Entry::Node(from)).modifiers;
        let after = self.modifiers.after(before, [self.graph.lattice[from].spot.position, to.position]);
        if to.is_on_ladder() { after.after_ladder() } else { after }
    }

    fn distance_to_goal(&self, feet: Vec3) -> f32 {
        self.goal.nearest(feet).distance(feet)
    }

    fn relax(&mut self, entry: Entry, feet: Vec3, cost: f32, arrival: Arrival) {
        let failures = self.avoided.iter().filter(|failure| failure.distance(feet) < 1.5 * SPACING).count();
        let cost = cost + failures as f32 * FAILURE_PENALTY;
        self.search.relax_with_heuristic(entry.number(), cost, GREED * self.distance_to_goal(feet), arrival);
    }

    fn last_step(&self, node: NodeId) -> Option<PathStep> {
        let (spot, end, probe) = (self.graph.lattice[node].spot, self.goal.spot, &self.graph.probe);
        if self.distance_to_goal(spot.position) == 0.0 {
            return Some(PathStep::Walk(spot));
        }
        if spot.distance(&end) > LAST_STRETCH {
            return None;
        }
        if probe.straight_walk(spot, end.position.xy()).is_some_and(|at| at.distance(&end) <= probe.step) {
            return Some(PathStep::Walk(end));
        }
        let is_beside = spot.flat_distance(&end) <= 2.0 * SPACING;
        let proof =
            is_beside.then(|| find_walk_or_move(&self.world_at(node), &spot, &end, MoveEffort::Plain))??;
        Some(PathStep::Move { ends: [spot, end], proof })
    }

    fn expand(&mut self, node: NodeId, cost: f32) {
        let (at, last_axis) = (self.graph.lattice[node].cell_spot(), self.arrival(Entry::Node(node)).axis);
        if self.distance_to_goal(at.spot.position) < self.distance_to_goal(self.nearest) {
            self.nearest = at.spot.position;
        }
        let successors = self.graph.expand(node);
        for next in successors.walks {
            if self.graph.is_expanded(next) {
                continue;
            }
            let to = self.graph.lattice[next].cell_spot();
            let modifiers = self.modifiers_on_way(node, &to.spot);
            if !can_get_to(&to.spot, modifiers) {
                continue;
            }
            let (mut axis, mut length) = (to.cell - at.cell, at.spot.distance(&to.spot));
            if axis.length_squared() != 1 {
                axis = IVec2::ZERO;
            } else if axis.perp_dot(last_axis) != 0 {
                // Small nodes have four neighbours, and two walks at a right angle will be pulled into a diagonal.
                (axis, length) = (IVec2::ZERO, length * (std::f32::consts::SQRT_2 - 1.0));
            }
            if is_setback(self.arrival(Entry::Node(node)).modifiers, modifiers) {
                length += SETBACK_PENALTY;
            }
            self.relax(
                Entry::Node(next),
                to.spot.position,
                cost + length,
                Arrival { from: Some(node), step: None, axis, modifiers },
            );
        }
        let world = self.world_at(node);
        let probe = GroundProbe::new(&world);
        for ledge in successors.ledges {
            let has_run_up = |_: &GroundProbe, axis: IVec2| {
                probe.straight_walk(at.spot, at.spot.position.xy() - axis.as_vec2() * 2.0 * SPACING).is_some()
            };
            for candidate in ledges::candidates(&probe, &ledge, &has_run_up) {
                self.offer(Move::Candidate(candidate));
            }
            self.ledges.push(ledge);
        }
        for waiting in self.waiting.remove(&at.cell).unwrap_or_default() {
            self.offer(waiting);
        }
        if self.is_on_new_lift(&at.spot) {
            self.offer_rides();
        }
    }

    fn offer(&mut self, offered: Move) {
        let [from, to] = offered.ends();
        let Some(node) = self.graph.lattice.find(&from).filter(|node| self.graph.is_expanded(*node)) else {
            return self.waiting.entry(from.cell).or_default().push(offered);
        };
        let cost = self.cost(node).unwrap_or_default() + offered.length() + MOVE_PENALTY;
        let arrival = Arrival { from: Some(node), ..Arrival::default() };
        self.relax(Entry::Move(self.moves.len()), to.spot.position, cost, arrival);
        self.moves.push(offered);
    }

    fn try_move(&mut self, index: usize, cost: f32) {
        let [_, to] = self.moves[index].ends();
        let is_no_better = |known: NodeId| {
            self.graph.is_expanded(known) || self.cost(known).is_some_and(|other| other <= cost)
        };
        if !self.graph.lattice.find(&to).is_some_and(is_no_better)
            && let Some(from) = self.arrival(Entry::Move(index)).from
            && let Some(step) =
                self.moves[index].prove(self.map_world, &GroundProbe::new(&self.world_at(from)))
        {
            self.arrive_by(step, from, to, cost);
        }
    }

    fn arrive_by(&mut self, step: PathStep, from: NodeId, to: CellSpot, cost: f32) {
        let (node, modifiers) = (self.graph.node_at(to), self.modifiers_on_way(from, &to.spot));
        let arrival =
            Arrival { from: Some(from), step: Some(self.steps.len()), axis: IVec2::ZERO, modifiers };
        self.steps.push(step);
        self.relax(Entry::Node(node), to.spot.position, cost, arrival);
    }

    fn is_on_new_lift(&self, spot: &Spot) -> bool {
        self.map_world.lifts().iter().enumerate().any(|(index, lift)| {
            self.rides.iter().all(|ride| ride.lift != index)
                && lift.trips.iter().any(|trip| {
                    trip.spaces[0].centre().xy().distance(spot.position.xy()) < SPACING
                        && is_aboard(self.graph.probe.world, lift, trip, spot)
                })
        })
    }

    /// Returns whether there were any new ones.
    fn offer_rides(&mut self) -> bool {
        let new = lifts::new_rides(self.map_world, &self.graph.lattice, &self.rides);
        for ride in &new {
            self.offer(Move::Ride(*ride));
        }
        self.rides.extend(&new);
        !new.is_empty()
    }

    fn offer_corner_jumps(&mut self) -> bool {
        let first_new = std::mem::replace(&mut self.first_new_ledge, self.ledges.len());
        let new = &self.ledges[first_new..];
        let at_corners = new.iter().filter(|ledge| ledge.direction.abs() == IVec2::ONE);
        let jumps = Vec::from_iter(
            at_corners
                .flat_map(|ledge| corners::candidates(&GroundProbe::new(&self.world_at(ledge.node)), ledge)),
        );
        for jump in &jumps {
            self.offer(Move::Candidate(*jump));
        }
        !jumps.is_empty()
    }

    fn path_to(&self, end: NodeId, last: PathStep) -> Vec<PathStep> {
        let mut path = vec![last];
        for node in std::iter::successors(Some(end), |node| self.arrival(Entry::Node(*node)).from) {
            path.push(PathStep::Walk(self.graph.lattice[node].spot));
            path.extend(self.arrival(Entry::Node(node)).step.map(|step| self.steps[step].clone()));
        }
        path.reverse();
        path
    }
}
