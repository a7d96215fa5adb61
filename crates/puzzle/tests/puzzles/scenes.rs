//! Small scenes, one for each kind of entity I/O, with the outcome that each must have. The tests of the bots
//! include this file.

use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism};

use crate::levels::level_of;

pub const LEAF: Bounds = cuboid([388, 96, 0], [396, 160, 112]);
const PLATFORM: Bounds = cuboid([384, 128, -8], [512, 256, 0]);
const PLATE: Bounds = cuboid([100, 280, 0], [164, 344, 8]);

fn goal_at(scene: Scene, at: [i32; 3]) -> Scene {
    scene.entity(Entity::new("info_target").with("targetname", "end"), at)
}

/// A hall from `west` on, with a wall across it that has one opening. The goal is behind that.
pub fn rooms_from(west: i32) -> Scene {
    let hall = Scene::default()
        .room(cuboid([west, 0, 0], [1100, 384, 256]))
        .point("info_player_start", [64, 128, 1]);
    goal_at(
        hall.block(cuboid([384, 0, 0], [400, 384, 256])).carve(cuboid([384, 96, 0], [400, 160, 112])),
        [1000, 128, 8],
    )
}

pub fn door(name: &str) -> Entity {
    Entity::new("func_door").with("targetname", name).with("movedir", "-90 0 0").with("wait", -1)
}

fn rooms_with_gate() -> Scene {
    rooms_from(0).brush_entity(door("gate").with("spawnflags", 32), LEAF)
}

pub fn button_with(outputs: &[&str]) -> Entity {
    outputs.iter().fold(Entity::new("func_button").with("spawnflags", 1025), |entity, output| {
        entity.with("OnPressed", output)
    })
}

pub fn on_wall(x: i32) -> Bounds {
    cuboid([x, 0, 48], [x + 16, 4, 64])
}

fn trigger(class: &str, flags: u32, outputs: &[(&str, &str)]) -> Entity {
    outputs.iter().fold(Entity::new(class).with("spawnflags", flags), |entity, (output, value)| {
        entity.with(output, value)
    })
}

fn plate(flags: u32) -> Entity {
    trigger(
        "trigger_multiple",
        flags,
        &[("OnStartTouch", "gate,Open,,0,-1"), ("OnEndTouch", "gate,Close,,0,-1")],
    )
}

fn with_box(scene: Scene) -> Scene {
    scene.brush_entity(Entity::new("func_physbox").with("material", 1), cuboid([260, 280, 0], [300, 320, 40]))
}

fn logic(scene: Scene, class: &str, name: &str, pairs: &[(&str, &str)]) -> Scene {
    let entity = pairs
        .iter()
        .fold(Entity::new(class).with("targetname", name), |entity, (key, value)| entity.with(key, value));
    scene.entity(entity, [32, 32, 32])
}

