//! What the bots of each version of Botrix can do.

use waysmith_level::{PlayerSize, Skill};

use crate::bot_params::{BOTRIX_RANGE, botrix_crouched_height, botrix_params, safe_fall};
use crate::export::bot_graph::BotAbilities;

pub fn current(player: &PlayerSize) -> BotAbilities {
    BotAbilities {
        standing_height: botrix_params(player).height,
        crouched_height: botrix_crouched_height(player),
        safe_fall: safe_fall(player),
        range: BOTRIX_RANGE,
        // The format has a flag for sprinting, but it does not work.
        skills: &[],
        has_grid: true,
        solves_puzzles: false,
    }
}

pub fn puzzle_mod(player: &PlayerSize) -> BotAbilities {
    BotAbilities { skills: &[Skill::BoxClimb], solves_puzzles: true, ..current(player) }
}
