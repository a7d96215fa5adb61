//! Checks a scene, and the parts that scenes share.

use std::path::Path;

use glam::{IVec3, Vec3, vec3};
use waysmith_check::{
    AssumptionKind, CheckRequest, Finding, MapReport, SearchBudget, Severity, Verdict, WhyAnswer,
};
use waysmith_game::Profile;
use waysmith_level::MapConfig;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity, GameFiles, Map, MapFile, Placement, PropModels, SavedHulls};
use waysmith_navgen::GenerateInput;
use waysmith_physics::props_needed;

/// Far more than any test takes, so that none depends on the clock.
pub const AMPLE: SearchBudget = SearchBudget { time: None, work: None, bytes: 1 << 30 };
const POSES: [(f32, Vec3); 3] =
    [(0.0, Vec3::ZERO), (0.0, vec3(7.0, 13.0, 5.0)), (90.0, vec3(-1001.0, 333.0, -77.0))];

pub fn with_input<T>(map: &Map, config: &str, job: impl FnOnce(GenerateInput) -> T) -> T {
    let config = &MapConfig::from_toml(config).unwrap();
    let profile = &Profile::named(config.game.as_ref().map_or("hl2", |game| game.get_ref())).unwrap();
    let models = &PropModels::load(
        &props_needed(map, profile),
        &map.pakfile,
        &GameFiles::default(),
        &SavedHulls::default(),
    );
    job(GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, config })
}

pub fn check_map(map: &Map, config: &str, budget: SearchBudget) -> Checked {
    with_input(map, config, |input| check_input(input, budget))
}

pub fn check_input(input: GenerateInput, budget: SearchBudget) -> Checked {
    let request = CheckRequest {
        input,
        inventory: None,
        baseline: None,
        budget,
        ignore_missing_models: false,
        looks_for_skips: false,
        visit: None,
    };
    Checked(waysmith_check::check(request, &mut |_| {}).unwrap())
}

pub fn check_ignoring_missing_models(scene: &Scene) -> Checked {
    let check = |input: GenerateInput| {
        let request = CheckRequest {
            looks_for_skips: false,
            input,
            inventory: None,
            baseline: None,
            budget: AMPLE,
            ignore_missing_models: true,
            visit: None,
        };
        waysmith_check::check(request, &mut |_| {})
    };
    Checked(with_input(&stored(scene), "", check).unwrap())
}

pub fn stored(scene: &Scene) -> Map {
    MapFile::from_bytes(Path::new("scene.bsp"), scene.to_bsp().unwrap()).parse().unwrap()
}

/// In Half-Life 2, unless the MAP.toml names a game.
pub fn check_with(scene: &Scene, config: &str) -> Checked {
    check_map(&stored(scene), config, AMPLE)
}

pub fn check(scene: &Scene) -> Checked {
    check_with(scene, "")
}

pub fn why(scene: &Scene, place: &str) -> WhyAnswer {
    with_input(&stored(scene), "", |input| waysmith_check::why(input, &place.parse().unwrap(), AMPLE))
        .unwrap()
        .unwrap()
}

/// Shifted and turned, with the findings' positions turned back.
pub fn in_every_pose(scene: &Scene, config: &str, test: impl Fn(&Checked)) {
    for (yaw, shift) in POSES {
        let mut checked = check_with(&scene.clone().moved(yaw, shift), config);
        let back = Placement::rotation(vec3(0.0, -yaw, 0.0));
        checked
            .0
            .findings
            .iter_mut()
            .for_each(|finding| finding.position = back * (finding.position - shift));
        test(&checked);
    }
}

pub struct Checked(pub MapReport);

impl Checked {
    /// The verdict, and the codes of all errors and warnings in order, each warning's after a `?`.
    #[track_caller]
    pub fn is(&self, verdict: Verdict, codes: &[&str]) -> &Self {
        let counted = self.0.findings.iter().filter(|finding| finding.severity > Severity::Note);
        let found = Vec::from_iter(counted.map(|it| {
            format!("{}{}", if it.severity == Severity::Error { "" } else { "?" }, it.code.code())
        }));
        assert!(self.0.verdict == verdict && found == codes, "not {verdict:?} {codes:?}:\n{self}");
        self
    }

