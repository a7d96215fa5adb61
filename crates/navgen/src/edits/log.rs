//! The edits, and what has come of each so far.

use glam::Vec3;
use waysmith_level::{Edit, EditFailure, EditOutcome, MapConfig};
use waysmith_map::Bounds;
use waysmith_sim::MapWorld;

use super::locate;
use crate::survey::NodeId;

/// The positions at which an edit acted, or why it failed.
pub type EditResult = Result<Vec<Vec3>, EditFailure>;

/// An anchor whose waypoint an edit took away.
#[derive(Clone, Copy)]
pub struct LostAnchor {
    pub edit: usize,
    pub anchor: usize,
    /// Where it was, unless that floor is gone.
    pub node: Option<NodeId>,
}

/// An edit is identified by its index in the file, which indexes both `edits` and `outcomes`.
pub struct EditLog<'a> {
    pub edits: Vec<&'a Edit>,
    pub outcomes: Vec<EditOutcome>,
    /// The anchors that have lost their waypoints, and found no others yet.
    pub lost: Vec<LostAnchor>,
}

impl<'a> EditLog<'a> {
    /// Starts each outcome with the positions that its edit's names stand for.
    pub fn new(map_world: &MapWorld, config: &'a MapConfig) -> Self {
        let edits = Vec::from_iter(config.edits.iter().map(|edit| edit.get_ref()));
        let outcomes = vec![EditOutcome::default(); edits.len()];
        let mut log = Self { edits, outcomes, lost: Vec::new() };
        for index in 0..log.edits.len() {
            let edit = log.edits[index];
            let resolved =
                Vec::from_iter(edit.places().into_iter().map(|place| locate::position(map_world, place)));
            log.outcomes[index].edit = edit.to_string();
            // An edit that fails keeps the positions that could be resolved.
            log.outcomes[index].places = resolved.iter().flatten().copied().collect();
            let result = match map_world.box_marks(edit) {
                Some(marks) => marks.map(|marks| {
                    marks.into_iter().map(|(entity, _)| map_world.label(entity).position).collect()
                }),
                None => resolved.into_iter().collect(),
            };
            log.record(index, result);
        }
        log
    }

    pub fn record(&mut self, edit: usize, result: EditResult) {
        match result {
            Ok(positions) => self.outcomes[edit].places = positions,
            Err(failure) => self.outcomes[edit].misfit = Some(failure),
        }
    }

    /// The wanted edit that acted nearest to a position, with the distance. Of equally near ones, the last wins.
    pub fn nearest(&self, position: Vec3, is_wanted: impl Fn(&Edit) -> bool) -> Option<(usize, f32)> {
        let mut distances = Vec::new();
        for (index, (edit, outcome)) in self.edits.iter().zip(&self.outcomes).enumerate().rev() {
            if outcome.misfit.is_some() || !is_wanted(edit) {
                continue;
            }
            if let (Edit::KeepOut { .. }, &[min, max]) = (edit, outcome.places.as_slice()) {
                distances.push((index, locate::distance_to(&Bounds { min, max }, position)));
            } else {
                distances.extend(outcome.places.iter().map(|place| (index, place.distance(position))));
            }
        }
        distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
