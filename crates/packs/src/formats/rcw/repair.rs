//! Applying a repair to an `.rcw` file.

use waysmith_level::PlayerSize;

use super::file::{RcwFile, RcwHeader, RcwWaypoint};
use super::flags::{UNREACHABLE, add_link};
use crate::formats::binary::{CountedList, field_text, text_field};
use crate::formats::graph::GraphRepair;
use crate::formats::limits::is_in_world;

impl RcwFile {
    /// The waypoints that are only there for visibility are kept, after all others.
    pub(crate) fn repaired(&self, donor: &Self, repair: &GraphRepair, player: &PlayerSize) -> Self {
        let stored = repair.nodes.iter().filter_map(|ids| {
            ids.iter().zip([self, donor]).find_map(|(id, file)| Some(&file.waypoints[(*id)? as usize]))
        });
        let for_visibility = self
            .used()
            .map(|(waypoint, _)| waypoint)
            .filter(|waypoint| waypoint.flags & UNREACHABLE != 0 && is_in_world(waypoint.position));
        let unlinked =
            |waypoint: &RcwWaypoint| RcwWaypoint { links: CountedList::default(), ..waypoint.clone() };
        let mut waypoints = Vec::from_iter(stored.chain(for_visibility).map(unlinked));
        for edge in &repair.edges {
            add_link(&mut waypoints, edge, player);
        }
        let header = RcwHeader {
            map_name: text_field(&field_text(&donor.header.map_name)),
            count: waypoints.len() as u32,
            flags: 0,
            ..self.header.clone()
        };
        Self { header, waypoints }
    }
}
