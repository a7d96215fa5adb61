//! A puzzle's steps, taken by bodies in its map. Where they come off, the geometry and the wiring agree with the puzzle.

use glam::Vec3;
use waysmith_level::{Control, Level, Link, LinkKind, Need, Place, Routes, WaypointId};
use waysmith_map::Bounds;
use waysmith_physics::Player;
use waysmith_planner::{Action, Step};
use waysmith_puzzle::{LevelPuzzle, PlanMapper, ReplayStep};
use waysmith_sim::{Simulation, SimulationSetup};

use crate::walker::{LONGEST_WAIT, MoveFailure, Walker};

/// A box that is this near to its place at a wall is there.
const IN_PLACE: f32 = 4.0;

/// The players of one game.
pub struct PlanExecutor<'a> {
    level: &'a Level,
    model: &'a LevelPuzzle,
    routes: Routes<'a>,
    director: PlanMapper<'a>,
    round: Simulation<'a>,
    players: Vec<(Player, WaypointId)>,
    /// By the level's boxes: the middle of its underside, and the waypoint from which it is got at.
    boxes: Vec<(Vec3, Option<WaypointId>)>,
    cue: Option<Cue<'a>>,
    /// Spent waiting for a wiring that never rests, as no player would.
    idle_seconds: f32,
}

/// The moment before a press that opens a way for a time. Those who run for it do so at once, so each run begins here.
struct Cue<'a> {
    round: Simulation<'a>,
    presser: usize,
    body: (Player, WaypointId),
    control: &'a Control,
    /// Nobody has run since.
    is_fresh: bool,
}

impl<'a> PlanExecutor<'a> {
    /// The model was read from the level, and that was made from the arena's map.
    pub fn new(arena: &'a SimulationSetup<'a>, level: &'a Level, model: &'a LevelPuzzle) -> Self {
        let (director, round) = (PlanMapper::new(level, model), arena.start(None));
        let places = (0..model.puzzle.players.len()).map(|player| director.place_of(player));
        let players = places.map(|id| (round.player_on(level, id), id)).collect();
        let boxes = level
            .boxes
            .iter()
            .map(|it| (it.label.position - Vec3::Z * it.size.z / 2.0, it.waypoint))
            .collect();
        Self {
            level,
            model,
            routes: Routes::new(level),
            director,
            round,
            players,
            boxes,
            cue: None,
            idle_seconds: 0.0,
        }
    }

    /// The game's time so far. Players take turns.
    pub fn seconds(&self) -> f32 {
        self.round.seconds() - self.idle_seconds
    }

    /// One that the puzzle allows now.
    pub fn take(&mut self, step: Step) -> Result<(), MoveFailure> {
        let is_dash = matches!(step.action, Action::Pass { passage } if self.model.puzzle.passages[passage].dash.is_some());
        if self.director.is_timed() && !is_dash {
            self.cue = None;
            self.settle(step.player)?;
        }
        let (beat, links) = self.director.take(step);
        // Where a trigger is set off, the puzzle has the player step out of it again.
        let is_home = !matches!(step.action, Action::Pass { .. } | Action::Climb { .. })
            || self.director.is_home(step.player);
        self.with(step.player, |walker| {
            walker.ensure(is_home, || "no links lead where the step does".into())
        })?;
        if is_dash { self.dash(step.player, &links) } else { self.travel(step, &links) }?;
        self.act(step, &beat, links.is_empty())?;
        if self.director.is_timed() {
            Ok(())
        } else {
            self.settle(step.player).and_then(|()| self.compare(step.player))
        }
    }

    /// Once the puzzle is won, everyone walks up to the goal.
    pub fn finish(&mut self) -> Result<(), MoveFailure> {
        (0..self.players.len()).try_for_each(|player| {
            let links = self.director.way_to_goal(player);
            self.with(player, |walker| walker.follow(&links))
        })
    }

    fn with(
        &mut self,
        player: usize,
        job: impl FnOnce(&mut Walker<'a, '_>) -> Result<(), MoveFailure>,
    ) -> Result<(), MoveFailure> {
        let (body, at) = &mut self.players[player];
        self.round.switch_player(player, self.model.puzzle.players[player].team, body);
        let mut walker = Walker {
            level: self.level,
            routes: &self.routes,
            round: &mut self.round,
            player: body,
            at: *at,
            hurries: false,
        };
        let result = job(&mut walker);
        *at = walker.at;
        result
    }

    fn settle(&mut self, player: usize) -> Result<(), MoveFailure> {
        self.with(player, |walker| {
            walker.halt();
            walker.round.wait_until(walker.player, LONGEST_WAIT, Simulation::is_at_rest);
            Ok(())
        })?;
        self.idle_seconds += if self.round.is_at_rest() { 0.0 } else { LONGEST_WAIT };
        Ok(())
    }

    /// Every link must be open or shut as the puzzle has it.
    fn compare(&mut self, player: usize) -> Result<(), MoveFailure> {
        let level = self.level;
        let needs = Vec::from_iter(
            level.links.iter().flat_map(|it| &it.needs).filter_map(|need| level.states_needed(need)),
        );
        let differs = self.director.expected().filter(|_| self.round.is_at_rest()).find(|(device, state)| {
            needs.iter().any(|(own, states)| {
                own == device && states.contains(state) && !self.round.has_arrived(*device, states)
            })
        });
        let Some((device, state)) = differs else { return Ok(()) };
        let label = &level.devices[device.index()].label;
        let words = || {
            format!("the {} at {} should be {state:?}", label.class, Place::Position(label.position))
                .to_lowercase()
        };
        self.with(player, |walker| walker.ensure(false, words))
    }

