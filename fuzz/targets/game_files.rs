//! A game's `gameinfo.txt`, `mount.cfg`, FGD and VPK index. The same bytes are read as each of them.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;
use waysmith_fuzz::write_seeds;
use waysmith_map::{Fgd, GameFiles};

static FOLDER: LazyLock<TempDir> =
    LazyLock::new(|| tempfile::tempdir().expect("there is a temporary folder"));

const TEXTS: [&str; 3] = [
    "GameInfo { FileSystem { SteamAppId 320 SearchPaths { game+mod |gameinfo_path|. game a_dir.vpk game custom/* [$LINUX] } } }",
    "\"mountcfg\" { // a comment\n \"cstrike\" \"other\" }",
    "@BaseClass = Named [ input Kill(void) : \"a\" + \"b\" ]\n@SolidClass base(Named) = gate : \"\" [ output OnOpen(void) a(choices) = [ 0 : \"\" ] ]",
];

fn vpk() -> Vec<u8> {
    let index = [&b"phy\0models\0a\0"[..], &[0; 6], &[0xff, 0x7f], &[0; 8], &[0xff, 0xff, 0, 0, 0]].concat();
    [[0x55aa_1234, 1, index.len() as u32].map(u32::to_le_bytes).as_flattened(), &index].concat()
}

fn read(bytes: &[u8]) {
    let mut fgd = Fgd::default();
    fgd.add(&String::from_utf8_lossy(bytes));
    fgd.inputs("gate");
    // A search path that leads out of the scratch folder would have the whole machine listed.
    let may_leave = bytes
        .windows(2)
        .any(|pair| pair == b".." || (!pair[0].is_ascii_alphanumeric() && b"/\\".contains(&pair[1])));
    let game = FOLDER.path().join("game");
    for name in ["gameinfo.txt", "cfg/mount.cfg", "a_dir.vpk"] {
        let is_text = !name.ends_with(".vpk");
        let contents = if is_text && (may_leave || bytes.contains(&0)) { TEXTS[0].as_bytes() } else { bytes };
        fs::create_dir_all(game.join("cfg"))
            .and_then(|()| fs::write(game.join(name), contents))
            .expect("the folder can be written");
    }
    GameFiles::new(&[game]).warnings();
}

libfuzzer_sys::fuzz_target!(
    init: write_seeds("game_files", TEXTS.map(Vec::from).into_iter().chain([vpk()])),
    |bytes: &[u8]| read(bytes)
);
