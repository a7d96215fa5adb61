//! Applying a repair to a nav mesh. Its original areas keep their ids and their analysis data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::area::{CROUCH, NavArea, PARTLY_VISIBLE, side_between};
use super::file::{NavFile, NavHeader, NavLadder};
use crate::formats::binary::CountedList;
use crate::formats::graph::GraphRepair;

impl NavFile {
    pub(crate) fn repaired(&self, donor: &Self, repair: &GraphRepair) -> Self {
        let mut file = Self {
            header: NavHeader { map_size: donor.header.map_size, ..self.header.clone() },
            areas: self.repaired_areas(donor, repair),
            ..self.clone()
        };
        file.reconnect(donor, repair);
        make_new_areas_visible(&mut file.areas, repair);
        file.remove_dangling_ids();
        file
    }

    /// An area for each node of the repair. The donor's get new ids.
    fn repaired_areas(&self, donor: &Self, repair: &GraphRepair) -> Vec<NavArea> {
        // In reverse, so that the first of two areas with one id counts.
        let [originals, donated] = [self, donor]
            .map(|file| FxHashMap::from_iter(file.areas.iter().rev().map(|area| (area.id, area))));
        let mut last_id =
            self.areas.iter().map(|area| area.id).filter(|id| *id < u32::MAX / 2).max().unwrap_or(0);
        let mut areas = Vec::new();
        for [original_id, donor_id] in &repair.nodes {
            if let Some(id) = original_id {
                areas.extend(originals.get(id).copied().cloned());
            } else if let Some(area) = donor_id.and_then(|id| donated.get(&id)) {
                last_id += 1;
                areas.push(area.bare_copy(last_id));
            }
        }
        areas
    }

    /// Replaces all connections with the edges of the repair, and copies the ladders that those need from the donor.
    fn reconnect(&mut self, donor: &Self, repair: &GraphRepair) {
        let Self { areas, ladders, header, .. } = self;
        let old_sides = FxHashMap::from_iter(
            areas.iter().flat_map(|area| area.neighbours().map(|(side, to)| ([area.id, to], side))),
        );
        let old_climbs =
            FxHashSet::from_iter(ladders.iter().flat_map(|it| it.top_areas.map(|top| [it.bottom_area, top])));
        for area in areas.iter_mut() {
            area.connections = Default::default();
        }
        for edge in &repair.edges {
            let [from, to] = edge.ends;
            let ids = [areas[from].id, areas[to].id];
            let old_side = old_sides.get(&ids).copied();
            if old_side.is_some() || !edge.motion.climbs_ladder {
                let side =
                    old_side.unwrap_or_else(|| side_between(areas[from].corners(), areas[to].corners()));
                areas[from].connections[side].0.push(ids[1]);
                if edge.motion.crouches {
                    areas[to].attributes |= CROUCH;
                }
            } else if header.version >= 7
                && !old_climbs.contains(&ids)
                && let [Some(bottom), Some(top)] = edge.ends.map(|end| repair.nodes[end][1])
                && let Some(ladder) =
                    donor.ladders.iter().find(|it| it.bottom_area == bottom && it.top_areas.contains(&top))
            {
                let id = ladders.iter().map(|it| it.id.saturating_add(1)).max().unwrap_or(1);
                ladders.push(NavLadder {
                    id,
                    bottom_area: ids[0],
                    top_areas: [ids[1], 0, 0, 0],
                    ..ladder.clone()
                });
                areas[from].ladders[0].0.push(id);
                areas[to].ladders[1].0.push(id);
            }
        }
    }

    /// Removes every reference to an area, ladder, hiding spot or place that does not exist.
    fn remove_dangling_ids(&mut self) {
        let area_ids = FxHashSet::from_iter(self.areas.iter().map(|area| area.id));
        let spot_ids =
            FxHashSet::from_iter(self.areas.iter().flat_map(|area| &area.hiding_spots.0).map(|spot| spot.id));
        for id in self.ladders.iter_mut().flat_map(|ladder| &mut ladder.top_areas) {
            if !area_ids.contains(id) {
                *id = 0;
            }
        }
        self.ladders.retain(|ladder| area_ids.contains(&ladder.bottom_area) && ladder.top_areas != [0; 4]);
        let ladder_ids = FxHashSet::from_iter(self.ladders.iter().map(|ladder| ladder.id));
        let is_valid = |id: u32| id == 0 || area_ids.contains(&id);
        for area in &mut self.areas {
            for ladders in &mut area.ladders {
                ladders.0.retain(|id| ladder_ids.contains(id));
            }
            area.visible.0.retain(|(id, _)| area_ids.contains(id));
            if !is_valid(area.inherits_visibility_from) {
                area.inherits_visibility_from = 0;
            }
            if usize::from(area.place) > self.header.places.0.len() {
                area.place = 0;
            }
            area.encounter_paths.0.retain(|path| is_valid(path.from.0) && is_valid(path.to.0));
            for path in &mut area.encounter_paths.0 {
                path.spots.0.retain(|(id, _)| spot_ids.contains(id));
            }
            for approaches in [&mut area.approaches, &mut area.legacy_approaches] {
                approaches
                    .0
                    .retain(|&(id, (before, _), (after, _))| [id, before, after].into_iter().all(is_valid));
            }
        }
    }
}

impl NavArea {
    /// A copy under another id, without anything that refers to other records.
    fn bare_copy(&self, id: u32) -> Self {
        Self {
            id,
            attributes: self.attributes,
            north_west: self.north_west,
            south_east: self.south_east,
            north_east_height: self.north_east_height,
            south_west_height: self.south_west_height,
            earliest_occupy_times: self.earliest_occupy_times,
            light: self.light,
            ..Self::default()
        }
    }
}

/// In a mesh with visibility lists, a new area sees all areas and all see it, since listing too much does no harm.
fn make_new_areas_visible(areas: &mut [NavArea], repair: &GraphRepair) {
    if areas.iter().all(|area| area.visible.0.is_empty()) {
        return;
    }
    let new_areas = areas.iter().zip(&repair.nodes).filter(|(_, [original, _])| original.is_none());
    let new_ids = Vec::from_iter(new_areas.map(|(area, _)| area.id));
    let all: CountedList<4, _> = areas.iter().map(|area| (area.id, PARTLY_VISIBLE)).collect();
    for area in areas.iter_mut().filter(|area| area.inherits_visibility_from == 0) {
        match new_ids.binary_search(&area.id) {
            Ok(0) => area.visible = all.clone(),
            Ok(_) => area.inherits_visibility_from = new_ids[0],
            Err(_) => area.visible.0.extend(new_ids.iter().map(|id| (*id, PARTLY_VISIBLE))),
        }
    }
}
