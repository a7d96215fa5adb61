//! From a path of nodes to the moves of a simulated player.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::{EntityRef, LinkKind, Mechanism};
use waysmith_physics::{StateAssignment, World};
use waysmith_sim::prover::{find_walk, find_walk_or_move, proof_trajectory};
use waysmith_sim::{GroundProbe, InputRun, Lift, LiftTrip, MapWorld, MoveEffort, Proof, Spot};

use super::corridor::{self, CrossSection};
use super::modifiers::RouteModifiers;
use super::moves::PathStep;
use super::{rounded, tenths};

/// The longest straight leg. Even a crouched player makes it within the prover's time.
const LONGEST_LEG: f32 = 900.0;
/// If a player fails between two neighbouring spots, so many after them are tried instead.
const SKIPPED_SPOTS: usize = 4;
/// Only a teleport takes a player further in one tick.
const LONGEST_TICK: f32 = 64.0;

/// One move, which a simulated player has made from rest.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Leg {
    /// Null for a move that the search over actions found.
    pub kind: Option<LinkKind>,
    #[schemars(with = "[f32; 3]")]
    pub from: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub to: Vec3,
    pub length: f32,
    pub seconds: f32,
    /// The health that it costs.
    pub damage: u32,
    /// The keys and view angles of a move that the search over actions found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<InputRun>,
    /// The feet in each tick.
    #[serde(skip)]
    pub track: Vec<Vec3>,
    #[serde(skip)]
    needs: StateAssignment,
}

impl Leg {
    /// Each teleport begins a new part.
    fn along(world: &World, parts: Vec<Vec<Vec3>>) -> Self {
        let length: f32 =
            parts.iter().flat_map(|part| part.windows(2)).map(|pair| pair[0].distance(pair[1])).sum();
        let track = parts.concat();
        let [from, to] = [track.first(), track.last()].map(|end| rounded(end.copied().unwrap_or_default()));
        let seconds = (track.len() as f32 * world.profile.server.tick_seconds * 100.0).round() / 100.0;
        Self {
            kind: None,
            from,
            to,
            length: length.round(),
            seconds,
            damage: 0,
            run: None,
            track,
            needs: StateAssignment::EMPTY,
        }
    }

    /// The way of the feet in each tick. Of a teleport it has only the arrival.
    pub(super) fn lines(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let may_teleport = matches!(self.kind, Some(LinkKind::Teleport) | None);
        self.track.iter().tuple_windows().map(move |(from, to)| {
            [if may_teleport && from.distance(*to) > LONGEST_TICK { *to } else { *from }, *to]
        })
    }

    fn proved(world: &World, [from, to]: &[Spot; 2], proof: &Proof) -> Self {
        let leg = Self::along(world, proof_trajectory(world, from, to, proof));
        Self { kind: Some(proof.kind), damage: proof.damage, needs: proof.needs, ..leg }
    }

    pub(super) fn of_inputs(world: &World, run: InputRun) -> Self {
        let players = run.play(world);
        let parts = players.chunk_by(|a, b| a.teleports == b.teleports);
        let leg = Self::along(
            world,
            parts.map(|part| part.iter().map(|player| player.position).collect()).collect(),
        );
        Self { damage: players.last().map_or(0, |player| player.damage.ceil() as u32), run: Some(run), ..leg }
    }
}

/// The error is the place at which the player fails.
pub fn play(
    map_world: &MapWorld,
    modifiers: &RouteModifiers,
    world: &World,
    start: Spot,
    path: &[PathStep],
) -> Result<Vec<Leg>, Vec3> {
    let mut player = RoutePlayer { modifiers, world: world.clone(), legs: Vec::new() };
    let mut walk = vec![start];
    for step in path {
        let ([from, to], leg, planned_with) = match step {
            PathStep::Walk(spot) => {
                walk.push(*spot);
                continue;
            }
            PathStep::Move { ends, proof } => (
                *ends,
                Leg::proved(world, ends, proof),
                (!proof.kind.is_on_foot()).then_some(proof.technique.modifiers),
            ),
            PathStep::Inputs { ends, run } => {
                (*ends, Leg::of_inputs(world, run.clone()), Some(run.modifiers))
            }
            PathStep::Ride { ride, proof } => {
                let lift = &map_world.lifts()[ride.lift];
                let leg = Leg::along(world, vec![ride.ends.map(|end| end.position).to_vec()]);
                let seconds = tenths(ride_seconds(map_world, lift, &lift.trips[ride.trip]));
                (ride.ends, Leg { kind: Some(proof.kind), needs: proof.needs, seconds, ..leg }, None)
            }
        };
        walk.push(from);
        player.walk(std::mem::replace(&mut walk, vec![to]))?;
        // A walk that is pulled straight may meet other triggers than the search's did.
        if planned_with.is_some_and(|planned| planned.of_movement() != player.world.modifiers().of_movement())
        {
            return Err(from.position);
        }
        player.add(leg)?;
    }
    player.walk(walk)?;
    Ok(player.legs)
}

struct RoutePlayer<'a> {
    modifiers: &'a RouteModifiers<'a>,
    /// It has the modifiers that the legs so far have left the player with.
    world: World,
    legs: Vec<Leg>,
}

