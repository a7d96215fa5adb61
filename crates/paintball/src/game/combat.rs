//! A turn's shots, blows and grenades, and the lives that they take.

use super::Game;
use crate::attacks::{self, LiveGrenade, Weapon};
use crate::protocol::{Action, Attack, NoiseKind, Observation};
use crate::record::{Hit, Strike};
use crate::rules::TURN_SECONDS;
use crate::senses;

impl Game<'_> {
    pub(super) fn explosions(&mut self) -> Vec<Strike> {
        let (mut strikes, hearing) = (Vec::new(), self.rules.hearing);
        for grenade @ LiveGrenade { thrower, from, landing, lands_at } in std::mem::take(&mut self.grenades) {
            if self.seconds >= lands_at + self.rules.grenade.fuse_seconds {
                let hits = self
                    .bodies()
                    .filter(|(_, body)| attacks::is_in_blast(self.field, self.rules, landing, body));
                strikes.push(Strike {
                    player: thrower,
                    weapon: Weapon::Grenade,
                    from,
                    to: landing,
                    hits: hits.map(|(index, _)| index).collect(),
                });
                self.make_noise(thrower, NoiseKind::Explosion, landing, hearing.explosion);
                continue;
            }
            // Players hear it in the next turn.
            if self.seconds + TURN_SECONDS >= lands_at {
                self.make_noise(thrower, NoiseKind::Grenade, landing, hearing.grenade);
            }
            self.grenades.push(grenade);
        }
        strikes
    }

    pub(super) fn attack(
        &mut self,
        player: usize,
        observation: &Observation,
        action: &Action,
    ) -> Option<Strike> {
        let (field, rules, from) = (self.field, self.rules, observation.position);
        let body = self.players[player].body.as_ref()?;
        let strike = match action.attack.filter(|_| observation.can_attack)? {
            Attack::Shot { target, head } => {
                let seen = observation.enemies.iter().find(|enemy| enemy.player == target)?;
                let chances = senses::chances(
                    field,
                    rules,
                    body,
                    self.players[target].body.as_ref()?,
                    body.aiming_at == Some(target),
                );
                let (weapon, chance) =
                    if head { (Weapon::HeadShot, chances.head) } else { (Weapon::Shot, chances.body) };
                let hits = Vec::from_iter((self.random.f32() < chance).then_some(target));
                self.make_noise(player, NoiseKind::Shot, from, rules.hearing.shot);
                Some(Strike { player, weapon, from, to: seen.position, hits })
            }
            Attack::Melee => {
                let hits = self.bodies().filter(|(_, other)| {
                    other.side != body.side && attacks::is_in_reach_of_blow(field, rules, body, other)
                });
                let (hits, to) = (
                    hits.map(|(index, _)| index).collect(),
                    from + body.facing.extend(0.0) * rules.melee.range,
                );
                self.make_noise(player, NoiseKind::Melee, from, rules.hearing.melee);
                Some(Strike { player, weapon: Weapon::Melee, from, to, hits })
            }
            Attack::Grenade { yaw, pitch, speed } => {
                let speed = speed.unwrap_or(f32::MAX).clamp(0.0, rules.grenade.speed);
                let (landing, seconds) = attacks::flight(field, body.eyes(field), [yaw, pitch], speed);
                self.players[player].tally.grenades_left =
                    self.players[player].tally.grenades_left.checked_sub(1)?;
                self.grenades.push(LiveGrenade {
                    thrower: player,
                    from,
                    landing,
                    lands_at: self.seconds + seconds,
                });
                None
            }
        };
        self.players[player].ready_at = self.seconds + rules.shot.reload_seconds;
        strike
    }

    /// A player loses one life at most in a turn. A lot decides who gets the credit, so that no number is favoured.
    pub(super) fn take_lives(&mut self, mut strikes: Vec<Strike>) {
        strikes.sort_by_cached_key(|_| self.random.u32(..));
        let mut out = 0;
        for Strike { player, weapon, from, hits, .. } in strikes {
            let (side, before) = (self.players[player].side, self.players[player].tally.lives_taken);
            for index in hits {
                let victim = &mut self.players[index];
                let Some(body) = victim.body.take() else { continue };
                victim.tally.lives_left -= 1;
                victim.back_at = self.seconds + self.rules.respawn_seconds;
                out |= 1 << index;
                let is_unseen = std::mem::take(&mut victim.has_seen) & (1 << player) == 0;
                if body.side == side {
                    self.players[player].tally.friendly_hits += 1;
                } else {
                    self.players[player].tally.count_hit(weapon, is_unseen);
                    self.hits.push(Hit { side, ends: [from, body.feet] });
                }
            }
            let tally = &mut self.players[player].tally;
            tally.multiple_hits += u64::from(tally.lives_taken > before + 1);
        }
        for player in &mut self.players {
            player.has_seen &= !out;
        }
    }
}
