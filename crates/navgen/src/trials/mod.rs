//! Questions about the places and moves of a graph that was made elsewhere. They need no level.

mod reach;

use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::Dfs;
use rayon::prelude::*;
pub use reach::SurveyedFloor;
use waysmith_game::{Hull, SpawnKind};
use waysmith_level::{
    EdgeMove, GraphEdge, GraphNode, LinkKind, NodeFlag, Tag, Technique, Waypoint, WaypointGraph, WaypointId,
};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, MapWorld, Medium, MoveEffort, Proof, Spot, prover};

use crate::survey::{AXES, ladders};

/// A waypoint this near to the line that climbers follow is on the ladder.
const ON_A_LADDER: f32 = 32.0;

/// How far from a waypoint a player may be, and still be at it.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// In plan.
    pub aside: f32,
    /// Up or down.
    pub height: f32,
}

impl Tolerance {
    /// For telling what was meant, by someone who may have crouched or jumped.
    pub const OF_A_PERSON: Self = Self { aside: 16.0, height: 72.0 };
}

/// A place at which a player can stay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StandingSpot(pub(crate) Spot);

impl StandingSpot {
    /// Where it is.
    pub fn feet(&self) -> Vec3 {
        self.0.position
    }

    /// Whether there is no room to stand.
    pub fn is_low(&self) -> bool {
        self.0.is_low
    }

    /// Whether a player who waits there in a world stays, unharmed.
    pub fn is_restful(&self, world: &World) -> bool {
        self.0.is_stable(world) && !GroundProbe::new(world).hurts(&self.0)
    }

    /// Whether the player hangs on a ladder.
    pub fn is_on_ladder(&self) -> bool {
        self.0.medium == Medium::Ladder
    }
}

/// What a player finds at a waypoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeFit {
    /// Floor, a ladder or water.
    Held(StandingSpot),
    /// Nothing, down to this floor if there is any.
    InAir(Option<StandingSpot>),
    /// No room.
    InSolid,
}

/// The best that any state of the doors and lifts offers, for feet that are thought to be at a point.
pub fn seat(field: &MapWorld, feet: Vec3, leeway: Tolerance) -> NodeFit {
    let first = seat_in(field.world(), feet, leeway);
    let others = [BaseStates::Start, BaseStates::Clear, BaseStates::Every]
        .into_iter()
        .filter(|_| field.world().has_dynamics());
    let others = others.map(|base| seat_in(&field.world().based_on(base), feet, leeway));
    std::iter::once(first).chain(others).find(|seat| matches!(seat, NodeFit::Held(_))).unwrap_or(first)
}

/// Puts each station where a player would stand, and says there whether that takes a crouch. Returns which could be put.
pub fn settle(field: &MapWorld, sketch: &mut WaypointGraph) -> Vec<bool> {
    let put = |station: &mut GraphNode| {
        let NodeFit::Held(stand) = seat(field, station.feet, Tolerance::OF_A_PERSON) else { return false };
        station.feet = stand.feet();
        station.claims.extend(stand.is_low().then_some(NodeFlag::Crouch));
        station.claims.extend(stand.is_on_ladder().then_some(NodeFlag::Ladder));
        true
    };
    sketch.stations.par_iter_mut().map(put).collect()
}

/// For a graph that was derived from a mesh, and is nobody's work: keeps the links that a plain move makes, with that
/// move, and the stations that those lead from to its largest part. Ladders are taken on trust.
pub fn keep_proved(field: &MapWorld, sketch: &mut WaypointGraph) {
    let is_held = settle(field, sketch);
    sketch.retain(|index| is_held[index]);
    let spot = |index: usize| {
        let GraphNode { feet, claims, .. } = &sketch.stations[index];
        Spot { position: *feet, is_low: claims.contains(&NodeFlag::Crouch), medium: Medium::Ground }
    };
    let proved = |leg: &GraphEdge| {
        if leg.motion.climbs_ladder {
            return Some(*leg);
        }
        let ([from, to], world) = (&leg.ends.map(spot), field.world());
        let Proof { kind, technique, damage, .. } =
            prover::find_walk_or_move(world, from, to, MoveEffort::Plain)?;
        let (jump_at, crouches) = (technique.jump_at, technique.crouch || kind == LinkKind::Crouch);
        let motion = EdgeMove {
            jump_at,
            crouches,
            stops_first: jump_at.is_some(),
            hurts: damage > 0,
            ..EdgeMove::default()
        };
        Some(GraphEdge { motion, ..*leg })
    };
    sketch.legs = sketch.legs.par_iter().filter_map(proved).collect();
    let backwards =
        DiGraph::<(), ()>::from_edges(sketch.legs.iter().map(|leg| (leg.ends[1] as u32, leg.ends[0] as u32)));
    let mut search = Dfs::empty(&backwards);
    search.stack = kosaraju_scc(&backwards).into_iter().max_by_key(Vec::len).unwrap_or_default();
    while search.next(&backwards).is_some() {}
    sketch.retain(|index| search.discovered.contains(index));
}

