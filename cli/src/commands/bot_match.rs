//! `bot-match`: plays matches between two teams of agents.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use miette::{IntoDiagnostic, Result};
use waysmith_files::count;
use waysmith_level::{Level, coordinates};
use waysmith_paintball::{Field, HeatCell, MatchReport, Results, Rules, Series};

use crate::console::{self, Status, about};
use crate::matches;
use crate::options::{MapOptions, ResultFormat};
use crate::picture::{self, PictureFormat};
use crate::reader::Reader;

const HEAT_MAP_SIZE: u32 = 900;

/// Plays paintball matches between two teams of simulated agents, to see whether a map favours one side
#[derive(Parser)]
#[command(name = "bot-match", version)]
pub(super) struct BotMatchArgs {
    /// A map (.bsp, .bsp.bz2 or .vmf) with spawns for two teams, or its level file
    #[arg(value_name = "MAP", required_unless_present = "print_rules")]
    input: Option<PathBuf>,

    /// The agents of teams 2 and 3: each is random, basic, heuristic, or a command such as "python3 agent.py"
    #[arg(long, value_name = "A,B", default_value = "heuristic,heuristic")]
    agents: String,

    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,

    /// The same seed gives the same matches
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Let the agents change sides after each match, to compare agents on an uneven map
    #[arg(long)]
    swap_sides: bool,

    /// A TOML file with the rules that differ from the defaults
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Print the default rules, to start such a file from
    #[arg(long, exclusive = true)]
    print_rules: bool,

    /// Draw where each team hits from and is hit, as a .png or .svg
    #[arg(long, value_name = "FILE")]
    heat_map: Option<PathBuf>,

    /// How to print the result
    #[arg(long, value_enum, default_value = "human", ignore_case = true)]
    format: ResultFormat,

    /// Replace a picture that someone has made or edited
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    map_options: MapOptions,
}

pub fn main() -> ExitCode {
    console::exit(run(&BotMatchArgs::parse_from(wild::args_os())))
}

fn run(args: &BotMatchArgs) -> Result<Status> {
    let Some(input) = &args.input else {
        console::print(toml::to_string(&Rules::default()).into_diagnostic()?)?;
        return Ok(Status::Done);
    };
    let (agents, rules) = (matches::agents(&args.agents)?, matches::rules(args.rules.as_deref())?);
    args.heat_map.as_deref().map(PictureFormat::required_of).transpose()?;
    let reader = Reader::new(&args.map_options)?;
    console::start_progress(args.games as usize);
    let (map, level) = reader.map_and_level(reader.map_or_level(input)?)?;
    let map_world = map.map_world()?;
    let field = about(input, Field::new(&level, map_world.world()))?;
    console::show_activity("matches".into());
    let series = Series {
        field: &field,
        rules: &rules,
        agents: agents.each_ref(),
        seed: args.seed,
        swaps_sides: args.swap_sides,
    };
    let report = series.play(args.games as usize, &console::count_one_done);

    if let Some(forfeit) = &report.forfeit {
        console::say(&format!("warning: {forfeit}\n  note: it loses that match and all later ones"));
    }
    if level.omissions.props_without_model > 0 {
        let props = count(level.omissions.props_without_model, "solid prop");
        console::say(&format!("warning: {props} without a model gave no cover\n  help: give --game-dir"));
    }
    match args.format {
        ResultFormat::Human => console::answer(&describe(&level, &report))?,
        ResultFormat::Json => console::json(&report)?,
    }
    if let Some(path) = &args.heat_map {
        picture::write(path, waysmith_view::heat_maps(&level, &report, HEAT_MAP_SIZE), args.force)?;
    }
    Ok(Status::Done)
}

fn describe(level: &Level, report: &MatchReport) -> Vec<String> {
    let mut lines = vec![format!(
        "{}: {} between simulated agents, {} drawn, {} ended by the clock. Brackets hold 95% confidence intervals",
        report.map,
        count(report.games, "match"),
        report.draws,
        report.timeouts
    )];
    for team in &report.teams {
        let agent = team.agent.as_ref().map(|agent| format!(", {agent}")).unwrap_or_default();
        lines.extend(describe_results(&format!("team {}{agent}", team.team), &team.results, report.games));
        for (words, cells) in [("hits most from", &team.hits_from), ("is hit most in", &team.hit_at)] {
            lines.extend(cells.first().map(|cell| format!("    {words} {}", place(level, cell))));
        }
    }
    if report.teams[0].agent.is_none() {
        for agent in &report.agents {
            lines.extend(describe_results(
                &format!("{} on both sides", agent.agent),
                &agent.results,
                report.games,
            ));
        }
    }
    lines
}

fn describe_results(
    who: &str,
    Results { wins, win_rate, score, totals }: &Results,
    games: usize,
) -> [String; 2] {
    let [low, high] = win_rate.interval.unwrap_or_default().map(|end| 100.0 * end);
    let each = |total: u64| total as f64 / games as f64;
    [
        format!(
            "  {who}: {}, {:.0}% ({low:.0} to {high:.0}); mean score {score}",
            count(*wins, "win"),
            100.0 * win_rate.value
        ),
        format!(
            "    lives taken in a match: {:.1}, of which {:.1} by shots, {:.1} by blows and {:.1} by grenades",
            each(totals.lives_taken),
            each(totals.by_shot),
            each(totals.by_melee),
            each(totals.by_grenade)
        ),
    ]
}

fn place(level: &Level, cell: &HeatCell) -> String {
    let area =
        level.nearest(cell.position).map_or("", |id| &level.areas[level.waypoint(id).area as usize].name);
    format!("{area}, at {}", coordinates(cell.position))
}
