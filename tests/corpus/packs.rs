//! Packs against an independent reader's list of what Botrix would trip over.

use std::process::Command;

use crate::support::{judge, level_file, level_of, scratch, source_maps, succeed};

/// What a map can force: spawns that no way leads back to, and falls that are the only way.
const FORCED: [&str; 3] = ["warning: disconnected", "warning: fall", "warning: link-length"];

#[test]
#[ignore = "needs the corpus"]
fn packs_have_no_lint_errors_and_only_forced_warnings() {
    let folder = scratch("packs");
    let levels = source_maps().iter().map(|map| level_file(map)).collect::<Vec<_>>();
    succeed(
        Command::new(env!("CARGO_BIN_EXE_pack-export"))
            .args(levels)
            .args(["--to", "botrix", "-o"])
            .arg(&folder),
    );
    for level in source_maps().iter().map(|map| level_of(map)) {
        let pack = folder.join(waysmith_packs::botrix::file_name(&level.map));
        let game = if level.game == "tf2" { "tf2" } else { "hl2dm" };
        for finding in
            judge("way.py", &["lint".as_ref(), "--game".as_ref(), game.as_ref(), pack.as_ref()]).lines()
        {
            println!("{finding}");
            assert!(FORCED.iter().any(|forced| finding.contains(forced)), "{finding}");
        }
    }
}
