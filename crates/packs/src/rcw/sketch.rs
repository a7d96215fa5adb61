//! From an `.rcw` file to a sketch, and back. Its links have no flags, so all that a bot does is told by waypoints.

use glam::Vec3;
use waysmith_level::{Aim, EdgeMove, GraphEdge, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::{HABITS, Header, Point, RcwFile};
use crate::bytes::{field, is_in_world, text};
use crate::pack::sketch_of;
use crate::way::flags::all_of;
use crate::way::is_fortress;
use crate::{ExportReport, GraphRepair};

const JUMP: u32 = 1 << 0;
const CROUCH: u32 = 1 << 1;
/// It is there for sight only.
const UNREACHABLE: u32 = 1 << 2;
const LADDER: u32 = 1 << 3;
const DOUBLE_JUMP: u32 = 1 << 15;
const LIFT: u32 = 1 << 23;
const FALL: u32 = 1 << 25;
const BREAKABLE: u32 = 1 << 26;
const SPRINT: u32 = 1 << 27;
const OF_MOTIONS: u32 = JUMP | DOUBLE_JUMP | FALL | BREAKABLE | SPRINT;

/// The bits by their numbers. Where two claims share one, the first is what it means.
const CLAIMS: [(u32, NodeFlag); 17] = [
    (1, NodeFlag::Crouch),
    (3, NodeFlag::Ladder),
    (4, NodeFlag::Flag),
    (5, NodeFlag::Point),
    (6, NodeFlag::FirstTeam),
    (7, NodeFlag::SecondTeam),
    (8, NodeFlag::Health),
    (8, NodeFlag::HealthCharger),
    (9, NodeFlag::OpensLater),
    (11, NodeFlag::Sniper),
    (12, NodeFlag::Ammo),
    (16, NodeFlag::Armor),
    (16, NodeFlag::ArmorCharger),
    (18, NodeFlag::Camper),
    (23, NodeFlag::Lift),
    (30, NodeFlag::Use),
    (30, NodeFlag::Button),
];

/// In Team Fortress 2 the bit of armor is that of a teleporter's entrance. The bits of the teams name the one that
/// is kept out: blue, which is team 3, in that game, and the terrorists, who are team 2, in Counter-Strike.
fn claims(player: &PlayerSize) -> impl Iterator<Item = (u32, NodeFlag)> + Clone {
    let is_fortress = is_fortress(player);
    CLAIMS.into_iter().filter_map(move |(bit, claim)| match bit {
        16 if is_fortress => None,
        6 | 7 if !is_fortress => Some((1 << (13 - bit), claim)),
        _ => Some((1 << bit, claim)),
    })
}

/// Sets the flags that a link asks of its two ends.
fn mark(points: &mut [Point], GraphEdge { ends: [from, to], motion }: &GraphEdge, player: &PlayerSize) {
    let both = all_of([(motion.rides_lift, LIFT), (motion.breaks, BREAKABLE)]);
    points[*from].flags |= both
        | all_of([
            (motion.jump_at.is_some(), JUMP),
            (motion.jumps_twice && is_fortress(player), DOUBLE_JUMP),
            (motion.sprints, SPRINT),
        ]);
    points[*to].flags |= both | all_of([(motion.crouches, CROUCH), (motion.hurts, FALL)]);
    // A bot waits at a ladder's waypoint until it hangs there, so the floor at its foot must not be one.
    if motion.climbs_ladder && (points[*from].flags | points[*to].flags) & LADDER == 0 {
        let upper = if points[*from].position[2] > points[*to].position[2] { from } else { to };
        points[*upper].flags |= LADDER;
    }
    points[*from].links.0.push(*to as u32);
}

impl RcwFile {
    pub(crate) fn sketch(&self, player: &PlayerSize) -> WaypointGraph {
        let station = |(point, id): (&Point, u32)| {
            let mut own = Vec::from_iter(claims(player).filter(|(bit, _)| point.flags & bit != 0));
            own.dedup_by_key(|(bit, _)| *bit);
            let is_aimed = own
                .iter()
                .any(|(_, claim)| matches!(claim, NodeFlag::Sniper | NodeFlag::Camper | NodeFlag::Use));
            GraphNode {
                id,
                feet: Vec3::from(point.position) - Vec3::Z * HABITS.height,
                claims: own.into_iter().map(|(_, claim)| claim).collect(),
                aim: is_aimed
                    .then(|| Aim([0.0, ((i64::from(point.yaw) + 180).rem_euclid(360) - 180) as f32])),
                radius: point.radius.max(0.0),
            }
        };
        let stations = self
            .used()
            .filter(|(it, _)| it.flags & UNREACHABLE == 0 && is_in_world(it.position))
            .map(station);
        let links = self.used().flat_map(|(point, id)| {
            point.links.0.iter().filter_map(move |to| {
                let (from, other) = (point.flags, self.points.get(*to as usize)?.flags);
                let jumps_twice = from & DOUBLE_JUMP != 0 && is_fortress(player);
                let motion = EdgeMove {
                    jump_at: (from & JUMP != 0 || jumps_twice).then_some(0.0),
                    jumps_twice,
                    crouches: other & CROUCH != 0,
                    sprints: from & SPRINT != 0,
                    climbs_ladder: (from | other) & LADDER != 0,
                    rides_lift: from & other & LIFT != 0,
                    breaks: from & other & BREAKABLE != 0,
                    hurts: other & FALL != 0,
                    ..EdgeMove::default()
                };
                Some(([id, *to], motion))
            })
        });
        sketch_of(stations.collect(), links)
    }

    pub(crate) fn tell_unsketched(&self, player: &PlayerSize, report: &mut ExportReport) {
        let known = claims(player).fold(OF_MOTIONS | UNREACHABLE, |all, (bit, _)| all | bit);
        report.cannot_say(
            "flags of waypoints",
            self.used().map(|(it, _)| (it.flags & !known).count_ones() as usize).sum(),
        );
        report.cannot_say(
            "waypoints that are there for sight only",
            self.used().filter(|(it, _)| it.flags & UNREACHABLE != 0).count(),
        );
        report.cannot_say("waypoints' objectives", self.used().filter(|(it, _)| it.area != 0).count());
    }

    pub(crate) fn of_sketch(
        sketch: &WaypointGraph,
        map: &str,
        player: &PlayerSize,
        report: &mut ExportReport,
    ) -> Self {
        let point = |station: &GraphNode| {
            let bits = station
                .claims
                .iter()
                .map(|own| claims(player).find(|(_, claim)| claim == own).map_or(0, |(bit, _)| bit));
            report.cannot_say("flags of waypoints", bits.clone().filter(|bit| *bit == 0).count());
            Point {
                position: (station.feet + Vec3::Z * HABITS.height).into(),
                yaw: station.aim.map_or(0, |Aim([_, yaw])| yaw.round() as i32),
                flags: bits.fold(0, |all, bit| all | bit),
                used: 1,
                radius: station.radius,
                ..Point::default()
            }
        };
        let mut points = Vec::from_iter(sketch.stations.iter().map(point));
        sketch.legs.iter().for_each(|leg| mark(&mut points, leg, player));
        let count = |has: &dyn Fn(&GraphEdge) -> bool| sketch.legs.iter().filter(|leg| has(leg)).count();
        report.cannot_say(
            "links with no jump from a waypoint that has one",
            count(&|leg| leg.motion.jump_at.is_none() && points[leg.ends[0]].flags & JUMP != 0),
        );
        report.cannot_say("delays of jumps", count(&|leg| leg.motion.jump_at.is_some_and(|at| at > 0.0)));
        report.cannot_say("climbs from a box", count(&|leg| leg.motion.climbs_box));
        report.cannot_say("links that want the flashlight", count(&|leg| leg.motion.is_dark));
        Self::new(map, points)
    }

    /// Waypoints that are there for sight only stay, at the end.
    pub(crate) fn mended(&self, filler: &Self, patchwork: &GraphRepair, player: &PlayerSize) -> Self {
        let stored = patchwork.points.iter().filter_map(|ids| {
            ids.iter().zip([self, filler]).find_map(|(id, file)| Some(&file.points[(*id)? as usize]))
        });
        let lookouts = self
            .used()
            .map(|(point, _)| point)
            .filter(|it| it.flags & UNREACHABLE != 0 && is_in_world(it.position));
        let mut points = Vec::from_iter(
            stored.chain(lookouts).map(|point| Point { links: Default::default(), ..point.clone() }),
        );
        patchwork.legs.iter().for_each(|leg| mark(&mut points, leg, player));
        let map = field(&text(&filler.header.map));
        Self { header: Header { map, count: points.len() as u32, flags: 0, ..self.header.clone() }, points }
    }
}
