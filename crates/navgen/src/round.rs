//! A map while it is played: the wiring runs, and doors and lifts are where it has put them.
//!
//! The world has each mover only where it rests. So a door counts as moved when most of its travel is over, and
//! a player on a lift is carried along its path.

use glam::Vec3;
use waysmith_level::{Control, DeviceId, Input as Signal, Means, Mechanism, State};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{Base, GateId, Hull, Input, Player, Profile, States, World};
use waysmith_wiring::{Activator, Machine};

use crate::Playfield;
use crate::conditions::GROUND_REACH;
use crate::playfield::Gates;
use crate::proof::lifts;
use crate::targets::{self, Subject, Target};

/// The engine takes what is this near, and within this cosine of the view.
const USE_REACH: f32 = 80.0;
const USE_CONE: f32 = 0.8;
const MELEE_REACH: f32 = 75.0;
/// The share of a door's travel after which a player gets past it.
const AJAR: f32 = 0.6;
/// In units a second, for a train whose own speed is not at hand.
const TRAIN_SPEED: f32 = 100.0;

/// What all rounds on one map share.
pub struct Arena<'a> {
    field: &'a Playfield<'a>,
    machine: Machine<'a>,
    controls: Vec<(Target, &'a Control)>,
    gated: Vec<(GateId, DeviceId)>,
    fragile: Vec<(Bounds, DeviceId)>,
}

impl<'a> Arena<'a> {
    /// Plays the start of the map.
    pub fn new(field: &'a Playfield<'a>) -> Self {
        let wiring = &field.wiring;
        let controls = targets::all(field, None).into_iter().filter_map(|target| match target.subject {
            Subject::Button(index) => Some((target, &wiring.buttons[index as usize])),
            Subject::Trigger(index) => Some((target, &wiring.triggers[index as usize])),
            _ => None,
        });
        let devices = (0..).map(DeviceId).zip(&wiring.devices);
        let fragile = devices.clone().filter(|(id, device)| {
            device.mechanism == Mechanism::Breakable && wiring.facts[id.index()].by.contains(&Means::Shoot)
        });
        Self {
            field,
            machine: Machine::start(&wiring.devices, &wiring.wires),
            controls: controls.collect(),
            gated: devices.filter_map(|(id, _)| Some((field.gates.of_device(id)?, id))).collect(),
            fragile: fragile.map(|(id, device)| (field.bounds(device.label.entity as usize), id)).collect(),
        }
    }

    /// The game.
    pub fn profile(&self) -> &Profile {
        &self.field.world.profile
    }

