//! The numbers of a `[maze]`, checked against each other.

use toml::Spanned;
use waysmith_files::InputError;
use waysmith_game::{Ladders, Profile};
use waysmith_level::MAX_AREAS;

use super::MazeWishes;
use super::tree::border_count;
use crate::spec::{MazeSpec, checked_count};

#[derive(Clone)]
pub struct MazeCounts {
    pub rooms: usize,
    pub players: usize,
    /// `None` for as many as it takes.
    pub doors: Option<usize>,
    pub walls: usize,
    pub drops: usize,
    pub ladders: usize,
    pub lifts: usize,
    pub teleporters: usize,
    pub boxes: usize,
    pub shot_buttons: usize,
    pub plates: usize,
    pub timed_doors: usize,
    pub keys: usize,
    pub button_groups: usize,
    pub windows: usize,
}

impl MazeCounts {
    pub fn of(written: &Spanned<MazeSpec>, profile: &Profile) -> Result<Self, InputError> {
        let maze = written.get_ref();
        let rooms =
            checked_count(Some(&maze.rooms), 0, 2..=MAX_AREAS as u32, "a level has no more areas than that")?;
        let players =
            checked_count(maze.players.as_ref(), 2, 1..=4, "for more, write the maze out and add spawns")?;
        let borders = border_count(rooms as usize) as u32;
        let help = format!(
            "with {rooms} rooms, the passages together are at least {} and at most {borders}",
            rooms - 1
        );
        let walls = checked_count(maze.walls.as_ref(), 0, 0..=borders, &help)?;
        let drops = checked_count(maze.drops.as_ref(), 0, 0..=borders - walls, &help)?;

        // Each of these is the way into one room.
        let mut rooms_left = rooms - 1;
        let mut way_in = |count: &Option<Spanned<u32>>| {
            let help =
                "each ladder, lift, plate, timed door, key, button group and window takes a room of its own";
            checked_count(count.as_ref(), 0, 0..=rooms_left, help).inspect(|count| rooms_left -= count)
        };
        let [ladders, lifts] = [way_in(&maze.ladders)?, way_in(&maze.lifts)?];
        let [plates, timed_doors, keys] =
            [way_in(&maze.plates)?, way_in(&maze.timed_doors)?, way_in(&maze.keys)?];
        let [button_groups, windows] = [way_in(&maze.button_groups)?, way_in(&maze.windows)?];

        let ledges = walls + drops + ladders + lifts;
        let fewest_doors =
            (rooms - 1).saturating_sub(ledges).max(plates + timed_doors + keys + button_groups + windows);
        let most_doors = borders.saturating_sub(ledges + windows).max(fewest_doors);
        let doors = checked_count(maze.doors.as_ref(), fewest_doors, fewest_doors..=most_doors, &help)?;
        // A lone player has nobody to stand on a plate.
        let weights = if players == 1 { plates } else { 0 };
        let help = "a room gets at most one box, and a lone player needs one for each plate";
        let boxes = checked_count(maze.boxes.as_ref(), walls.min(1) + weights, weights..=rooms, help)?;
        let help = "there is one button for each door, and one to shoot for every two rooms";
        let shot_buttons = checked_count(maze.shot_buttons.as_ref(), 0, 0..=doors.min(rooms / 2), help)?;
        let help = "there is at most one for every two rooms";
        let teleporters = checked_count(maze.teleporters.as_ref(), 0, 0..=rooms / 2, help)?;

        let obstacles = [
            (
                boxes > 0 && profile.entities.gravity_guns.is_empty(),
                format!("{} has no gravity gun to carry boxes with", profile.name),
                "set `boxes = 0`, or choose a game such as borzh",
            ),
            (
                ladders > 0 && profile.movement.ladders == Ladders::None,
                format!("{} has no ladders", profile.name),
                "leave out `ladders`, or choose another game",
            ),
            (
                button_groups > 0 && players == 1,
                "one player cannot press buttons together".into(),
                "leave out `button_groups`, or add players",
            ),
        ];
        if let Some((_, message, help)) = obstacles.into_iter().find(|(applies, ..)| *applies) {
            return Err(InputError::at(written.span(), message, help));
        }
        Ok(Self {
            rooms: rooms as usize,
            players: players as usize,
            doors: maze.doors.as_ref().map(|_| doors as usize),
            walls: walls as usize,
            drops: drops as usize,
            ladders: ladders as usize,
            lifts: lifts as usize,
            teleporters: teleporters as usize,
            boxes: boxes as usize,
            shot_buttons: shot_buttons as usize,
            plates: plates as usize,
            timed_doors: timed_doors as usize,
            keys: keys as usize,
            button_groups: button_groups as usize,
            windows: windows as usize,
        })
    }

    /// Whether it has anything but doors, buttons, walls and boxes.
    pub fn has_mechanics(&self) -> bool {
        let passages = self.drops + self.ladders + self.lifts + self.teleporters + self.windows;
        passages + self.plates + self.timed_doors + self.keys + self.button_groups > 0
    }

    pub fn for_wishes(&self, wishes: MazeWishes) -> Self {
        let groups = usize::from(wishes.all_together && self.players > 1);
        Self { button_groups: self.button_groups.max(groups), ..self.clone() }
    }
}
