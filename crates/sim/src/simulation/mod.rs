//! A map while it is played: the wiring runs, and doors and lifts are where it has put them.
//!
//! The world has each mover only where it rests. So a door counts as moved when most of its travel is over, and
//! a player on a lift is carried along its path. `feet` takes a level's links in a round, and `hands` works things.

mod feet;
mod hands;

use glam::Vec3;
use waysmith_entity_io::TracedControl;
use waysmith_entity_io::{Activator, IoState};
use waysmith_game::{Hull, Profile};
use waysmith_level::{Activation, DeviceId, DeviceInput as Signal, DeviceState, Mechanism};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, DynamicId, Player, StateSet, UserCommand, World};

use crate::MapWorld;
use crate::conditions::GROUND_REACH;
use crate::map_world::Dynamics;
use crate::proof::lifts;
use crate::targets::{self, Subject, Target};

/// The share of a door's travel after which a player gets past it.
const AJAR: f32 = 0.6;
/// In units a second, for a train whose own speed is not at hand.
const TRAIN_SPEED: f32 = 100.0;

/// What all rounds on one map share.
pub struct SimulationSetup<'a> {
    field: &'a MapWorld<'a>,
    machine: IoState<'a>,
    controls: Vec<(Target, &'a TracedControl)>,
    gated: Vec<(DynamicId, DeviceId)>,
    fragile: Vec<(Bounds, DeviceId)>,
}

impl<'a> SimulationSetup<'a> {
    /// Plays the start of the map.
    pub fn new(field: &'a MapWorld<'a>) -> Self {
        let wiring = &field.wiring;
        let controls = targets::all(field, None).into_iter().filter_map(|target| match target.subject {
            Subject::Button(index) => Some((target, &wiring.buttons[index as usize])),
            Subject::Trigger(index) => Some((target, &wiring.triggers[index as usize])),
            _ => None,
        });
        let devices = (0..).map(DeviceId).zip(&wiring.devices);
        let fragile = devices.clone().filter(|(id, device)| {
            device.mechanism == Mechanism::Breakable
                && wiring.facts[id.index()].by.contains(&Activation::Shoot)
        });
        Self {
            field,
            machine: IoState::start(&wiring.devices, &wiring.wires),
            controls: controls.collect(),
            gated: devices.filter_map(|(id, _)| Some((field.dynamics.of_device(id)?, id))).collect(),
            fragile: fragile.map(|(id, device)| (field.bounds(device.label.entity as usize), id)).collect(),
        }
    }

    /// The game.
    pub fn profile(&self) -> &Profile {
        &self.field.world.profile
    }

