//! Where a player can lose a box for good: in a trigger that destroys it, or by dropping or throwing it to
//! where nobody can fetch it. The box is swept as a hull, with no rigid-body physics.

use glam::Vec3;
use rustc_hash::FxHashMap;
use waysmith_game::{EntityRole, Hull, starts_disabled};
use waysmith_level::{EntityRef, LooseBox, Need, WaypointId};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::{Collider, StateAssignment, World};
use waysmith_sim::{DEEPEST_FALL, GRAVITY_GUN_REACH, MapWorld, USE_REACH, dynamic_states};

use super::inspection::Inspection;
use crate::survey::{AXES, SPACING};

const BLOCKS_BOXES: Contents = Contents(Contents::BLOCKS_PLAYER.0 & !Contents::PLAYER_CLIP.0);
/// A running player throws any box that they can carry at least this far.
const THROW: f32 = 160.0;

/// A place from which a player can drop a box and never get it back.
#[derive(Clone, Debug)]
pub struct BoxSink {
    /// Where the player stands.
    pub position: Vec3,
    /// The waypoint of that floor.
    pub waypoint: WaypointId,
    /// Whether the box must be thrown, and not just let go.
    pub is_thrown: bool,
    /// The states in which doors and the like let the box past.
    pub needs: Vec<Need>,
    /// The trigger that destroys the box, if it is not lost by falling.
    pub trigger: Option<EntityRef>,
}

impl Inspection<'_> {
    /// Finds the sinks beside the waypoints that a box `is_carried_to`, with at most one fall for each waypoint.
    /// With the gravity gun, players fetch a box back from further away.
    pub fn box_sinks(&self, loose: &LooseBox, is_carried_to: &[bool], has_gravity_gun: bool) -> Vec<BoxSink> {
        let (lattice, world) = (&self.survey.lattice, self.map_world.world());
        let sweeper = BoxSweeper::new(self.map_world, loose);
        let mut sinks = self.destroying_triggers(is_carried_to);
        let mut is_undecided = is_carried_to.to_vec();
        for sink in &sinks {
            is_undecided[sink.waypoint.index()] = false;
        }
        let mut at_edges = Vec::new();
        for (node, waypoint) in
            lattice.ids().filter_map(|node| Some((&lattice[node], self.waypoint_of(node)?)))
        {
            at_edges.extend(node.boundary_sides().map(|side| (node.spot.position, waypoint, side)));
        }
        let waypoints = self.level.waypoints.iter().zip((0..).map(WaypointId));
        let at_waypoints =
            waypoints.flat_map(|(own, id)| (0..AXES.len()).map(move |side| (own.position, id, side)));
        let drops = at_edges.iter().map(|start| (*start, false));
        let throws = at_waypoints.chain(at_edges.iter().copied()).map(|start| (start, true));
        let mut is_lost_in = FxHashMap::default();
        for ((position, waypoint, side), is_thrown) in drops.chain(throws) {
            if !is_undecided[waypoint.index()] || !sweeper.fits(position) {
                continue;
            }
            let distance = if is_thrown { THROW } else { 2.0 * sweeper.hull.half.x + SPACING };
            let rest = sweeper.let_go(world, position, side, distance);
            let is_lost =
                || !world.is_in_liquid(rest) && !self.can_fetch(sweeper.space_at(rest), has_gravity_gun);
            if rest.distance(position) > sweeper.hull.height()
                && *is_lost_in.entry((rest / SPACING).as_ivec3()).or_insert_with(is_lost)
                && let Some(needs) = sweeper.needs(position, side, distance, rest)
            {
                is_undecided[waypoint.index()] = false;
                let needs = self.map_world.needs(&needs);
                sinks.push(BoxSink { position, waypoint, is_thrown, needs, trigger: None });
            }
        }
        sinks
    }

    /// One sink for each trigger that destroys boxes, if a player can hold a box into it.
    fn destroying_triggers(&self, is_carried_to: &[bool]) -> Vec<BoxSink> {
        let map_world = self.map_world;
        let body = &map_world.world().profile.body;
        let sink_at = |index: usize| {
            let (bounds, label) = (map_world.bounds(index), map_world.label(index));
            let is_in_reach = |(feet, waypoint): &(Vec3, WaypointId)| {
                let waist = *feet + Vec3::Z * body.crouched_eye;
                is_carried_to[waypoint.index()] && self.is_line_free(waist, bounds.nearest(waist))
            };
            let (position, waypoint) = self
                .floor_within(bounds.grown(Vec3::new(body.width, body.width, body.standing_height)))
                .filter(is_in_reach)
                .min_by_key(|(feet, _)| feet.distance(label.position).to_bits())?;
            Some(BoxSink { position, waypoint, is_thrown: false, needs: Vec::new(), trigger: Some(label) })
        };
        let entities = map_world.shapes().map.entities.iter().enumerate();
        entities
            .filter(|(_, entity)| waysmith_entity_io::destroys_boxes(map_world.names(), entity))
            .filter_map(|(index, _)| sink_at(index))
            .collect()
    }

    /// Whether a player on any floor that has a waypoint can reach a box that fills `space`.
    fn can_fetch(&self, space: Bounds, has_gravity_gun: bool) -> bool {
        let world = self.map_world.world();
        let (body, inside) = (&world.profile.body, space.grown(Vec3::NEG_ONE));
        let is_within = |reach: f32| {
            let reaches = |eye: Vec3, point: Vec3| {
                eye.distance(point) <= reach
                    && !world.trace(Hull::POINT, eye, point - eye, BLOCKS_BOXES).hit()
            };
            let feet = Bounds { min: space.min - Vec3::Z * body.standing_eye, ..space };
            self.floor_within(feet.grown(Vec3::splat(reach)))
                .flat_map(|(feet, _)| [body.crouched_eye, body.standing_eye].map(|eye| feet + Vec3::Z * eye))
                .any(|eye| {
                    reaches(eye, inside.nearest(eye)) || reaches(eye, inside.centre().with_z(inside.max.z))
                })
        };
        is_within(USE_REACH) || (has_gravity_gun && is_within(GRAVITY_GUN_REACH))
    }
}

