//! What a player uses, touches, shoots or picks up, and the rays that prove it can be done from a spot.

use glam::{Vec3, Vec3Swizzles};
use waysmith_entity_io::TracedControl;
use waysmith_game::{ChargerKind, EntityRole, Hull};
use waysmith_level::{Activation, Aim, DeviceState, Goal, Lifter, Mechanism, Tag, Unplaced};
use waysmith_map::{Bounds, Contents, Entity, Placement, Solid};
use waysmith_physics::{Appearance, Collider, DynamicId, SightCache, StateAssignment, World};

use crate::dynamic_states;
use crate::entity_tags::{tag_of, unplaced};
use crate::map_world::MapWorld;
use crate::spot::{GROUND_REACH, Spot};
use crate::swept_path::SweptPath;

/// The engine allows 80. A bot does not stop exactly on its waypoint.
pub const USE_REACH: f32 = 76.0;
/// How far from its origin an item is touched by the player's box.
pub const ITEM_RADIUS: f32 = 24.0;
pub const GRAVITY_GUN_REACH: f32 = 250.0;
const LONGEST_SHOT: f32 = 4096.0;
/// How far a player walks on from a waypoint to bump into something.
const LONGEST_BUMP: f32 = 64.0;
/// A button may be flush with its wall. Any more would let a ray through the thinnest walls.
const SUNK: f32 = 0.25;

#[derive(Clone, PartialEq)]
pub enum Subject {
    Button(u32),
    Trigger(u32),
    Box(u32),
    HealthCharger,
    ArmorCharger,
    /// Something that earns this tag.
    Place(Tag),
}

pub struct Target {
    pub subject: Subject,
    pub means: Activation,
    pub entity: Unplaced,
    pub bounds: Bounds,
    /// The states of gates in which it is here.
    pub when: StateAssignment,
    pub is_door: bool,
    /// If not, it is got at from far enough for any waypoint to do.
    pub wants_waypoint: bool,
    /// Its own gate, whose state no tag needs to mention.
    own: Option<DynamicId>,
    shape: Collider,
    is_solid: bool,
    reach: f32,
}

/// A stand-in for an entity that has no model here.
fn token(subject: &Subject, placement: &Placement) -> Option<Solid> {
    let (bounds, placement) = match subject {
        Subject::HealthCharger | Subject::ArmorCharger => {
            (Bounds { min: Vec3::new(0.0, -12.0, -16.0), max: Vec3::new(8.0, 12.0, 16.0) }, *placement)
        }
        _ => (
            Bounds::around([Vec3::ZERO]).grown(Vec3::splat(ITEM_RADIUS)),
            Placement { angles: Vec3::ZERO, ..*placement },
        ),
    };
    Solid::cuboid(bounds, Contents::SOLID).placed(&placement)
}

/// Whether a shot keeps off all edges on its way, so that it does not hang on the last unit of aim.
fn has_leeway(world: &World, eye: Vec3, target: Vec3) -> bool {
    const BEAM: Hull = Hull::new(3.0, 3.0);
    let way = target.move_towards(eye, 16.0) - eye;
    !world.trace(BEAM, eye - Vec3::Z * BEAM.half.z, way, Contents::BLOCKS_SHOTS).hit()
}

impl Target {
    /// Everything in the map that a waypoint may be tagged for.
    pub fn all(field: &MapWorld, goal: Option<&Goal>) -> Vec<Target> {
        let mut targets = Vec::new();
        let mut add = |entity: u32, subject: Subject, means: Activation| {
            targets.extend(Target::each(field, entity as usize, subject, means))
        };
        let mut add_control = |control: &TracedControl, subject: Subject| {
            // Whatever can be used need not be bumped into as well.
            let means = control
                .by
                .iter()
                .filter(|means| **means != Activation::Touch || !control.by.contains(&Activation::Use));
            means.for_each(|means| add(control.label.entity, subject.clone(), *means));
        };
        field
            .entity_io()
            .buttons
            .iter()
            .zip(0..)
            .for_each(|(button, index)| add_control(button, Subject::Button(index)));
        field
            .entity_io()
            .triggers
            .iter()
            .zip(0..)
            .for_each(|(trigger, index)| add_control(trigger, Subject::Trigger(index)));
        for (loose, index) in field.boxes().iter().zip(0..).filter(|(loose, _)| loose.lifted_by.is_some()) {
            add(loose.label.entity, Subject::Box(index), Activation::Use);
        }
        for (entity, index) in field.shapes().map.entities.iter().zip(0..) {
            let role = field.world().profile.role(entity.class());
            if let Some(charger) = role.charger() {
                let subject = match charger {
                    ChargerKind::Health => Subject::HealthCharger,
                    ChargerKind::Armor => Subject::ArmorCharger,
                };
                add(index, subject, Activation::Use);
            } else if (role.is_objective() || role.is_pickup()) && entity.brush_model().is_some() {
                add(index, Subject::Place(tag_of(&field.world().profile, entity)), Activation::Touch);
            } else if EntityRole::of(entity) == EntityRole::ChangeLevel {
                add(index, Subject::Place(Tag::Exit { map: entity.text("map").into() }), Activation::Touch);
            }
        }
        let goal = goal.and_then(|goal| goal.entity.as_ref());
        if let Some(goal) =
            goal.filter(|goal| field.shapes().model_bounds(field.entity(goal)) != Bounds::EMPTY)
        {
            let is_solid = field.shapes().is_obstacle(field.entity(goal));
            add(
                goal.entity,
                Subject::Place(Tag::Goal),
                if is_solid { Activation::Use } else { Activation::Touch },
            );
        }
        targets
    }

