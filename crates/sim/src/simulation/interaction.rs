//! What a player does to entities: using, striking, shooting, and reaching for boxes.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{Activation, DeviceId, DeviceInput, DeviceState, Mechanism};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::Player;

use super::Simulation;
use crate::target::{GRAVITY_GUN_REACH, LONGEST_SHOT, MELEE_REACH, Target};

/// The use key acts on what is this near, and within this cosine of the view direction.
pub const USE_RADIUS: f32 = 80.0;
const USE_CONE: f32 = 0.8;
/// The gravity gun drags an object in sight towards the player from this far, until it can pick it up.
const GRAVITY_GUN_PULL: f32 = 4.0 * GRAVITY_GUN_REACH;

impl Simulation<'_> {
    pub fn eye(&self, player: &Player) -> Vec3 {
        player.position + Vec3::Z * self.world.profile.body.eye(player.crouched)
    }

    /// Drives a train one leg on, if the player stands at its controls.
    pub fn drive(&mut self, player: &Player, train: DeviceId) {
        let hull = self.world.profile.body.hull(player.crouched);
        let is_at_controls = |(target, device): (&Target, DeviceId)| {
            device == train && target.is_stood_on(hull, player.position) == Some(true)
        };
        if self.controls_by(Activation::Use).any(is_at_controls) {
            self.send(train, DeviceInput::Use, player);
        }
    }

    /// Presses the use key. Of the controls in reach and in sight, it acts on the one nearest to the view.
    pub fn press_use(&mut self, player: &Player, view: Vec3) {
        if player.modifiers.disabled.interact {
            return;
        }
        let eye = self.eye(player);
        let aimed_at = self.controls_by(Activation::Use).filter(|(target, _)| !target.is_worked_from_atop());
        let in_reach = aimed_at.filter_map(|(target, device)| {
            let nearest_to = |point: Vec3| target.bounds.nearest(point);
            let offset = nearest_to(eye + view * nearest_to(eye).distance(eye)) - eye;
            let is_seen = || {
                self.world.trace(Hull::POINT, eye, offset, Contents::BLOCKS_USE).fraction * offset.length()
                    >= offset.length() - 8.0
            };
            let facing = offset.normalize_or(view).dot(view);
            let is_near = offset.truncate().length() <= USE_RADIUS && offset.z.abs() <= 1.5 * USE_RADIUS;
            (is_near && facing >= USE_CONE && is_seen()).then_some((facing.to_bits(), device))
        });
        if let Some((_, device)) = in_reach.max() {
            self.send(device, DeviceInput::Use, player);
        }
    }

    /// Whether a device is a button that takes no press until it has come out again.
    pub fn is_button_pressed(&self, device: DeviceId) -> bool {
        let mechanism = &self.setup.map_world.entity_io().devices[device.index()].mechanism;
        let (Some(io), Mechanism::Button { toggles, .. }) = (&self.io, mechanism) else { return false };
        let memory = io.memories()[device.index()];
        memory.busy || (memory.state == DeviceState::On && !toggles)
    }

    /// Breaks one breakable within melee reach ahead. Returns whether there was any.
    pub fn strike(&mut self, player: &Player, view: Vec3) -> bool {
        self.strike_one_of(player, view, |_| true)
    }

    pub fn strike_one_of(
        &mut self,
        player: &Player,
        view: Vec3,
        is_meant: impl Fn(DeviceId) -> bool,
    ) -> bool {
        if player.modifiers.disabled.attack {
            return false;
        }
        let hull = player.hull(&self.world.profile.body);
        let ends = [player.position, player.position + view.normalize_or_zero() * MELEE_REACH];
        let corners = ends.into_iter().flat_map(|feet| [feet, feet + Vec3::Z * hull.height()]);
        let reach = Bounds::around(corners).grown(hull.half.with_z(0.0));
        let is_intact = |device: DeviceId| self.state(device).is_some_and(|state| state != DeviceState::Gone);
        let struck = self
            .setup
            .breakables
            .iter()
            .find(|(bounds, device)| bounds.touches(&reach) && is_intact(*device) && is_meant(*device));
        let Some(&(_, device)) = struck else { return false };
        self.weapon_used_at = Some(self.now);
        self.send(device, DeviceInput::Damage, player);
        true
    }

    /// Fires one bullet, with no spread.
    pub fn shoot(&mut self, player: &Player, view: Vec3) {
        if player.modifiers.disabled.attack {
            return;
        }
        let eye = self.eye(player);
        let is_character = |device: DeviceId| {
            matches!(
                self.setup.map_world.entity_io().devices[device.index()].mechanism,
                Mechanism::Characters { .. }
            )
        };
        let things = self.controls_by(Activation::Shoot).filter(|(_, device)| !is_character(*device));
        let hits = things.filter_map(|(target, device)| {
            Some((target.shot_distance(&self.world, eye, view)?.to_bits(), device))
        });
        if let Some((_, device)) = hits.min() {
            self.weapon_used_at = Some(self.now);
            self.send(device, DeviceInput::Damage, player);
        }
    }

    /// Kills one enemy that is in the line of fire. No fight is played.
    pub fn kill(&mut self, player: &Player, view: Vec3, enemy: DeviceId) {
        let eye = self.eye(player);
        let is_hit = |(target, device): (&Target, DeviceId)| {
            device == enemy && target.shot_distance(&self.world, eye, view).is_some()
        };
        if !player.modifiers.disabled.attack && self.controls_by(Activation::Shoot).any(is_hit) {
            self.weapon_used_at = Some(self.now);
            self.send(enemy, DeviceInput::Damage, player);
        }
    }

    /// Sets off a control that a player has to stay in, if the player is in it.
    pub fn stay_in(&mut self, player: &Player, control: DeviceId) {
        let hull = player.hull(&self.world.profile.body);
        let is_inside = |(target, device): (&Target, DeviceId)| {
            device == control && target.is_touched(hull, &[player.position; 2])
        };
        if self.controls_by(Activation::Stay).any(is_inside) {
            self.send(control, DeviceInput::Trigger, player);
        }
    }

    /// Shoots a breakable to pieces that is in the line of fire. Returns whether it is.
    pub fn shoot_out(&mut self, player: &Player, view: Vec3, breakable: DeviceId) -> bool {
        let end =
            self.world.trace(Hull::POINT, self.eye(player), view * LONGEST_SHOT, Contents::BLOCKS_SHOTS).end;
        let is_hit = |(bounds, device): &(Bounds, DeviceId)| {
            *device == breakable && bounds.nearest(end).distance(end) < 1.0
        };
        if player.modifiers.disabled.attack || !self.setup.breakables.iter().any(is_hit) {
            return false;
        }
        self.weapon_used_at = Some(self.now);
        self.send(breakable, DeviceInput::Damage, player);
        true
    }

    /// Whether a player can pick up a box that fills `space`, or put one there.
    pub fn can_reach_box(&self, player: &Player, space: Bounds, has_gravity_gun: bool) -> bool {
        let eye = self.eye(player);
        let reach = if has_gravity_gun { GRAVITY_GUN_PULL } else { 1.5 * USE_RADIUS };
        let inner = space.grown(space.size() / -8.0);
        let points = [inner.centre(), inner.nearest(eye), inner.centre().with_z(inner.max.z)];
        points.into_iter().any(|point| {
            eye.distance(point) <= reach
                && !self.world.trace(Hull::POINT, eye, point - eye, Contents::BLOCKS_SHOTS).hit()
        })
    }

    /// The controls that are present at this moment, and are activated by `means`.
    fn controls_by(&self, means: Activation) -> impl Iterator<Item = (&Target, DeviceId)> {
        self.setup
            .controls
            .iter()
            .filter(move |(target, _)| target.means == means && target.is_present(&self.world))
            .map(|(target, control)| (target, control.device))
    }
}
