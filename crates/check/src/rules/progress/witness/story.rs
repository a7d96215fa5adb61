//! What a plan that worked takes for granted: the scenes that played, the enemies that were killed, and what players
//! brought with them.

use std::collections::BTreeSet;

use waysmith_bots::PlanExecutor;
use waysmith_game::{AWAITED_EVENT_CLASS, EntityClass, EntityRole};
use waysmith_level::{DeviceId, Level, Mechanism, UnmodelledEntity, UnmodelledReason};
use waysmith_planner::{Action, Step};

use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::report::{Assumption, AssumptionKind};
use crate::variants::lenient;

/// A plan, and the players who have carried it out.
pub struct Story<'a> {
    pub level: &'a Level,
    pub query: &'a PlannerQuery,
    pub steps: &'a [Step],
    pub executor: &'a PlanExecutor<'a>,
}

impl Story<'_> {
    /// The device of the control that each step works, if it does.
    fn controls(&self) -> impl Iterator<Item = DeviceId> {
        self.steps.iter().filter_map(|step| {
            let Action::Press { control } = step.action else { return None };
            let entity = self.query.model.puzzle.controls[control].name.entity?;
            let mut controls = self.level.buttons.iter().chain(&self.level.triggers);
            Some(controls.find(|it| it.label.entity == entity)?.device)
        })
    }

    /// The devices that the route needed, and all whose outputs lead to those.
    fn relied_on(&self) -> BTreeSet<DeviceId> {
        let level = self.level;
        let mut senders = vec![Vec::new(); level.devices.len()];
        for wire in &level.wires {
            senders[wire.to.index()].push(wire.from);
        }
        let links = self.executor.taken_links().iter().map(|taken| taken.link);
        let needed = links.flat_map(|link| &link.needs).filter_map(|need| Some(level.states_needed(need)?.0));
        let mut open = Vec::from_iter(
            needed.chain(self.controls()).chain(level.goal.as_ref().and_then(|goal| goal.device)),
        );
        let mut found = BTreeSet::new();
        while let Some(device) = open.pop() {
            if found.insert(device) {
                open.extend(&senders[device.index()]);
            }
        }
        found
    }

    /// The scenes that played and the picks that were made again, each with when it began, in that order.
    pub fn events(&self) -> Vec<(f32, Assumption)> {
        let event = |id: DeviceId| {
            let times =
                self.executor.simulation().input_times(id).filter(|times| times.last > times.first)?;
            let device = &self.level.devices[id.index()];
            let (kind, predicate) = match &device.mechanism {
                Mechanism::Scene { .. } => (AssumptionKind::Scene, "plays out"),
                Mechanism::Case { picks, .. } if !picks.is_empty() => {
                    (AssumptionKind::RandomPick, "comes to each of its picks")
                }
                _ => return None,
            };
            Some((times.first, Assumption::about(kind, &device.label, predicate)))
        };
        let mut events = Vec::from_iter(self.relied_on().into_iter().filter_map(event));
        events.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        events
    }

    pub fn kills(&self) -> impl Iterator<Item = Assumption> {
        let devices = self.controls().map(|id| &self.level.devices[id.index()]);
        let enemies = devices.filter(|device| matches!(device.mechanism, Mechanism::Characters { .. }));
        enemies.map(|enemy| {
            let is_maker = EntityClass::named(&enemy.label.class).role == EntityRole::CharacterMaker;
            Assumption::about(
                AssumptionKind::Enemy,
                &enemy.label,
                if is_maker { "spawns an enemy that is killed" } else { "is killed" },
            )
        })
    }

    /// The outputs that players waited for.
    pub fn awaited(&self, context: &CheckContext) -> impl Iterator<Item = Assumption> {
        let events = self
            .controls()
            .map(|id| &self.level.devices[id.index()].label)
            .filter(|it| it.class == AWAITED_EVENT_CLASS);
        events.filter_map(|event| {
            let (sender, predicate) = lenient::source_of(context.map_world.entity(event))?;
            Some(Assumption::about(AssumptionKind::Awaited, &context.map_world.label(sender), predicate))
        })
    }

    /// For something unmodelled that could have stopped the players, and is taken not to.
    pub fn quiet(&self, unknown: &UnmodelledEntity) -> Assumption {
        let label = &self.level.devices[unknown.device.index()].label;
        match unknown.cause {
            UnmodelledReason::GlobalName => {
                Assumption::about(AssumptionKind::GlobalName, label, "is as this map has it")
            }
            _ => Assumption::about(
                AssumptionKind::Fight,
                label,
                &format!("does not fire `{}` in a fight", unknown.detail),
            ),
        }
    }

    /// The suit, if players sprinted with one that no checked map gave them.
    pub fn suit(&self, context: &CheckContext) -> Option<Assumption> {
        let (profile, belongings) = (context.input.profile, &context.belongings);
        let suit = profile
            .survival
            .suit
            .as_ref()
            .filter(|suit| belongings.has_suit(profile) && !belongings.sure.contains(*suit))?;
        let passages = &self.query.model.puzzle.passages;
        let is_run = |step: &Step| matches!(step.action, Action::Pass { passage } if passages[passage].timed_run.is_some());
        let sprints = self.steps.iter().any(is_run)
            || self.executor.taken_links().iter().any(|it| it.link.technique.sprint);
        sprints.then(|| Assumption::new(AssumptionKind::Equipment, format!("players bring {suit}")))
    }
}
