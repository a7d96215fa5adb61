//! The last phase: the parts of edits that only an assembled level can hold, which are link flags and tags.

use rustc_hash::FxHashMap;
use waysmith_level::{EditFailure, Level, WaypointId};
use waysmith_sim::MapWorld;

use super::editor::DeferredEdits;
use super::log::EditLog;
use super::losses;
use super::tags::Tagger;
use crate::position_key::position_key;

pub fn apply(log: &mut EditLog, level: &mut Level, map_world: &MapWorld, deferred: &DeferredEdits) {
    let waypoints = level.waypoints.iter().zip((0..).map(WaypointId));
    let ids = FxHashMap::from_iter(waypoints.map(|(waypoint, id)| (position_key(waypoint.position), id)));

    for (added, ends) in &deferred.links {
        let ends = ends.map(|end| ids[&position_key(end)]);
        if let Ok(index) = level.links.binary_search_by_key(&ends, |link| [link.from, link.to]) {
            let link = &mut level.links[index];
            link.forced = added.is_forced;
            link.flashlight = added.flashlight.unwrap_or(link.flashlight);
        }
        if added.is_forced {
            log.outcomes[added.edit].misfit.get_or_insert(EditFailure::Forced);
        }
    }

    let tagger = Tagger::new(map_world);
    let mut removed = Vec::new();
    for &(edit, position) in &deferred.tags {
        let id = ids[&position_key(position)];
        match tagger.apply(level, id, log.edits[edit]) {
            Ok(tags) => removed.extend(tags.into_iter().map(|tag| (edit, id, tag))),
            Err(failure) => log.record(edit, Err(failure)),
        }
    }
    // Whether a button has lost its last waypoint is known only after all the edits.
    for (edit, id, tag) in removed {
        log.outcomes[edit].lost.extend(losses::describe_untagged(level, id, &tag, log.edits[edit]));
    }
}
