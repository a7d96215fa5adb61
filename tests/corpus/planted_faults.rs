//! Faults that are planted in the text of real sources, on their routes. Each leaves no other way in the waypoints of
//! the intact map. `WAYSMITH_FAULTS` plants another number than 200.

use std::collections::{BTreeMap, HashSet};
use std::process::Command;

use glam::{IVec3, Vec3, Vec3Swizzles};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;
use waysmith_api::{Level, Link, LinkKind, LoadedMap, Loader, Routes, WaypointId};
use waysmith_game::Hull;
use waysmith_level::{DeviceId, DeviceInput, EntityRef, Need};
use waysmith_map::{Bounds, Entity};
use waysmith_physics::World;

use crate::support::{corpus, name_of, scratch};

/// Those that are solvable, and whose check takes seconds.
const SOURCES: [&str; 14] = [
    "cvs/cvs.vmf",
    "cvs/mexicohouse.vmf",
    "cvs/rusty_house.vmf",
    "hdtf/a3c3p3_tunnel.vmf",
    "hl1-source/c1a1a_d.vmf",
    "hl1-source/c1a2a_d.vmf",
    "hl1-source/t0a0_d.vmf",
    "hl2/d1_trainstation_03_d.vmf",
    "l4d2-tutorial/tutorial05_complete.vmf",
    "l4d2/c12m1_hilltop_d.vmf",
    "l4d2/c12m3_bridge_d.vmf",
    "l4d2/c3m2_swamp_d.vmf",
    "l4d2/c8m5_rooftop_d.vmf",
    "l4d2/tutorial_standards_d.vmf",
];
const WALL_ID: &str = "7654321";
const WALLS_TRIED: usize = 48;
/// How near to a ladder its finding must be, seen from above.
const AT_LADDER: f32 = 192.0;

#[derive(Clone)]
enum Change {
    Wall(Bounds),
    /// Removes the outputs to a name from the entity that begins at a line.
    CutOutput(usize, String),
    /// Replaces one text by another wherever it stands.
    Replace(String, String),
    /// Takes their class from the entities that begin at these lines.
    Remove(Vec<usize>),
}

#[derive(Clone)]
enum Cause {
    /// The finding has one of these words.
    Words(Vec<String>),
    Near(Vec3),
}

#[derive(Clone)]
struct Fault {
    kind: &'static str,
    source: &'static str,
    change: Change,
    cause: Cause,
}

struct Source {
    file: &'static str,
    map: LoadedMap,
    level: Level,
}

fn text_of(source: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(corpus().join("campaigns").join(source)).unwrap()).into_owned()
}

/// The lines of the entity that begins at `first`.
fn block(lines: &[&str], first: usize) -> std::ops::Range<usize> {
    first..lines[first..].iter().position(|it| it.trim_end() == "}").unwrap() + first
}

/// The bounds of all that a crouched player could get to from a point, without leaving the plane across `along`.
fn opening(world: &World, from: Vec3, along: Vec3) -> Bounds {
    const GRID: f32 = 8.0;
    let hull = Hull { half: world.profile.body.hull(true).half * (Vec3::ONE - along) + along };
    let (mut open, mut seen, mut bounds) =
        (vec![IVec3::ZERO], HashSet::from([IVec3::ZERO]), Bounds::around([from]));
    while let Some(cell) = open.pop() {
        let at = from + cell.as_vec3() * GRID;
        bounds = bounds.union(Bounds::around([at]));
        for side in [along.yxz(), -along.yxz(), Vec3::Z, Vec3::NEG_Z] {
            let next = cell + side.as_ivec3();
            if !seen.contains(&next)
                && at.abs().max_element() < 16_000.0
                && !world.sweep(hull, at, side * GRID).hit()
            {
                seen.insert(next);
                open.push(next);
            }
        }
    }
    bounds
}

impl Source {
    fn open(file: &'static str) -> Self {
        let map = Loader::default().open_map(corpus().join("campaigns").join(file)).unwrap();
        Self { file, level: map.generate().unwrap(), map }
    }

    fn fault(&self, kind: &'static str, change: Change, cause: Cause) -> Fault {
        Fault { kind, source: self.file, change, cause }
    }

