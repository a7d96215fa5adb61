//! Runs the rules on one map, in the order that lets each fault be reported once.

use waysmith_entity_io::IoFault;
use waysmith_map::AssetInventory;
use waysmith_navgen::inspect::{Inspection, Inspector, SpawnCheck};
use waysmith_navgen::{GenerateError, GenerateInput, Stage};
use waysmith_sim::MapWorld;

use crate::baseline::{self, Baseline};
use crate::budget::SearchBudget;
use crate::campaign::{Belongings, Departure, Visit};
use crate::causes::{self, Causes};
use crate::context::CheckContext;
use crate::destinations::{self, DestinationKind};
use crate::ends::{ReportedGoal, ReportedStart};
use crate::finding::Finding;
use crate::report::{Assumption, AssumptionKind, MapReport, Verdict};
use crate::rule::{Rule, Severity};
use crate::suspects;
use crate::variants::{self, Variant};
use crate::{endurance, rules};

#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    pub input: GenerateInput<'a>,
    /// The materials, models and sounds that the map needs. `None` if the game's files were not found.
    pub inventory: Option<&'a AssetInventory>,
    /// The result for an earlier version of the map, to report what has changed.
    pub baseline: Option<&'a Baseline>,
    pub budget: SearchBudget,
    /// Takes solid props of unknown shape not to block the way.
    pub ignore_missing_models: bool,
    /// Runs the rule `skip`.
    pub looks_for_skips: bool,
    /// Set in a campaign. The report then says how players go on.
    pub visit: Option<&'a Visit>,
}

/// Runs all rules. Each finding has its rule's default severity, and the report's path is the map's name.
pub fn check(request: CheckRequest, on_stage: &mut dyn FnMut(Stage)) -> Result<MapReport, GenerateError> {
    on_stage(Stage::Collision);
    let mut report = check_variants(request, None, on_stage)?;
    report.findings.extend(rules::edits::all(request.input)?);
    report.sort();
    Ok(report)
}

/// Checks a map for the viewer: plans come with replays, and the mapper's edits are not checked.
/// `map_world` must have been made from the request's input.
pub fn review(request: CheckRequest, map_world: &MapWorld) -> Result<MapReport, GenerateError> {
    check_variants(request, Some(map_world), &mut |_| {})
}

/// `shown` is the map that a viewer draws. Replays name its devices, so a variant with other entities has none.
fn check_variants(
    request: CheckRequest,
    shown: Option<&MapWorld>,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<MapReport, GenerateError> {
    let original = request.input;
    let mut check_variant = |variant: &Variant| {
        let input = variant.input(original);
        let run = Run { request: CheckRequest { input, ..request }, original, variant, wants_replays: false };
        match shown.filter(|_| {
            original.config.assumptions.is_empty()
                && input.map.entities == original.map.entities
                && input.map.models == original.map.models
        }) {
            Some(map_world) => run_rules(Run { wants_replays: true, ..run }, map_world, on_stage),
            None => run_rules(run, &input.map_world()?, on_stage),
        }
    };
    let mut report =
        variants::assumptions::check(original, &Variant::of(original, request.visit), &mut check_variant)?;
    for finding in &mut report.findings {
        finding.mark.take_if(|mark| mark.entity >= original.map.entities.len());
    }
    report.sort();
    Ok(report)
}

/// The check of one variant of a map.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// Its input is the variant's.
    request: CheckRequest<'a>,
    original: GenerateInput<'a>,
    variant: &'a Variant,
    wants_replays: bool,
}

