//! Real `gameinfo.txt` files, in installations that hold nothing but empty files.

use std::fs;
use std::path::Path;

use waysmith_map::{AssetInventory, GameFiles, Map};

use crate::support::{corpus, scratch};

fn put(root: &Path, path: &str, text: &[u8]) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A version 1 archive with an empty `models/NAME.mdl`.
fn vpk(name: &str) -> Vec<u8> {
    let tree = [b"mdl\0models\0", name.as_bytes(), &[0; 17], b"\xff\xff\0\0\0"].concat();
    [0x55AA_1234, 1, tree.len() as u32].into_iter().flat_map(u32::to_le_bytes).chain(tree).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn real_games_find_their_archives_and_not_those_of_their_neighbours() {
    let games = [
        ("tf", "common/App/tf", ["tf/tf2_misc", "hl2/hl2_misc"], "tf/tf2_lv"),
        ("hl2mp", "common/App/hl2mp", ["hl2mp/hl2mp_pak", "hl2/hl2_misc"], "cstrike/cstrike_pak"),
        (
            "garrysmod",
            "common/App/garrysmod",
            ["garrysmod/garrysmod", "sourceengine/hl2_misc"],
            "hl2/hl2_misc",
        ),
        ("sourcemod", "sourcemods/mod_hl2mp", ["hl2mp/hl2mp_pak", "hl2/hl2_misc"], "platform/platform_misc"),
    ];
    for (sample, folder, [own, base], unlisted) in games {
        let steamapps = scratch(&format!("game-{sample}")).join("steamapps");
        let text = fs::read(corpus().join(format!("games/{sample}-gameinfo.txt"))).unwrap();
        put(&steamapps, &format!("{folder}/gameinfo.txt"), &text);
        put(&steamapps, "appmanifest_243750.acf", b"AppState { installdir App }");
        let mut map = Map::default();
        for (name, archive) in [("own", own), ("base", base), ("unlisted", unlisted)] {
            put(&steamapps, &format!("common/App/{archive}_dir.vpk"), &vpk(name));
            map.static_models.insert(format!("models/{name}.mdl"), Default::default());
        }
        let game = GameFiles::new(&[steamapps.join(folder)]);
        let missing =
            Vec::from_iter(AssetInventory::of(&map, &game).missing.into_iter().map(|asset| asset.path));
        assert_eq!(missing, ["models/unlisted.mdl"], "{sample}");
        assert_eq!(game.warnings(), [], "{sample}");
        assert!(game.has_game(), "{sample}");
    }
}