/// Sweeps one box through the map.
struct BoxSweeper<'a> {
    world: &'a World,
    hull: Hull,
    /// The brushes that stop physics objects and not players.
    physics_clips: Collider,
}

impl<'a> BoxSweeper<'a> {
    fn new(map_world: &'a MapWorld, loose: &LooseBox) -> Self {
        let shapes = map_world.shapes();
        let clips = EntityRole::PhysicsClip.entities_in(shapes.map).filter(|clip| !starts_disabled(clip));
        let solids = clips.flat_map(|clip| shapes.solids(clip, clip.placement()));
        Self {
            world: map_world.world(),
            hull: Hull::new(loose.size.x.min(loose.size.y), loose.size.z),
            physics_clips: Collider::new(solids.map(|solid| Solid { contents: Contents::SOLID, ..solid })),
        }
    }

    fn fits(&self, floor: Vec3) -> bool {
        !self.world.trace(self.hull, floor + Vec3::Z, Vec3::ZERO, BLOCKS_BOXES).started_solid
    }

    fn space_at(&self, floor: Vec3) -> Bounds {
        Bounds::around([floor + Vec3::Z * self.hull.half.z]).grown(self.hull.half)
    }

    /// Where the box comes to rest when a player sends it a distance to one side of the floor.
    fn let_go(&self, world: &World, floor: Vec3, side: usize, distance: f32) -> Vec3 {
        let sweep = |from: Vec3, delta: Vec3| {
            let clips = self.physics_clips.sweep(self.hull, from, delta, Contents::SOLID);
            from + delta * world.trace(self.hull, from, delta, BLOCKS_BOXES).fraction.min(clips.fraction)
        };
        // It is held at the waist, which takes it over a low rim.
        let held = sweep(floor + Vec3::Z, Vec3::Z * world.profile.body.crouched_height);
        sweep(sweep(held, AXES[side].as_vec2().extend(0.0) * distance), Vec3::NEG_Z * DEEPEST_FALL)
    }

    /// The states in which the box gets to `rest`.
    fn needs(&self, floor: Vec3, side: usize, distance: f32, rest: Vec3) -> Option<StateAssignment> {
        let held = floor + Vec3::Z * self.world.profile.body.crouched_height;
        let dynamics = self.world.dynamics_near(self.space_at(held).union(self.space_at(rest)));
        dynamic_states::required(self.world, &dynamics, |world| {
            let is_free = !world.trace(self.hull, floor + Vec3::Z, Vec3::ZERO, BLOCKS_BOXES).started_solid;
            is_free && self.let_go(world, floor, side, distance).distance(rest) < SPACING
        })
    }
}
