//! A domain made for one puzzle. Its objects are constants, and each passage, control and plate has actions
//! of its own, with the wiring's tables as conditional effects.

mod actions;

pub use actions::spelling;
use itertools::Itertools;

use super::syntax::comment;
use super::text::{fact_text, goal_text, joined, objects_text, problem_text};
use crate::{Condition, Fact, Name, Puzzle, Tools, VariableId};

const SKILLS: [&str; 3] = ["gravity-gun", "shooting", "breaking"];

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

fn skills(tools: Tools) -> impl Iterator<Item = &'static str> {
    Tools::NAMED.into_iter().zip(SKILLS).filter(move |(tool, _)| tools.has(*tool)).map(|(_, skill)| skill)
}

/// Writes the texts of a puzzle.
pub struct Extended<'a>(pub &'a Puzzle);

impl Extended<'_> {
    pub fn domain(&self, reason: &str) -> String {
        let puzzle = self.0;
        let about =
            comment(&format!("The domain of {}, which bots-domain cannot express: {reason}.", puzzle.name));
        let actions = self.actions_text();
        format!(
            "{about}\n(define (domain {}-domain)\n  (:requirements :adl)\n  \
             (:types bot area weapon box plate device state skill team)\n  \
             (:constants{}\n  )\n{PREDICATES}{actions})\n",
            puzzle.name,
            self.constants()
        )
    }

    fn constants(&self) -> String {
        let puzzle = self.0;
        let teams =
            puzzle.all_needs().map(|needs| needs.team).chain(puzzle.players.iter().map(|player| player.team));
        let teams =
            teams.flatten().sorted().dedup().map(|team| Name::plain(format!("team{team}"))).collect_vec();
        let states = puzzle
            .variables
            .iter()
            .flat_map(|variable| &variable.values)
            .unique()
            .map(Name::plain)
            .collect_vec();
        let plates = puzzle.plates.iter().map(|plate| &plate.name).unique_by(|name| &name.symbol);
        [
            objects_text(puzzle.players.iter().map(|player| &player.name), "bot"),
            objects_text(&puzzle.regions, "area"),
            objects_text(puzzle.weapons.iter().map(|weapon| &weapon.name), "weapon"),
            objects_text(puzzle.boxes.iter().map(|load| &load.name), "box"),
            objects_text(plates, "plate"),
            objects_text(puzzle.variables.iter().map(|variable| &variable.name), "device"),
            objects_text(&states, "state"),
            objects_text(&SKILLS.map(Name::plain), "skill"),
            objects_text(&teams, "team"),
        ]
        .concat()
    }

    pub fn problem(&self) -> String {
        let (puzzle, mut init) = (self.0, Vec::new());
        let is_running = puzzle.window.is_some_and(|window| puzzle.variables[window].start != 0);
        for (index, player) in puzzle.players.iter().enumerate() {
            let bot = &player.name.symbol;
            let hands = player.carries.map_or(Fact::Empty(index), |load| Fact::Carries(index, load));
            init.extend([Fact::At(index, player.region), hands].map(|fact| fact_text(puzzle, fact)));
            init.extend(
                player
                    .weapons
                    .iter()
                    .map(|weapon| format!("(has {bot} {})", puzzle.weapons[*weapon].name.symbol)),
            );
            init.extend(skills(puzzle.tools_of(player)).map(|skill| format!("(able {bot} {skill})")));
            init.extend(player.team.map(|team| format!("(in-team {bot} team{team})")));
            init.extend(is_running.then(|| format!("(starter {bot})")));
        }
        for (index, weapon) in puzzle.weapons.iter().enumerate() {
            init.extend(weapon.region.map(|_| fact_text(puzzle, Fact::Lies(index))));
            init.extend(skills(weapon.tools).map(|skill| format!("(gives {} {skill})", weapon.name.symbol)));
        }
        for (index, load) in puzzle.boxes.iter().enumerate() {
            init.extend(load.region.map(|region| fact_text(puzzle, Fact::BoxAt(index, region))));
            init.extend((load.tool == Tools::NONE).then(|| format!("(by-hand {})", load.name.symbol)));
        }
        init.extend(
            puzzle.variables.iter().enumerate().map(|(index, variable)| self.is(index, variable.start)),
        );
        let goal = goal_text(puzzle, puzzle.goal.tests.iter().map(|test| self.test(test)));
        problem_text(&puzzle.name, &format!("{}-domain", puzzle.name), "", init.into_iter(), &goal)
    }

    fn is(&self, variable: VariableId, value: usize) -> String {
        let variable = &self.0.variables[variable];
        format!("(is {} {})", variable.name.symbol, variable.values[value])
    }

    fn test(&self, Condition { variable, values }: &Condition) -> String {
        match values[..] {
            [value] => self.is(*variable, value),
            _ => joined("or", values.iter().map(|value| self.is(*variable, *value))),
        }
    }
}
