//! Doors and triggers that every plain route must pass, and that a skilled player gets round.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use waysmith_level::{EntityRef, Link, Need, WaypointId, WaypointSet, coordinates};
use waysmith_map::Bounds;
use waysmith_physics::BaseStates;
use waysmith_sim::GroundProbe;

use crate::blockage::intended_route;
use crate::context::CheckContext;
use crate::skilled::{SkilledMove, route_command};
use crate::wording::entity;
use crate::{Finding, Rule};

/// So many gates of a route are tried, each from so many places that are this far apart.
const MAX_GATES: usize = 16;
const SITES: usize = 6;
const SITE_SPACING: f32 = 200.0;
/// Floor that is further apart, as seen from above, is not tried.
const LONGEST_SKIP: f32 = 900.0;

/// What the intended route has to pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    /// A door that is shut, and that players cannot just open, by its id.
    Door(u32),
    Trigger(u32),
}

fn gates_on(context: &CheckContext, link: &Link) -> Vec<Gate> {
    let level = context.level;
    let doors = link.needs.iter().filter(|need| !level.is_met_at_start(need)).filter_map(|need| match need {
        Need::Door { door, .. } => Some(*door),
        _ => None,
    });
    let doors =
        doors.filter(|id| level.doors[*id as usize].by.is_empty() || level.doors[*id as usize].locked);
    let triggers = link.touches.iter().filter(|id| {
        let trigger = &level.triggers[**id as usize];
        level.doors.iter().all(|door| door.device != trigger.device)
            && !(trigger.effects.is_empty() && trigger.unknowns.is_empty())
    });
    doors.map(Gate::Door).chain(triggers.map(|id| Gate::Trigger(*id))).collect()
}

pub fn all(context: &CheckContext) -> Vec<Finding> {
    let level = context.level;
    let mut ends = level.goal_waypoints();
    if level.goal.is_none() {
        ends.extend(level.mode.objectives.iter().flat_map(|objective| &objective.waypoints));
    }
    let route = intended_route(context, context.starts.iter().copied(), &ends);
    let gates = route.iter().flat_map(|link| gates_on(context, link)).unique().take(MAX_GATES);
    gates.filter_map(|gate| skip_past(context, gate, route[0].from, route[route.len() - 1].to)).collect()
}

fn skip_past(context: &CheckContext, gate: Gate, start: WaypointId, end: WaypointId) -> Option<Finding> {
    let is_open = |link: &Link| !gates_on(context, link).contains(&gate);
    let before = context.routes.reachable_from([start], is_open);
    if before[end.index()] {
        return None;
    }
    let beyond = context.routes.leading_to([end], is_open);
    let (level, world) = (context.level, context.map_world.world().based_on(BaseStates::Start));
    let label: &EntityRef = match gate {
        Gate::Door(id) => &level.doors[id as usize].label,
        Gate::Trigger(id) => &level.triggers[id as usize].label,
    };
    let mut barred = context
        .map_world
        .bounds(label.entity as usize)
        .grown(Vec3::new(level.player.width, level.player.width, 0.0) / 2.0);
    barred.min.z -= level.player.standing_height;

    let probe = GroundProbe::new(&world);
    // The nearest waypoint may lie on the other side of the gate.
    let is_goal = |feet: Vec3| {
        context.survey.waypoint_below(feet).filter(|id| beyond[id.index()]).is_some_and(|id| {
            let walk = probe
                .spot_below(feet + Vec3::Z, probe.step)
                .and_then(|spot| probe.straight_walk(spot, context.position(id).xy()));
            walk.is_some() && !Bounds::around([feet, context.position(id)]).touches(&barred)
        })
    };
    let is_allowed = |feet: Vec3| matches!(gate, Gate::Door(_)) || barred.nearest(feet) != feet;
    let ends = sites(context, &before, &beyond).into_iter().find_map(|[from, towards]| {
        SkilledMove { world: &world, from, towards, is_goal: &is_goal, is_allowed: &is_allowed }.find(context)
    })?;
    let [from, to] = ends.map(coordinates);
    let message = format!("a skilled player gets past {} with a move from {from} to {to}", entity(label));
    let finding = Finding::new(
        Rule::Skip,
        ends[0],
        message,
        "put a player clip in the way, or waive it if it may stay",
    );
    Some(
        finding
            .with_entities([label.clone()])
            .with_notes([format!("{} prints such inputs", route_command(ends))]),
    )
}

/// The likeliest pairs of a take-off and a landing: near each other, with a line between them, and best from above.
fn sites(context: &CheckContext, before: &WaypointSet, beyond: &WaypointSet) -> Vec<[Vec3; 2]> {
    let positions = |set: &WaypointSet| {
        Vec::from_iter(context.routes.ids().filter(|id| set[id.index()]).map(|id| context.position(id)))
    };
    let (landings, jump) = (positions(beyond), context.jump.height);
    let difficulty = |[from, to]: [Vec3; 2]| {
        let lift = Vec3::Z * (context.level.player.standing_height + jump);
        let detour = if context.survey.is_line_free(from + lift, to + lift) { 0.0 } else { 200.0 };
        from.xy().distance(to.xy()) + 2.0 * (to.z - from.z).max(-200.0) + detour
    };
    let pairs = positions(before).into_iter().filter_map(|from| {
        let near = landings
            .iter()
            .filter(|to| to.z <= from.z + 2.0 * jump && to.xy().distance(from.xy()) <= LONGEST_SKIP);
        near.map(|to| (difficulty([from, *to]), [from, *to])).min_by(|a, b| a.0.total_cmp(&b.0))
    });
    let mut sites = Vec::<[Vec3; 2]>::new();
    for (_, pair) in pairs.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
        if sites.len() < SITES && sites.iter().all(|site| site[0].distance(pair[0]) >= SITE_SPACING) {
            sites.push(pair);
        }
    }
    sites
}
