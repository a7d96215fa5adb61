//! What Botrix refuses, misreads or stumbles over.

use glam::Vec3;
use itertools::Itertools;

use super::flags::path;
use super::{FEWEST_WAYPOINTS, GRID, HAS_AREAS, HAS_VISIBILITY, Path, RANGE, WayFile};
use crate::PackFault;
use crate::bytes::is_in_world;
use crate::pack::Faults;
use crate::pack::Weight::{Damage, Grave, Slight};

const LONGEST_NAME: usize = 8191;
const MOST_NAMES: usize = 254;

impl WayFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = Faults::default();
        self.faults_of_layout(&mut faults);
        let (count, is_current) = (self.points.len(), !self.is_of_2013());
        let points = |has: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..count as u32).filter(|id| has(*id as usize))).into_iter()
        };
        let links = |has: &dyn Fn(usize, &Path) -> bool| {
            points(&|id| self.paths[id].iter().any(|path| has(id, path)))
        };
        let place = |id: usize| self.points.get(id).map(|point| point.position).filter(|at| is_in_world(*at));
        let is_far = |from: usize, path: &Path| {
            place(from)
                .zip(place(path.target as usize))
                .is_some_and(|(a, b)| Vec3::from(a).distance(b.into()) > 2.0 * RANGE)
        };
        let clashes = |_: usize, path: &Path| {
            let (numbered, timed) = (path::DOOR | path::ELEVATOR, path::JUMP | path::BREAK | path::TOTEM);
            is_current && path.flags & numbered != 0 && path.flags & timed != 0 && path.argument != [0; 2]
        };
        let is_off_grid = |id: usize| place(id).is_some_and(|at| !at.iter().all(|part| GRID.contains(part)));
        let has_twins = |id: usize| !self.paths[id].iter().map(|path| path.target).all_unique();
        let has_no_area =
            |id: usize| usize::from(self.points[id].area) > self.area_names.len() + usize::from(is_current);
        faults.of_each(
            points(&|id| place(id).is_none()),
            Damage,
            "a position is no number, or lies outside any map",
        );
        faults.of_each(
            links(&|_, path| path.target as usize >= count),
            Damage,
            "a link leads to no waypoint, so Botrix refuses the file",
        );
        faults.of_each(
            points(&|id| self.paths[id].len() >= count.max(1)),
            Grave,
            "a waypoint has as many links as there are waypoints, so Botrix refuses the file",
        );
        faults.of_each(
            points(&is_off_grid),
            Grave,
            "a waypoint lies beyond 16,352, where Botrix writes outside its grid",
        );
        faults.of_each(links(&is_far), Slight, "a link is over 512 long, so bots lose their route on it");
        faults.of_each(
            links(&clashes),
            Slight,
            "a link's door number is also read as the delay of its jump or blow",
        );
        faults.of_each(
            links(&|from, path| path.target as usize == from),
            Slight,
            "a link leads to its own start",
        );
        faults.of_each(points(&has_twins), Slight, "a link is there twice, and only the first counts");
        faults.of_each(points(&has_no_area), Slight, "a waypoint's area does not exist, and is reset to 0");
        faults.0
    }

    fn faults_of_layout(&self, faults: &mut Faults) {
        let (count, names, is_current) = (self.points.len(), &self.area_names, !self.is_of_2013());
        let is_named = names.iter().any(|name| name != b"default");
        faults.of_file(
            is_current && count < FEWEST_WAYPOINTS,
            Grave,
            format!("it has {count} waypoints, and bots stand still with fewer than {FEWEST_WAYPOINTS}"),
        );
        faults.of_file(
            self.flags & HAS_AREAS == 0 && self.area_count.is_some() && !self.visibility.is_empty(),
            Grave,
            "it has a count of areas without their flag, so Botrix misreads the rest and asks for gigabytes",
        );
        faults.of_file(
            is_current && !names.is_empty() && self.area_count == Some(names.len() as u32),
            Grave,
            "its count of areas is that of before September 2014, so Botrix misreads the rest",
        );
        faults.of_file(
            names.iter().any(|name| name.is_empty() || name.len() > LONGEST_NAME),
            Grave,
            "an area's name is empty or too long, so Botrix refuses the file",
        );
        faults.of_file(names.len() > MOST_NAMES, Slight, format!("it has more than {MOST_NAMES} areas"));
        faults.of_file(
            is_current && is_named,
            Slight,
            "it has named areas, and Botrix shows each name for the next area",
        );
        faults.of_file(
            is_current && self.flags & HAS_VISIBILITY == 0,
            Slight,
            "it has no visibility table, so bots move at random in a fight",
        );
        faults.of_file(
            !self.trailing.is_empty(),
            Slight,
            format!("{} bytes follow its end", self.trailing.len()),
        );
    }
}
