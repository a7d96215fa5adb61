//! What makes NavBot refuse a mesh, crash on it or warn about it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::area::SmnavArea;
use super::file::{MAGIC, SmnavFile, newest_subversion};
use crate::formats::fault::FaultLevel::{Corrupt, Minor, Severe};
use crate::formats::fault::{FaultList, PackFault};
use crate::formats::limits::is_in_world;

/// The size of the buffer that a place's key is read into.
const MAX_PLACE_KEY_BYTES: usize = 256;

impl SmnavFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = FaultList::default();
        self.add_file_faults(&mut faults);
        self.add_record_faults(&mut faults);
        faults.into_vec()
    }

    fn add_file_faults(&self, faults: &mut FaultList) {
        if self.header.magic != MAGIC {
            faults.add(Severe, "its magic number is wrong, so NavBot refuses it");
        }
        if self.header.subversion > newest_subversion(&self.game_folder()) {
            faults.add(Severe, "its subversion is higher than its game's, so NavBot refuses it");
        }
        if self.areas.is_empty() {
            faults.add(Severe, "it has no areas, so NavBot refuses it");
        }
        if self.places.0.iter().any(|(key, _)| key.0.len() > MAX_PLACE_KEY_BYTES) {
            faults.add(Severe, "the name of a place overruns NavBot's buffer");
        }
        if self.header.analyzed == 0 {
            faults.add(Minor, "it has not been analysed");
        }
    }

    fn add_record_faults(&self, faults: &mut FaultList) {
        let area_ids = FxHashSet::from_iter(self.areas.iter().map(|area| area.id));
        let ladder_ids = FxHashSet::from_iter(self.ladders.iter().map(|ladder| ladder.id));
        let ids_where = |is_faulty: &dyn Fn(&SmnavArea) -> bool| {
            Vec::from_iter(self.areas.iter().filter(|area| is_faulty(area)).map(|area| area.id))
        };
        faults.add_for(
            ids_where(&|area| !area.to_nav().is_valid()),
            Corrupt,
            "an area has the id 0, or a corner that lies outside any map",
        );
        faults.add_for(
            ids_where(&|area| {
                area.off_mesh_links.0.iter().any(|it| !is_in_world(it.start) || !is_in_world(it.end))
            }),
            Corrupt,
            "an off-mesh link has an end that lies outside any map",
        );
        faults.add_for(self.areas.iter().map(|area| area.id).duplicates(), Severe, "two areas have one id");
        let leads_nowhere = |area: &SmnavArea| {
            let connected = area.connections.iter().flat_map(|ids| ids.0.iter().copied());
            connected
                .chain(area.off_mesh_links.0.iter().map(|link| link.to))
                .any(|id| !area_ids.contains(&id))
        };
        faults.add_for(
            ids_where(&leads_nowhere),
            Severe,
            "a connection leads to no area, so NavBot refuses the file",
        );
        faults.add_for(
            ids_where(&|area| area.ladders.iter().flat_map(|ids| &ids.0).any(|id| !ladder_ids.contains(id))),
            Severe,
            "an area lists a ladder that does not exist, so NavBot refuses the file",
        );
        let is_flat = |area: &SmnavArea| {
            let [min, max] = area.to_nav().corners();
            min.cmpge(max).any()
        };
        faults.add_for(ids_where(&is_flat), Minor, "an area has no width or no depth");
        if self.elevators.iter().flat_map(|it| &it.floors.0).any(|floor| !area_ids.contains(&floor.area)) {
            faults.add(Severe, "the floor of an elevator has no area, on which NavBot crashes");
        }
        if self.ladders.iter().flat_map(|it| &it.landings.0).any(|landing| !area_ids.contains(&landing.area))
        {
            faults.add(Minor, "a ladder leads to an area that does not exist");
        }
    }
}
