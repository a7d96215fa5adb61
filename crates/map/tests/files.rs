//! Map files in their variants, and files that are not what they claim to be.

use std::fs;
use std::io::Write;
use std::path::Path;

use bzip2::write::BzEncoder;
use glam::Vec3;
use waysmith_map::testing::courtyard;
use waysmith_map::{BspLayout, Map, MapError, MapFile, MapProblem, write_bsp};

fn parse(bytes: Vec<u8>) -> Result<Map, MapError> {
    MapFile::from_bytes(Path::new("test.bsp"), bytes).parse()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn lump_file(lump: u32, data: &[u8]) -> Vec<u8> {
    let header = [20, lump, 0, data.len() as u32, 1].into_iter().flat_map(u32::to_le_bytes);
    header.chain(data.iter().copied()).collect()
}

fn lump_offset(bsp: &[u8], lump: usize) -> usize {
    u32::from_le_bytes(bsp[8 + 16 * lump..][..4].try_into().unwrap()) as usize
}

#[test]
fn every_layout_gives_the_same_map() {
    let original = courtyard().to_map().unwrap();
    for (version, left_4_dead_2) in [(19, false), (20, false), (21, false), (21, true)] {
        for compressed in [false, true] {
            let layout = BspLayout { version, left_4_dead_2, compressed };
            let map = parse(courtyard().layout(layout).to_bsp().unwrap()).unwrap();
            assert_eq!(map.layout, layout);
            assert_eq!(
                (&map.models, &map.entities, &map.props),
                (&original.models, &original.entities, &original.props)
            );
            let corners = |map: &Map| {
                map.terrain.iter().flat_map(|terrain| terrain.triangles()).flatten().collect::<Vec<Vec3>>()
            };
            assert!(
                corners(&map).len() == 1536
                    && corners(&map).iter().zip(corners(&original)).all(|(a, b)| a.distance(b) < 1e-3)
            );
        }
    }
}

#[test]
fn an_unknown_prop_version_costs_only_the_props() {
    let original = Map { unread_prop_version: Some(99), ..courtyard().to_map().unwrap() };
    let map = parse(write_bsp(&original).unwrap()).unwrap();
    assert_eq!((map.unread_prop_version, map.props.len(), &map.models), (Some(99), 0, &original.models));
}

#[test]
fn a_bzip2_map_is_the_same_map_under_the_same_name() {
    let (folder, bsp) = (tempfile::tempdir().unwrap(), courtyard().to_bsp().unwrap());
    let path = folder.path().join("My Map.BSP.BZ2");
    fs::write(&path, bzip2(&bsp)).unwrap();
    let file = MapFile::read(&path).unwrap();
    assert_eq!(
        (file.name().as_str(), file.parse().unwrap().models),
        ("My Map", parse(bsp.clone()).unwrap().models)
    );

    fs::write(&path, &bzip2(&bsp)[..500]).unwrap();
    assert!(MapFile::read(&path).err().unwrap().to_string().contains("cut short"));
    fs::write(&path, bzip2(&vec![0; 1 << 20])).unwrap();
    assert!(matches!(MapFile::read(&path).err().unwrap().problem, MapProblem::NotASourceMap(_)));
}

#[test]
fn lump_files_override_the_map_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Yard.bsp");
    fs::write(&path, courtyard().to_bsp().unwrap()).unwrap();
    let plain = MapFile::read(&path).unwrap().fingerprint(&Map::default());
    fs::write(folder.path().join("yard_l_0.lmp"), lump_file(0, b"{\"classname\" \"first\"}")).unwrap();
    fs::write(folder.path().join("Yard_l_1.LMP"), lump_file(0, b"{\"classname\" \"second\"}")).unwrap();
    let file = MapFile::read(&path).unwrap();
    assert_eq!(
        file.parse().unwrap().entities.iter().map(|entity| entity.class()).collect::<Vec<_>>(),
        ["second"]
    );
    assert_ne!(file.fingerprint(&file.parse().unwrap()), plain);

    for damaged in [b"short".to_vec(), lump_file(0, b"{ {"), lump_file(0, b"{}")[..21].to_vec()] {
        fs::write(folder.path().join("yard_l_2.lmp"), damaged).unwrap();
        assert!(MapFile::read(&path).unwrap().parse().unwrap_err().path.ends_with("yard_l_2.lmp"));
    }
}

