//! Spawns that kill or hold their player, or that lead nowhere.

use glam::Vec3;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use waysmith_files::{count, list};
use waysmith_level::{MapConfig, WaypointId, WaypointSet};
use waysmith_map::Prop;
use waysmith_navgen::inspect::{Ends, Inspector, PlayerFit, SpawnCheck, SpawnFault, StartKind};
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_sim::MapWorld;

use crate::context::CheckContext;
use crate::wording::entity;
use crate::{Finding, Rule, doubts};

/// Spawns with one fault that are this near each other have one cause.
const MERGE_DISTANCE: f32 = 256.0;
/// How many waypoints of each group are tried, to tell whether two groups can shoot at each other.
const MAX_SIGHT_SAMPLES: usize = 64;

/// The spawns, and what is wrong with each by itself.
pub fn own_faults(
    input: GenerateInput,
    map_world: &MapWorld,
) -> Result<(Vec<SpawnCheck>, Vec<Finding>), GenerateError> {
    let spawns = match Inspector::new(map_world).spawns(input) {
        Err(GenerateError::NoSpawn { game, classes }) => {
            let remedy = format!("add one of {classes}, or name another game with --game");
            let finding =
                Finding::new(Rule::NoSpawn, Vec3::ZERO, format!("the map has no spawn for {game}"), remedy);
            return Ok((Vec::new(), vec![finding]));
        }
        spawns => spawns?,
    };
    let mut groups: Vec<(SpawnFault, Vec<&SpawnCheck>)> = Vec::new();
    for (fault, spawn) in spawns.iter().filter_map(|spawn| Some((spawn.fault?, spawn))) {
        let is_near =
            |other: &&SpawnCheck| other.label.position.distance(spawn.label.position) <= MERGE_DISTANCE;
        match groups.iter_mut().find(|(known, members)| *known == fault && members.iter().any(is_near)) {
            Some((_, members)) => members.push(spawn),
            None => groups.push((fault, vec![spawn])),
        }
    }
    let missing = waysmith_physics::props_without_model(input.map, input.models);
    let finding = |(fault, members): (SpawnFault, Vec<&SpawnCheck>)| {
        let position = members[0].label.position;
        let floor = missing_floor(&missing, position);
        let (rule, description, doubt) = match fault {
            SpawnFault::InSolid(PlayerFit::Buried) => {
                (Rule::SpawnInSolid, "is inside something solid".into(), None)
            }
            SpawnFault::InSolid(_) => (
                Rule::SpawnInSolid,
                "has no room for a standing player".into(),
                Some("the game may work the player free".into()),
            ),
            SpawnFault::Hazard => {
                (Rule::SpawnOverHazard, "drops its player into something that kills".into(), floor)
            }
            SpawnFault::Fall(depth) => {
                (Rule::SpawnOverHazard, format!("is {depth:.0} above the floor, and the fall kills"), floor)
            }
            SpawnFault::Void => (Rule::SpawnOverHazard, "has nothing below it".into(), floor),
            SpawnFault::Slope => (
                Rule::SpawnOverHazard,
                "has no floor to come to rest on".into(),
                Some("its player may steer to one".into()),
            ),
        };
        let remedy = if rule == Rule::SpawnInSolid {
            "move it clear of walls, and one unit above the floor"
        } else {
            "move it to just above a safe floor"
        };
        group_finding(rule, &members, &description, remedy).with_doubt(doubt)
    };
    let findings = groups.into_iter().map(finding).collect();
    Ok((spawns, findings))
}

/// A clause about one of the props without a model that may be the floor at a position.
pub fn missing_floor(missing: &[Prop], position: Vec3) -> Option<String> {
    let under = missing.iter().find(|prop| prop.placement.origin.distance(position) <= MERGE_DISTANCE)?;
    Some(format!("the shape of `{}` is not known, and it may be the floor", under.model))
}

fn group_finding(rule: Rule, members: &[&SpawnCheck], description: &str, remedy: &str) -> Finding {
    let (first, others) = (&members[0].label, members[1..].iter().map(|spawn| entity(&spawn.label)));
    let others = (members.len() > 1).then(|| format!("the same goes for {}", list(others)));
    let finding =
        Finding::new(rule, first.position, format!("the spawn {} {description}", entity(first)), remedy);
    finding.with_notes(others).with_entities(members.iter().map(|spawn| spawn.label.clone()))
}

/// Whether a level can be generated. Each start that `MAP.toml` names must work, or else any spawn.
pub fn can_begin(spawns: &[SpawnCheck], ends: &Ends, config: &MapConfig) -> bool {
    if ends.start.as_ref().is_some_and(|start| start.kind != StartKind::Spawn) {
        return true;
    }
    let mut works = spawns.iter().map(|spawn| spawn.landing.is_some());
    if config.starts.is_empty() { works.any(|works| works) } else { works.all(|works| works) }
}

