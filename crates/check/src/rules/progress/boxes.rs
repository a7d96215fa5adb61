//! Boxes that the way depends on, and that players can let go of for good.

use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass, EntityRole};
use waysmith_level::{Ability, Level, LinkKind, LooseBox, Tag};
use waysmith_navgen::inspect::BoxSink;
use waysmith_planner::{Formula, Limit, RegionId, Step};

use crate::case::Case;
use crate::solving::Attempt;
use crate::words::{entity, list, place};
use crate::{Finding, Rule};

/// A level with more boxes than this in its puzzle has enough to spare.
const MOST_BOXES: usize = 8;
const MOST_SINKS_TRIED: usize = 8;

/// `attempt` is that of `level`.
pub fn lost(case: &Case, level: &Level, attempt: &Attempt) -> Result<Option<Finding>, Limit> {
    let loads = &attempt.model.puzzle.boxes;
    if !(1..=MOST_BOXES).contains(&loads.len()) {
        return Ok(None);
    }
    let is_gun = |tag: &Tag| matches!(tag, Tag::Weapon { ability: Some(Ability::GravityGun), .. });
    let has_gun = level.players.gravity_gun || level.waypoints.iter().flat_map(|it| &it.tags).any(is_gun);
    let own = |loose: &&LooseBox| loads.iter().any(|load| load.name.entity == Some(loose.label.entity));
    let boxes = level.boxes.iter().filter(own).collect_vec();
    // With the gun, a box is pulled up a wall.
    let carried = case.routes.after(boxes.iter().filter_map(|loose| loose.waypoint), |link| {
        link.kind.allows_carrying() || (has_gun && link.kind == LinkKind::Climb)
    });
    let Some(largest) = boxes.iter().max_by_key(|loose| loose.size.element_product() as u32) else {
        return Ok(None);
    };
    let sinks = case.survey.box_sinks(largest, &carried, has_gun);
    let homed = sinks.into_iter().filter_map(|sink| Some((attempt.home(sink.waypoint)?, sink)));
    for (region, sink) in homed.unique_by(|(region, _)| *region).take(MOST_SINKS_TRIED) {
        let Some((steps, lost)) = spoiling(case, attempt, region)? else { continue };
        let labels = boxes
            .iter()
            .map(|it| &it.label)
            .filter(|it| lost.iter().any(|load| loads[*load].name.entity == Some(it.entity)));
        return Ok(Some(finding(case, &sink, attempt.words(&steps), labels.cloned().collect())));
    }
    Ok(None)
}

/// The steps that bring boxes to a region, and those boxes.
type Spoiling = (Vec<Step>, Vec<usize>);

/// Brings one box after the other, until the goal cannot do without them.
fn spoiling(case: &Case, attempt: &Attempt, region: RegionId) -> Result<Option<Spoiling>, Limit> {
    let (whole, budget) = (&attempt.model.puzzle, case.budget.share(4));
    let (mut now, mut steps, mut lost) = (Attempt { model: attempt.model.clone() }, Vec::new(), Vec::new());
    loop {
        now.aim_for(Formula::some_box_in(whole.boxes.len(), region));
        let Some(fetching) = now.solver().shortest(&budget)?.plan() else { return Ok(None) };
        let mut game = waysmith_planner::PuzzleState::new(&now.model.puzzle);
        fetching.iter().for_each(|step| game.take(*step));
        now.model.puzzle = waysmith_planner::Puzzle { goal: whole.goal.clone(), ..game.rest() };
        // If the way there is a trap by itself, the box is not to blame.
        if now.plan(&budget)?.is_none() {
            return Ok(None);
        }
        let Some(load) = now.model.puzzle.boxes.iter().position(|load| load.region == Some(region)) else {
            return Ok(None);
        };
        now.model.puzzle.boxes[load].region = None;
        steps.extend(fetching);
        lost.push(load);
        if now.plan(&budget)?.is_none() {
            return Ok(Some((steps, lost)));
        }
    }
}

fn finding(
    case: &Case,
    sink: &BoxSink,
    mut steps: Vec<String>,
    boxes: Vec<waysmith_level::EntityRef>,
) -> Finding {
    let names = list(boxes.iter().map(entity));
    let (fate, remedy) = match &sink.trigger {
        Some(trigger) => (
            format!("carried into {}, which destroys it", entity(trigger)),
            "respawn the box, or filter it out of the trigger",
        ),
        None => (
            format!("dropped over the edge at {}, out of reach", place(sink.position)),
            "cover the shaft with func_clip_vphysics, or respawn the box from a point_template",
        ),
    };
    steps.push(format!("{names} is {fate}"));
    let message = format!("soft-lock: the goal needs {names}, which can be {fate}");
    let is_respawned = |label: &waysmith_level::EntityRef| {
        let mut slots = EntityRole::Template.entities_in(case.map).flat_map(|template| template.pairs());
        let own = &case.map.entities[label.entity as usize];
        EntityClass::of(own).has_trait(ClassTrait::Respawns)
            || slots.any(|(key, name)| key.starts_with("template") && own.is_named(name))
    };
    let respawned = boxes
        .iter()
        .find(|label| is_respawned(label))
        .map(|it| format!("the map may bring {} back", entity(it)));
    let doubt =
        respawned.or_else(|| case.limits().prop_near(sink.position).filter(|_| sink.trigger.is_none()));
    Finding::new(Rule::BoxLost, sink.position, message, remedy)
        .involving(boxes)
        .involving(sink.trigger.clone())
        .after(steps)
        .doubting(doubt)
}
