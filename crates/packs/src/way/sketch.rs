//! From a `.way` file to a sketch, and back.

use glam::Vec3;
use waysmith_level::{EdgeMove, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::flags::{SWING_TENTHS, TUCK_TENTHS, aim, all_of, angle, path, point};
use super::{Path, Point, WayFile, habits};
use crate::ExportReport;
use crate::bytes::is_in_world;
use crate::pack::sketch_of;

const CLAIMS: [(u16, NodeFlag); 14] = [
    (point::STOP, NodeFlag::Stop),
    (point::CAMPER, NodeFlag::Camper),
    (point::SNIPER, NodeFlag::Sniper),
    (point::WEAPON, NodeFlag::Weapon),
    (point::AMMO, NodeFlag::Ammo),
    (point::HEALTH, NodeFlag::Health),
    (point::ARMOR, NodeFlag::Armor),
    (point::HEALTH_CHARGER, NodeFlag::HealthCharger),
    (point::ARMOR_CHARGER, NodeFlag::ArmorCharger),
    (point::BUTTON, NodeFlag::Button),
    (point::SEE_BUTTON, NodeFlag::SeeButton),
    (point::USE, NodeFlag::Use),
    (point::ELEVATOR, NodeFlag::Lift),
    (point::LADDER, NodeFlag::Ladder),
];
const POSTS: u16 = point::CAMPER | point::SNIPER;
const AIMED: u16 =
    POSTS | point::HEALTH_CHARGER | point::ARMOR_CHARGER | point::BUTTON | point::SEE_BUTTON | point::USE;

/// Its flag, or 0.
pub(crate) fn flag_of(claim: NodeFlag) -> u16 {
    CLAIMS.iter().find(|(_, own)| *own == claim).map_or(0, |(flag, _)| *flag)
}

impl Path {
    /// What its flags tell a bot.
    pub fn motion(&self, is_of_2013: bool) -> EdgeMove {
        let has = |flag: u16| self.flags & flag != 0;
        EdgeMove {
            jump_at: has(path::JUMP).then(|| f32::from(self.argument[0]) / 10.0),
            jumps_twice: false,
            crouches: has(path::CROUCH) && !has(path::JUMP),
            sprints: has(path::SPRINT),
            stops_first: has(path::STOP),
            climbs_ladder: has(path::LADDER),
            climbs_box: has(if is_of_2013 { path::TOTEM_IN_2013 } else { path::TOTEM }),
            rides_lift: has(path::ELEVATOR) && !is_of_2013,
            passes_door: has(path::DOOR),
            breaks: has(path::BREAK),
            hurts: has(path::DAMAGE),
            is_dark: has(path::FLASHLIGHT),
        }
    }

    /// One that tells it this. Doors get their numbers when the map starts.
    pub fn of(target: usize, motion: &EdgeMove, is_of_2013: bool) -> Self {
        let argument = match motion.jump_at {
            Some(at) => [(at * 10.0).round() as u8, TUCK_TENTHS],
            None if motion.breaks => [0, SWING_TENTHS],
            None => [0; 2],
        };
        // Timing and door numbers share the argument.
        let is_untimed = argument == [0; 2];
        let flags = all_of([
            (motion.jump_at.is_some(), path::JUMP),
            (motion.crouches, path::CROUCH),
            (motion.sprints, path::SPRINT),
            (motion.stops_first, path::STOP),
            (motion.climbs_ladder, path::LADDER),
            (motion.climbs_box, if is_of_2013 { path::TOTEM_IN_2013 } else { path::TOTEM }),
            (motion.rides_lift && !is_of_2013 && is_untimed, path::ELEVATOR),
            (motion.passes_door && is_untimed, path::DOOR),
            (motion.breaks, path::BREAK),
            (motion.hurts, path::DAMAGE),
            (motion.is_dark, path::FLASHLIGHT),
        ]);
        Self { target: target as u32, flags, argument }
    }
}

impl WayFile {
    pub(crate) fn sketch(&self, player: &PlayerSize) -> WaypointGraph {
        let station = |(point, id): (&Point, u32)| GraphNode {
            id,
            feet: Vec3::from(point.position) - Vec3::Z * habits(player).height,
            claims: CLAIMS
                .iter()
                .filter(|(flag, _)| point.flags & flag != 0)
                .map(|(_, claim)| *claim)
                .collect(),
            aim: (point.flags & AIMED != 0).then(|| aim(point.argument)),
            radius: 0.0,
        };
        let stations =
            self.points.iter().zip(0..).filter(|(point, _)| is_in_world(point.position)).map(station);
        let is_old = self.is_of_2013();
        sketch_of(
            stations.collect(),
            self.links().map(|(from, path)| ([from, path.target], path.motion(is_old))),
        )
    }

    pub(crate) fn tell_unsketched(&self, report: &mut ExportReport) {
        let numbered = self
            .points
            .iter()
            .filter(|it| it.flags & (point::BUTTON | point::SEE_BUTTON) != 0 && it.argument >> 16 != 0);
        report.cannot_say("numbers of buttons", numbered.count());
        report
            .cannot_say("names of areas", self.area_names.iter().filter(|name| *name != b"default").count());
        report.cannot_say("marked items", self.marks.as_ref().map_or(0, |marks| marks.0.len()));
    }

    /// With no visibility.
    pub fn of_sketch(
        sketch: &WaypointGraph,
        map: &str,
        player: &PlayerSize,
        is_of_2013: bool,
        report: &mut ExportReport,
    ) -> Self {
        let known = if is_of_2013 { point::USE - 1 } else { u16::MAX };
        let point = |station: &GraphNode| {
            let is_low = station.claims.contains(&NodeFlag::Crouch);
            let bits = station
                .claims
                .iter()
                .filter(|claim| **claim != NodeFlag::Crouch)
                .map(|claim| flag_of(*claim) & known);
            report.cannot_say("flags of waypoints", bits.clone().filter(|bit| *bit == 0).count());
            let (flags, first) = (bits.sum::<u16>(), station.aim.map_or(0, angle));
            let argument = match flags & AIMED {
                0 => 0,
                aimed if aimed & !POSTS == 0 => first * 0x1_0001,
                _ => first,
            };
            let height = if is_low { crate::botrix::crouched_eye(player) } else { habits(player).height };
            Point {
                position: (station.feet + Vec3::Z * height).into(),
                flags,
                area: is_of_2013.into(),
                argument,
            }
        };
        let points = Vec::from_iter(sketch.stations.iter().map(point));
        let mut paths = vec![Vec::new(); points.len()];
        sketch
            .legs
            .iter()
            .for_each(|leg| paths[leg.ends[0]].push(Path::of(leg.ends[1], &leg.motion, is_of_2013)));
        report.cannot_say("double jumps", sketch.legs.iter().filter(|leg| leg.motion.jumps_twice).count());
        report.cannot_say(
            "rides on lifts",
            sketch.legs.iter().filter(|leg| leg.motion.rides_lift && is_of_2013).count(),
        );
        report.cannot_say("radii of waypoints", sketch.stations.iter().filter(|it| it.radius > 0.0).count());
        let way = Self::new(map, points, paths);
        if is_of_2013 { way.for_2013(map, vec![b"area-all".into()]) } else { way }
    }
}
