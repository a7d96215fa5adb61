//! Random edits of real maps change only their own surroundings, and tell what they lose.

use std::collections::BTreeMap;

use fastrand::Rng;
use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::{GameFiles, MapFile, PropModels, SavedHulls};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_physics::props_needed;
use waysmith_sim::replay;

use crate::edits_at_random::{KINDS, far_changes, lost_tags, random_edit};
use crate::support::{level_of, source_maps};

#[test]
#[ignore = "needs the corpus"]
fn random_edits_change_nothing_far_away_and_tell_what_they_lose() {
    let (mut rng, mut fitting) = (Rng::with_seed(1), BTreeMap::<&str, usize>::new());
    for path in source_maps() {
        let (before, map) = (level_of(&path), MapFile::read(&path).unwrap().parse().unwrap());
        if before.links.is_empty() {
            continue;
        }
        let profile = &Profile::named(&before.game).unwrap();
        let (game, saved) = (GameFiles::default(), SavedHulls::default());
        let models = &PropModels::load(&props_needed(&map, profile), &map.pakfile, &game, &saved);
        for kind in KINDS {
            let edit = random_edit(&mut rng, &before, kind);
            let config = &MapConfig::from_toml(&format!("edits = [{{ {edit} }}]")).unwrap();
            let input =
                GenerateInput { name: &before.map, map: &map, map_fingerprint: 0, models, profile, config };
            let after = generate(input, &mut |_| {}).unwrap();
            assert!(Level::from_json(&after.to_json()).is_ok(), "{path:?}: {edit}");
            assert_eq!(far_changes(&before, &after), [""; 0], "{path:?}: {edit}");
            let (lost, outcome) = (lost_tags(&before, &after), &after.edits[0]);
            assert!(lost.is_empty() || !outcome.lost.is_empty(), "{path:?}: {lost:?} by {edit}");
            let map_world = input.map_world().unwrap();
            assert!(after.links.iter().all(|link| replay(&map_world, &after, link)), "{path:?}: {edit}");
            *fitting.entry(kind).or_default() += usize::from(outcome.misfit.is_none());
        }
    }
    println!("\nedits that fit: {fitting:?}");
    assert!(fitting.values().all(|count| *count > 0));
}
