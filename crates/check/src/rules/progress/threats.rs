//! Whether every plan depends on something that is not modelled. Each such thing is taken at its worst, and the
//! level is solved again.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{
    Control, DeviceId, DeviceInput, DeviceState, EntityRef, Level, Link, Mechanism, Tag, UnmodelledEntity,
    Wire,
};
use waysmith_planner::Limit;
use waysmith_puzzle::Optimism;

use crate::case::Case;
use crate::limits::unknown_words;
use crate::solving::Attempt;
use crate::{Finding, Rule};

/// In a way that is narrower than this, a prop of unknown shape may leave no room.
const NARROW: f32 = 160.0;
/// How far from a link, and from the feet upwards, its origin must be for that.
const BESIDE: f32 = 48.0;
const HEIGHTS: std::ops::RangeInclusive<f32> = -4.0..=56.0;
const MOST_BLAMED: usize = 32;

struct Hazard {
    words: String,
    position: Vec3,
    entity: Option<EntityRef>,
    /// Indices of the links that it may spoil.
    links: BTreeSet<usize>,
    /// The controls that set it off, unless it needs none.
    controls: Option<BTreeSet<DeviceId>>,
}

/// `level` has a plan.
pub fn on_plan(case: &Case, level: &Level) -> Result<Option<Finding>, Limit> {
    let unknowns =
        level.unknowns.iter().zip(0..).filter_map(|(unknown, index)| of_unknown(case, level, unknown, index));
    let props = case.limits().props().map(|(position, words)| of_prop(case, level, position, words));
    let hazards = Vec::from_iter(unknowns.chain(props).filter(|hazard| !hazard.links.is_empty()));
    let budget = case.budget.share(2);
    let is_fatal = |hazards: &[Hazard]| -> Result<bool, Limit> {
        let plan = |shuns| Attempt::new(&spoilt(level, hazards, shuns), Optimism::Cautious).plan(&budget);
        let can_be_shunned = hazards.iter().any(|hazard| hazard.controls.is_some());
        Ok(plan(false)?.is_none() && (!can_be_shunned || plan(true)?.is_none()))
    };
    if hazards.is_empty() || !is_fatal(&hazards)? {
        return Ok(None);
    }
    let enough = (1..=hazards.len().min(MOST_BLAMED)).find(|count| is_fatal(&hazards[..*count]) == Ok(true));
    let Hazard { words, position, entity, .. } = &hazards[enough.unwrap_or(hazards.len()) - 1];
    let remedy = if entity.is_some() {
        "try it in the game, and then waive this finding"
    } else {
        "give --game-dir, or save the models' shapes with prop-hulls"
    };
    let message = format!("the goal can be reached unless something on the way prevents it: {words}");
    Ok(Some(Finding::new(Rule::Undecided, *position, message, remedy).involving(entity.clone())))
}

/// If players `shun` what sets a hazard off, it spoils nothing else.
fn spoilt(level: &Level, hazards: &[Hazard], shuns: bool) -> Level {
    let (shunned, suffered): (Vec<_>, Vec<_>) = hazards.iter().partition(|it| shuns && it.controls.is_some());
    let controls = BTreeSet::from_iter(shunned.iter().filter_map(|it| it.controls.as_ref()).flatten());
    let lost = BTreeSet::from_iter(suffered.iter().flat_map(|it| &it.links));
    let is_shunned = |list: &[Control], index: u32| controls.contains(&list[index as usize].device);
    let is_kept = |(index, link): &(usize, &Link)| {
        !lost.contains(index) && !link.touches.iter().any(|it| is_shunned(&level.triggers, *it))
    };
    let mut spoilt = Level {
        links: level.links.iter().enumerate().filter(is_kept).map(|(_, link)| link.clone()).collect(),
        ..level.clone()
    };
    for waypoint in &mut spoilt.waypoints {
        waypoint.tags.retain(|tag| match tag {
            Tag::Button { button, .. } | Tag::SeeButton { button, .. } => {
                !is_shunned(&level.buttons, *button)
            }
            Tag::Trigger { trigger, .. } => !is_shunned(&level.triggers, *trigger),
            _ => true,
        });
    }
    spoilt
}

fn of_prop(case: &Case, level: &Level, position: Vec3, words: &str) -> Hazard {
    let is_barred = |link: &Link| {
        let (from, to) = level.ends(link);
        let share = ((position - from).xy().dot((to - from).xy())
            / from.xy().distance_squared(to.xy()).max(1.0))
        .clamp(0.0, 1.0);
        let feet = from.lerp(to, share);
        feet.xy().distance(position.xy()) <= BESIDE
            && HEIGHTS.contains(&(position.z - feet.z))
            && case.survey.width_at(feet + Vec3::Z * 32.0, to - from, NARROW) < NARROW
    };
    let links = level.links.iter().enumerate().filter(|(_, link)| is_barred(link)).map(|(index, _)| index);
    Hazard { words: words.into(), position, entity: None, links: links.collect(), controls: None }
}

fn of_unknown(case: &Case, level: &Level, unknown: &UnmodelledEntity, index: u32) -> Option<Hazard> {
    (!unknown.affects.is_empty()).then_some(())?;
    let device = &level.devices[unknown.device.index()];
    let setters =
        level.buttons.iter().chain(&level.triggers).filter(|control| control.unknowns.contains(&index));
    let setters = BTreeSet::from_iter(setters.map(|control| control.device));
    let is_prompted = !setters.is_empty() && device.mechanism != Mechanism::Unknown { unprompted: true };
    // A script that names nothing may do anything. That puts it on the plan only if a step sets it off.
    let is_catch_all = |wire: &Wire| {
        EntityClass::named(&level.devices[wire.to.index()].label.class).role == EntityRole::World
    };
    let (mut reached, mut told) = (BTreeSet::from([unknown.device]), Vec::new());
    let mut open = vec![unknown.device];
    while let Some(from) = open.pop() {
        for wire in
            level.wires.iter().filter(|wire| wire.from == from && (is_prompted || !is_catch_all(wire)))
        {
            told.push((wire.to, wire.input));
            open.extend(reached.insert(wire.to).then_some(wire.to));
        }
    }
    let undoes = |(device, states): (DeviceId, &[DeviceState])| {
        unknown.affects.contains(&device)
            && told.iter().any(|(to, input)| *to == device && may_undo(*input, states))
    };
    let is_at_risk = |link: &Link| link.needs.iter().filter_map(|need| level.states_needed(need)).any(undoes);
    Some(Hazard {
        words: unknown_words(case, unknown),
        position: device.label.position,
        entity: Some(device.label.clone()),
        links: level
            .links
            .iter()
            .enumerate()
            .filter(|(_, link)| is_at_risk(link))
            .map(|(index, _)| index)
            .collect(),
        controls: is_prompted.then_some(setters),
    })
}

fn may_undo(input: DeviceInput, states: &[DeviceState]) -> bool {
    match input {
        DeviceInput::Unlock | DeviceInput::Test | DeviceInput::FireUser => false,
        DeviceInput::Open => states == [DeviceState::Closed],
        DeviceInput::Close => !states.contains(&DeviceState::Closed),
        DeviceInput::Enable | DeviceInput::Spawn => !states.contains(&DeviceState::On),
        DeviceInput::Disable => !states.contains(&DeviceState::Off),
        DeviceInput::Break | DeviceInput::Kill => !states.contains(&DeviceState::Gone),
        _ => true,
    }
}
