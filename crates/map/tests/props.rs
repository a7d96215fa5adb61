//! Finding the models of props, and reading their hulls.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{Vec3, vec3};
use waysmith_map::testing::{Scene, cuboid, write_phy};
use waysmith_map::{Bounds, Contents, GameFiles, Placement, Prop, PropModels, PropShape, SavedHulls, Solid};

const MODEL: &str = "models/props/arch.mdl";

fn pieces() -> [Bounds; 2] {
    [cuboid([-64, -8, 0], [-48, 8, 96]), cuboid([0, 10, 20], [30, 40, 50])]
}

fn phy() -> Vec<u8> {
    write_phy(&pieces().map(|piece| Solid::cuboid(piece, Contents::SOLID).polyhedron()))
}

fn mdl() -> Vec<u8> {
    let hull = [-10.0f32, -20.0, 0.0, 10.0, 20.0, 30.0].into_iter().flat_map(f32::to_le_bytes);
    b"IDST".iter().copied().chain([0; 100]).chain(hull).collect()
}

/// A version 1 archive that holds the arch's `.phy` itself.
fn vpk() -> Vec<u8> {
    let data = phy();
    let mut tree = b"phy\0models/props\0arch\0\0\0\0\0\0\0\xff\x7f\0\0\0\0".to_vec();
    tree.extend((data.len() as u32).to_le_bytes());
    tree.extend(b"\xff\xff\0\0\0");
    let header = [0x55AA_1234, 1, tree.len() as u32].into_iter().flat_map(u32::to_le_bytes);
    header.chain(tree).chain(data).collect()
}

fn put(root: &Path, path: &str, bytes: &[u8]) -> PathBuf {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn solids(prop: &Prop, pakfile: &[u8], game_dir: &Path) -> Option<Vec<Solid>> {
    let models = PropModels::load(
        std::slice::from_ref(prop),
        pakfile,
        &GameFiles::new(&[game_dir.to_owned()]),
        &SavedHulls::default(),
    );
    models.has(prop).then(|| models.solids(prop))
}

fn arch() -> Prop {
    Prop::new("Models\\Props\\Arch.mdl", Placement::IDENTITY, PropShape::Hulls)
}

#[test]
fn hulls_come_back_in_map_units_on_the_right_axes() {
    let pakfile = Scene::default().packed_model(MODEL, &pieces()).to_map().unwrap().pakfile;
    let found = solids(&arch(), &pakfile, Path::new("nowhere")).unwrap();
    assert_eq!(found.len(), 2);
    for (solid, piece) in found.iter().zip(pieces()) {
        assert!(
            solid.bounds.min.distance(piece.min) < 1e-3 && solid.bounds.max.distance(piece.max) < 1e-3,
            "{solid:?}"
        );
    }
}

#[test]
fn without_a_gameinfo_a_model_is_found_in_the_usual_places() {
    let places = [
        ("mod/models/props/arch.phy", phy()),
        ("mod/Models/PROPS/Arch.PHY", phy()),
        ("mod/custom/extra/models/props/arch.phy", phy()),
        ("mod/download/models/props/arch.phy", phy()),
        ("mod/custom/extra.vpk", vpk()),
        ("mod/mod_pak_dir.vpk", vpk()),
        ("hl2/hl2_misc_dir.vpk", vpk()),
    ];
    for (place, bytes) in places {
        let install = tempfile::tempdir().unwrap();
        put(install.path(), "mod/empty_dir.vpk", b"\x34\x12\xaa\x55\x01\0\0\0\x01\0\0\0\0");
        put(install.path(), place, &bytes);
        for game_dir in [install.path().join("mod")]
            .into_iter()
            .chain(place.ends_with("dir.vpk").then(|| install.path().to_owned()))
        {
            assert_eq!(
                solids(&arch(), &[], &game_dir).map(|found| found.len()),
                Some(2),
                "{place} from {game_dir:?}"
            );
        }
    }
}

#[test]
fn a_map_in_a_maps_folder_knows_its_game() {
    let install = tempfile::tempdir().unwrap();
    let game = put(install.path(), "hl2mp/gameinfo.txt", b"").parent().unwrap().to_owned();
    put(&game, "custom/skins_dir.vpk", b"");
    for place in ["maps/a.bsp", "Maps/workshop/a.bsp", "download/maps/a.bsp", "custom/pack/maps/a.bsp"] {
        assert_eq!(GameFiles::folder_of_map(&put(&game, place, b"")), Some(game.clone()), "{place}");
    }
    assert_eq!(GameFiles::folder_of_map(&put(install.path(), "elsewhere/a.bsp", b"")), None);
    assert_eq!(GameFiles::folder_of_map(&game.join("maps/../../elsewhere/a.bsp")), None);
}

#[test]
fn a_model_without_hulls_is_known_and_empty_and_a_box_prop_stays_upright() {
    let game = tempfile::tempdir().unwrap();
    put(game.path(), MODEL, &mdl());
    assert_eq!(solids(&arch(), &[], game.path()), Some(Vec::new()));

    let turned = Prop::new(
        MODEL,
        Placement { origin: Vec3::Z, angles: vec3(0.0, 45.0, 0.0), scale: 2.0 },
        PropShape::Box,
    );
    let [solid] = &solids(&turned, &[], game.path()).unwrap()[..] else { panic!("one box") };
    assert!(
        solid.planes.is_empty() && solid.bounds.max.distance(vec3(42.43, 42.43, 61.0)) < 0.01,
        "{solid:?}"
    );
}

#[test]
fn a_path_cannot_lead_out_of_the_game_folder() {
    let install = tempfile::tempdir().unwrap();
    let outside = put(install.path(), "secret.phy", &phy());
    put(install.path(), "mod/models/readme.txt", b"");
    for model in ["../secret.mdl", "models/../../secret.mdl", outside.with_extension("mdl").to_str().unwrap()]
    {
        let prop = Prop::new(model, Placement::IDENTITY, PropShape::Hulls);
        assert_eq!(solids(&prop, &[], &install.path().join("mod")), None, "{model}");
    }
}

#[test]
fn a_damaged_model_or_archive_counts_as_missing() {
    let game = tempfile::tempdir().unwrap();
    for (place, bytes) in [("pak_dir.vpk", vpk()), ("models/props/arch.phy", phy())] {
        for length in (0..bytes.len() - 32).step_by(41) {
            put(game.path(), place, &bytes[..length]);
            assert_eq!(solids(&arch(), b"not a zip", game.path()), None, "{place} cut to {length}");
        }
    }
}
