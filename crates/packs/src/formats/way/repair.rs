//! Applying a repair to a `.way` file. Whatever has not changed keeps its flags and arguments, bit for bit.

use glam::Vec3;
use waysmith_level::GraphEdge;

use super::file::{BotrixPath, BotrixWaypoint, WayFile};
use super::flags::path;
use crate::formats::binary::{field_text, text_field};
use crate::formats::graph::GraphRepair;

impl WayFile {
    pub(crate) fn repaired(&self, donor: &Self, repair: &GraphRepair) -> Self {
        let files = [self, donor];
        let is_2013 = self.is_2013();
        let stored_point = |ids: &[Option<u32>; 2]| {
            ids.iter().zip(files).find_map(|(id, file)| Some(file.points[(*id)? as usize]))
        };
        let mut points = Vec::from_iter(repair.nodes.iter().filter_map(stored_point));
        let mut paths = vec![Vec::new(); points.len()];
        for edge in &repair.edges {
            let stored = stored_path(files, repair, edge, is_2013);
            paths[edge.ends[0]]
                .push(stored.unwrap_or_else(|| BotrixPath::from_motion(edge.ends[1], &edge.motion, is_2013)));
        }

        let mut area_names = self.area_names.clone();
        for name in area_names.iter_mut().filter(|name| name.is_empty()) {
            *name = b"default".into();
        }
        if !area_names.is_empty() {
            inherit_areas(&mut points, repair);
        }
        let area_count = area_names.len() + usize::from(!is_2013 && !area_names.is_empty());
        for point in points.iter_mut().filter(|point| usize::from(point.area) > area_count) {
            point.area = 0;
        }

        let mut file = Self {
            map_name: text_field(&field_text(&donor.map_name)),
            area_count: Some(area_count as u32),
            area_names,
            item_marks: self.item_marks.clone(),
            ..Self::new("", points, paths)
        };
        if !is_2013 {
            file.set_visibility(repair.sight.iter().copied());
        }
        file
    }
}

/// The link that the pack or else the donor has for an edge, if it makes the same move.
fn stored_path(
    files: [&WayFile; 2],
    repair: &GraphRepair,
    edge: &GraphEdge,
    is_2013: bool,
) -> Option<BotrixPath> {
    let [from, to] = edge.ends.map(|end| repair.nodes[end]);
    (0..2).find_map(|file| {
        let stored = files[file].paths[from[file]? as usize].iter().find(|it| Some(it.target) == to[file])?;
        let is_ambiguous = stored.flags & path::DOOR != 0 && stored.flags & (path::JUMP | path::BREAK) != 0;
        (stored.motion(is_2013) == edge.motion && !is_ambiguous)
            .then_some(BotrixPath { target: edge.ends[1] as u32, ..*stored })
    })
}

/// Puts each of the donor's waypoints in the area of the nearest original one.
fn inherit_areas(points: &mut [BotrixWaypoint], repair: &GraphRepair) {
    let originals = points.iter().zip(&repair.nodes).filter(|(_, [original, _])| original.is_some());
    let originals = Vec::from_iter(originals.map(|(point, _)| *point));
    for (point, [original, _]) in points.iter_mut().zip(&repair.nodes) {
        if original.is_none() {
            let distance = |other: &&BotrixWaypoint| {
                Vec3::from(other.position).distance(point.position.into()).to_bits()
            };
            point.area = originals.iter().min_by_key(distance).map_or(0, |nearest| nearest.area);
        }
    }
}
