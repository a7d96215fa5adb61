//! A repaired copy of a graph: its valid part, with its gaps filled from a pack that is generated for the map.

mod areas;
mod builder;
mod routes;
mod trials;
mod waypoints;

use builder::RepairBuilder;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_level::WaypointGraph;
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput, Stage, generate, generate_with_base};
use waysmith_packs::nav::Layout;
use waysmith_packs::{Corrections, Pack, PackError, PackTarget, build_pack};
use waysmith_sim::NodeFit;

use super::graph::{Audit, NodeLookup};
use super::validate::{EdgeResult, validate};

/// Why there is no repaired copy.
#[derive(Debug, Error, Diagnostic)]
pub enum RepairError {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
}

/// The copy has the pack's own format and version.
pub fn repair(
    input: GenerateInput,
    pack: &Pack,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<Pack, RepairError> {
    let map_world = input.map_world()?;
    let (audit, player) = (Audit::new(input, &map_world, pack), map_world.player());
    let (mut snapped, kept_nodes) = valid_part(&audit);
    Inspector::new(&map_world).snap_nodes(&mut snapped);
    let NodeLookup::Areas(mesh) = &audit.lookup else {
        let (level, _) = generate_with_base(input, &snapped, on_stage)?;
        return trials::best_repair(&audit, &RepairBuilder::new(snapped), &level);
    };
    let level = generate(input, on_stage)?;
    // Only areas, connections and ladders are added to a mesh, so a plain one will do where its own has more.
    let target = match pack.target() {
        PackTarget::NavBot | PackTarget::Nav(Layout::Left4Dead) => PackTarget::Nav(Layout::Plain),
        own => own,
    };
    let mut filler = build_pack(&level, target, &Corrections::new())?.pack;
    let (kept, filling) = (areas::KeptAreas { mesh, indices: &kept_nodes }, filler.stored_graph(&player));
    let mut builder = RepairBuilder::new(snapped);
    if let Pack::Nav(nav) = &mut filler {
        kept.fill(&mut builder, nav, &filling);
    }
    let spawns = level.waypoints.iter().filter(|it| it.is_spawn());
    builder.prune(spawns.filter_map(|spawn| kept.at(spawn.position)).collect(), true);
    if let Some(mesh) = filler.mesh().filter(|_| pack.target() == PackTarget::NavBot) {
        filler = Pack::for_navbot(mesh, &level);
    }
    Ok(builder.to_pack(&audit, &filler))
}

/// The graph without its faults, and the former index of each node. Whatever may stand on a prop whose model is
/// missing is kept.
fn valid_part(audit: &Audit) -> (WaypointGraph, Vec<usize>) {
    let (validation, mut graph) = (validate(audit), audit.graph.clone());
    let mut edges = validation.edges.into_iter();
    graph.edges.retain_mut(|edge| match edges.next() {
        Some(EdgeResult::Impossible(obstacle)) => obstacle.doubt(audit, edge).is_some(),
        Some(EdgeResult::Needs(motion)) => {
            edge.motion = motion;
            true
        }
        _ => true,
    });
    let is_valid = |index: usize| match validation.misplaced[index] {
        Some(NodeFit::InAir(_)) => audit.prop_near(audit.feet(index)).is_some(),
        misplacement => misplacement.is_none(),
    };
    let kept = (0..graph.nodes.len()).filter(|index| is_valid(*index)).collect();
    graph.retain(is_valid);
    (graph, kept)
}
