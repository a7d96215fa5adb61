//! Keep-out regions. Each becomes lethal in the collision world, so that no move is proved through it. It is cut
//! out of the lattice and the graph, and sparsification is run again in a band around it.

use glam::Vec3;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waysmith_level::{Edit, EditFailure, Level, Link, LinkKind, Place};
use waysmith_map::Bounds;
use waysmith_sim::{GroundProbe, MapWorld, Proof, Spot, replay};

use super::editor::{EDIT_RADIUS, GraphEditor, LinkEnds};
use super::locate::distance_to;
use super::log::EditLog;
use crate::level_build::LevelBuild;
use crate::sparsify::{self, Clearance, LONGEST_LINK, RouteFilter, VertexId};
use crate::survey::{Lattice, SPACING};

/// The radius of a region that is given by one position.
const DEFAULT_RADIUS: f32 = 64.0;
/// Routes around a region are looked for this far from it. Run-ups and corners take the rest of [`EDIT_RADIUS`].
const REPAIR_RADIUS: f32 = 352.0;
/// How far a move may leave the box around its ends, unless a trigger or a lift moves the player.
const MAX_DEVIATION: f32 = 160.0;
/// How many waypoints are tried in place of the lost end of a long move.
const MAX_TRIES: usize = 6;

/// What the regions take out of the graph.
#[derive(Default)]
pub struct GraphCut {
    /// The regions that players come near.
    regions: Vec<Bounds>,
    /// The vertices inside those, each with the edit of its region.
    vertices: Vec<(usize, VertexId)>,
    /// The links that pass through them.
    links: Vec<LinkEnds>,
}

impl GraphCut {
    fn is_within(&self, radius: f32, position: Vec3) -> bool {
        self.regions.iter().any(|region| distance_to(region, position) <= radius)
    }
}

/// Makes the regions lethal and cuts them out of the floor. Returns what is still to be cut out of the graph.
pub fn apply(log: &mut EditLog, map_world: &mut MapWorld, build: &mut LevelBuild) -> GraphCut {
    let regions = valid_regions(log, map_world, build);
    let mut cut = GraphCut::default();
    if regions.is_empty() {
        return cut;
    }
    let bounds = Vec::from_iter(regions.iter().map(|(_, region)| *region));
    let level = &build.level;

    // A link crosses a region if its move can be replayed without the regions, and not with them.
    let is_at_risk = |link: &&Link| {
        bounds.iter().any(|region| may_cross(level, link, region)) && replay(map_world, level, link)
    };
    let at_risk: Vec<&Link> = level.links.par_iter().filter(is_at_risk).collect();
    map_world.forbid(bounds.clone());
    let crossing: Vec<&Link> =
        at_risk.into_par_iter().filter(|link| !replay(map_world, level, link)).collect();
    let vertices = &build.index.waypoint_vertices;
    cut.links.extend(crossing.iter().map(|link| [link.from, link.to].map(|end| vertices[end.index()])));

    let (probe, graph) = (GroundProbe::new(map_world.world()), &build.sparse.graph);
    for (edit, region) in regions {
        let is_inside = |id: &VertexId| region.touches(&player_bounds(&probe, &graph[*id].spot));
        let inside = Vec::from_iter(graph.node_indices().filter(is_inside));
        let is_crossed = crossing.iter().any(|link| may_cross(level, link, &region));
        if is_crossed || !inside.is_empty() || is_near_floor(&region, &build.survey.lattice) {
            cut.regions.push(region);
        } else {
            log.record(edit, Err(EditFailure::Remote));
        }
        cut.vertices.extend(inside.into_iter().map(|id| (edit, id)));
    }
    cut_floor(&probe, build, &bounds);
    cut
}

/// The region of each keep-out edit that names only existing entities and covers no spawn, with that edit.
fn valid_regions(log: &mut EditLog, map_world: &MapWorld, build: &LevelBuild) -> Vec<(usize, Bounds)> {
    let probe = GroundProbe::new(map_world.world());
    let mut spawns = Vec::new();
    for (anchor, waypoint) in build.anchors.placed.iter().zip(&build.index.anchor_waypoints) {
        if anchor.is_spawn() {
            spawns.push(player_bounds(&probe, &anchor.spot));
            if let Some(id) = waypoint {
                let vertex = &build.sparse.graph[build.index.waypoint_vertices[id.index()]];
                spawns.push(player_bounds(&probe, &vertex.spot));
            }
        }
    }
    let mut regions = Vec::new();
    for (index, (edit, outcome)) in log.edits.iter().zip(&mut log.outcomes).enumerate() {
        let Edit::KeepOut { radius, .. } = edit else { continue };
        let Some(region) = region_around(map_world, &edit.places(), *radius) else {
            outcome.misfit = Some(EditFailure::NoEntity);
            continue;
        };
        outcome.places = vec![region.min, region.max];
        if spawns.iter().any(|spawn| spawn.touches(&region)) {
            outcome.misfit = Some(EditFailure::Needed);
        } else {
            // Unlike other edits, a keep-out may name entities that are in several places.
            outcome.misfit = None;
            regions.push((index, region));
        }
    }
    regions
}

