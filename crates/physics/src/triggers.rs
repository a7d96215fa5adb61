//! Volumes, beams and conveyors that hurt or move a player who touches them.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{Body, EntityClass, Hull, Spawnflag, TouchEffect};
use waysmith_map::{Bounds, Contents, Entity, NameIndex, Placement, Solid};

use crate::collision::Collider;
use crate::dynamics::{DynamicLayout, When};
use crate::launch::Launch;
use crate::movement::CROUCH_SPEED_SHARE;
use crate::shapes::Shapes;

/// Health a second from which a trigger is a hazard rather than a nuisance.
const LETHAL_DAMAGE_RATE: f32 = 25.0;
/// The most that leeches take, once they have built up to it.
const LEECH_DAMAGE_RATE: f32 = 50.0;
/// A `trigger_hurt` does this much of a second's damage on the first touch, and again at that interval.
pub const HURT_PULSE_SECONDS: f32 = 0.5;
/// A push of up to this share of a player's speed leaves enough to walk against it.
const WEAK_PUSH_SHARE: f32 = 0.68;
/// A conveyor acts as a push trigger of its own shape that lies this much higher, so that only feet get into it.
const BELT_THICKNESS: f32 = 0.5;

/// Where a teleport sends the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Teleport {
    /// To this position.
    To(Vec3),
    /// By this offset, as a teleport with a landmark does.
    By(Vec3),
}

/// The combined effect of the triggers that a player touches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TriggerEffects {
    /// Health lost each second.
    pub damage_rate: f32,
    /// The part of that which comes from passable hazards, and so never counts as lethal.
    pub passable_rate: f32,
    /// Horizontally a velocity; vertically an acceleration.
    pub push: Vec3,
    /// If several teleports are touched, the first one counts.
    pub teleport: Option<Teleport>,
    /// The first one counts here too.
    pub launch: Option<Launch>,
    /// The factor that the player's gravity is set to.
    pub gravity: Option<f32>,
}

impl TriggerEffects {
    /// Whether the damage is too much to walk through.
    pub fn is_lethal(&self) -> bool {
        self.damage_rate - self.passable_rate >= LETHAL_DAMAGE_RATE
    }

    /// Whether a player who has this much health dies on the first touch.
    pub fn kills_on_touch(&self, health: f32) -> bool {
        self.damage_rate * HURT_PULSE_SECONDS >= health
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.damage_rate += other.damage_rate;
        self.passable_rate += other.passable_rate;
        self.push += other.push;
        self.teleport = self.teleport.or(other.teleport);
        self.launch = self.launch.or(other.launch);
        self.gravity = self.gravity.or(other.gravity);
    }

    /// Whether they throw or lift a player, or push one too hard to go where the player likes.
    pub fn sweep_away(&self, body: &Body, crouched: bool) -> bool {
        let speed = body.run_speed * if crouched { CROUCH_SPEED_SHARE } else { 1.0 };
        self.launch.is_some() || self.push.z > 0.0 || self.push.xy().length() > WEAK_PUSH_SHARE * speed
    }

    /// What an entity does to those whom it acts on, while it is enabled.
    pub fn of(names: &NameIndex, entity: &Entity) -> Option<Self> {
        let mut effects = Self::default();
        match EntityClass::of(entity).touch {
            TouchEffect::Kill => effects.damage_rate = LEECH_DAMAGE_RATE,
            TouchEffect::Beam => effects.damage_rate = entity.number("damage").max(0.0),
            TouchEffect::Hurt => {
                let doubles = entity.number("damagemodel") == 1.0 && entity.number("damage") > 0.0;
                let cap = if doubles { entity.number("damagecap") } else { 0.0 };
                effects.damage_rate = entity.number("damage").max(cap);
            }
            TouchEffect::Push if Spawnflag::OnceOnly.is_set(entity) => {
                effects.launch =
                    Some(Launch::Impulse { velocity: velocity_along(entity, "pushdir"), bit: 0 });
            }
            TouchEffect::Push => effects.push = velocity_along(entity, "pushdir"),
            TouchEffect::Convey if Spawnflag::NoPush.is_set(entity) || Spawnflag::NotSolid.is_set(entity) => {
                return None;
            }
            TouchEffect::Convey => effects.push = velocity_along(entity, "movedir").with_z(0.0),
            TouchEffect::Catapult => effects.launch = Launch::of_catapult(names, entity),
            TouchEffect::Gravity => effects.gravity = Some(entity.number("gravity")),
            TouchEffect::Teleport => {
                let target = names.find(entity.text("target"))?.origin();
                effects.teleport = Some(match names.find(entity.text("landmark")) {
                    Some(landmark) => Teleport::By(target - landmark.origin()),
                    None => Teleport::To(target),
                });
            }
            TouchEffect::Nothing | TouchEffect::Remove => return None,
        }
        (effects != Self::default()).then_some(effects)
    }
}

