//! Things that a player uses, touches, shoots or picks up, and the traces that prove it can be done from a
//! spot.

mod listing;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{Activation, Aim, ShotRange, Tag, UnplacedEntity};
use waysmith_map::{Bounds, Contents, Placement};
use waysmith_physics::{BaseStates, Collider, DynamicId, SightCache, StateAssignment, World};

use crate::dynamic_states;
use crate::jump_envelope::JumpEnvelope;
use crate::spot::Medium;
use crate::spot::{GROUND_REACH, Spot};
use crate::swept_path::SweptPath;

/// The engine allows 80. This leaves a margin, since a bot does not stop exactly on its waypoint.
pub const USE_REACH: f32 = 76.0;
/// How far from its origin an item is touched by the player's hull.
pub const ITEM_RADIUS: f32 = 24.0;
pub const GRAVITY_GUN_REACH: f32 = 250.0;
/// The shortest reach of a melee weapon, less a margin.
const SURE_MELEE_REACH: f32 = 56.0;
/// The longest, with the box that the game sweeps when a swing misses.
pub(crate) const MELEE_REACH: f32 = 75.0;
pub(crate) const LONGEST_SHOT: f32 = 4096.0;
/// How far a player walks on from a waypoint to bump into something.
const LONGEST_BUMP: f32 = 64.0;
/// How far from a wall a waypoint may be that is tagged for a trigger in that wall.
const LAST_STEP: f32 = 16.0;
/// A trigger overhead must be this far within a jump's height.
const JUMP_MARGIN: f32 = 1.0;
/// How far short of a target a trace may stop, since a button may be flush with its wall. Any more would let
/// a ray through the thinnest walls.
const FLUSH_TOLERANCE: f32 = 0.25;

/// What a target is to the level. The numbers index the level's buttons, triggers and boxes.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Button(u32),
    Trigger(u32),
    Box(u32),
    HealthCharger,
    ArmorCharger,
    /// Something to be touched or used, whose waypoint gets this tag.
    Place(Tag),
}

/// One way to activate an entity, in one of the places where that can be.
pub struct Target {
    pub subject: Subject,
    pub means: Activation,
    pub entity: UnplacedEntity,
    pub bounds: Bounds,
    /// The states of dynamic entities that put it in this place.
    pub when: StateAssignment,
    pub is_door: bool,
    /// Whether it is a trigger that ends the level.
    pub is_exit: bool,
    /// False if it can be reached from so far away that any waypoint nearby will do.
    pub wants_waypoint: bool,
    /// Its own dynamic entity, whose state no tag needs to mention.
    own_dynamic: Option<DynamicId>,
    /// If it is worked by standing on it: its placement, and where the feet must be in its own space.
    foothold: Option<(Placement, Bounds)>,
    shape: Collider,
    is_solid: bool,
    /// If an object is held into it at arm's length, the hull of that.
    handed_in: Option<Hull>,
    /// A melee weapon may do instead of a gun.
    can_be_struck: bool,
    reach: f32,
}

/// Whether a shot stays clear of all edges on its way, so that it does not depend on perfect aim.
fn has_clear_shot(world: &World, eye: Vec3, target: Vec3) -> bool {
    const BEAM: Hull = Hull::new(3.0, 3.0);
    let delta = target.move_towards(eye, 16.0) - eye;
    !world.trace(BEAM, eye - Vec3::Z * BEAM.half.z, delta, Contents::BLOCKS_SHOTS).hit()
}

impl Target {
    /// Whether both are the same entity in the same place, whatever its index among the boxes.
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

    /// How far a sliding parent has carried it from this place. `None` if it is not here, and not on its way from here.
    pub(crate) fn displacement(&self, world: &World) -> Option<Vec3> {
        let mut offset = Vec3::ZERO;
        for &(dynamic, states) in self.when.entries() {
            if world.states(dynamic) & states == 0 {
                let mut parents = world.sliding().iter().filter(|_| self.is_volume());
                offset += parents.find(|it| it.dynamic == dynamic && it.states & states != 0)?.offset;
            }
        }
        Some(offset)
    }

    pub fn is_goal(&self) -> bool {
        self.subject == Subject::Place(Tag::Goal)
    }

    /// Whether it is a button or a trigger. A planner must know every room from which those can be worked.
    pub fn is_control(&self) -> bool {
        matches!(self.subject, Subject::Button(_) | Subject::Trigger(_))
    }

    /// Whether it is activated by being inside it.
    pub fn is_volume(&self) -> bool {
        matches!(self.means, Activation::Touch | Activation::Box | Activation::Stay) && !self.is_solid
    }

    pub(crate) fn is_worked_from_atop(&self) -> bool {
        self.foothold.is_some()
    }