    fn dash(&mut self, player: usize, mut links: &[&Link]) -> Result<(), MoveFailure> {
        let is_at_once =
            self.cue.as_mut().is_some_and(|cue| std::mem::take(&mut cue.is_fresh) && cue.presser == player);
        if let Some(Cue { round, presser, body, control, .. }) = self.cue.as_ref().filter(|_| !is_at_once) {
            let (presser, body, control) = (*presser, *body, *control);
            self.round = round.clone();
            self.with(player, |walker| {
                let open =
                    links.iter().take_while(|link| player != presser && walker.is_met(&link.needs)).count();
                walker.follow(links.split_off(..open).unwrap_or_default()).map(|()| walker.halt())
            })?;
            let now = std::mem::replace(&mut self.players[presser], body);
            self.with(presser, |walker| {
                walker.work(control);
                Ok(())
            })?;
            self.players[presser] = if player == presser { self.players[presser] } else { now };
        }
        self.with(player, |walker| {
            walker.hurries = true;
            walker.follow(links)
        })
    }

    fn travel(&mut self, Step { player, action }: Step, links: &[&'a Link]) -> Result<(), MoveFailure> {
        let load = if let Action::Climb { load, .. } = action { self.director.loose(load) } else { None };
        let Some((index, load)) = links.iter().position(|link| link.kind == LinkKind::Climb).zip(load) else {
            return self.with(player, |walker| walker.follow(links));
        };
        let (climb, (lies, lair)) = (links[index], self.boxes[load]);
        let place = climb
            .needs
            .iter()
            .find_map(|need| if let Need::Box { at, .. } = need { Some(*at) } else { None });
        let place = place.unwrap_or(lies);
        self.boxes[load] = (place, Some(climb.from));
        let step = self.space_of(load);
        self.with(player, |walker| {
            // A box that lies elsewhere in the area is pushed to the wall.
            match lair.filter(|_| lies.distance(place) > IN_PLACE) {
                Some(lair) => walker.go_to([lair]).and_then(|()| walker.go_to([climb.from])),
                None => walker.follow(&links[..index]),
            }?;
            walker.meet(&climb.needs)?;
            let is_up = walker.round.take_climb(walker.player, walker.level, climb, step);
            walker.arrive(climb, is_up).and_then(|()| walker.follow(&links[index + 1..]))
        })
    }

    fn space_of(&self, load: usize) -> Bounds {
        let (size, (underside, _)) = (self.level.boxes[load].size, self.boxes[load]);
        let half = Vec3::splat(size.x.min(size.y).round() / 2.0).with_z(0.0);
        Bounds { min: underside - half, max: underside + half + Vec3::Z * size.z.floor() }
    }

    fn act(
        &mut self,
        Step { player, action }: Step,
        beat: &ReplayStep,
        has_stayed: bool,
    ) -> Result<(), MoveFailure> {
        let puzzle = &self.model.puzzle;
        match (action, beat.carries, beat.puts) {
            (Action::Press { control }, ..) => {
                let name = &puzzle.controls[control].name;
                let Some(control) = self.director.control(name) else {
                    let target = self.level.devices.iter().find(|it| Some(it.label.entity) == name.entity);
                    return self.with(player, |walker| {
                        target.into_iter().for_each(|target| walker.smash(target.label.position));
                        Ok(())
                    });
                };
                let cue = || Cue {
                    round: self.round.clone(),
                    presser: player,
                    body: self.players[player],
                    control,
                    is_fresh: true,
                };
                self.cue = self.director.is_timed().then(cue);
                self.with(player, |walker| {
                    if !(has_stayed && walker.round.retrigger(walker.player, control.device)) {
                        walker.work(control);
                    }
                    Ok(())
                })
            }
            (Action::Take { weapon }, ..) => self.with(player, |walker| {
                let class = &puzzle.weapons[weapon].name.alias;
                let is_here =
                    walker.level.waypoint(walker.at).tags.iter().any(|tag| tag.pickup_class() == Some(class));
                walker.halt();
                walker.ensure(is_here, || format!("no {class} is touched"))
            }),
            (Action::Lift { .. } | Action::Hoist { .. } | Action::Unload { .. }, Some(load), _) => {
                self.handle(player, load, false)
            }
            (Action::Drop { .. } | Action::Load { .. }, _, Some((load, place))) => {
                self.boxes[load] = (place, Some(self.players[player].1));
                self.handle(player, load, true)
            }
            _ => Ok(()),
        }
    }

    /// From the top of a wall, a player must go to the edge to see the box.
    fn handle(&mut self, player: usize, load: usize, puts_down: bool) -> Result<(), MoveFailure> {
        let (space, has_gun) = (self.space_of(load), self.director.has_gravity_gun(player));
        self.with(player, |walker| {
            walker.halt();
            while !walker.round.can_reach_box(walker.player, space, has_gun)
                && walker.round.step_towards(walker.player, space.centre())
            {}
            let is_in_reach = walker.round.can_reach_box(walker.player, space, has_gun);
            walker.round.move_box(walker.player, load, puts_down.then_some(space));
            walker.ensure(is_in_reach, || {
                format!("the box at {} is out of reach", Place::Position(space.centre()))
            })
        })
    }
}
