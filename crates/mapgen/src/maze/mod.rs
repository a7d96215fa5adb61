//! Random mazes that can be finished.
//!
//! Each begins with a spanning [`tree`] of a block of rooms. A [`plain`] maze gets a button for each door. Any other
//! gets a [`floor_plan`] with heights and one-way passages, and then [`gates`], which are built to the [`MazeWishes`].

mod counts;
mod floor_plan;
mod gates;
mod plain;
mod tree;

use counts::MazeCounts;
use fastrand::Rng;
use floor_plan::FloorPlan;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use waysmith_files::InputError;
use waysmith_game::Profile;

use crate::spec::{MazeSpec, Spec};
use crate::{layout, resolve};

/// How many trees are tried in search of one that has space for everything.
const MAX_ATTEMPTS: usize = 400;
const MAX_ATTEMPTS_WITH_GATES: usize = 20_000;

/// What a maze is built to be. Only a solver can tell whether it has come out so.
#[derive(Clone, Copy, Debug, Default)]
pub struct MazeWishes {
    pub trap_free: bool,
    /// No player can finish alone.
    pub cooperation: bool,
    /// A button group for all players lies on the way. That they are all needed then takes no search to prove.
    pub all_together: bool,
    /// Every room has something that is needed.
    pub every_room: bool,
}

/// The random numbers of one maze. Changing a variation changes what opens one room, and little else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MazeDraw {
    pub seed: u64,
    /// By room. Those that are missing are 0.
    pub variations: Vec<u32>,
}

/// Draws mazes for one `[maze]`.
pub struct MazeGenerator {
    maze: Spanned<MazeSpec>,
    counts: MazeCounts,
    profile: Profile,
    /// The keys outside the table, which each maze takes over.
    template: Spec,
}

impl MazeGenerator {
    /// Returns `None` for a spec with no `[maze]`.
    pub fn new(spec: &Spec) -> Result<Option<Self>, InputError> {
        let Some(maze) = spec.maze.clone() else { return Ok(None) };
        let profile = spec.profile()?;
        let game = Some(crate::spec::unspanned(profile.id.clone()));
        let template = Spec { game, clues: spec.clues.clone(), ..Spec::default() };
        Ok(Some(Self { counts: MazeCounts::of(&maze, &profile)?, maze, profile, template }))
    }

    pub fn rooms(&self) -> usize {
        self.counts.rooms
    }

    pub fn players(&self) -> usize {
        self.counts.players
    }

    /// The maze of the spec's own seed.
    pub(crate) fn own_maze(&self) -> Result<Spec, InputError> {
        let seed = self.maze.get_ref().seed;
        if self.counts.has_mechanics() {
            let draw = MazeDraw { seed, ..MazeDraw::default() };
            let best = MazeWishes { trap_free: true, every_room: true, ..MazeWishes::default() };
            return self.draw(&draw, best).or_else(|_| self.draw(&draw, MazeWishes::default()));
        }
        let random = &mut Rng::with_seed(seed);
        let spec =
            (0..MAX_ATTEMPTS).find_map(|_| plain::maze(&self.counts, &self.template, &self.profile, random));
        spec.ok_or_else(|| self.no_maze_error())
    }

    /// A maze with every room listed and placed. It fails if no tree has space for what is asked.
    pub fn draw(&self, draw: &MazeDraw, wishes: MazeWishes) -> Result<Spec, InputError> {
        let (counts, random) = (&self.counts.for_wishes(wishes), &mut Rng::with_seed(draw.seed));
        let attempt = |_| {
            let plan = FloorPlan::random(counts, wishes, random)?;
            let spec = plan.to_spec(counts, &self.template);
            let spec = gates::add(spec, &plan, counts, wishes, &self.profile, &draw.variations, random)?;
            // A room may have got more than one cell holds.
            let resolved = resolve::resolve(&spec, &self.profile).ok()?;
            let fits = resolved.rooms.iter().all(|room| room.size.element_product() == 1);
            (fits && layout::has_heights(&resolved)).then_some(spec)
        };
        (0..MAX_ATTEMPTS_WITH_GATES).find_map(attempt).ok_or_else(|| self.no_maze_error())
    }

    fn no_maze_error(&self) -> InputError {
        let message = format!("no maze of {} rooms was found with all of this in it", self.counts.rooms);
        InputError::at(self.maze.span(), message, "ask for more rooms, or for fewer passages and mechanics")
    }
}
