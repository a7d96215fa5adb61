//! A puzzle that is ready to be played, and what a player perceives in a game of it.

use miette::Diagnostic;
use thiserror::Error;
use waysmith_planner::{Puzzle, PuzzleState, Step};

use crate::cooperative::chat::{Language, Phrasebook, Slot};
use crate::cooperative::deed::Deed;
use crate::cooperative::known_layout::{KnownLayout, Legend, MOST_CAUSES};
use crate::cooperative::mind::{View, Whereabouts};

/// Why bots cannot play a puzzle.
#[derive(Debug, Error, Diagnostic)]
#[error("the puzzle has {0} buttons, triggers and plates, and bots keep track of {MOST_CAUSES}")]
#[diagnostic(help("play a part of the level, by giving it another start or goal; a plate counts twice"))]
pub struct TooManyCauses(usize);

/// What all games of one puzzle share.
pub struct GameSetup {
    /// With its players called as in the chat.
    pub puzzle: Puzzle,
    pub(crate) known_layout: KnownLayout,
    pub(crate) language: Language,
    legend: Legend,
}

impl GameSetup {
    /// For bots that speak by this phrasebook.
    pub fn new(puzzle: &Puzzle, phrasebook: &Phrasebook) -> Result<Self, TooManyCauses> {
        let (known_layout, legend) = KnownLayout::of(puzzle).map_err(TooManyCauses)?;
        let (language, mut puzzle) =
            (Language::new(phrasebook, &legend.labels, puzzle.players.len()), puzzle.clone());
        for (index, player) in puzzle.players.iter_mut().enumerate() {
            player.name = waysmith_planner::Name::plain(language.name(Slot::Player, index));
        }
        Ok(Self { puzzle, known_layout, language, legend })
    }

    /// Of a player.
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

    /// The step that a deed is, if it can be done now.
    pub(crate) fn step_for(&self, game: &PuzzleState, player: usize, deed: Deed) -> Option<Step> {
        let is_it = |step: &Step| {
            step.player == player
                && Deed::of(step.action, &self.known_layout.blank, &self.known_layout) == deed
        };
        game.steps().into_iter().find(is_it)
    }

    pub(crate) fn view(&self, game: &PuzzleState, player: usize) -> View {
        let (region, Puzzle { players, boxes, weapons, .. }) = (game.region_of(player), &self.puzzle);
        let sights = &self.known_layout.sights[region];
        let present = Vec::from_iter((0..players.len()).filter(|other| game.region_of(*other) == region));
        let place = |load: usize| {
            let floor = game.region_of_box(load).filter(|floor| sights.floors.contains(floor));
            let plate = sights
                .plates
                .iter()
                .find(|plate| game.plate_of_box(load) == Some(self.known_layout.plates[**plate]));
            let bearer = present.iter().find(|other| game.load_of(**other) == Some(load));
            let place = floor.map(Whereabouts::In).or(plate.copied().map(Whereabouts::On));
            Some((load, place.or(bearer.copied().map(Whereabouts::With))?))
        };
        View {
            region,
            doors: sights
                .doors
                .iter()
                .map(|door| (*door, self.legend.tests[*door].holds(game.values())))
                .collect(),
            boxes: (0..boxes.len()).filter_map(place).collect(),
            weapons: (0..weapons.len())
                .filter(|weapon| game.region_of_weapon(*weapon) == Some(region))
                .collect(),
            arms: game.weapons_of(player).to_vec(),
            players: present,
        }
    }
}
