//! Maps a plan back onto its level: the route that each step takes, and the devices that move.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;
use waysmith_level::{
    Control, DeviceId, DeviceState, Door, EntityRef, Level, Link, Need, Ride, Routes, Tag, WaypointId,
};
use waysmith_planner::{Action, Condition, Name, Puzzle, PuzzleState, RegionId, Step, Tools, describe_plan};

use crate::extract::{LevelPuzzle, device_state_of};
use crate::leaves::leaf_leaders;
use crate::replay::{Replay, ReplayLink, ReplayStep};

/// The cost, in map units, of a closed door or a foreign region on a route. Such a route is taken only as a
/// last resort.
const OBSTACLE_PENALTY: f32 = 1e4;
/// The cost of a trigger that a step may not be meant to set off.
const TRIGGER_PENALTY: f32 = 3e3;

/// How a route is chosen.
#[derive(Clone, Copy)]
struct Manner {
    may_climb: bool,
    /// The player has the time to keep out of triggers.
    dodges: bool,
}

impl Manner {
    const PLAIN: Self = Self { may_climb: false, dodges: true };
}

impl Replay {
    /// `extracted` must be the puzzle of `level`, and `steps` must be applicable in it.
    pub fn of(level: &Level, extracted: &LevelPuzzle, steps: &[Step]) -> Self {
        let mut mapper = PlanMapper::new(level, extracted);
        let mut replay = Self {
            players: extracted.puzzle.players.iter().map(|player| player.name.to_string()).collect(),
            starts: extracted.starts.iter().map(|start| level.waypoints[*start].position).collect(),
            steps: Vec::new(),
        };
        for (step, words) in steps.iter().zip(describe_plan(&extracted.puzzle, steps)) {
            replay.steps.push(ReplayStep { text: words, ..mapper.apply(*step).0 });
        }
        replay
    }
}

/// Follows a plan step by step, and keeps track of where in the level the players and boxes are.
pub struct PlanMapper<'a> {
    level: &'a Level,
    extracted: &'a LevelPuzzle,
    puzzle: &'a Puzzle,
    routes: Routes<'a>,
    leaf_leaders: BTreeMap<DeviceId, DeviceId>,
    /// The device of each of the puzzle's variables. The time window has none.
    variable_devices: Vec<Option<DeviceId>>,
    state: PuzzleState,
    player_waypoints: Vec<WaypointId>,
    /// For each of the level's boxes, the waypoint from which it is picked up.
    box_waypoints: Vec<Option<WaypointId>>,
    /// The state of each device, as the steps so far have reported it.
    shown_states: Vec<DeviceState>,
}

/// A control that a player sets off, and the way there.
pub struct RoutedPress<'a> {
    pub player: usize,
    pub control: &'a Control,
    pub route: Vec<&'a Link>,
}

fn is_entity(label: &EntityRef, name: &Name) -> bool {
    Some(label.entity) == name.entity
}

impl<'a> PlanMapper<'a> {
    /// `extracted` must be the puzzle of `level`.
    pub fn new(level: &'a Level, extracted: &'a LevelPuzzle) -> Self {
        let puzzle = &extracted.puzzle;
        let device_named = |name: &Name| {
            level
                .devices
                .iter()
                .position(|device| is_entity(&device.label, name))
                .map(|index| DeviceId(index as u32))
        };
        Self {
            level,
            extracted,
            puzzle,
            routes: Routes::new(level),
            leaf_leaders: leaf_leaders(level),
            variable_devices: puzzle.variables.iter().map(|variable| device_named(&variable.name)).collect(),
            state: PuzzleState::new(puzzle),
            player_waypoints: extracted.starts.iter().map(|start| WaypointId(*start as u32)).collect(),
            box_waypoints: level.boxes.iter().map(|loose_box| loose_box.waypoint).collect(),
            shown_states: level.devices.iter().map(|device| device.start).collect(),
        }
    }

    /// The waypoint at which a player's last route ended.
    pub fn waypoint_of(&self, player: usize) -> WaypointId {
        self.player_waypoints[player]
    }

