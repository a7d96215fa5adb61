//! Which copy of a file a game uses, in made-up installations. No Steam has the apps that they name.

use std::fs;
use std::path::PathBuf;

use miette::Diagnostic;
use tempfile::TempDir;
use waysmith_map::{GameFiles, GameWarning, Placement, Prop, PropModels, PropShape, SavedHulls};

const APP: u32 = 4_000_000_001;
const NO_PART: u16 = 0x7fff;

/// Each copy of the model has a height of its own, which tells where it was found.
struct Disk {
    root: TempDir,
    copies: Vec<String>,
}

impl Disk {
    fn with(places: &[&str]) -> Self {
        let copies = places.iter().map(|place| place.to_string()).collect();
        let disk = Self { root: tempfile::tempdir().unwrap(), copies };
        for (index, place) in places.iter().enumerate() {
            if place.to_lowercase().ends_with(".vpk") {
                disk.put(place, vpk(1, NO_PART, &mdl(index)));
            } else {
                disk.put(&format!("{place}/Models/Box.mdl"), mdl(index));
            }
        }
        disk
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn game_info(&self, folder: &str, search_paths: &str) {
        let text =
            format!("GameInfo {{ FileSystem {{ SteamAppId {APP} SearchPaths {{\n{search_paths}\n}} }} }}");
        self.put(&format!("{folder}/gameinfo.txt"), text);
    }

    fn install(&self, steamapps: &str, app: u32, folder: &str) {
        let manifest = format!("\"AppState\"\n{{\n\"appid\" \"{app}\"\n\"installdir\" \"{folder}\"\n}}\n");
        self.put(&format!("{steamapps}/appmanifest_{app}.acf"), manifest);
    }

    fn open(&self, folders: &[&str]) -> GameFiles {
        GameFiles::new(&Vec::from_iter(folders.iter().map(|folder| self.path(folder))))
    }

    fn used_by(&self, game: &GameFiles) -> Option<&str> {
        let prop = Prop::new("models/box.mdl", Placement::IDENTITY, PropShape::Box);
        let models = PropModels::load(std::slice::from_ref(&prop), &[], game, &SavedHulls::default());
        let height = models.solids(&prop).first()?.bounds.max.z;
        Some(&self.copies[height.round() as usize - 1])
    }

    /// The copies in the order that they are used in, as one after the other is deleted.
    #[track_caller]
    fn order(&self, folders: &[&str]) -> Vec<&str> {
        let game = self.open(folders);
        assert_eq!(game.warnings(), []);
        assert!(game.has_game());
        let mut order = Vec::new();
        while let Some(place) = self.used_by(&self.open(folders)) {
            if self.path(place).is_dir() {
                fs::remove_file(self.path(place).join("Models/Box.mdl")).unwrap();
            } else {
                self.put(place, b"\x34\x12\xaa\x55\x01\0\0\0\x01\0\0\0\0");
            }
            order.push(place);
        }
        order
    }
}

fn mdl(index: usize) -> Vec<u8> {
    let hull = [0.0, 0.0, 0.0, 8.0, 8.0, index as f32 + 1.0].into_iter().flat_map(f32::to_le_bytes);
    b"IDST".iter().copied().chain([0; 100]).chain(hull).collect()
}

fn vpk(version: u32, part: u16, model: &[u8]) -> Vec<u8> {
    vpk_with_folder(b"Models", version, part, model)
}

/// The first 4 bytes of the model are in the tree. The rest follow it, or are left to a part.
fn vpk_with_folder(folder: &[u8], version: u32, part: u16, model: &[u8]) -> Vec<u8> {
    let (preload, rest) = model.split_at(4);
    let length = (rest.len() as u32).to_le_bytes();
    let record = [&[0, 0, 0, 0, 4, 0][..], &part.to_le_bytes(), &[0; 4], &length, b"\xff\xff"].concat();
    let tree = [b"mdl\0", folder, b"\0box\0", &record[..], preload, b"\0\0\0"].concat();
    let header = [0x55AA_1234, version, tree.len() as u32, 0, 0, 0, 0].map(u32::to_le_bytes);
    let header = header[..if version == 2 { 7 } else { 3 }].concat();
    [&header[..], &tree, if part == NO_PART { rest } else { &[] }].concat()
}

#[track_caller]
fn only_warning(game: &GameFiles) -> String {
    let [warning] = &game.warnings()[..] else { panic!("{:?}", game.warnings()) };
    assert!(warning.help().is_some());
    warning.to_string()
}

#[test]
fn search_paths_are_followed_in_order_and_nothing_else_is_searched() {
    let used = [
        "mod/custom/a",
        "mod/custom/B.vpk",
        "mod/custom/c_dir.vpk",
        "mod/custom/D",
        "mod/mod_pak_dir.vpk",
        "HL2/HL2_Misc_DIR.vpk",
        "mod",
        "lone.vpk",
        "HL2",
        "mod/download",
    ];
    let unused = [
        "cstrike/cstrike_pak_dir.vpk",
        "mod/mod_lv_dir.vpk",
        "mod/old_dir.vpk",
        "platform",
        "mod/custom/.git",
    ];
    let disk = Disk::with(&[&unused[..], &used].concat());
    disk.put("mod/custom/c_000.vpk", "a part");
    disk.game_info(
        "mod",
        "game+mod mod/custom/*
        game_lv mod/mod_lv.vpk
        platform+mod platform
        mod+game mod/mod_english.vpk
        mod+game mod/mod_pak.vpk
        game |all_source_engine_paths|hl2/hl2_misc.vpk
        game+game_write |gameinfo_path|.
        Game lone.vpk
        game hl2
        game+download mod/download",
    );
    assert_eq!(disk.order(&["mod"]), used);
}

#[test]
fn a_gameinfo_is_read_as_leniently_as_the_engine_reads_it() {
    let used = ["pc", "either", "My Content/a", "far away", "mod/pack1", "last"];
    let disk = Disk::with(&[&used[..], &["console", "comment", "mod/pack10"]].concat());
    let paths = format!(
        r#"// game comment
        game console [$X360]
        game [!$WIN32] console
        game console [$WIN32 && $PS3]
        game pc [$WIN32] // A comment {{
        "Game" "either" [$X360 || !$PS3]
        "mod + GAME" "|GameInfo_Path|..\my content\A\"
        game "{}"
        game |gameinfo_path|Pack?
        game last"#,
        disk.path("far away").display()
    );
    let head = b"\xef\xbb\xbf\"GameInfo\"\r\n{\r\ngame \"Caf\xe9\"\r\nfilesystem\r\n{\r\n";
    let others = b"SearchPaths [$X360] { game console }\r\nsearchpaths\r\n{\r\n";
    disk.put("mod/GameInfo.txt", [head, &others[..], paths.replace('\n', "\r\n").as_bytes(), b"}}"].concat());
    assert_eq!(disk.order(&["mod"]), used);
}

#[test]
fn a_mod_finds_its_base_game_in_another_steam_library() {
    for is_old_list in [false, true] {
        let used = [
            "Steam/steamapps/sourcemods/mod",
            "Steam/steamapps/common/Other/tf/tf2_misc_dir.vpk",
            "Big Disk/SteamApps/common/Base Game/hl2/hl2_misc_dir.vpk",
        ];
        let disk = Disk::with(&[&used[..], &["Steam/steamapps/sourcemods/hl2/hl2_misc_dir.vpk"]].concat());
        let library = format!("{:?}", disk.path("Big Disk"));
        let library = if is_old_list { library } else { format!("{{ path {library} apps {{ }} }}") };
        disk.put("Steam/steamapps/libraryfolders.vdf", format!("libraryfolders {{ id 7 1 {library} }}"));
        disk.install("Big Disk/SteamApps", APP, "Base Game");
        disk.install("Steam/steamapps", APP + 1, "Other");
        let paths = format!("game |gameinfo_path|. game |appid_{}|tf/tf2_misc.vpk game hl2", APP + 1);
        disk.game_info(used[0], &paths);
        assert_eq!(disk.order(&[used[0]]), used);
    }
}

#[test]
fn a_mod_of_an_episode_finds_it_in_half_life_2() {
    let disk = Disk::with(&["steamapps/common/HL2/ep2/ep2_pak_dir.vpk"]);
    disk.install("steamapps", 220, "HL2");
    disk.game_info("steamapps/sourcemods/mod", "game |appid_420|ep2/ep2_pak.vpk");
    assert_eq!(disk.order(&["steamapps/sourcemods/mod"]), disk.copies);
}

#[test]
fn a_dedicated_server_needs_no_steam() {
    let disk = Disk::with(&["srcds/mod", "srcds/hl2mp/hl2mp_pak_dir.vpk", "srcds/hl2"]);
    disk.game_info("srcds/mod", &format!("game mod game |appid_{APP}|hl2mp/hl2mp_pak.vpk game hl2"));
    assert_eq!(disk.order(&["srcds/mod"]), disk.copies);
}

#[test]
fn a_missing_base_game_is_reported_until_its_folder_is_given() {
    for folder in ["steamapps/sourcemods/mod", "projects/mod"] {
        let disk = Disk::with(&[folder, "srcds/hl2/hl2_misc_dir.vpk"]);
        disk.game_info(folder, &format!("game |gameinfo_path|. game hl2/hl2_misc.vpk game |appid_{APP}|hl2"));
        let game = disk.open(&[folder, folder]);
        assert!(only_warning(&game).contains(&format!("gameinfo.txt: it needs Steam app {APP}")));
        assert!(!game.has_game());
        assert_eq!(disk.used_by(&game), Some(folder));
        assert_eq!(disk.order(&[folder, "srcds/hl2"]), disk.copies);
    }
}

#[test]
fn an_app_without_the_base_game_is_reported() {
    let disk = Disk::with(&["steamapps/common/Base/other"]);
    disk.install("steamapps", APP, "Base");
    disk.game_info("steamapps/sourcemods/mod", "game |gameinfo_path|. game hl2/hl2_misc.vpk");
    let game = disk.open(&["steamapps/sourcemods/mod"]);
    assert!(only_warning(&game).contains("`hl2`") && !game.has_game());
}

#[test]
fn a_renamed_copy_of_a_game_folder_is_still_searched() {
    let disk = Disk::with(&["copy/tf2_misc_dir.vpk"]);
    disk.game_info("copy", "game tf/tf2_misc.vpk game tf game hl2");
    let game = disk.open(&["copy"]);
    assert_eq!(disk.used_by(&game), Some("copy/tf2_misc_dir.vpk"));
    assert!(!game.has_game());
}

#[test]
fn later_engines_mount_paks_updates_and_dlc_unasked() {
    let used = [
        "mod/pak01_dir.vpk",
        "update/pak01_dir.vpk",
        "portal2_dlc2",
        "portal2_dlc1/pak01_dir.vpk",
        "portal2/pak01_dir.vpk",
        "portal2/pak02_dir.vpk",
        "portal2",
    ];
    let disk = Disk::with(&[&used[..], &["portal2_dlc3", "portal2_dlc4", "portal2/pakxv_dir.vpk"]].concat());
    disk.put("portal2_dlc3/dlc_disabled.txt", "");
    disk.game_info("mod", "Game |gameinfo_path|. Game portal2");
    assert_eq!(disk.order(&["mod"]), used);

    let disk = Disk::with(&["l4d_dlc1/pak01_dir.vpk", "l4d/pak01_dir.vpk", "l4d_dlc2/pak01_dir.vpk"]);
    disk.game_info("l4d", "Game update Game l4d_dlc1 Game |gameinfo_path|.");
    assert_eq!(disk.order(&["l4d"]), disk.copies[..2]);
}

#[test]
fn an_old_engine_finds_its_game_folders_in_depots() {
    let disk = Disk::with(&["base/hl2", "base/vpks/depot_2_dir.vpk", "base/vpks/depot_1_dir.vpk"]);
    disk.put(&disk.copies[1], vpk_with_folder(b"hl2/models", 2, NO_PART, &mdl(1)));
    disk.put(&disk.copies[2], vpk_with_folder(b"episodic/models", 2, NO_PART, &mdl(2)));
    disk.game_info("base/mod", "Game |gameinfo_path|. Game hl2");
    assert_eq!(disk.order(&["base/mod"]), disk.copies[..2]);
}

#[test]
fn garrys_mod_mounts_what_mount_cfg_lists() {
    let used = [
        "gmod/garrysmod/addons/a",
        "gmod/garrysmod",
        "content/cstrike/cstrike_pak_dir.vpk",
        "gmod/tf",
        "gmod/garrysmod/fallbacks_dir.vpk",
    ];
    let disk = Disk::with(&used);
    disk.game_info("gmod/garrysmod", "game+mod garrysmod/addons/* game+game_write garrysmod");
    for (text, expected) in
        [("mountcfg { dod /no/such/dod }", "`/no/such/dod`"), ("mountcfg {", "never closed")]
    {
        disk.put("gmod/garrysmod/cfg/mount.cfg", text);
        let game = disk.open(&["gmod/garrysmod"]);
        assert!(only_warning(&game).contains(expected) && !game.has_game(), "{text}");
    }
    let text = format!("mountcfg\n{{\ncstrike \"{}\"\ntf tf\n}}", disk.path("content/cstrike").display());
    disk.put("gmod/garrysmod/cfg/mount.cfg", text);
    assert_eq!(disk.order(&["gmod/garrysmod"]), used);
}

#[test]
fn a_gameinfo_that_cannot_be_used_is_reported_and_brings_in_no_neighbour() {
    let disk = Disk::with(&["hl2/hl2_misc_dir.vpk", "mod"]);
    let texts = [
        ("// to do".to_owned(), "no block"),
        ("GameInfo { game x }".into(), "no FileSystem"),
        ("GameInfo\n{\n{".into(), "line 3"),
        ("GameInfo { FileSystem { SearchPaths { game hl2".into(), "never closed"),
        ("GameInfo { FileSystem { SearchPaths { mod hl2 } } }".into(), "the id `game`"),
        ("GameInfo { FileSystem { SearchPaths { game |appid_x|hl2 } } }".into(), "app number"),
        ("a {".repeat(100_000), "too deep"),
        (" ".repeat(2 << 20), "more than"),
    ];
    for (text, expected) in texts {
        disk.put("mod/gameinfo.txt", text);
        let game = disk.open(&["mod"]);
        assert!(only_warning(&game).contains(expected) && !game.has_game(), "{expected}");
        assert_eq!(disk.used_by(&game), Some("mod"));
    }
    fs::remove_dir_all(disk.path("mod/Models")).unwrap();
    assert_eq!(disk.used_by(&disk.open(&["mod"])), None);
}

#[test]
fn a_deeply_nested_steam_file_counts_as_absent() {
    let disk = Disk::with(&[]);
    disk.game_info("steamapps/sourcemods/mod", "game hl2");
    for depth in [256, 100_000] {
        disk.put(&format!("steamapps/appmanifest_{APP}.acf"), "a { ".repeat(depth) + &"} ".repeat(depth));
        let warnings = disk.open(&["steamapps/sourcemods/mod"]).warnings();
        assert!(matches!(warnings[..], [GameWarning::AppNotInstalled { app: APP, .. }]));
    }
}

#[test]
fn a_part_that_is_missing_or_cut_short_is_reported_once_it_is_needed() {
    let disk = Disk::with(&["mod/dirt_dir.vpk", "mod"]);
    disk.game_info("mod", "game mod/dirt.vpk game mod");
    disk.put("mod/dirt_dir.vpk", vpk(2, 3, &mdl(0)));
    for part in [None, Some(&mdl(0)[4..50])] {
        if let Some(bytes) = part {
            disk.put("mod/Dirt_003.vpk", bytes);
        }
        let game = disk.open(&["mod"]);
        assert_eq!(game.warnings(), []);
        assert_eq!([disk.used_by(&game), disk.used_by(&game)], [None, None]);
        assert!(only_warning(&game).contains("irt_003.vpk: "));
    }
    disk.put("mod/Dirt_003.vpk", &mdl(0)[4..]);
    assert_eq!(disk.order(&["mod"]), disk.copies);
}

#[test]
fn a_damaged_index_is_reported_and_only_a_stock_one_makes_the_game_incomplete() {
    for (place, has_game) in [("mod/pak_dir.vpk", false), ("mod/custom/skin.vpk", true)] {
        let disk = Disk::with(&["mod"]);
        disk.game_info("mod", "game mod/custom/* game mod/pak.vpk game mod");
        disk.put(place, "not an archive at all");
        let game = disk.open(&["mod"]);
        assert!(only_warning(&game).contains("not a VPK"));
        assert_eq!((game.has_game(), disk.used_by(&game)), (has_game, Some("mod")));
    }
}

#[test]
fn an_archive_with_a_huge_number_or_cut_anywhere_is_reported() {
    let disk = Disk::with(&["mod/pak_dir.vpk"]);
    let whole = vpk(2, NO_PART, &mdl(0));
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
    // The version, the tree's length, and the file's preload length, offset and length.
    let huge = [4, 8, 47, 51, 55].map(|at| [&whole[..at], &[0xff; 4], &whole[at + 4..]].concat());
    for bytes in cut.chain(huge) {
        disk.put("mod/pak_dir.vpk", &bytes);
        let game = disk.open(&["mod"]);
        assert_eq!(disk.used_by(&game), None, "{bytes:?}");
        assert!(only_warning(&game).contains("pak_dir.vpk: "));
    }
}

#[cfg(unix)]
#[test]
fn a_mod_that_is_linked_into_sourcemods_finds_its_steam() {
    let disk = Disk::with(&["work/mod", "steamapps/common/Base/hl2", "work/hl2"]);
    disk.install("steamapps", APP, "Base");
    disk.game_info("work/mod", "game |gameinfo_path|. game hl2");
    fs::create_dir(disk.path("steamapps/sourcemods")).unwrap();
    std::os::unix::fs::symlink(disk.path("work/mod"), disk.path("steamapps/sourcemods/mod")).unwrap();
    assert_eq!(disk.order(&["steamapps/sourcemods/mod"]), disk.copies[..2]);
}
