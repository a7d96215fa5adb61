//! Applying the map to each player's [`Vitals`]: hazards, falls, water, and the pickups that heal or give the suit.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{DeviceId, DeviceState};
use waysmith_map::Bounds;
use waysmith_physics::{Player, UserCommand, WaterLevel};

use super::Simulation;
use super::vitals::{Exposure, Harm, Vitals};
use crate::ground_probe::DEEPEST_FALL;
use crate::map_world::MapWorld;
use crate::target::ITEM_RADIUS;

/// A pickup that bears on survival.
pub(super) struct Supply {
    /// The space in which a player's hull touches it, once it has fallen to the floor.
    space: Bounds,
    device: Option<DeviceId>,
    kind: SupplyKind,
}

#[derive(Clone, Copy)]
enum SupplyKind {
    Suit,
    Health(f32),
}

impl Supply {
    pub fn all(map_world: &MapWorld) -> Vec<Self> {
        let (world, mut supplies) = (map_world.world(), Vec::new());
        let survival = &world.profile.survival;
        for (index, entity) in map_world.shapes().map.entities.iter().enumerate() {
            let kind = match survival.healing.get(entity.class()) {
                Some(health) => SupplyKind::Health(*health),
                None if survival.suit.as_deref() == Some(entity.class()) => SupplyKind::Suit,
                None => continue,
            };
            let floor = world.sweep(Hull::POINT, entity.origin() + Vec3::Z, Vec3::NEG_Z * DEEPEST_FALL).end;
            let space = Bounds::around([floor]).grown(Vec3::splat(ITEM_RADIUS));
            supplies.push(Self { space, device: map_world.entity_io().device_of(index), kind });
        }
        supplies
    }
}

impl Simulation<'_> {
    /// Those of the player who moves.
    pub fn vitals(&self) -> &Vitals {
        &self.vitals[self.active_player]
    }

    /// What has killed one of the players, if anything has.
    pub fn death(&self) -> Option<Harm> {
        self.vitals.iter().find_map(Vitals::death)
    }

    /// Has all players begin without the suit, in a game where it is a pickup.
    pub fn take_suits_away(&mut self) {
        self.starts_with_suit = self.world.profile.survival.suit.is_none();
        for vitals in &mut self.vitals {
            vitals.has_suit = self.starts_with_suit;
        }
    }

    pub(super) fn hurt(&mut self, damage: f32, harm: Harm) {
        self.vitals[self.active_player].hurt(damage, harm);
    }

    /// Those who stand still go on being hurt by whatever they stand in.
    pub(super) fn update_vitals(&mut self, player: &mut Player, command: UserCommand) {
        let hull = player.hull(&self.world.profile.body);
        self.hurt(std::mem::take(&mut player.fall_damage), Harm::Fall);
        self.vitals[self.active_player].expose_to(Exposure {
            damage_rate: self.world.effects(hull, player.position, Vec3::ZERO).damage_rate,
            is_under_water: self.world.water_level(player.position, player.crouched) == WaterLevel::Eyes,
            is_sprinting: command.sprint && command.forward,
        });
        for vitals in &mut self.vitals {
            vitals.advance(&self.world.profile, self.world.profile.server.tick_seconds);
        }
        if self.vitals().is_hurt() || !self.vitals().has_suit() {
            self.take_supplies(player.position, hull);
        }
    }

    fn take_supplies(&mut self, feet: Vec3, hull: Hull) {
        let body = Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown(hull.half.with_z(0.0));
        for (index, supply) in self.setup.supplies.iter().enumerate() {
            if !supply.space.touches(&body)
                || self.taken_supplies.contains(&index)
                || supply.device.is_some_and(|device| self.state(device) == Some(DeviceState::Gone))
            {
                continue;
            }
            let vitals = &mut self.vitals[self.active_player];
            match supply.kind {
                SupplyKind::Suit if !vitals.has_suit => vitals.has_suit = true,
                SupplyKind::Health(health) if vitals.is_hurt() => vitals.heal(health),
                SupplyKind::Suit | SupplyKind::Health(_) => continue,
            }
            self.taken_supplies.push(index);
        }
    }
}
