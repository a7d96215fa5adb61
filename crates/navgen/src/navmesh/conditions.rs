//! The conditions under which a player can stand somewhere, so that doorways and lifts get patches of their own.

use rustc_hash::FxHashMap;
use waysmith_level::{DoorRole, Level, Need};
use waysmith_physics::StateAssignment;
use waysmith_sim::dynamic_states::required_at;
use waysmith_sim::{MapWorld, Spot};

/// Numbers each different list of needs. 0 is the empty one.
pub struct Conditions<'a> {
    map_world: &'a MapWorld<'a>,
    level: &'a Level,
    lists: Vec<Vec<Need>>,
    numbers: FxHashMap<StateAssignment, u32>,
}

impl<'a> Conditions<'a> {
    pub fn new(map_world: &'a MapWorld<'a>, level: &'a Level) -> Self {
        Self { map_world, level, lists: vec![Vec::new()], numbers: FxHashMap::default() }
    }

    pub fn number_at(&mut self, spot: &Spot) -> u32 {
        if !self.map_world.world().has_dynamics() {
            return 0;
        }
        let states = required_at(self.map_world.world(), spot);
        if let Some(number) = self.numbers.get(&states) {
            return *number;
        }
        let mut needs = self.map_world.needs(&states);
        needs.retain(|need| self.matters(need));
        let number = self.lists.iter().position(|known| *known == needs).unwrap_or(self.lists.len());
        if number == self.lists.len() {
            self.lists.push(needs);
        }
        self.numbers.insert(states, number as u32);
        number as u32
    }

    pub fn needs(&self, number: u32) -> &[Need] {
        &self.lists[number as usize]
    }

    /// Floor that can be broken, or that a door swings over, is not worth a patch for each piece.
    fn matters(&self, need: &Need) -> bool {
        let is_lift = match need {
            Need::Door { door, .. } => self.level.doors[*door as usize].role == Some(DoorRole::Lift),
            Need::Device { device, .. } => self.map_world.lifts().iter().any(|lift| lift.device == *device),
            Need::Break { .. } | Need::Team { .. } | Need::Box { .. } => false,
        };
        is_lift || !self.level.is_met_at_start(need)
    }
}
