//! A map with time running: the event queue runs, and doors and lifts go where it sends them.
//!
//! This file holds the state and the tick. `movers` follows the devices with their collision, `triggers`
//! tracks who is inside what, `locomotion` and `boarding` take a player along a level's links, and `interaction` uses,
//! shoots and carries things. `survival` applies hazards and pickups to each player's `vitals`.

mod boarding;
mod interaction;
mod locomotion;
mod movers;
mod outputs;
mod speed_mods;
mod survival;
mod triggers;
mod vitals;

use glam::Vec3;
use waysmith_entity_io::{Activator, IoState, TracedControl};
use waysmith_game::Profile;
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Mechanism, RoundEvent};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, Player, UserCommand, World};

pub use self::boarding::PlaceAboard;
pub use self::interaction::USE_RADIUS;
use self::movers::{Mover, MoverState};
use self::outputs::Arrival;
use self::survival::Supply;
use self::triggers::Occupant;
pub use self::vitals::{Harm, Vitals};
use crate::map_world::{MapWorld, breaks_to_weapons, team_state};
use crate::target::{Subject, Target};

/// What all simulations of one map share.
pub struct SimulationSetup<'a> {
    map_world: &'a MapWorld<'a>,
    /// The entity I/O once the map's start-up events have run.
    io_at_start: IoState<'a>,
    /// Each button and trigger, once for each place where it can be and each way to activate it.
    controls: Vec<(Target, &'a TracedControl)>,
    /// In the order of their devices.
    movers: Vec<Mover>,
    supplies: Vec<Supply>,
    /// The devices that a weapon can break.
    breakables: Vec<(Bounds, DeviceId)>,
    /// The devices that teleport or harm the player.
    acting_devices: Vec<DeviceId>,
    speed_mods: Vec<DeviceId>,
}

