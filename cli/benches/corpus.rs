//! Times `waypoint-gen` beside Recast, `level-check`, `pack-export`, `level-view` and `level-build`, and fails if a
//! speed goal is missed. `docs/performance.md` has the method.

mod measuring;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use measuring::{BenchResult, Measurement, RUNS, Rounds, best_of, corpus, floor_of, measure};
use walkdir::WalkDir;
use waysmith_level::Level;
use waysmith_map::{is_vmf, map_name};

const MAX_SHARE_OF_RECAST: f64 = 0.6;
const MIN_GAIN_OF_TWO_CORES: f64 = 1.6;
const MAX_MEGABYTES: f64 = 250.0;
const MAX_SECONDS_FOR_ANY_MAP: f64 = 20.0;
const MAX_SECONDS_TO_BUILD: f64 = 1.0;
const MAX_CHECK_RATIO: f64 = 2.0;
const MAX_PAGE_RATIO: f64 = 3.0;
const LARGE_MAZE: &str = "[maze]\nrooms = 200\ndoors = 200\nwalls = 20\nboxes = 10\n";

struct CorpusBench {
    recast: PathBuf,
    level_file: PathBuf,
}

/// The best runs on one map.
struct Comparison {
    /// On one thread.
    one: Measurement,
    /// On two threads.
    two: Measurement,
    /// The wall time of a run on one thread while a second one runs beside it.
    pair: f64,
    /// Recast's seconds at cell sizes 8 and 4.
    coarse: f64,
    fine: f64,
}