/// Returns `None` if one of the places is a name that no entity has.
fn region_around(map_world: &MapWorld, places: &[&Place], radius: Option<f32>) -> Option<Bounds> {
    let mut core = Bounds::EMPTY;
    for place in places {
        let bounds = match place {
            Place::Position(position) => Bounds::around([*position]),
            Place::Name(name) => {
                let entities = map_world.names().all_for_user_name(name).into_iter();
                entities.map(|entity| map_world.bounds(entity)).fold(Bounds::EMPTY, Bounds::union)
            }
        };
        if bounds == Bounds::EMPTY {
            return None;
        }
        core = core.union(bounds);
    }
    let radius = radius.unwrap_or(if core.size() == Vec3::ZERO { DEFAULT_RADIUS } else { 0.0 });
    let mut region = core.grown(Vec3::splat(radius.max(1.0)));
    // Corners that are all on the floor, or all at eye level, mean the space in which players walk.
    let height = map_world.player().standing_height;
    if region.size().z < height {
        region.max.z = region.min.z + height;
    }
    Some(region)
}

fn is_near_floor(region: &Bounds, lattice: &Lattice) -> bool {
    let near = region.grown(Vec3::new(4.0, 4.0, 8.0) * SPACING);
    lattice.nodes.iter().any(|node| near.touches(&Bounds::around([node.spot.position])))
}

/// The player's hull at a spot, and a little more to each side.
fn player_bounds(probe: &GroundProbe, spot: &Spot) -> Bounds {
    let (hull, feet) = (probe.hull(spot), spot.position);
    Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown((hull.half + 0.5).with_z(0.0))
}

/// A cheap test before the replay.
fn may_cross(level: &Level, link: &Link, region: &Bounds) -> bool {
    match link.kind {
        LinkKind::Push | LinkKind::Teleport | LinkKind::Lift => true,
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Climb => {
            let (from, to) = level.ends(link);
            let bounds = Bounds::around([from, link.technique.via.unwrap_or(to), to]);
            bounds.grown(Vec3::splat(MAX_DEVIATION)).touches(region)
        }
    }
}

/// Takes the regions out of the survey and the distance field.
fn cut_floor(probe: &GroundProbe, LevelBuild { survey, sparse, .. }: &mut LevelBuild, regions: &[Bounds]) {
    let is_in_region = |bounds: Bounds| regions.iter().any(|region| region.touches(&bounds));
    let is_cut = Vec::from_iter(
        survey.lattice.nodes.iter().map(|node| is_in_region(player_bounds(probe, &node.spot))),
    );
    for node in survey.lattice.ids().filter(|node| is_cut[node.index()]) {
        survey.lattice.detach(node);
    }
    // The nav mesh takes its short drops from the candidates without proving them.
    survey.candidates.retain(|candidate| {
        let [from, to] = [candidate.from, candidate.to].map(|node| &survey.lattice[node].spot);
        let is_short_drop = candidate.via.is_none() && from.flat_distance(to) <= 1.5 * SPACING;
        let falls_through =
            is_short_drop && is_in_region(player_bounds(probe, from).union(player_bounds(probe, to)));
        !(is_cut[candidate.from.index()] || is_cut[candidate.to.index()] || falls_through)
    });
    sparse.reached.retain(|node| !is_cut[node.index()]);
    sparse.clearance = Clearance::new(probe, &survey.lattice, &survey.zones);
    // A vertex just outside a region may have had its node inside.
    for vertex in sparse.graph.node_weights_mut() {
        if is_cut[vertex.node.index()] && !is_in_region(player_bounds(probe, &vertex.spot)) {
            vertex.node = survey.node_under(probe, &vertex.spot).unwrap_or(vertex.node);
        }
    }
}

