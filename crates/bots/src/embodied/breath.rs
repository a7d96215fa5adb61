//! Coming up for air on a dive.

use waysmith_level::{Link, WaypointId};
use waysmith_physics::{UserCommand, WaterLevel};

use super::walker::{LONGEST_WAIT, Walker};

/// A player who has been under water for this long takes the next chance to breathe.
const SHORT_OF_AIR_SECONDS: f32 = 5.0;
/// The links that a player swims out of the way for that.
const LONGEST_DETOUR: usize = 2;

impl<'a> Walker<'a, '_> {
    /// If air is short and near, fetches it and comes back.
    pub fn catch_breath(&mut self) {
        if self.simulation.vitals().seconds_under_water() < SHORT_OF_AIR_SECONDS {
            return;
        }
        let Some(route) = self.route_to_air(self.at, LONGEST_DETOUR) else { return };
        let before = self.save();
        if self.breathe_at_end_of(&route).is_none() {
            self.load(&before);
        }
    }

    fn breathe_at_end_of(&mut self, route: &[&'a Link]) -> Option<()> {
        let start = self.at;
        for link in route {
            self.take_link(link).ok()?;
        }
        let end = self.simulation.seconds() + LONGEST_WAIT;
        while self.simulation.seconds() < end && !self.simulation.vitals().is_rested() {
            let jump = self.player.water >= WaterLevel::Waist;
            self.simulation.tick(self.player, UserCommand { jump, ..UserCommand::default() });
        }
        for link in self.route_where([start], |link| link.touches.is_empty())? {
            self.take_link(link).ok()?;
        }
        Some(())
    }

    fn route_to_air(&self, from: WaypointId, most_links: usize) -> Option<Vec<&'a Link>> {
        if self.simulation.world().water_level(self.level.waypoint(from).position, false) < WaterLevel::Eyes {
            return Some(Vec::new());
        }
        let links_left = most_links.checked_sub(1)?;
        let is_plain =
            |link: &&&Link| link.touches.is_empty() && link.ride.is_none() && self.is_met(&link.needs);
        let by_way_of =
            |link: &&'a Link| Some([vec![*link], self.route_to_air(link.to, links_left)?].concat());
        self.routes.outgoing(from).iter().filter(is_plain).filter_map(by_way_of).min_by_key(Vec::len)
    }
}