impl RoutePlayer<'_> {
    fn add(&mut self, mut leg: Leg) -> Result<(), Vec3> {
        let mut now = self.world.modifiers();
        let mut lost_ticks = 0.0;
        for line in leg.lines() {
            now = self.modifiers.after(now, line);
            if now.speed == 0.0 || (now.disabled.crouch && leg.kind == Some(LinkKind::Crouch)) {
                return Err(line[1]);
            }
            lost_ticks += now.speed.recip() - 1.0;
        }
        // Moves are played at the usual speed, but inputs at the one that they begin with.
        if leg.run.is_none() && lost_ticks != 0.0 {
            leg.seconds = tenths(leg.seconds + lost_ticks * self.world.profile.server.tick_seconds);
        }
        let now = if leg.kind == Some(LinkKind::Ladder) { now.after_ladder() } else { now };
        self.world = self.world.with_modifiers(now);
        self.legs.push(leg);
        Ok(())
    }

    fn walk(&mut self, mut spots: Vec<Spot>) -> Result<(), Vec3> {
        spots.dedup_by(|a, b| a.distance(b) < 1.0);
        // Pulling from one end leaves each bend beyond its corner.
        for _ in 0..2 {
            spots = self.pulled_straight(&spots);
            spots.reverse();
        }
        let mut from = 0;
        while from + 1 < spots.len() {
            let world = &self.world;
            let reach = self.furthest_straight(&spots, from) - from;
            let mut halved = std::iter::successors(Some(reach), |reach| (*reach > 1).then_some(reach / 2));
            let walk = |reach: usize| Some((reach, find_walk(world, &spots[from], &spots[from + reach])?));
            let any_move = |reach: usize| {
                Some((
                    reach,
                    find_walk_or_move(world, &spots[from], spots.get(from + reach)?, MoveEffort::AllOut)?,
                ))
            };
            let (reach, proof) = halved
                .find_map(walk)
                .or_else(|| (1..=SKIPPED_SPOTS).find_map(any_move))
                .ok_or(spots[from + 1].position)?;
            self.add(Leg::proved(world, &[spots[from], spots[from + reach]], &proof))?;
            from += reach;
        }
        Ok(())
    }

    /// Whether a straight walk can take the place of one by these spots, and meets no trigger of modifiers that they avoid.
    fn is_straight(&self, spots: &[Spot]) -> bool {
        let (from, to) = (spots[0], spots[spots.len() - 1]);
        let is_met_anyway = |source: &usize| {
            spots.windows(2).any(|it| self.modifiers.met([it[0].position, it[1].position]).contains(source))
        };
        from.distance(&to) <= LONGEST_LEG
            && GroundProbe::new(&self.world)
                .straight_walk(from, to.position.xy())
                .is_some_and(|end| end.distance(&to) < 1.0)
            && self.modifiers.met([from.position, to.position]).iter().all(is_met_anyway)
    }

    /// The index of a spot far ahead to which a straight walk leads, or else of the next.
    fn furthest_straight(&self, spots: &[Spot], from: usize) -> usize {
        let (mut end, mut reach) = (from + 1, 1);
        let mut has_failed = false;
        while reach > 0 {
            let works = spots.get(from..=end + reach).is_some_and(|part| self.is_straight(part));
            end += if works { reach } else { 0 };
            has_failed |= !works;
            reach = if has_failed { reach / 2 } else { 2 * reach };
        }
        end
    }

    /// Cuts the corners of a walk, and returns spots all along the result.
    fn pulled_straight(&self, spots: &[Spot]) -> Vec<Spot> {
        let probe = GroundProbe::new(&self.world);
        let (mut pulled, mut from) = (vec![spots[0]], 0);
        while from + 1 < spots.len() {
            let end = self.furthest_straight(spots, from);
            let between = probe.strides(spots[from], spots[end].position.xy());
            pulled.extend(between.filter(|spot| spot.flat_distance(&spots[end]) > 1.0).chain([spots[end]]));
            from = end;
        }
        pulled
    }
}

fn ride_seconds(map_world: &MapWorld, lift: &Lift, trip: &LiftTrip) -> f32 {
    let device = &map_world.entity_io().devices[lift.device.index()];
    if let Mechanism::Door { seconds, .. } = device.mechanism {
        return seconds;
    }
    let length: f32 = trip.path.windows(2).map(|pair| pair[0].origin.distance(pair[1].origin)).sum();
    let train = map_world.entity(&device.label);
    length / train.number_or("startspeed", train.number_or("speed", 100.0)).max(1.0)
}

pub fn corridor(probe: GroundProbe, legs: &[Leg]) -> Vec<CrossSection> {
    legs.iter().flat_map(|leg| corridor::along(&probe, &leg.track)).collect()
}

/// The entities that are not as the legs need them when the map starts.
pub fn needs(map_world: &MapWorld, legs: &[Leg]) -> Vec<EntityRef> {
    let unmet = legs.iter().flat_map(|leg| leg.needs.entries());
    let unmet = unmet.filter(|(dynamic, states)| map_world.world().dynamic(*dynamic).start & states == 0);
    let devices = map_world.entity_io().devices.iter().zip((0..).map(waysmith_level::DeviceId));
    let label = |dynamic| devices.clone().find(|(_, id)| map_world.dynamic_of(*id) == Some(dynamic));
    unmet
        .map(|(dynamic, _)| *dynamic)
        .unique()
        .filter_map(label)
        .map(|(device, _)| device.label.clone())
        .collect()
}
