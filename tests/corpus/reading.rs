//! The project's reader against another, and against files that are no Source maps.

use std::fs;

use glam::Vec3;
use waysmith_map::{MapFile, MapProblem};

use crate::support::{foreign_maps, source_maps};

#[test]
#[ignore = "needs the corpus"]
fn models_props_and_terrain_agree_with_vbsp() {
    let mut compared = 0;
    for path in source_maps() {
        // It refuses some real maps, and is trusted only with the parts compared here.
        let Ok(theirs) = vbsp::Bsp::read(&fs::read(&path).unwrap()) else { continue };
        let ours = MapFile::read(&path).unwrap().parse().unwrap();
        assert_eq!(ours.models.len(), theirs.models.len(), "{path:?}");

        let solid = theirs.static_props().filter(|prop| matches!(prop.solid as u8, 2 | 6));
        let their_props: Vec<Vec3> =
            solid.map(|prop| Vec3::new(prop.origin.x, prop.origin.y, prop.origin.z)).collect();
        assert_eq!(
            ours.props.iter().map(|prop| prop.placement.origin).collect::<Vec<_>>(),
            their_props,
            "{path:?}"
        );

        assert_eq!(ours.terrain.len(), theirs.displacements.len(), "{path:?}");
        for (index, terrain) in ours.terrain.iter().enumerate() {
            let vertices = theirs.displacement(index).unwrap().displaced_vertices().collect::<Vec<_>>();
            for (vertex, (offset, at)) in terrain.offsets.iter().zip(vertices).enumerate() {
                let distance = (terrain.base_point(vertex) + *offset).distance(Vec3::new(at.x, at.y, at.z));
                assert!(distance < 0.05, "{path:?}: displacement {index}, vertex {vertex}");
            }
        }
        compared += 1;
    }
    assert!(compared >= 25, "{compared}");
}

#[test]
#[ignore = "needs the corpus"]
fn other_engines_maps_are_named() {
    for path in foreign_maps() {
        let problem = MapFile::read(&path).unwrap().parse().unwrap_err().problem;
        let is_named = matches!(&problem, MapProblem::NotASourceMap(kind) if kind.contains("GoldSrc") || kind.contains("Quake"));
        assert!(is_named || matches!(problem, MapProblem::LfsPointer), "{path:?}: {problem}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn half_a_real_map_is_cut_short() {
    for path in source_maps().into_iter().filter(|path| path.extension().unwrap() == "bsp") {
        let bytes = fs::read(&path).unwrap();
        let problem =
            MapFile::from_bytes(&path, bytes[..bytes.len() / 2].to_vec()).parse().unwrap_err().problem;
        assert!(matches!(problem, MapProblem::CutShort { .. }), "{path:?}: {problem}");
    }
}
