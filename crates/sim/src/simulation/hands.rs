//! What a player does to things in a round.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{Activation, DeviceId, DeviceInput as Signal, DeviceState};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::Player;

use super::{Simulation, Weight};
use crate::targets::GRAVITY_GUN_REACH;

/// The engine takes what is this near, and within this cosine of the view.
const USE_REACH: f32 = 80.0;
const USE_CONE: f32 = 0.8;
const MELEE_REACH: f32 = 75.0;

impl Simulation<'_> {
    /// Of a player.
    pub fn eye(&self, player: &Player) -> Vec3 {
        player.position + Vec3::Z * self.world.profile.body.eye(player.crouched)
    }

    /// The use key.
    pub fn press(&mut self, player: &Player, view: Vec3) {
        let eye = self.eye(player);
        let usable =
            self.arena.controls.iter().filter(|(it, _)| it.means == Activation::Use && self.is_there(it));
        let in_reach = usable.filter_map(|(target, control)| {
            let near = |point: Vec3| point.max(target.bounds.min).min(target.bounds.max);
            let way = near(eye + view * near(eye).distance(eye)) - eye;
            let is_seen = || {
                self.world.trace(Hull::POINT, eye, way, Contents::BLOCKS_USE).fraction * way.length()
                    >= way.length() - 8.0
            };
            let facing = way.normalize_or(view).dot(view);
            (way.truncate().length() <= USE_REACH
                && way.z.abs() <= 1.5 * USE_REACH
                && facing >= USE_CONE
                && is_seen())
            .then_some((facing.to_bits(), control.device))
        });
        in_reach.max().into_iter().for_each(|(_, device)| self.send(device, Signal::Use, player));
    }

    /// Breaks what is in reach ahead, and says whether there was anything.
    pub fn strike(&mut self, player: &Player, view: Vec3) -> bool {
        let hull = self.world.profile.body.hull(player.crouched);
        let ahead = view.normalize_or_zero() * MELEE_REACH;
        let reach = Bounds::around(
            [player.position, player.position + ahead]
                .into_iter()
                .flat_map(|feet| [feet, feet + Vec3::Z * hull.height()]),
        )
        .grown(hull.half.with_z(0.0));
        let is_whole = |device: DeviceId| {
            self.machine.as_ref().is_some_and(|machine| machine.state(device) != DeviceState::Gone)
        };
        let struck =
            self.arena.fragile.iter().find(|(bounds, device)| bounds.touches(&reach) && is_whole(*device));
        struck.map(|(_, device)| self.send(*device, Signal::Break, player)).is_some()
    }

    /// A trigger fires again for a player who stays in it. Returns whether the player is in this one.
    pub fn linger(&mut self, player: &Player, device: DeviceId) -> bool {
        let is_it = |(weight, control): &(Weight, usize)| {
            *weight == Weight::Player(self.player) && self.arena.controls[*control].1.device == device
        };
        let is_in = self.touching.iter().any(is_it);
        is_in.then(|| self.send(device, Signal::Touch, player)).is_some()
    }

    /// One bullet, with no spread.
    pub fn shoot(&mut self, player: &Player, view: Vec3) {
        let (eye, controls) = (self.eye(player), self.arena.controls.iter());
        let targets = controls.filter(|(it, _)| it.means == Activation::Shoot && self.is_there(it));
        let hits = targets.filter_map(|(it, control)| {
            Some((it.shot_at(&self.world, eye, view)?.to_bits(), control.device))
        });
        if let Some((_, device)) = hits.min() {
            let is_fragile = self.arena.fragile.iter().any(|(_, own)| *own == device);
            self.send(device, if is_fragile { Signal::Break } else { Signal::Damage }, player);
        }
    }

    /// Whether a player can pick up a box from a place, or put one there.
    pub fn can_handle(&self, player: &Player, space: Bounds, has_gun: bool) -> bool {
        let (eye, reach) = (self.eye(player), if has_gun { GRAVITY_GUN_REACH } else { 1.5 * USE_REACH });
        let inner = space.grown(space.size() / -8.0);
        [inner.centre(), eye.max(inner.min).min(inner.max), inner.centre().with_z(inner.max.z)]
            .into_iter()
            .any(|point| {
                eye.distance(point) <= reach
                    && !self.world.trace(Hull::POINT, eye, point - eye, Contents::BLOCKS_SHOTS).hit()
            })
    }

    /// The box of this number comes to lie somewhere, or is picked up.
    pub fn put_box(&mut self, player: &Player, number: usize, space: Option<Bounds>) {
        for (index, (target, _)) in self.arena.controls.iter().enumerate() {
            let is_in = target.means == Activation::Box
                && self.is_there(target)
                && space.is_some_and(|it| it.touches(&target.bounds));
            self.weigh(Weight::Box(number), index, is_in, player);
        }
    }
}