    fn entity(&self, label: &EntityRef) -> &Entity {
        &self.map.map().entities[label.entity as usize]
    }

    fn starts(&self) -> Vec<WaypointId> {
        let spawns = Routes::new(&self.level).ids().filter(|id| self.level.waypoint(*id).is_spawn());
        if self.level.players.starts.is_empty() {
            spawns.collect()
        } else {
            self.level.players.starts.clone()
        }
    }

    fn route(&self) -> Vec<&Link> {
        let paths = Routes::new(&self.level).shortest_paths(self.starts(), |_| Some(0.0));
        paths.nearest(self.level.goal_waypoints()).map(|end| paths.links(end)).unwrap_or_default()
    }

    fn is_cut_without(&self, is_gone: impl Fn(&Link) -> bool) -> bool {
        let reached = Routes::new(&self.level).reachable_from(self.starts(), |link| !is_gone(link));
        self.level.goal_waypoints().iter().all(|id| !reached[id.index()])
    }

    /// Walls across the way, each of which fills the whole opening that it stands in.
    fn walls(&self, random: &mut fastrand::Rng) -> Vec<Fault> {
        let (map_world, route) = (self.map.map_world().unwrap(), self.route());
        let bare = map_world.world().bare();
        let walks = route.iter().filter(|link| link.kind == LinkKind::Walk).map(|link| self.level.ends(link));
        let walks = walks.filter(|(from, to)| (from - to).xy().abs().max_element() > 80.0).collect_vec();
        let wall = |(from, to): (Vec3, Vec3)| {
            let along = if (to - from).x.abs() > (to - from).y.abs() { Vec3::X } else { Vec3::Y };
            let middle = (from.lerp(to, 0.4 + 0.2 * random.f32()) + Vec3::Z * 36.0).round();
            let bounds =
                opening(&bare, middle - Vec3::Z * 16.0, along).grown(Vec3::splat(64.0) - along * 60.0);
            let crosses = |link: &Link| {
                let (from, to) = self.level.ends(link);
                let share = (middle - from).dot(along) / (to - from).dot(along);
                let point = from.lerp(to, share) + Vec3::Z * 18.0;
                link.kind != LinkKind::Teleport
                    && (0.0..=1.0).contains(&share)
                    && bounds.nearest(point).distance(point) < 0.1
            };
            self.is_cut_without(crosses)
                .then(|| self.fault("wall", Change::Wall(bounds), Cause::Words(vec![WALL_ID.into()])))
        };
        walks.iter().cycle().take(WALLS_TRIED.max(walks.len())).copied().filter_map(wall).collect()
    }

    /// The one device whose outputs work another, if players cannot do that themselves.
    fn only_sender(&self, device: DeviceId) -> Option<DeviceId> {
        let level = &self.level;
        let by_hand = level
            .buttons
            .iter()
            .chain(&level.triggers)
            .any(|it| it.device == device && !it.by.is_empty() && !it.locked);
        let wires = level.wires.iter().filter(|it| {
            it.to == device
                && it.from != device
                && !matches!(it.input, DeviceInput::Lock | DeviceInput::Close)
        });
        let senders = wires.map(|wire| wire.from).unique_by(|id| level.devices[id.index()].label.entity);
        senders.exactly_one().ok().filter(|_| !by_hand)
    }

