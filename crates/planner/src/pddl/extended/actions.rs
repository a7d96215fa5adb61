//! The action schemas of an extended domain, and its ground actions for a puzzle's steps.

use itertools::Itertools;

use super::ExtendedWriter;
use crate::model::{
    Effect, EventId, Precondition, Puzzle, PuzzleControl, RegionId, TimedRun, Tools, VariableId,
};
use crate::pddl::syntax::comment;
use crate::pddl::text::list_text;
use crate::state::PuzzleState;
use crate::step::{Action, Step};

/// The constants for [`Tools::NAMED`].
pub const SKILLS: [&str; 3] = ["gravity-gun", "shooting", "breaking"];

const BOX_PARAMETER: &str = " ?box - box";
const CAN_LIFT: &str = "(or (by-hand ?box) (able ?bot gravity-gun))";
const PICKS_UP: &str = "(not (empty ?bot)) (carry ?bot ?box)";
const PUTS_DOWN: &str = "(not (carry ?bot ?box)) (empty ?bot)";
const OTHERS_ARE_BYSTANDERS: &str =
    "(forall (?other - bot) (when (not (= ?other ?bot)) (and (bystander ?other) (not (starter ?other)))))";

pub fn skills(tools: Tools) -> impl Iterator<Item = &'static str> {
    Tools::NAMED.into_iter().zip(SKILLS).filter(move |(tool, _)| tools.has(*tool)).map(|(_, skill)| skill)
}

/// The name does not depend on the action's box or weapon, which are parameters.
fn schema_name(puzzle: &Puzzle, action: Action) -> String {
    let of_passage = |verb: &str, index: usize| {
        format!("{verb}{index}-to-{}", puzzle.regions[puzzle.passages[index].to].symbol)
    };
    match action {
        Action::Pass { passage } => of_passage("move", passage),
        Action::Climb { passage, .. } => of_passage("climb", passage),
        Action::Hoist { passage, .. } => of_passage("hoist", passage),
        Action::Take { .. } => "take-weapon".into(),
        Action::Lift { .. } => "carry-box".into(),
        Action::Drop { .. } => "drop-box".into(),
        Action::Press { control } => format!("use{control}-{}", puzzle.controls[control].name.symbol),
        Action::Load { plate, .. } => format!("load{plate}-{}", puzzle.plates[plate].name.symbol),
        Action::Unload { plate, .. } => format!("unload{plate}-{}", puzzle.plates[plate].name.symbol),
    }
}

pub fn ground_action(state: &PuzzleState, Step { player, action }: Step) -> String {
    let puzzle = state.puzzle();
    let bot = &puzzle.players[player].name;
    let here = &puzzle.regions[state.region_of(player)];
    let arguments = match action {
        Action::Pass { .. } | Action::Press { .. } => vec![bot],
        Action::Take { weapon } => vec![bot, &puzzle.weapons[weapon].name, here],
        Action::Lift { box_id } | Action::Drop { box_id } => {
            vec![bot, &puzzle.boxes[box_id].name, here]
        }
        Action::Climb { box_id, .. }
        | Action::Hoist { box_id, .. }
        | Action::Load { box_id, .. }
        | Action::Unload { box_id, .. } => vec![bot, &puzzle.boxes[box_id].name],
    };
    list_text(&schema_name(puzzle, action), arguments.into_iter().map(|name| name.symbol.clone()))
}

struct ActionSchema {
    /// Any of the actions that the schema stands for.
    action: Action,
    /// The parameters after `?bot`.
    parameters: &'static str,
    conditions: Vec<String>,
    /// The effects other than those of the event and on the time window.
    effects: Vec<String>,
    event: Option<EventId>,
    keeps_window: bool,
}

impl ActionSchema {
    fn new(action: Action, parameters: &'static str, conditions: Vec<String>, effects: Vec<String>) -> Self {
        Self { action, parameters, conditions, effects, event: None, keeps_window: false }
    }
}

