//! Generated mazes, each broken in one way. The referee picks the door or wall that the goal depends on.

use fastrand::Rng;
use glam::{Vec3, vec3};
use rayon::prelude::*;
use waysmith_check::{Rule, Verdict};
use waysmith_level::{MapConfig, Place};
use waysmith_map::testing::Scene;
use waysmith_map::{Bounds, Contents, Entity, Map};
use waysmith_mapgen::Spec;

use crate::mazes::{built, random_spec};
use crate::referee::{self, room_of};
use crate::support::{AMPLE, check_map, hurt, named};

/// `WAYSMITH_MAZES` asks for another number.
pub fn cases(usual: u64) -> u64 {
    std::env::var("WAYSMITH_MAZES").map_or(usual, |count| count.parse().unwrap())
}

struct Maze {
    spec: Spec,
    map: Map,
    config: String,
    random: Rng,
}

/// With the place that the finding must be within a room's width of.
type Broken = Option<(Scene, Vec3)>;
type Mutation = (&'static str, fn(&mut Maze) -> Broken, Rule, Verdict);

const MUTATIONS: [Mutation; 22] = [
    ("cut a wire", |maze| maze.rewire(true, |_| None), Rule::GoalUnreachable, Verdict::Unsolvable),
    (
        "misspell a target",
        |maze| maze.rewire(true, misspell_target),
        Rule::GoalUnreachable,
        Verdict::Unsolvable,
    ),
    (
        "misspell an input",
        |maze| maze.rewire(true, misspell_input),
        Rule::GoalUnreachable,
        Verdict::Unsolvable,
    ),
    ("cut a wire beside the way", |maze| maze.rewire(false, |_| None), Rule::StuckDoor, Verdict::Solvable),
    (
        "misspell a target beside the way",
        |maze| maze.rewire(false, misspell_target),
        Rule::MissingTarget,
        Verdict::Solvable,
    ),
    (
        "misspell an input beside the way",
        |maze| maze.rewire(false, misspell_input),
        Rule::UnknownInput,
        Verdict::Solvable,
    ),
    ("raise a ledge", Maze::raise_a_ledge, Rule::GoalUnreachable, Verdict::Unsolvable),
    ("move a button behind its door", Maze::move_a_button, Rule::GoalUnreachable, Verdict::Unsolvable),
    ("time a door", Maze::time_a_door, Rule::TimedDoor, Verdict::Unsolvable),
    ("make a button a plate", Maze::make_a_plate, Rule::TooFewPlayers, Verdict::Unsolvable),
    ("lock a door for good", Maze::lock_a_door, Rule::SoftLock, Verdict::Solvable),
    ("dig a pit", |maze| maze.dig(128.0), Rule::Pit, Verdict::Solvable),
    ("dig a shaft for the box", Maze::dig_a_shaft, Rule::BoxLost, Verdict::Solvable),
    ("open the floor", Maze::open_the_floor, Rule::OutOfMap, Verdict::Solvable),
    (
        "bury a spawn",
        |maze| maze.at_spawn(|scene, at| scene.block(around(at, 40.0, 0.0, 128.0))),
        Rule::SpawnInSolid,
        Verdict::Unsolvable,
    ),
    (
        "poison a spawn",
        |maze| maze.at_spawn(|scene, at| scene.trigger(hurt(), around(at, 24.0, -1.0, 8.0))),
        Rule::SpawnOverHazard,
        Verdict::Unsolvable,
    ),
    ("wall a spawn in", Maze::wall_in_a_spawn, Rule::SpawnCutOff, Verdict::Solvable),
    ("put a pickup on a pillar", Maze::add_a_pillar, Rule::PickupUnreachable, Verdict::Solvable),
    (
        "hang a button high",
        |maze| maze.add_a_button(232.0, "goal,Kill,,0,-1"),
        Rule::ButtonUnreachable,
        Verdict::Solvable,
    ),
    ("add a button with no wire", |maze| maze.add_a_button(0.0, ""), Rule::IdleButton, Verdict::Solvable),
    ("add a ladder to nowhere", Maze::add_a_ladder, Rule::BrokenLadder, Verdict::Solvable),
    ("teleport into the floor", Maze::add_a_teleport, Rule::TeleportIntoSolid, Verdict::Solvable),
];

#[test]
fn every_fault_is_caught_by_its_rule_at_its_place() {
    (0..cases(44)).into_par_iter().for_each(|seed| {
        let (name, mutate, rule, verdict) = MUTATIONS[seed as usize % MUTATIONS.len()];
        let mut random = Rng::with_seed(seed);
        let draws = std::iter::repeat_with(|| {
            let (map, config, spec) = built(&random_spec(&mut random)).unwrap();
            let is_plain = spec
                .rooms
                .iter()
                .all(|room| room.size.as_ref().is_none_or(|size| size.get_ref().0 == [1, 1]));
            let mut maze = Maze { spec, map, config, random: random.fork() };
            Some((is_plain.then(|| mutate(&mut maze))??, maze))
        });
        let ((scene, place), maze) = draws.take(2000).flatten().next().expect(name);
        let checked = check_map(&scene.to_map().unwrap(), &maze.config, AMPLE);
        // In a maze with a loop, the floor above a raised ledge is as well said to lie behind the loop's door.
        let is_anywhere =
            name == "raise a ledge" && maze.spec.doors.len() + maze.spec.walls.len() >= maze.spec.rooms.len();
        let is_it = |it: &waysmith_check::Finding| {
            it.code == rule
                && it.severity == rule.severity()
                && (is_anywhere || it.position.distance(place) < 384.0)
        };
        let is_caught = checked.0.verdict == verdict && checked.0.findings.iter().any(is_it);
        assert!(is_caught, "seed {seed}: {name} at {place}\n{checked}");
    });
}

fn misspell_target(output: &str) -> Option<String> {
    Some(output.replace("door", "dor"))
}

fn misspell_input(output: &str) -> Option<String> {
    Some(output.replace("Toggle", "Togle"))
}

fn around(feet: Vec3, half: f32, low: f32, high: f32) -> Bounds {
    Bounds { min: feet + vec3(-half, -half, low), max: feet + vec3(half, half, high) }
}

impl Maze {
    fn scene(&self) -> Scene {
        self.map.clone().into()
    }

    fn floor(&self, room: usize) -> Vec3 {
        let Place::Position(floor) =
            MapConfig::from_toml(&self.config).unwrap().areas[room].at.get_ref().clone()
        else {
            panic!()
        };
        floor
    }

    fn entity(&self, name: &str) -> usize {
        self.map.entities.iter().position(|entity| entity.is_named(name)).unwrap()
    }

    fn origin(&self, name: &str) -> Vec3 {
        self.map.entities[self.entity(name)].origin()
    }

    fn is_clean(&self) -> bool {
        !referee::rule(&self.spec, &|_| true).has_trap
    }

    fn is_solvable_without(&self, button: usize) -> bool {
        let mut spec = self.spec.clone();
        spec.buttons[button].toggles.clear();
        referee::rule(&spec, &|_| true).is_solvable
    }

    /// A button that the goal depends on, or not, and the one door that it alone operates.
    fn pick(&mut self, is_needed: bool) -> Option<(usize, String)> {
        let buttons = &self.spec.buttons;
        let is_sole = |index: &usize| matches!(&buttons[*index].toggles[..], [door] if buttons.iter().filter(|it| it.toggles.contains(door)).count() == 1);
        let fitting = Vec::from_iter(
            (0..buttons.len()).filter(is_sole).filter(|it| self.is_solvable_without(*it) != is_needed),
        );
        self.random
            .choice(fitting)
            .map(|button| (button, self.spec.buttons[button].toggles[0].get_ref().clone()))
    }

    fn change_outputs(&mut self, button: usize, change: impl Fn(&str) -> Option<String>) {
        let index = self.entity(&format!("button{button}"));
        let pairs = self.map.entities[index].pairs().filter_map(|(key, text)| {
            Some((key, if key == "onpressed" { change(text)? } else { text.into() }))
        });
        self.map.entities[index] =
            pairs.fold(Entity::default(), |entity, (key, text)| entity.with(key, text));
    }

    fn rewire(&mut self, is_needed: bool, change: fn(&str) -> Option<String>) -> Broken {
        let (button, door) = self.pick(is_needed).filter(|_| is_needed || self.spec.walls.is_empty())?;
        self.change_outputs(button, change);
        let is_at_door = is_needed || change("").is_none();
        Some((self.scene(), self.origin(&if is_at_door { door } else { format!("button{button}") })))
    }

    fn raise_a_ledge(&mut self) -> Broken {
        let wall = (0..self.spec.walls.len())
            .find(|wall| !referee::rule(&self.spec, &|other| other != *wall).is_solvable)?;
        let [low, high] = [&self.spec.walls[wall].low, &self.spec.walls[wall].high]
            .map(|room| self.floor(room_of(&self.spec, room.get_ref())));
        let (middle, across) = (low.midpoint(high).with_z(low.z), (high - low).with_z(0.0).normalize().abs());
        let half = across * 8.0 + (vec3(1.0, 1.0, 0.0) - across) * 80.0;
        let sill =
            Bounds { min: middle - half, max: middle + half + Vec3::Z * self.random.i32(104..=128) as f32 };
        Some((self.scene().block(sill), middle))
    }

    fn move_a_button(&mut self) -> Broken {
        let (button, door) = self.pick(true)?;
        let beyond = self.spec.doors[door["door".len()..].parse::<usize>().unwrap()].between.0[1].clone();
        (self.spec.buttons[button].room, self.spec.buttons[button].shot_from) = (Some(beyond), None);
        if referee::rule(&self.spec, &|_| true).is_solvable {
            return None;
        }
        (self.map, self.config, _) = built(&self.spec)?;
        Some((self.scene(), self.origin(&door)))
    }

    /// For a lone player: a button far from its door, which is made quick.
    fn far_pair(&mut self) -> Option<(usize, String)> {
        let (button, door) =
            self.pick(true).filter(|_| self.spec.spawns.len() == 1 && self.spec.walls.is_empty())?;
        let is_far = self.spec.buttons[button].room.is_some()
            && self.origin(&door).distance(self.origin(&format!("button{button}"))) > 680.0;
        let index = self.entity(&door);
        self.map.entities[index] = self.map.entities[index].clone().with("speed", 2000);
        is_far.then_some((button, door))
    }

    fn time_a_door(&mut self) -> Broken {
        let (button, door) = self.far_pair()?;
        self.change_outputs(button, |text| Some(text.replace("Toggle", "Open")));
        let index = self.entity(&door);
        self.map.entities[index] = self.map.entities[index].clone().with("spawnflags", 0).with("wait", 0.5);
        Some((self.scene(), self.origin(&door)))
    }

    fn make_a_plate(&mut self) -> Broken {
        let (button, door) = self.far_pair()?;
        self.change_outputs(button, |_| None);
        let plate = Entity::new("trigger_multiple")
            .with("OnStartTouch", format!("{door},Open,,0,-1"))
            .with("OnEndTouchAll", format!("{door},Close,,0,-1"));
        let place = self.origin(&format!("button{button}")) - Vec3::Z * 64.0;
        let inwards = place.move_towards(
            self.floor(room_of(&self.spec, self.spec.buttons[button].room.as_ref()?.get_ref())),
            40.0,
        );
        Some((self.scene().trigger(plate, around(inwards, 16.0, 0.0, 16.0)), self.origin(&door)))
    }

    fn lock_a_door(&mut self) -> Broken {
        let (_, door) = self.pick(true).filter(|_| self.is_clean())?;
        self.add_a_button(0.0, &format!("{door},Lock,,0,-1"))
    }

    /// The middle of a room that has no use for it, and that players get to before the goal.
    fn free_floor(&mut self) -> Option<Vec3> {
        let is_free = |room: &usize| {
            let name = &self.spec.rooms[*room].name;
            self.spec.goal.as_ref() != Some(name)
                && self.spec.buttons.iter().all(|button| button.shot_from.as_ref() != Some(name))
        };
        let free = Vec::from_iter((0..self.spec.rooms.len()).filter(is_free));
        self.random.choice(free).map(|room| self.floor(room))
    }

    fn hole(&self, floor: Vec3, depth: f32) -> Scene {
        self.scene().block(around(floor, 56.0, -depth - 16.0, -16.0)).carve(around(floor, 40.0, -depth, 0.0))
    }

    fn dig(&mut self, depth: f32) -> Broken {
        self.free_floor().map(|floor| (self.hole(floor, depth), floor))
    }

    fn dig_a_shaft(&mut self) -> Broken {
        let is_needed = !referee::rule(&self.spec, &|_| false).is_solvable
            && self.spec.buttons.iter().all(|it| it.shot_from.is_none());
        let floor = is_needed.then(|| self.floor(0))?;
        Some((
            self.hole(floor, 512.0).brush(around(floor, 40.0, -512.0, 256.0), Contents::PLAYER_CLIP),
            floor,
        ))
    }

    fn open_the_floor(&mut self) -> Broken {
        self.free_floor().map(|floor| (self.scene().carve(around(floor, 40.0, -16.0, 0.0)), floor))
    }

    fn at_spawn(&mut self, spoil: fn(Scene, Vec3) -> Scene) -> Broken {
        let place = self.origin("spawn0");
        Some((spoil(self.scene(), place - Vec3::Z), place))
    }

    fn wall_in_a_spawn(&mut self) -> Broken {
        self.config =
            self.config.lines().filter(|line| !line.starts_with("starts")).collect::<Vec<_>>().join("\n");
        let cell = self.floor(0) + Vec3::Z * 1024.0;
        Some((
            self.scene()
                .room(around(cell, 64.0, 0.0, 128.0))
                .point("info_player_deathmatch", cell.as_ivec3().to_array()),
            cell,
        ))
    }

    fn add_a_pillar(&mut self) -> Broken {
        let floor = self.free_floor().filter(|_| self.spec.walls.is_empty())?;
        let top = floor + Vec3::Z * 160.0;
        Some((
            self.scene()
                .block(around(floor, 32.0, 0.0, 160.0))
                .point("item_battery", (top.as_ivec3() + 4).to_array()),
            top,
        ))
    }

    fn add_a_button(&mut self, height: f32, output: &str) -> Broken {
        let place =
            self.free_floor().filter(|floor| self.spec.walls.is_empty() && *floor == self.floor(0))?
                + Vec3::Z * height;
        let button = Entity::new("func_button").with("spawnflags", 1025);
        let button = if output.is_empty() { button } else { button.with("OnPressed", output) };
        Some((self.scene().brush_entity(button, around(place, 4.0, 0.0, 16.0)), place))
    }

    fn add_a_ladder(&mut self) -> Broken {
        let floor = self.free_floor().filter(|_| self.spec.walls.is_empty())?;
        let [bottom, top] = [2.0, 160.0].map(|height| (floor + Vec3::Z * height).as_ivec3().to_array());
        Some((self.scene().entity_ladder(bottom, top, &[]), floor))
    }

    fn add_a_teleport(&mut self) -> Broken {
        let (floor, end) = (self.free_floor()?, self.floor(0) - Vec3::Z * 96.0);
        let rock = self
            .scene()
            .block(around(end, 64.0, -32.0, 80.0))
            .entity(named("info_target", "end"), end.as_ivec3().to_array());
        Some((
            rock.trigger(Entity::new("trigger_teleport").with("target", "end"), around(floor, 8.0, 0.0, 8.0)),
            end,
        ))
    }
}