impl<'a> SimulationSetup<'a> {
    /// Plays the map's start-up events.
    pub fn new(map_world: &'a MapWorld<'a>) -> Self {
        let io = map_world.entity_io();
        let mut controls = Vec::new();
        for target in Target::all(map_world, None) {
            match target.subject {
                Subject::Button(index) => controls.push((target, &io.buttons[index as usize])),
                Subject::Trigger(index) => controls.push((target, &io.triggers[index as usize])),
                Subject::Box(_) | Subject::HealthCharger | Subject::ArmorCharger | Subject::Place(_) => {}
            }
        }
        let mut breakables = Vec::new();
        for (id, device) in (0..).map(DeviceId).zip(&io.devices) {
            if breaks_to_weapons(io, id) {
                breakables.push((map_world.bounds(device.label.entity as usize), id));
            }
        }
        let acts = |id: &DeviceId| io.devices[id.index()].mechanism.acts_on_player();
        Self {
            map_world,
            io_at_start: IoState::start(&io.devices, &io.wires),
            controls,
            movers: Mover::all(map_world),
            supplies: Supply::all(map_world),
            speed_mods: (0..io.devices.len() as u32)
                .map(DeviceId)
                .filter(|id| io.devices[id.index()].mechanism == Mechanism::SpeedMod)
                .collect(),
            acting_devices: (0..io.devices.len() as u32).map(DeviceId).filter(acts).collect(),
            breakables,
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.map_world.world().profile
    }

    /// Starts a simulation of the map as a player of `team` finds it.
    pub fn start(&'a self, team: Option<u8>) -> Simulation<'a> {
        let world = self.start_world(team);
        let movers = self
            .movers
            .iter()
            .map(|mover| {
                MoverState::at_start(self.map_world, mover, world.states(mover.dynamic), &self.io_at_start)
            })
            .collect();
        let io = Some(self.io_at_start.clone());
        let mut input_times = vec![None; self.io_at_start.memories().len()];
        for device in self.io_at_start.unmodelled_triggered() {
            input_times[device.index()] = Some(InputTimes { first: 0.0, last: 0.0 });
        }
        let mut simulation = Simulation {
            start_world: world.clone(),
            world,
            io,
            team,
            movers,
            input_times,
            ..self.start_frozen()
        };
        if simulation.movers.iter().any(MoverState::is_moving) {
            simulation.rebuild_world();
        }
        simulation
    }

    /// Starts a simulation without entity I/O. Nothing moves, and whatever only obstructs is out of the way.
    pub fn start_frozen(&'a self) -> Simulation<'a> {
        let world = self.map_world.world();
        Simulation {
            setup: self,
            start_world: world.clone(),
            world: world.clone(),
            io: None,
            team: None,
            movers: Vec::new(),
            restless_movers: None,
            occupants: Vec::new(),
            box_contacts: self.first_box_contacts(),
            carried_boxes: Vec::new(),
            active_player: 0,
            climbed_box: None,
            carrier: None,
            vitals: vec![Vitals::fresh(&world.profile, true)],
            starts_with_suit: true,
            taken_supplies: Vec::new(),
            input_times: Vec::new(),
            fired_exits: Vec::new(),
            weapon_used_at: None,

            arrival: None,
            sent_by: None,
            refires: Vec::new(),
            spent_pushes: 0,
            lingers: false,
            now: 0.0,
        }
    }

    fn start_world(&self, team: Option<u8>) -> World {
        let start = self.map_world.world().based_on(BaseStates::Start);
        team.and_then(team_state).and_then(|(dynamic, states)| start.with(dynamic, states)).unwrap_or(start)
    }
}

/// A map at one moment of play. The caller owns the players. One of them moves at a time, while the others
/// stand still, keep their triggers pressed, and block nobody.
#[derive(Clone)]
pub struct Simulation<'a> {
    setup: &'a SimulationSetup<'a>,
    /// The collision at the start of the map, for the active player's team.
    start_world: World,
    world: World,
    /// `None` in a frozen simulation.
    io: Option<IoState<'a>>,
    team: Option<u8>,
    /// Parallel to the setup's movers.
    movers: Vec<MoverState>,
    /// The indices of the movers that have not come to rest. `None` after an input, which may have started any.
    restless_movers: Option<Vec<usize>>,
    /// Who is inside which of the setup's controls.
    occupants: Vec<(Occupant, usize)>,
    /// Which box lies where which of the setup's controls is, or may come to be.
    box_contacts: Vec<(usize, usize)>,
    /// Each player who carries a box, with that box.
    carried_boxes: Vec<(usize, usize)>,
    active_player: usize,
    /// A box that is solid for the duration of a climb.
    climbed_box: Option<Bounds>,
    /// The index of the mover that carries the active player.
    carrier: Option<usize>,
    /// By player.
    vitals: Vec<Vitals>,
    starts_with_suit: bool,
    /// Indices into the setup's supplies.
    taken_supplies: Vec<usize>,
    /// By device.
    input_times: Vec<Option<InputTimes>>,
    fired_exits: Vec<FiredExit>,
    weapon_used_at: Option<f32>,
    arrival: Option<Arrival>,
    /// The device that has teleported the active player, until the player has taken note of that.
    sent_by: Option<DeviceId>,
    /// When each trigger that has a player in it fires again.
    refires: Vec<(DeviceId, f32)>,
    /// The pushes that act once, and that any player has used up.
    spent_pushes: u64,
    /// A player who runs into a trigger waits in it for the map to come to rest.
    lingers: bool,
    now: f32,
}

/// When an exit fired, and where the active player was.
#[derive(Clone, Copy)]
pub struct FiredExit {
    pub device: DeviceId,
    pub seconds: f32,
    pub feet: Vec3,
}

/// When a device first and last got an input, in seconds of the simulation.
#[derive(Clone, Copy)]
pub struct InputTimes {
    pub first: f32,
    pub last: f32,
}

impl Simulation<'_> {
    /// The collision as it is at this moment.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The game time since the simulation began.
    pub fn seconds(&self) -> f32 {
        self.now
    }

    /// Whether the entity with this index is a door that is closed, and not about to open.
    pub fn is_closed(&self, entity: usize) -> bool {
        let device = self.setup.map_world.entity_io().device_of(entity);
        device.and_then(|device| self.state(device)) == Some(DeviceState::Closed)
    }

    /// Whether the entity with this index is a door or a button that is locked.
    pub fn is_locked(&self, entity: usize) -> bool {
        let device = self.setup.map_world.entity_io().device_of(entity);
        device.zip(self.io.as_ref()).is_some_and(|(device, io)| io.memories()[device.index()].locked)
    }

    /// `None` in a frozen simulation.
    pub fn entity_io(&self) -> Option<&IoState<'_>> {
        self.io.as_ref()
    }

    /// The state that a device is in or is moving to. `None` in a frozen simulation.
    pub fn state(&self, device: DeviceId) -> Option<DeviceState> {
        self.io.as_ref().map(|io| io.state(device))
    }

    /// `None` for a device that has got no input since the start-up events.
    pub fn input_times(&self, device: DeviceId) -> Option<InputTimes> {
        *self.input_times.get(device.index())?
    }

    /// When a player last struck, shot or lifted something.
    pub fn weapon_used_at(&self) -> Option<f32> {
        self.weapon_used_at
    }

    /// The exits that have fired while all players were alive, in that order.
    pub fn fired_exits(&self) -> &[FiredExit] {
        &self.fired_exits
    }

