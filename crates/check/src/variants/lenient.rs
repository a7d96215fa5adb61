//! A second try at a map that has no plan, with what its story takes for granted: characters and script conditions
//! that fire for a player who waits near them, followers who are led into triggers, and hanging objects that bear a player.

use std::collections::BTreeMap;

use itertools::Itertools;
use waysmith_entity_io::{PlayerFilter, admits_character, connections, players_admitted};
use waysmith_game::{
    AWAITED_EVENT_CLASS, ClassTrait, EntityClass, EntityRole, OutputEffect, Spawnflag, starts_disabled,
};
use waysmith_map::{Entity, NameIndex};
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput};

use super::Variant;
use super::events;
use super::picks::{self, Check};
use crate::report::{Assumption, AssumptionKind, MapReport, Verdict};

/// The key of an awaited event that has the index of its entity, and what is assumed of that.
const SOURCE_KEY: &str = "event_source";
/// An object sinks by the slack of its rope. Up to about a step, it is still where the map has it.
const MAX_SLACK: f32 = 16.0;

pub fn check(input: GenerateInput, variant: &Variant, check: &mut Check) -> Result<MapReport, GenerateError> {
    let report = picks::check(variant, check)?;
    if report.verdict != Verdict::Unknown || report.solution.is_some() {
        return Ok(report);
    }
    let (lenient, hanging) = of(input, variant);
    if hanging.is_empty() && lenient.map.entities.len() == variant.map.entities.len() {
        return Ok(report);
    }
    // Only hanging objects give new floor, since the survey has taken every unmodelled output to fire.
    if report.is_goal_unsurveyed && (hanging.is_empty() || is_far_from_goal(lenient.input(input))?) {
        return Ok(report);
    }
    let mut second = picks::check(&lenient, check)?;
    if report.is_goal_unsurveyed && second.is_goal_unsurveyed {
        return Ok(report);
    }
    if second.solution.is_some() {
        let assumption =
            |index| Assumption::about(AssumptionKind::Hanging, &events::label(input, index), "holds still");
        second.assumptions.extend(hanging.into_iter().map(assumption));
    }
    // Without a plan too, the second report names what is left.
    Ok(if second.verdict == Verdict::Unsolvable { report } else { second })
}

/// Whether even the floor beyond survivable hazards comes nowhere near the goal.
fn is_far_from_goal(input: GenerateInput) -> Result<bool, GenerateError> {
    let mut map_world = input.map_world()?;
    map_world.make_hazards_passable();
    // If it has no place to start, the whole check says why.
    Ok(Inspector::new(&map_world).survey(input).is_ok_and(|survey| survey.is_far_from_goal()))
}

/// The lenient copy of a variant, and the indices of the objects that hang still in it.
pub fn of(input: GenerateInput, variant: &Variant) -> (Variant, Vec<usize>) {
    let (mut lenient, names) = (variant.clone(), NameIndex::new(&variant.map.entities));
    add_awaited_events(&variant.map.entities, &names, &mut lenient);
    add_escorts(input, &names, &mut lenient);
    let hanging = hold_hanging_objects(&variant.map.entities, &names, &mut lenient);
    (lenient, hanging)
}

/// The index of the entity that an awaited event stands for, and what is assumed of that.
pub fn source_of(event: &Entity) -> Option<(usize, &str)> {
    let (index, predicate) = event.text(SOURCE_KEY).split_once(' ')?;
    Some((index.parse().ok()?, predicate))
}

