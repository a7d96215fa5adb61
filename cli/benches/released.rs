//! Times the slowest jobs beside a build of version 0.1, and fails if a speed goal is missed. `WAYSMITH_RELEASED` names
//! the folder of that build's commands. `docs/performance.md` has the method.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod measuring;

use std::path::{Path, PathBuf};
use std::process::Command;

use measuring::{BenchResult, best_of, corpus, measure};

const MAX_MEGABYTES_FOR_SOFT_LOCKS: f64 = 150.0;

fn main() -> BenchResult<()> {
    let released = PathBuf::from(std::env::var_os("WAYSMITH_RELEASED").ok_or("set WAYSMITH_RELEASED")?);
    let (corpus, scratch) = (std::path::absolute(corpus())?, tempfile::tempdir()?);
    let maze = scratch.path().join("three-players.vmf");
    let mut build = Command::new(released.join("level-build"));
    measure(build.arg(corpus.join("faults/three-players.spec.toml")).arg("-o").arg(&maze), &[0])?;

    let (thesis, campaigns) = (corpus.join("thesis/appendix-d.pddl"), corpus.join("campaigns"));
    let wirings = thesis.with_file_name("wirings.txt").display().to_string();
    let jobs: [(&str, PathBuf, &[&str], f64); 6] = [
        ("level-check", campaigns.join("hl2/sdk_d2_coast_12.vmf"), &[], 1.0 / 3.0),
        ("level-check", campaigns.join("hl2/sdk_d1_trainstation_05.vmf"), &[], 1.0 / 3.0),
        ("level-check", campaigns.join("cvs/mexicohouse.vmf"), &[], 1.0 / 3.0),
        ("level-check", maze.clone(), &[], 0.2),
        ("puzzle-gen", thesis.clone(), &["--wirings", &wirings], 0.4),
        ("bot-playtest", thesis, &["--games", "1000", "--bots-only"], 0.2),
    ];
    println!("| Command | Input | 0.1, CPU s | Now | Ratio | Goal | 0.1, MB | Now |");
    let mut is_met = true;
    for (command, input, options, goal) in jobs {
        let time = |program: &Path| {
            best_of(Command::new(program).arg(&input).args(options).args(["--threads", "1"]), &[0, 1, 3])
        };
        let own = Path::new(env!("CARGO_BIN_EXE_level-check")).with_file_name(command);
        let (old, new) = (time(&released.join(command))?, time(&own)?);
        let (name, ratio) =
            (input.file_name().unwrap_or_default().display(), new.cpu_seconds / old.cpu_seconds);
        println!(
            "| {command} | {name} | {:.2} | {:.2} | {ratio:.2} | {goal:.2} | {:.0} | {:.0} |",
            old.cpu_seconds, new.cpu_seconds, old.megabytes, new.megabytes
        );
        is_met &= ratio <= goal && (input != maze || new.megabytes <= MAX_MEGABYTES_FOR_SOFT_LOCKS);
    }
    if is_met { Ok(()) } else { Err("a speed goal was missed".into()) }
}
