//! The actions of an extended domain, and how it spells steps.

use itertools::Itertools;

use super::{Extended, skills};
use crate::pddl::syntax::comment;
use crate::pddl::text::joined;
use crate::{
    Action, Effect, EventId, PassageKind, Precondition, Puzzle, PuzzleState, RegionId, Step, TimedRun,
    VariableId,
};

const LIFTS: &str = "(or (by-hand ?box) (able ?bot gravity-gun))";
const PICKS_UP: &str = "(not (empty ?bot)) (carry ?bot ?box)";
const PUTS_DOWN: &str = "(not (carry ?bot ?box)) (empty ?bot)";
const OTHERS_WAIT: &str =
    "(forall (?other - bot) (when (not (= ?other ?bot)) (and (bystander ?other) (not (starter ?other)))))";

/// The action, without its parameters.
fn action_name(puzzle: &Puzzle, action: Action) -> String {
    let way = |verb: &str, index: usize| {
        format!("{verb}{index}-to-{}", puzzle.regions[puzzle.passages[index].to].symbol)
    };
    match action {
        Action::Pass { passage } => way("move", passage),
        Action::Climb { passage, .. } => way("climb", passage),
        Action::Hoist { passage, .. } => way("hoist", passage),
        Action::Take { .. } => "take-weapon".into(),
        Action::Lift { .. } => "carry-box".into(),
        Action::Drop { .. } => "drop-box".into(),
        Action::Press { control } => format!("use{control}-{}", puzzle.controls[control].name.symbol),
        Action::Load { plate, .. } => format!("load{plate}-{}", puzzle.plates[plate].name.symbol),
        Action::Unload { plate, .. } => format!("unload{plate}-{}", puzzle.plates[plate].name.symbol),
    }
}

pub fn spelling(game: &PuzzleState, Step { player, action }: Step) -> String {
    let puzzle = &game.rules.puzzle;
    let (here, crate_) = (&puzzle.regions[game.region_of(player)], |load: usize| &puzzle.boxes[load].name);
    let others = match action {
        Action::Pass { .. } | Action::Press { .. } => vec![],
        Action::Take { weapon } => vec![&puzzle.weapons[weapon].name, here],
        Action::Lift { load } | Action::Drop { load } => vec![crate_(load), here],
        Action::Climb { load, .. }
        | Action::Hoist { load, .. }
        | Action::Load { load, .. }
        | Action::Unload { load, .. } => {
            vec![crate_(load)]
        }
    };
    let names = std::iter::once(&puzzle.players[player].name).chain(others);
    joined(&action_name(puzzle, action), names.map(|name| name.symbol.clone()))
}

/// One action of the domain.
#[derive(Default)]
struct Schema {
    parameters: &'static str,
    conditions: Vec<String>,
    effects: Vec<String>,
    event: Option<EventId>,
    is_dash: bool,
}