/// The outputs stay where they are too, as they may also fire at a bad moment.
fn add_awaited_events(entities: &[Entity], names: &NameIndex, variant: &mut Variant) {
    // Each event has tables of its own in the puzzle, and a squad's members all do the same.
    const MAX_ALIKE: usize = 2;
    let mut alike = BTreeMap::<Vec<&str>, usize>::new();
    for (index, own) in entities.iter().enumerate().filter(|(_, it)| !Spawnflag::Template.is_set(it)) {
        let is_awaited =
            |output: &&str| EntityClass::of(own).output_effect(output) == Some(&OutputEffect::Awaited);
        for output in connections(own).map(|(output, ..)| output).unique().filter(is_awaited) {
            let texts = connections(own).filter(|(other, ..)| *other == output).map(|(_, text, _)| text);
            let count = alike.entry(texts.sorted().collect()).or_default();
            *count += 1;
            if *count > MAX_ALIKE {
                continue;
            }
            let target = names.find(own.text("target")).filter(|_| own.number("playertargetproximity") > 0.0);
            let place = target.or(names.find(own.text("actor"))).unwrap_or(own).origin();
            let event = events::relaying(events::at(AWAITED_EVENT_CLASS, place), own, output)
                .with("targetname", own.text("targetname"))
                .with("startdisabled", own.number("startdisabled"));
            variant.map.entities.push(event.with(SOURCE_KEY, format!("{index} fires `{output}`")));
        }
    }
}

/// For each trigger that only characters set off: players fetch the nearest one who follows them, and wait in it.
fn add_escorts(input: GenerateInput, names: &NameIndex, variant: &mut Variant) {
    const MAX_FOLLOWERS: usize = 2;
    let entities = &input.map.entities;
    let followers =
        Vec::from_iter(entities.iter().filter(|it| EntityClass::of(it).has_trait(ClassTrait::Follows)));
    for (index, trigger) in entities.iter().enumerate().filter(|_| !followers.is_empty()) {
        let is_trigger = matches!(EntityRole::of(trigger), EntityRole::Trigger | EntityRole::TriggerOnce);
        if !is_trigger || players_admitted(names, trigger) != PlayerFilter::Nobody || starts_disabled(trigger)
        {
            continue;
        }
        let (place, name) = (events::label(input, index).position, format!("escort_{index}"));
        let admitted = followers.iter().filter(|it| admits_character(names, trigger, it) == Some(true));
        let nearest = Vec::from_iter(
            admitted.k_smallest_by_key(MAX_FOLLOWERS, |it| it.origin().distance(place).to_bits()),
        );
        if nearest.is_empty() {
            continue;
        }
        let event = events::at(AWAITED_EVENT_CLASS, place - events::WAIST)
            .with("targetname", &name)
            .with("startdisabled", 1);
        let event = events::relaying(events::relaying(event, trigger, "onstarttouch"), trigger, "ontrigger");
        let event = event.with("ontrigger", format!("{name},Kill,,0,-1"));
        variant.map.entities.push(
            event.with(SOURCE_KEY, format!("{index} is set off by a character who goes along with players")),
        );
        for follower in nearest {
            let fetch = events::at(AWAITED_EVENT_CLASS, follower.origin())
                .with("targetname", follower.text("targetname"))
                .with("ontrigger", format!("{name},Enable,,0,1"));
            variant.map.entities.push(fetch);
        }
    }
}

/// Freezes the brushes that hang from the world, and that no input lets go. Returns their indices.
fn hold_hanging_objects(entities: &[Entity], names: &NameIndex, variant: &mut Variant) -> Vec<usize> {
    let mut held = Vec::new();
    let is_hook = |it: &Entity| {
        EntityClass::of(it).has_trait(ClassTrait::Suspends)
            && !Spawnflag::StartsOff.is_set(it)
            && it.number("forcelimit") == 0.0
            && it.number("addlength") <= MAX_SLACK
    };
    let targets =
        entities.iter().flat_map(connections).flat_map(|(.., it)| names.all(it.target)).collect_vec();
    for (index, hook) in
        entities.iter().enumerate().filter(|(index, it)| is_hook(it) && !targets.contains(index))
    {
        let ends = ["attach1", "attach2"].into_iter().filter_map(|key| names.first(hook.text(key)));
        let Ok(object) = ends.exactly_one() else { continue };
        let (own, class) = (&entities[object], EntityClass::of(&entities[object]));
        if class.is_physical() && own.brush_model().is_some() {
            let flags = own.number("spawnflags") as u32 | class.spawnflags(&[Spawnflag::MotionDisabled]);
            variant.change(object, |own| own.replacing("spawnflags", flags));
            variant.harmless.entities.insert(index as u32);
            held.push(object);
        }
    }
    held.into_iter().unique().collect()
}