    #[track_caller]
    pub fn passes(&self) -> &Self {
        self.is(Verdict::Solvable, &[])
    }

    #[track_caller]
    pub fn is_blocked(&self, words: &str) -> &Self {
        self.is(Verdict::Unsolvable, &["goal-unreachable"]).says(words)
    }

    pub fn first(&self) -> &Finding {
        &self.0.findings[0]
    }

    /// Asserts that the first message has these words.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.first().message.contains(words), "no {words:?} in:\n{self}");
        self
    }

    #[track_caller]
    pub fn is_near(&self, place: [i32; 3], reach: f32) -> &Self {
        assert!(
            self.first().position.distance(IVec3::from(place).as_vec3()) <= reach,
            "not at {place:?}:\n{self}"
        );
        self
    }

    /// Asserts the kinds of all its assumptions, in order.
    #[track_caller]
    pub fn assumes(&self, kinds: &[AssumptionKind]) -> &Self {
        assert!(self.0.assumptions.iter().map(|it| &it.kind).eq(kinds), "not {kinds:?}:\n{self}");
        self
    }

    pub fn steps(&self) -> &[String] {
        &self.0.solution.as_ref().unwrap().plan
    }
}

impl std::fmt::Display for Checked {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&waysmith_check::formats::human(&self.0, false))
    }
}

pub const SPAWN: [i32; 3] = [64, 128, 1];
pub const DOORWAY: Bounds = cuboid([384, 96, 0], [400, 160, 112]);

/// A sealed room with a spawn near one end, on a floor that is 640 thick.
pub fn hall(length: i32, width: i32) -> Scene {
    let shell = Scene::default().room(cuboid([0, 0, -640], [length, width, 448]));
    shell.block(cuboid([0, 0, -640], [length, width, 0])).point("info_player_start", SPAWN)
}

pub fn with_exit(scene: Scene, [x, y, z]: [i32; 3]) -> Scene {
    with_exit_in(scene, exit(), cuboid([x - 24, y - 24, z], [x + 24, y + 24, z + 72]))
}

pub fn exit() -> Entity {
    named("trigger_changelevel", "exit").with("map", "next").with("landmark", "seam")
}

/// Adds an exit, and its landmark in the middle of it.
pub fn with_exit_in(scene: Scene, exit: Entity, bounds: Bounds) -> Scene {
    let landmark = named("info_landmark", exit.text("landmark"));
    scene.entity(landmark, bounds.centre().as_ivec3().to_array()).brush_entity(exit, bounds)
}

/// Two rooms with a wall from 384 to 400 between them, and an exit in the second.
pub fn walled() -> Scene {
    with_exit(hall(784, 384).block(cuboid([384, 0, 0], [400, 384, 448])), [720, 128, 0])
}

pub fn with_door(door: Entity) -> Scene {
    walled().carve(DOORWAY).brush_entity(door, DOORWAY)
}

/// It slides up, and stays there.
pub fn door(name: &str) -> Entity {
    Entity::new("func_door").with("targetname", name).with("movedir", "-90 0 0").with("wait", -1)
}

pub fn named(class: &str, name: &str) -> Entity {
    Entity::new(class).with("targetname", name)
}

pub fn button(name: &str, output: &str) -> Entity {
    named("func_button", name).with("spawnflags", 1025).with("OnPressed", format!("{output},,0,-1"))
}

/// A place for a button on the wall at y = 0.
pub fn panel(x: i32) -> Bounds {
    cuboid([x, 0, 48], [x + 16, 2, 64])
}

pub fn hurt() -> Entity {
    Entity::new("trigger_hurt").with("damage", 1000)
}

pub fn crate_at(scene: Scene, name: &str, [x, y]: [i32; 2]) -> Scene {
    scene
        .entity(named("prop_physics", name).with("model", "models/props_junk/wood_crate001a.mdl"), [x, y, 21])
}