    /// As players find it, for one of a team.
    pub fn round(&'a self, team: Option<u8>) -> Round<'a> {
        let start = self.field.world.based_on(Base::Start);
        let world = team
            .and_then(Gates::of_team)
            .and_then(|(gate, states)| start.with(gate, states))
            .unwrap_or(start);
        let movers = self.gated.iter().map(|(gate, id)| Mover {
            shown: world.states(*gate),
            state: self.machine.state(*id),
            going: None,
        });
        let (machine, touching) = (Some(self.machine.clone()), vec![false; self.controls.len()]);
        Round {
            arena: self,
            movers: movers.collect(),
            start: world.clone(),
            world,
            machine,
            team,
            touching,
            ride: None,
            now: 0.0,
        }
    }

    /// One in which nothing moves, and all that only obstructs is out of the way.
    pub fn still_round(&'a self) -> Round<'a> {
        let (world, (movers, touching)) = (self.field.world.clone(), Default::default());
        Round {
            arena: self,
            start: world.clone(),
            world,
            machine: None,
            team: None,
            movers,
            touching,
            ride: None,
            now: 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Mover {
    shown: States,
    /// As the wiring last had it.
    state: State,
    /// Where it will be, and when.
    going: Option<(States, f32)>,
}

struct Ride {
    trail: Vec<Vec3>,
    seconds: [f32; 2],
}

/// One player's time in a map.
pub struct Round<'a> {
    arena: &'a Arena<'a>,
    start: World,
    world: World,
    machine: Option<Machine<'a>>,
    team: Option<u8>,
    /// By the arena's gated devices.
    movers: Vec<Mover>,
    /// By its controls.
    touching: Vec<bool>,
    ride: Option<Ride>,
    now: f32,
}

impl Round<'_> {
    /// As it is now.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Since the round began.
    pub fn seconds(&self) -> f32 {
        self.now
    }

    /// Whether the entity with this index is a door that is closed, and not about to open.
    pub fn is_closed(&self, entity: usize) -> bool {
        let door = self.arena.field.wiring.device_of(entity).zip(self.machine.as_ref());
        door.is_some_and(|(device, machine)| machine.state(device) == State::Closed)
    }

    /// One server frame.
    pub fn tick(&mut self, player: &mut Player, input: Input) {
        let seconds = self.world.profile.server.tick_seconds;
        self.now += seconds;
        match &self.ride {
            Some(Ride { trail, seconds: [start, end] }) => {
                let along = ((self.now - start) / (end - start)).min(1.0) * (trail.len() - 1) as f32;
                let leg = (along as usize).min(trail.len() - 2);
                (player.position, player.velocity) =
                    (trail[leg].lerp(trail[leg + 1], along - leg as f32), Vec3::ZERO);
                self.ride.take_if(|ride| self.now >= ride.seconds[1]);
            }
            None => self.world.tick(player, input),
        }
        if let Some(machine) = &mut self.machine {
            machine.run(seconds);
            self.touch(player);
            self.move_gates(player);
        }
    }

    fn send(&mut self, device: DeviceId, signal: Signal, player: &Player) {
        let who = Activator { position: Some(player.position), team: self.team };
        self.machine.iter_mut().for_each(|machine| machine.send(device, signal, who));
    }

    fn is_there(&self, target: &Target) -> bool {
        target.when.entries().iter().all(|(gate, states)| self.world.states(*gate) & states != 0)
    }

    /// The use key.
    pub fn press(&mut self, player: &Player, view: Vec3) {
        let eye = player.position + Vec3::Z * self.world.profile.body.eye(player.crouched);
        let usable = self.arena.controls.iter().filter(|(it, _)| it.means == Means::Use && self.is_there(it));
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
            self.machine.as_ref().is_some_and(|machine| machine.state(device) != State::Gone)
        };
        let struck =
            self.arena.fragile.iter().find(|(bounds, device)| bounds.touches(&reach) && is_whole(*device));
        struck.map(|(_, device)| self.send(*device, Signal::Break, player)).is_some()
    }

    fn touch(&mut self, player: &Player) {
        let (feet, hull) = (player.position, self.world.profile.body.hull(player.crouched));
        let body = Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown(hull.half.with_z(0.0) + 1.0);
        let skin = Hull::new(2.0 * hull.half.x + 2.0, hull.height() + GROUND_REACH);
        for (index, (target, control)) in self.arena.controls.iter().enumerate() {
            let touches = target.means == Means::Touch
                && target.bounds.touches(&body)
                && control.team.is_none_or(|team| self.team == Some(team))
                && self.is_there(target)
                && target.is_touched(skin, &[feet - Vec3::Z * GROUND_REACH; 2]);
            if std::mem::replace(&mut self.touching[index], touches) != touches {
                self.send(control.device, if touches { Signal::Touch } else { Signal::Leave }, player);
            }
        }
    }

    fn move_gates(&mut self, player: &Player) {
        let hull = self.world.profile.body.hull(player.crouched);
        let mut has_changed = false;
        for (index, &(gate, device)) in self.arena.gated.iter().enumerate() {
            let state = self.machine.as_ref().map_or(State::Off, |machine| machine.state(device));
            if std::mem::replace(&mut self.movers[index].state, state) != state {
                self.set_off(index, player);
            }
            // A door that meets a player waits.
            let is_due = |(states, at): &mut (States, f32)| {
                *at <= self.now
                    && !self.world.meets_gate(
                        gate,
                        *states,
                        hull,
                        player.position + Vec3::Z * GROUND_REACH,
                        Vec3::ZERO,
                    )
            };
            if let Some((states, _)) = self.movers[index].going.take_if(is_due) {
                (self.movers[index].shown, has_changed) = (states, true);
            }
        }
        if has_changed {
            // A world sets only a few gates apart, so the nearest come first.
            let mut moved = Vec::from_iter(self.arena.gated.iter().zip(&self.movers));
            let devices = &self.arena.field.wiring.devices;
            moved.retain(|((gate, _), mover)| mover.shown != self.start.states(*gate));
            moved.sort_by_key(|((_, device), _)| {
                devices[device.index()].label.position.distance(player.position).to_bits()
            });
            self.world = moved.into_iter().fold(self.start.clone(), |world, ((gate, _), mover)| {
                world.with(*gate, mover.shown).unwrap_or(world)
            });
        }
    }

    fn set_off(&mut self, index: usize, player: &Player) {
        let (field, (gate, device), Mover { shown, state, .. }) =
            (self.arena.field, self.arena.gated[index], self.movers[index]);
        let Some((_, wanted)) = field.gates.gate_states(device, &[state]).filter(|(_, states)| *states != 0)
        else {
            return;
        };
        let trips = field.gates.lifts.iter().filter(|lift| lift.gate == gate).flat_map(|lift| &lift.trips);
        let trail = trips
            .into_iter()
            .find(|trip| (trip.from, trip.to) == (shown, wanted))
            .map(|trip| lifts::trail(trip, player.position));
        let seconds = match field.wiring.devices[device.index()].mechanism {
            Mechanism::Door { seconds, .. } => seconds,
            _ => trail
                .iter()
                .flat_map(|trail| trail.windows(2))
                .map(|leg| leg[0].distance(leg[1]) / TRAIN_SPEED)
                .sum(),
        };
        let (hull, down) = (self.world.profile.body.hull(player.crouched), Vec3::NEG_Z * GROUND_REACH);
        let trail = trail
            .filter(|_| player.on_ground && self.world.meets_gate(gate, shown, hull, player.position, down));
        let due = self.now + seconds.max(0.01) * if trail.is_some() { 1.0 } else { AJAR };
        self.movers[index].going = (wanted != shown).then_some((wanted, due));
        if let Some(trail) = trail {
            self.ride = Some(Ride { trail, seconds: [self.now, due] });
        }
    }
}
