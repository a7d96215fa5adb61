//! One match, turn by turn.

mod combat;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use waysmith_level::TEAMS;

use crate::agents::{Agent, Mind};
use crate::attacks::LiveGrenade;
use crate::body::Body;
use crate::field::Field;
use crate::protocol::{Action, Message, Noise, NoiseKind, Observation, Pace, Sighting, Start};
use crate::record::{Ending, Forfeit, Hit, Outcome, Pose, Strike, Turn};
use crate::rules::{Respawn, Rules, TURN_SECONDS};
use crate::senses;
use crate::tally::Tally;

struct Player {
    side: usize,
    /// `None` while the player is out.
    body: Option<Body>,
    tally: Tally,
    /// When the player next comes into play, and may next attack.
    back_at: f32,
    ready_at: f32,
    /// A bit for each enemy whom the player has seen, since both last came into play.
    has_seen: u32,
}

struct Sound {
    maker: usize,
    noise: Noise,
    range: f32,
}

pub struct Game<'a> {
    field: &'a Field<'a>,
    rules: &'a Rules,
    random: Rng,
    seconds: f32,
    players: Vec<Player>,
    grenades: Vec<LiveGrenade>,
    sounds: Vec<Sound>,
    messages: Vec<Message>,
    hits: Vec<Hit>,
}

impl<'a> Game<'a> {
    /// Plays a whole match, and adds each turn to `turns` if that is given.
    pub fn play(
        field: &'a Field,
        rules: &'a Rules,
        agents: [&Agent; 2],
        seed: u64,
        mut turns: Option<&mut Vec<Turn>>,
    ) -> Outcome {
        let tally = Tally {
            lives_left: rules.lives.into(),
            grenades_left: rules.grenade.count.into(),
            ..Tally::default()
        };
        let sides = [0, 1].into_iter().flat_map(|side| std::iter::repeat_n(side, rules.players as usize));
        let players = sides
            .map(|side| Player { side, body: None, tally, back_at: 0.0, ready_at: 0.0, has_seen: 0 })
            .collect();
        let random = Rng::with_seed(seed);
        let mut game = Self {
            field,
            rules,
            random,
            seconds: 0.0,
            players,
            grenades: Vec::new(),
            sounds: Vec::new(),
            messages: Vec::new(),
            hits: Vec::new(),
        };
        let mut minds = Vec::from_iter((0..game.players.len()).map(|player| {
            let (side, gravity) = (game.players[player].side, field.world.profile.server.gravity);
            let places = &field.sides[side].places;
            agents[side].start(Start {
                protocol: 1,
                player,
                team: TEAMS[side],
                seed: game.random.u32(..),
                rules,
                gravity,
                places,
            })
        }));
        let mut forfeit = None;
        while forfeit.is_none() && game.seconds < rules.match_seconds && !game.lives().contains(&0) {
            forfeit = game.turn(&mut minds, turns.as_deref_mut()).err();
        }
        if let Some(turns) = turns {
            turns.push(game.snapshot(Vec::new()));
        }
        game.outcome(agents, seed, forfeit)
    }

