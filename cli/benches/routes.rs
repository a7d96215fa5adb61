//! Times `level-route` and `bot-match` beside `waypoint-gen`, and fails if a speed goal is missed. `docs/performance.md`
//! has the method.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod measuring;

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use measuring::{BenchResult, corpus, measure};
use waysmith_level::{Level, WaypointId, coordinates};

const ROUTES: usize = 9;
const MATCHES: u32 = 50;
const MAX_ROUTE_RATIO: f64 = 0.5;
const MIN_MATCHES_A_SECOND: f64 = 5.0;

fn seconds(program: &str, map: &Path, options: &[&str]) -> BenchResult<f64> {
    Ok(measure(Command::new(program).arg(map).args(options).args(["--threads", "1"]), &[0, 3])?.cpu_seconds)
}

fn median(values: &[f64]) -> f64 {
    values.iter().copied().sorted_by(f64::total_cmp).nth(values.len() / 2).unwrap_or_default()
}

fn main() -> BenchResult<()> {
    let (scratch, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let (mut ratios, mut slowest) = (Vec::new(), f64::MAX);
    println!("| Map | A route's CPU time over waypoint-gen's | Matches a second |");
    for game in ["css", "tf2"] {
        let files: Vec<_> = corpus().join("objectives").join(game).read_dir()?.try_collect()?;
        for packed in files
            .iter()
            .map(|file| file.path())
            .filter(|path| path.extension().is_some_and(|it| it == "bz2"))
            .sorted()
        {
            // Unpacking would take most of a route's time.
            let (map, file) = (
                scratch.path().join(packed.file_stem().unwrap_or_default()),
                scratch.path().join("level.json"),
            );
            std::fs::write(&map, Command::new("bzcat").arg(&packed).output()?.stdout)?;
            let generating =
                seconds(env!("CARGO_BIN_EXE_waypoint-gen"), &map, &["-o", &file.to_string_lossy()])?;
            let level = Level::from_json(&std::fs::read_to_string(&file)?)?;
            let pairs = std::iter::repeat_with(|| {
                [(); 2].map(|()| WaypointId(random.u32(..level.waypoints.len() as u32)))
            });
            let first = ratios.len();
            for ends in pairs.filter(|[from, to]| level.route(*from, *to).is_some()).take(ROUTES) {
                let [from, to] = ends.map(|id| coordinates(level.waypoint(id).position));
                ratios.push(
                    seconds(env!("CARGO_BIN_EXE_level-route"), &map, &["--from", &from, "--to", &to])?
                        / generating,
                );
            }
            let playing = seconds(env!("CARGO_BIN_EXE_bot-match"), &map, &["--games", &MATCHES.to_string()])?;
            let rate = f64::from(MATCHES) / (playing - generating).max(1e-3);
            println!("| {} | {:.2} | {rate:.0} |", level.map, median(&ratios[first..]));
            slowest = slowest.min(rate);
        }
    }
    println!("The median route takes {:.2} (goal: at most {MAX_ROUTE_RATIO})", median(&ratios));
    if median(&ratios) <= MAX_ROUTE_RATIO && slowest >= MIN_MATCHES_A_SECOND {
        Ok(())
    } else {
        Err("a speed goal was missed".into())
    }
}
