//! `--why`: how players reach one place, or what stops them.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_files::count;
use waysmith_level::{EntityRef, Place, WaypointId, coordinates};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{Inspection, Inspector};
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_planner::Formula;
use waysmith_puzzle::Optimism;
use waysmith_sim::MapWorld;

use crate::blockage::Blockage;
use crate::context::CheckContext;
use crate::doubts;
use crate::planning::PlannerQuery;
use crate::variants;
use crate::wording::entity;
use crate::{Finding, Rule, SearchBudget, destinations};

/// An entity counts as reached from floor that is this near to it.
const TOUCH_RANGE: Vec3 = Vec3::new(48.0, 48.0, 80.0);

/// Whether a player gets there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reachability {
    /// The plan leads there.
    Reachable,
    /// No plan does, and nothing unmodelled could help.
    Unreachable,
    /// No plan was found, but something unmodelled may help, or a search reached its limit.
    Unknown,
}

/// What `--why` says.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WhyAnswer {
    /// The version of this format: 1.
    pub format: u32,
    /// Whether a player gets there.
    pub verdict: Reachability,
    /// The answer in words. Its wording may change.
    pub message: String,
    /// The nearest point that players get to.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that puts a player there.
    pub setpos: String,
    /// The entities involved.
    pub entities: Vec<EntityRef>,
    /// Further details.
    pub notes: Vec<String>,
    /// What players do to get there.
    pub plan: Vec<String>,
    /// What to do, if they do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// Something unmodelled that may help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

impl WhyAnswer {
    fn new(
        verdict: Reachability,
        Finding { message, position, setpos, entities, notes, plan, remedy, doubt, .. }: Finding,
    ) -> Self {
        let remedy = Some(remedy).filter(|remedy| !remedy.is_empty());
        Self {
            format: crate::report::REPORT_FORMAT,
            verdict,
            message,
            position,
            setpos,
            entities,
            notes,
            plan,
            remedy,
            doubt,
        }
    }
}

/// The inner error is for a name that no entity has, or that entities in different places share.
pub fn why(
    input: GenerateInput,
    target: &Place,
    budget: SearchBudget,
) -> Result<Result<WhyAnswer, waysmith_files::InputError>, GenerateError> {
    let variant = variants::assumptions::written(input);
    let input = variant.input(input);
    let map_world = input.map_world()?;
    let label = match target {
        Place::Name(name) => match Inspector::new(&map_world).entity_named(name) {
            Ok(label) => Some(label),
            Err(mistake) => return Ok(Err(mistake)),
        },
        Place::Position(_) => None,
    };
    let question = |map_world: &MapWorld, survey: &Inspection, is_trial: bool| {
        let known = (waysmith_entity_io::io_faults(input.map), Inspector::new(map_world).teleporters());
        let mut context = CheckContext::new(input, map_world, survey, budget, known);
        context.is_trial = is_trial;
        match (&label, target) {
            (Some(label), _) => {
                let bounds = map_world.bounds(label.entity as usize);
                answer(&context, &entity(label), bounds, &approaches(&context, label, bounds))
            }
            (None, Place::Position(position)) => {
                // Just under a ceiling, a player has room only lower down.
                let lower = *position - Vec3::Z * survey.level.player.crouched_height;
                let is_tight = !survey.has_room(*position) && survey.is_line_free(*position, lower);
                let feet = if is_tight { lower } else { *position };
                let bounds = Bounds::around([survey.floor_below(feet).unwrap_or(feet)]);
                answer(&context, &coordinates(*position), bounds, survey.waypoint_below(feet).as_slice())
            }
            (None, Place::Name(_)) => unreachable!("a name has its label"),
        }
    };
    let is_no = |answer: &WhyAnswer| answer.verdict != Reachability::Reachable;
    Ok(Ok(crate::endurance::ask(input, &map_world, &mut |_| {}, question, is_no, |_| false)?))
}

fn approaches(context: &CheckContext, label: &EntityRef, bounds: Bounds) -> Vec<WaypointId> {
    let goal = context.level.goal.as_ref().filter(|goal| goal.entity.as_ref() == Some(label));
    let destination = || {
        destinations::all(context)
            .into_iter()
            .find(|destination| destination.label == *label)
            .map(|destination| destination.waypoints)
    };
    goal.map(|goal| Vec::from_iter(goal.waypoint)).or_else(destination).unwrap_or_else(|| {
        let touches = |feet: Vec3| {
            let eye = feet + Vec3::Z * 32.0;
            let nearest = bounds.nearest(eye);
            nearest.z > feet.z - 16.0 && context.survey.is_line_free(eye, nearest.move_towards(eye, 2.0))
        };
        context
            .survey
            .floor_within(bounds.grown(TOUCH_RANGE))
            .filter(|(feet, _)| touches(*feet))
            .map(|(_, id)| id)
            .collect()
    })
}

fn answer(context: &CheckContext, name: &str, bounds: Bounds, ends: &[WaypointId]) -> WhyAnswer {
    let level = crate::context::from_every_start(context.level, &context.starts);
    let [mut pessimistic, mut optimistic] =
        [Optimism::Pessimistic, Optimism::Optimistic].map(|it| PlannerQuery::with_all_regions(&level, it));
    for query in [&mut pessimistic, &mut optimistic] {
        let regions = Vec::from_iter(ends.iter().filter_map(|id| query.region_of(*id)));
        query.set_goal(Formula::someone_in(level.players.count as usize, &regions));
    }
    let shortest = pessimistic.solver().shortest_plan(&context.budget.share(2)).map(|verdict| verdict.plan());
    let plan = shortest.or_else(|_| pessimistic.plan(&context.budget));
    let there = ends.first().map_or(bounds.centre(), |id| context.position(*id));
    let finding = |message: String, remedy: String| Finding::new(Rule::Undecided, there, message, remedy);
    match plan {
        Ok(Some(plan)) => {
            let how =
                if plan.is_empty() { "freely".into() } else { format!("in {}", count(plan.len(), "step")) };
            WhyAnswer::new(
                Reachability::Reachable,
                finding(format!("{name} is reached {how}"), String::new()).after(pessimistic.describe(&plan)),
            )
        }
        Err(limit) => {
            let message =
                format!("whether {name} is reached is not known: the search reached its {}", limit.flag());
            WhyAnswer::new(Reachability::Unknown, finding(message, format!("raise {}", limit.flag())))
        }
        Ok(None) => {
            let is_certain = optimistic.is_refuted(&context.budget);
            let query = if is_certain { &mut optimistic } else { &mut pessimistic };
            let blockage = Blockage::towards(context, query, &context.starts, ends);
            let blockage =
                blockage.unwrap_or_else(|| Blockage::of_gap(context, context.gap_to_goal(bounds), bounds));
            let mut blockage = blockage.root_cause_by_planner(context, query, &context.starts);
            let optimistic_plan =
                (!is_certain).then(|| "players may be quicker or cleverer than the simulated ones".into());
            blockage.doubt = blockage.doubt.or(optimistic_plan).or_else(|| doubts::anywhere(context));
            let verdict =
                if blockage.doubt.is_some() { Reachability::Unknown } else { Reachability::Unreachable };
            WhyAnswer::new(verdict, blockage.finding(Rule::Undecided, &format!("{name} is not reached")))
        }
    }
}
