//! Where a player can lose a box for good: in a trigger that destroys it, or over an edge from which nobody can
//! fetch it. The box is swept as a hull, with no rigid-body physics.

use glam::Vec3;
use rustc_hash::FxHashSet;
use waysmith_game::{EntityRole, Hull, starts_disabled};
use waysmith_level::{EntityRef, LooseBox, WaypointId};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::{Collider, World};
use waysmith_sim::{DEEPEST_FALL, GRAVITY_GUN_REACH, MapWorld, USE_REACH};

use super::inspection::Inspection;
use crate::survey::{AXES, SPACING};

const BLOCKS_BOXES: Contents = Contents(Contents::BLOCKS_PLAYER.0 & !Contents::PLAYER_CLIP.0);

/// A place from which a player can drop a box and never get it back.
#[derive(Clone, Debug)]
pub struct BoxSink {
    /// Where the player stands.
    pub position: Vec3,
    /// The waypoint of that floor.
    pub waypoint: WaypointId,
    /// How far the box falls.
    pub depth: f32,
    /// The trigger that destroys the box, if it is not lost by falling.
    pub trigger: Option<EntityRef>,
}

impl Inspection<'_> {
    /// Finds the sinks beside the waypoints that a box `is_carried_to`, with at most one fall for each waypoint.
    /// With the gravity gun, players fetch a box back from further away.
    pub fn box_sinks(&self, loose: &LooseBox, is_carried_to: &[bool], has_gravity_gun: bool) -> Vec<BoxSink> {
        let (lattice, world) = (&self.survey.lattice, self.map_world.world());
        let sweeper = BoxSweeper::new(self.map_world, loose);
        let height = sweeper.hull.height();
        let mut sinks = self.destroying_triggers(is_carried_to);
        let mut is_undecided = is_carried_to.to_vec();
        for sink in &sinks {
            is_undecided[sink.waypoint.index()] = false;
        }
        let mut tested_cells = FxHashSet::default();
        for node in lattice.ids() {
            let Some(waypoint) = self.waypoint_of(node) else { continue };
            let position = lattice[node].spot.position;
            for side in lattice[node].boundary_sides() {
                if !is_undecided[waypoint.index()] || !sweeper.fits(position) {
                    break;
                }
                let rest = sweeper.drop_off(position, side);
                let depth = position.z - rest.z;
                if depth > height
                    && !world.is_in_liquid(rest)
                    && tested_cells.insert((rest / SPACING).as_ivec3())
                    && !self.can_fetch(rest + Vec3::Z * (height - 1.0), has_gravity_gun)
                {
                    is_undecided[waypoint.index()] = false;
                    sinks.push(BoxSink { position, waypoint, depth, trigger: None });
                }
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
            Some(BoxSink { position, waypoint, depth: 0.0, trigger: Some(label) })
        };
        let entities = map_world.shapes().map.entities.iter().enumerate();
        entities
            .filter(|(_, entity)| waysmith_entity_io::destroys_boxes(map_world.names(), entity))
            .filter_map(|(index, _)| sink_at(index))
            .collect()
    }

    /// Whether a player on any floor that has a waypoint can reach the top of a box.
    fn can_fetch(&self, top: Vec3, has_gravity_gun: bool) -> bool {
        let world = self.map_world.world();
        let body = &world.profile.body;
        let is_within = |reach: f32| {
            let bounds = Bounds::around([top, top - Vec3::Z * body.standing_eye]).grown(Vec3::splat(reach));
            self.floor_within(bounds)
                .flat_map(|(feet, _)| [body.crouched_eye, body.standing_eye].map(|eye| feet + Vec3::Z * eye))
                .any(|eye| {
                    eye.distance(top) <= reach
                        && !world.trace(Hull::POINT, eye, top - eye, BLOCKS_BOXES).hit()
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

    /// Where the box comes to rest when a player holds it out over one side of the floor and lets go.
    fn drop_off(&self, floor: Vec3, side: usize) -> Vec3 {
        // It is held at the waist, which takes it over a low rim.
        let held = self.sweep(floor + Vec3::Z, Vec3::Z * self.world.profile.body.crouched_height);
        let outwards = AXES[side].as_vec2().extend(0.0) * (2.0 * self.hull.half.x + SPACING);
        self.sweep(self.sweep(held, outwards), Vec3::NEG_Z * DEEPEST_FALL)
    }

    fn sweep(&self, from: Vec3, delta: Vec3) -> Vec3 {
        let world = self.world.trace(self.hull, from, delta, BLOCKS_BOXES);
        let clips = self.physics_clips.sweep(self.hull, from, delta, Contents::SOLID);
        from + delta * world.fraction.min(clips.fraction)
    }
}
