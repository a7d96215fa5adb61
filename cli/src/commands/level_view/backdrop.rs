//! What a page shows besides the level: the map's shapes, its check, another graph, and a game.

use std::path::Path;

use miette::Result;
use waysmith_bots::{GameLoop, GameRecord, Phrasebook, STEP_LIMIT};
use waysmith_check::{CheckRequest, MapReport, Policy};
use waysmith_game::Profile;
use waysmith_level::{Edit, Level};
use waysmith_navgen::GenerateInput;
use waysmith_puzzle::Replay;
use waysmith_view::{Geometry, ImportedGraph, PageData, PlayedGame};

use super::Arguments;
use crate::files::is_level_file;
use crate::graph::GraphFile;
use crate::loaded_map::LoadedMap;
use crate::options::Shared;
use crate::policies::SharedFiles;
use crate::puzzles::setting_of;

pub struct Backdrop {
    geometry: Geometry,
    report: MapReport,
    graph: Option<ImportedGraph>,
    game: Option<PlayedGame>,
    check_command: String,
    basis: String,
}

impl Backdrop {
    /// Checks the map while its level is being made.
    pub fn beside(
        map: &LoadedMap,
        arguments: &Arguments,
        level: impl FnOnce() -> Result<Level> + Send,
    ) -> Result<(Level, Self)> {
        let (source, field) = (map.source(), map.map_world()?);
        let request = CheckRequest {
            source,
            inventory: map.inventory.as_ref(),
            baseline: None,
            effort: arguments.limits.effort(),
        };
        let graph = || arguments.graph.as_deref().map(|path| imported(map, path)).transpose();
        let (level, (report, graph)) = rayon::join(level, || {
            rayon::join(|| map.outcome(waysmith_check::review(request, &field)), graph)
        });
        let (level, report) = (level?, weighed(map, report?)?);
        let geometry = Geometry::of(source, &field, &level);
        let game = arguments.playtest.then(|| game_of(map, &level, arguments.seed)).transpose()?;
        let check_command = check_command(map, &level, arguments);
        Ok((level, Self { geometry, report, game, graph: graph?, check_command, basis: basis_of(map) }))
    }

    /// Most edits leave it as it is.
    pub fn is_for(&self, map: &LoadedMap) -> bool {
        self.basis == basis_of(map) && self.game.is_none()
    }

    pub fn scene<'a>(&'a self, level: &'a Level, arguments: &Arguments) -> PageData<'a> {
        let Self { geometry, report, graph, .. } = self;
        PageData {
            level,
            geometry,
            report,
            graph: graph.as_ref(),
            game: self.game.as_ref(),
            heights: [arguments.min_height, arguments.max_height],
            check_command: &self.check_command,
        }
    }
}

fn game_of(map: &LoadedMap, level: &Level, seed: u64) -> Result<PlayedGame> {
    let (model, setting) = setting_of(&map.path, level, None, &Phrasebook::english())?;
    let GameRecord { steps, chat, ending } = GameLoop::new(&setting, seed, STEP_LIMIT).play();
    Ok(PlayedGame { seed, replay: Replay::of(level, &model, &steps), chat, ending })
}

/// With the options that decide how the map is read.
fn check_command(map: &LoadedMap, level: &Level, arguments: &Arguments) -> String {
    // The server holds its terminal, so the line goes to another. A page that is passed on keeps paths as given.
    let path = |given: &Path| {
        let absolute = std::path::absolute(given).ok().filter(|_| arguments.edit);
        let text = absolute.as_deref().unwrap_or(given).to_string_lossy().into_owned();
        if text.starts_with('-') { format!("./{text}") } else { text }
    };
    let Shared { game, profile, class, game_dir, .. } = &arguments.shared;
    let (mut game, mut class) = (game.clone(), class.clone());
    if is_level_file(&arguments.input) {
        game = (profile.is_none() && Profile::named(&level.game).is_ok()).then(|| level.game.clone());
        class.clone_from(&level.class);
    }
    let options = [("--game", game), ("--profile", profile.as_deref().map(path)), ("--class", class)];
    let folders = game_dir.iter().map(|folder| ("--game-dir", Some(path(folder))));
    let mut line = format!("level-check {}", quoted(&path(&map.path)));
    for (flag, value) in options.into_iter().chain(folders) {
        line.extend(value.map(|value| format!(" {flag} {}", quoted(&value))));
    }
    line
}

/// As one word of this system's shell.
fn quoted(word: &str) -> String {
    if cfg!(windows) {
        // A backslash at the end would take the quote with it.
        return format!("\"{word}{}\"", if word.ends_with('\\') { "." } else { "" });
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

fn basis_of(map: &LoadedMap) -> String {
    let mut author = map.author.author.clone();
    author.edits.retain(|edit| matches!(edit.get_ref(), Edit::Box { .. } | Edit::NoBox { .. }));
    GenerateInput { author: &author, ..map.source() }.fingerprint()
}

/// With the waivers and levels that `level-check` would apply.
fn weighed(map: &LoadedMap, mut report: MapReport) -> Result<MapReport> {
    let (own, shared) = (map.author.policy()?, SharedFiles::find(std::slice::from_ref(&map.path), None)?);
    let policies = Vec::from_iter([Some(&own), shared.of(&map.path)].into_iter().flatten());
    policies.iter().for_each(|policy| _ = policy.waive(map.source().name, &mut report));
    Policy::weigh(&policies, &mut report);
    Ok(report)
}

fn imported(map: &LoadedMap, path: &Path) -> Result<ImportedGraph> {
    let graph = GraphFile::read(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let audit = weighed(map, map.outcome(waysmith_check::audit(map.source(), &graph.pack, &name))?)?;
    Ok(ImportedGraph {
        name,
        outline: graph.pack.outline(&waysmith_sim::player_size(&map.profile)),
        areas: graph.rectangles(),
        findings: [audit.findings, audit.waived].concat(),
    })
}
