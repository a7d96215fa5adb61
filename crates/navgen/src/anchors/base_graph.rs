//! The waypoints of a graph that the level is to be based on.

use waysmith_level::{GraphNode, NodeFlag, Tag, WaypointGraph};
use waysmith_sim::MapWorld;

use super::{Anchors, Purpose};
use crate::trials::{NodeFit, Tolerance, seat};

impl Anchors {
    pub fn add_base(&mut self, field: &MapWorld, base: &WaypointGraph) {
        let mut anchor_of = vec![None; base.stations.len()];
        for (index, station) in base.stations.iter().enumerate() {
            if let NodeFit::Held(stand) = seat(field, station.feet, Tolerance::OF_A_PERSON) {
                anchor_of[index] = Some(self.placed.len());
                self.add(
                    stand.0,
                    Purpose::Kept { station: index, tags: tags_of(station), onward: Vec::new() },
                );
            }
        }
        for [from, to] in base.legs.iter().map(|leg| leg.ends.map(|end| anchor_of[end])) {
            if let Some(Purpose::Kept { onward, .. }) = from.map(|from| &mut self.placed[from].purpose) {
                onward.extend(to);
            }
        }
    }
}

/// The place itself tells whether it is on a ladder, or low.
fn tags_of(station: &GraphNode) -> Vec<Tag> {
    let claims = station.claims.iter().filter(|claim| !matches!(claim, NodeFlag::Ladder | NodeFlag::Crouch));
    claims.map(|claim| Tag::claiming(*claim, station.aim)).collect()
}
