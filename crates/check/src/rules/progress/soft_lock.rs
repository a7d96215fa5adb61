//! The finding for one sequence of steps that ends in a soft-lock.

use glam::Vec3;
use waysmith_files::{count, list};
use waysmith_level::{EntityRef, Level, Link, Mechanism, WaypointId};
use waysmith_map::Bounds;
use waysmith_planner::{Action, Name, Passage, PuzzleState, Step};
use waysmith_puzzle::passage_kind;

use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::wording::entity;
use crate::{Finding, Rule};

pub fn finding(
    context: &CheckContext,
    level: &Level,
    query: &PlannerQuery,
    steps: &[Step],
    loss: &str,
) -> Option<Finding> {
    let (puzzle, (last, before)) = (&query.model.puzzle, steps.split_last()?);
    let mut game = PuzzleState::new(puzzle);
    for step in before {
        game.apply(*step);
    }
    let (values, box_id) = (game.values().to_vec(), game.carried_box(last.player));
    let label = |name: &Name| name.entity.map(|index| context.map_world.label(index as usize));
    let mut entities: Vec<EntityRef> = Vec::from_iter(match last.action {
        Action::Press { control } => label(&puzzle.controls[control].name),
        Action::Load { plate, .. } | Action::Unload { plate, .. } => label(&puzzle.plates[plate].name),
        _ => None,
    });
    let link = match last.action {
        Action::Pass { passage } | Action::Climb { passage, .. } => {
            link_of(context, level, query, &puzzle.passages[passage])
        }
        _ => None,
    };
    entities.extend(
        link.iter().flat_map(|link| &link.touches).map(|it| level.triggers[*it as usize].label.clone()),
    );
    let here = context.routes.ids().find(|id| query.region_of(*id) == Some(game.region_of(last.player)));
    let position: Vec3 = (entities.first().map(|label| label.position))
        .or(link.map(|link| level.ends(link).0))
        .unwrap_or_else(|| here.map_or(context.default_position(), |id| context.position(id)));
    let position = link.map_or(position, |link| position.with_z(level.ends(link).0.z));
    game.apply(*last);
    let changed =
        puzzle.variables.iter().zip(values.iter().zip(game.values())).filter(|(_, (old, new))| old != new);
    let changed = Vec::from_iter(
        changed.filter_map(|(variable, _)| label(&variable.name)).filter(|it| !entities.contains(it)),
    );
    // A step that only lets time pass is as good as standing still.
    let timed = puzzle.window.filter(|clock| values[*clock] != 0 && changed.is_empty() && link.is_none());
    let remedy = match (changed.is_empty(), link) {
        _ if timed.is_some() => "let players activate it again, or keep the way open".into(),
        (false, _) => format!(
            "let players undo what this does to {}, or keep them from this step until it is safe",
            list(changed.iter().map(entity))
        ),
        (true, Some(_)) => {
            "add a way back, or keep players from going this way before they have what they need".into()
        }
        (true, None) => "let players undo this step, or keep them from it until it is safe".into(),
    };
    let mut description = query.describe(steps);
    if timed.is_some() {
        *description.last_mut()? = format!("{} lets the time run out", puzzle.players[last.player].name);
    }
    let triggers =
        link.and(entities.first()).map(|trigger| format!("the last step triggers {}", entity(trigger)));
    let message =
        format!("soft-lock after {}: {loss} when {}", count(steps.len(), "step"), description.last()?);
    let carried = box_id.and_then(|box_id| label(&puzzle.boxes[box_id].name));
    let mut finding =
        Finding::new(Rule::SoftLock, position, message, remedy).after(description).with_notes(triggers);
    finding.replay = context.replay(level, query, steps);
    if let Some(link) = link.filter(|_| entities.is_empty() && changed.is_empty()) {
        finding = finding.with_subject(context.area(link.to));
    }
    let floor =
        entities.iter().chain(&changed).find(|it| gives_way(context, query, game.region_of(last.player), it));
    let fall =
        floor.map(|floor| format!("{} is floor, and a fall through it is not followed", entity(floor)));
    Some(finding.with_entities(entities).with_entities(changed).with_entities(carried).with_doubt(fall))
}

/// A link that a passage stands for: the one that touches a trigger, or else the one that cannot be walked back.
fn link_of<'a>(
    context: &CheckContext,
    level: &'a Level,
    query: &PlannerQuery,
    passage: &Passage,
) -> Option<&'a Link> {
    let is_between = |link: &Link| query.region_of(link.to).is_none();
    let after = context.routes.reachable_from(
        context.routes.ids().filter(|id| query.region_of(*id) == Some(passage.from)),
        is_between,
    );
    let ends = context.routes.ids().filter(|id| query.region_of(*id) == Some(passage.to));
    let before = context.routes.leading_to(ends, |link| query.region_of(link.from).is_none());
    let links = level.links.iter().filter(|link| {
        after.get(link.from.index()) == Some(&true) && before.get(link.to.index()) == Some(&true)
    });
    links.min_by_key(|link| {
        (link.touches.is_empty() == passage.event.is_some(), passage_kind(link.kind) != passage.kind)
    })
}

/// Whether an entity is floor that may vanish, with the player's whole region on it or with more floor just below.
/// The puzzle keeps a player in such a region for ever, and the level does not have the floor that was covered.
fn gives_way(context: &CheckContext, query: &PlannerQuery, region: usize, label: &EntityRef) -> bool {
    let (io, index) = (context.map_world.entity_io(), label.entity as usize);
    let mechanism = io.device_of(index).map(|device| &io.devices[device.index()].mechanism);
    if !matches!(mechanism, Some(Mechanism::Breakable | Mechanism::Switch)) {
        return false;
    }
    let bounds = context.map_world.bounds(index);
    let half_width = context.level.player.width / 2.0;
    let top = Bounds { min: bounds.min.with_z(bounds.max.z), ..bounds }
        .grown(Vec3::new(half_width, half_width, 2.0));
    let is_on_it = |id: WaypointId| top.touches(&Bounds::around([context.position(id)]));
    let underside = bounds.centre().with_z(bounds.min.z - 1.0);
    let lowest_way_out = underside.with_z(bounds.max.z - context.jump.height);
    let covers_floor = underside.z > lowest_way_out.z
        && context.survey.is_line_free(underside, underside - Vec3::Z)
        && !context.survey.is_line_free(underside, lowest_way_out)
        && context.routes.ids().any(is_on_it);
    covers_floor || context.routes.ids().filter(|id| query.region_of(*id) == Some(region)).all(is_on_it)
}
