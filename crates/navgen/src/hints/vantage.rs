//! Places to shoot from. A sniper wants long lines of sight and something to duck behind; a camper
//! wants walls on most sides and a way in to watch.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{Aim, Level, Tag, WaypointId};
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};
use waysmith_sim::{Medium, Spot};

const SECTORS: usize = 8;
/// A wall this near is cover.
const COVER_DISTANCE: f32 = 72.0;
/// Sight lines from this length on are a sniper's.
pub const LONG: f32 = 900.0;
/// A camper watches from no nearer than this.
pub const SHORT: f32 = 200.0;
const FEWEST_SEEN: u32 = 4;
/// Two posts of one kind are at least this far apart.
const SPACING: f32 = 640.0;

#[derive(Clone, Copy, Default)]
struct View {
    count: u32,
    /// The farthest eye that is seen, from the viewer's.
    farthest: Vec3,
}

/// What one waypoint sees in each direction, far away and at middle range.
#[derive(Clone, Copy, Default)]
struct Outlook {
    far: [View; SECTORS],
    near: [View; SECTORS],
    seen: u32,
}

fn sector(way: Vec2) -> usize {
    usize::from(way.y < 0.0) * 4 + usize::from(way.x < 0.0) * 2 + usize::from(way.x.abs() < way.y.abs())
}

pub fn posts(level: &Level, world: &World) -> Vec<(WaypointId, Tag)> {
    let eyes = crate::sight::eyes(world, &level.waypoints);
    let mut outlooks = vec![Outlook::default(); eyes.len()];
    for (a, b) in level.sight_pairs() {
        let line = eyes[b.index()] - eyes[a.index()];
        let length = line.length_squared();
        for (viewer, line) in [(a, line), (b, -line)] {
            let outlook = &mut outlooks[viewer.index()];
            outlook.seen += 1;
            if length >= SHORT * SHORT {
                let view = &mut if length >= LONG * LONG { &mut outlook.far } else { &mut outlook.near }
                    [sector(line.xy())];
                view.count += 1;
                view.farthest = if length > view.farthest.length_squared() { line } else { view.farthest };
            }
        }
    }

    let ways: [Vec3; SECTORS] =
        std::array::from_fn(|way| Vec2::from_angle(way as f32 * TAU / SECTORS as f32).extend(0.0));
    let (mut snipers, mut campers) = (Vec::new(), Vec::new());
    for ((waypoint, outlook), id) in level.waypoints.iter().zip(&outlooks).zip((0..).map(WaypointId)) {
        if Spot::of_waypoint(waypoint).medium != Medium::Ground || waypoint.is_spawn() {
            continue;
        }
        let chest = waypoint.position + Vec3::Z * world.profile.body.crouched_height * 0.9;
        let is_covered = |way: &&Vec3| {
            world.trace(Hull::POINT, chest, **way * COVER_DISTANCE, Contents::BLOCKS_SHOTS).hit()
        };
        let cover = ways.iter().filter(is_covered).count() as f32;
        let best = |views: &[View]| {
            views.iter().copied().max_by_key(|view| view.count).filter(|view| view.count >= FEWEST_SEEN)
        };
        // What it sees in one direction is its prize, and all that sees it from elsewhere its risk.
        let merit = |view: &View| view.count as f32 * (1.0 + cover) / (outlook.seen as f32).sqrt();
        match (best(&outlook.far), best(&outlook.near)) {
            (Some(view), _) if cover >= 2.0 => snipers.push((merit(&view), id, Aim::along(view.farthest))),
            (None, Some(view)) if cover >= 5.0 && !is_passage(&ways, &is_covered) => {
                campers.push((merit(&view), id, Aim::along(view.farthest)));
            }
            _ => {}
        }
    }
    let snipers = spread(level, snipers).into_iter().map(|(id, aim)| (id, Tag::Sniper { aim }));
    snipers.chain(spread(level, campers).into_iter().map(|(id, aim)| (id, Tag::Camper { aim }))).collect()
}

/// Whether a second spot sees what the first one aims at, at some range.
pub fn shares_view(world: &World, old: &Spot, new: &Spot, aim: Aim, range: f32) -> bool {
    let watched = old.eye(world) + aim.direction() * range;
    world.is_line_clear(new.eye(world), watched, Contents::BLOCKS_SIGHT, &mut SightCache::default())
}

/// Open at both ends, as a corridor is.
fn is_passage(ways: &[Vec3; SECTORS], is_covered: &impl Fn(&&Vec3) -> bool) -> bool {
    ways.iter().zip(&ways[SECTORS / 2..]).any(|(way, opposite)| !is_covered(&way) && !is_covered(&opposite))
}

/// The best of each neighbourhood.
fn spread(level: &Level, mut posts: Vec<(f32, WaypointId, Aim)>) -> Vec<(WaypointId, Aim)> {
    posts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = rstar::RTree::new();
    posts.retain(|(_, id, _)| {
        let position = level.waypoint(*id).position.to_array();
        let is_apart = taken.locate_within_distance(position, SPACING * SPACING).next().is_none();
        is_apart.then(|| taken.insert(position)).is_some()
    });
    posts.into_iter().map(|(_, id, aim)| (id, aim)).collect()
}
