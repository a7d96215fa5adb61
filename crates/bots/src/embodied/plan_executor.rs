//! Carrying out a puzzle's steps with simulated players in the real map. If they all work, the map's geometry
//! and entity I/O agree with the puzzle that was extracted from it.

use glam::Vec3;
use waysmith_level::{Control, DeviceId, Level, Link, Need, Place, Routes, WaypointId};
use waysmith_map::Bounds;
use waysmith_physics::Player;
use waysmith_planner::{Action, Step};
use waysmith_puzzle::{LevelPuzzle, PlanMapper, ReplayStep, RoutedPress, describe_entity};
use waysmith_sim::{Simulation, SimulationSetup};

use super::failure::MoveFailure;
use super::walker::{TakenLink, Walker};

/// A box that is this near to its place at a wall need not be pushed there.
const IN_PLACE: f32 = 4.0;

/// The simulated players of one game, and the state of their map.
pub struct PlanExecutor<'a> {
    level: &'a Level,
    model: &'a LevelPuzzle,
    routes: Routes<'a>,
    mapper: PlanMapper<'a>,
    simulation: Simulation<'a>,
    players: Vec<(Player, WaypointId)>,
    /// For each box of the level, the middle of its underside and the waypoint from which it is reached.
    boxes: Vec<(Vec3, Option<WaypointId>)>,
    checkpoint: Option<PressCheckpoint<'a>>,
    /// The time spent waiting for an event queue that never empties, which no real player would do.
    idle_seconds: f32,
    taken: Vec<TakenLink<'a>>,
}

/// A checkpoint just before a press that opens a door for a limited time. Real players would all run for the
/// door at once, but these move one at a time, so each run is replayed from here.
struct PressCheckpoint<'a> {
    simulation: Simulation<'a>,
    presser: usize,
    presser_state: (Player, WaypointId),
    control: &'a Control,
    /// Nobody has run since the press, so the presser can go on without a replay.
    is_fresh: bool,
}

impl<'a> PlanExecutor<'a> {
    /// `model` must come from `level`, and that from the map of `setup`.
    pub fn new(setup: &'a SimulationSetup<'a>, level: &'a Level, model: &'a LevelPuzzle) -> Self {
        let mapper = PlanMapper::new(level, model);
        let simulation = setup.start(None);
        let places = (0..model.puzzle.players.len()).map(|player| mapper.waypoint_of(player));
        let players = places.map(|id| (simulation.player_on(level, id), id)).collect();
        let boxes = level
            .boxes
            .iter()
            .map(|it| (it.label.position - Vec3::Z * it.size.z / 2.0, it.waypoint))
            .collect();
        Self {
            level,
            model,
            routes: Routes::new(level),
            mapper,
            simulation,
            players,
            boxes,
            checkpoint: None,
            idle_seconds: 0.0,
            taken: Vec::new(),
        }
    }