fn seat_in(world: &World, feet: Vec3, leeway: Tolerance) -> NodeFit {
    let ground_probe = GroundProbe::new(world);
    let hull = ground_probe.crouched;
    // Among them are those between a standing and a crouched eye, for which a crawlway leaves no slack.
    let lifts = [0.25, 4.0, 9.0, 18.0, 20.25, 28.25, 36.5, 46.0, 55.0]
        .into_iter()
        .filter(|lift| *lift < leeway.height);
    let ways =
        AXES.into_iter().chain(AXES.map(|axis| axis + axis.perp())).map(|way| way.as_vec2().normalize());
    let shifts = [0.125, 0.5, 1.0]
        .into_iter()
        .flat_map(|share| ways.clone().map(move |way| way * share * leeway.aside));
    let free = std::iter::once(glam::Vec2::ZERO).chain(shifts).filter_map(|shift| {
        lifts.clone().map(|lift| feet + shift.extend(lift)).find(|at| world.fits(hull, *at))
    });
    let mut below = None;
    let is_level = |stand: &StandingSpot| feet.z - stand.feet().z < leeway.height;
    for at in free {
        let landing = ground_probe.sweep_down(hull, at, DEEPEST_FALL);
        let is_low = !world.fits(ground_probe.standing, landing.position);
        // A waypoint in a teleport or on a jump pad is meant to be there.
        let bare = landing.is_supported.then_some(Spot {
            position: landing.position,
            is_low,
            medium: Medium::Ground,
        });
        let stand = ground_probe.spot(landing).or(bare).map(StandingSpot);
        let is_on_it = |stand: &StandingSpot| feet.z - stand.feet().z <= ground_probe.step;
        let afloat = world.is_in_liquid(at + Vec3::Z * hull.height()).then_some(Spot {
            position: at,
            is_low: false,
            medium: Medium::Submerged,
        });
        let held =
            stand.filter(is_on_it).or_else(|| rung_near(&ground_probe, feet).or(afloat).map(StandingSpot));
        if let Some(stand) = held.or(stand.filter(is_level)) {
            return NodeFit::Held(stand);
        }
        below.get_or_insert(stand);
    }
    match (rung_near(&ground_probe, feet), below) {
        (Some(rung), _) => NodeFit::Held(StandingSpot(rung)),
        (None, Some(floor)) => NodeFit::InAir(floor),
        (None, None) => NodeFit::InSolid,
    }
}

fn rung_near(ground_probe: &GroundProbe, feet: Vec3) -> Option<Spot> {
    let points = ladders::lines(ground_probe).map(|(bottom, top, _)| {
        let (axis, length) = (top - bottom).normalize_and_length();
        bottom + axis * (feet - bottom).dot(axis).clamp(0.0, length)
    });
    let is_climbed = |at: &Vec3| {
        ground_probe.world.fits(ground_probe.standing, *at) && ground_probe.world.climber_at(*at).is_some()
    };
    let near = points.filter(|at| at.distance(feet) <= ON_A_LADDER).filter(is_climbed);
    near.min_by_key(|at| at.distance(feet).to_bits()).map(|position| Spot {
        position,
        is_low: false,
        medium: Medium::Ladder,
    })
}

/// The plainest move from one place to another, in any state of the doors.
pub fn best_move(field: &MapWorld, from: StandingSpot, to: StandingSpot) -> Option<(LinkKind, Technique)> {
    let (world, from, to) = (field.world(), &from.0, &to.0);
    let proof = prover::find_walk_or_move(world, from, to, MoveEffort::AllOut)?;
    Some((proof.kind, proof.technique))
}

/// Whether a lift, or anything else that may carry or bear a player, comes near two places.
pub fn has_mover_between(field: &MapWorld, ends: [Vec3; 2]) -> bool {
    let space = Bounds::around(ends).grown(Vec3::splat(field.world().profile.body.width / 2.0));
    field
        .world()
        .dynamics_near(space)
        .into_iter()
        .any(|dynamic| !field.world().dynamic(dynamic).only_obstructs)
}

/// Whether what is always there stops a point on its way.
pub fn is_walled(field: &MapWorld, from: Vec3, to: Vec3) -> bool {
    field.world().based_on(BaseStates::Clear).sweep(Hull::POINT, from, to - from).hit()
}

/// For players who stand at some places, each pair that see each other.
pub fn sight(field: &MapWorld, feet: &[Vec3]) -> Vec<[usize; 2]> {
    let waypoint = |position: &Vec3| {
        let is_low = !field.world().fits(field.world().profile.body.hull(false), *position + Vec3::Z);
        Waypoint { position: *position, area: 0, tags: Vec::from_iter(is_low.then_some(Tag::Crouch)) }
    };
    let rows = crate::sight::table(
        field.world(),
        &crate::sight::eyes(field.world(), &Vec::from_iter(feet.iter().map(waypoint))),
    );
    let seen = |(from, ranges): (usize, Vec<[WaypointId; 2]>)| {
        ranges
            .into_iter()
            .flat_map(move |[first, last]| (first.index()..=last.index()).map(move |to| [from, to]))
    };
    rows.into_iter().enumerate().flat_map(seen).collect()
}

/// The place of each spawn that belongs to a team, with that team.
pub fn team_spawns(field: &MapWorld) -> Vec<(Vec3, u8)> {
    let (profile, entities) = (field.shapes().profile, &field.shapes().map.entities);
    let spawns =
        entities.iter().filter(|entity| profile.role(entity.class()).spawn() == Some(SpawnKind::Regular));
    spawns.filter_map(|spawn| Some((spawn.origin(), profile.team_of(spawn)?))).collect()
}
