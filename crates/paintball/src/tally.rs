//! What the paper counts for each player, and the score that comes of it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::attacks::Weapon;
use crate::rules::Score;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Tally {
    /// Hits on enemies, by any attack.
    pub lives_taken: u64,
    pub by_melee: u64,
    pub by_shot: u64,
    pub by_grenade: u64,
    /// Hits on an enemy who had not seen the attacker since coming into play.
    pub by_stealth: u64,
    pub head_shots: u64,
    /// Attacks that hit more than one enemy.
    pub multiple_hits: u64,
    /// Hits on allies, or on the thrower of the grenade.
    pub friendly_hits: u64,
    pub lives_left: u64,
    pub grenades_left: u64,
}

impl Tally {
    pub(crate) fn count_hit(&mut self, weapon: Weapon, is_unseen: bool) {
        self.lives_taken += 1;
        self.by_stealth += u64::from(is_unseen);
        self.head_shots += u64::from(weapon == Weapon::HeadShot);
        match weapon {
            Weapon::Shot | Weapon::HeadShot => self.by_shot += 1,
            Weapon::Melee => self.by_melee += 1,
            Weapon::Grenade => self.by_grenade += 1,
        }
    }

    pub(crate) fn score(&self, points: &Score) -> i64 {
        let parts = [
            (self.lives_taken, points.life_taken),
            (self.friendly_hits, points.friendly_hit),
            (self.lives_left, points.life_left),
            (self.grenades_left, points.grenade_left),
            (self.head_shots, points.head_shot),
            (self.by_melee.min(self.by_shot).min(self.by_grenade), points.variety),
        ];
        parts.into_iter().map(|(count, each)| count as i64 * i64::from(each)).sum()
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            lives_taken: a.lives_taken + b.lives_taken,
            by_melee: a.by_melee + b.by_melee,
            by_shot: a.by_shot + b.by_shot,
            by_grenade: a.by_grenade + b.by_grenade,
            by_stealth: a.by_stealth + b.by_stealth,
            head_shots: a.head_shots + b.head_shots,
            multiple_hits: a.multiple_hits + b.multiple_hits,
            friendly_hits: a.friendly_hits + b.friendly_hits,
            lives_left: a.lives_left + b.lives_left,
            grenades_left: a.grenades_left + b.grenades_left,
        })
    }
}
