//! The `MAP.toml` of a built map. Its first line holds a hash of the rest, so that a later build can tell whether
//! anyone has edited it.

use glam::IVec2;
use waysmith_files::{Stamp, decode};
use waysmith_game::Profile;

use crate::entities::{GOAL_NAME, SPAWN_PREFIX};
use crate::layout::RoomLayout;
use crate::resolved::ResolvedSpec;
use crate::rooms::floor_centre;

fn stamped(body: &str) -> String {
    decode(&Stamp::BuiltConfig.apply(body.as_bytes())).into_owned()
}

/// Whether a `MAP.toml` is as a build left it, line endings aside.
pub fn is_untouched_config(text: &str) -> bool {
    Stamp::BuiltConfig.is_intact(text.as_bytes())
}

fn common_keys(profile: &Profile, players: usize) -> String {
    format!("format = 1\ngame = \"{}\"\nplayers = {players}\n", profile.id)
}

pub fn for_arena(profile: &Profile, players: usize) -> String {
    stamped(&common_keys(profile, players))
}

pub fn for_maze(spec: &ResolvedSpec, layout: &RoomLayout, profile: &Profile) -> String {
    let starts: Vec<String> =
        (0..spec.spawns.len()).map(|number| format!("\"{SPAWN_PREFIX}{number}\"")).collect();
    let mut body = common_keys(profile, starts.len()) + &format!("starts = [{}]\n", starts.join(", "));
    if !spec.player_names.is_empty() {
        body += &format!("player_names = {:?}\n", spec.player_names);
    }
    if spec.goal.is_some() {
        body += &format!("goal = \"{GOAL_NAME}\"\n");
    }
    let is_only_seen =
        |room: usize| !spec.has_way_into(room) && spec.passages.iter().any(|it| it.rooms.contains(&room));
    for (index, room) in spec.rooms.iter().enumerate().filter(|(index, _)| !is_only_seen(*index)) {
        let cells = &layout.cells[index];
        let position = |cell: &IVec2| floor_centre(*cell, layout.storeys[index]).as_ivec3().to_string();
        body += &format!("\n[[areas]]\nname = \"{}\"\nat = {}\n", room.name, position(&cells[0]));
        // Without this, a room with corridors could become several areas.
        if cells.len() > 1 {
            body += &format!("merge = [{}]\n", Vec::from_iter(cells[1..].iter().map(position)).join(", "));
        }
    }
    stamped(&body)
}