    pub fn has_fired(&self, exit: DeviceId) -> bool {
        self.fired_exits.iter().any(|it| it.device == exit)
    }

    /// The seconds until the last event that is queued now.
    pub fn seconds_to_last_event(&self) -> f32 {
        self.io.as_ref().map_or(0.0, IoState::seconds_to_last_event)
    }

    /// Whether nothing moves and the event queue is empty.
    pub fn is_at_rest(&self) -> bool {
        let is_moving = !self.has_deadline() && self.movers.iter().any(MoverState::is_moving);
        !self.is_riding() && !is_moving && self.io.as_ref().is_none_or(IoState::is_idle)
    }

    /// Has players wait for no event that takes at least `delay` seconds. Infinity undoes that.
    pub fn hurry_before(&mut self, delay: f32) {
        if let Some(io) = &mut self.io {
            io.hurry_before(delay);
        }
    }

    pub fn has_deadline(&self) -> bool {
        self.io.as_ref().is_some_and(IoState::has_deadline)
    }

    /// Has players stay in each trigger that they run into, until it has done all that it does.
    pub fn linger_in_triggers(&mut self) {
        self.lingers = true;
    }

    /// Makes another player the one who moves.
    pub fn switch_player(&mut self, index: usize, team: Option<u8>) {
        if index != self.active_player {
            self.vitals[self.active_player].stand_still();
            self.carrier = None;
        }
        if index >= self.vitals.len() {
            self.vitals.resize(index + 1, Vitals::fresh(&self.world.profile, self.starts_with_suit));
        }
        self.active_player = index;
        self.team = team;
        self.start_world = self.setup.start_world(team);
        self.rebuild_world();
    }

    /// Ticks with no key pressed until `is_done` or a player dies, for at most `seconds`. Returns whether it is done.
    pub fn wait_until(&mut self, player: &mut Player, seconds: f32, is_done: impl Fn(&Self) -> bool) -> bool {
        let end = self.now + seconds;
        while !is_done(self) && self.now < end && self.death().is_none() {
            self.tick(player, UserCommand::default());
        }
        is_done(self)
    }

    /// Ticks with no key pressed for `seconds`.
    pub fn wait(&mut self, player: &mut Player, seconds: f32) {
        self.wait_until(player, seconds, |_| false);
    }

    /// Fires the outputs of a moment of the round, and lets their effects take their course with nobody in the map.
    pub fn play_event(&mut self, event: &RoundEvent) {
        let tick = self.world.profile.server.tick_seconds;
        let mut absent = self.world.player_at(Bounds::WORLD.max, false);
        for (entity, output) in &event.outputs {
            if let Some(io) = &mut self.io {
                io.fire_output(*entity, output);
            }
            for _ in 0..(RoundEvent::SECONDS_PER_OUTPUT / tick) as u32 {
                self.run_events(tick, absent.position);
                self.update_movers(&mut absent);
            }
        }
    }

    /// Advances the player, the event queue, the triggers and the movers by one server frame.
    pub fn tick(&mut self, player: &mut Player, command: UserCommand) {
        let seconds = self.world.profile.server.tick_seconds;
        let command = UserCommand { sprint: command.sprint && self.vitals().can_sprint(), ..command };
        self.now += seconds;
        let before = *player;
        if !self.is_held_by_mover() {
            player.spent_pushes |= self.spent_pushes;
            self.world.tick(player, command);
            self.spent_pushes = player.spent_pushes;
        }
        if self.io.is_some() {
            self.run_events(seconds, player.position);
            self.modify_speed(player);
            self.touch_triggers(&before, player);
            self.act_on_player(&before, player);
            self.update_movers(player);
            self.update_vitals(player, command);
        }
    }

    fn run_events(&mut self, seconds: f32, feet: Vec3) {
        let (now, is_alive) = (self.now, self.death().is_none());
        let Some(io) = &mut self.io else { return };
        let mut receivers = Vec::new();
        io.run_observed(seconds, |device| receivers.push(device));
        for device in receivers {
            self.restless_movers = None;
            self.input_times[device.index()].get_or_insert(InputTimes { first: now, last: now }).last = now;
            let is_exit =
                self.setup.map_world.entity_io().devices[device.index()].mechanism == Mechanism::Exit;
            if is_exit
                && is_alive
                && io.memories()[device.index()].value != 0.0
                && self.fired_exits.iter().all(|it| it.device != device)
            {
                self.fired_exits.push(FiredExit { device, seconds: now, feet });
            }
        }
    }

    fn send(&mut self, device: DeviceId, input: DeviceInput, player: &Player) {
        if let Some(io) = &mut self.io {
            io.send(device, input, Activator { position: Some(player.position), team: self.team });
        }
    }
}
