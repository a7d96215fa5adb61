//! A map with time running: the event queue runs, and doors and lifts go where it sends them.
//!
//! This file holds the state and the tick. `movers` follows the devices with their collision, `triggers`
//! tracks who is inside what, `locomotion` takes a player along a level's links, and `interaction` uses,
//! shoots and carries things.

mod interaction;
mod locomotion;
mod movers;
mod triggers;

use waysmith_entity_io::{Activator, IoState, TracedControl};
use waysmith_game::Profile;
use waysmith_level::{DeviceId, DeviceInput, DeviceState};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, DynamicId, Player, UserCommand, World};

use self::movers::{ActiveRide, MoverState};
use self::triggers::Occupant;
use crate::map_world::{MapWorld, breaks_to_weapons, team_state};
use crate::target::{Subject, Target};

/// What all simulations of one map share.
pub struct SimulationSetup<'a> {
    map_world: &'a MapWorld<'a>,
    /// The entity I/O once the map's start-up events have run.
    io_at_start: IoState<'a>,
    /// Each button and trigger, once for each place where it can be and each way to activate it.
    controls: Vec<(Target, &'a TracedControl)>,
    /// The devices that are dynamic entities.
    movers: Vec<(DynamicId, DeviceId)>,
    /// The devices that a weapon can break.
    breakables: Vec<(Bounds, DeviceId)>,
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
        let (mut movers, mut breakables) = (Vec::new(), Vec::new());
        for (id, device) in (0..).map(DeviceId).zip(&io.devices) {
            if let Some(dynamic) = map_world.dynamic_of(id) {
                movers.push((dynamic, id));
            }
            if breaks_to_weapons(io, id) {
                breakables.push((map_world.bounds(device.label.entity as usize), id));
            }
        }
        Self { map_world, io_at_start: IoState::start(&io.devices, &io.wires), controls, movers, breakables }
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
            .map(|(dynamic, device)| {
                MoverState::at_rest(world.states(*dynamic), self.io_at_start.state(*device))
            })
            .collect();
        let io = Some(self.io_at_start.clone());
        Simulation { start_world: world.clone(), world, io, team, movers, ..self.start_frozen() }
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
            occupants: Vec::new(),
            active_player: 0,
            climbed_box: None,
            ride: None,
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
    /// Who is inside which of the setup's controls.
    occupants: Vec<(Occupant, usize)>,
    active_player: usize,
    /// A box that is solid for the duration of a climb.
    climbed_box: Option<Bounds>,
    ride: Option<ActiveRide>,
    now: f32,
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

    /// The state that a device is in or is moving to. `None` in a frozen simulation.
    pub fn state(&self, device: DeviceId) -> Option<DeviceState> {
        self.io.as_ref().map(|io| io.state(device))
    }

    /// Whether nothing moves and the event queue is empty.
    pub fn is_at_rest(&self) -> bool {
        let is_moving = self.is_riding() || self.movers.iter().any(MoverState::is_moving);
        !is_moving && self.io.as_ref().is_none_or(IoState::is_idle)
    }

    /// Makes another player the one who moves.
    pub fn switch_player(&mut self, index: usize, team: Option<u8>, player: &Player) {
        self.active_player = index;
        self.team = team;
        self.start_world = self.setup.start_world(team);
        self.rebuild_world(player);
    }

    /// Ticks with no key pressed until `is_done`, for at most `seconds`. Returns whether it is done.
    pub fn wait_until(&mut self, player: &mut Player, seconds: f32, is_done: impl Fn(&Self) -> bool) -> bool {
        let end = self.now + seconds;
        while !is_done(self) && self.now < end {
            self.tick(player, UserCommand::default());
        }
        is_done(self)
    }

    /// Ticks with no key pressed for `seconds`.
    pub fn wait(&mut self, player: &mut Player, seconds: f32) {
        self.wait_until(player, seconds, |_| false);
    }

    /// Advances the player, the event queue, the triggers and the movers by one server frame.
    pub fn tick(&mut self, player: &mut Player, command: UserCommand) {
        let seconds = self.world.profile.server.tick_seconds;
        self.now += seconds;
        if self.is_riding() {
            self.carry(player);
        } else {
            self.world.tick(player, command);
        }
        if let Some(io) = &mut self.io {
            io.run(seconds);
            self.touch_triggers(player);
            self.update_movers(player);
        }
    }

    fn send(&mut self, device: DeviceId, input: DeviceInput, player: &Player) {
        if let Some(io) = &mut self.io {
            io.send(device, input, Activator { position: Some(player.position), team: self.team });
        }
    }
}
