//! What an export has to say about its pack.

use std::collections::BTreeMap;

use crate::Unusable;

/// What a pack holds, and what it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportReport {
    /// Waypoints in the pack, or areas of a mesh.
    pub waypoints: usize,
    /// Links in the pack.
    pub links: usize,
    /// Links that the bots cannot follow, by cause.
    pub unusable_links: BTreeMap<Unusable, usize>,
    /// Waypoints that only those links lead to.
    pub unreachable_waypoints: usize,
    /// Waypoints from which a bot could not get back.
    pub trapped_waypoints: usize,
    /// Waypoints of small, empty places whose only way in or out is a long or harmful fall.
    pub risky_waypoints: usize,
    /// How many parts there are with no link between them.
    pub separate_parts: usize,
    /// Spawns that are among the waypoints left out.
    pub lost_spawns: usize,
    /// Pickups that are.
    pub lost_pickups: usize,
    /// Waypoints added to reach the least number that Botrix takes.
    pub added_waypoints: usize,
    /// Waypoints added where jumps leave the ground.
    pub take_offs: usize,
    /// Waypoints left out to stay within the most that RCBot2 takes.
    pub thinned_waypoints: usize,
    /// What the format has no way to say, with how often that is.
    pub unsaid: BTreeMap<&'static str, usize>,
    /// Doors that links of the pack lead through.
    pub doors: usize,
    /// Those of them that start closed, and open only from where no bot would go to do it.
    pub doors_left_shut: usize,
    /// Those for which Botrix may take another waypoint for one of the two sides.
    pub doors_bound_amiss: usize,
}

impl ExportReport {
    pub(crate) fn cannot_say(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.unsaid.entry(what).or_default() += count;
        }
    }
}
