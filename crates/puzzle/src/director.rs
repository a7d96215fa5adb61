//! A puzzle's steps as links of its level: who walks where, and what moves.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;
use waysmith_level::{
    Control, DeviceId, DeviceState, Level, Link, LinkKind, Need, Ride, Routes, Tag, WaypointId,
};
use waysmith_planner::{Action, Name, PuzzleState, RegionId, Step, Tools};

use crate::extract::{leaders, state_in};
use crate::{LevelPuzzle, ReplayLink, ReplayStep};

/// In map units: a way on which something must be helped along is taken only if there is no other.
const PRICE_OF_A_NEED: f32 = 1e4;

/// Puts a game's steps back into its level, one after another.
pub struct PlanMapper<'a> {
    level: &'a Level,
    model: &'a LevelPuzzle,
    routes: Routes<'a>,
    leaders: BTreeMap<DeviceId, DeviceId>,
    /// By the puzzle's variables.
    devices: Vec<Option<DeviceId>>,
    game: PuzzleState,
    /// By player.
    places: Vec<WaypointId>,
    /// By the level's boxes, the waypoint from which each is picked up.
    boxes: Vec<Option<WaypointId>>,
    /// By device, as they are shown.
    states: Vec<DeviceState>,
}

impl<'a> PlanMapper<'a> {
    /// `model` was read from `level`.
    pub fn new(level: &'a Level, model: &'a LevelPuzzle) -> Self {
        let device = |name: &Name| level.devices.iter().position(|it| Some(it.label.entity) == name.entity);
        let devices = model.puzzle.variables.iter().map(|it| Some(DeviceId(device(&it.name)? as u32)));
        Self {
            level,
            model,
            routes: Routes::new(level),
            leaders: leaders(level),
            devices: devices.collect(),
            game: PuzzleState::new(&model.puzzle),
            places: model.starts.iter().map(|start| WaypointId(*start as u32)).collect(),
            boxes: level.boxes.iter().map(|loose| loose.waypoint).collect(),
            states: level.devices.iter().map(|device| device.start).collect(),
        }
    }

    /// The waypoint of a player.
    pub fn place_of(&self, player: usize) -> WaypointId {
        self.places[player]
    }

    /// Whether that lies in the player's region, which it does not if no links were found for a step.
    pub fn is_home(&self, player: usize) -> bool {
        self.model.homes[self.places[player].index()] == Some(self.game.region_of(player))
    }

    /// Whether a player has it by now.
    pub fn has_gravity_gun(&self, player: usize) -> bool {
        self.game.weapons_of(player).iter().any(|it| self.model.puzzle.weapons[*it].tools.has(Tools::GRAVITY))
    }

    /// Whether the last step has opened a chance that will pass.
    pub fn is_timed(&self) -> bool {
        self.model.puzzle.window.is_some_and(|window| self.game.values()[window] != 0)
    }

    /// The state in which the puzzle has each of its devices. Where it has merged states, it names only one.
    pub fn expected(&self) -> impl Iterator<Item = (DeviceId, DeviceState)> {
        let values = self.model.puzzle.variables.iter().zip(self.game.values()).zip(&self.devices);
        values.filter_map(|((variable, value), device)| {
            device.and_then(|id| {
                Some((id, state_in(&self.level.devices[id.index()], &variable.values[*value])?))
            })
        })
    }

