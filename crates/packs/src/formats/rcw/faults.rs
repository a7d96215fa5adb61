//! What makes RCBot2 crash or drop part of a file.

use itertools::Itertools;

use super::file::{RCBOT2_MAX_WAYPOINTS, RcwFile, RcwWaypoint};
use crate::formats::fault::FaultLevel::{Corrupt, Minor, Severe};
use crate::formats::fault::{FaultList, PackFault};
use crate::formats::limits::is_in_world;

impl RcwFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = FaultList::default();
        let count = self.waypoints.len();
        if count > RCBOT2_MAX_WAYPOINTS {
            faults.add(
                Severe,
                format!("it has {count} waypoints, which overrun RCBot2's table of {RCBOT2_MAX_WAYPOINTS}"),
            );
        }
        faults.add_for(
            self.ids_where(|waypoint, _| !is_in_world(waypoint.position)),
            Corrupt,
            "a position is no number, or lies outside any map",
        );
        let is_missing =
            |id: &u32| self.waypoints.get(*id as usize).is_none_or(|waypoint| waypoint.used == 0);
        faults.add_for(
            self.ids_where(|waypoint, _| waypoint.links.0.iter().any(is_missing)),
            Minor,
            "a link leads to no waypoint, and RCBot2 drops it",
        );
        faults.add_for(
            self.ids_where(|waypoint, id| {
                waypoint.links.0.contains(&id) || !waypoint.links.0.iter().all_unique()
            }),
            Minor,
            "a link leads to its own start or is there twice, and RCBot2 drops it",
        );
        faults.into_vec()
    }

    fn ids_where(&self, is_faulty: impl Fn(&RcwWaypoint, u32) -> bool) -> Vec<u32> {
        self.used().filter(|(waypoint, id)| is_faulty(waypoint, *id)).map(|(_, id)| id).collect()
    }
}
