//! The edits of `MAP.toml`. In: a generated level with its intermediate results. Out: the edited level, with the
//! outcome of each edit.
//!
//! Edits are applied to the finished level, and not fed into generation, where each greedy choice depends on all
//! those before it. That keeps an edit's effect local. They are applied in four phases:
//!
//! 1. Seeds and marks on boxes change which floor is reached, so the map is surveyed again ([`resurvey`]).
//! 2. [`keep_out`] regions are cut out of the floor and the graph, which is repaired around them.
//! 3. The edits of [`waypoints`] and [`links`] change the sparse graph, in the order of the file ([`editor`]).
//! 4. The level is assembled again, and gets the edits of [`tags`] and the flags of links ([`finish`]).
//!
//! [`locate`] resolves names and positions. The generator's own tags follow their waypoints as [`anchors`], and
//! [`losses`] reports those that cannot. The [`log`] holds each edit's outcome.

mod anchors;
mod editor;
mod finish;
mod keep_out;
mod links;
mod locate;
mod log;
mod losses;
mod resurvey;
mod tags;
mod waypoints;

use waysmith_level::{Edit, Level, Tag, WaypointId};
use waysmith_sim::MapWorld;

use self::editor::GraphEditor;
use self::locate::SAME_PLACE;
use self::log::EditLog;
use crate::anchors::{AnchorKind, ResolvedConfig};
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::level_build::LevelBuild;
use crate::sparsify::GraphBuilder;
use crate::{areas, hints, sight};

/// Applies the edits to a level that lacks only its nav mesh, and completes it.
pub fn apply(
    input: GenerateInput,
    map_world: &mut MapWorld,
    config: &ResolvedConfig,
    mut build: LevelBuild,
) -> Result<LevelBuild, GenerateError> {
    let mut log = EditLog::new(map_world, input.config);
    build.level.sight.clear();
    let unedited = build.level.clone();
    anchors::anchor_generated_tags(&mut build);
    let mut build = resurvey::apply(&mut log, input, map_world, config, build)?;
    let cut = keep_out::apply(&mut log, map_world, &mut build);

    let LevelBuild { level: earlier, survey, mut sparse, anchors, .. } = build;
    let graph = std::mem::take(&mut sparse.graph);
    let builder = GraphBuilder::resume(map_world, &survey, &sparse.clearance, graph);
    let mut editor = GraphEditor::new(map_world, builder, &anchors, &mut log);
    editor.cut_and_repair(&cut);
    edit_graph(&mut editor);
    let (graph, deferred) = editor.finish();
    sparse.graph = graph;

    let mut build = LevelBuild::assemble(input, map_world, survey, sparse, anchors);
    complete(&mut build, input, map_world, config, earlier);
    finish::apply(&mut log, &mut build.level, map_world, &deferred);
    losses::report(&mut log, &unedited, &build.level, &build.anchors);
    build.level.edits = log.outcomes;
    Ok(build)
}

/// Makes each edit of the graph whose names and positions were resolved.
fn edit_graph(editor: &mut GraphEditor) {
    for index in 0..editor.log.edits.len() {
        let outcome = &editor.log.outcomes[index];
        if outcome.misfit.is_some() {
            continue;
        }
        let result = match (editor.log.edits[index], outcome.places.as_slice()) {
            (Edit::Add { .. }, &[at]) => editor.add(at, 0.0).map(|id| vec![editor.position(id)]),
            (Edit::Move { .. }, &[from, to]) => editor.relocate(index, from, to),
            (Edit::Remove { .. }, &[at]) => editor.remove(index, at),
            (Edit::Link(link), &[from, to]) => editor.link(index, link, [from, to]),
            (Edit::Unlink { both_ways, .. }, &[from, to]) => editor.unlink([from, to], *both_ways),
            (Edit::Tag { .. }, &[at]) => {
                editor.add(at, SAME_PLACE).map(|id| editor.defer_tag_edit(index, id))
            }
            (Edit::Untag { .. }, &[at]) => editor.existing(at).map(|id| editor.defer_tag_edit(index, id)),
            // The other edits belong to earlier phases.
            _ => continue,
        };
        editor.log.record(index, result);
    }
}

/// Runs the stages after assembly, and keeps the areas and hints that the level had `earlier`.
fn complete(
    build: &mut LevelBuild,
    input: GenerateInput,
    map_world: &MapWorld,
    config: &ResolvedConfig,
    earlier: Level,
) {
    let world = map_world.world();
    build.assign_areas(&config.areas, input.profile);
    areas::inherit(&mut build.level, &earlier);
    build.level.omissions.unmatched_areas = earlier.omissions.unmatched_areas;
    build.build_nav_mesh(map_world);
    build.level.sight = sight::table(world, &sight::eyes(world, &build.level.waypoints));
    let mut kept_hints: Vec<(WaypointId, Tag)> = Vec::new();
    for (anchor, waypoint) in build.anchors.placed.iter().zip(&build.index.anchor_waypoints) {
        if let (AnchorKind::Hint(tag), Some(waypoint)) = (&anchor.kind, waypoint) {
            kept_hints.push((*waypoint, tag.clone()));
        }
    }
    hints::add_after_edits(&mut build.level, map_world, kept_hints);
}
