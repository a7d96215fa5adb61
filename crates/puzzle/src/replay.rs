//! A plan put back into its level: who walks where, and what moves. It is for showing, and proves nothing.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;
use waysmith_level::{Control, DeviceId, Level, Link, LinkKind, Need, Routes, State, Tag, WaypointId};

use crate::extract::{leaders, state_in};
use crate::{Action, Game, Model, Name, RegionId, Step, tell};

/// In map units: a way on which something must be helped along is taken only if there is no other.
const PRICE_OF_A_NEED: f32 = 1e4;

/// The steps of a plan, as they are seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Replay {
    /// Each player's feet at the start.
    pub starts: Vec<Vec3>,
    /// One for each step.
    pub beats: Vec<Beat>,
}

/// One player goes somewhere, and then something changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Beat {
    /// The step in words.
    pub words: String,
    /// An index into the starts.
    pub player: usize,
    /// The way that it goes.
    pub legs: Vec<Leg>,
    /// The devices that are in another state afterwards.
    pub states: Vec<(DeviceId, State)>,
    /// The index of the level's box that the player holds afterwards.
    pub carries: Option<usize>,
    /// A box that comes to lie somewhere, with the middle of its underside.
    pub puts: Option<(usize, Vec3)>,
}

/// One link of a way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leg {
    /// Where it ends.
    pub to: Vec3,
    /// The move.
    pub kind: LinkKind,
    /// What gives way or carries the player meanwhile, such as a door that opens for a time.
    pub states: Vec<(DeviceId, State)>,
}

struct Stage<'a> {
    level: &'a Level,
    model: &'a Model,
    routes: Routes<'a>,
    leaders: BTreeMap<DeviceId, DeviceId>,
    /// By the puzzle's variables.
    devices: Vec<Option<DeviceId>>,
    game: Game,
    /// By player.
    places: Vec<WaypointId>,
    /// By the level's boxes, the waypoint from which each is picked up.
    boxes: Vec<Option<WaypointId>>,
    /// By device, as they are shown.
    states: Vec<State>,
}

impl Replay {
    /// `model` was read from `level`, and the steps are those of its puzzle.
    pub fn of(level: &Level, model: &Model, steps: &[Step]) -> Self {
        let device = |name: &Name| level.devices.iter().position(|it| Some(it.label.entity) == name.entity);
        let mut stage = Stage {
            level,
            model,
            routes: Routes::new(level),
            leaders: leaders(level),
            devices: model
                .puzzle
                .variables
                .iter()
                .map(|it| Some(DeviceId(device(&it.name)? as u32)))
                .collect(),
            game: Game::new(&model.puzzle),
            places: model.starts.iter().map(|start| WaypointId(*start as u32)).collect(),
            boxes: level.boxes.iter().map(|loose| loose.waypoint).collect(),
            states: level.devices.iter().map(|device| device.start).collect(),
        };
        let starts = stage.places.iter().map(|start| level.waypoint(*start).position).collect();
        let told = steps.iter().zip(tell(&model.puzzle, steps));
        Self { starts, beats: told.map(|(step, words)| Beat { words, ..stage.take(*step) }).collect() }
    }
}

impl<'a> Stage<'a> {
    fn take(&mut self, step: Step) -> Beat {
        let Step { player, action } = step;
        let way = self.way(player, action);
        self.places[player] = way.last().map_or(self.places[player], |link| link.to);
        let legs = way.iter().map(|link| self.leg(link)).collect();
        self.game.take(step);
        let puts = self.put(action, self.places[player], &way);
        let carries = self.game.load_of(player).and_then(|load| self.loose(load));
        Beat { words: String::new(), player, legs, states: self.changes(action), carries, puts }
    }

    /// The index in the level of one of the puzzle's boxes.
    fn loose(&self, load: usize) -> Option<usize> {
        self.level
            .boxes
            .iter()
            .position(|it| Some(it.label.entity) == self.model.puzzle.boxes[load].name.entity)
    }

    fn within(&self, region: RegionId) -> impl Iterator<Item = WaypointId> {
        self.routes.ids().filter(move |id| self.model.homes[id.index()] == Some(region))
    }