    /// The links from where a player is to the goal itself, which the puzzle counts as no step.
    pub fn way_to_goal(&self, player: usize) -> Vec<&'a Link> {
        let goal = self.level.goal.as_ref().and_then(|goal| goal.waypoint);
        self.cheapest(player, self.game.region_of(player), false, Vec::from_iter(goal))
    }

    /// With the links that the player takes. The beat has no words.
    pub fn take(&mut self, step: Step) -> (ReplayStep, Vec<&'a Link>) {
        let Step { player, action } = step;
        let way = self.way(player, action);
        self.places[player] = way.last().map_or(self.places[player], |link| link.to);
        let legs = way.iter().map(|link| self.leg(link)).collect();
        self.game.take(step);
        let puts = self.put(action, self.places[player], &way);
        let carries = self.game.load_of(player).and_then(|load| self.loose(load));
        (ReplayStep { words: String::new(), player, legs, states: self.changes(action), carries, puts }, way)
    }

    /// The index in the level of one of the puzzle's boxes.
    pub fn loose(&self, load: usize) -> Option<usize> {
        self.level
            .boxes
            .iter()
            .position(|it| Some(it.label.entity) == self.model.puzzle.boxes[load].name.entity)
    }

    fn within(&self, region: RegionId) -> impl Iterator<Item = WaypointId> {
        self.routes.ids().filter(move |id| self.model.homes[id.index()] == Some(region))
    }

    /// The button or trigger that the puzzle calls so.
    pub fn control(&self, name: &Name) -> Option<&'a Control> {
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
            Action::Press { control } => self.stations(&puzzle.controls[control].name, region),
            Action::Load { plate, .. } | Action::Unload { plate, .. } => {
                of_control(&puzzle.plates[plate].name)
            }
        }
    }

    /// Where a control is best worked from: with a clear line, and aboard the lift that it sends off.
    fn stations(&self, name: &Name, region: RegionId) -> Vec<WaypointId> {
        let level = self.level;
        let breaks_it = |need: &Need| matches!(need, Need::Break { device } if Some(level.devices[device.index()].label.entity) == name.entity);
        let before_it =
            level.links.iter().filter(|link| link.needs.iter().any(breaks_it)).map(|link| link.from);
        let places = self.control(name).map_or_else(|| before_it.collect(), |it| it.waypoints.clone());
        let sends = |ride: &Ride| {
            ride.buttons.iter().any(|it| Some(level.buttons[*it as usize].label.entity) == name.entity)
        };
        places.into_iter().max_set_by_key(|id| {
            let is_clear = level.waypoint(*id).tags.iter().all(|tag| self.unmet(tag.needs()).is_empty());
            let is_aboard = self.routes.from(*id).iter().any(|link| link.ride.as_ref().is_some_and(sends));
            (self.model.homes[id.index()] == Some(region), is_clear, is_aboard)
        })
    }

    fn way(&self, player: usize, action: Action) -> Vec<&'a Link> {
        let region = self.game.region_of(player);
        let (goal, climbs) = match action {
            Action::Pass { passage } => (self.model.puzzle.passages[passage].to, false),
            Action::Climb { passage, .. } => (self.model.puzzle.passages[passage].to, true),
            _ => (region, false),
        };
        self.cheapest(player, goal, climbs, self.ends(action, region))
    }

    /// To one of some waypoints, by way of the player's region and another.
    fn cheapest(&self, player: usize, goal: RegionId, climbs: bool, ends: Vec<WaypointId>) -> Vec<&'a Link> {
        let region = self.game.region_of(player);
        let is_on_the_way =
            |id: &WaypointId| self.model.homes[id.index()].is_none_or(|it| it == region || it == goal);
        let surcharge = |link: &Link| {
            let obstacles = self.unmet(&link.needs).len() + usize::from(!is_on_the_way(&link.to));
            (climbs || link.kind != LinkKind::Climb).then_some(obstacles as f32 * PRICE_OF_A_NEED)
        };
        let ways = self.routes.ways([self.places[player]], surcharge);
        ways.nearest(ends.into_iter().filter(is_on_the_way)).map(|end| ways.links(end)).unwrap_or_default()
    }

    fn unmet(&self, needs: &[Need]) -> Vec<(DeviceId, DeviceState)> {
        let needed = needs.iter().filter_map(|need| self.level.states_needed(need));
        let unmet = needed.filter(|(device, states)| !states.contains(&self.states[device.index()]));
        unmet.filter_map(|(device, states)| Some((device, *states.first()?))).collect()
    }

    fn leg(&mut self, link: &Link) -> ReplayLink {
        let mut states = self.unmet(&link.needs);
        states.extend(link.ride.as_ref().map(|ride| (ride.device, ride.to)));
        states.iter().for_each(|(device, state)| self.states[device.index()] = *state);
        ReplayLink { to: self.level.waypoint(link.to).position, kind: link.kind, states }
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
    fn changes(&mut self, action: Action) -> Vec<(DeviceId, DeviceState)> {
        let (level, puzzle) = (self.level, &self.model.puzzle);
        let mut wanted = BTreeMap::new();
        // A door that is at rest only when closed has no variable.
        let timed = level
            .doors
            .iter()
            .filter(|door| door.closes_after.is_some() && door.start == DeviceState::Closed);
        let is_chance_over = !self.is_timed();
        wanted.extend(timed.filter(|_| is_chance_over).map(|door| (door.device, DeviceState::Closed)));
        wanted.extend(self.expected());
        if let (Action::Press { control }, false) = (action, is_chance_over) {
            let effects = self.control(&puzzle.controls[control].name).into_iter().flat_map(|it| &it.effects);
            let doors = effects.filter_map(|effect| Some(&level.doors[effect.door? as usize]));
            wanted.extend(
                doors.filter(|door| door.closes_after.is_some()).map(|door| (door.device, DeviceState::Open)),
            );
        }
        let leaves = self.leaders.iter().filter_map(|(leaf, leader)| Some((*leaf, *wanted.get(leader)?)));
        wanted.extend(Vec::from_iter(leaves));
        wanted.retain(|device, state| std::mem::replace(&mut self.states[device.index()], *state) != *state);
        wanted.into_iter().collect()
    }
}