impl CorpusBench {
    fn generate(&self, map: &Path) -> BenchResult<Measurement> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_waypoint-gen"));
        best_of(command.arg(map).arg("-o").arg(&self.level_file), &[0])
    }

    /// The time that the baseline reports for itself, which leaves out reading the triangles.
    fn recast(&self, triangles: &Path, cell: &str) -> BenchResult<f64> {
        let printed = measure(Command::new(&self.recast).arg(triangles).arg(cell), &[0])?.stdout;
        Ok(printed.split_whitespace().next().ok_or("the baseline said nothing")?.parse()?)
    }

    /// The floor of the level that was generated last, in millions of square units.
    fn last_floor(&self) -> BenchResult<f64> {
        let level = Level::from_json(&std::fs::read_to_string(&self.level_file)?)?;
        Ok(floor_of(&level))
    }

    /// The runs are interleaved, so that a change in the host's load affects all alike.
    fn compare(&self, map: &Path) -> BenchResult<Comparison> {
        let on_threads = |threads: &str, file: &str| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_waypoint-gen"));
            let level_file = self.level_file.with_file_name(file);
            // An output that is there already would be read first.
            _ = std::fs::remove_file(&level_file);
            command.arg(map).args(["--timings", "--threads", threads, "-o"]).arg(level_file);
            measure(&mut command, &[0]).map_err(|error| error.to_string())
        };
        let triangles = map.with_extension("tri");
        let (mut ones, mut twos, mut pair, mut coarse) = (Vec::new(), Vec::new(), f64::MAX, f64::MAX);
        let mut rounds = Rounds::default();
        while !rounds.are_enough() {
            let (one, two) = (on_threads("1", "a.json")?, on_threads("2", "a.json")?);
            let (left, right) = rayon::join(|| on_threads("1", "a.json"), || on_threads("1", "b.json"));
            pair = pair.min(left?.wall_seconds.midpoint(right?.wall_seconds));
            coarse = coarse.min(self.recast(&triangles, "8")?);
            rounds.record(&[one.wall_seconds, two.wall_seconds, pair, coarse]);
            ones.push(one);
            twos.push(two);
        }
        println!("{} turns", rounds.taken());
        let mut fine = f64::MAX;
        for _ in 0..RUNS {
            fine = fine.min(self.recast(&triangles, "4")?);
        }
        let best = |runs: Vec<Measurement>| {
            runs.into_iter().min_by(|a, b| a.wall_seconds.total_cmp(&b.wall_seconds))
        };
        let (one, two) = best(ones).zip(best(twos)).ok_or("no run")?;
        Ok(Comparison { one, two, pair, coarse, fine })
    }

    fn against_recast(&self, maps: &[PathBuf]) -> BenchResult<bool> {
        println!("| Map | CPU s | With two threads | Their wall s | Peak MB | Recast 8, s | Recast 4, s |");
        let mut comparisons = Vec::new();
        for map in maps.iter().filter(|map| map.with_extension("tri").exists()) {
            let (comparison, name) = (self.compare(map)?, map_name(map).unwrap_or_default());
            let Comparison { one, two, coarse, fine, .. } = &comparison;
            println!(
                "| {name} | {:.2} | {:.2} | {:.2} | {:.0} | {coarse:.2} | {fine:.2} |",
                one.cpu_seconds, two.cpu_seconds, two.wall_seconds, two.megabytes
            );
            for run in [one, two] {
                println!(
                    "{}",
                    run.stderr.lines().find(|line| line.contains("milliseconds: ")).ok_or("no timings")?
                );
            }
            comparisons.push(comparison);
        }
        let sum = |figure: fn(&Comparison) -> f64| comparisons.iter().map(figure).sum::<f64>();
        let (one, two, coarse) =
            (sum(|it| it.one.cpu_seconds), sum(|it| it.two.cpu_seconds), sum(|it| it.coarse));
        println!(
            "\nCPU time over Recast's at cell size 8: {:.2} on one thread (goal: at most {MAX_SHARE_OF_RECAST}) and {:.2} on two; {:.2} at cell size 4",
            one / coarse,
            two / coarse,
            two / sum(|it| it.fine)
        );
        let alone = sum(|it| it.one.wall_seconds);
        let (gain, ceiling) = (alone / sum(|it| it.two.wall_seconds), 2.0 * alone / sum(|it| it.pair));
        println!(
            "Two threads are {gain:.2} times as fast as one (goal: {MIN_GAIN_OF_TWO_CORES}); two separate runs get {ceiling:.2} from this machine\n"
        );
        let is_small = comparisons.iter().all(|it| it.two.megabytes < MAX_MEGABYTES);
        // Shared hosts seldom give two whole cores.
        let is_parallel = gain >= MIN_GAIN_OF_TWO_CORES * (ceiling / 2.0).min(1.0);
        let wins_each = comparisons.iter().all(|it| it.one.cpu_seconds <= it.coarse);
        Ok(one <= MAX_SHARE_OF_RECAST * coarse && wins_each && is_parallel && is_small)
    }

    /// The check's time includes its searches, so the ratio errs against it.
    fn checking(&self, maps: &[PathBuf]) -> BenchResult<bool> {
        let mut rows = Vec::new();
        for map in maps {
            let mut command = Command::new(env!("CARGO_BIN_EXE_level-check"));
            command.arg(map).args(["--allow", "pit,undecided"]);
            rows.push((
                best_of(&mut command, &[0])?.cpu_seconds,
                self.generate(map)?.cpu_seconds,
                map_name(map).unwrap_or_default(),
            ));
        }
        rows.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (checks, levels) = rows.iter().fold((0.0, 0.0), |sums, row| (sums.0 + row.0, sums.1 + row.1));
        println!(
            "\nlevel-check takes {:.2} of waypoint-gen's CPU time over all maps, {checks:.1} s",
            checks / levels
        );
        for (check, level, name) in [&rows[rows.len() / 2], &rows[rows.len() - 2], &rows[rows.len() - 1]] {
            println!("| {name} | {check:.3} | {level:.3} | {:.2} |", check / level);
        }
        Ok(rows.iter().all(|(check, level, _)| *check <= MAX_CHECK_RATIO * level))
    }

    /// An export is timed from the level file alone, so with no trial by bots, and an audit from the map.
    fn packing(&self, maps: &[PathBuf]) -> BenchResult<bool> {
        let mut rows = BTreeMap::<String, Vec<(f64, f64, String)>>::new();
        for map in maps {
            let (level, name) = (self.generate(map)?.cpu_seconds, map_name(map).unwrap_or_default());
            let mut add = |job: String, command: &mut Command| -> BenchResult<()> {
                let seconds = best_of(command, &[0, 1])?.cpu_seconds;
                rows.entry(job).or_default().push((seconds, level, name.clone()));
                Ok(())
            };
            let audit = |graph: &Path| {
                let mut command = Command::new(env!("CARGO_BIN_EXE_level-check"));
                command.arg(map).arg("--graph").arg(graph);
                command
            };
            for bot in ["botrix", "botrix-2013", "rcbot2", "nav", "navbot"] {
                let (pack, mut export) =
                    (self.level_file.with_file_name(bot), Command::new(env!("CARGO_BIN_EXE_pack-export")));
                export.arg(&self.level_file).args(["--force", "--to", bot, "-o"]).arg(&pack);
                // Not every bot runs in every game.
                if !export.output()?.status.success() {
                    continue;
                }
                add(format!("export to {bot}"), &mut export)?;
                add(format!("audit of that for {bot}"), &mut audit(&pack))?;
            }
            for graph in
                ["way", "rcw", "nav"].map(|ending| map.with_extension(ending)).iter().filter(|it| it.exists())
            {
                add("audit of the corpus's graphs".into(), &mut audit(graph))?;
            }
        }
        println!("\n| Job | CPU time over waypoint-gen's | At worst | On |");
        let mut is_quick = true;
        for (job, rows) in rows {
            let (own, levels) = rows.iter().fold((0.0, 0.0), |sums, row| (sums.0 + row.0, sums.1 + row.1));
            let (seconds, level, name) =
                rows.iter().max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1))).ok_or("no map")?;
            println!("| {job} | {:.2} | {:.2} | {name}, {seconds:.3} s |", own / levels, seconds / level);
            is_quick &= own <= levels;
        }
        Ok(is_quick)
    }

    /// A page needs a level, a check and the geometry.
    fn viewing(&self, maps: &[PathBuf]) -> BenchResult<bool> {
        println!("| Map | Page, MB | Wall s beyond waypoint-gen's | CPU time over its |");
        let (page, mut pages, mut levels) = (self.level_file.with_file_name("page.html"), 0.0, 0.0);
        for map in maps {
            let mut command = Command::new(env!("CARGO_BIN_EXE_level-view"));
            let (own, level) = (best_of(command.arg(map).arg("-o").arg(&page), &[0])?, self.generate(map)?);
            let (name, megabytes) = (map_name(map).unwrap_or_default(), page.metadata()?.len() as f64 / 1e6);
            let (beyond, ratio) =
                (own.wall_seconds - level.wall_seconds, own.cpu_seconds / level.cpu_seconds);
            println!("| {name} | {megabytes:.2} | {beyond:.2} | {ratio:.2} |");
            pages += own.cpu_seconds;
            levels += level.cpu_seconds;
        }
        println!(
            "\nPages take {:.2} of waypoint-gen's CPU time (goal: at most {MAX_PAGE_RATIO})\n",
            pages / levels
        );
        Ok(pages <= MAX_PAGE_RATIO * levels)
    }

    fn building(&self) -> BenchResult<bool> {
        let spec = self.level_file.with_file_name("spec.toml");
        std::fs::write(&spec, LARGE_MAZE)?;
        let mut slowest: f64 = 0.0;
        for name in ["maze.vmf", "maze.bsp"] {
            let (map, mut command) =
                (spec.with_file_name(name), Command::new(env!("CARGO_BIN_EXE_level-build")));
            command.arg(&spec).arg("--force").arg("-o").arg(&map);
            let runs = (0..RUNS).map(|_| measure(&mut command, &[0])).collect::<BenchResult<Vec<_>>>()?;
            let (seconds, level) =
                (runs.iter().map(|run| run.wall_seconds).fold(f64::MAX, f64::min), self.generate(&map)?);
            println!(
                "{name}, 200 rooms: built in {seconds:.2} s, {:.2} of the time that its level takes",
                seconds / level.wall_seconds
            );
            slowest = slowest.max(seconds);
        }
        Ok(slowest < MAX_SECONDS_TO_BUILD)
    }

    fn by_floor(&self, maps: &[PathBuf]) -> BenchResult<bool> {
        let mut rows = Vec::new();
        for map in maps {
            rows.push((self.generate(map)?, self.last_floor()?, map_name(map).unwrap_or_default()));
        }
        rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        println!("| Map | Floor, million square units | CPU s | Wall s | Peak MB | CPU ms per million |");
        for (Measurement { cpu_seconds: cpu, wall_seconds: wall, megabytes, .. }, floor, name) in &rows {
            println!(
                "| {name} | {floor:.1} | {cpu:.2} | {wall:.2} | {megabytes:.0} | {:.0} |",
                1000.0 * cpu / floor
            );
        }
        Ok(rows.iter().all(|(run, ..)| run.wall_seconds < MAX_SECONDS_FOR_ANY_MAP))
    }
}

fn main() -> BenchResult<()> {
    let corpus = corpus();
    let mut maps = Vec::new();
    for entry in WalkDir::new(corpus.join("maps")).sort_by_file_name() {
        let path = entry.map_err(|error| format!("no corpus; set WAYSMITH_CORPUS: {error}"))?.into_path();
        if map_name(&path).is_some() && !is_vmf(&path) {
            maps.push(path);
        }
    }
    maps.retain(|path| path.parent().is_some_and(|folder| !folder.ends_with("not-source")));

    let scratch = tempfile::tempdir()?;
    let bench =
        CorpusBench { recast: scratch.path().join("recast"), level_file: scratch.path().join("level.json") };
    let baseline = corpus.join("tools/recast_baseline.cpp");
    measure(Command::new("g++").arg("-O2").arg(baseline).args(["-lRecast", "-o"]).arg(&bench.recast), &[0])
        .map_err(|error| format!("the baseline needs g++ and librecast-dev: {error}"))?;
    if bench.against_recast(&maps)?
        & bench.by_floor(&maps)?
        & bench.checking(&maps)?
        & bench.packing(&maps)?
        & bench.viewing(&maps)?
        & bench.building()?
    {
        Ok(())
    } else {
        Err("a speed goal was missed".into())
    }
}