    /// For setting how the players begin and behave.
    pub fn simulation_mut(&mut self) -> &mut Simulation<'a> {
        &mut self.simulation
    }

    pub fn simulation(&self) -> &Simulation<'a> {
        &self.simulation
    }

    /// The links that the players have taken so far, in order.
    pub fn taken_links(&self) -> &[TakenLink<'a>] {
        &self.taken
    }

    /// The game time so far. Players move one at a time, so their times add up.
    pub fn seconds(&self) -> f32 {
        self.simulation.seconds() - self.idle_seconds
    }

    /// Carries out a step, and checks that it leaves the devices as the puzzle expects them.
    pub fn take(&mut self, step: Step) -> Result<(), MoveFailure> {
        self.perform(step)?;
        if self.mapper.is_window_open() {
            return Ok(());
        }
        self.check_devices(step.player)
    }

    /// Carries out a step, which the puzzle must allow at this point.
    pub fn perform(&mut self, step: Step) -> Result<(), MoveFailure> {
        let is_timed_run = matches!(step.action, Action::Pass { passage } if self.model.puzzle.passages[passage].timed_run.is_some());
        if self.mapper.is_window_open() && !is_timed_run {
            self.checkpoint = None;
            self.settle(step.player);
        }
        let mut lead_up = self.mapper.apply_lead_up(step);
        let (mapped, links) = self.mapper.apply(step);
        // After a trigger has fired, the puzzle has the player step out of it again.
        let has_arrived = !matches!(step.action, Action::Pass { .. } | Action::Climb { .. })
            || self.mapper.is_in_own_region(step.player);
        self.with_walker(step.player, |walker| {
            walker.ensure(has_arrived, || "no links lead where the step does".into())
        })?;
        if !is_timed_run && self.mapper.is_window_open() {
            self.with_walker(step.player, |walker| walker.prepare());
        }
        if let Action::Press { control } = step.action
            && let Some(control) = self.mapper.control(&self.model.puzzle.controls[control].name)
            && !lead_up.is_empty()
        {
            lead_up.push(RoutedPress { player: step.player, control, route: links });
            self.race(lead_up)?;
        } else if is_timed_run {
            self.timed_run(step.player, &links)?;
        } else {
            self.travel(step, &links)?;
            self.act(step, &mapped, links.is_empty())?;
        }
        if !self.mapper.is_window_open() {
            self.settle(step.player);
        }
        self.with_walker(step.player, |walker| walker.ensure(true, String::new))
    }

    /// Once the puzzle is won, everyone walks up to the goal.
    pub fn finish(&mut self) -> Result<(), MoveFailure> {
        for player in 0..self.players.len() {
            let links = self.mapper.route_to_goal(player);
            self.with_walker(player, |walker| {
                walker.follow(&links)?;
                walker.stop();
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Takes some of the level's boxes out of the map, and lets the time run out on whatever is open for a while.
    /// `player` is the one who moved last.
    pub fn come_to_rest(&mut self, player: usize, lost_boxes: &[usize]) -> Result<(), MoveFailure> {
        for &box_id in lost_boxes {
            self.boxes[box_id].1 = None;
            self.simulation.move_box(&self.players[player].0, box_id, None);
        }
        self.settle(player);
        self.with_walker(player, |walker| walker.ensure(true, String::new))
    }

    /// Where each player's feet are, and the waypoint that they were last at.
    pub fn places(&self) -> impl Iterator<Item = (Vec3, WaypointId)> {
        self.players.iter().map(|(player, at)| (player.position, *at))
    }

    /// The waypoint from which one of the level's boxes is reached, or at which its carrier is.
    pub fn waypoint_of_box(&self, box_id: usize) -> Option<WaypointId> {
        let carrier = self
            .players
            .iter()
            .enumerate()
            .find(|(player, _)| self.mapper.box_carried_by(*player) == Some(box_id));
        carrier.map(|(_, (_, at))| *at).or(self.boxes[box_id].1)
    }

    /// Waits for an exit to fire, as one that is fired by an input may take its time. One in mid-air takes a leap.
    pub fn wait_for_exit(&mut self, exit: DeviceId) -> Result<(), MoveFailure> {
        let label = &self.level.devices[exit.index()].label;
        self.with_walker(self.players.len() - 1, |walker| {
            let has_fired = walker.wait_for(|simulation| simulation.has_fired(exit))
                || walker.leap_into(exit, label.position);
            walker.ensure(has_fired, || format!("{} does not fire", describe_entity(label)))
        })
    }

    /// Makes `player` the one who moves, and runs `job` for it.
    fn with_walker<T>(&mut self, player: usize, job: impl FnOnce(&mut Walker<'a, '_>) -> T) -> T {
        let (state, at) = &mut self.players[player];
        self.simulation.switch_player(player, self.model.puzzle.players[player].team);
        let mut walker = Walker::new(self.level, &self.routes, &mut self.simulation, state, *at);
        let result = job(&mut walker);
        *at = walker.at;
        self.taken.append(&mut walker.taken);
        result
    }

    /// Stops, and waits for the map to come to rest, unless waiting costs health or air.
    fn settle(&mut self, player: usize) {
        let before = self.simulation.seconds();
        self.with_walker(player, |walker| {
            if !walker.simulation.vitals().is_exposed() {
                walker.stop();
                walker.wait_in_safety();
            }
        });
        if !self.simulation.is_at_rest() {
            self.idle_seconds += self.simulation.seconds() - before;
        }
    }

    /// Checks that each device that a link needs is in the state that the puzzle expects.
    fn check_devices(&mut self, player: usize) -> Result<(), MoveFailure> {
        if !self.simulation.is_at_rest() {
            return Ok(());
        }
        let level = self.level;
        let needs = Vec::from_iter(
            level.links.iter().flat_map(|it| &it.needs).filter_map(|need| level.states_needed(need)),
        );
        let differs = self.mapper.expected_states().find(|(device, state)| {
            needs.iter().any(|(own, states)| {
                own == device && states.contains(state) && !self.simulation.has_arrived(*device, states)
            })
        });
        let Some((device, state)) = differs else { return Ok(()) };
        let label = &level.devices[device.index()].label;
        let words = || {
            format!("the {} at {} should be {state:?}", label.class, Place::Position(label.position))
                .to_lowercase()
        };
        self.with_walker(player, |walker| walker.ensure(false, words))
    }

    /// Runs through a timed door. Unless the player has just pressed the button itself, the simulation is rewound,
    /// the player gets as near as it can, and the press is repeated.
    fn timed_run(&mut self, player: usize, mut links: &[&'a Link]) -> Result<(), MoveFailure> {
        let mut can_go_on = false;
        if let Some(checkpoint) = &mut self.checkpoint {
            can_go_on = checkpoint.is_fresh && checkpoint.presser == player;
            checkpoint.is_fresh = false;
        }
        if !can_go_on && let Some(checkpoint) = &self.checkpoint {
            let PressCheckpoint { presser, presser_state, control, .. } = *checkpoint;
            self.simulation = checkpoint.simulation.clone();
            self.with_walker(player, |walker| {
                let open =
                    links.iter().take_while(|link| player != presser && walker.is_met(&link.needs)).count();
                walker.follow(links.split_off(..open).unwrap_or_default())?;
                walker.stop();
                Ok(())
            })?;
            let now = std::mem::replace(&mut self.players[presser], presser_state);
            self.with_walker(presser, |walker| walker.activate(control));
            if player != presser {
                self.players[presser] = now;
            }
        }
        self.with_walker(player, |walker| {
            walker.is_racing = true;
            walker.follow(links)
        })
    }

    /// Makes presses as quickly after one another as can be. Partners take their places first.
    fn race(&mut self, mut presses: Vec<RoutedPress<'a>>) -> Result<(), MoveFailure> {
        let mut ready = Vec::new();
        if presses.iter().any(|press| press.player != presses[0].player) {
            for RoutedPress { player, route, .. } in &mut presses {
                if !ready.contains(player) {
                    ready.push(*player);
                    self.with_walker(*player, |walker| walker.follow(&std::mem::take(route)))?;
                    self.settle(*player);
                }
            }
        }
        self.with_walker(presses[presses.len() - 1].player, |walker| walker.prepare());
        for (index, RoutedPress { player, control, route }) in presses.iter().enumerate() {
            self.with_walker(*player, |walker| {
                walker.is_racing = index > 0;
                walker.follow(route)?;
                walker.set_off(control, route.is_empty());
                Ok(())
            })?;
        }
        Ok(())
    }

    fn travel(&mut self, Step { player, action }: Step, links: &[&'a Link]) -> Result<(), MoveFailure> {
        let box_id =
            if let Action::Climb { box_id, .. } = action { self.mapper.level_box(box_id) } else { None };
        let Some((index, box_id)) = links.iter().position(|link| link.takes_box()).zip(box_id) else {
            return self.with_walker(player, |walker| walker.follow(links));
        };
        let climb = links[index];
        let (box_position, box_waypoint) = self.boxes[box_id];
        let place = climb
            .needs
            .iter()
            .find_map(|need| if let Need::Box { at, .. } = need { Some(*at) } else { None });
        let place = place.unwrap_or(box_position);
        self.boxes[box_id] = (place, Some(climb.from));
        let step = self.space_of(box_id);
        self.with_walker(player, |walker| {
            // A box that lies elsewhere in the area is pushed to the wall.
            if let Some(box_waypoint) = box_waypoint
                && box_position.distance(place) > IN_PLACE
            {
                walker.go_to([box_waypoint])?;
                walker.pushed_box = Some(box_id);
                walker.go_to([climb.from])?;
                walker.pushed_box = None;
            } else {
                walker.follow(&links[..index])?;
            }
            walker.satisfy(climb)?;
            let is_up = walker.simulation.take_climb(walker.player, walker.level, climb, step);
            walker.arrive(climb, is_up)?;
            walker.follow(&links[index + 1..])
        })
    }

    fn space_of(&self, box_id: usize) -> Bounds {
        let size = self.level.boxes[box_id].size;
        let (underside, _) = self.boxes[box_id];
        let half = Vec3::splat(size.x.min(size.y).round() / 2.0).with_z(0.0);
        Bounds { min: underside - half, max: underside + half + Vec3::Z * size.z.floor() }
    }

    /// Does what the step does once the player has got to its place.
    fn act(
        &mut self,
        Step { player, action }: Step,
        mapped: &ReplayStep,
        has_stayed: bool,
    ) -> Result<(), MoveFailure> {
        let puzzle = &self.model.puzzle;
        match action {
            Action::Press { control } => {
                let name = &puzzle.controls[control].name;
                let Some(control) = self.mapper.control(name) else {
                    let target =
                        self.level.devices.iter().position(|it| Some(it.label.entity) == name.entity);
                    self.with_walker(player, |walker| {
                        if let Some(target) = target {
                            walker.break_down(DeviceId(target as u32));
                        }
                    });
                    return Ok(());
                };
                let checkpoint = || PressCheckpoint {
                    simulation: self.simulation.clone(),
                    presser: player,
                    presser_state: self.players[player],
                    control,
                    is_fresh: true,
                };
                self.checkpoint = self.mapper.is_window_open().then(checkpoint);
                self.with_walker(player, |walker| walker.set_off(control, has_stayed));
                Ok(())
            }
            Action::Take { weapon } => self.with_walker(player, |walker| {
                let class = &puzzle.weapons[weapon].name.alias;
                let is_here =
                    walker.level.waypoint(walker.at).tags.iter().any(|tag| tag.pickup_class() == Some(class));
                walker.stop();
                walker.ensure(is_here, || format!("no {class} is touched"))
            }),
            Action::Lift { .. } | Action::Hoist { .. } | Action::Unload { .. } => {
                let Some(box_id) = mapped.carries else { return Ok(()) };
                self.handle_box(player, box_id, false)
            }
            Action::Drop { .. } | Action::Load { .. } => {
                let Some((box_id, place)) = mapped.puts else { return Ok(()) };
                self.boxes[box_id] = (place, Some(self.players[player].1));
                if let Action::Load { plate, .. } = action
                    && let Some(plate) = self.mapper.control(&puzzle.plates[plate].name)
                    && !self
                        .level
                        .wires
                        .iter()
                        .any(|wire| wire.from == plate.device && wire.output == "onendtouch")
                {
                    self.boxes[box_id].0.z += self.simulation.rise_into(plate.device, self.space_of(box_id));
                }
                self.handle_box(player, box_id, true)
            }
            Action::Pass { .. } | Action::Climb { .. } => Ok(()),
        }
    }

    /// Picks up a box or puts it down. From the top of a wall, a player must go to the edge to see it.
    fn handle_box(&mut self, player: usize, box_id: usize, puts_down: bool) -> Result<(), MoveFailure> {
        let space = self.space_of(box_id);
        let has_gun = self.mapper.has_gravity_gun(player);
        self.with_walker(player, |walker| {
            walker.stop();
            while !walker.simulation.can_reach_box(walker.player, space, has_gun)
                && walker.simulation.step_towards(walker.player, space.centre())
            {}
            let is_in_reach = walker.wait_for(|simulation| simulation.has_box(box_id))
                && walker.simulation.can_reach_box(walker.player, space, has_gun);
            if puts_down {
                walker.simulation.move_box(walker.player, box_id, Some(space));
            } else {
                walker.simulation.carry_box(walker.player, box_id);
            }
            walker.ensure(is_in_reach, || {
                format!("the box at {} is out of reach", Place::Position(space.centre()))
            })
        })
    }
}
