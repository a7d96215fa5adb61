//! Builds a scene into a `.bsp`, reads it back and generates its level, in several poses.

use std::path::Path;

use glam::{IVec3, Vec3, Vec3Swizzles, vec3};
use waysmith_game::Profile;
use waysmith_level::{Aim, Level, Link, LinkKind, MapConfig, Tag, WaypointId};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity, GameFiles, Map, MapFile, Placement, PropModels, SavedHulls};
use waysmith_navgen::{GenerateError, GenerateInput, generate};
use waysmith_physics::props_needed;
use waysmith_sim::{MapWorld, replay};

/// Yaw and shift. Between them they put every wall on, just off and half-way between lattice rows.
const POSES: [(f32, Vec3); 6] = [
    (0.0, Vec3::ZERO),
    (0.0, vec3(7.0, 13.0, 5.0)),
    (90.0, Vec3::ZERO),
    (90.0, vec3(-1001.0, 333.0, -77.0)),
    (180.0, vec3(9.0, 1.0, 3.0)),
    (270.0, vec3(12_003.0, -11_995.0, 4001.0)),
];

pub const SPAWN: [i32; 3] = [64, 128, 1];

/// A sealed room with its floor at height 0 and a spawn near one end.
pub fn hall(length: i32, width: i32) -> Scene {
    Scene::default().room(cuboid([0, 0, 0], [length, width, 448])).point("info_player_start", SPAWN)
}

/// A [`hall`] whose floor is 256 thick, so that pits can be carved out of it.
pub fn hall_with_cellar(length: i32, width: i32) -> Scene {
    let shell = Scene::default().room(cuboid([0, 0, -256], [length, width, 448]));
    shell.block(cuboid([0, 0, -256], [length, width, 0])).point("info_player_start", SPAWN)
}

pub const DOORWAY: Bounds = cuboid([384, 96, 0], [400, 160, 112]);
pub const BEYOND: [i32; 3] = [640, 128, 0];

/// The hall with a wall across it, and one opening in that.
pub fn two_rooms() -> Scene {
    hall(784, 384).block(cuboid([384, 0, 0], [400, 384, 448])).carve(DOORWAY)
}

/// A door that slides up, and stays open.
pub fn door(name: &str) -> Entity {
    Entity::new("func_door").with("targetname", name).with("movedir", "-90 0 0").with("wait", -1)
}

/// A button that does not move, and is pressed with the use key.
pub fn button(output: &str) -> Entity {
    Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", output)
}

pub fn game(id: &str) -> Profile {
    Profile::named(id).unwrap()
}

/// A scene as read back from its map file, with all else that a level is generated from.
pub struct SceneMap {
    map: Map,
    models: PropModels,
    profile: Profile,
    pub config: MapConfig,
}

impl SceneMap {
    pub fn new(scene: &Scene, profile: &Profile) -> Self {
        Self::of_file("scene.bsp", scene.to_bsp().unwrap(), profile)
    }

    pub fn of_file(name: &str, bytes: Vec<u8>, profile: &Profile) -> Self {
        let map = MapFile::from_bytes(Path::new(name), bytes).parse().unwrap();
        let (game, saved) = (GameFiles::default(), SavedHulls::default());
        let models = PropModels::load(&props_needed(&map, profile), &map.pakfile, &game, &saved);
        Self { map, models, profile: profile.clone(), config: MapConfig::default() }
    }

    fn input(&self) -> GenerateInput<'_> {
        let Self { map, models, profile, config } = self;
        GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, config }
    }

    pub fn generate(&self) -> Result<Level, GenerateError> {
        generate(self.input(), &mut |_| {})
    }

    pub fn map_world(&self) -> MapWorld<'_> {
        self.input().map_world().unwrap()
    }
}

pub fn try_generate(scene: &Scene, profile: &Profile) -> Result<Level, GenerateError> {
    SceneMap::new(scene, profile).generate()
}

