//! Whether players get to one place, and if not, what is missing.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::{EntityRef, Place, WaypointId};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_planner::Formula;
use waysmith_puzzle::Optimism;

use crate::blockage::Blockage;
use crate::case::Case;
use crate::solving::Attempt;
use crate::words::{count, entity, place};
use crate::{Finding, Rule, SearchBudget, things};

/// An entity is got to from floor that is this near to it.
const ARM: Vec3 = Vec3::new(48.0, 48.0, 80.0);

/// Whether a player gets there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reachability {
    /// By the steps.
    Reachable,
    /// For certain.
    Unreachable,
    /// No way was found, but there is a doubt.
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
    /// The console command that leads there.
    pub setpos: String,
    /// Those involved.
    pub entities: Vec<EntityRef>,
    /// More about it.
    pub notes: Vec<String>,
    /// What players do to get there.
    pub plan: Vec<String>,
    /// What to do, if they do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// Something that is not modelled, and that may help.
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
            format: crate::REPORT_FORMAT,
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

/// The inner error is that of a name which picks no one place.
pub fn why(
    source: GenerateInput,
    target: &Place,
    effort: SearchBudget,
) -> Result<Result<WhyAnswer, waysmith_files::InputError>, GenerateError> {
    let field = source.world()?;
    let label = match target {
        Place::Name(name) => match Inspector::new(&field).entity_named(name) {
            Ok(label) => Some(label),
            Err(mistake) => return Ok(Err(mistake)),
        },
        Place::Position(_) => None,
    };
    let survey = Inspector::new(&field).survey(source, &mut |_| {})?;
    let case = Case::new(
        source,
        &field,
        &survey,
        effort,
        (waysmith_entity_io::flaws(source.map), Inspector::new(&field).teleporters()),
    );
    Ok(Ok(match (label, target) {
        (Some(label), _) => {
            let bounds = field.bounds(label.entity as usize);
            answer(&case, &entity(&label), bounds, &approaches(&case, &label, bounds))
        }
        (None, Place::Position(position)) => {
            // Just under a ceiling, a player has room only lower down.
            let lower = *position - Vec3::Z * survey.level.player.crouched_height;
            let is_tight = !survey.has_room(*position) && survey.is_line_free(*position, lower);
            let feet = if is_tight { lower } else { *position };
            let bounds = Bounds::around([survey.floor_below(feet).unwrap_or(feet)]);
            answer(&case, &place(*position), bounds, survey.waypoint_below(feet).as_slice())
        }
        (None, Place::Name(_)) => unreachable!("a name has its label"),
    }))
}

fn approaches(case: &Case, label: &EntityRef, bounds: Bounds) -> Vec<WaypointId> {
    let goal = case.level.goal.as_ref().filter(|goal| goal.entity.as_ref() == Some(label));
    let thing =
        || things::all(case).into_iter().find(|thing| thing.label == *label).map(|thing| thing.waypoints);
    goal.map(|goal| Vec::from_iter(goal.waypoint)).or_else(thing).unwrap_or_else(|| {
        let touches = |feet: Vec3| {
            let eye = feet + Vec3::Z * 32.0;
            let nearest = eye.max(bounds.min).min(bounds.max);
            nearest.z > feet.z - 16.0 && case.survey.is_line_free(eye, nearest.move_towards(eye, 2.0))
        };
        case.survey
            .floor_within(bounds.grown(ARM))
            .filter(|(feet, _)| touches(*feet))
            .map(|(_, id)| id)
            .collect()
    })
}

fn answer(case: &Case, name: &str, bounds: Bounds, ends: &[WaypointId]) -> WhyAnswer {
    let level = crate::case::from_every_start(case.level, &case.starts);
    let [mut cautious, mut hopeful] =
        [Optimism::Cautious, Optimism::Hopeful].map(|it| Attempt::in_detail(&level, it));
    for attempt in [&mut cautious, &mut hopeful] {
        let regions = Vec::from_iter(ends.iter().filter_map(|id| attempt.home(*id)));
        attempt.aim_for(Formula::someone_in(level.players.count as usize, &regions));
    }
    let shortest = cautious.solver().shortest(&case.budget.share(2)).map(|verdict| verdict.plan());
    let plan = shortest.or_else(|_| cautious.plan(&case.budget));
    let there = ends.first().map_or(bounds.centre(), |id| case.position(*id));
    let finding = |message: String, remedy: String| Finding::new(Rule::Undecided, there, message, remedy);
    match plan {
        Ok(Some(plan)) => {
            let how =
                if plan.is_empty() { "freely".into() } else { format!("in {}", count(plan.len(), "step")) };
            WhyAnswer::new(
                Reachability::Reachable,
                finding(format!("{name} is reached {how}"), String::new()).after(cautious.words(&plan)),
            )
        }
        Err(limit) => {
            let message =
                format!("whether {name} is reached is not known: the search reached its {}", limit.flag());
            WhyAnswer::new(Reachability::Unknown, finding(message, format!("raise {}", limit.flag())))
        }
        Ok(None) => {
            let is_certain = hopeful.is_refuted(&case.budget);
            let attempt = if is_certain { &mut hopeful } else { &mut cautious };
            let blockage = Blockage::towards(case, attempt, &case.starts, ends);
            let blockage = blockage.unwrap_or_else(|| Blockage::of_gap(case, case.gap_in_full(bounds)));
            let mut blockage = blockage.traced_in(case, attempt, &case.starts);
            let hope = (!is_certain).then(|| "players may be quicker or cleverer than the model".into());
            blockage.doubt = blockage.doubt.or(hope).or_else(|| case.limits().anywhere());
            let verdict =
                if blockage.doubt.is_some() { Reachability::Unknown } else { Reachability::Unreachable };
            WhyAnswer::new(verdict, blockage.finding(Rule::Undecided, &format!("{name} is not reached")))
        }
    }
}
