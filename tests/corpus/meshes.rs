//! Exported meshes beside those that the games have made.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::{Itertools, iproduct};
use waysmith_game::Profile;
use waysmith_level::MapConfig;
use waysmith_map::{Contents, MapFile, PropModels};
use waysmith_navgen::GenerateInput;
use waysmith_packs::nav::{Layout, NavArea, NavFile};
use waysmith_packs::{Pack, PackTarget, build_pack};
use waysmith_physics::{BaseStates, SightCache};

use crate::support::{graphs, level_of, name_of, pack_in, source_maps};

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
        let (ours, reference) =
            (mesh(build_pack(&level, PackTarget::Nav(Layout::Plain)).unwrap().0), mesh(reference));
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

#[test]
#[ignore = "needs the corpus"]
fn visibility_lists_have_nearly_every_pair_of_places_that_see_each_other() {
    for (path, level) in
        source_maps().into_iter().map(|map| (map.clone(), level_of(&map))).filter(|(_, it)| it.game == "tf2")
    {
        let (map, profile) =
            (&MapFile::read(&path).unwrap().parse().unwrap(), &Profile::named("tf2").unwrap());
        let input = GenerateInput {
            name: "",
            map,
            map_fingerprint: 0,
            models: &PropModels::default(),
            profile,
            config: &MapConfig::default(),
        };
        let world = input.map_world().unwrap().world().based_on(BaseStates::Clear);
        let areas = mesh(build_pack(&level, PackTarget::Nav(Layout::TeamFortress)).unwrap().0).areas;
        let (mut random, [mut seen, mut missed, mut listed]) = (fastrand::Rng::with_seed(1), [0; 3]);
        const PAIRS: u32 = 50_000;
        for _ in 0..PAIRS {
            let [(a, from), (b, to)] = [(); 2].map(|()| {
                let area = &areas[random.usize(..areas.len())];
                let [min, max] = area.corners();
                (
                    area,
                    area.nearest(min + (max - min) * Vec2::new(random.f32(), random.f32())) + Vec3::Z * 62.0,
                )
            });
            let (mut own, inherited) = a.visibility();
            let is_listed = own.contains(&b.id)
                || (inherited != 0 && areas[inherited as usize - 1].visibility().0.contains(&b.id));
            let sees = from.distance(to) < 6000.0
                && world.is_line_clear(from, to, Contents::BLOCKS_SIGHT, &mut SightCache::default());
            (seen, missed, listed) = (
                seen + u32::from(sees),
                missed + u32::from(sees && !is_listed),
                listed + u32::from(is_listed),
            );
        }
        println!(
            "\n{}: of {PAIRS} pairs, {listed} are listed and {seen} see each other, {missed} of those unlisted",
            level.map
        );
        assert!(seen > 0 && missed * 100 <= seen);
    }
}
