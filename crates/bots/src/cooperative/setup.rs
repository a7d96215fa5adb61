//! A puzzle that is ready to be played, and what a player perceives in a game of it.

use miette::Diagnostic;
use thiserror::Error;
use waysmith_level::default_player_name;
use waysmith_planner::{Puzzle, PuzzleState, Step};

use super::action::BotAction;
use super::chat::{Language, Phrasebook, Slot};
use super::known_layout::{KnownLayout, LayoutLegend, MAX_CAUSES};
use super::reasoning::{BoxPlace, Observation};

/// Why bots cannot play a puzzle.
#[derive(Debug, Error, Diagnostic)]
#[error("the puzzle has {0} buttons, triggers and plates, and bots keep track of {MAX_CAUSES}")]
#[diagnostic(help("play a part of the level, by giving it another start or goal; a plate counts twice"))]
pub struct TooManyCauses(usize);

/// What all games of one puzzle share.
pub struct GameSetup {
    /// The puzzle, with its players named as in the chat.
    pub puzzle: Puzzle,
    pub(super) known_layout: KnownLayout,
    pub(super) language: Language,
    legend: LayoutLegend,
}

impl GameSetup {
    pub fn new(puzzle: &Puzzle, phrasebook: &Phrasebook) -> Result<Self, TooManyCauses> {
        let (known_layout, legend) = KnownLayout::of(puzzle).map_err(TooManyCauses)?;
        let given = puzzle.players.iter().enumerate().map(|(index, player)| {
            Some(player.name.label.clone())
                .filter(|name| !name.is_empty() && *name != default_player_name(index))
        });
        let language = Language::new(phrasebook, &legend.labels, &Vec::from_iter(given));
        let mut puzzle = puzzle.clone();
        for (index, player) in puzzle.players.iter_mut().enumerate() {
            player.name = waysmith_planner::Name::plain(language.name(Slot::Player, index));
        }
        Ok(Self { puzzle, known_layout, language, legend })
    }

    /// A player's name in the chat.
    pub fn name(&self, player: usize) -> &str {
        self.language.name(Slot::Player, player)
    }

    /// A line for each thing whose name in the chat is not its name in the puzzle.
    pub fn glossary(&self) -> Vec<String> {
        let notes = self.legend.notes.iter();
        notes
            .map(|(slot, value, words)| format!("{} is {words}", self.language.name(*slot, *value)))
            .collect()
    }

    /// The step that carries out an action, if that is possible now.
    pub(super) fn step_for(&self, game: &PuzzleState, player: usize, action: BotAction) -> Option<Step> {
        let is_match = |step: &Step| {
            step.player == player
                && BotAction::of(step.action, &self.known_layout.blank, &self.known_layout) == action
        };
        game.applicable_steps().into_iter().find(is_match)
    }

    /// All that a player can see of the true state. Bots learn nothing else about it.
    pub(super) fn observation(&self, game: &PuzzleState, player: usize) -> Observation {
        let Puzzle { players, boxes, weapons, .. } = &self.puzzle;
        let region = game.region_of(player);
        let contents = &self.known_layout.contents[region];
        let present = Vec::from_iter((0..players.len()).filter(|other| game.region_of(*other) == region));
        let place = |load: usize| {
            let floor = game.region_of_box(load).filter(|floor| contents.floors.contains(floor));
            let plate = contents
                .plates
                .iter()
                .find(|plate| game.plate_of_box(load) == Some(self.known_layout.plates[**plate]));
            let carrier = present.iter().find(|other| game.carried_box(**other) == Some(load));
            let place = floor.map(BoxPlace::In).or(plate.copied().map(BoxPlace::On));
            Some((load, place.or(carrier.copied().map(BoxPlace::With))?))
        };
        Observation {
            region,
            doors: contents
                .doors
                .iter()
                .map(|door| (*door, self.legend.door_conditions[*door].holds(game.values())))
                .collect(),
            boxes: (0..boxes.len()).filter_map(place).collect(),
            weapons: (0..weapons.len())
                .filter(|weapon| game.region_of_weapon(*weapon) == Some(region))
                .collect(),
            inventory: game.weapons_of(player).to_vec(),
            players: present,
        }
    }
}