fn shaft() -> Scene {
    let hall =
        Scene::default().room(cuboid([0, 0, -64], [896, 384, 448])).block(cuboid([0, 0, -64], [896, 384, 0]));
    let hall = hall.point("info_player_start", [64, 128, 1]).block(cuboid([512, 0, 0], [896, 384, 256]));
    goal_at(hall.carve(PLATFORM), [800, 192, 264])
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SceneOutcome {
    /// The verbs of the shortest plan.
    Plan(&'static str),
    /// The verbs of the shortest plan, and those of the shortest trap.
    Trap(&'static str, &'static str),
    Unsolvable,
    Undecided,
}

pub struct SceneCase {
    pub name: &'static str,
    pub scene: Scene,
    pub game: &'static str,
    pub players: usize,
    pub outcome: SceneOutcome,
    pub is_in_bots_domain: bool,
}

impl SceneCase {
    fn new(name: &'static str, scene: Scene, outcome: SceneOutcome) -> Self {
        Self { name, scene, game: "hl2", players: 1, outcome, is_in_bots_domain: false }
    }

    fn in_bots_domain(self) -> Self {
        Self { is_in_bots_domain: true, ..self }
    }

    /// The pessimistic and the optimistic puzzle of this scene, or of a moved copy of it.
    pub fn extract(&self, scene: &Scene) -> [LevelPuzzle; 2] {
        let level = level_of(scene, self.game, "goal = 'end'");
        [Optimism::Pessimistic, Optimism::Optimistic].map(|optimism| {
            LevelPuzzle::of(
                &level,
                ExtractOptions { players: Some(self.players), optimism, ..ExtractOptions::default() },
            )
            .unwrap()
        })
    }
}

use SceneOutcome::{Plan, Trap, Undecided, Unsolvable};

pub fn buttons() -> Vec<SceneCase> {
    let relayed = logic(rooms_with_gate(), "logic_relay", "r", &[("OnTrigger", "gate,Toggle,,0.5,-1")]);
    let relayed = relayed
        .brush_entity(button_with(&["r,Trigger,,0,-1"]), on_wall(20))
        .brush_entity(button_with(&[]), on_wall(340));
    let locked = || rooms_from(0).brush_entity(door("gate").with("spawnflags", 256 + 2048), LEAF);
    let counted = |max: &str, wait: i32| {
        let scene =
            logic(rooms_with_gate(), "math_counter", "sum", &[("max", max), ("OnHitMax", "gate,Open,,0,-1")]);
        [20, 200].into_iter().fold(scene, |scene, x| {
            scene.brush_entity(button_with(&["sum,Add,1,0,-1"]).with("wait", wait), on_wall(x))
        })
    };
    let shot = || {
        rooms_with_gate().brush_entity(
            button_with(&["gate,Toggle,,0,-1"]).with("spawnflags", 513),
            cuboid([200, 0, 200], [232, 4, 232]),
        )
    };
    let boards = || rooms_from(0).brush_entity(Entity::new("func_breakable").with("health", 10), LEAF);
    let scripted = logic(rooms_with_gate(), "logic_case", "dice", &[("OnCase01", "gate,Open,,0,-1")]);
    vec![
        SceneCase::new("an open doorway", rooms_from(0), Plan("")).in_bots_domain(),
        SceneCase::new(
            "a door opened by hand",
            rooms_from(0).brush_entity(door("gate").with("spawnflags", 256), LEAF),
            Plan(""),
        )
        .in_bots_domain(),
        SceneCase::new("wired door", relayed, Plan("presses goes")).in_bots_domain(),
        SceneCase::new(
            "button behind its door",
            rooms_with_gate().brush_entity(button_with(&["gate,Toggle,,0,-1"]), on_wall(700)),
            Unsolvable,
        )
        .in_bots_domain(),
        SceneCase::new(
            "open only",
            rooms_with_gate().brush_entity(button_with(&["gate,Open,,0,-1"]), on_wall(20)),
            Plan("presses goes"),
        ),
        SceneCase::new(
            "locked door",
            locked().brush_entity(button_with(&["gate,Unlock,,0,-1"]), on_wall(20)),
            Plan("presses uses goes"),
        ),
        SceneCase::new("never unlocked", locked(), Unsolvable).in_bots_domain(),
        SceneCase::new("a counter of three", counted("3", 1), Plan("presses presses presses goes")),
        SceneCase::new("two buttons that work once", counted("2", -1), Plan("presses presses goes")),
        SceneCase::new("too few that work once", counted("3", -1), Unsolvable),
        SceneCase::new(
            "shot with a gun that lies about",
            shot().point("weapon_pistol", [64, 300, 8]),
            Plan("takes shoots goes"),
        )
        .in_bots_domain(),
        SceneCase::new("shot with nothing", shot().point("weapon_crowbar", [64, 300, 8]), Unsolvable)
            .in_bots_domain(),
        SceneCase {
            game: "hl2dm",
            ..SceneCase::new("shot with what players have", shot(), Plan("shoots goes")).in_bots_domain()
        },
        SceneCase::new("boards and bare hands", boards(), Unsolvable),
        SceneCase::new(
            "boards and a crowbar",
            boards().point("weapon_crowbar", [64, 300, 8]),
            Plan("takes breaks goes"),
        ),
        SceneCase {
            game: "hl2dm",
            ..SceneCase::new("boards and armed players", boards(), Plan("")).in_bots_domain()
        },
        SceneCase::new(
            "a random pick",
            scripted.brush_entity(button_with(&["dice,PickRandom,,0,-1"]), on_wall(20)),
            Undecided,
        )
        .in_bots_domain(),
    ]
}

pub fn timers() -> Vec<SceneCase> {
    let timed = |wait: f32, x: i32| {
        let gate = door("gate").with("wait", wait).with("speed", 400);
        rooms_from(-2000).brush_entity(gate, LEAF).brush_entity(button_with(&["gate,Open,,0,-1"]), on_wall(x))
    };
    let both_sides = timed(2.0, -1900).brush_entity(button_with(&["gate,Open,,0,-1"]), on_wall(440));
    let ticking = logic(
        rooms_with_gate(),
        "logic_timer",
        "clock",
        &[("RefireTime", "5"), ("OnTimer", "gate,Toggle,,0,-1")],
    );
    let late = logic(rooms_with_gate(), "logic_auto", "intro", &[("OnMapSpawn", "gate,Open,,20,-1")]);
    vec![
        SceneCase::new("a timed door in time", timed(4.0, -400), Plan("presses runs")),
        SceneCase::new("a timed door out of time", timed(2.0, -1900), Unsolvable).in_bots_domain(),
        SceneCase::new("a timed door for the very fast", timed(6.5, -1900), Undecided).in_bots_domain(),
        SceneCase {
            players: 2,
            ..SceneCase::new(
                "a timed door held for each other",
                both_sides,
                Plan("presses runs presses runs"),
            )
        },
        SceneCase {
            players: 2,
            ..SceneCase::new("a timed door for two at once", timed(4.0, -400), Plan("presses runs runs"))
        },
        SceneCase::new("a door on a timer", ticking, Plan("")).in_bots_domain(),
        SceneCase::new("a door that opens after a while", late, Plan("")).in_bots_domain(),
    ]
}

pub fn triggers() -> Vec<SceneCase> {
    let shuts = trigger("trigger_once", 1, &[("OnTrigger", "gate,Close,,0,-1")]);
    let shuts = rooms_from(0)
        .brush_entity(door("gate").with("spawnpos", 1), LEAF)
        .trigger(shuts, cuboid([600, 0, 0], [616, 384, 256]));
    let shuts =
        shuts.block(cuboid([800, 0, 0], [816, 384, 256])).carve(cuboid([800, 96, 0], [816, 160, 112]));
    let shuts = shuts
        .brush_entity(door("exit"), cuboid([804, 96, 0], [812, 160, 112]))
        .brush_entity(button_with(&["exit,Open,,0,-1"]), on_wall(20));
    let with_gate_at = |speed: i32| rooms_from(0).brush_entity(door("gate").with("speed", speed), LEAF);
    let around = cuboid([320, 64, 0], [464, 192, 112]);
    let waiting = rooms_from(0).brush_entity(door("gate").with("wait", 4), LEAF);
    let opens = |class| trigger(class, 1, &[("OnTrigger", "gate,Open,,0,-1")]);
    let opened = rooms_with_gate()
        .trigger(plate(1), PLATE)
        .brush_entity(button_with(&["gate,Open,,0,-1"]), on_wall(700));
    let pit = Scene::default()
        .room(cuboid([0, 0, -128], [1100, 384, 256]))
        .block(cuboid([0, 0, -128], [1100, 384, 0]));
    let pit = goal_at(pit.point("info_player_start", [64, 128, 1]), [1000, 128, 8])
        .block(cuboid([800, 0, 0], [816, 384, 256]));
    let pit = pit
        .carve(cuboid([800, 96, 0], [816, 160, 112]))
        .brush_entity(door("gate").with("spawnflags", 32), cuboid([804, 96, 0], [812, 160, 112]));
    let pit = pit
        .carve(cuboid([400, 200, -112], [560, 384, 0]))
        .brush_entity(button_with(&["gate,Toggle,,0,-1"]), on_wall(20));
    vec![
        SceneCase::new("door shuts behind", shuts, Trap("presses goes goes goes", "goes goes")),
        SceneCase::new(
            "a trigger to step in",
            rooms_with_gate().trigger(opens("trigger_once"), PLATE),
            Plan("sets goes"),
        ),
        SceneCase::new(
            "a door that opens for whoever comes",
            rooms_with_gate().trigger(plate(1), around),
            Plan("goes goes goes"),
        ),
        SceneCase::new(
            "a trigger and a door that closes again",
            waiting.trigger(opens("trigger_multiple"), around),
            Plan("sets runs"),
        ),
        SceneCase::new(
            "a plate and a box",
            with_box(rooms_with_gate()).brush_entity(plate(8), PLATE),
            Plan("picks puts goes"),
        ),
        SceneCase::new("a plate and no box", with_gate_at(200).trigger(plate(1), PLATE), Unsolvable),
        SceneCase::new("a plate for the very fast", with_gate_at(100).trigger(plate(1), PLATE), Undecided),
        SceneCase {
            players: 2,
            ..SceneCase::new("a plate and a partner", opened, Plan("goes goes goes presses goes"))
        },
        SceneCase::new("a pit", pit, Trap("presses goes", "drops")).in_bots_domain(),
    ]
}

pub fn heights() -> Vec<SceneCase> {
    let ledge =
        Scene::default().room(cuboid([0, 0, 0], [768, 384, 448])).point("info_player_start", [64, 128, 1]);
    let ledge = with_box(goal_at(ledge.block(cuboid([512, 0, 0], [768, 384, 80])), [700, 192, 88]));
    let lift = || door("lift").with("lip", -248);
    let aboard =
        |output| (button_with(&[output]).with("parentname", "lift"), cuboid([440, 250, 40], [456, 256, 56]));
    let with = |scene: Scene, (entity, bounds): (Entity, Bounds)| scene.brush_entity(entity, bounds);
    let far = |output| (button_with(&[output]), on_wall(20));
    let toggling = || shaft().brush_entity(lift().with("spawnflags", 32), PLATFORM);
    let barrier = |team: i32| {
        let room = Entity::new("func_respawnroom").with("targetname", "home").with("TeamNum", team);
        let scene =
            rooms_from(0).entity(Entity::new("info_player_teamspawn").with("TeamNum", 2), [64, 200, 1]);
        let scene = scene
            .entity(Entity::new("info_player_teamspawn").with("TeamNum", 3), [900, 300, 1])
            .brush_entity(room, cuboid([0, 0, 0], [384, 384, 128]));
        scene.brush_entity(Entity::new("func_respawnroomvisualizer").with("respawnroomname", "home"), LEAF)
    };
    vec![
        SceneCase::new("box as a step", ledge, Plan("climbs")),
        SceneCase::new(
            "a lift with its button aboard",
            with(toggling(), aboard("lift,Toggle,,0,-1")),
            Trap("goes presses rides goes", "presses"),
        ),
        SceneCase::new(
            "a lift whose button is far off",
            with(toggling(), far("lift,Toggle,,0,-1")),
            Unsolvable,
        ),
        SceneCase::new(
            "a lift whose far button has a delay",
            with(toggling(), far("lift,Toggle,,5,-1")),
            Plan("presses runs rides goes"),
        ),
        SceneCase::new(
            "a lift that comes back",
            with(shaft().brush_entity(lift().with("wait", 3), PLATFORM), aboard("lift,Open,,0,-1")),
            Plan("presses rides"),
        ),
        SceneCase {
            game: "tf2",
            players: 2,
            ..SceneCase::new("a team's own barrier", barrier(2), Plan("goes"))
        },
        SceneCase {
            game: "tf2",
            players: 2,
            ..SceneCase::new("the other team's barrier", barrier(3), Unsolvable)
        },
    ]
}

pub fn cases() -> Vec<SceneCase> {
    [buttons(), timers(), triggers(), heights()].into_iter().flatten().collect()
}
