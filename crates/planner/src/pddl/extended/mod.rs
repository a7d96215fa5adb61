//! A domain that is generated for one puzzle. Its objects are constants. Each passage, control and plate has
//! actions of its own, in which events are conditional effects.

mod actions;

pub use actions::ground_action;
use actions::{SKILLS, skills};
use itertools::Itertools;

use super::syntax::comment;
use super::text::{fact_text, goal_text, list_text, objects_text, problem_text};
use crate::model::{Condition, Fact, Name, Puzzle, Tools, VariableId};

const PREDICATES: &str = "
  (:predicates
    (at ?bot - bot ?area - area)
    (box-at ?box - box ?area - area)
    (weapon-at ?weapon - weapon ?area - area)
    (has ?bot - bot ?weapon - weapon)
    (carry ?bot - bot ?box - box)
    (empty ?bot - bot)
    (gives ?weapon - weapon ?skill - skill)
    (able ?bot - bot ?skill - skill)
    (by-hand ?box - box)                    ; it takes no gravity gun
    (in-team ?bot - bot ?team - team)
    (on-plate ?box - box ?plate - plate)
    (loaded ?plate - plate)
    (is ?device - device ?state - state)
    (starter ?bot - bot)                    ; it has just set a timed way off, and may make one run
    (bystander ?bot - bot))                 ; it has been waiting for that, and may make one too";

pub struct ExtendedWriter<'a> {
    pub puzzle: &'a Puzzle,
}

impl ExtendedWriter<'_> {
    /// `reason` says what `bots-domain` cannot express.
    pub fn domain(&self, reason: &str) -> String {
        let name = &self.puzzle.name;
        let heading = comment(&format!("The domain of {name}, which bots-domain cannot express: {reason}."));
        let (constants, actions) = (self.constants(), self.actions_text());
        format!(
            "{heading}\n(define (domain {name}-domain)\n  (:requirements :adl)\n  \
             (:types bot area weapon box plate device state skill team)\n  \
             (:constants{constants}\n  )\n{PREDICATES}{actions})\n"
        )
    }

    fn constants(&self) -> String {
        let puzzle = self.puzzle;
        let teams = (puzzle.preconditions().filter_map(|precondition| precondition.team))
            .chain(puzzle.players.iter().filter_map(|player| player.team));
        let teams = teams.sorted().dedup().map(|team| Name::plain(format!("team{team}"))).collect_vec();
        let states = puzzle.variables.iter().flat_map(|variable| &variable.values).unique();
        let plates = puzzle.plates.iter().map(|plate| &plate.name).unique_by(|name| &name.symbol);
        [
            objects_text(puzzle.players.iter().map(|player| &player.name), "bot"),
            objects_text(&puzzle.regions, "area"),
            objects_text(puzzle.weapons.iter().map(|weapon| &weapon.name), "weapon"),
            objects_text(puzzle.boxes.iter().map(|start| &start.name), "box"),
            objects_text(plates, "plate"),
            objects_text(puzzle.variables.iter().map(|variable| &variable.name), "device"),
            objects_text(&states.map(Name::plain).collect_vec(), "state"),
            objects_text(&SKILLS.map(Name::plain), "skill"),
            objects_text(&teams, "team"),
        ]
        .concat()
    }

    pub fn problem(&self) -> String {
        let puzzle = self.puzzle;
        let goal =
            goal_text(puzzle, puzzle.goal.conditions.iter().map(|condition| self.condition_text(condition)));
        problem_text(&puzzle.name, &format!("{}-domain", puzzle.name), "", self.init().into_iter(), &goal)
    }

    fn init(&self) -> Vec<String> {
        let puzzle = self.puzzle;
        let mut init = Vec::new();
        for (index, player) in puzzle.players.iter().enumerate() {
            let bot = &player.name.symbol;
            let hands =
                player.carries.map_or(Fact::EmptyHanded(index), |box_id| Fact::Carries(index, box_id));
            init.push(fact_text(puzzle, Fact::At(index, player.region)));
            init.push(fact_text(puzzle, hands));
            for &weapon in &player.weapons {
                init.push(format!("(has {bot} {})", puzzle.weapons[weapon].name.symbol));
            }
            init.extend(skills(puzzle.tools_of(player)).map(|skill| format!("(able {bot} {skill})")));
            if let Some(team) = player.team {
                init.push(format!("(in-team {bot} team{team})"));
            }
            if puzzle.starts_in_window() {
                init.push(format!("(starter {bot})"));
            }
        }
        for (index, weapon) in puzzle.weapons.iter().enumerate() {
            if weapon.region.is_some() {
                init.push(fact_text(puzzle, Fact::Untaken(index)));
            }
            init.extend(skills(weapon.tools).map(|skill| format!("(gives {} {skill})", weapon.name.symbol)));
        }
        for (box_id, start) in puzzle.boxes.iter().enumerate() {
            if let Some(region) = start.region {
                init.push(fact_text(puzzle, Fact::BoxAt(box_id, region)));
            }
            if let Some(plate) = puzzle.plate_under(start).map(|plate| &puzzle.plates[plate].name.symbol) {
                init.push(format!("(on-plate {} {plate})", start.name.symbol));
                init.push(format!("(loaded {plate})"));
            }
            if start.tool == Tools::NONE {
                init.push(format!("(by-hand {})", start.name.symbol));
            }
        }
        init.extend(
            puzzle.variables.iter().enumerate().map(|(id, variable)| self.value_text(id, variable.start)),
        );
        init
    }

    /// The atom that a variable has a value.
    fn value_text(&self, variable: VariableId, value: usize) -> String {
        let variable = &self.puzzle.variables[variable];
        format!("(is {} {})", variable.name.symbol, variable.values[value])
    }

    fn condition_text(&self, Condition { variable, values }: &Condition) -> String {
        match values[..] {
            [value] => self.value_text(*variable, value),
            _ => list_text("or", values.iter().map(|value| self.value_text(*variable, *value))),
        }
    }
}