    /// One for each place in which the entity can be got at.
    fn each(field: &MapWorld, index: usize, subject: Subject, means: Activation) -> Vec<Self> {
        let entity: &Entity = &field.shapes().map.entities[index];
        let device = field.entity_io().device_of(index);
        let door = device
            .map(|id| &field.entity_io().devices[id.index()])
            .filter(|device| matches!(device.mechanism, Mechanism::Door { .. }));
        let own = device.and_then(|device| field.dynamic_of(device));
        // A door is got at where it is closed, and a lift wherever it stops.
        let is_lift =
            field.lifts().iter().any(|lift| Some(lift.dynamic) == own && means == Activation::Touch);
        let is_wanted =
            |appearance: &Appearance| match appearance.when[0].filter(|(dynamic, _)| Some(*dynamic) == own) {
                Some((dynamic, states))
                    if door.is_some_and(|door| door.states.contains(&DeviceState::Closed)) =>
                {
                    field.device_states(dynamic, states).contains(&DeviceState::Closed)
                        || (is_lift && states == 1)
                }
                _ => true,
            };
        let reach = match (&subject, means) {
            (Subject::Box(index), _)
                if field.boxes()[*index as usize].lifted_by == Some(Lifter::GravityGun) =>
            {
                GRAVITY_GUN_REACH
            }
            (_, Activation::Use) => USE_REACH,
            (_, Activation::Shoot) => LONGEST_SHOT,
            (_, Activation::Touch | Activation::Box) => LONGEST_BUMP,
        };
        let target = |appearance: Appearance| {
            let mut solids = field.shapes().solids(entity, appearance.placement);
            if solids.is_empty() && entity.brush_model().is_none() {
                solids.extend(token(&subject, &appearance.placement));
            }
            let conditions = appearance.when.into_iter().flatten();
            (!solids.is_empty()).then(|| Self {
                subject: subject.clone(),
                means,
                entity: Unplaced { position: field.label(index).position, ..unplaced(entity) },
                bounds: Bounds::of_solids(&solids),
                when: conditions.fold(StateAssignment::EMPTY, |when, (dynamic, states)| {
                    when.with(dynamic, states).unwrap_or(when)
                }),
                is_door: door.is_some(),
                wants_waypoint: reach != GRAVITY_GUN_REACH,
                own,
                shape: Collider::new(
                    solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }),
                ),
                is_solid: field.shapes().is_obstacle(entity),
                reach,
            })
        };
        field.appearances(index).into_iter().filter(is_wanted).filter_map(target).collect()
    }

    /// Whether it is the same thing in the same place, whatever its index among the boxes.
    pub fn is_same(&self, other: &Self) -> bool {
        let are_boxes = matches!((&self.subject, &other.subject), (Subject::Box(_), Subject::Box(_)));
        (are_boxes || self.subject == other.subject)
            && (self.means, self.bounds, self.when, &self.entity)
                == (other.means, other.bounds, other.when, &other.entity)
    }

    /// Whether the entity is in this place, with the dynamic entities as `world` has them.
    pub(crate) fn is_present(&self, world: &World) -> bool {
        self.when.entries().iter().all(|(dynamic, states)| world.states(*dynamic) & states != 0)
    }

    pub fn is_goal(&self) -> bool {
        self.subject == Subject::Place(Tag::Goal)
    }

    /// Whether a planner must know every room from which it can be got at.
    pub fn is_control(&self) -> bool {
        matches!(self.subject, Subject::Button(_) | Subject::Trigger(_))
    }

    pub fn is_volume(&self) -> bool {
        matches!(self.means, Activation::Touch | Activation::Box) && !self.is_solid
    }

    /// From the middle of it, horizontally.
    pub fn best_distance(&self) -> f32 {
        match self.means {
            Activation::Shoot => 96.0,
            Activation::Use => 40.0,
            Activation::Touch | Activation::Box => 0.0,
        }
    }

    /// Where the feet may be.
    pub fn surroundings(&self, world: &World) -> Bounds {
        let body = &world.profile.body;
        let mut space = self
            .bounds
            .grown(Vec3::splat(if self.is_volume() { 0.0 } else { self.reach } + body.width / 2.0));
        space.min.z -= body.standing_height;
        space
    }

    fn aims(&self, eye: Vec3) -> [Aim; 2] {
        let inset = (self.bounds.size() / 4.0).min(Vec3::splat(8.0));
        let nearest = eye.max(self.bounds.min + inset).min(self.bounds.max - inset);
        [self.bounds.centre(), nearest].map(|point| Aim::along(point - eye))
    }

    /// A quick test that rules out most spots for a shot.
    pub fn may_be_seen(&self, world: &World, spot: &Spot, cache: &mut SightCache) -> bool {
        let (eye, radius) = (spot.eye(world), self.bounds.size().length() / 2.0 + SUNK);
        world.is_line_clear(
            eye,
            self.bounds.centre().move_towards(eye, radius),
            Contents::BLOCKS_SHOTS,
            cache,
        )
    }

    /// How far a shot flies to it, if it hits.
    pub(crate) fn shot_distance(&self, world: &World, eye: Vec3, view: Vec3) -> Option<f32> {
        let hit = self.shape.sweep(Hull::POINT, eye, view * LONGEST_SHOT, Contents::SOLID);
        let flight = world.trace(Hull::POINT, eye, hit.end - eye, Contents::BLOCKS_SHOTS);
        (hit.hit() && flight.end.distance(hit.end) <= SUNK).then(|| hit.end.distance(eye))
    }

    /// Whether it works in this very world.
    fn works(&self, world: &World, spot: &Spot, aim: Aim) -> bool {
        let (hull, feet, eye) = (world.profile.body.hull(spot.is_low), spot.position, spot.eye(world));
        let on_shape =
            |hull: Hull, start: Vec3, way: Vec3| self.shape.sweep(hull, start, way, Contents::SOLID);
        let comes_to = |hull: Hull, start: Vec3, end: Vec3, mask| {
            world.trace(hull, start, end - start, mask).end.distance(end) <= SUNK
        };
        let is_done = match self.means {
            _ if self.is_volume() => on_shape(hull, feet, Vec3::ZERO).started_solid,
            Activation::Touch | Activation::Box => {
                let (start, way) =
                    (feet + Vec3::Z, aim.direction().with_z(0.0).normalize_or_zero() * self.reach);
                let bumps = |hull: Hull| {
                    let bump = on_shape(hull, start, way);
                    bump.hit() && comes_to(hull, start, bump.end, Contents::BLOCKS_PLAYER)
                };
                on_shape(hull, feet, Vec3::NEG_Z * GROUND_REACH).hit()
                    || [hull, world.profile.body.hull(true)].into_iter().any(bumps)
            }
            Activation::Use | Activation::Shoot => {
                let hit = on_shape(Hull::POINT, eye, aim.direction() * (self.reach + hull.height()));
                // Height counts only beyond the player's own.
                let beyond = hit.end.z - hit.end.z.clamp(feet.z, feet.z + hull.height());
                let mask = if self.reach > USE_REACH { Contents::BLOCKS_SHOTS } else { Contents::BLOCKS_USE };
                let mask = if self.reach == GRAVITY_GUN_REACH { mask | Contents::GRATE } else { mask };
                hit.hit()
                    && (hit.end - eye).xy().extend(beyond).length() <= self.reach
                    && comes_to(Hull::POINT, eye, hit.end, mask)
                    && (self.means == Activation::Use || has_leeway(world, eye, hit.end))
            }
        };
        is_done && self.is_present(world) && spot.is_stable(world)
    }

    /// The aim from a spot, and what must hold for it to work.
    pub fn prove(&self, world: &World, spot: &Spot) -> Option<(Aim, StateAssignment)> {
        let world = dynamic_states::satisfying(world, &self.when)?;
        let eye = spot.eye(&world);
        let end = eye.max(self.bounds.min).min(self.bounds.max);
        let line = SweptPath {
            hull: Hull::new(16.0, 16.0),
            start: eye - Vec3::Z * 8.0,
            end: if self.is_volume() { eye } else { end } - Vec3::Z * 8.0,
        };
        dynamic_states::first_success(&world, &line, &[spot], |world| {
            let aim = self.aims(eye).into_iter().find(|aim| self.works(world, spot, *aim))?;
            let far_end = if self.is_volume() { eye } else { self.bounds.centre() };
            let body = SweptPath::of_player(world, spot.position, spot.position, 0.0, 0.0).space();
            let mut dynamics = world.dynamics_near(line.space().union(body).union(Bounds::around([far_end])));
            dynamics.extend(self.when.entries().iter().map(|(dynamic, _)| dynamic));
            dynamics.retain(|dynamic| Some(*dynamic) != self.own);
            dynamics.sort_unstable();
            dynamics.dedup();
            Some((aim, dynamic_states::required(world, &dynamics, |world| self.works(world, spot, aim))?))
        })
    }

    /// Whether a player's box that moves along a trail touches it, if it is a volume.
    pub fn is_touched(&self, hull: Hull, trail: &[Vec3]) -> bool {
        let touches = |leg: &[Vec3]| {
            let trace = self.shape.sweep(hull, leg[0], leg[1] - leg[0], Contents::SOLID);
            trace.hit() || trace.started_solid
        };
        trail.windows(2).any(touches)
    }

    /// The index of the trigger that it is, if players set that off just by passing.
    pub fn as_touch_trigger(&self) -> Option<u32> {
        match self.subject {
            Subject::Trigger(index) if self.is_volume() && self.means == Activation::Touch => Some(index),
            _ => None,
        }
    }
}
