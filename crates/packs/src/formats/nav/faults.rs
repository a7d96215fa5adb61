//! What makes the games refuse a mesh, crash on it or warn about it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::area::NavArea;
use super::file::{NavFile, NavLadder};
use super::layout::Layout;
use crate::formats::fault::FaultLevel::{Corrupt, Minor, Severe};
use crate::formats::fault::{FaultList, PackFault};

const MAX_PLACES: usize = 256;

impl NavFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = FaultList::default();
        self.add_file_faults(&mut faults);
        self.add_record_faults(&mut faults);
        faults.into_vec()
    }

    fn add_file_faults(&self, faults: &mut FaultList) {
        if self.areas.is_empty() {
            faults.add(Severe, "it has no areas, so the game refuses it");
        }
        if self.header.places.0.len() > MAX_PLACES {
            faults.add(Severe, format!("it has more than {MAX_PLACES} places"));
        }
        if self.layout == Layout::TeamFortress
            && self.areas.len() > 1
            && self.areas.iter().all(|area| area.visibility().0.next().is_none())
        {
            faults.add(Severe, "it has no visibility lists, so bots see only those in their own area");
        }
        if self.header.version >= 14 && self.header.analyzed == 0 {
            faults.add(Minor, "it has not been analysed");
        }
    }

    fn add_record_faults(&self, faults: &mut FaultList) {
        let area_ids = FxHashSet::from_iter(self.areas.iter().map(|area| area.id).filter(|id| *id != 0));
        let ladder_ids = FxHashSet::from_iter(self.ladders.iter().map(|ladder| ladder.id));
        faults.add_for(
            self.ids_where(|area| !area.is_valid()),
            Corrupt,
            "an area has the id 0, or a corner that lies outside any map",
        );
        faults.add_for(self.areas.iter().map(|area| area.id).duplicates(), Severe, "two areas have one id");
        faults.add_for(
            self.ids_where(|area| area.neighbours().any(|(_, id)| !area_ids.contains(&id))),
            Severe,
            "a connection leads to no area, on which the game may crash",
        );
        faults.add_for(
            self.ids_where(|area| area.corners()[0].cmpge(area.corners()[1]).any()),
            Minor,
            "an area has no width or no depth",
        );
        faults.add_for(
            self.ids_where(|area| {
                area.neighbours().any(|(_, id)| id == area.id) || !area.neighbours().all_unique()
            }),
            Minor,
            "a connection leads to its own area, or is there twice",
        );
        faults.add_for(
            self.ids_where(|area| usize::from(area.place) > self.header.places.0.len()),
            Minor,
            "an area's place does not exist",
        );
        let has_dangling_id = |area: &NavArea| {
            area.ladders.iter().flat_map(|ids| &ids.0).any(|id| !ladder_ids.contains(id))
                || area.visible.0.iter().any(|(id, _)| !area_ids.contains(id))
        };
        faults.add_for(
            self.ids_where(has_dangling_id),
            Minor,
            "an area lists a ladder or a visible area that does not exist",
        );
        let is_unconnected = |ladder: &&NavLadder| {
            !area_ids.contains(&ladder.bottom_area)
                || !ladder.top_areas[..3].iter().any(|id| area_ids.contains(id))
        };
        let unconnected = self.ladders.iter().filter(is_unconnected).map(|ladder| ladder.id).join(", ");
        if !unconnected.is_empty() {
            faults.add(Minor, format!("a ladder has no area at one of its ends: {unconnected}"));
        }
    }

    fn ids_where(&self, is_faulty: impl Fn(&NavArea) -> bool) -> Vec<u32> {
        self.areas.iter().filter(|area| is_faulty(area)).map(|area| area.id).collect()
    }
}