    /// For each link of the chains of outputs that every route needs: the output is cut, and its target renamed.
    fn broken_chains(&self) -> Vec<Fault> {
        let level = &self.level;
        let needs = |link: &Link| {
            let unmet = link
                .needs
                .iter()
                .filter(|need| !level.is_met_at_start(need) && !matches!(need, Need::Break { .. }));
            unmet
                .filter_map(|need| Some(level.states_needed(need)?.0))
                .chain(link.ride.as_ref().map(|it| it.device))
                .collect_vec()
        };
        let needed = self
            .route()
            .into_iter()
            .flat_map(needs)
            .unique()
            .filter(|id| self.is_cut_without(|link| needs(link).contains(id)));
        let mut faults = Vec::new();
        for last in needed.chain(level.goal.as_ref().and_then(|goal| goal.device)) {
            let chain = std::iter::successors(Some(last), |id| self.only_sender(*id)).take(8);
            for (target, sender) in chain.map(|id| &level.devices[id.index()].label).tuple_windows() {
                let own = self.entity(sender);
                let is_wired = own.pairs().any(|(_, text)| {
                    text.split_once([',', '\u{1b}'])
                        .is_some_and(|(name, _)| name.eq_ignore_ascii_case(&target.name))
                });
                if !is_wired || target.entity == sender.entity {
                    continue;
                }
                let line = own.site.as_ref().unwrap().line as usize;
                let cause = Cause::Words(vec![
                    format!("`{}", target.name),
                    format!("Hammer id {})", own.hammer_id().unwrap()),
                ]);
                let names = ["", "2"].map(|suffix| format!("\"targetname\" \"{}{suffix}\"", target.name));
                faults.push(self.fault(
                    "cut output",
                    Change::CutOutput(line, target.name.clone()),
                    cause.clone(),
                ));
                faults.push(self.fault(
                    "renamed target",
                    Change::Replace(names[0].clone(), names[1].clone()),
                    cause,
                ));
            }
        }
        faults
    }

    fn mistyped_landmarks(&self) -> Vec<Fault> {
        let exit = self
            .level
            .goal
            .as_ref()
            .and_then(|goal| goal.device)
            .map(|id| self.entity(&self.level.devices[id.index()].label));
        let Some(name) = exit.and_then(|exit| exit.get("landmark")).filter(|name| name.len() > 2) else {
            return Vec::new();
        };
        let typos = [name[..name.len() - 1].to_owned(), format!("{}{}", &name[..1], &name[2..])];
        let fault = |(key, typo): (&str, &String)| {
            let change = Change::Replace(format!("\"{key}\" \"{name}\""), format!("\"{key}\" \"{typo}\""));
            self.fault("mistyped landmark", change, Cause::Words(vec!["no landmark is named".into()]))
        };
        ["landmark", "targetname"].into_iter().cartesian_product(&typos).map(fault).collect()
    }

    /// A source may have a ladder twice over, once for each team.
    fn removed_ladders(&self) -> Vec<Fault> {
        let text = text_of(self.file);
        let lines = Vec::from_iter(text.lines());
        let place = |ladder: &Entity| {
            let first = ladder.site.as_ref().unwrap().line as usize;
            let planes = lines[block(&lines, first)].iter().filter(|line| line.contains("\"plane\""));
            let numbers =
                planes.flat_map(|line| line.split([' ', '(', ')'])).filter_map(|it| it.parse().ok());
            let corners = numbers.tuples().map(|(x, y, z)| Vec3::new(x, y, z));
            let ends = ["point0", "point1"].into_iter().filter(|key| ladder.get(key).is_some());
            (first, Bounds::around(corners.chain(ends.map(|key| ladder.vector(key)))))
        };
        let ladders = self.map.map().entities.iter().filter(|it| it.class().ends_with("ladder"));
        let ladders = ladders.map(place).collect_vec();
        let fault = |(first, bounds): &(usize, Bounds)| {
            let space = bounds.grown(Vec3::new(40.0, 40.0, 80.0));
            let is_on_it = |link: &Link| {
                link.kind == LinkKind::Ladder
                    && <[_; 2]>::from(self.level.ends(link)).iter().any(|at| space.nearest(*at) == *at)
            };
            let copies = ladders
                .iter()
                .filter(|(_, other)| other.touches(&space))
                .map(|(line, _)| *line)
                .collect_vec();
            (copies[0] == *first && self.is_cut_without(is_on_it))
                .then(|| self.fault("removed ladder", Change::Remove(copies), Cause::Near(space.centre())))
        };
        ladders.iter().filter_map(fault).collect()
    }
}

fn wall_text(Bounds { min, max }: Bounds) -> String {
    let side = |(axis, is_far): (usize, bool)| {
        let [across, up] = [1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * 64.0);
        let points = if is_far { [max, max + up, max + across] } else { [min, min + across, min + up] };
        let plane = points.map(|it| format!("({} {} {})", it.x, it.y, it.z)).join(" ");
        format!("side\n{{\n\"plane\" \"{plane}\"\n\"material\" \"brick/brickwall001a\"\n}}\n")
    };
    let sides = String::from_iter((0..3).cartesian_product([false, true]).map(side));
    format!("entity\n{{\n\"classname\" \"func_detail\"\nsolid\n{{\n\"id\" \"{WALL_ID}\"\n{sides}}}\n}}\n")
}

