//! A repaired copy of a graph: what is sound in it, with its gaps filled from a pack that is generated for the map.

mod areas;

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use miette::Diagnostic;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use thiserror::Error;
use waysmith_level::{GraphEdge, WaypointGraph};
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput, Stage, generate_on};
use waysmith_packs::{GraphRepair, Pack, PackError};
use waysmith_sim::NodeFit;

use super::parts::{Parts, Standing};
use super::{Audit, Lookup, Passage};

/// A generated waypoint this near to a person's is that one, in plan and in height.
const SAME_WAYPOINT: [f32; 2] = [9.0, 40.0];

/// Why there is no repaired copy.
#[derive(Debug, Error, Diagnostic)]
pub enum RepairError {
    /// The map gives no level.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Generate(#[from] GenerateError),
    /// The level gives no pack.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
}

/// In the pack's own format and version.
pub fn repair(
    source: GenerateInput,
    pack: &Pack,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<Pack, RepairError> {
    let field = source.world()?;
    let (audit, player) = (Audit::new(source, &field, pack), field.player());
    let (mut settled, stations) = sound_part(&audit);
    Inspector::new(&field).snap_nodes(&mut settled);
    let base = if let Pack::Nav(_) = pack { &WaypointGraph::default() } else { &settled };
    let (level, _) = generate_on(source, base, on_stage)?;
    let (mut filler, _) = waysmith_packs::make(&level, pack.target())?;
    let filling = filler.outline(&player);
    let mut draft = Draft {
        points: settled.stations.iter().map(|station| [Some(station.id), None]).collect(),
        graph: settled,
    };
    let starts = if let (Lookup::Areas(mesh), Pack::Nav(nav)) = (&audit.lookup, &mut filler) {
        let kept = areas::Kept { mesh, indices: &stations };
        kept.fill(&mut draft, nav, &filling);
        level
            .waypoints
            .iter()
            .filter(|it| it.is_spawn())
            .filter_map(|spawn| kept.at(spawn.position))
            .collect()
    } else {
        draft.fill_waypoints(&filling);
        Vec::new()
    };
    draft.prune(starts, matches!(pack, Pack::Nav(_)));
    let feet = draft.graph.stations.iter().map(|station| station.feet).collect_vec();
    let sight = if let Pack::Way(_) = pack { Inspector::new(&field).sight_pairs(&feet) } else { Vec::new() };
    let patchwork = GraphRepair { points: draft.points, legs: draft.graph.legs, sight };
    Ok(pack.mended(&filler, &patchwork, &player).unwrap_or(filler))
}

/// With the index that each of its stations had. What may stand on a prop of unknown shape is left as it is.
fn sound_part(audit: &Audit) -> (WaypointGraph, Vec<usize>) {
    let (trial, mut sketch) = (audit.trial(), audit.sketch.clone());
    let mut passages = trial.passages.into_iter();
    sketch.legs.retain_mut(|leg| match passages.next() {
        Some(Passage::Impossible(obstacle)) => obstacle.doubt(audit, leg).is_some(),
        Some(Passage::Needs(motion)) => {
            leg.motion = motion;
            true
        }
        _ => true,
    });
    let is_sound = |index: usize| match trial.misfits[index] {
        Some(NodeFit::InAir(_)) => audit.prop_near(audit.feet(index)).is_some(),
        misfit => misfit.is_none(),
    };
    let kept = (0..sketch.stations.len()).filter(|index| is_sound(*index)).collect();
    sketch.retain(is_sound);
    (sketch, kept)
}

/// The patchwork's points, with where they are and what links them.
struct Draft {
    points: Vec<[Option<u32>; 2]>,
    graph: WaypointGraph,
}

impl Draft {
    fn add(&mut self, filling: &WaypointGraph, index: usize) -> usize {
        self.points.push([None, Some(filling.stations[index].id)]);
        self.graph.stations.push(filling.stations[index].clone());
        self.points.len() - 1
    }

    fn fill_waypoints(&mut self, filling: &WaypointGraph) {
        let own = self
            .graph
            .stations
            .iter()
            .enumerate()
            .map(|(index, it)| GeomWithData::new(it.feet.to_array(), index));
        let (own, [aside, height]) = (RTree::bulk_load(own.collect()), SAME_WAYPOINT);
        let place = |index: usize| {
            let feet = filling.stations[index].feet;
            let near = own.locate_within_distance(feet.into(), height * height);
            let near = near.map(|it| ((Vec3::from(*it.geom()) - feet).xy().length(), it.data));
            let free = near.filter(|(distance, own)| *distance <= aside && self.points[*own][1].is_none());
            let Some((_, own)) = free.min_by_key(|(distance, own)| (distance.to_bits(), *own)) else {
                return self.add(filling, index);
            };
            self.points[own][1] = Some(filling.stations[index].id);
            own
        };
        let places = (0..filling.stations.len()).map(place).collect_vec();
        self.graph.legs.extend(
            filling.legs.iter().map(|leg| GraphEdge { ends: leg.ends.map(|end| places[end]), ..*leg }),
        );
    }

    /// Drops twin links, and the person's own islands. Waypoints in a trap go too, since bots roam to any; areas stay.
    fn prune(&mut self, starts: Vec<usize>, keeps_traps: bool) {
        self.graph.legs = self.graph.legs.iter().copied().unique_by(|leg| leg.ends).collect();
        let count = self.points.len();
        let is_generated = |index: &usize| self.points[*index][1].is_some();
        let parts = Parts::new(count, self.graph.legs.iter().map(|leg| leg.ends));
        let standings = parts.standings((0..count).filter(is_generated).chain(starts.iter().copied()));
        let is_kept = Vec::from_iter((0..count).map(|index| {
            is_generated(&index)
                || starts.contains(&index)
                || standings[index] == Standing::Joined
                || (keeps_traps && standings[index] == Standing::Trap)
        }));
        self.graph.retain(|index| is_kept[index]);
        self.points =
            self.points.iter().zip(is_kept).filter_map(|(ids, is_kept)| is_kept.then_some(*ids)).collect();
    }
}
