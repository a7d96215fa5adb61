//! A repaired mesh. Its own areas keep their ids and their analysis.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Area, CROUCH, Header, Ladder, NavFile, side_between};
use crate::GraphRepair;

impl NavFile {
    pub(crate) fn mended(&self, filler: &Self, patchwork: &GraphRepair) -> Self {
        let by_id = [self, filler]
            .map(|file| FxHashMap::from_iter(file.areas.iter().rev().map(|area| (area.id, area))));
        let mut fresh =
            self.areas.iter().map(|area| area.id).filter(|id| *id < u32::MAX / 2).max().unwrap_or(0) + 1..;
        let area = |[own, other]: &[Option<u32>; 2]| match own {
            Some(own) => by_id[0].get(own).map(|area| (*area).clone()),
            None => Some(by_id[1].get(&(*other)?)?.bare(fresh.next()?)),
        };
        let mut areas = Vec::from_iter(patchwork.points.iter().filter_map(area));
        let sides = FxHashMap::from_iter(
            areas.iter().flat_map(|area| area.neighbours().map(|(side, to)| ([area.id, to], side))),
        );
        areas.iter_mut().for_each(|area| area.connections = Default::default());
        let mut ladders = self.ladders.clone();
        let climbed =
            FxHashSet::from_iter(ladders.iter().flat_map(|it| it.top_areas.map(|top| [it.bottom_area, top])));
        for leg in &patchwork.legs {
            let ([from, to], ids) = (leg.ends, leg.ends.map(|end| areas[end].id));
            let side = sides.get(&ids).copied();
            if side.is_some() || !leg.motion.climbs_ladder {
                let side = side.unwrap_or_else(|| side_between(areas[from].span(), areas[to].span()));
                areas[from].connections[side].0.push(ids[1]);
                areas[to].attributes |= if leg.motion.crouches { CROUCH } else { 0 };
            } else if self.header.version >= 7 && !climbed.contains(&ids) {
                let [foot, head] = leg.ends.map(|end| patchwork.points[end][1]);
                let own = filler.ladders.iter().find(|it| {
                    Some(it.bottom_area) == foot && it.top_areas.iter().any(|id| Some(*id) == head)
                });
                let id = ladders.iter().map(|it| it.id.saturating_add(1)).max().unwrap_or(1);
                if let Some(ladder) = own {
                    ladders.push(Ladder {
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
        share_sight(&mut areas, patchwork);
        let header = Header { map_size: filler.header.map_size, ..self.header.clone() };
        Self { header, areas, ladders, ..self.clone() }.without_loose_ends()
    }

    fn without_loose_ends(mut self) -> Self {
        let ids = FxHashSet::from_iter(self.areas.iter().map(|area| area.id));
        let spots =
            FxHashSet::from_iter(self.areas.iter().flat_map(|area| &area.hiding_spots.0).map(|spot| spot.id));
        self.ladders
            .iter_mut()
            .flat_map(|it| &mut it.top_areas)
            .filter(|id| !ids.contains(id))
            .for_each(|id| *id = 0);
        self.ladders.retain(|ladder| ids.contains(&ladder.bottom_area) && ladder.top_areas != [0; 4]);
        let ladders = FxHashSet::from_iter(self.ladders.iter().map(|ladder| ladder.id));
        let is_there = |id: u32| id == 0 || ids.contains(&id);
        for area in &mut self.areas {
            area.ladders.iter_mut().for_each(|own| own.0.retain(|id| ladders.contains(id)));
            area.visible.0.retain(|(id, _)| ids.contains(id));
            area.sees_as = if is_there(area.sees_as) { area.sees_as } else { 0 };
            area.place = if usize::from(area.place) <= self.header.places.0.len() { area.place } else { 0 };
            area.encounters.0.retain(|it| is_there(it.from.0) && is_there(it.to.0));
            area.encounters.0.iter_mut().for_each(|it| it.spots.0.retain(|(id, _)| spots.contains(id)));
            for list in [&mut area.approaches, &mut area.early_approaches] {
                list.0.retain(|(own, (before, _), (after, _))| {
                    [own, before, after].into_iter().all(|id| is_there(*id))
                });
            }
        }
        self
    }
}

impl Area {
    /// Its shape and its plainest attributes, under another id.
    fn bare(&self, id: u32) -> Self {
        Self {
            id,
            attributes: self.attributes,
            north_west: self.north_west,
            south_east: self.south_east,
            north_east_height: self.north_east_height,
            south_west_height: self.south_west_height,
            earliest: self.earliest,
            light: self.light,
            ..Self::default()
        }
    }
}

/// In a mesh that has visibility lists, a new area sees all and all see it, since listing too much does no harm.
fn share_sight(areas: &mut [Area], patchwork: &GraphRepair) {
    let new = Vec::from_iter(
        areas.iter().zip(&patchwork.points).filter(|(_, [own, _])| own.is_none()).map(|(it, _)| it.id),
    );
    if areas.iter().all(|area| area.visible.0.is_empty()) {
        return;
    }
    let all = areas.iter().map(|area| (area.id, 1)).collect();
    for area in areas.iter_mut().filter(|area| area.sees_as == 0) {
        match new.binary_search(&area.id) {
            Ok(0) => area.visible = Clone::clone(&all),
            Ok(_) => area.sees_as = new[0],
            Err(_) => area.visible.0.extend(new.iter().map(|id| (*id, 1))),
        }
    }
}