/// Taking a weapon, and lifting and dropping a box, which are the same in every puzzle.
fn item_schemas() -> Vec<ActionSchema> {
    let in_any_area = |action, parameters, conditions: &str, effects: String| {
        ActionSchema::new(action, parameters, vec![format!("(at ?bot ?area) {conditions}")], vec![effects])
    };
    let gains_skills = "(forall (?skill - skill) (when (gives ?weapon ?skill) (able ?bot ?skill)))";
    vec![
        in_any_area(
            Action::Take { weapon: 0 },
            " ?weapon - weapon ?area - area",
            "(weapon-at ?weapon ?area)",
            format!("(not (weapon-at ?weapon ?area)) (has ?bot ?weapon)\n      {gains_skills}"),
        ),
        in_any_area(
            Action::Lift { box_id: 0 },
            " ?box - box ?area - area",
            &format!("(box-at ?box ?area) (empty ?bot) {CAN_LIFT}"),
            format!("(not (box-at ?box ?area)) {PICKS_UP}"),
        ),
        in_any_area(
            Action::Drop { box_id: 0 },
            " ?box - box ?area - area",
            "(carry ?bot ?box)",
            format!("{PUTS_DOWN} (box-at ?box ?area)"),
        ),
    ]
}

impl ExtendedWriter<'_> {
    pub(super) fn actions_text(&self) -> String {
        let Puzzle { passages, controls, plates, .. } = self.puzzle;
        (item_schemas().into_iter())
            .chain((0..passages.len()).flat_map(|passage| self.passage_schemas(passage)))
            .chain((0..controls.len()).map(|control| self.control_schema(control)))
            .chain((0..plates.len()).flat_map(|plate| self.plate_schemas(plate)))
            .map(|schema| self.schema_text(schema))
            .collect()
    }

    /// The conjuncts for a step in a region: the bot's place, then `extra`, then the step's own precondition.
    fn conditions(&self, region: RegionId, precondition: &Precondition, extra: &[&str]) -> Vec<String> {
        let mut conditions = vec![format!("(at ?bot {})", self.puzzle.regions[region].symbol)];
        conditions.extend(extra.iter().map(ToString::to_string));
        conditions.extend(precondition.conditions.iter().map(|condition| self.condition_text(condition)));
        if let Some(team) = precondition.team {
            conditions.push(format!("(in-team ?bot team{team})"));
        }
        conditions
    }

    /// A move, or else a climb and a hoist.
    fn passage_schemas(&self, index: usize) -> Vec<ActionSchema> {
        let puzzle = self.puzzle;
        let passage = &puzzle.passages[index];
        let [from, to] = [passage.from, passage.to].map(|region| &puzzle.regions[region].symbol);
        let mut extra = Vec::new();
        if passage.bare_handed {
            extra.push("(empty ?bot)");
        }
        match passage.timed_run {
            Some(TimedRun::Starter) => extra.push("(starter ?bot)"),
            Some(TimedRun::Bystander) => extra.push("(bystander ?bot)"),
            None => {}
        }
        let mut moving = ActionSchema {
            action: Action::Pass { passage: index },
            parameters: "",
            conditions: self.conditions(passage.from, &passage.precondition, &extra),
            effects: Vec::new(),
            event: passage.event,
            keeps_window: passage.timed_run.is_some() && passage.event.is_none(),
        };
        if passage.from != passage.to {
            moving.effects.push(format!("(not (at ?bot {from})) (at ?bot {to})"));
        }
        if !passage.is_climb() {
            return vec![moving];
        }

        let box_below = format!("(box-at ?box {from})");
        let mut climbing = ActionSchema {
            action: Action::Climb { passage: index, box_id: 0 },
            parameters: BOX_PARAMETER,
            ..moving
        };
        climbing.conditions.push(box_below.clone());
        if passage.on_boxes.len() < puzzle.boxes.len() {
            let choices = passage
                .on_boxes
                .iter()
                .map(|box_id| format!("(= ?box {})", puzzle.boxes[*box_id].name.symbol));
            climbing.conditions.push(list_text("or", choices));
        }
        let hoisting = ActionSchema::new(
            Action::Hoist { passage: index, box_id: 0 },
            BOX_PARAMETER,
            self.conditions(
                passage.to,
                &passage.precondition,
                &[&box_below, "(empty ?bot) (able ?bot gravity-gun)"],
            ),
            vec![format!("(not {box_below}) {PICKS_UP}")],
        );
        vec![climbing, hoisting]
    }

    fn control_schema(&self, index: usize) -> ActionSchema {
        let control = &self.puzzle.controls[index];
        let mut conditions = self.conditions(control.region, &control.precondition, &["(empty ?bot)"]);
        conditions.extend(skills(control.tool).map(|skill| format!("(able ?bot {skill})")));
        conditions.extend(self.partners_condition(control));
        let schema = ActionSchema::new(Action::Press { control: index }, "", conditions, Vec::new());
        ActionSchema { event: Some(control.event), ..schema }
    }

    /// That the other players of a race are in their places.
    fn partners_condition(&self, control: &PuzzleControl) -> Option<String> {
        let (mut bots, mut conditions) = (vec!["?bot".to_owned()], Vec::new());
        for region in control.partner_regions() {
            let partner = format!("?partner{}", bots.len());
            conditions
                .push(format!("(at {partner} {}) (empty {partner})", self.puzzle.regions[region].symbol));
            conditions.extend(bots.iter().map(|other| format!("(not (= {partner} {other}))")));
            bots.push(partner);
        }
        (bots.len() > 1)
            .then(|| format!("(exists ({} - bot) {})", bots[1..].join(" "), list_text("and", conditions)))
    }

    fn plate_schemas(&self, index: usize) -> [ActionSchema; 2] {
        let plate = &self.puzzle.plates[index];
        let on_plate = format!("(on-plate ?box {})", plate.name.symbol);
        let loaded = format!("(loaded {})", plate.name.symbol);
        let refused = plate.refuses.iter().map(|box_id| &self.puzzle.boxes[*box_id].name.symbol);
        let is_noticed = refused.map(|symbol| format!(" (not (= ?box {symbol}))")).join("");
        let schema = |action, conditions: String, effects: String, event| {
            let conditions = self.conditions(plate.region, &plate.precondition, &[&conditions]);
            ActionSchema {
                event: Some(event),
                ..ActionSchema::new(action, BOX_PARAMETER, conditions, vec![effects])
            }
        };
        [
            schema(
                Action::Load { plate: index, box_id: 0 },
                format!("(carry ?bot ?box) (not {loaded}){is_noticed}"),
                format!("{PUTS_DOWN} {on_plate} {loaded}"),
                plate.loaded,
            ),
            schema(
                Action::Unload { plate: index, box_id: 0 },
                format!("{on_plate} (empty ?bot) {CAN_LIFT}"),
                format!("(not {on_plate}) (not {loaded}) {PICKS_UP}"),
                plate.unloaded,
            ),
        ]
    }

    fn schema_text(&self, schema: ActionSchema) -> String {
        let ActionSchema { action, parameters, conditions, mut effects, event, keeps_window } = schema;
        let event = event.map_or(&[][..], |event| &self.puzzle.events[event]);
        effects.extend(event.iter().flat_map(|effect| self.conditional_effects(effect)));
        if let Some(window) = self.puzzle.window {
            effects.push(if keeps_window {
                "(not (starter ?bot)) (not (bystander ?bot))".into()
            } else if event.iter().any(|effect| effect.variable == window) {
                format!("(starter ?bot) (not (bystander ?bot)) {OTHERS_ARE_BYSTANDERS}")
            } else {
                self.assignment(window, None, 0)
            });
        }
        let description = match action {
            Action::Press { control } => &self.puzzle.controls[control].name.description,
            _ => "",
        };
        let heading =
            if description.is_empty() { String::new() } else { format!("\n  {}", comment(description)) };
        format!(
            "\n{heading}\n  (:action {}\n    :parameters (?bot - bot{parameters})\n    \
             :precondition {}\n    :effect (and {}))",
            schema_name(self.puzzle, action),
            list_text("and", conditions),
            effects.join("\n      ")
        )
    }

    /// The literals that give a variable a new value. They delete the old one if that is known, and otherwise
    /// all others.
    fn assignment(&self, variable: VariableId, old: Option<usize>, new: usize) -> String {
        (0..self.puzzle.variables[variable].values.len())
            .filter(|value| *value != new && old.is_none_or(|old| old == *value))
            .map(|value| format!("(not {})", self.value_text(variable, value)))
            .chain([self.value_text(variable, new)])
            .join(" ")
    }

    /// One for each row of the effect's table that may change something.
    fn conditional_effects(&self, effect: &Effect) -> Vec<String> {
        let of_row = |(row, new): (usize, usize)| {
            let assignment = self.assignment(effect.variable, effect.old_value(row), new);
            if effect.reads.is_empty() {
                return assignment;
            }
            let condition =
                list_text("and", effect.row(row).map(|(variable, value)| self.value_text(variable, value)));
            format!("(when {condition} (and {assignment}))")
        };
        effect.active_rows().map(of_row).collect()
    }
}
