//! Where a push, a catapult or a conveyor may throw a player who steers better than the simulated one.

use glam::Vec3;
use waysmith_entity_io::PlayerFilter;
use waysmith_game::{EntityClass, Influence};
use waysmith_map::Bounds;
use waysmith_physics::Launch;
use waysmith_sim::JumpEnvelope;

use super::entities::spot_at;
use super::{BlindSpot, Cue};
use crate::context::CheckContext;

pub fn of_entity(context: &CheckContext, index: usize) -> Option<BlindSpot> {
    let (map_world, own) = (context.map_world, &context.map.entities[index]);
    let effects =
        map_world.trigger_effects(index).filter(|it| it.push != Vec3::ZERO || it.launch.is_some())?;
    let admits_nobody =
        || map_world.entity_io().players_admitted(map_world.names(), own) == PlayerFilter::Nobody;
    if map_world.appearances(index).is_empty()
        || (EntityClass::of(own).touch.is_filtered() && admits_nobody())
    {
        return None;
    }
    let (profile, volume) = (context.input.profile, map_world.bounds(index));
    let jump = JumpEnvelope::under(profile, context.survey.best_modifiers(), true);
    let impulse = profile.body.jump_impulse;
    let reach = match effects.launch {
        Some(Launch::Impulse { velocity, .. }) if velocity.z <= 1.0 => beyond(&jump, volume, velocity),
        // A catapult aims anew from wherever it is touched, and for a player who comes from above or from below.
        Some(launch) => {
            let starts =
                [volume.min, volume.max].into_iter().flat_map(|feet| [(feet, impulse), (feet, -impulse)]);
            let throws = starts.map(|(feet, up)| launch.velocity(feet, Vec3::Z * up, profile.server.gravity));
            throws.map(|velocity| arc(&jump, volume, velocity)).fold(volume, Bounds::union)
        }
        // An upward push is an acceleration, for as long as the player is in it.
        None if (1.0..jump.gravity / 2.0).contains(&effects.push.z) => {
            let gained = impulse.powi(2) / (2.0 * (jump.gravity - effects.push.z)) - jump.apex;
            let floor = Bounds { max: volume.max.with_z(volume.min.z + gained), ..volume };
            floor.union(beyond(&jump, volume, effects.push))
        }
        None if effects.push.z > 1.0 => {
            let height = volume.size().z + profile.body.standing_height;
            let gained = 2.0 * (effects.push.z - jump.gravity).max(0.0) * height;
            arc(&jump, volume, effects.push.with_z((impulse.powi(2) + gained).sqrt()))
        }
        None => beyond(&jump, volume, effects.push),
    };
    let what = "throws players, who may steer better than the simulated one";
    let is_level = effects.launch.is_none() && effects.push.z.abs() <= 1.0;
    let thrown_from = is_level.then(|| volume.grown(Vec3::Z));
    Some(BlindSpot {
        reach,
        thrown_from,
        cue: Cue::Touch(volume),
        ..spot_at(context, index, &[Influence::Carry], what)
    })
}

/// All that a player may fly through who leaves a volume at a velocity.
fn arc(jump: &JumpEnvelope, volume: Bounds, velocity: Vec3) -> Bounds {
    let upwards = velocity.z.max(0.0);
    let seconds = jump.airtime() + 2.0 * upwards / jump.gravity;
    let throw = (velocity * seconds).with_z(upwards.powi(2) / (2.0 * jump.gravity));
    let steered = Vec3::new(1.0, 1.0, 0.0) * jump.speed * seconds;
    volume.union(Bounds { min: volume.min + throw, max: volume.max + throw }).grown(steered)
}

/// A level push only helps beyond the side that it pushes players out of.
fn beyond(jump: &JumpEnvelope, volume: Bounds, velocity: Vec3) -> Bounds {
    let throw = velocity.with_z(0.0) * jump.airtime();
    // A belt is solid, and players ride on top of it.
    let volume = if volume.size().z < jump.apex {
        Bounds { min: volume.min.with_z(volume.max.z + 1.0), ..volume }
    } else {
        volume
    };
    let side = Bounds {
        min: Vec3::select(throw.cmpgt(Vec3::ONE), volume.max, volume.min),
        max: Vec3::select(throw.cmplt(Vec3::NEG_ONE), volume.min, volume.max).with_z(volume.min.z),
    };
    side.union(Bounds { min: side.min + throw, max: side.max + throw })
}