    fn team(&self, side: usize) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(move |player| player.side == side)
    }

    fn lives(&self) -> [u64; 2] {
        [0, 1].map(|side| self.team(side).map(|player| player.tally.lives_left).sum())
    }

    fn bodies(&self) -> impl Iterator<Item = (usize, &Body)> {
        self.players.iter().enumerate().filter_map(|(index, player)| Some((index, player.body.as_ref()?)))
    }

    fn turn(
        &mut self,
        minds: &mut [Box<dyn Mind + '_>],
        turns: Option<&mut Vec<Turn>>,
    ) -> Result<(), Forfeit> {
        self.respawn();
        let mut decisions = Vec::new();
        for (index, body) in self.bodies() {
            let observation = self.observe(index, body);
            let action =
                minds[index].act(&observation).map_err(|reason| Forfeit { side: body.side, reason })?;
            decisions.push((index, observation, action));
        }
        self.sounds.clear();
        self.messages.clear();
        let mut strikes = self.explosions();
        for (index, observation, action) in &decisions {
            self.players[*index].has_seen |=
                observation.enemies.iter().map(|enemy| 1 << enemy.player).sum::<u32>();
            strikes.extend(self.attack(*index, observation, action));
        }
        if let Some(turns) = turns {
            turns.push(self.snapshot(strikes.clone()));
        }
        self.take_lives(strikes);
        for (index, observation, action) in decisions {
            self.carry_out(index, &observation, action);
        }
        self.seconds += TURN_SECONDS;
        Ok(())
    }

    fn respawn(&mut self) {
        for player in &mut self.players {
            if player.body.is_none() && player.tally.lives_left > 0 && player.back_at <= self.seconds {
                let side = &self.field.sides[player.side];
                let choices = if self.rules.respawn == Respawn::Spawns { &side.spawns } else { &side.area };
                let (waypoint, facing) = (
                    choices[self.random.u32(..choices.len() as u32) as usize],
                    self.random.f32() * std::f32::consts::TAU,
                );
                player.body = Some(Body::at(
                    self.field,
                    player.side,
                    waypoint,
                    Vec2::from_angle(facing),
                    self.random.u64(..),
                ));
            }
        }
    }

    fn observe(&self, index: usize, body: &Body) -> Observation {
        let (field, rules, player) = (self.field, self.rules, &self.players[index]);
        let (mut enemies, mut allies) = (Vec::new(), Vec::new());
        for (number, other) in self
            .bodies()
            .filter(|(number, other)| *number != index && senses::sees(field, rules, body, other))
        {
            let sighting = Sighting { player: number, position: other.feet, yaw: other.yaw(), chance: 0.0 };
            if other.side == body.side {
                allies.push(sighting);
            } else {
                let chance = senses::chances(field, rules, body, other, body.aiming_at == Some(number)).body;
                enemies.push(Sighting { chance, ..sighting });
            }
        }
        for list in [&mut enemies, &mut allies] {
            list.sort_by_key(|other| other.position.distance_squared(body.feet).to_bits());
        }
        let is_ally = |other: usize| self.players[other].side == body.side;
        let is_heard = |sound: &&Sound| {
            let is_familiar = match sound.noise.kind {
                NoiseKind::Steps | NoiseKind::Talk => is_ally(sound.maker),
                NoiseKind::Shot | NoiseKind::Melee => sound.maker == index,
                NoiseKind::Grenade | NoiseKind::Explosion => false,
            };
            !is_familiar && sound.noise.position.distance(body.feet) <= sound.range
        };
        Observation {
            seconds: self.seconds,
            position: body.feet,
            yaw: body.yaw(),
            lives: player.tally.lives_left as u32,
            grenades: player.tally.grenades_left as u32,
            can_attack: player.ready_at <= self.seconds,
            aiming_at: body.aiming_at,
            is_on_the_way: body.is_on_the_way(),
            enemies,
            allies,
            noises: self.sounds.iter().filter(is_heard).map(|sound| sound.noise).collect(),
            messages: self
                .messages
                .iter()
                .filter(|it| it.player != index && is_ally(it.player))
                .cloned()
                .collect(),
        }
    }

    fn make_noise(&mut self, maker: usize, kind: NoiseKind, position: Vec3, range: f32) {
        self.sounds.push(Sound { maker, noise: Noise { kind, position }, range });
    }

    /// All of an action but its attack.
    fn carry_out(&mut self, player: usize, observation: &Observation, action: Action) {
        let Some(body) = &mut self.players[player].body else { return };
        match action.go {
            Some(goal) => body.go(self.field, goal, action.pace),
            None => body.stand(action.pace),
        }
        let target = observation.enemies.iter().find(|enemy| Some(enemy.player) == action.target());
        body.aiming_at = target.map(|enemy| enemy.player);
        if let Some(point) = action.look.or(target.map(|enemy| enemy.position)) {
            body.face(point);
        }
        let (feet, hearing) = (body.feet, self.rules.hearing);
        if let Some(pace) = body.pace {
            let range = match pace {
                Pace::Run => hearing.run,
                Pace::Walk => hearing.walk,
                Pace::Crouch => hearing.crouch,
            };
            self.make_noise(player, NoiseKind::Steps, feet, range);
        }
        if let Some(says) = action.say {
            self.messages.push(Message { player, says });
            self.make_noise(player, NoiseKind::Talk, feet, hearing.talk);
        }
    }

    fn snapshot(&self, attacks: Vec<Strike>) -> Turn {
        let pose = |body: &Body| Pose {
            feet: body.feet.round(),
            yaw: body.yaw().round(),
            is_crouched: body.is_crouched,
        };
        Turn {
            players: self.players.iter().map(|player| player.body.as_ref().map(pose)).collect(),
            lives: self.lives(),
            attacks,
        }
    }

    fn outcome(self, agents: [&Agent; 2], seed: u64, forfeit: Option<Forfeit>) -> Outcome {
        let scores = [0, 1]
            .map(|side| self.team(side).map(|player| player.tally.score(&self.rules.score)).sum::<i64>());
        let standing = [0, 1].map(|side| {
            (forfeit.as_ref().is_none_or(|it| it.side != side), self.lives()[side] > 0, scores[side])
        });
        let ending = match forfeit {
            Some(_) => Ending::Forfeit,
            None if self.lives().contains(&0) => Ending::Elimination,
            None => Ending::Time,
        };
        Outcome {
            seed,
            agents: agents.map(|agent| agent.name().into()),
            winner: (standing[0] != standing[1]).then(|| TEAMS[usize::from(standing[1] > standing[0])]),
            ending,
            seconds: self.seconds,
            scores,
            tallies: [0, 1].map(|side| self.team(side).map(|player| player.tally).sum()),
            hits: self.hits,
            forfeit,
        }
    }
}