fn run_rules(
    run: Run,
    map_world: &MapWorld,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<MapReport, GenerateError> {
    let Run { request, original, variant, wants_replays } = run;
    let input = request.input;
    let (spawns, mut findings) = rules::spawns::own_faults(input, map_world)?;
    if let Some(passable) = with_spawn_in_hazard(input, map_world, &spawns)? {
        return run_rules(run, &passable, on_stage);
    }
    let default_position = spawns.first().map(|spawn| spawn.label.position).unwrap_or_default();
    let mut io_faults = waysmith_entity_io::io_faults(original.map);
    // A button that is itself a gate needs no outputs.
    let moves = |entity| {
        map_world.entity_io().device_of(entity).is_some_and(|id| {
            map_world.dynamic_of(id).is_some() && !map_world.entity_io().facts[id.index()].poses.is_empty()
        })
    };
    io_faults.retain(|(key, fault)| !(matches!(fault, IoFault::IdleButton { .. }) && moves(key.entity)));
    let teleporters = Inspector::new(map_world).teleporters();
    findings.extend(rules::entity_io::connections(input.map, map_world, &io_faults));
    findings.extend(rules::teleports::all(input.map, &teleporters));
    findings.extend(
        request.inventory.iter().flat_map(|files| rules::content::all(files, map_world, default_position)),
    );
    if let Some(arrival) = &input.config.arrival {
        let missing = waysmith_physics::props_without_model(input.map, input.models);
        findings.extend(rules::arrival::fault(map_world, arrival, |feet| {
            rules::spawns::missing_floor(&missing, feet)
        }));
    }
    let mut report = MapReport::new(input, findings);
    if request.ignore_missing_models {
        report
            .assumptions
            .push(Assumption::new(AssumptionKind::MissingModels, "no prop of unknown shape blocks the way"));
    }
    let ends = Inspector::new(map_world).ends(input)?;
    report.start = ReportedStart::of(input, &ends, &spawns, None);
    if rules::spawns::can_begin(&spawns, &ends, input.config) {
        let check_survey = |map_world: &MapWorld, survey: &Inspection, is_trial: bool| {
            let mut report = report.clone();
            let is_trial = is_trial || variant.is_trial;
            report.is_goal_unsurveyed = rules::progress::is_goal_unsurveyed(&survey.level);
            if is_trial && report.is_goal_unsurveyed {
                return MapReport { verdict: Verdict::Unknown, ..report };
            }
            let known = (io_faults.clone(), teleporters.clone());
            let mut context = CheckContext::new(input, map_world, survey, request.budget, known);
            context.wants_replays = wants_replays;
            context.ignores_missing_models = request.ignore_missing_models;
            context.is_trial = is_trial;
            context.harmless = variant.harmless.clone();
            context.belongings = Belongings {
                is_complete: context.belongings.is_complete || variant.belongings.is_complete,
                ..variant.belongings.clone()
            };
            check_level(&context, &spawns, request, &mut report);
            report
        };
        let has_no_plan = |report: &MapReport| report.verdict != Verdict::NoGoal && report.solution.is_none();
        report = endurance::ask(input, map_world, on_stage, check_survey, has_no_plan, |it| {
            it.is_far_from_goal()
        })?;
    } else if let Some(goal) = Inspector::new(map_world).goal(input)? {
        report.goal = Some(ReportedGoal::of(input, &ends, &goal));
        let is_certain = report.findings.iter().any(|finding| finding.severity == Severity::Error);
        report.verdict = if is_certain { Verdict::Unsolvable } else { Verdict::Unknown };
    }
    // The simulated player begins on the floor, and so is spared the fall from the spawn.
    let is_deadly_start = |it: &Finding| {
        (it.code, it.severity) == (Rule::SpawnOverHazard, Severity::Error)
            && ends.start.as_ref().is_some_and(|start| it.entities.contains(&start.label))
    };
    if report.verdict == Verdict::Solvable && report.findings.iter().any(is_deadly_start) {
        (report.verdict, report.solution) = (Verdict::Unsolvable, None);
    }
    report.sort();
    Ok(report)
}

/// The map with its survivable hazards made passable, if only that gives players a place to start.
fn with_spawn_in_hazard<'a>(
    input: GenerateInput<'a>,
    map_world: &MapWorld,
    spawns: &[SpawnCheck],
) -> Result<Option<MapWorld<'a>>, GenerateError> {
    let has_start = |spawns: &[SpawnCheck]| spawns.iter().any(|spawn| spawn.landing.is_some());
    if spawns.is_empty() || has_start(spawns) || map_world.survivable_hazards().is_empty() {
        return Ok(None);
    }
    let mut passable = input.map_world()?;
    passable.make_hazards_passable();
    let (spawns, _) = rules::spawns::own_faults(input, &passable)?;
    Ok(has_start(&spawns).then_some(passable))
}

/// The order matters: a fault that an earlier finding has explained gets none of its own.
fn check_level(context: &CheckContext, spawns: &[SpawnCheck], request: CheckRequest, report: &mut MapReport) {
    let mut causes = Causes::default();
    let dead_ends = rules::pits::DeadEnds::of(context);
    let progress = rules::progress::decide(context, &dead_ends, &mut causes);
    report.verdict = progress.verdict;
    if context.is_trial {
        report.findings.extend(causes.into_findings());
        report.solution = progress.solution;
        return;
    }
    let destinations = destinations::all(context);
    report.departure = request.visit.and_then(|_| Departure::of(context, progress.end.as_ref()));
    report.solution = progress.solution;
    report.assumptions.extend(progress.assumptions);
    let (input, ends) = (context.input, &context.survey.ends);
    report.start = ReportedStart::of(input, ends, spawns, progress.start.map(|id| context.position(id)));
    report.goal = context.level.goal.as_ref().map(|goal| ReportedGoal::of(input, ends, goal));
    rules::reach::unreachable(context, &destinations, DestinationKind::Objective, &mut causes);
    let stranded_teams = rules::teams::kept_from_objectives(context, &mut causes);
    rules::doors::all(context, &mut causes);
    rules::ladders::all(context, &mut causes);
    rules::reach::unreachable(context, &destinations, DestinationKind::Button, &mut causes);
    rules::reach::unreachable(context, &destinations, DestinationKind::Pickup, &mut causes);
    let mut findings = Vec::from_iter(causes.into_findings());
    causes::merge_root_causes(&mut report.findings, &mut findings);
    report.findings.extend(findings);
    // A blocked route ends in a dead end, which is not a second fault.
    if context.level.goal.is_none() || report.solution.is_some() {
        report.findings.extend(dead_ends.findings(context));
    }
    let others = spawns.iter().filter(|spawn| spawn.team.is_none_or(|team| !stranded_teams.contains(&team)));
    report.findings.extend(rules::spawns::cut_off(
        context,
        &Vec::from_iter(others.cloned()),
        &progress.unsolvable_starts,
    ));
    rules::exits::add_broken(context, report);
    rules::guessed_ends::weigh(context, report);
    report.suspects = suspects::all(context, report);
    if request.looks_for_skips {
        report.findings.extend(rules::skips::all(context));
    }
    report.findings.extend(rules::bounds::all(context));
    report.findings.extend(rules::teams::distances(context));
    report.findings.extend(rules::omissions::all(context));
    report.reached = baseline::reached(context, &destinations);
    if let Some(baseline) = request.baseline {
        let changes = baseline.changes(context, &destinations, report);
        report.findings.extend(changes);
    }
}