impl Extended<'_> {
    /// The conditions of being somewhere with some needs met, and others besides.
    fn within(&self, region: RegionId, needs: &Precondition, others: &[&str]) -> Vec<String> {
        (std::iter::once(format!("(at ?bot {})", self.0.regions[region].symbol)))
            .chain(others.iter().map(ToString::to_string))
            .chain(needs.tests.iter().map(|test| self.test(test)))
            .chain(needs.team.map(|team| format!("(in-team ?bot team{team})")))
            .collect()
    }

    pub(super) fn actions_text(&self) -> String {
        self.actions().into_iter().map(|(action, schema)| self.action(action, schema)).collect()
    }

    fn actions(&self) -> Vec<(Action, Schema)> {
        let puzzle = self.0;
        let plain = |parameters, conditions: &str, effects: &str| Schema {
            parameters,
            conditions: vec![format!("(at ?bot ?area) {conditions}")],
            effects: vec![effects.into()],
            ..Schema::default()
        };
        let learns = "(forall (?skill - skill) (when (gives ?weapon ?skill) (able ?bot ?skill)))";
        let takes = format!("(not (weapon-at ?weapon ?area)) (has ?bot ?weapon)\n      {learns}");
        let (lifts, with_box) =
            (format!("(box-at ?box ?area) (empty ?bot) {LIFTS}"), " ?box - box ?area - area");
        let mut actions = vec![
            (
                Action::Take { weapon: 0 },
                plain(" ?weapon - weapon ?area - area", "(weapon-at ?weapon ?area)", &takes),
            ),
            (
                Action::Lift { load: 0 },
                plain(with_box, &lifts, &format!("(not (box-at ?box ?area)) {PICKS_UP}")),
            ),
            (
                Action::Drop { load: 0 },
                plain(with_box, "(carry ?bot ?box)", &format!("{PUTS_DOWN} (box-at ?box ?area)")),
            ),
        ];
        actions.extend((0..puzzle.passages.len()).flat_map(|passage| self.passing(passage)));
        actions.extend(puzzle.controls.iter().enumerate().map(|(index, control)| {
            let mut conditions = self.within(control.region, &control.needs, &["(empty ?bot)"]);
            conditions.extend(skills(control.tool).map(|skill| format!("(able ?bot {skill})")));
            (
                Action::Press { control: index },
                Schema { conditions, event: Some(control.event), ..Schema::default() },
            )
        }));
        actions.extend((0..puzzle.plates.len()).flat_map(|plate| self.weighing(plate)));
        actions
    }

    fn passing(&self, passage: usize) -> Vec<(Action, Schema)> {
        let (puzzle, way) = (self.0, &self.0.passages[passage]);
        let [from, to] = [way.from, way.to].map(|region| &puzzle.regions[region].symbol);
        let runner = way
            .dash
            .map(|dash| if dash == TimedRun::Starter { "(starter ?bot)" } else { "(bystander ?bot)" });
        let others = Vec::from_iter(way.bare_handed.then_some("(empty ?bot)").into_iter().chain(runner));
        let mut going = Schema {
            parameters: "",
            conditions: self.within(way.from, &way.needs, &others),
            effects: Vec::from_iter(
                (way.from != way.to).then(|| format!("(not (at ?bot {from})) (at ?bot {to})")),
            ),
            event: way.event,
            is_dash: way.dash.is_some() && way.event.is_none(),
        };
        if way.kind != PassageKind::Climb {
            return vec![(Action::Pass { passage }, going)];
        }
        let (below, parameters) = (format!("(box-at ?box {from})"), " ?box - box");
        let fitting = way.on_boxes.iter().map(|load| format!("(= ?box {})", puzzle.boxes[*load].name.symbol));
        going.conditions.push(below.clone());
        going.conditions.extend((way.on_boxes.len() < puzzle.boxes.len()).then(|| joined("or", fitting)));
        let conditions = self.within(way.to, &way.needs, &[&below, "(empty ?bot) (able ?bot gravity-gun)"]);
        let effects = vec![format!("(not {below}) {PICKS_UP}")];
        vec![
            (Action::Climb { passage, load: 0 }, Schema { parameters, ..going }),
            (
                Action::Hoist { passage, load: 0 },
                Schema { parameters, conditions, effects, ..Schema::default() },
            ),
        ]
    }

    fn weighing(&self, index: usize) -> [(Action, Schema); 2] {
        let plate = &self.0.plates[index];
        let (on, loaded) =
            (format!("(on-plate ?box {})", plate.name.symbol), format!("(loaded {})", plate.name.symbol));
        let schema = |conditions: String, effects: String, event| Schema {
            parameters: " ?box - box",
            conditions: self.within(plate.region, &plate.needs, &[&conditions]),
            effects: vec![effects],
            event: Some(event),
            is_dash: false,
        };
        let loading = schema(
            format!("(carry ?bot ?box) (not {loaded})"),
            format!("{PUTS_DOWN} {on} {loaded}"),
            plate.loaded,
        );
        let unloading = schema(
            format!("{on} (empty ?bot) {LIFTS}"),
            format!("(not {on}) (not {loaded}) {PICKS_UP}"),
            plate.unloaded,
        );
        [
            (Action::Load { plate: index, load: 0 }, loading),
            (Action::Unload { plate: index, load: 0 }, unloading),
        ]
    }

    fn action(
        &self,
        action: Action,
        Schema { parameters, conditions, mut effects, event, is_dash }: Schema,
    ) -> String {
        let changes = event.map_or(&[][..], |event| &self.0.events[event]);
        effects.extend(changes.iter().flat_map(|change| self.effects_of(change)));
        if let Some(window) = self.0.window {
            effects.push(if is_dash {
                "(not (starter ?bot)) (not (bystander ?bot))".into()
            } else if changes.iter().any(|change| change.variable == window) {
                format!("(starter ?bot) (not (bystander ?bot)) {OTHERS_WAIT}")
            } else {
                self.setting(window, None, 0)
            });
        }
        let about = match action {
            Action::Press { control } => &self.0.controls[control].name.about,
            _ => "",
        };
        let about = if about.is_empty() { String::new() } else { format!("\n  {}", comment(about)) };
        format!(
            "\n{about}\n  (:action {}\n    :parameters (?bot - bot{parameters})\n    \
             :precondition {}\n    :effect (and {}))",
            action_name(self.0, action),
            joined("and", conditions),
            effects.join("\n      ")
        )
    }

    fn setting(&self, variable: VariableId, old: Option<usize>, new: usize) -> String {
        let all = 0..self.0.variables[variable].values.len();
        let ended = all.filter(|value| *value != new && old.is_none_or(|old| old == *value));
        ended
            .map(|value| format!("(not {})", self.is(variable, value)))
            .chain([self.is(variable, new)])
            .join(" ")
    }

    fn effects_of(&self, change: &Effect) -> Vec<String> {
        let effect = |(row, new): (usize, usize)| {
            let setting = self.setting(change.variable, change.old_value(row), new);
            if change.reads.is_empty() {
                return setting;
            }
            let condition = joined("and", change.row(row).map(|(variable, value)| self.is(variable, value)));
            format!("(when {condition} (and {setting}))")
        };
        change.active_rows().map(effect).collect()
    }
}
