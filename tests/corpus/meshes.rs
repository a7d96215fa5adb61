//! Exported meshes beside those that the games have made.

use std::collections::HashMap;
use std::process::Command;

use glam::{Vec2, Vec3Swizzles};
use itertools::{Itertools, iproduct};
use waysmith_packs::nav::{Layout, NavArea, NavFile};
use waysmith_packs::{Pack, PackTarget, build_pack};

use crate::support::{graphs, level_of, name_of, pack_in, scratch, succeed};

const SAMPLE_SPACING: f32 = 12.0;
/// In height. There is no leeway in plan.
const TOLERANCE: f32 = 24.0;

fn mesh(pack: Pack) -> NavFile {
    let Pack::Nav(nav) = pack else { panic!() };
    nav
}

/// The share of the reference's floor.
fn coverage(ours: &NavFile, reference: &NavFile) -> f64 {
    let (mut all, mut covered) = (0.0, 0.0);
    for area in &reference.areas {
        let [min, max] = area.corners();
        let near = ours
            .areas
            .iter()
            .filter(|it| it.corners()[0].cmple(max).all() && it.corners()[1].cmpge(min).all())
            .collect_vec();
        let counts = ((max - min) / SAMPLE_SPACING).round().max(Vec2::ONE);
        let cell = (max - min) / counts;
        for (x, y) in iproduct!(0..counts.x as u32, 0..counts.y as u32) {
            let point = area.nearest(min + cell * (Vec2::new(x as f32, y as f32) + 0.5));
            let has_it = |own: &&NavArea| {
                own.nearest(point.xy()).xy() == point.xy()
                    && (own.nearest(point.xy()).z - point.z).abs() <= TOLERANCE
            };
            all += f64::from(cell.element_product());
            covered += if near.iter().any(has_it) { f64::from(cell.element_product()) } else { 0.0 };
        }
    }
    covered / all
}

#[test]
#[ignore = "needs the corpus"]
fn a_mesh_covers_95_percent_of_the_games_own_with_at_most_twice_its_areas() {
    println!("\n| Reference | Its areas | Ours | Floor covered |");
    for (graph, map) in graphs(&["nav"]) {
        let (level, reference) = (level_of(&map), pack_in(&graph));
        let is_packed_too =
            || std::fs::read(&map).unwrap().windows(64).contains(&&reference.to_bytes()[..64]);
        if reference.map_mismatch("", level.map_size).is_some() && !is_packed_too() {
            continue;
        }
        // Such a mesh also has the roofs and yards that only the infected get to.
        let least = if reference.target() == PackTarget::Nav(Layout::Left4Dead) { 0.5 } else { 0.95 };
        let (ours, reference) = (
            mesh(build_pack(&level, PackTarget::Nav(Layout::Plain), &Default::default()).unwrap().pack),
            mesh(reference),
        );
        let share = coverage(&ours, &reference);
        println!(
            "| {} | {} | {} | {:.1}% |",
            name_of(&graph),
            reference.areas.len(),
            ours.areas.len(),
            100.0 * share
        );
        assert!(share >= least && ours.areas.len() <= 2 * reference.areas.len());
    }
}

/// The percentages of all pairs of areas that are listed as visible at all, and as completely visible.
fn visible_shares(nav: &NavFile) -> [f64; 2] {
    let by_id: HashMap<u32, &NavArea> = nav.areas.iter().map(|area| (area.id, area)).collect();
    let flags = nav.areas.iter().flat_map(|area| {
        let inherited = by_id.get(&area.inherits_visibility_from).into_iter().flat_map(|it| &it.visible.0);
        inherited.chain(&area.visible.0).copied().collect::<HashMap<u32, u8>>().into_values()
    });
    let flags = flags.collect_vec();
    [3, 2].map(|mask| {
        100.0 * flags.iter().filter(|it| *it & mask != 0).count() as f64 / nav.areas.len().pow(2) as f64
    })
}

#[test]
#[ignore = "needs the corpus"]
fn visibility_is_within_ten_points_of_that_of_team_fortress_s_own_analysis() {
    let mut compared = 0;
    for (graph, map) in graphs(&["nav"]) {
        let reference = pack_in(&graph);
        if reference.target() != PackTarget::Nav(Layout::TeamFortress) {
            continue;
        }
        let file = scratch("visibility").join("ours.nav");
        succeed(
            Command::new(env!("CARGO_BIN_EXE_pack-export")).arg(map).args(["--to", "nav", "-o"]).arg(&file),
        );
        let [theirs, ours] = [reference, pack_in(&file)].map(|pack| visible_shares(&mesh(pack)));
        println!(
            "\n{}: visible, and completely: {theirs:.1?} in the reference, {ours:.1?} in ours",
            name_of(&graph)
        );
        assert!((0..2).all(|index| (theirs[index] - ours[index]).abs() <= 10.0));
        compared += 1;
    }
    assert!(compared > 0);
}
