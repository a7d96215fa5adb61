//! Turning a route over areas into the points that a bot steers at.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_packs::nav::OUTWARDS;
use waysmith_packs::smnav::{OffMeshLink, move_type};
use waysmith_physics::World;

use super::pack::{Exit, MeshPack, STEP_HEIGHT};

/// A crossing keeps this far from a side of the next area at which the mesh ends.
const PORTAL_MARGIN: f32 = 25.0;
/// A bot lines up with a ladder this far from it.
const LADDER_APPROACH: f32 = 32.0;

/// What a bot does at a point of its path.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Walk,
    /// It walks there, and may not leave the point out.
    Touch,
    /// It steers there until it has fallen to the next point.
    Drop,
    ClimbUp,
    JumpGap,
    /// It steers there until it is thrown.
    Launch,
    LadderUp(usize),
    LadderDown(usize),
    Elevator(usize, [usize; 2]),
    /// It is put at the next point.
    Cheat,
}

#[derive(Clone, Copy)]
pub struct PathPoint {
    pub position: Vec3,
    pub step: Step,
    /// The areas between which it lies. They are the same for the first point and the last.
    pub areas: [u32; 2],
}

pub fn build(pack: &MeshPack, world: &World, route: &[u32], [start, goal]: [Vec3; 2]) -> Vec<PathPoint> {
    let mut path = vec![PathPoint { position: start, step: Step::Walk, areas: [route[0]; 2] }];
    for pair in route.windows(2) {
        let (areas, before) = ([pair[0], pair[1]], path[path.len() - 1].position);
        let centre = pack.areas[pair[1] as usize].centre();
        let ladder_end = |index: usize| {
            let ladder = &pack.ladders[index];
            (ladder, OUTWARDS[ladder.facing as usize % 4].extend(0.0) * LADDER_APPROACH)
        };
        let points = match pack.exit(pair[0], pair[1]) {
            Some(Exit::Side(side)) => crossing(pack, world, areas, side, before),
            Some(Exit::LadderUp(index)) => {
                let (ladder, outwards) = ladder_end(index);
                vec![(Vec3::from(ladder.bottom) + outwards, Step::LadderUp(index)), (centre, Step::Walk)]
            }
            Some(Exit::LadderDown(index)) => {
                let (ladder, outwards) = ladder_end(index);
                vec![(Vec3::from(ladder.top) - outwards, Step::LadderDown(index)), (centre, Step::Walk)]
            }
            Some(Exit::OffMesh(link)) => vec![
                (link.start.into(), step_for(&link)),
                (link.end.into(), Step::Touch),
                (centre, Step::Walk),
            ],
            Some(Exit::Elevator(index, floors)) => {
                // The bot does not walk onto the platform before it has waited for it.
                while path.len() > 1 && path[path.len() - 1].areas[1] == pair[0] {
                    path.pop();
                }
                let wait_position = pack.elevators[index].floors.0[floors[0]].wait_position;
                vec![(wait_position.into(), Step::Elevator(index, floors))]
            }
            None => Vec::new(),
        };
        path.extend(points.into_iter().map(|(position, step)| PathPoint { position, step, areas }));
    }
    path.push(PathPoint { position: goal, step: Step::Walk, areas: [route[route.len() - 1]; 2] });
    path
}

fn step_for(link: &OffMeshLink) -> Step {
    match link.kind {
        move_type::JUMP_UP | move_type::DOUBLE_JUMP => Step::ClimbUp,
        move_type::GAP_JUMP | move_type::STRAFE_JUMP => Step::JumpGap,
        move_type::DROP => Step::Drop,
        move_type::TELEPORT | move_type::CATAPULT | move_type::PUSH_LADDER => Step::Launch,
        move_type::CHEAT => Step::Cheat,
        _ => Step::Touch,
    }
}

/// The points for going over one side of an area. Their heights and the gap between them say whether to walk, drop or jump.
fn crossing(pack: &MeshPack, world: &World, areas: [u32; 2], side: usize, before: Vec3) -> Vec<(Vec3, Step)> {
    let [from, to] = areas.map(|index| &pack.areas[index as usize]);
    let portal = from.nearest(point_in_portal(pack, areas, side, before.xy()));
    let half_width = world.profile.body.width / 2.0 + 2.5;
    let landing = to.nearest(before.xy());
    let launch = from.nearest(landing.xy());
    let (gap, rise) = (launch.xy().distance(landing.xy()), landing.z - launch.z);
    let beyond = to.nearest(portal.xy());
    if gap > pack.habits.min_gap && gap > rise.abs() / 2.0 {
        let launch = from.nearest(beyond.xy());
        let ahead = (beyond - launch).normalize_or_zero() * half_width;
        vec![(launch - ahead, Step::JumpGap), (beyond + ahead, Step::Walk)]
    } else if portal.z - beyond.z > STEP_HEIGHT {
        // The point is pushed out until there is room to fall.
        let hull = Hull::new(2.0 * half_width, world.profile.body.crouched_height - STEP_HEIGHT);
        let pushed = (0..=(4.0 * half_width / 10.0) as u32)
            .map(|step| portal + OUTWARDS[side].extend(0.0) * step as f32 * 10.0);
        let is_clear =
            |at: &Vec3| !world.sweep(hull, *at + Vec3::Z * STEP_HEIGHT, Vec3::Z * (beyond.z - at.z)).hit();
        let edge = pushed.clone().find(is_clear).or(pushed.clone().next_back()).unwrap_or(portal);
        vec![(edge, Step::Drop), (edge.with_z(beyond.z), Step::Walk)]
    } else if rise > STEP_HEIGHT {
        vec![(from.nearest(to.centre().xy()), Step::ClimbUp), (to.centre(), Step::Walk)]
    } else {
        vec![(portal, Step::Walk)]
    }
}

/// The point of the side that is nearest to where the bot comes from.
fn point_in_portal(pack: &MeshPack, areas: [u32; 2], side: usize, before: Vec2) -> Vec2 {
    let [[min, max], [other_min, other_max]] = areas.map(|index| pack.areas[index as usize].corners());
    // The axis along the side, and the sides of the next area at its low and its high end.
    let (along, ends) = if side.is_multiple_of(2) { (0, [3, 1]) } else { (1, [0, 2]) };
    let (low, high) = (min[along].max(other_min[along]), max[along].min(other_max[along]));
    let [low_margin, high_margin] =
        ends.map(|end| if pack.is_edge(areas[1], end) { PORTAL_MARGIN } else { 0.0 });
    let mut point = if OUTWARDS[side].element_sum() > 0.0 { max } else { min };
    point[along] = if low + low_margin > high - high_margin {
        low.midpoint(high)
    } else {
        before[along].clamp(low + low_margin, high - high_margin)
    };
    point
}
