//! Floor on which a push trigger or a conveyor leaves players no place to stay, and whether they can cross it.

use glam::Vec3;
use waysmith_map::Bounds;
use waysmith_physics::{CROUCH_SPEED_SHARE, TriggerEffects};
use waysmith_sim::{GroundProbe, JumpEnvelope, MapWorld};

use super::obstacles::Obstruction;
use crate::survey::SPACING;

/// How far a player who dives into a duct gets before being down to a crawl.
const LONGEST_SLIDE: f32 = 128.0;

/// The entities that push players, each with its index.
pub struct Currents(Vec<(usize, Bounds)>);

/// What a straight walk has met so far.
#[derive(Default)]
pub struct Crossing {
    /// The cells with a push.
    pub cells: i32,
    /// The length over which it beats a crawl.
    crawled: f32,
    /// A position at which it beats every player.
    stopped_at: Option<Vec3>,
}

impl Currents {
    pub fn new(map_world: &MapWorld) -> Self {
        let entities = map_world.shapes().map.entities.iter().enumerate();
        let pushing = entities.filter(|(_, entity)| {
            TriggerEffects::of(map_world.names(), entity).is_some_and(|effects| effects.push != Vec3::ZERO)
        });
        Self(pushing.map(|(index, _)| (index, map_world.bounds(index))).collect())
    }

    /// What stops a player who has nothing but the crossing to overcome.
    pub fn obstruction(&self, probe: &GroundProbe, crossing: &Crossing) -> Obstruction {
        let Some(feet) = crossing.stopped_at else { return Obstruction::Unproved };
        let body = Bounds::around([feet + Vec3::Z * probe.crouched.half.z]).grown(probe.crouched.half + 1.0);
        let found = self.0.iter().find(|(_, bounds)| bounds.touches(&body));
        found.map_or(Obstruction::Unproved, |(entity, _)| Obstruction::Current(*entity))
    }
}

impl Crossing {
    /// Adds a cell of floor that is crossed along `heading`.
    pub fn add(&mut self, probe: &GroundProbe, feet: Vec3, heading: Vec3) {
        let effects_at = |feet: Vec3| probe.world.effects(probe.crouched, feet, Vec3::ZERO);
        let effects = effects_at(feet);
        let push = effects.push;
        // A push that acts once is gone by the second try.
        if push == Vec3::ZERO && effects.launch.is_none() {
            return;
        }
        self.cells += 1;
        let (envelope, body) = (JumpEnvelope::of(probe.world, true), &probe.world.profile.body);
        // In the air a conveyor has no hold, and a low trigger neither.
        let apex = probe.world.sweep(probe.crouched, feet, Vec3::Z * envelope.highest_ledge()).end;
        let beats_a_jump = (-push.dot(heading)).min(-effects_at(apex).push.dot(heading)) > envelope.speed;
        let crawl_speed = body.sprint_speed.unwrap_or(body.run_speed) * CROUCH_SPEED_SHARE;
        if -push.dot(heading) > crawl_speed && !probe.world.fits(probe.standing, feet) {
            self.crawled += SPACING;
        }
        if beats_a_jump || self.crawled > LONGEST_SLIDE {
            self.stopped_at.get_or_insert(feet);
        }
    }
}
