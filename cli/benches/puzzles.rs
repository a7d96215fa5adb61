//! Times `pddl-gen`, `puzzle-gen` and `bot-playtest` beside Fast Downward, and fails if a speed goal is missed.
//! `docs/performance.md` has the method.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod measuring;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use measuring::{BenchResult, Measurement, best_of, corpus, measure};
use waysmith_planner::PddlTask;
use waysmith_planner::external::{FastDownward, PlanQuality};
use waysmith_puzzlegen::PuzzleLayout;

const MIN_SPEED_UP: f64 = 1000.0;
const MAX_MEGABYTES_FOR_A_TRAP: f64 = 200.0;
const MAX_SECONDS_FOR_A_VERDICT: f64 = 10.0;
const MAX_SECONDS_TO_PLAY: f64 = 120.0;
const LARGE_MAZE: &str =
    "game = 'borzh'\n[maze]\nrooms = 30\ndoors = 24\nwalls = 5\nboxes = 2\nshot_buttons = 2\nplayers = 3\n";
/// Fast Downward's exit statuses for a plan, and for running out of time or memory.
const PLANNER_STATUSES: [i32; 6] = [0, 20, 21, 22, 23, 24];

struct PuzzleBench {
    scratch: PathBuf,
    thesis: PathBuf,
    planner: FastDownward,
}