/// An entity's `speed`, in the direction that the angles of a key give.
fn velocity_along(entity: &Entity, key: &str) -> Vec3 {
    Placement::rotation(entity.vector(key)) * Vec3::X * entity.number_or("speed", 100.0).clamp(-1e5, 1e5)
}

struct Trigger {
    effects: TriggerEffects,
    when: When,
    bounds: Bounds,
}

pub(crate) struct Triggers {
    collider: Collider,
    /// For each piece, an index into `triggers`.
    owners: Vec<usize>,
    triggers: Vec<Trigger>,
}

impl Triggers {
    pub fn new(shapes: Shapes, layout: &DynamicLayout) -> Self {
        let names = NameIndex::new(&shapes.map.entities);
        let (mut solids, mut owners, mut triggers) = (Vec::new(), Vec::new(), Vec::new());
        let mut bits = (0..u64::BITS as u8).cycle();
        for (index, entity) in shapes.map.entities.iter().enumerate() {
            let wired = layout.wired_effects.get(&index).copied();
            let Some(mut effects) = wired.or_else(|| TriggerEffects::of(&names, entity)) else { continue };
            if layout.passable_hazards.contains(&index) {
                effects.passable_rate = effects.damage_rate;
            }
            if let Some(Launch::Impulse { bit, .. }) = &mut effects.launch {
                *bit = bits.next().unwrap_or_default();
            }
            for mut appearance in layout.appearances_of(index, entity) {
                if EntityClass::of(entity).touch == TouchEffect::Convey {
                    appearance.placement.origin.z += BELT_THICKNESS;
                }
                let mut placed = shapes.solids(entity, appearance.placement);
                placed.extend(beam(&names, entity, appearance.placement.origin));
                let bounds = Bounds::of_solids(&placed);
                solids.extend(placed.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
                owners.resize(solids.len(), triggers.len());
                triggers.push(Trigger { effects, when: appearance.when, bounds });
            }
        }
        for &bounds in &layout.forbidden {
            solids.push(Solid::cuboid(bounds, Contents::SOLID));
            owners.push(triggers.len());
            let effects = TriggerEffects { damage_rate: LETHAL_DAMAGE_RATE, ..TriggerEffects::default() };
            triggers.push(Trigger { effects, when: [None; 2], bounds });
        }
        Self { collider: Collider::new(solids), owners, triggers }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Bounds, When)> {
        self.triggers.iter().map(|trigger| (trigger.bounds, trigger.when))
    }

    #[inline]
    pub fn effects(
        &self,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        is_met: impl Fn(&When) -> bool,
    ) -> TriggerEffects {
        let mut total = TriggerEffects::default();
        if !Bounds::around([start, start + delta]).grown(hull.half * 2.0).touches(&self.collider.bounds()) {
            return total;
        }
        let mut touched = arrayvec::ArrayVec::<usize, 16>::new();
        self.collider.for_each_touched(hull, start, delta, Contents::SOLID, |piece| {
            // A trigger of several brushes acts once.
            let owner = self.owners[piece];
            if !touched.contains(&owner) && is_met(&self.triggers[owner].when) {
                _ = touched.try_push(owner);
                total.add(&self.triggers[owner].effects);
            }
        });
        total
    }
}

/// A thin rod between the ends of a laser or a beam.
fn beam(names: &NameIndex, entity: &Entity, origin: Vec3) -> Option<Solid> {
    let point = |key| names.find(entity.text(key)).map(Entity::origin);
    let start = point("lightningstart").unwrap_or(origin);
    let delta = point("lasertarget").or(point("lightningend"))? - start;
    let rod = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5).with_x(delta.length()) };
    let (pitch, yaw) =
        (glam::vec2(delta.truncate().length(), -delta.z).to_angle(), delta.truncate().to_angle());
    let angles = Vec3::new(pitch, yaw, 0.0).map(f32::to_degrees);
    Solid::cuboid(rod, Contents::SOLID).placed(&Placement { origin: start, angles, scale: 1.0 })
}
