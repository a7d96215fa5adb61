//! What a script, a command or a rewritten key may do to players, besides sending inputs to devices.

use waysmith_game::{CommandEffect, EntityClass, EntityRole, PLAYER_CLASS, TouchEffect};
use waysmith_map::Entity;

use super::node::SideEffect;
use crate::unmodelled::UnmodelledReason;

/// The most that any command of a line may do. An empty line takes its text from the output that sends it.
pub fn command_effect(line: &str) -> CommandEffect {
    if line.trim().is_empty() {
        return CommandEffect::Relocate;
    }
    let effects = Vec::from_iter(line.split(';').map(|command| {
        let is_for_players = command.split_whitespace().nth(1).is_some_and(is_player);
        match CommandEffect::of(command) {
            CommandEffect::Operate if is_for_players => CommandEffect::Relocate,
            effect => effect,
        }
    }));
    let most = effects.iter().copied().max().unwrap_or(CommandEffect::Inert);
    // No lesser effect covers both a weapon and something else.
    if most > CommandEffect::Arm && effects.contains(&CommandEffect::Arm) {
        CommandEffect::Relocate
    } else {
        most
    }
}

fn is_player(target: &str) -> bool {
    target.starts_with('!') || target.eq_ignore_ascii_case(PLAYER_CLASS)
}

/// `text` is an input with its parameter, after the target if that is a player; or a script's file; or a key and value.
pub fn side_effect(entity: &Entity, reason: UnmodelledReason, text: &str) -> Option<SideEffect> {
    let text = text.to_ascii_lowercase();
    let words = Vec::from_iter(text.split_whitespace().take(3));
    match (reason, &words[..]) {
        (UnmodelledReason::Script, ["command", ..]) => {
            match command_effect(&text.trim_start()["command".len()..]) {
                CommandEffect::Inert | CommandEffect::Operate => None,
                CommandEffect::Arm => Some(SideEffect::ArmsPlayers),
                CommandEffect::Hinder => Some(SideEffect::HindersPlayers),
                CommandEffect::Movement => Some(SideEffect::BoostsPlayers),
                CommandEffect::Relocate => Some(SideEffect::RelocatesPlayers),
            }
        }
        (UnmodelledReason::Script, _) if only_fires_outputs(&text) => None,
        (UnmodelledReason::Script, _) => Some(SideEffect::RelocatesPlayers),
        (UnmodelledReason::AddOutput, ["target", ..])
            if EntityClass::of(entity).touch == TouchEffect::Teleport =>
        {
            Some(SideEffect::RedirectsTeleport)
        }
        (UnmodelledReason::AddOutput, ["origin", ..]) => Some(SideEffect::RelocatesPlayers),
        (UnmodelledReason::AddOutput, [target, "addoutput", key]) if is_player(target) => match *key {
            "targetname" | "classname" => None,
            "origin" | "movetype" | "solid" | "collisiongroup" => Some(SideEffect::RelocatesPlayers),
            _ => Some(SideEffect::BoostsPlayers),
        },
        (UnmodelledReason::Input, [target, input, ..]) if is_player(target) => match *input {
            "setparent" | "setlocalorigin" | "setmodelscale" => Some(SideEffect::RelocatesPlayers),
            _ => Some(SideEffect::HindersPlayers),
        },
        (UnmodelledReason::Input, _) if EntityRole::of(entity) == EntityRole::PointTeleport => {
            Some(SideEffect::RelocatesPlayers)
        }
        _ => None,
    }
}

/// Whether the code that an input runs is one call that sends an input to entities other than players.
fn only_fires_outputs(text: &str) -> bool {
    let Some(arguments) = text.strip_prefix("runscriptcode entfire(") else { return false };
    !arguments.contains(['(', '!']) && !arguments.contains(PLAYER_CLASS)
}