impl Fault {
    fn planted(&self) -> String {
        let text = text_of(self.source);
        let mut lines = Vec::from_iter(text.lines());

        match &self.change {
            Change::Wall(bounds) => return text + &wall_text(*bounds),
            Change::Replace(old, new) => return text.replace(old, new),
            Change::CutOutput(first, target) => {
                let starts =
                    [',', '\u{1b}'].map(|separator| format!("\" \"{}{separator}", target.to_lowercase()));
                for index in block(&lines, *first) {
                    if starts.iter().any(|start| lines[index].to_lowercase().contains(start)) {
                        lines[index] = "";
                    }
                }
            }
            Change::Remove(firsts) => {
                for first in firsts {
                    let class =
                        block(&lines, *first).find(|index| lines[*index].contains("\"classname\"")).unwrap();
                    lines[class] = "\"classname\" \"func_illusionary\"";
                }
            }
        }
        lines.join("\n")
    }

    fn is_named_by(&self, finding: &Value) -> bool {
        let position = Vec3::from(serde_json::from_value::<[f32; 3]>(finding["position"].clone()).unwrap());
        let text = format!("{} {}", finding["message"], finding["notes"]);
        match &self.cause {
            Cause::Words(words) => words.iter().any(|word| text.contains(word)),
            Cause::Near(place) => place.xy().distance(position.xy()) <= AT_LADDER,
        }
    }
}

/// Takes faults from each source in turn, and within a source from each kind in turn.
fn choose(count: usize) -> Vec<Fault> {
    fn in_turn(lists: Vec<Vec<Fault>>) -> Vec<Fault> {
        let ranked = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
        ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, fault)| fault).collect()
    }
    let of_source = |(seed, file): (usize, &&'static str)| {
        let (source, mut random) = (Source::open(file), fastrand::Rng::with_seed(seed as u64));
        let mut kinds = vec![
            source.walls(&mut random),
            source.broken_chains(),
            source.mistyped_landmarks(),
            source.removed_ladders(),
        ];
        kinds.iter_mut().for_each(|faults| random.shuffle(faults));
        random.shuffle(&mut kinds);
        in_turn(kinds)
    };
    in_turn(SOURCES.par_iter().enumerate().map(of_source).collect()).into_iter().take(count).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn a_fault_on_the_only_route_fails_the_check_and_is_named() {
    let count = std::env::var("WAYSMITH_FAULTS").map_or(200, |count| count.parse().unwrap());
    let (faults, folder) = (choose(count), scratch("planted"));
    let run = |(number, fault): (usize, &Fault)| {
        let path = folder.join(number.to_string()).join(name_of(fault.source.as_ref()));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, fault.planted()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_level-check"));
        let output = command
            .arg(&path)
            .args(["--format=json", "--ignore-missing-models", "--threads=1", "--time-limit=600"])
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let mut errors =
            report["maps"][0]["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
        let outcome = match output.status.code().unwrap() {
            1 if errors.any(|it| fault.is_named_by(it)) => "named",
            1 => "not named",
            0 => "passed",
            _ => "unknown",
        };
        if outcome == "named" {
            std::fs::remove_dir_all(path.parent().unwrap()).unwrap();
        } else {
            std::fs::write(path.with_extension("json"), output.stdout).unwrap();
            println!("{outcome}: {} in {}", fault.kind, path.display());
        }
        (fault.kind, outcome)
    };
    let outcomes: Vec<_> = faults.par_iter().enumerate().with_max_len(1).map(run).collect();
    println!("{:#?}", BTreeMap::from_iter(outcomes.iter().counts()));
    let with = |outcome: &str| outcomes.iter().filter(|(_, own)| *own == outcome).count();
    assert_eq!((outcomes.len(), with("passed")), (count, 0));
    assert!(10 * with("named") >= 9 * count);
}
