//! Boxes that the goal depends on, and that players can lose for good.

use itertools::Itertools;
use waysmith_files::list;
use waysmith_game::{ClassTrait, EntityClass, EntityRole};
use waysmith_level::{Ability, LinkKind, LooseBox, Tag, coordinates};
use waysmith_navgen::inspect::BoxSink;
use waysmith_planner::{Formula, Limit, RegionId, Step};

use super::dead_end::{DeadEnd, DeadEndJudge, Loss};
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::wording::entity;
use crate::{Finding, Rule};

/// A level with more boxes than this in its puzzle has enough to spare.
const MAX_BOXES: usize = 8;
const MAX_SINKS_TRIED: usize = 8;

/// A certain loss is preferred to one that is in doubt.
pub fn lost(judge: &DeadEndJudge) -> Result<Option<Finding>, Limit> {
    let DeadEndJudge { context, level, query, .. } = *judge;
    let puzzle_boxes = &query.model.puzzle.boxes;
    if !(1..=MAX_BOXES).contains(&puzzle_boxes.len()) {
        return Ok(None);
    }
    let is_gun = |tag: &Tag| matches!(tag, Tag::Weapon { ability: Some(Ability::GravityGun), .. });
    let has_gun = level.players.gravity_gun || level.waypoints.iter().flat_map(|it| &it.tags).any(is_gun);
    let own = |loose: &&LooseBox| puzzle_boxes.iter().any(|own| own.name.entity == Some(loose.label.entity));
    let boxes = level.boxes.iter().filter(own).collect_vec();
    // With the gun, a box is pulled up a wall.
    let carried = context.routes.reachable_from(boxes.iter().filter_map(|loose| loose.waypoint), |link| {
        link.kind.allows_carrying() || (has_gun && link.kind == LinkKind::Climb)
    });
    let Some(largest) = boxes.iter().max_by_key(|loose| loose.size.element_product() as u32) else {
        return Ok(None);
    };
    let sinks = context.survey.box_sinks(largest, &carried, has_gun);
    let in_regions = sinks.into_iter().filter_map(|sink| Some((query.region_of(sink.waypoint)?, sink)));
    let mut doubtful = None;
    let distinct = in_regions.unique_by(|(region, sink)| (*region, sink.needs.is_empty()));
    for (region, sink) in distinct.take(MAX_SINKS_TRIED) {
        let Some((steps, lost)) = steps_that_lose_boxes(context, query, region)? else { continue };
        let is_lost = |it: &LooseBox| {
            lost.iter().any(|index| puzzle_boxes[*index].name.entity == Some(it.label.entity))
        };
        let lost = level.boxes.iter().positions(is_lost).collect_vec();
        let dead_end = judge.judge(&steps, &Loss { boxes: &lost, needs: &sink.needs });
        if matches!(dead_end, DeadEnd::Refuted) {
            continue;
        }
        let labels = lost.iter().map(|index| level.boxes[*index].label.clone()).collect();
        let finding = finding(context, &sink, query.describe(&steps), labels, dead_end.doubt());
        if finding.doubt.is_none() {
            return Ok(Some(finding));
        }
        doubtful.get_or_insert(finding);
    }
    Ok(doubtful)
}

/// The steps that bring boxes to a region, and those boxes.
type BoxLoss = (Vec<Step>, Vec<usize>);

/// Carries one box after another to the region and removes it there, until the goal can no longer be reached.
fn steps_that_lose_boxes(
    context: &CheckContext,
    query: &PlannerQuery,
    region: RegionId,
) -> Result<Option<BoxLoss>, Limit> {
    let (whole, budget) = (&query.model.puzzle, context.budget.share(4));
    let (mut now, mut steps, mut lost) =
        (PlannerQuery { model: query.model.clone() }, Vec::new(), Vec::new());
    loop {
        now.set_goal(Formula::some_box_in(whole.boxes.len(), region));
        let Some(fetching) = now.solver().shortest_plan(&budget)?.plan() else { return Ok(None) };
        let mut game = waysmith_planner::PuzzleState::new(&now.model.puzzle);
        for step in &fetching {
            game.apply(*step);
        }
        now.model.puzzle = waysmith_planner::Puzzle { goal: whole.goal.clone(), ..game.remaining_puzzle() };
        // If the way there is a trap by itself, the box is not to blame.
        if now.plan(&budget)?.is_none() {
            return Ok(None);
        }
        let Some(index) = now.model.puzzle.boxes.iter().position(|own| own.region == Some(region)) else {
            return Ok(None);
        };
        now.model.puzzle.boxes[index].region = None;
        steps.extend(fetching);
        lost.push(index);
        if now.plan(&budget)?.is_none() {
            return Ok(Some((steps, lost)));
        }
    }
}

fn finding(
    context: &CheckContext,
    sink: &BoxSink,
    mut steps: Vec<String>,
    boxes: Vec<waysmith_level::EntityRef>,
    doubt: Option<String>,
) -> Finding {
    let names = list(boxes.iter().map(entity));
    let (fate, remedy) = match &sink.trigger {
        Some(trigger) => (
            format!("carried into {}, which destroys it", entity(trigger)),
            "respawn the box, or filter it out of the trigger",
        ),
        None if sink.is_thrown => (
            format!("thrown out of reach from {}", coordinates(sink.position)),
            "stop it with func_clip_vphysics, or respawn the box from a point_template",
        ),
        None => (
            format!("dropped over the edge at {}, out of reach", coordinates(sink.position)),
            "cover the shaft with func_clip_vphysics, or respawn the box from a point_template",
        ),
    };
    steps.push(format!("{names} {} {fate}", if boxes.len() == 1 { "is" } else { "are" }));
    let message = format!("soft-lock: the goal needs {names}, which can be {fate}");
    let is_respawned = |label: &waysmith_level::EntityRef| {
        let mut slots = EntityRole::Template.entities_in(context.map).flat_map(|template| template.pairs());
        let own = &context.map.entities[label.entity as usize];
        EntityClass::of(own).has_trait(ClassTrait::Respawns)
            || slots.any(|(key, name)| key.starts_with("template") && own.is_named(name))
    };
    let respawned = boxes
        .iter()
        .find(|label| is_respawned(label))
        .map(|it| format!("the map may bring {} back", entity(it)));
    let doubt = respawned
        .or(doubt)
        .or_else(|| context.blind_spots().solid_near(sink.position).filter(|_| sink.trigger.is_none()));
    Finding::new(Rule::BoxLost, sink.position, message, remedy)
        .with_entities(boxes)
        .with_entities(sink.trigger.clone())
        .after(steps)
        .with_doubt(doubt)
}