#[test]
fn an_error_says_what_kind_of_file_was_given() {
    let cases: [(&[u8], &str); 7] = [
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\x1e\0\0\0rest", "GoldSrc"),
        (b"\x1d\0\0\0rest", "Quake map"),
        (b"IBSP\x2e\0\0\0", "Quake III"),
        (b"VBSP\x11\0\0\0", "version 17"),
        (b"<!DOCTYPE html>", "web page"),
        (b"", "empty"),
    ];
    for (bytes, name) in cases {
        let message = parse(bytes.to_vec()).unwrap_err().to_string();
        assert!(message.starts_with("test.bsp: ") && message.contains(name), "{message}");
    }
}

#[test]
fn a_map_cut_anywhere_says_so() {
    let bsp = courtyard().to_bsp().unwrap();
    for length in (4..bsp.len() - 4).step_by(97) {
        assert!(
            matches!(parse(bsp[..length].to_vec()).unwrap_err().problem, MapProblem::CutShort { .. }),
            "{length}"
        );
    }
}

#[test]
fn a_looping_tree_and_a_plane_that_is_not_a_number_are_errors() {
    for (lump, field, value, expected) in
        [(5, 4, 0u32.to_le_bytes(), "loops"), (1, 0, f32::NAN.to_le_bytes(), "plane 0")]
    {
        let mut bsp = courtyard().to_bsp().unwrap();
        let at = lump_offset(&bsp, lump) + field;
        bsp[at..at + 4].copy_from_slice(&value);
        let message = parse(bsp).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_displacements_table_of_neighbours_may_hold_anything() {
    let clean = courtyard().to_bsp().unwrap();
    let mut bsp = clean.clone();
    let at = lump_offset(&bsp, 26);
    bsp[at + 48..at + 136].fill(0x77);
    assert_eq!(parse(bsp).unwrap().terrain, parse(clean).unwrap().terrain);
}

#[test]
fn a_lump_that_claims_to_unpack_to_gigabytes_is_refused() {
    let mut bsp =
        courtyard().layout(BspLayout { compressed: true, ..BspLayout::default() }).to_bsp().unwrap();
    let at = lump_offset(&bsp, 1) + 4;
    bsp[at..at + 4].copy_from_slice(&u32::MAX.to_le_bytes());
    assert!(matches!(parse(bsp).unwrap_err().problem, MapProblem::TooLarge { .. }));
}

#[test]
fn random_damage_gives_a_map_or_an_error() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for compressed in [false, true] {
        let original = courtyard().layout(BspLayout { compressed, ..BspLayout::default() }).to_bsp().unwrap();
        for _ in 0..500 {
            let mut bsp = original.clone();
            let at = rng.usize(..bsp.len() / 4) * 4;
            let word = [u32::MAX, 0x7fff_ffff, 0x8000_0000, 0, rng.u32(..)][rng.usize(..5)];
            bsp[at..at + 4].copy_from_slice(&word.to_le_bytes());
            refused += usize::from(parse(bsp).is_err());
        }
    }
    assert!((100..900).contains(&refused), "{refused}");
}

#[test]
fn a_nan_or_huge_coordinate_and_a_model_outside_the_game_are_errors() {
    let error_of = |scene: waysmith_map::testing::Scene| {
        parse(scene.to_bsp().unwrap()).map(|_| ()).map_err(|it| it.to_string())
    };
    for origin in ["0 NaN 0", "1e30 0 0", "0 0 -inf", "70000 0 0"] {
        let mut map = courtyard().to_map().unwrap();
        map.entities.push(waysmith_map::Entity::new("light").with("origin", origin));
        let message = parse(write_bsp(&map).unwrap()).unwrap_err().to_string();
        assert!(message.contains("a light, has a coordinate that is not a number within 65536"), "{message}");
    }
    assert!(
        error_of(courtyard().prop("models/a.mdl", [0, 1 << 30, 0], 0.0))
            .unwrap_err()
            .contains("models/a.mdl")
    );
    for model in ["../a.mdl", "models\\..\\..\\a.mdl", "C:/a.mdl"] {
        assert!(
            error_of(courtyard().prop(model, [0; 3], 0.0)).unwrap_err().contains("out of the game's folder")
        );
    }
    assert_eq!(error_of(courtyard().prop("models/../models/a.mdl", [0; 3], 0.0)), Ok(()));
}