    fn control(&self, name: &Name) -> Option<&'a Control> {
        self.level.buttons.iter().chain(&self.level.triggers).find(|it| Some(it.label.entity) == name.entity)
    }

    /// The climbs that begin in a region and work with a box, each with the place for that.
    fn climbs(&self, region: RegionId, loose: Option<usize>) -> Vec<(&'a Link, Vec3)> {
        let place = |need: &Need| match need {
            Need::Box { boxes, at } if loose.is_none_or(|it| boxes.contains(&(it as u32))) => Some(*at),
            _ => None,
        };
        let links = self.within(region).flat_map(|id| self.routes.from(id));
        links.filter_map(|link| Some((*link, link.needs.iter().find_map(place)?))).collect()
    }

    /// The waypoints at which an action can end.
    fn ends(&self, action: Action, region: RegionId) -> Vec<WaypointId> {
        let puzzle = &self.model.puzzle;
        let of_control = |name: &Name| self.control(name).map(|it| it.waypoints.clone()).unwrap_or_default();
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                self.within(puzzle.passages[passage].to).collect()
            }
            Action::Take { weapon } => {
                let is_it = |tag: &Tag| tag.pickup_class() == Some(&puzzle.weapons[weapon].name.alias);
                self.within(region).filter(|id| self.level.waypoint(*id).tags.iter().any(is_it)).collect()
            }
            Action::Lift { load } => Vec::from_iter(self.loose(load).and_then(|loose| self.boxes[loose])),
            Action::Hoist { passage, .. } => {
                self.climbs(puzzle.passages[passage].from, None).iter().map(|(link, _)| link.to).collect()
            }
            Action::Drop { load } => {
                self.climbs(region, self.loose(load)).iter().map(|(link, _)| link.from).collect()
            }
            Action::Press { control } => of_control(&puzzle.controls[control].name),
            Action::Load { plate, .. } | Action::Unload { plate, .. } => {
                of_control(&puzzle.plates[plate].name)
            }
        }
    }

    fn way(&self, player: usize, action: Action) -> Vec<&'a Link> {
        let region = self.game.region_of(player);
        let (goal, climbs) = match action {
            Action::Pass { passage } => (self.model.puzzle.passages[passage].to, false),
            Action::Climb { passage, .. } => (self.model.puzzle.passages[passage].to, true),
            _ => (region, false),
        };
        let is_on_the_way =
            |id: &WaypointId| self.model.homes[id.index()].is_none_or(|it| it == region || it == goal);
        let surcharge = |link: &Link| {
            let obstacles = self.unmet(link).len() + usize::from(!is_on_the_way(&link.to));
            (climbs || link.kind != LinkKind::Climb).then_some(obstacles as f32 * PRICE_OF_A_NEED)
        };
        let ways = self.routes.ways([self.places[player]], surcharge);
        ways.nearest(self.ends(action, region).into_iter().filter(is_on_the_way))
            .map(|end| ways.links(end))
            .unwrap_or_default()
    }

    fn unmet(&self, link: &Link) -> Vec<(DeviceId, State)> {
        let needed = link.needs.iter().filter_map(|need| self.level.states_needed(need));
        let unmet = needed.filter(|(device, states)| !states.contains(&self.states[device.index()]));
        unmet.filter_map(|(device, states)| Some((device, *states.first()?))).collect()
    }

    fn leg(&mut self, link: &Link) -> Leg {
        let mut states = self.unmet(link);
        states.extend(link.ride.as_ref().map(|ride| (ride.device, ride.to)));
        states.iter().for_each(|(device, state)| self.states[device.index()] = *state);
        Leg { to: self.level.waypoint(link.to).position, kind: link.kind, states }
    }

    fn put(&mut self, action: Action, here: WaypointId, way: &[&Link]) -> Option<(usize, Vec3)> {
        let (Action::Drop { load } | Action::Load { load, .. } | Action::Climb { load, .. }) = action else {
            return None;
        };
        let (loose, feet) = (self.loose(load)?, self.level.waypoint(here).position);
        let (from, at) = match action {
            Action::Load { plate, .. } => {
                (here, self.control(&self.model.puzzle.plates[plate].name)?.label.position.with_z(feet.z))
            }
            _ => {
                let from =
                    way.iter().find(|link| link.kind == LinkKind::Climb).map_or(here, |link| link.from);
                let needs = self.routes.from(from).iter().flat_map(|link| &link.needs);
                let mut places =
                    needs.filter_map(|need| if let Need::Box { at, .. } = need { Some(*at) } else { None });
                (from, places.next().unwrap_or(feet))
            }
        };
        self.boxes[loose] = Some(from);
        Some((loose, at))
    }

    /// What the puzzle says of its devices now, as far as that is not shown yet.
    fn changes(&mut self, action: Action) -> Vec<(DeviceId, State)> {
        let (level, puzzle) = (self.level, &self.model.puzzle);
        let mut wanted = BTreeMap::new();
        // A door that is at rest only when closed has no variable.
        let timed =
            level.doors.iter().filter(|door| door.closes_after.is_some() && door.start == State::Closed);
        let is_chance_over = puzzle.window.is_none_or(|window| self.game.values()[window] == 0);
        wanted.extend(timed.filter(|_| is_chance_over).map(|door| (door.device, State::Closed)));
        for ((variable, value), device) in puzzle.variables.iter().zip(self.game.values()).zip(&self.devices)
        {
            wanted.extend(
                device.and_then(|id| {
                    Some((id, state_in(&level.devices[id.index()], &variable.values[*value])?))
                }),
            );
        }
        if let (Action::Press { control }, false) = (action, is_chance_over) {
            let effects = self.control(&puzzle.controls[control].name).into_iter().flat_map(|it| &it.effects);
            let doors = effects.filter_map(|effect| Some(&level.doors[effect.door? as usize]));
            wanted.extend(
                doors.filter(|door| door.closes_after.is_some()).map(|door| (door.device, State::Open)),
            );
        }
        let leaves = self.leaders.iter().filter_map(|(leaf, leader)| Some((*leaf, *wanted.get(leader)?)));
        wanted.extend(Vec::from_iter(leaves));
        wanted.retain(|device, state| std::mem::replace(&mut self.states[device.index()], *state) != *state);
        wanted.into_iter().collect()
    }
}
