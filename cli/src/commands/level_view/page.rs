//! The page, and what it shows besides the level: the map's geometry, its findings, another graph, and a game or a match of bots.

use std::path::Path;

use miette::Result;
use serde::Serialize;
use waysmith_api::paths::is_level_file;
use waysmith_api::{Level, LoadOptions, LoadedMap, MapReport, PolicyFiles};
use waysmith_bots::{GameLoop, GameRecord, Phrasebook, STEP_LIMIT};
use waysmith_check::Policy;
use waysmith_level::Edit;
use waysmith_navgen::GenerateInput;
use waysmith_paintball::{Field, MatchRecord, Series};
use waysmith_puzzle::Replay;
use waysmith_sim::MapWorld;
use waysmith_view::{Geometry, ImportedGraph, PageData, PlayedGame};

use super::args::LevelViewArgs;
use super::check_command::check_command;
use super::tried_pack;
use crate::console::about;
use crate::reader::Reader;
use crate::{matches, puzzles};

#[derive(Serialize)]
struct SavedPage<'a> {
    scene: PageData<'a>,
}

/// A page has the findings of a check, some of which need the map's inventory.
pub fn reader(args: &LevelViewArgs) -> Result<Reader> {
    Reader::with(&args.map_options, LoadOptions { takes_inventory: true, ..LoadOptions::default() })
}

/// Returns the level, and the bytes of a page that works offline.
pub fn render(args: &LevelViewArgs) -> Result<(Level, Vec<u8>)> {
    let reader = reader(args)?;
    let (level, layers) = if is_level_file(&args.input) {
        // The options for maps do apply here, so the note of `Reader::level` would be wrong.
        let file = reader.load(|loader| loader.open_level_of(&args.input, args.map.as_deref()))?;
        let map = reader.load(|loader| loader.open_map_of(&file))?;
        // Without `made_from`, the page is the same as the map's own.
        PageLayers::build(args, &reader, &map, || Ok(Level { made_from: None, ..file.level }))?
    } else {
        let map = reader.map(&args.input)?;
        PageLayers::build(args, &reader, &map, || Ok(map.generate()?))?
    };
    let page = waysmith_view::html(&SavedPage { scene: layers.page_data(args, &level) });
    Ok((level, page.into_bytes()))
}

/// Everything on a page but the level itself.
pub struct PageLayers {
    geometry: Geometry,
    report: MapReport,
    graph: Option<ImportedGraph>,
    game: Option<PlayedGame>,
    team_match: Option<MatchRecord>,
    check_command: String,
    /// A hash of what the layers depend on.
    fingerprint: String,
}

impl PageLayers {
    /// Checks the map while `level` generates its level.
    pub fn build(
        args: &LevelViewArgs,
        reader: &Reader,
        map: &LoadedMap,
        level: impl FnOnce() -> Result<Level> + Send,
    ) -> Result<(Level, Self)> {
        let map_world = map.map_world()?;
        let report = || map.review(&map_world, args.limits.budget());
        let graph = || args.graph.as_deref().map(|path| import_graph(reader, map, path)).transpose();
        let (level, (report, graph)) = rayon::join(level, || rayon::join(report, graph));
        let level = level?;
        let layers = Self {
            report: with_policies(reader, map, report?)?,
            geometry: Geometry::of(map.input(), &map_world, &level),
            game: if args.playtest { Some(play_game(map, &level, args.seed)?) } else { None },
            team_match: args
                .agents
                .as_ref()
                .map(|agents| play_match(args, agents, &level, &map_world))
                .transpose()?,
            graph: match args.to {
                Some(bot) => Some(tried_pack::import(map, &level, bot)?),
                None => graph?,
            },
            check_command: check_command(args, map, &level),
            fingerprint: fingerprint(map),
        };
        Ok((level, layers))
    }

    /// Whether the layers still hold after an edit, as they do after most.
    pub fn are_current(&self, map: &LoadedMap) -> bool {
        self.fingerprint == fingerprint(map) && self.game.is_none()
    }

    pub fn page_data<'a>(&'a self, args: &LevelViewArgs, level: &'a Level) -> PageData<'a> {
        PageData {
            level,
            geometry: &self.geometry,
            report: &self.report,
            graph: self.graph.as_ref(),
            game: self.game.as_ref(),
            team_match: self.team_match.as_ref(),
            heights: [args.min_height, args.max_height],
            check_command: &self.check_command,
        }
    }
}

/// Of all edits, only those of boxes can change the geometry or the findings.
fn fingerprint(map: &LoadedMap) -> String {
    let mut config = map.config_file().config().clone();
    config.edits.retain(|edit| matches!(edit.get_ref(), Edit::Box { .. } | Edit::NoBox { .. }));
    GenerateInput { config: &config, ..map.input() }.fingerprint()
}

/// Applies the waivers and rule levels that `level-check` would.
fn with_policies(reader: &Reader, map: &LoadedMap, mut report: MapReport) -> Result<MapReport> {
    let own = map.config_file().policy()?;
    let shared = reader.load(|loader| PolicyFiles::find(loader, &[map.path().into()], None))?;
    let mut policies = vec![&own];
    policies.extend(shared.of(map.path()));
    for policy in &policies {
        policy.waive(map.name(), &mut report);
    }
    Policy::weigh(&policies, &mut report);
    Ok(report)
}

fn import_graph(reader: &Reader, map: &LoadedMap, path: &Path) -> Result<ImportedGraph> {
    let graph = reader.graph(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let audit = with_policies(reader, map, graph.audit(map, &name)?)?;
    Ok(ImportedGraph {
        name,
        outline: graph.pack.stored_graph(&waysmith_sim::player_size(map.profile())),
        areas: graph.area_corners(),
        findings: [audit.findings, audit.waived].concat(),
        snags: Vec::new(),
    })
}

fn play_game(map: &LoadedMap, level: &Level, seed: u64) -> Result<PlayedGame> {
    let (puzzle, setup) = puzzles::game_setup(map.path(), level, None, &Phrasebook::english())?;
    let GameRecord { steps, chat, ending } = GameLoop::new(&setup, seed, STEP_LIMIT).play();
    Ok(PlayedGame { seed, replay: Replay::of(level, &puzzle, &steps), chat, ending })
}

fn play_match(
    args: &LevelViewArgs,
    agents: &str,
    level: &Level,
    map_world: &MapWorld,
) -> Result<MatchRecord> {
    let (agents, rules) = (matches::agents(agents)?, matches::rules(args.rules.as_deref())?);
    let field = about(&args.input, Field::new(level, map_world.world()))?;
    Ok(Series {
        field: &field,
        rules: &rules,
        agents: agents.each_ref(),
        seed: args.seed,
        swaps_sides: false,
    }
    .record())
}
