//! Whether something unmodelled could block every plan. Each such threat is assumed to do its worst, and the level is
//! solved again.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{
    Control, DeviceId, DeviceInput, DeviceState, EntityRef, Level, Link, Mechanism, Tag, UnmodelledEntity,
    Wire,
};
use waysmith_planner::Limit;
use waysmith_puzzle::Optimism;

use crate::blind_spots::describe_unmodelled;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::{Finding, Rule};

/// In a passage that is narrower than this, a prop of unknown shape may leave no room.
const NARROW: f32 = 160.0;
/// A prop may block a link if its origin is this near to it horizontally, and at these heights above the feet.
const BESIDE: f32 = 48.0;
const HEIGHTS: std::ops::RangeInclusive<f32> = -4.0..=56.0;
const MAX_BLAMED: usize = 32;

struct Threat {
    description: String,
    position: Vec3,
    entity: Option<EntityRef>,
    /// Indices of the links that it may block.
    links: BTreeSet<usize>,
    /// The controls that trigger it. `None` if it may act by itself.
    controls: Option<BTreeSet<DeviceId>>,
}

/// `level` must have a plan.
pub fn on_plan(context: &CheckContext, level: &Level) -> Result<Option<Finding>, Limit> {
    let unknowns = level
        .unknowns
        .iter()
        .zip(0..)
        .filter_map(|(unknown, index)| of_unknown(context, level, unknown, index));
    let props = context
        .blind_spots()
        .props()
        .map(|(position, description)| of_prop(context, level, position, description));
    let threats = Vec::from_iter(unknowns.chain(props).filter(|threat| !threat.links.is_empty()));
    let budget = context.budget.share(2);
    let is_fatal = |threats: &[Threat]| -> Result<bool, Limit> {
        let plan = |avoids_controls| {
            PlannerQuery::new(&worst_case(level, threats, avoids_controls), Optimism::Pessimistic)
                .plan(&budget)
        };
        let can_be_avoided = threats.iter().any(|threat| threat.controls.is_some());
        Ok(plan(false)?.is_none() && (!can_be_avoided || plan(true)?.is_none()))
    };
    if threats.is_empty() || !is_fatal(&threats)? {
        return Ok(None);
    }
    let enough = (1..=threats.len().min(MAX_BLAMED)).find(|count| is_fatal(&threats[..*count]) == Ok(true));
    let Threat { description, position, entity, .. } = &threats[enough.unwrap_or(threats.len()) - 1];
    let remedy = if entity.is_some() {
        "try it in the game, and then waive this finding"
    } else {
        "give --game-dir, or save the models' shapes with prop-hulls"
    };
    let message = format!("the goal can be reached unless something on the way prevents it: {description}");
    Ok(Some(Finding::new(Rule::Undecided, *position, message, remedy).with_entities(entity.clone())))
}

/// The level without the links that the threats may block. With `avoids_controls`, players keep off the controls that trigger a threat, and
/// the level lacks those controls instead.
fn worst_case(level: &Level, threats: &[Threat], avoids_controls: bool) -> Level {
    let (avoided, unavoidable): (Vec<_>, Vec<_>) =
        threats.iter().partition(|it| avoids_controls && it.controls.is_some());
    let controls = BTreeSet::from_iter(avoided.iter().filter_map(|it| it.controls.as_ref()).flatten());
    let lost = BTreeSet::from_iter(unavoidable.iter().flat_map(|it| &it.links));
    let is_avoided = |list: &[Control], index: u32| controls.contains(&list[index as usize].device);
    let is_kept = |(index, link): &(usize, &Link)| {
        !lost.contains(index) && !link.touches.iter().any(|it| is_avoided(&level.triggers, *it))
    };
    let mut worst = Level {
        links: level.links.iter().enumerate().filter(is_kept).map(|(_, link)| link.clone()).collect(),
        ..level.clone()
    };
    for waypoint in &mut worst.waypoints {
        waypoint.tags.retain(|tag| match tag {
            Tag::Button { button, .. } | Tag::SeeButton { button, .. } => {
                !is_avoided(&level.buttons, *button)
            }
            Tag::Trigger { trigger, .. } => !is_avoided(&level.triggers, *trigger),
            _ => true,
        });
    }
    worst
}

fn of_prop(context: &CheckContext, level: &Level, position: Vec3, description: &str) -> Threat {
    let is_blocked = |link: &Link| {
        let (from, to) = level.ends(link);
        let share = ((position - from).xy().dot((to - from).xy())
            / from.xy().distance_squared(to.xy()).max(1.0))
        .clamp(0.0, 1.0);
        let feet = from.lerp(to, share);
        feet.xy().distance(position.xy()) <= BESIDE
            && HEIGHTS.contains(&(position.z - feet.z))
            && context.survey.width_at(feet + Vec3::Z * 32.0, to - from, NARROW) < NARROW
    };
    let links = level.links.iter().enumerate().filter(|(_, link)| is_blocked(link)).map(|(index, _)| index);
    Threat { description: description.into(), position, entity: None, links: links.collect(), controls: None }
}

fn of_unknown(
    context: &CheckContext,
    level: &Level,
    unknown: &UnmodelledEntity,
    index: u32,
) -> Option<Threat> {
    if unknown.affects.is_empty() {
        return None;
    }
    let device = &level.devices[unknown.device.index()];
    let activators =
        level.buttons.iter().chain(&level.triggers).filter(|control| control.unknowns.contains(&index));
    let activators = BTreeSet::from_iter(activators.map(|control| control.device));
    let needs_activation =
        !activators.is_empty() && device.mechanism != Mechanism::Unknown { unprompted: true };
    // A script that names nothing may do anything. That puts it on the plan only if a step triggers it.
    let is_catch_all = |wire: &Wire| {
        EntityClass::named(&level.devices[wire.to.index()].label.class).role == EntityRole::World
    };
    let (mut reached, mut inputs) = (BTreeSet::from([unknown.device]), Vec::new());
    let mut open = vec![unknown.device];
    while let Some(from) = open.pop() {
        for wire in
            level.wires.iter().filter(|wire| wire.from == from && (needs_activation || !is_catch_all(wire)))
        {
            inputs.push((wire.to, wire.input));
            if reached.insert(wire.to) {
                open.push(wire.to);
            }
        }
    }
    let undoes = |(device, states): (DeviceId, &[DeviceState])| {
        unknown.affects.contains(&device)
            && inputs.iter().any(|(to, input)| *to == device && may_undo(*input, states))
    };
    let is_at_risk = |link: &Link| link.needs.iter().filter_map(|need| level.states_needed(need)).any(undoes);
    Some(Threat {
        description: describe_unmodelled(context.level, unknown),
        position: device.label.position,
        entity: Some(device.label.clone()),
        links: level
            .links
            .iter()
            .enumerate()
            .filter(|(_, link)| is_at_risk(link))
            .map(|(index, _)| index)
            .collect(),
        controls: needs_activation.then_some(activators),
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
