//! A player's health, breath and suit power through a simulation.

use waysmith_game::Profile;
use waysmith_level::DeviceId;
use waysmith_physics::HURT_PULSE_SECONDS;

/// Health that drowning took comes back at this rate above water.
const DROWN_RECOVERY_PER_SECOND: f32 = 5.0;
/// The suit begins to charge this long after it was last used.
const RECHARGE_DELAY_SECONDS: f32 = 0.5;

/// What takes health from a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// A trigger or a beam that hurts.
    Hazard,
    Fall,
    Drowning,
    /// A door or train that the player blocks.
    Crushing(DeviceId),
}

/// What a player is doing or standing in, as far as that wears them down.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure {
    pub damage_rate: f32,
    pub is_under_water: bool,
    pub is_sprinting: bool,
}

#[derive(Clone, Copy)]
pub struct Vitals {
    health: f32,
    full_health: f32,
    lowest_health: f32,
    death: Option<Harm>,
    pub(super) has_suit: bool,
    /// From 0 to 1. Sprinting and breathing under water share it.
    suit_power: f32,
    seconds_since_suit_was_used: f32,
    seconds_under_water: f32,
    /// The seconds until drowning next does damage.
    air_seconds: f32,
    /// The health that drowning has taken, and that comes back.
    drowned: f32,
    seconds_to_pulse: f32,
    exposure: Exposure,
}

impl Vitals {
    pub(super) fn fresh(profile: &Profile, has_suit: bool) -> Self {
        let health = profile.body.health;
        Self {
            health,
            full_health: health,
            lowest_health: health,
            death: None,
            has_suit,
            suit_power: 1.0,
            seconds_since_suit_was_used: 0.0,
            air_seconds: profile.survival.air_seconds,
            seconds_under_water: 0.0,
            drowned: 0.0,
            seconds_to_pulse: 0.0,
            exposure: Exposure::default(),
        }
    }

    /// What killed the player, if anything has.
    pub fn death(&self) -> Option<Harm> {
        self.death
    }

    pub fn is_hurt(&self) -> bool {
        self.health < self.full_health
    }

    /// The health that the player is short of.
    pub(super) fn loss(&self) -> f32 {
        self.full_health - self.health
    }

    /// The most health that the player has been short of at any time.
    pub fn worst_loss(&self) -> f32 {
        self.full_health - self.lowest_health
    }

    pub fn has_suit(&self) -> bool {
        self.has_suit
    }

    /// Since the last breath.
    pub fn seconds_under_water(&self) -> f32 {
        self.seconds_under_water
    }

    /// Whether it costs health or air to stay where the player is.
    pub fn is_exposed(&self) -> bool {
        self.exposure.damage_rate > 0.0 || self.exposure.is_under_water
    }

    /// Whether waiting would bring back no more power or health.
    pub fn is_rested(&self) -> bool {
        self.suit_power >= 1.0
            && !self.exposure.is_under_water
            && self.drowned <= 0.0
            && (self.exposure.damage_rate >= 0.0 || !self.is_hurt())
    }

    pub(super) fn can_sprint(&self) -> bool {
        self.has_suit && self.suit_power > 0.0
    }

    pub(super) fn hurt(&mut self, damage: f32, harm: Harm) {
        if self.death.is_some() {
            return;
        }
        self.health = (self.health - damage).min(self.full_health);
        self.lowest_health = self.lowest_health.min(self.health);
        // The game counts health in whole points.
        if self.health < 1.0 {
            self.death = Some(harm);
        }
    }

    pub(super) fn heal(&mut self, health: f32) {
        self.health = (self.health + health).min(self.full_health);
    }

    /// Entering a hazard hurts at once, also if the player is in another already.
    pub(super) fn expose_to(&mut self, exposure: Exposure) {
        let before = self.exposure.damage_rate.max(0.0);
        if exposure.damage_rate > before {
            self.hurt((exposure.damage_rate - before) * HURT_PULSE_SECONDS, Harm::Hazard);
        }
        if self.exposure.damage_rate == 0.0 {
            self.seconds_to_pulse = HURT_PULSE_SECONDS;
        }
        self.exposure = exposure;
    }

    pub(super) fn stand_still(&mut self) {
        self.exposure.is_sprinting = false;
    }

    pub(super) fn advance(&mut self, profile: &Profile, seconds: f32) {
        self.seconds_to_pulse -= seconds;
        if self.seconds_to_pulse <= 0.0 {
            self.seconds_to_pulse += HURT_PULSE_SECONDS;
            self.hurt(self.exposure.damage_rate * HURT_PULSE_SECONDS, Harm::Hazard);
        }
        self.use_suit(profile, seconds);
        self.breathe(profile, seconds);
    }

    fn use_suit(&mut self, profile: &Profile, seconds: f32) {
        let mut drain = 0.0;
        if let Some(lasts) = profile.body.sprint_seconds.filter(|_| self.exposure.is_sprinting) {
            drain += seconds / lasts;
        }
        if self.exposure.is_under_water && profile.survival.suit_air_seconds > 0.0 {
            drain += seconds / profile.survival.suit_air_seconds;
        }
        if drain > 0.0 {
            self.suit_power = (self.suit_power - drain).max(0.0);
            self.seconds_since_suit_was_used = 0.0;
            return;
        }
        self.seconds_since_suit_was_used += seconds;
        if self.seconds_since_suit_was_used >= RECHARGE_DELAY_SECONDS {
            let charge = profile.body.sprint_recharge_seconds.map_or(1.0, |takes| seconds / takes);
            self.suit_power = (self.suit_power + charge).min(1.0);
        }
    }

    fn breathe(&mut self, profile: &Profile, seconds: f32) {
        let survival = &profile.survival;
        self.seconds_under_water += seconds;
        if !self.exposure.is_under_water {
            self.seconds_under_water = 0.0;
            let recovered = self.drowned.min(DROWN_RECOVERY_PER_SECOND * seconds);
            self.drowned -= recovered;
            self.heal(recovered);
        }
        let suit_gives_air = survival.suit_air_seconds > 0.0 && self.suit_power > 0.0;
        if !self.exposure.is_under_water || suit_gives_air {
            self.air_seconds = survival.air_seconds;
            return;
        }
        self.air_seconds -= seconds;
        if self.air_seconds <= 0.0 {
            self.air_seconds += 1.0;
            self.drowned += survival.drowning_damage;
            self.hurt(survival.drowning_damage, Harm::Drowning);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds until a player dies of an exposure.
    fn survives(game: &str, exposure: Exposure) -> f32 {
        let profile = Profile::named(game).unwrap();
        let mut vitals = Vitals::fresh(&profile, true);
        vitals.expose_to(exposure);
        let mut ticks = 0;
        while vitals.death().is_none() {
            vitals.advance(&profile, 0.01);
            ticks += 1;
        }
        (ticks as f32 / 10.0).round() / 10.0
    }

    #[test]
    fn a_hazard_hurts_on_the_first_touch_and_every_half_second() {
        let lasts = |damage_rate| survives("hl2", Exposure { damage_rate, ..Exposure::default() });
        assert_eq!([200.0, 199.0, 100.0, 20.0].map(lasts), [0.0, 0.0, 0.5, 4.5]);
    }

    #[test]
    fn the_suit_gives_air_before_the_lungs_do() {
        let dive = Exposure { is_under_water: true, ..Exposure::default() };
        assert_eq!((survives("hl2", dive), survives("css", dive)), (31.0, 31.0));
    }
}
