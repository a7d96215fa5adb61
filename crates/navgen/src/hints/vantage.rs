//! Places to shoot from. A sniper wants long lines of sight and something to duck behind; a camper wants walls on
//! most sides and an entrance to watch.
//!
//! The sight table is binned by direction and range, and short rays measure cover. Non-maximum suppression then
//! keeps the best-scoring waypoint of each neighbourhood.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use waysmith_game::Hull;
use waysmith_level::{Aim, Level, Tag, WaypointId};
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};
use waysmith_sim::{Medium, Spot};

use crate::sight;

/// Lines of sight from this length on are a sniper's.
pub const SNIPER_RANGE: f32 = 900.0;
/// A camper watches from no nearer than this.
pub const CAMPER_RANGE: f32 = 200.0;
const SECTORS: usize = 8;
/// A wall that is this near is cover.
const COVER_DISTANCE: f32 = 72.0;
/// A direction is worth watching if this many waypoints are seen in it.
const MIN_SEEN: u32 = 4;
/// Two vantage points of one kind are at least this far apart.
const MIN_SEPARATION: f32 = 640.0;

/// What is seen in one direction, at one range.
#[derive(Clone, Copy, Default)]
struct SectorView {
    count: u32,
    /// The longest line of sight, from eye to eye.
    longest: Vec3,
}

/// What one waypoint sees.
#[derive(Clone, Copy, Default)]
struct Viewshed {
    at_sniper_range: [SectorView; SECTORS],
    at_camper_range: [SectorView; SECTORS],
    /// How many waypoints it sees at any range.
    total: u32,
}

impl Viewshed {
    fn add(&mut self, line: Vec3) {
        self.total += 1;
        let squared = line.length_squared();
        let views = if squared >= SNIPER_RANGE * SNIPER_RANGE {
            &mut self.at_sniper_range
        } else if squared >= CAMPER_RANGE * CAMPER_RANGE {
            &mut self.at_camper_range
        } else {
            return;
        };
        let view = &mut views[octant(line.xy())];
        view.count += 1;
        if squared > view.longest.length_squared() {
            view.longest = line;
        }
    }
}

fn octant(line: Vec2) -> usize {
    usize::from(line.y < 0.0) * 4 + usize::from(line.x < 0.0) * 2 + usize::from(line.x.abs() < line.y.abs())
}

fn best_view(views: &[SectorView]) -> Option<SectorView> {
    views.iter().copied().max_by_key(|view| view.count).filter(|view| view.count >= MIN_SEEN)
}

struct VantagePoint {
    score: f32,
    waypoint: WaypointId,
    aim: Aim,
}

/// Returns the sniper tags, and then the camper tags.
pub fn find(level: &Level, world: &World) -> Vec<(WaypointId, Tag)> {
    let (mut snipers, mut campers) = (Vec::new(), Vec::new());
    for (viewshed, id) in viewsheds(level, world).iter().zip((0..).map(WaypointId)) {
        let waypoint = level.waypoint(id);
        if Spot::of_waypoint(waypoint).medium != Medium::Ground || waypoint.is_spawn() {
            continue;
        }
        let is_covered = cover_around(world, waypoint.position);
        let cover = is_covered.iter().filter(|is_covered| **is_covered).count();
        // What it sees in one direction is the gain, and all that sees it from elsewhere is the risk.
        let scored = |view: SectorView| VantagePoint {
            score: view.count as f32 * (1.0 + cover as f32) / (viewshed.total as f32).sqrt(),
            waypoint: id,
            aim: Aim::along(view.longest),
        };
        match (best_view(&viewshed.at_sniper_range), best_view(&viewshed.at_camper_range)) {
            (Some(view), _) if cover >= 2 => snipers.push(scored(view)),
            (None, Some(view)) if cover >= 5 && !is_corridor(is_covered) => campers.push(scored(view)),
            _ => {}
        }
    }
    let snipers = best_apart(level, snipers).into_iter().map(|it| (it.waypoint, Tag::Sniper { aim: it.aim }));
    let campers = best_apart(level, campers).into_iter().map(|it| (it.waypoint, Tag::Camper { aim: it.aim }));
    snipers.chain(campers).collect()
}

/// For each of eight directions, whether something near by stops shots at a crouching player.
pub fn cover_around(world: &World, feet: Vec3) -> [bool; SECTORS] {
    let chest = feet + Vec3::Z * world.profile.body.crouched_height * 0.9;
    std::array::from_fn(|sector| {
        let ray = Vec2::from_angle(sector as f32 * TAU / SECTORS as f32).extend(0.0) * COVER_DISTANCE;
        world.trace(Hull::POINT, chest, ray, Contents::BLOCKS_SHOTS).hit()
    })
}

/// Whether the `new` spot sees the point at some range that the `old` one aims at.
pub fn shares_view(world: &World, old: &Spot, new: &Spot, aim: Aim, range: f32) -> bool {
    let watched = old.eye(world) + aim.direction() * range;
    world.is_line_clear(new.eye(world), watched, Contents::BLOCKS_SIGHT, &mut SightCache::default())
}

fn viewsheds(level: &Level, world: &World) -> Vec<Viewshed> {
    let eyes = sight::eyes(world, &level.waypoints);
    let mut viewsheds = vec![Viewshed::default(); eyes.len()];
    for (a, b) in level.sight_pairs() {
        let line = eyes[b.index()] - eyes[a.index()];
        viewsheds[a.index()].add(line);
        viewsheds[b.index()].add(-line);
    }
    viewsheds
}

/// Whether two opposite directions are both open.
fn is_corridor(is_covered: [bool; SECTORS]) -> bool {
    (0..SECTORS / 2).any(|ray| !is_covered[ray] && !is_covered[ray + SECTORS / 2])
}

/// Keeps the points that are not near a better one that is kept.
fn best_apart(level: &Level, mut points: Vec<VantagePoint>) -> Vec<VantagePoint> {
    points.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept = Vec::new();
    let mut positions = RTree::new();
    for point in points {
        let position = level.waypoint(point.waypoint).position.to_array();
        if positions.locate_within_distance(position, MIN_SEPARATION * MIN_SEPARATION).next().is_none() {
            positions.insert(position);
            kept.push(point);
        }
    }
    kept
}