impl PuzzleBench {
    fn command(&self, program: &str, input: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.scratch).arg(input).args(arguments.split(' '));
        command
    }

    fn pddl_gen(&self, input: &Path, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_pddl-gen"), input, arguments)
    }

    fn puzzle_gen(&self, input: &Path, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_puzzle-gen"), input, arguments)
    }

    fn steps_in(&self, plan: &str) -> Option<usize> {
        Some(
            fs::read_to_string(self.scratch.join(plan))
                .ok()?
                .lines()
                .filter(|line| line.starts_with('('))
                .count(),
        )
    }

    /// Runs Fast Downward on the files in `task`. Also returns the length of its plan.
    fn fast_downward(&self, quality: PlanQuality) -> BenchResult<(Measurement, Option<usize>)> {
        _ = fs::remove_file(self.scratch.join("sas_plan"));
        let files = ["task/domain.pddl", "task/problem.pddl"].map(Path::new);
        let mut command = self.planner.command(&[], files, quality, Duration::from_secs(30));
        let run = measure(command.current_dir(&self.scratch), &PLANNER_STATUSES)?;
        Ok((run, self.steps_in("sas_plan")))
    }

    fn wirings(&self) -> BenchResult<bool> {
        let read = |name: &str| fs::read_to_string(self.thesis.join(name));
        let (maze, wirings, answers) =
            (self.thesis.join("appendix-d.pddl"), read("wirings.txt")?, read("wirings-answers.txt")?);
        let layout = PuzzleLayout::of_problem(&PddlTask::read(&read("appendix-d.pddl")?)?)?;
        let solvable = wirings.lines().zip(answers.lines()).filter(|(_, answer)| *answer != "unsolvable");
        let (lines, lengths): (Vec<&str>, Vec<&str>) = solvable.take(20).unzip();
        fs::create_dir_all(self.scratch.join("task"))?;
        let mut theirs = Vec::new();
        for (wiring, length) in layout.parse_wirings(&lines.join("\n"))?.iter().zip(&lengths) {
            let task = layout.task(wiring);
            fs::write(self.scratch.join("task/domain.pddl"), task.domain())?;
            fs::write(self.scratch.join("task/problem.pddl"), task.problem())?;
            let (run, steps) = self.fast_downward(PlanQuality::Optimal)?;
            if steps != Some(length.parse()?) {
                return Err("Fast Downward has another answer".into());
            }
            theirs.push(run.cpu_seconds);
        }
        fs::write(self.scratch.join("twenty.txt"), lines.join("\n"))?;
        fs::write(self.scratch.join("all.txt"), &wirings)?;
        let twenty = best_of(&mut self.puzzle_gen(&maze, "--wirings twenty.txt --threads 1"), &[0])?;
        let all = best_of(&mut self.puzzle_gen(&maze, "--wirings all.txt --threads 1"), &[0])?;
        if !twenty.stdout.lines().eq(lengths) || !all.stdout.lines().eq(answers.lines()) {
            return Err("an answer is wrong".into());
        }
        let (for_twenty, for_ten) = (theirs.iter().sum::<f64>(), theirs[..10].iter().sum::<f64>());
        let speed_up = for_twenty / twenty.cpu_seconds;
        println!(
            "20 solvable wirings: {:.3} s against {for_twenty:.1} s, {speed_up:.0} times less (goal: {MIN_SPEED_UP})",
            twenty.cpu_seconds
        );
        println!(
            "10,000 wirings: {:.2} s against {for_ten:.1} s for 10, a ratio of {:.2} (goal: under 1)",
            all.cpu_seconds,
            all.cpu_seconds / for_ten
        );
        let mut playtest = self.command(env!("CARGO_BIN_EXE_bot-playtest"), &maze, "--wirings all.txt");
        let played = measure(&mut playtest, &[0])?;
        println!(
            "{}Those games: {:.1} s (goal: under {MAX_SECONDS_TO_PLAY}), as long as Fast Downward takes for {:.0} plans",
            played.stdout,
            played.cpu_seconds,
            20.0 * played.cpu_seconds / for_twenty
        );
        Ok(speed_up >= MIN_SPEED_UP && all.cpu_seconds < for_ten && played.cpu_seconds < MAX_SECONDS_TO_PLAY)
    }

    fn trap(&self) -> BenchResult<bool> {
        let ours = best_of(
            &mut self.pddl_gen(&self.thesis.join("appendix-d.pddl"), "-o task --traps --force"),
            &[0],
        )?;
        let (theirs, steps) = (
            self.fast_downward(PlanQuality::Optimal)?.0.cpu_seconds,
            self.steps_in("task/trap.txt").ok_or("no trap")?,
        );
        println!(
            "Appendix D, plan and trap of {steps} steps: {:.2} s and {:.0} MB against {theirs:.2} s for the plan, a ratio of {:.2} (goal: under 1)",
            ours.cpu_seconds,
            ours.megabytes,
            ours.cpu_seconds / theirs
        );
        Ok(ours.cpu_seconds < theirs && ours.megabytes < MAX_MEGABYTES_FOR_A_TRAP)
    }

    fn large_maze(&self) -> BenchResult<bool> {
        fs::write(self.scratch.join("spec.toml"), LARGE_MAZE)?;
        measure(
            &mut self.command(env!("CARGO_BIN_EXE_level-build"), Path::new("spec.toml"), "-o large.bsp"),
            &[0],
        )?;
        measure(
            &mut self.puzzle_gen(
                Path::new("large.bsp"),
                "--count 1 --seed 0 --doors-per-button 2 --maps copy -o wired",
            ),
            &[0],
        )?;
        let mut slowest: f64 = 0.0;
        for (name, map) in
            [("as built", "large.bsp"), ("with two doors to each button", "wired/puzzle-0001.bsp")]
        {
            println!("30 rooms, 24 doors and 3 players, {name}:");
            let report = |who: &str, run: &Measurement, steps: Option<usize>| {
                let outcome = steps.map_or("no plan".into(), |steps| format!("{steps} steps"));
                println!("  {who}: {outcome} after {:.2} s, {:.0} MB", run.cpu_seconds, run.megabytes);
            };
            let quick = best_of(&mut self.pddl_gen(Path::new(map), "-o task --quick"), &[0])?;
            report("--quick", &quick, self.steps_in("task/plan.txt"));
            let shortest =
                measure(&mut self.pddl_gen(Path::new(map), "-o task --solve --time-limit 30"), &[0, 3])?;
            report("--solve", &shortest, self.steps_in("task/plan.txt"));
            for (who, search) in
                [("astar(hmax())", PlanQuality::Optimal), ("lama-first", PlanQuality::Satisficing)]
            {
                let (run, steps) = self.fast_downward(search)?;
                report(who, &run, steps);
            }
            slowest = slowest.max(quick.wall_seconds);
        }
        Ok(slowest < MAX_SECONDS_FOR_A_VERDICT)
    }

    fn hardest(&self) -> BenchResult<()> {
        let arguments = "--hardest --count 1 --seed 0 --tries 1000000000 --time-limit 60 -o hardest";
        let run = measure(&mut self.puzzle_gen(&self.thesis.join("appendix-d.pddl"), arguments), &[3])?;
        println!(
            "The hardest wiring in a minute, which took {:.0} s of CPU time:\n{}",
            run.cpu_seconds, run.stderr
        );
        Ok(())
    }
}

fn main() -> BenchResult<()> {
    let (scratch, planner) = (tempfile::tempdir()?, FastDownward::find()?);
    let bench = PuzzleBench {
        scratch: scratch.path().into(),
        thesis: std::path::absolute(corpus().join("thesis"))?,
        planner,
    };
    let is_met = bench.wirings()? & bench.trap()? & bench.large_maze()?;
    bench.hardest()?;
    if is_met { Ok(()) } else { Err("a speed goal was missed".into()) }
}
