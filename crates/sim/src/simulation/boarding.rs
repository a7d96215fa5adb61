//! Getting onto a lift that has left the place for which a link was proved, and moving about on it.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{DeviceId, DeviceState};
use waysmith_physics::{GROUND_REACH, Player, UserCommand};

use super::Simulation;
use crate::ground_probe::GroundProbe;

/// In seconds.
const LONGEST_CHASE: f32 = 6.0;
const NEAR_ENOUGH: f32 = 16.0;

/// A point on a lift, as it is while that rests in a state.
#[derive(Clone, Copy)]
pub struct PlaceAboard {
    lift: DeviceId,
    state: DeviceState,
    point: Vec3,
}

impl Simulation<'_> {
    /// `None` unless a lift that rests in one of `states` is the floor at a point, and has left for somewhere else.
    pub fn place_on_departed(
        &self,
        lift: DeviceId,
        states: &[DeviceState],
        point: Vec3,
    ) -> Option<PlaceAboard> {
        let (map_world, io) = (self.setup.map_world, self.io.as_ref()?);
        let heading = io.destination(lift).map_or(io.state(lift), |(state, _)| state);
        if states.contains(&heading) || map_world.lifts().iter().all(|it| it.device != lift) {
            return None;
        }
        let hull = self.world.profile.body.hull(true);
        let is_floor = |state: &&DeviceState| {
            map_world.dynamic_states(lift, &[**state]).is_some_and(|(dynamic, states)| {
                map_world.world().meets_dynamic(dynamic, states, hull, point, Vec3::NEG_Z * GROUND_REACH)
            })
        };
        Some(PlaceAboard { lift, state: *states.iter().find(is_floor)?, point })
    }

    /// Runs to where a place on a lift has got to. With `jumps`, the player jumps off edges and at walls.
    pub fn chase(&mut self, player: &mut Player, place: PlaceAboard, jumps: bool) -> bool {
        let end = self.now + LONGEST_CHASE;
        while self.now < end && self.death().is_none() {
            let Some(shift) = self.shift_from(place.lift, place.state) else { return false };
            let offset = place.point + shift - player.position;
            if player.on_ground && offset.length() <= NEAR_ENOUGH {
                return true;
            }
            let ahead = player.position + offset.with_z(0.0).clamp_length_max(NEAR_ENOUGH) + Vec3::Z;
            let is_at_edge = || {
                GroundProbe::new(&self.world)
                    .spot_below(ahead, self.world.profile.server.step_height)
                    .is_none()
            };
            let jump = jumps && player.on_ground && (player.touched_wall || is_at_edge());
            let view = (offset.xy() * 8.0 - player.velocity.xy()).normalize_or_zero().extend(0.0);
            self.tick(player, UserCommand { view, forward: true, jump, ..UserCommand::default() });
        }
        false
    }
}
