//! Applying a repair to an `.smnav` file. Its original areas keep their ids and all their data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::area::{SmnavArea, SmnavLadder};
use super::file::SmnavFile;
use crate::formats::graph::GraphRepair;

impl SmnavFile {
    pub(crate) fn repaired(&self, donor: &Self, repair: &GraphRepair) -> Self {
        let (off_mesh, on_mesh): (Vec<_>, Vec<_>) =
            repair.edges.iter().partition(|edge| edge.motion.is_off_mesh);
        let mesh = self.mesh().repaired(donor.mesh(), &GraphRepair { edges: on_mesh, ..repair.clone() });
        let originals = FxHashMap::from_iter(self.areas.iter().rev().map(|area| (area.id, area)));

        let mut file = self.clone();
        file.header.map_name = donor.header.map_name;
        file.header.map_revision = donor.header.map_revision;
        file.areas.clear();
        for area in &mesh.areas {
            let fresh = SmnavArea::from_nav(area, self.header.game_words().0);
            let mut kept = originals.get(&area.id).map_or_else(|| fresh.clone(), |it| (*it).clone());
            kept.attributes |= fresh.attributes;
            (kept.connections, kept.ladders, kept.off_mesh_links) =
                (fresh.connections, fresh.ladders, fresh.off_mesh_links);
            file.areas.push(kept);
        }
        for edge in off_mesh {
            let [from, to] = edge.ends;
            let (links, to) =
                (originals.get(&file.areas[from].id).map(|it| &it.off_mesh_links.0), file.areas[to].id);
            file.areas[from].off_mesh_links.0.extend(links.into_iter().flatten().find(|link| link.to == to));
        }

        let area_ids = FxHashSet::from_iter(file.areas.iter().map(|area| area.id));
        file.ladders.clear();
        for ladder in &mesh.ladders {
            let original = self.ladders.iter().find(|it| it.id == ladder.id).cloned();
            let mut kept = original.unwrap_or_else(|| SmnavLadder::from_nav(ladder));
            kept.landings.0.retain(|landing| area_ids.contains(&landing.area));
            file.ladders.push(kept);
        }
        for elevator in &mut file.elevators {
            elevator.floors.0.retain(|floor| area_ids.contains(&floor.area));
        }
        file.elevators.retain(|elevator| elevator.floors.0.len() > 1);
        file.update_mesh();
        file
    }
}
