//! What the bots of each version of Botrix can do.

use waysmith_level::PlayerSize;

use crate::bot_params::{botrix_crouched_height, botrix_params, is_tf2, safe_fall};
use crate::export::bot_graph::{BotAbilities, Flight};
use crate::export::usable_skills;
use crate::target::PackTarget;

pub fn current(player: &PlayerSize) -> BotAbilities {
    let (params, has_use_key) = (botrix_params(player), !is_tf2(player));
    BotAbilities {
        standing_height: params.height,
        crouched_height: botrix_crouched_height(player),
        safe_fall: safe_fall(player),
        range: params.range,
        touch_radius: params.touch_radius,
        skills: usable_skills(PackTarget::Botrix),
        uses_doors: has_use_key,
        presses_door_buttons: has_use_key,
        presses_lift_buttons: has_use_key,
        // A stop hangs unless the waypoint is at the height of the eyes, and there each class has its own.
        stops: !is_tf2(player),
        flight: Some(if is_tf2(player) {
            Flight { speed: 300.0, jump_speed: 289.0, gravity: 800.0 }
        } else {
            Flight { speed: 190.0, jump_speed: 160.0, gravity: 600.0 }
        }),
        sees_what_is_shut: false,
        has_grid: true,
        solves_puzzles: false,
    }
}

pub fn puzzle_mod(player: &PlayerSize) -> BotAbilities {
    BotAbilities {
        skills: usable_skills(PackTarget::Botrix2013),
        flight: None,
        solves_puzzles: true,
        ..current(player)
    }
}