    /// Whether a player's waypoint lies in the player's region. It does not if no route was found for a step.
    pub fn is_in_own_region(&self, player: usize) -> bool {
        self.region_of(self.player_waypoints[player]) == Some(self.state.region_of(player))
    }

    pub fn has_gravity_gun(&self, player: usize) -> bool {
        self.state
            .weapons_of(player)
            .iter()
            .any(|weapon| self.puzzle.weapons[*weapon].tools.has(Tools::GRAVITY_GUN))
    }

    /// An index into the level's boxes.
    pub fn box_carried_by(&self, player: usize) -> Option<usize> {
        self.level_box(self.state.carried_box(player)?)
    }

    /// Whether a time window is open.
    pub fn is_window_open(&self) -> bool {
        self.puzzle.window.is_some_and(|window| self.state.values()[window] != 0)
    }

    /// The state of each device that has a variable. Of states that the puzzle has merged, only one is given.
    pub fn expected_states(&self) -> impl Iterator<Item = (DeviceId, DeviceState)> {
        self.puzzle.variables.iter().enumerate().filter_map(|(index, variable)| {
            let device = self.variable_devices[index]?;
            let symbol = &variable.values[self.state.values()[index]];
            Some((device, device_state_of(&self.level.devices[device.index()], symbol)?))
        })
    }