impl GraphEditor<'_, '_> {
    pub(super) fn cut_and_repair(&mut self, cut: &GraphCut) {
        if cut.regions.is_empty() {
            return;
        }
        let removed_links = self.remove_cut_links(cut);
        self.remove_cut_vertices(cut);
        self.add_vertices_for_lost_anchors();
        self.repair_near(cut);
        for (ends, proof) in removed_links {
            self.replace_long_move(ends, &proof);
        }
        self.remove_dead_ends();
    }

    /// Removes the links, and lets the repair change their ends. Returns each with the positions of its ends.
    fn remove_cut_links(&mut self, cut: &GraphCut) -> Vec<([Vec3; 2], Proof)> {
        let at_cut_vertices =
            cut.vertices.iter().flat_map(|(_, id)| self.links_of(*id)).map(|(ends, _)| ends);
        let mut removed = Vec::new();
        for ends in Vec::from_iter(cut.links.iter().copied().chain(at_cut_vertices)) {
            let Some(proof) = self.builder.unlink(ends[0], ends[1]) else { continue };
            removed.push((ends.map(|end| self.position(end)), proof));
            for end in ends {
                if cut.is_within(REPAIR_RADIUS, self.position(end)) {
                    self.builder.fixed.remove(&end);
                }
            }
        }
        removed
    }

    /// All are removed before any anchor is reassigned, so that none goes to a vertex that is cut too.
    fn remove_cut_vertices(&mut self, cut: &GraphCut) {
        let mut removed = Vec::new();
        for &(edit, id) in &cut.vertices {
            // A vertex that is in two regions is listed twice.
            if let Some(vertex) = self.builder.graph.node_weight(id) {
                removed.push((edit, vertex.clone()));
                self.builder.remove(id);
            }
        }
        for (edit, vertex) in removed {
            for anchor in vertex.anchors {
                self.reassign_anchor(edit, anchor, vertex.node);
            }
        }
    }

    /// Repairs the graph around the regions, and takes back any new link that reaches beyond [`EDIT_RADIUS`].
    fn repair_near(&mut self, cut: &GraphCut) {
        let before = FxHashSet::from_iter(self.links_far_from(cut));
        sparsify::repair(&mut self.builder, |position| cut.is_within(REPAIR_RADIUS, position));
        for ends in self.links_far_from(cut) {
            if !before.contains(&ends) {
                self.builder.unlink(ends[0], ends[1]);
            }
        }
    }

    fn links_far_from(&self, cut: &GraphCut) -> Vec<LinkEnds> {
        let links = self.builder.graph.edge_references().map(|edge| [edge.source(), edge.target()]);
        links.filter(|ends| ends.iter().any(|end| !cut.is_within(EDIT_RADIUS, self.position(*end)))).collect()
    }

    /// A long fall, a teleport or a lift ride that has lost one end may work from a waypoint beside that end.
    fn replace_long_move(&mut self, [from, to]: [Vec3; 2], old: &Proof) {
        let is_long =
            from.distance(to) > LONGEST_LINK || old.technique.via.is_some() || old.kind == LinkKind::Lift;
        if !is_long {
            return;
        }
        let at = |position: Vec3| self.builder.around(position, 0.1).first().copied();
        let beside = |position: Vec3| self.builder.around(position, LONGEST_LINK).into_iter().take(MAX_TRIES);
        let tries: Vec<LinkEnds> = match (at(from), at(to)) {
            (None, Some(to)) => beside(from).map(|from| [from, to]).collect(),
            (Some(from), None) => beside(to).map(|to| [from, to]).collect(),
            (None, None) | (Some(_), Some(_)) => return,
        };
        let limit = from.distance(to) + 2.0 * LONGEST_LINK;
        for ends in tries {
            if self.builder.has_route(ends[0], ends[1], limit, RouteFilter::Anything, &old.needs) {
                return;
            }
            if let Some(proof) = self.prove_again(ends, old).filter(|new| new.kind == old.kind) {
                self.link_unless_banned(ends, proof);
                return;
            }
        }
    }

    /// Removes the vertices that the cut has left with no link in or none out, unless an anchor needs them.
    fn remove_dead_ends(&mut self) {
        loop {
            let graph = &self.builder.graph;
            let is_dead_end = |id: &VertexId| {
                graph[*id].anchors.is_empty()
                    && [Incoming, Outgoing].iter().any(|it| graph.edges_directed(*id, *it).next().is_none())
            };
            let Some(id) = self.builder.unfixed().into_iter().find(is_dead_end) else { return };
            self.builder.remove(id);
        }
    }
}