/// `unsolvable` are the starts from which there is no plan.
pub fn cut_off(context: &CheckContext, spawns: &[SpawnCheck], unsolvable: &[WaypointId]) -> Vec<Finding> {
    let (level, routes) = (context.level, &context.routes);
    let waypoints = routes.ids().filter(|id| level.waypoint(*id).is_spawn()).collect_vec();
    let waypoint_of = |spawn: &SpawnCheck| {
        let landing = spawn.landing?;
        waypoints.iter().copied().min_by_key(|id| context.position(*id).distance(landing).to_bits())
    };
    let placed = spawns.iter().filter_map(|spawn| Some((spawn, waypoint_of(spawn)?))).collect_vec();
    let groups = meeting_groups(context, &placed);
    match &level.goal {
        // What keeps the only start from the goal has a finding of its own.
        Some(_) if !level.players.starts.is_empty() || context.starts.len() == 1 => Vec::new(),
        Some(goal) => goal
            .waypoint
            .map(|goal| short_of_the_goal(context, &placed, goal, unsolvable))
            .unwrap_or_default(),
        None => {
            let Some(main) = groups
                .iter()
                .max_by_key(|(members, places)| (members.len(), floor_of(context, places) as u64))
            else {
                return Vec::new();
            };
            groups
                .iter()
                .filter(|group| !std::ptr::eq(*group, main))
                .filter_map(|group| apart(context, group, main))
                .collect()
        }
    }
}

type SpawnGroup<'a> = (Vec<&'a SpawnCheck>, WaypointSet);

fn floor_of(context: &CheckContext, places: &WaypointSet) -> f32 {
    context.floor_of(context.routes.ids().filter(|id| places[id.index()]))
}

/// Spawns whose players can meet, each with all that they get to.
fn meeting_groups<'a>(
    context: &CheckContext,
    placed: &[(&'a SpawnCheck, WaypointId)],
) -> Vec<SpawnGroup<'a>> {
    // Every waypoint is reached from some spawn, so two meet exactly if links join them in either direction.
    let mut joined = UnionFind::new(context.level.waypoints.len());
    for link in &context.level.links {
        joined.union(link.from.index(), link.to.index());
    }
    let groups = placed.iter().map(|(spawn, id)| (joined.find(id.index()), *spawn)).into_group_map();
    let places = |root: usize| context.routes.ids().map(|id| joined.find(id.index()) == root).collect();
    groups
        .into_iter()
        .sorted_by_key(|(root, _)| *root)
        .map(|(root, members)| (members, places(root)))
        .collect()
}

fn doubt(context: &CheckContext, places: &WaypointSet) -> Option<String> {
    let floor =
        context.routes.ids().filter(|id| places[id.index()]).map(|id| context.position(id)).collect_vec();
    doubts::on_floor(context, &floor, |id| places[id.index()]).or_else(|| doubts::anywhere(context))
}

fn short_of_the_goal(
    context: &CheckContext,
    placed: &[(&SpawnCheck, WaypointId)],
    goal: WaypointId,
    unsolvable: &[WaypointId],
) -> Vec<Finding> {
    let (leads_there, mut findings) = (context.routes.leading_to([goal], |_| true), Vec::new());
    let without_plan = context
        .routes
        .reachable_from(unsolvable.iter().copied(), |link| link.needs.is_empty() && link.touches.is_empty());
    let mut left =
        placed.iter().filter(|(_, id)| !leads_there[id.index()] || without_plan[id.index()]).collect_vec();
    while let Some((_, first)) = left.first().copied() {
        let places = context.routes.reachable_from([*first], |link| link.needs.is_empty());
        let members =
            left.extract_if(.., |(_, id)| places[id.index()]).map(|(spawn, _)| *spawn).collect_vec();
        let remedy = "join it to the route to the goal, or remove it";
        findings.push(
            group_finding(Rule::SpawnCutOff, &members, "cannot reach the goal", remedy)
                .with_doubt(doubt(context, &places)),
        );
    }
    findings
}

fn apart(
    context: &CheckContext,
    (members, places): &SpawnGroup,
    (others, elsewhere): &SpawnGroup,
) -> Option<Finding> {
    let is_own_side = members
        .iter()
        .all(|spawn| spawn.team.is_some() && others.iter().all(|other| other.team != spawn.team));
    let samples = |places: &WaypointSet| {
        let all =
            context.routes.ids().filter(|id| places[id.index()]).map(|id| context.position(id)).collect_vec();
        all.iter().copied().step_by(all.len().div_ceil(MAX_SIGHT_SAMPLES).max(1)).collect_vec()
    };
    let is_in_sight = || {
        samples(places)
            .into_iter()
            .cartesian_product(samples(elsewhere))
            .any(|feet| context.survey.is_in_sight(feet.into()))
    };
    // Many maps keep the teams apart, to shoot it out across a gap.
    if is_own_side && is_in_sight() {
        return None;
    }
    let description = format!("is cut off from the other {}", count(others.len(), "spawn"));
    let finding = group_finding(
        Rule::SpawnCutOff,
        members,
        &description,
        "join it to the rest of the map, or remove it",
    );
    Some(finding.with_doubt(
        doubt(context, places).or(is_own_side.then(|| "the teams may be meant to stay apart".into())),
    ))
}
