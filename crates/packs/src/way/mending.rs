//! A repaired `.way` file. What has not changed keeps its flags and arguments to the bit.

use super::flags::path;
use super::{HAS_AREAS, Path, WayFile};
use crate::GraphRepair;

impl WayFile {
    pub(crate) fn mended(&self, filler: &Self, patchwork: &GraphRepair) -> Self {
        let (files, is_old) = ([self, filler], self.is_of_2013());
        let point = |ids: &[Option<u32>; 2]| {
            ids.iter().zip(files).find_map(|(id, file)| Some(file.points[(*id)? as usize]))
        };
        let mut points = Vec::from_iter(patchwork.points.iter().filter_map(point));
        let mut paths = vec![Vec::new(); points.len()];
        for leg in &patchwork.legs {
            let [from, to] = leg.ends.map(|end| patchwork.points[end]);
            let stored = (0..2).find_map(|file| {
                let stored =
                    files[file].paths[from[file]? as usize].iter().find(|it| Some(it.target) == to[file])?;
                let clashes =
                    stored.flags & path::DOOR != 0 && stored.flags & (path::JUMP | path::BREAK) != 0;
                (stored.motion(is_old) == leg.motion && !clashes)
                    .then_some(Path { target: leg.ends[1] as u32, ..*stored })
            });
            paths[leg.ends[0]].push(stored.unwrap_or_else(|| Path::of(leg.ends[1], &leg.motion, is_old)));
        }
        let mut names = self.area_names.clone();
        names.iter_mut().filter(|name| name.is_empty()).for_each(|name| *name = b"default".into());
        let own = Vec::from_iter(
            points.iter().zip(&patchwork.points).filter(|(_, [own, _])| own.is_some()).map(|(it, _)| *it),
        );
        for (point, [id, _]) in points.iter_mut().zip(&patchwork.points) {
            let distance = |other: &&super::Point| {
                glam::Vec3::from(other.position).distance(point.position.into()).to_bits()
            };
            let area = if id.is_some() || names.is_empty() {
                point.area
            } else {
                own.iter().min_by_key(distance).map_or(0, |it| it.area)
            };
            point.area = if usize::from(area) <= names.len() + usize::from(!is_old && !names.is_empty()) {
                area
            } else {
                0
            };
        }
        let area_count = Some(names.len() as u32 + u32::from(!is_old && !names.is_empty()));
        let name = crate::bytes::field(&crate::bytes::text(&filler.name));
        let mut way = Self {
            name,
            flags: HAS_AREAS,
            area_count,
            area_names: names,
            marks: self.marks.clone(),
            ..Self::new("", points, paths)
        };
        if !is_old {
            way.set_sight(patchwork.sight.iter().copied());
        }
        way
    }
}