    /// The route within the goal's region to the goal's waypoint, which the puzzle does not count as a step.
    pub fn route_to_goal(&self, player: usize) -> Vec<&'a Link> {
        self.cheapest_route(player, self.state.region_of(player), Manner::PLAIN, self.level.goal_waypoints())
    }

    /// Applies a step. Returns what it looks like, without its sentence, and the links that the player takes.
    pub fn apply(&mut self, step: Step) -> (ReplayStep, Vec<&'a Link>) {
        let Step { player, action } = step;
        let route = self.route_for(player, action);
        if let Some(last) = route.last() {
            self.player_waypoints[player] = last.to;
        }
        let mut shown = ReplayStep { player, ..ReplayStep::default() };
        for link in &route {
            shown.links.push(self.traverse(link));
        }
        self.state.apply(step);
        shown.puts = self.put_box_down(action, self.player_waypoints[player], &route);
        shown.carries = self.box_carried_by(player);
        shown.states = self.update_shown_states(action);
        (shown, route)
    }

    /// Moves the players to the presses that lead up to a step, if it is a race. It comes before [`Self::apply`].
    pub fn apply_lead_up(&mut self, step: Step) -> Vec<RoutedPress<'a>> {
        let lead_up = self.state.lead_up(step).into_iter();
        let mut presses = Vec::new();
        for (player, name) in Vec::from_iter(lead_up.map(|(player, name)| (player, name.clone()))) {
            let region = self.state.region_of(player);
            let route =
                self.cheapest_route(player, region, Manner::PLAIN, self.best_waypoints_for(&name, region));
            if let Some(last) = route.last() {
                self.player_waypoints[player] = last.to;
            }
            presses.extend(self.control(&name).map(|control| RoutedPress { player, control, route }));
        }
        presses
    }

    /// The index in the level of one of the puzzle's boxes.
    pub fn level_box(&self, box_id: usize) -> Option<usize> {
        self.level
            .boxes
            .iter()
            .position(|loose_box| is_entity(&loose_box.label, &self.puzzle.boxes[box_id].name))
    }

    /// The level's button or trigger that has a name in the puzzle.
    pub fn control(&self, name: &Name) -> Option<&'a Control> {
        self.level.buttons.iter().chain(&self.level.triggers).find(|control| is_entity(&control.label, name))
    }

    fn region_of(&self, waypoint: WaypointId) -> Option<RegionId> {
        self.extracted.waypoint_regions[waypoint.index()]
    }

    fn waypoints_in(&self, region: RegionId) -> impl Iterator<Item = WaypointId> {
        self.routes.ids().filter(move |id| self.region_of(*id) == Some(region))
    }

    /// The climbs that begin in a region. With one of the level's boxes, only those for which it will do.
    fn climbs_from(&self, region: RegionId, level_box: Option<usize>) -> impl Iterator<Item = &'a Link> {
        let takes_box = move |need: &Need| matches!(need, Need::Box { boxes, in_place: false, .. } if level_box.is_none_or(|index| boxes.contains(&(index as u32))));
        let links = self.waypoints_in(region).flat_map(|id| self.routes.outgoing(id)).copied();
        links.filter(move |link| link.needs.iter().any(takes_box))
    }

    /// The waypoints at which the route for an action may end, for a player in `region`.
    fn destinations(&self, action: Action, region: RegionId) -> Vec<WaypointId> {
        let puzzle = self.puzzle;
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                self.waypoints_in(puzzle.passages[passage].to).collect()
            }
            Action::Take { weapon } => {
                let is_weapon = |tag: &Tag| tag.pickup_class() == Some(&puzzle.weapons[weapon].name.alias);
                self.waypoints_in(region)
                    .filter(|id| self.level.waypoint(*id).tags.iter().any(is_weapon))
                    .collect()
            }
            Action::Lift { box_id } => {
                Vec::from_iter(self.level_box(box_id).and_then(|index| self.box_waypoints[index]))
            }
            Action::Hoist { passage, .. } => {
                self.climbs_from(puzzle.passages[passage].from, None).map(|link| link.to).collect()
            }
            Action::Drop { box_id } => {
                self.climbs_from(region, self.level_box(box_id)).map(|link| link.from).collect()
            }
            Action::Press { control } => self.best_waypoints_for(&puzzle.controls[control].name, region),
            Action::Load { plate, box_id } | Action::Unload { plate, box_id } => {
                let lies_at = self.level_box(box_id).and_then(|index| self.box_waypoints[index]);
                match self.control(&puzzle.plates[plate].name) {
                    Some(plate)
                        if matches!(action, Action::Load { .. })
                            || lies_at.is_none_or(|id| self.region_of(id) != Some(region)) =>
                    {
                        plate.waypoints.clone()
                    }
                    _ => Vec::from_iter(lies_at),
                }
            }
        }
    }

    /// The waypoints from which to press a control or break an obstacle. Those in `region` are preferred,
    /// then those with nothing in the way, and then those aboard the lift that the control sends off.
    fn best_waypoints_for(&self, name: &Name, region: RegionId) -> Vec<WaypointId> {
        let level = self.level;
        let candidates = if let Some(control) = self.control(name) {
            control.waypoints.clone()
        } else {
            let breaks_it = |need: &Need| matches!(need, Need::Break { device } if is_entity(&level.devices[device.index()].label, name));
            level.links.iter().filter(|link| link.needs.iter().any(breaks_it)).map(|link| link.from).collect()
        };
        let is_sent_off = |ride: &Ride| {
            ride.buttons.iter().any(|button| is_entity(&level.buttons[*button as usize].label, name))
        };
        candidates.into_iter().max_set_by_key(|id| {
            let is_clear =
                level.waypoint(*id).tags.iter().all(|tag| self.unmet_needs(tag.needs()).is_empty());
            let is_aboard =
                self.routes.outgoing(*id).iter().any(|link| link.ride.as_ref().is_some_and(is_sent_off));
            (self.region_of(*id) == Some(region), is_clear, is_aboard)
        })
    }

    fn route_for(&self, player: usize, action: Action) -> Vec<&'a Link> {
        let region = self.state.region_of(player);
        let next_region = match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => self.puzzle.passages[passage].to,
            _ => region,
        };
        if let Some(route) = self.route_towards_run(player, action) {
            return route;
        }
        let may_climb = matches!(action, Action::Climb { .. });
        let is_run =
            matches!(action, Action::Pass { passage } if self.puzzle.passages[passage].timed_run.is_some());
        let manner = Manner { may_climb, dodges: !is_run };
        let route = self.cheapest_route(player, next_region, manner, self.destinations(action, region));
        if route.iter().all(|link| link.touches.is_empty()) {
            return self.route_through_trigger(player, action).unwrap_or(route);
        }
        route
    }

    /// For a step that sets off a trigger which could also be dodged, the route by the nearest link through it.
    fn route_through_trigger(&self, player: usize, action: Action) -> Option<Vec<&'a Link>> {
        let Action::Pass { passage } = action else { return None };
        let own = &self.puzzle.passages[passage];
        let changed =
            self.puzzle.events[own.event?].iter().filter_map(|it| self.variable_devices[it.variable]);
        let changed = Vec::from_iter(changed);
        let is_its_trigger = |index: &u32| {
            let trigger = &self.level.triggers[*index as usize];
            changed.contains(&trigger.device)
                || trigger.effects.iter().any(|effect| changed.contains(&effect.device))
        };
        let links = self.waypoints_in(own.from).flat_map(|id| self.routes.outgoing(id)).copied();
        let through = Vec::from_iter(links.filter(|link| {
            self.region_of(link.to).is_none_or(|region| region == own.to)
                && link.touches.iter().any(is_its_trigger)
        }));
        let mut route =
            self.cheapest_route(player, own.from, Manner::PLAIN, through.iter().map(|it| it.from).collect());
        let at = route.last().map_or(self.player_waypoints[player], |link| link.to);
        let link = through.into_iter().find(|link| link.from == at)?;
        let onward = self.routes.shortest_paths([link.to], |link| (!link.takes_box()).then_some(0.0));
        route.push(link);
        route.extend(onward.links(onward.nearest(self.waypoints_in(own.to))?));
        Some(route)
    }

    /// For a step that sets off a timed run, as by leaving a plate, the route that is the beginning of that run.
    fn route_towards_run(&self, player: usize, action: Action) -> Option<Vec<&'a Link>> {
        let Action::Pass { passage } = action else { return None };
        let (puzzle, own) = (self.puzzle, &self.puzzle.passages[passage]);
        let opening =
            puzzle.events[own.event?].iter().find(|effect| Some(effect.variable) == puzzle.window)?;
        let is_opened = |condition: &Condition| {
            condition.variable == opening.variable
                && condition.values.iter().any(|it| opening.outcomes.contains(it))
        };
        let runs = puzzle
            .passages
            .iter()
            .filter(|run| run.from == own.to && run.precondition.conditions.iter().any(is_opened));
        let is_allowed = |link: &Link| {
            let leaves =
                self.region_of(link.from) == Some(own.from) && self.region_of(link.to) != Some(own.from);
            link.kind.is_on_foot() && (!leaves || self.region_of(link.to) == Some(own.to))
        };
        let paths = self
            .routes
            .shortest_paths([self.player_waypoints[player]], |link| is_allowed(link).then_some(0.0));
        let ends = runs.filter(|run| run.to != own.from).flat_map(|run| self.waypoints_in(run.to));
        let mut route = paths.links(paths.nearest(ends)?);
        route.truncate(1 + route.iter().position(|link| self.region_of(link.to) == Some(own.to))?);
        (own.from != own.to && route.iter().all(|link| self.unmet_needs(&link.needs).is_empty()))
            .then_some(route)
    }

    /// The route to the nearest destination. It keeps to the player's region and `next_region` if it can.
    fn cheapest_route(
        &self,
        player: usize,
        next_region: RegionId,
        Manner { may_climb, dodges }: Manner,
        destinations: Vec<WaypointId>,
    ) -> Vec<&'a Link> {
        let region = self.state.region_of(player);
        let is_in_bounds =
            |id: &WaypointId| self.region_of(*id).is_none_or(|own| own == region || own == next_region);
        let penalty = |link: &Link| {
            // A teleport is off until the step sets it off, and so is the way where the other is a closed door.
            let unmet =
                if link.sent_by().is_some() { 0.5 } else { self.unmet_needs(&link.needs).len() as f32 };
            let obstacles = unmet + f32::from(u8::from(!is_in_bounds(&link.to)));
            let for_triggers = if dodges && link.touches.iter().any(|it| self.changes_a_variable(*it)) {
                TRIGGER_PENALTY
            } else {
                0.0
            };
            (may_climb || !link.takes_box())
                .then_some(obstacles * OBSTACLE_PENALTY + for_triggers + link.detour_worth())
        };
        let paths = self.routes.shortest_paths([self.player_waypoints[player]], penalty);
        paths
            .nearest(destinations.into_iter().filter(is_in_bounds))
            .map(|end| paths.links(end))
            .unwrap_or_default()
    }

    fn changes_a_variable(&self, trigger: u32) -> bool {
        let effects = &self.level.triggers[trigger as usize].effects;
        effects.iter().any(|effect| self.variable_devices.contains(&Some(effect.device)))
    }

    /// The devices that are not shown in a state that the needs allow, each with a state that they do allow.
    fn unmet_needs(&self, needs: &[Need]) -> Vec<(DeviceId, DeviceState)> {
        (needs.iter().filter_map(|need| self.level.states_needed(need)))
            .filter(|(device, states)| !states.contains(&self.shown_states[device.index()]))
            .filter_map(|(device, states)| Some((device, *states.first()?)))
            .collect()
    }

    /// Opens whatever is in the link's way, and moves its lift.
    fn traverse(&mut self, link: &Link) -> ReplayLink {
        let mut states = if link.sent_by().is_some() { Vec::new() } else { self.unmet_needs(&link.needs) };
        if let Some(ride) = &link.ride {
            states.push((ride.device, ride.to));
        }
        for &(device, state) in &states {
            self.shown_states[device.index()] = state;
        }
        ReplayLink { to: self.level.waypoint(link.to).position, kind: link.kind, states }
    }

    /// If the action leaves a box somewhere, records that and returns the level's box and its position.
    fn put_box_down(&mut self, action: Action, here: WaypointId, route: &[&Link]) -> Option<(usize, Vec3)> {
        let (Action::Drop { box_id } | Action::Load { box_id, .. } | Action::Climb { box_id, .. }) = action
        else {
            return None;
        };
        let level_box = self.level_box(box_id)?;
        let feet = self.level.waypoint(here).position;
        let (waypoint, position) = if let Action::Load { plate, .. } = action {
            (here, self.control(&self.puzzle.plates[plate].name)?.label.position.with_z(feet.z))
        } else {
            let foot = route.iter().find(|link| link.takes_box()).map_or(here, |link| link.from);
            let mut needs = self.routes.outgoing(foot).iter().flat_map(|link| &link.needs);
            let at_wall =
                needs.find_map(|need| if let Need::Box { at, .. } = need { Some(*at) } else { None });
            (foot, at_wall.unwrap_or(feet))
        };
        self.box_waypoints[level_box] = Some(waypoint);
        Some((level_box, position))
    }

    /// Brings the shown states into line with the puzzle's after an action, and returns those that changed.
    fn update_shown_states(&mut self, action: Action) -> Vec<(DeviceId, DeviceState)> {
        let level = self.level;
        let closes_itself = |door: &&Door| door.closes_after.is_some();
        let mut states = BTreeMap::new();
        if !self.is_window_open() {
            // A door that is only ever at rest when closed has no variable.
            let closed =
                level.doors.iter().filter(closes_itself).filter(|door| door.start == DeviceState::Closed);
            states.extend(closed.map(|door| (door.device, DeviceState::Closed)));
        }
        states.extend(self.expected_states());
        if self.is_window_open()
            && let Action::Press { control } = action
            && let Some(control) = self.control(&self.puzzle.controls[control].name)
        {
            let doors = control.effects.iter().filter_map(|effect| Some(&level.doors[effect.door? as usize]));
            states.extend(doors.filter(closes_itself).map(|door| (door.device, DeviceState::Open)));
        }
        let leaves =
            self.leaf_leaders.iter().filter_map(|(leaf, leader)| Some((*leaf, *states.get(leader)?)));
        states.extend(Vec::from_iter(leaves));
        states.retain(|device, state| self.shown_states[device.index()] != *state);
        for (device, state) in &states {
            self.shown_states[device.index()] = *state;
        }
        states.into_iter().collect()
    }
}