    /// As players find it, for one of a team.
    pub fn round(&'a self, team: Option<u8>) -> Simulation<'a> {
        let world = self.start_for(team);
        let movers = self.gated.iter().map(|(dynamic, id)| Mover {
            shown: world.states(*dynamic),
            state: self.machine.state(*id),
            going: None,
        });
        let (machine, movers) = (Some(self.machine.clone()), movers.collect());
        Simulation { start: world.clone(), world, machine, team, movers, ..self.still_round() }
    }

    fn start_for(&self, team: Option<u8>) -> World {
        let start = self.field.world.based_on(BaseStates::Start);
        team.and_then(Dynamics::of_team)
            .and_then(|(dynamic, states)| start.with(dynamic, states))
            .unwrap_or(start)
    }

    /// One in which nothing moves, and all that only obstructs is out of the way.
    pub fn still_round(&'a self) -> Simulation<'a> {
        let (world, (movers, touching)) = (self.field.world.clone(), Default::default());
        Simulation {
            arena: self,
            start: world.clone(),
            world,
            machine: None,
            team: None,
            movers,
            touching,
            player: 0,
            step: None,
            ride: None,
            now: 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Mover {
    shown: StateSet,
    /// As the wiring last had it.
    state: DeviceState,
    /// Where it will be, and when.
    going: Option<(StateSet, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Player(usize),
    Box(usize),
}

#[derive(Clone)]
struct Ride {
    trail: Vec<Vec3>,
    seconds: [f32; 2],
}

/// A time in a map. One player moves, and any others stand still and are in nobody's way.
#[derive(Clone)]
pub struct Simulation<'a> {
    arena: &'a SimulationSetup<'a>,
    start: World,
    world: World,
    machine: Option<IoState<'a>>,
    team: Option<u8>,
    /// By the arena's gated devices.
    movers: Vec<Mover>,
    /// Each with the index of the arena's control that it is in.
    touching: Vec<(Weight, usize)>,
    /// The one that moves.
    player: usize,
    /// A box that is being climbed on.
    step: Option<Bounds>,
    ride: Option<Ride>,
    now: f32,
}

impl Simulation<'_> {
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
        door.is_some_and(|(device, machine)| machine.state(device) == DeviceState::Closed)
    }

    /// Where the wiring has a device, or is sending it.
    pub fn state(&self, device: DeviceId) -> Option<DeviceState> {
        self.machine.as_ref().map(|machine| machine.state(device))
    }

    /// Whether a device has got to one of some states.
    pub fn has_arrived(&self, device: DeviceId, states: &[DeviceState]) -> bool {
        let mover =
            self.arena.gated.iter().position(|(_, own)| *own == device).and_then(|it| self.movers.get(it));
        match mover.zip(self.arena.field.dynamics.dynamic_states(device, states)) {
            Some((mover, (_, wanted))) => mover.shown & wanted != 0,
            None => self.state(device).is_none_or(|state| states.contains(&state)),
        }
    }

    /// Whether the player is being carried.
    pub fn is_riding(&self) -> bool {
        self.ride.is_some()
    }

    /// Whether nothing moves, and the wiring has nothing more to do.
    pub fn is_at_rest(&self) -> bool {
        let is_moving = self.ride.is_some() || self.movers.iter().any(|mover| mover.going.is_some());
        !is_moving && self.machine.as_ref().is_none_or(IoState::is_idle)
    }

    /// Another player is the one that moves from now on.
    pub fn turn_to(&mut self, index: usize, team: Option<u8>, player: &Player) {
        (self.player, self.team, self.start) = (index, team, self.arena.start_for(team));
        self.focus_on(player);
    }

    /// A player who presses no key, until something holds or the time is up. Returns which.
    pub fn wait_until(&mut self, player: &mut Player, seconds: f32, holds: impl Fn(&Self) -> bool) -> bool {
        let end = self.now + seconds;
        while !holds(self) && self.now < end {
            self.tick(player, UserCommand::default());
        }
        holds(self)
    }

    /// One server frame.
    pub fn tick(&mut self, player: &mut Player, input: UserCommand) {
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
            self.move_dynamics(player);
        }
    }

    fn send(&mut self, device: DeviceId, signal: Signal, player: &Player) {
        let who = Activator { position: Some(player.position), team: self.team };
        self.machine.iter_mut().for_each(|machine| machine.send(device, signal, who));
    }

    fn is_there(&self, target: &Target) -> bool {
        target.when.entries().iter().all(|(dynamic, states)| self.world.states(*dynamic) & states != 0)
    }

    fn touch(&mut self, player: &Player) {
        let (feet, hull) = (player.position, self.world.profile.body.hull(player.crouched));
        let body = Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown(hull.half.with_z(0.0) + 1.0);
        let skin = Hull::new(2.0 * hull.half.x + 2.0, hull.height() + GROUND_REACH);
        for (index, (target, control)) in self.arena.controls.iter().enumerate() {
            let touches = target.means == Activation::Touch
                && target.bounds.touches(&body)
                && control.team.is_none_or(|team| self.team == Some(team))
                && self.is_there(target)
                && target.is_touched(skin, &[feet - Vec3::Z * GROUND_REACH; 2]);
            self.weigh(Weight::Player(self.player), index, touches, player);
        }
    }

    /// A device hears of the first that comes and the last that goes.
    fn weigh(&mut self, weight: Weight, control: usize, is_in: bool, player: &Player) {
        if self.touching.contains(&(weight, control)) == is_in {
            return;
        }
        let device_of = |control: usize| self.arena.controls[control].1.device;
        self.touching.retain(|entry| *entry != (weight, control));
        let is_alone = self
            .touching
            .iter()
            .all(|(other, its)| *other == weight || device_of(*its) != device_of(control));
        self.touching.extend(is_in.then_some((weight, control)));
        if is_alone {
            self.send(device_of(control), if is_in { Signal::Touch } else { Signal::Leave }, player);
        }
    }

    fn move_dynamics(&mut self, player: &Player) {
        let hull = self.world.profile.body.hull(player.crouched);
        let mut has_changed = false;
        for (index, &(dynamic, device)) in self.arena.gated.iter().enumerate() {
            let state = self.machine.as_ref().map_or(DeviceState::Off, |machine| machine.state(device));
            if std::mem::replace(&mut self.movers[index].state, state) != state {
                self.set_off(index, player);
            }
            // A door that meets a player waits.
            let is_due = |(states, at): &mut (StateSet, f32)| {
                *at <= self.now
                    && !self.world.meets_dynamic(
                        dynamic,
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
            self.focus_on(player);
        }
    }

    fn focus_on(&mut self, player: &Player) {
        // A world sets only a few gates apart, so the nearest come first.
        let mut moved = Vec::from_iter(self.arena.gated.iter().zip(&self.movers));
        let devices = &self.arena.field.wiring.devices;
        moved.retain(|((dynamic, _), mover)| mover.shown != self.start.states(*dynamic));
        moved.sort_by_key(|((_, device), _)| {
            devices[device.index()].label.position.distance(player.position).to_bits()
        });
        self.world = moved.into_iter().fold(self.start.clone(), |world, ((dynamic, _), mover)| {
            world.with(*dynamic, mover.shown).unwrap_or(world)
        });
        self.world = self.step.map_or_else(|| self.world.clone(), |step| self.world.with_box(step));
    }

    fn set_off(&mut self, index: usize, player: &Player) {
        let (field, (dynamic, device), Mover { shown, state, .. }) =
            (self.arena.field, self.arena.gated[index], self.movers[index]);
        let Some((_, wanted)) =
            field.dynamics.dynamic_states(device, &[state]).filter(|(_, states)| *states != 0)
        else {
            return;
        };
        let trips =
            field.dynamics.lifts.iter().filter(|lift| lift.dynamic == dynamic).flat_map(|lift| &lift.trips);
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
        let trail = trail.filter(|_| {
            player.on_ground && self.world.meets_dynamic(dynamic, shown, hull, player.position, down)
        });
        let due = self.now + seconds.max(0.01) * if trail.is_some() { 1.0 } else { AJAR };
        self.movers[index].going = (wanted != shown).then_some((wanted, due));
        if let Some(trail) = trail {
            self.ride = Some(Ride { trail, seconds: [self.now, due] });
        }
    }
}
