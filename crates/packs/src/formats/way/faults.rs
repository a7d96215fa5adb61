//! What makes Botrix refuse or misread a file, or its bots misbehave.

use glam::Vec3;
use itertools::Itertools;

use super::file::{BotrixPath, HAS_AREAS, HAS_VISIBILITY, WayFile};
use super::flags::path;
use super::limits::{GRID, MIN_WAYPOINTS};
use crate::bot_params::BOTRIX_RANGE;
use crate::formats::fault::FaultLevel::{Corrupt, Minor, Severe};
use crate::formats::fault::{FaultList, PackFault};
use crate::formats::limits::is_in_world;

const MAX_AREA_NAME_BYTES: usize = 8191;
const MAX_AREA_NAMES: usize = 254;

impl WayFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = FaultList::default();
        self.add_file_faults(&mut faults);
        self.add_waypoint_faults(&mut faults);
        faults.into_vec()
    }

    fn add_file_faults(&self, faults: &mut FaultList) {
        let count = self.points.len();
        let names = &self.area_names;
        let is_current = !self.is_2013();
        if is_current && count < MIN_WAYPOINTS {
            faults.add(
                Severe,
                format!("it has {count} waypoints, and bots stand still with fewer than {MIN_WAYPOINTS}"),
            );
        }
        if self.flags & HAS_AREAS == 0 && self.area_count.is_some() && !self.visibility.is_empty() {
            faults.add(
                Severe,
                "it has a count of areas without their flag, so Botrix misreads the rest and asks for gigabytes",
            );
        }
        if is_current && !names.is_empty() && self.area_count == Some(names.len() as u32) {
            faults.add(
                Severe,
                "its count of areas is that of before September 2014, so Botrix misreads the rest",
            );
        }
        if names.iter().any(|name| name.is_empty() || name.len() > MAX_AREA_NAME_BYTES) {
            faults.add(Severe, "an area's name is empty or too long, so Botrix refuses the file");
        }
        if names.len() > MAX_AREA_NAMES {
            faults.add(Minor, format!("it has more than {MAX_AREA_NAMES} areas"));
        }
        if is_current && names.iter().any(|name| name != b"default") {
            faults.add(Minor, "it has named areas, and Botrix shows each name for the next area");
        }
        if is_current && self.flags & HAS_VISIBILITY == 0 {
            faults.add(Minor, "it has no visibility table, so bots move at random in a fight");
        }
        if !self.trailing.is_empty() {
            faults.add(Minor, format!("{} bytes follow its end", self.trailing.len()));
        }
    }

    fn add_waypoint_faults(&self, faults: &mut FaultList) {
        let count = self.points.len();
        let is_current = !self.is_2013();
        let position =
            |id: usize| self.points.get(id).map(|point| point.position).filter(|at| is_in_world(*at));
        let is_too_long = |from: usize, path: &BotrixPath| {
            let ends = position(from).zip(position(path.target as usize));
            ends.is_some_and(|(a, b)| Vec3::from(a).distance(b.into()) > 2.0 * BOTRIX_RANGE)
        };
        let has_ambiguous_argument = |path: &BotrixPath| {
            let is_numbered = path.flags & (path::DOOR | path::ELEVATOR) != 0;
            let is_timed = path.flags & (path::JUMP | path::BREAK | path::TOTEM) != 0;
            is_current && is_numbered && is_timed && path.argument != [0; 2]
        };
        let last_area = self.area_names.len() + usize::from(is_current);
        faults.add_for(
            self.ids_where(|id| position(id).is_none()),
            Corrupt,
            "a position is no number, or lies outside any map",
        );
        faults.add_for(
            self.ids_with_link(|_, path| path.target as usize >= count),
            Corrupt,
            "a link leads to no waypoint, so Botrix refuses the file",
        );
        faults.add_for(
            self.ids_where(|id| self.paths[id].len() >= count.max(1)),
            Severe,
            "a waypoint has as many links as there are waypoints, so Botrix refuses the file",
        );
        faults.add_for(
            self.ids_where(|id| position(id).is_some_and(|at| !at.iter().all(|axis| GRID.contains(axis)))),
            Severe,
            "a waypoint lies beyond 16,352, where Botrix writes outside its grid",
        );
        faults.add_for(
            self.ids_with_link(is_too_long),
            Minor,
            "a link is over 512 long, so bots lose their route on it",
        );
        faults.add_for(
            self.ids_with_link(|_, path| has_ambiguous_argument(path)),
            Minor,
            "a link's door number is also read as the delay of its jump or blow",
        );
        faults.add_for(
            self.ids_with_link(|from, path| path.target as usize == from),
            Minor,
            "a link leads to its own start",
        );
        faults.add_for(
            self.ids_where(|id| !self.paths[id].iter().map(|path| path.target).all_unique()),
            Minor,
            "a link is there twice, and only the first counts",
        );
        faults.add_for(
            self.ids_where(|id| usize::from(self.points[id].area) > last_area),
            Minor,
            "a waypoint's area does not exist, and is reset to 0",
        );
    }

    fn ids_where(&self, is_faulty: impl Fn(usize) -> bool) -> Vec<u32> {
        (0..self.points.len() as u32).filter(|id| is_faulty(*id as usize)).collect()
    }

    fn ids_with_link(&self, is_faulty: impl Fn(usize, &BotrixPath) -> bool) -> Vec<u32> {
        self.ids_where(|id| self.paths[id].iter().any(|path| is_faulty(id, path)))
    }
}