    /// The preferred horizontal distance from its centre to the player.
    pub fn best_distance(&self) -> f32 {
        match self.means {
            _ if self.foothold.is_some() => 0.0,
            Activation::Shoot if self.can_be_struck => 40.0,
            Activation::Shoot => 96.0,
            Activation::Use => 40.0,
            Activation::Touch | Activation::Box | Activation::Stay => 0.0,
        }
    }

    /// The space in which the feet of a player who can reach it must be.
    pub fn surroundings(&self, world: &World) -> Bounds {
        let body = &world.profile.body;
        let mut space = self.bounds.grown(Vec3::splat(
            if self.is_volume() && self.handed_in.is_none() { 0.0 } else { self.reach } + body.width / 2.0,
        ));
        if self.as_touch_trigger().is_some() {
            space = space.grown(Vec3::new(LAST_STEP, LAST_STEP, 0.0));
        }
        space.min.z -= body.standing_height + self.jump_height(world);
        space
    }

    /// How high a player jumps to touch it, if that is done at all.
    fn jump_height(&self, world: &World) -> f32 {
        let is_jumped_into = self.as_touch_trigger().is_some() && !self.is_exit;
        if is_jumped_into { JumpEnvelope::new(&world.profile, false).apex - JUMP_MARGIN } else { 0.0 }
    }

    /// Whether a player who walks towards it runs into a wall or a closed door, and touches it there.
    fn is_touched_at_wall(&self, world: &World, spot: &Spot, aim: Aim) -> bool {
        if self.as_touch_trigger().is_none() || self.is_exit || spot.medium != Medium::Ground {
            return false;
        }
        let (hull, start) = (world.profile.body.hull(spot.is_low), spot.position + Vec3::Z);
        let way = aim.direction().with_z(0.0).normalize_or_zero() * LAST_STEP;
        let wall = world.based_on(BaseStates::Start).sweep(hull, start, way);
        wall.hit() && !wall.started_solid && self.is_touched(hull, &[start, wall.end])
    }

    fn is_handed_into(&self, world: &World, eye: Vec3) -> bool {
        let Some(hull) = self.handed_in else { return false };
        let (start, way) =
            (eye - Vec3::Z * hull.half.z, (self.bounds.centre() - eye).clamp_length_max(self.reach));
        let held = world.trace(hull, start, way, Contents::BLOCKS_USE);
        !held.started_solid && self.is_touched(hull, &[start, held.end])
    }

    /// Whether it is a trigger that a player at a spot is not in.
    pub fn is_touched_from_outside(&self, world: &World, spot: &Spot) -> bool {
        self.as_touch_trigger().is_some()
            && self.foothold.is_none()
            && !self.is_touched(world.profile.body.hull(spot.is_low), &[spot.position; 2])
    }

    fn aims(&self, eye: Vec3) -> [Aim; 2] {
        let inset = (self.bounds.size() / 4.0).min(Vec3::splat(8.0));
        let nearest = eye.max(self.bounds.min + inset).min(self.bounds.max - inset);
        [self.bounds.centre(), nearest].map(|point| Aim::along(point - eye))
    }

    /// A quick test that rules out most spots for a shot.
    pub fn may_be_seen(&self, world: &World, spot: &Spot, cache: &mut SightCache) -> bool {
        let eye = spot.eye(world);
        let radius = self.bounds.size().length() / 2.0 + FLUSH_TOLERANCE;
        world.is_line_clear(
            eye,
            self.bounds.centre().move_towards(eye, radius),
            Contents::BLOCKS_SHOTS,
            cache,
        )
    }

    /// Whether a melee weapon will do for a shot from a spot.
    pub fn shot_range(&self, world: &World, spot: &Spot, aim: Aim) -> ShotRange {
        let eye = spot.eye(world);
        let hit = self.shape.sweep(Hull::POINT, eye, aim.direction() * SURE_MELEE_REACH, Contents::SOLID);
        let is_free = || {
            world.trace(Hull::POINT, eye, hit.end - eye, Contents::BLOCKS_USE).end.distance(hit.end)
                <= FLUSH_TOLERANCE
        };
        let offset = eye.max(self.bounds.min).min(self.bounds.max) - eye;
        let height =
            MELEE_REACH + world.profile.body.width / 2.0 + JumpEnvelope::new(&world.profile, false).apex;
        if !self.can_be_struck || offset.z > height || offset.xy().length() > 2.0 * MELEE_REACH {
            ShotRange::Far
        } else if hit.hit() && is_free() {
            ShotRange::Melee
        } else {
            ShotRange::Near
        }
    }

    /// How far a shot travels to it, if it hits.
    pub(crate) fn shot_distance(&self, world: &World, eye: Vec3, view: Vec3) -> Option<f32> {
        let hit = self.shape.sweep(Hull::POINT, eye, view * LONGEST_SHOT, Contents::SOLID);
        let bullet = world.trace(Hull::POINT, eye, hit.end - eye, Contents::BLOCKS_SHOTS);
        (hit.hit() && bullet.end.distance(hit.end) <= FLUSH_TOLERANCE).then(|| hit.end.distance(eye))
    }

