//! A breadth-first search over the simulation of a row of rooms. The player is steered by keys alone.

use std::collections::{HashSet, VecDeque};

use glam::Vec3;
use waysmith_level::{DeviceId, Mechanism};
use waysmith_map::Bounds;
use waysmith_physics::{Player, UserCommand};
use waysmith_sim::{MapWorld, Simulation, SimulationSetup};

const MAX_STATES: usize = 150;
const LONGEST_WAIT: f32 = 8.0;

/// The places in a map at which there is something to do.
#[derive(Default)]
pub struct Stations {
    /// The y of the line that leads through all doorways.
    pub aisle: f32,
    pub obstacles: Vec<Bounds>,
    pub controls: Vec<Bounds>,
    pub exit: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Walks up to a control, and uses it.
    Use(usize),
    /// The same with the crowbar.
    Hit(usize),
    /// Walks up to an obstacle, and uses it.
    Open(usize),
    Break(usize),
    /// Walks through an obstacle, from whichever side.
    Pass(usize),
    Wait,
    Leave,
}

#[derive(Debug)]
pub enum Outcome {
    Won(#[expect(dead_code, reason = "it is only printed")] Vec<Move>),
    Exhausted,
    /// The same, but a door has moved. The search keeps to the aisle, so a better player may be in time,
    /// or find room beside the leaf.
    ExhaustedAfterDoorMoved,
    CutShort,
}

#[derive(Clone)]
struct Game<'a> {
    simulation: Simulation<'a>,
    player: Player,
    moves: Vec<Move>,
}

pub fn search(map_world: &MapWorld, stations: &Stations) -> Outcome {
    let setup = SimulationSetup::new(map_world);
    let simulation = setup.start(None);
    let player = simulation.world().player_at(Vec3::new(40.0, stations.aisle, 0.1), false);
    let at_controls = (0..stations.controls.len()).flat_map(|it| [Move::Use(it), Move::Hit(it)]);
    let at_obstacles =
        (0..stations.obstacles.len()).flat_map(|it| [Move::Open(it), Move::Break(it), Move::Pass(it)]);
    let moves = Vec::from_iter([Move::Leave, Move::Wait].into_iter().chain(at_obstacles).chain(at_controls));
    let (mut seen, mut open) =
        (HashSet::new(), VecDeque::from([Game { simulation, player, moves: Vec::new() }]));
    let devices = (0..).map(DeviceId).zip(&map_world.entity_io().devices);
    let doors = Vec::from_iter(devices.filter(|(_, it)| matches!(it.mechanism, Mechanism::Door { .. })));
    let mut has_door_moved = false;
    while let Some(game) = open.pop_front() {
        has_door_moved |= doors.iter().any(|(id, door)| {
            game.simulation.is_moving(*id) || game.simulation.state(*id) != Some(door.start)
        });
        for next_move in &moves {
            let mut next = game.clone();
            next.make(*next_move, stations);
            if !next.simulation.fired_exits().is_empty() {
                return Outcome::Won(next.moves);
            }
            if next.simulation.death().is_none() && seen.insert(next.state(stations)) {
                open.push_back(next);
            }
        }
        if seen.len() > MAX_STATES {
            return Outcome::CutShort;
        }
    }
    if has_door_moved { Outcome::ExhaustedAfterDoorMoved } else { Outcome::Exhausted }
}

impl Game<'_> {
    /// Two games count as one if they agree in this.
    fn state(&self, stations: &Stations) -> String {
        let io = self.simulation.entity_io().unwrap();
        let seconds_busy = self.simulation.seconds_to_last_event().ceil();
        // While something is under way, it also matters what set it off and where the player stands.
        let last_move = self.moves.last().filter(|_| !self.simulation.is_at_rest());
        let room = self.room(stations, self.player.position);
        format!("{room} {seconds_busy} {last_move:?} {:?}", io.memories())
    }

    fn room(&self, stations: &Stations, point: Vec3) -> usize {
        stations.obstacles.iter().filter(|obstacle| obstacle.centre().x < point.x).count()
    }

    fn make(&mut self, next: Move, stations: &Stations) {
        self.moves.push(next);
        let beside = |obstacle: usize, offset: f32| {
            let centre = stations.obstacles[obstacle].centre();
            centre + Vec3::X * offset * (self.player.position.x - centre.x).signum()
        };
        let (place, target) = match next {
            Move::Use(it) | Move::Hit(it) => {
                (stations.controls[it].centre() - Vec3::Y * 16.0, stations.controls[it].centre())
            }
            Move::Open(it) | Move::Break(it) => (beside(it, 72.0), stations.obstacles[it].centre()),
            Move::Pass(it) => (beside(it, -96.0), Vec3::ZERO),
            Move::Leave => (stations.exit, Vec3::ZERO),
            Move::Wait => {
                self.simulation.wait_until(&mut self.player, LONGEST_WAIT, Simulation::is_at_rest);
                return;
            }
        };
        if !self.go_to(place, stations) {
            return;
        }
        let view = (target - self.simulation.eye(&self.player)).normalize();
        match next {
            Move::Use(_) | Move::Open(_) => self.simulation.press_use(&self.player, view),
            Move::Hit(_) => self.simulation.shoot(&self.player, view),
            Move::Break(_) => _ = self.simulation.strike(&self.player, view),
            Move::Pass(_) | Move::Wait | Move::Leave => {}
        }
        self.simulation.wait(&mut self.player, 0.1);
    }

    /// Goes by the aisle, so as to touch no other control.
    fn go_to(&mut self, place: Vec3, stations: &Stations) -> bool {
        let corners = [self.player.position.with_y(stations.aisle), place.with_y(stations.aisle), place];
        corners.into_iter().all(|corner| self.walk_to(corner, false) || self.walk_to(corner, true))
    }

    fn walk_to(&mut self, point: Vec3, crouch: bool) -> bool {
        let (mut nearest, mut progressed_at) = (f32::MAX, self.simulation.seconds());
        while self.simulation.seconds() < progressed_at + 0.6 {
            let offset = (point - self.player.position).with_z(0.0);
            if offset.length() < 8.0 {
                return true;
            }
            if offset.length() < nearest - 1.0 {
                (nearest, progressed_at) = (offset.length(), self.simulation.seconds());
            }
            let view = (offset.normalize() * 400.0 - self.player.velocity.with_z(0.0)).normalize();
            self.simulation.tick(
                &mut self.player,
                UserCommand { view, forward: true, crouch, ..UserCommand::default() },
            );
        }
        false
    }
}
