//! The `MAP.toml` of a built map. Its first line lets a later build tell whether anyone has edited it.

use glam::IVec2;
use waysmith_game::Profile;
use xxhash_rust::xxh3::xxh3_64;

use crate::layout::Layout;
use crate::puzzle::Puzzle;
use crate::rooms::floor_of;

fn heading(body: &str) -> String {
    format!(
        "# Written by level-build, which leaves it alone once you edit it. Check: {:016x}",
        xxh3_64(body.as_bytes())
    )
}

fn stamped(body: &str) -> String {
    format!("{}\n{body}", heading(body))
}

/// Whether a `MAP.toml` is as a build left it, line endings aside.
pub fn is_untouched_author_file(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.split_once('\n').is_some_and(|(first, body)| first == heading(body))
}

fn opening(profile: &Profile, players: usize) -> String {
    format!("format = 1\ngame = \"{}\"\nplayers = {players}\n", profile.id)
}

pub fn of_arena(profile: &Profile, players: usize) -> String {
    stamped(&opening(profile, players))
}

pub fn of_maze(puzzle: &Puzzle, layout: &Layout, profile: &Profile) -> String {
    let starts: Vec<String> = (0..puzzle.spawns.len()).map(|number| format!("\"spawn{number}\"")).collect();
    let mut body = opening(profile, starts.len()) + &format!("starts = [{}]\n", starts.join(", "));
    body.extend(puzzle.goal.map(|_| "goal = \"goal\"\n"));
    for ((room, cells), storey) in puzzle.rooms.iter().zip(&layout.cells).zip(&layout.storeys) {
        let place = |cell: &IVec2| floor_of(*cell, *storey).as_ivec3().to_string();
        body += &format!("\n[[areas]]\nname = \"{}\"\nat = {}\n", room.name, place(&cells[0]));
        // A room that winds is still one room.
        if cells.len() > 1 {
            body += &format!("merge = [{}]\n", Vec::from_iter(cells[1..].iter().map(place)).join(", "));
        }
    }
    stamped(&body)
}