    /// Whether a player stands on it, in a place from which it is worked. `None` if that is not how it is worked.
    pub(crate) fn is_stood_on(&self, hull: Hull, feet: Vec3) -> Option<bool> {
        let (placement, space) = self.foothold?;
        let own = Placement::rotation(placement.angles).transpose() * (feet - placement.origin);
        let below = self.shape.sweep(hull, feet, Vec3::NEG_Z * GROUND_REACH, Contents::SOLID);
        Some(below.hit() && space.grown(Vec3::Z * GROUND_REACH).touches(&Bounds::around([own])))
    }

    /// Whether it can be activated from the spot with this aim, with the dynamic entities as `world` has
    /// them.
    fn works(&self, world: &World, spot: &Spot, aim: Aim) -> bool {
        let (hull, feet, eye) = (world.profile.body.hull(spot.is_low), spot.position, spot.eye(world));
        let on_shape =
            |hull: Hull, start: Vec3, delta: Vec3| self.shape.sweep(hull, start, delta, Contents::SOLID);
        let reaches = |hull: Hull, start: Vec3, end: Vec3, mask| {
            world.trace(hull, start, end - start, mask).end.distance(end) <= FLUSH_TOLERANCE
        };
        let is_done = match self.means {
            _ if self.foothold.is_some() => self.is_stood_on(hull, feet) == Some(true),
            _ if self.is_volume() => {
                let can_jump = spot.medium == Medium::Ground && !spot.is_low;
                let rise = if can_jump { self.jump_height(world) } else { 0.0 };
                self.is_touched(hull, &[feet; 2])
                    || self.is_touched_at_wall(world, spot, aim)
                    || self.is_handed_into(world, eye)
                    || (rise > 0.0
                        && self.is_touched(hull, &[feet, world.sweep(hull, feet, Vec3::Z * rise).end]))
            }
            Activation::Touch | Activation::Box | Activation::Stay => {
                let delta = aim.direction().with_z(0.0).normalize_or_zero() * self.reach;
                // A door may stand on a sill, which players step onto.
                let sill = world.sweep(hull, feet, Vec3::Z * world.profile.server.step_height).end;
                let bumps = |(hull, start): (Hull, Vec3)| {
                    let bump = on_shape(hull, start, delta);
                    bump.hit() && reaches(hull, start, bump.end, Contents::BLOCKS_PLAYER)
                };
                on_shape(hull, feet, Vec3::NEG_Z * GROUND_REACH).hit()
                    || [(hull, feet + Vec3::Z), (world.profile.body.hull(true), feet + Vec3::Z)]
                        .into_iter()
                        .any(bumps)
                    || (self.is_door && bumps((hull, sill)))
            }
            Activation::Use | Activation::Shoot => {
                let hit = on_shape(Hull::POINT, eye, aim.direction() * (self.reach + hull.height()));
                // Height counts only beyond the player's own.
                let beyond = hit.end.z - hit.end.z.clamp(feet.z, feet.z + hull.height());
                let mask = if self.reach > USE_REACH { Contents::BLOCKS_SHOTS } else { Contents::BLOCKS_USE };
                let mask = if self.reach == GRAVITY_GUN_REACH { mask | Contents::GRATE } else { mask };
                hit.hit()
                    && (hit.end - eye).xy().extend(beyond).length() <= self.reach
                    && reaches(Hull::POINT, eye, hit.end, mask)
                    && (self.means == Activation::Use || has_clear_shot(world, eye, hit.end))
            }
        };
        is_done && self.is_present(world) && spot.is_stable(world)
    }

    /// Finds an aim that activates it from a spot, and the states of dynamic entities in which that works.
    pub fn prove(&self, world: &World, spot: &Spot) -> Option<(Aim, StateAssignment)> {
        let world = dynamic_states::satisfying(world, &self.when)?;
        let eye = spot.eye(&world);
        let end = self.bounds.nearest(eye);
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
            dynamics.retain(|dynamic| Some(*dynamic) != self.own_dynamic);
            dynamics.sort_unstable();
            dynamics.dedup();
            Some((aim, dynamic_states::required(world, &dynamics, |world| self.works(world, spot, aim))?))
        })
    }

    /// Whether a hull that moves along a polyline touches it.
    pub fn is_touched(&self, hull: Hull, path: &[Vec3]) -> bool {
        let touches = |segment: &[Vec3]| {
            let trace = self.shape.sweep(hull, segment[0], segment[1] - segment[0], Contents::SOLID);
            trace.hit() || trace.started_solid
        };
        path.windows(2).any(touches)
    }

    /// Its index among the triggers, if it is one that players fire just by passing through.
    pub fn as_touch_trigger(&self) -> Option<u32> {
        match self.subject {
            Subject::Trigger(index) if self.is_volume() && self.means == Activation::Touch => Some(index),
            _ => None,
        }
    }
}
