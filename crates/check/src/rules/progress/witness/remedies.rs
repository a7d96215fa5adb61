//! What another plan might do to avoid a failure.

use std::collections::BTreeSet;

use waysmith_bots::{FailureCause, MoveFailure};
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Level, Link, Mechanism, Routes};
use waysmith_map::Bounds;
use waysmith_planner::{Action, Step};
use waysmith_sim::Harm;

use super::restriction::Restriction;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;

const MAX_SWITCHES: usize = 4;

/// The most promising comes last.
pub fn for_failure(
    context: &CheckContext,
    level: &Level,
    query: &PlannerQuery,
    failure: &MoveFailure,
    step: Option<Step>,
) -> Vec<Restriction> {
    let link = level.links.iter().find(|link| Some([link.from, link.to]) == failure.link);
    // Other gravity or a lost key may be to blame, and there may be a way round what brought that about.
    let modifying = level.modifying_controls().map(|control| control.device);
    let mut remedies = vec![Restriction { controls: modifying.collect(), ..Restriction::default() }];
    if let Some(Step { action: Action::Press { control }, .. }) = step {
        let pressed = query.model.puzzle.controls[control].name.entity;
        let controls =
            level.buttons.iter().chain(&level.triggers).filter(|it| Some(it.label.entity) == pressed);
        remedies
            .push(Restriction { controls: controls.map(|it| it.device).collect(), ..Restriction::default() });
    }
    match (failure.cause, link) {
        (FailureCause::Death(Harm::Crushing(device)), _) => {
            remedies
                .push(Restriction::without_links(level.links.iter().filter(|it| needs(level, it, device))));
        }
        (FailureCause::Death(harm), link) => {
            remedies.extend(link.map(|link| match harm {
                Harm::Fall => Restriction::without_links([link]),
                _ => Restriction::without_links(harmful_links_joined_to(level, link)),
            }));
            remedies.push(Restriction::without_links(level.links.iter().filter(|link| link.damage > 0)));
        }
        (FailureCause::Mismatch, Some(link)) if !link.needs.is_empty() => {
            remedies.push(Restriction::without_links(level.links.iter().filter(|it| it.needs == link.needs)));
        }
        (_, Some(link)) => remedies.push(Restriction::without_links([link])),
        (_, None) => {}
    }
    if failure.cause == FailureCause::Mismatch && level.wires.iter().any(|wire| wire.output == "onendtouch") {
        remedies.push(Restriction { lingers: true, ..Restriction::default() });
    }
    remedies.extend(link.into_iter().flat_map(|link| by_switching(context, level, link, failure.cause)));
    remedies.retain(|remedy| *remedy != Restriction::default());
    remedies
}

/// Has players first switch something that acts on a link: a crusher or its timer, water, or a change of gravity.
fn by_switching(context: &CheckContext, level: &Level, link: &Link, cause: FailureCause) -> Vec<Restriction> {
    let space = context.feet_touching(Bounds::around(<[_; 2]>::from(level.ends(link))));
    let acts_on_link = |device: DeviceId| {
        let label = &level.devices[device.index()].label;
        let drives = |crusher| level.wires.iter().any(|wire| (wire.from, wire.to) == (device, crusher));
        match cause {
            FailureCause::Death(Harm::Crushing(crusher)) => device == crusher || drives(crusher),
            _ if label.sets_gravity() => true,
            _ => {
                !needs(level, link, device) && context.map_world.bounds(label.entity as usize).touches(&space)
            }
        }
    };
    let mut switches = BTreeSet::new();
    for effect in level.buttons.iter().chain(&level.triggers).flat_map(|control| &control.effects) {
        let device = &level.devices[effect.device.index()];
        let is_switch = !matches!(device.mechanism, Mechanism::Button { .. } | Mechanism::Exit);
        if is_switch && effect.input != DeviceInput::Lock && acts_on_link(effect.device) {
            switches.extend(
                device.states.iter().filter(|it| **it != device.start).map(|it| (effect.device, *it)),
            );
        }
    }
    for (timer, device) in (0..).map(DeviceId).zip(&level.devices) {
        if matches!(device.mechanism, Mechanism::Timer { .. })
            && device.states.len() > 1
            && acts_on_link(timer)
        {
            switches.insert((timer, DeviceState::Off));
        }
    }
    let needing = |(device, state)| Restriction {
        needs: [([link.from, link.to], device, state)].into(),
        ..Restriction::default()
    };
    switches.into_iter().take(MAX_SWITCHES).map(needing).collect()
}

fn needs(level: &Level, link: &Link, device: DeviceId) -> bool {
    link.needs.iter().filter_map(|need| level.states_needed(need)).any(|(needed, _)| needed == device)
}

/// A link, and all that cost health or air in the same hazard or water.
fn harmful_links_joined_to<'a>(level: &'a Level, link: &'a Link) -> impl Iterator<Item = &'a Link> {
    let routes = Routes::new(level);
    let is_harmful = |link: &Link| link.damage > 0;
    let [after, before] =
        [routes.reachable_from([link.from], is_harmful), routes.leading_to([link.to], is_harmful)];
    let joined = level
        .links
        .iter()
        .filter(move |it| is_harmful(it) && (after[it.from.index()] || before[it.to.index()]));
    joined.chain([link])
}