/// Runs the check on the scene's level in each pose, turned back into the scene's own coordinates.
/// Every link is replayed first.
pub fn in_every_pose(scene: &Scene, profile: &Profile, check: impl Fn(&GeneratedLevel)) {
    for (yaw, shift) in POSES {
        println!("{} turned by {yaw} and shifted by {shift}", profile.id);
        let built = SceneMap::new(&scene.clone().moved(yaw, shift), profile);
        let mut level = built.generate().unwrap();
        let map_world = built.map_world();
        assert_eq!(Level::from_json(&level.to_json()).as_ref().ok(), Some(&level));
        for link in &level.links {
            let (from, to) = level.ends(link);
            assert!(replay(&map_world, &level, link), "{link:?} from {from} to {to}");
            let is_vertical = matches!(link.kind, LinkKind::Ladder | LinkKind::Swim | LinkKind::Lift);
            assert!(
                is_vertical || from.xy().distance(to.xy()) > 12.25,
                "{link:?} is too short for a bot: {from} to {to}"
            );
        }
        let back = Placement::rotation(vec3(0.0, -yaw, 0.0));
        for waypoint in &mut level.waypoints {
            waypoint.position = back * (waypoint.position - shift);
        }
        check(&GeneratedLevel { level, yaw });
    }
}

/// A level with its waypoints in the coordinates of the scene, whatever pose it was generated in.
pub struct GeneratedLevel {
    pub level: Level,
    yaw: f32,
}

impl GeneratedLevel {
    /// Wraps the level of a scene that was not moved.
    pub fn in_scene_coordinates(level: Level) -> Self {
        Self { level, yaw: 0.0 }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.level.waypoints.iter().map(|waypoint| waypoint.position)
    }

    /// The nearest waypoint that stands at about the height of a place.
    pub fn at(&self, place: [i32; 3]) -> Option<WaypointId> {
        let place = IVec3::from(place).as_vec3();
        let near = self
            .positions()
            .zip(0..)
            .filter(|(at, _)| (at.z - place.z).abs() < 12.0 && at.xy().distance(place.xy()) < 128.0);
        near.min_by(|a, b| a.0.distance(place).total_cmp(&b.0.distance(place))).map(|(_, id)| WaypointId(id))
    }

    /// Whether links of these kinds lead from one place to the other.
    pub fn has_route_by(&self, from: [i32; 3], to: [i32; 3], kinds: &[LinkKind]) -> bool {
        self.has_route_where(from, to, |link| kinds.contains(&link.kind))
    }

    pub fn has_route(&self, from: [i32; 3], to: [i32; 3]) -> bool {
        self.has_route_where(from, to, |_| true)
    }

    pub fn has_route_where(&self, from: [i32; 3], to: [i32; 3], is_allowed: impl Fn(&Link) -> bool) -> bool {
        let mut reached = Vec::from_iter(self.at(from));
        let mut next = 0;
        while let Some(id) = reached.get(next).copied() {
            let onward = self.level.links.iter().filter(|link| link.from == id && is_allowed(link));
            let new: Vec<WaypointId> =
                onward.map(|link| link.to).filter(|to| !reached.contains(to)).collect();
            reached.extend(new);
            next += 1;
        }
        self.at(to).is_some_and(|goal| reached.contains(&goal))
    }

    pub fn links_of(&self, kind: LinkKind) -> Vec<&Link> {
        self.level.links.iter().filter(|link| link.kind == kind).collect()
    }

    /// The links whose straight line passes through a box.
    pub fn links_through(&self, space: Bounds) -> Vec<&Link> {
        let passes = |link: &&Link| {
            let (from, to) = self.level.ends(link);
            (0..=256).any(|step| space.touches(&Bounds::around([from.lerp(to, step as f32 / 256.0)])))
        };
        self.level.links.iter().filter(passes).collect()
    }

    /// The positions of the waypoints that have a wanted tag.
    pub fn tagged(&self, is_wanted: impl Fn(&Tag) -> bool) -> Vec<Vec3> {
        let tagged = self.level.waypoints.iter().filter(|waypoint| waypoint.tags.iter().any(&is_wanted));
        tagged.map(|waypoint| waypoint.position).collect()
    }

    /// Whether a player who stands at a place and takes this aim looks at a box.
    pub fn looks_at(&self, feet: Vec3, Aim([pitch, yaw]): Aim, target: Bounds) -> bool {
        let (eye, direction) = (feet + Vec3::Z * 64.0, Aim([pitch, yaw - self.yaw]).direction());
        (0..8192).any(|step| {
            target.grown(Vec3::splat(0.3)).touches(&Bounds::around([eye + direction * step as f32 / 2.0]))
        })
    }

    pub fn area_at(&self, place: [i32; 3]) -> &str {
        &self.level.areas[self.level.waypoint(self.at(place).unwrap()).area as usize].name
    }

    pub fn has_waypoint_in(&self, space: Bounds) -> bool {
        self.positions().any(|at| space.touches(&Bounds::around([at])))
    }
}
