//! Keeping out of regions. Each is cut out of the lattice and the graph, and the graph is mended round it.

use glam::Vec3;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waysmith_level::{Edit, EditFailure, Level, Link, LinkKind, Place};
use waysmith_map::Bounds;
use waysmith_sim::{GroundProbe, MapWorld, Proof, Spot, replay};

use super::{Editor, Edits, Ends, REACH, distance_to};
use crate::LevelBuild;
use crate::sparsify::{self, Clearance, LONGEST_LINK, PointId, Using};
use crate::survey::{Lattice, SPACING};

/// Of a region that is given by one position.
const USUAL_RADIUS: f32 = 64.0;
/// Ways round a region are looked for this far from it. Run-ups and bends take the rest of [`REACH`].
const MENDED: f32 = 352.0;
/// How far a move may stray from the box round its ends, unless a trigger pushes the player.
const STRAYING: f32 = 160.0;
/// So many waypoints are tried in place of the lost end of a long move.
const MOST_TRIED: usize = 6;

/// What the regions take out of the graph.
#[derive(Default)]
pub struct Cut {
    /// Those that players come near.
    regions: Vec<Bounds>,
    /// Each with its edit.
    points: Vec<(usize, PointId)>,
    links: Vec<Ends>,
}

/// What a place covers: a position, or all entities of a name.
fn extent(field: &MapWorld, place: &Place) -> Bounds {
    match place {
        Place::Position(position) => Bounds::around([*position]),
        Place::Name(name) => field
            .names()
            .all_typed(name)
            .into_iter()
            .map(|it| field.bounds(it))
            .fold(Bounds::EMPTY, Bounds::union),
    }
}

fn is_near_floor(region: &Bounds, lattice: &Lattice) -> bool {
    let space = region.grown(Vec3::new(4.0, 4.0, 8.0) * SPACING);
    lattice.nodes.iter().any(|node| space.touches(&Bounds::around([node.spot.position])))
}

/// The player's box, and a little more to each side.
fn body_at(ground_probe: &GroundProbe, spot: &Spot) -> Bounds {
    let (hull, feet) = (ground_probe.hull(spot), spot.position);
    Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown((hull.half + 0.5).with_z(0.0))
}

fn may_cross(level: &Level, link: &Link, region: &Bounds) -> bool {
    let (from, to) = level.ends(link);
    let space = Bounds::around([from, link.technique.via.unwrap_or(to), to]).grown(Vec3::splat(STRAYING));
    let may_stray_far = match link.kind {
        LinkKind::Push | LinkKind::Teleport | LinkKind::Lift => true,
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Climb => false,
    };
    may_stray_far || space.touches(region)
}

/// Takes the regions out of the floor.
fn cut_floor(field: &MapWorld, build: &mut LevelBuild, regions: &[(usize, Bounds)]) {
    let LevelBuild { survey, thinned, .. } = build;
    let ground_probe = GroundProbe::new(field.world());
    let is_in_any = |space: Bounds| regions.iter().any(|(_, region)| region.touches(&space));
    let is_cut =
        Vec::from_iter(survey.lattice.nodes.iter().map(|node| is_in_any(body_at(&ground_probe, &node.spot))));
    for node in survey.lattice.ids().filter(|node| is_cut[node.index()]) {
        survey.lattice.detach(node);
    }
    // The mesh takes short drops from the leaps, unproved.
    survey.leaps.retain(|leap| {
        let [from, to] = [leap.from, leap.to].map(|node| &survey.lattice[node].spot);
        let is_straight_down = leap.via.is_none() && from.flat_distance(to) <= 1.5 * SPACING;
        let falls_through =
            is_straight_down && is_in_any(body_at(&ground_probe, from).union(body_at(&ground_probe, to)));
        !(is_cut[leap.from.index()] || is_cut[leap.to.index()] || falls_through)
    });
    thinned.floor.retain(|node| !is_cut[node.index()]);
    thinned.clearance = Clearance::new(&ground_probe, &survey.lattice, &survey.zones);
    for point in thinned.graph.node_weights_mut() {
        if is_cut[point.node.index()] && !is_in_any(body_at(&ground_probe, &point.spot)) {
            point.node = survey.node_under(&ground_probe, &point.spot).unwrap_or(point.node);
        }
    }
}

impl Edits<'_> {
    /// Those that fit, each with its edit.
    fn regions(&mut self, field: &MapWorld, build: &LevelBuild) -> Vec<(usize, Bounds)> {
        let (ground_probe, height) = (GroundProbe::new(field.world()), field.player().standing_height);
        let mut bodies = Vec::new();
        for (anchor, home) in build.anchors.placed.iter().zip(&build.homes).filter(|(it, _)| it.is_spawn()) {
            bodies.push(body_at(&ground_probe, &anchor.spot));
            bodies.extend(
                home.map(|id| body_at(&ground_probe, &build.thinned.graph[build.points[id.index()]].spot)),
            );
        }
        let mut regions = Vec::new();
        for (index, (edit, outcome)) in self.edits.iter().zip(&mut self.outcomes).enumerate() {
            let Edit::KeepOut { radius, .. } = edit else { continue };
            let extents = Vec::from_iter(edit.places().into_iter().map(|it| extent(field, it)));
            if extents.contains(&Bounds::EMPTY) {
                outcome.misfit = Some(EditFailure::NoEntity);
                continue;
            }
            let core = extents.into_iter().fold(Bounds::EMPTY, Bounds::union);
            let radius = radius.unwrap_or(if core.size() == Vec3::ZERO { USUAL_RADIUS } else { 0.0 });
            let mut region = core.grown(Vec3::splat(radius.max(1.0)));
            // Corners on the floor, or at the eyes, mean the space in which players walk.
            if region.size().z < height {
                region.max.z = region.min.z + height;
            }
            outcome.places = vec![region.min, region.max];
            outcome.misfit = bodies.iter().any(|body| body.touches(&region)).then_some(EditFailure::Needed);
            regions.extend(outcome.misfit.is_none().then_some((index, region)));
        }
        regions
    }

    /// Makes the regions deadly, so that no move is proved through them, and cuts them out of the floor.
    pub(super) fn keep_out(&mut self, field: &mut MapWorld, build: &mut LevelBuild) -> Cut {
        let (regions, mut cut) = (self.regions(field, build), Cut::default());
        if regions.is_empty() {
            return cut;
        }
        let level = &build.level;
        let is_at_risk = |link: &&Link| {
            regions.iter().any(|(_, region)| may_cross(level, link, region)) && replay(field, level, link)
        };
        let at_risk: Vec<&Link> = level.links.par_iter().filter(is_at_risk).collect();
        field.forbid(regions.iter().map(|(_, region)| *region).collect());
        let field = &*field;
        let crossing: Vec<&Link> =
            at_risk.into_par_iter().filter(|link| !replay(field, level, link)).collect();
        cut.links
            .extend(crossing.iter().map(|link| [link.from, link.to].map(|end| build.points[end.index()])));

        let (ground_probe, graph) = (GroundProbe::new(field.world()), &build.thinned.graph);
        for &(edit, region) in &regions {
            let is_inside = |id: &PointId| region.touches(&body_at(&ground_probe, &graph[*id].spot));
            let inside = Vec::from_iter(graph.node_indices().filter(is_inside));
            let is_crossed = crossing.iter().any(|link| may_cross(level, link, &region));
            if is_crossed || !inside.is_empty() || is_near_floor(&region, &build.survey.lattice) {
                cut.regions.push(region);
            } else {
                self.outcomes[edit].misfit = Some(EditFailure::Remote);
            }
            cut.points.extend(inside.into_iter().map(|id| (edit, id)));
        }
        cut_floor(field, build, &regions);
        cut
    }
}

impl Cut {
    fn is_within(&self, reach: f32, position: Vec3) -> bool {
        self.regions.iter().any(|region| distance_to(region, position) <= reach)
    }
}

impl Editor<'_, '_> {
    pub(super) fn cut_and_mend(&mut self, cut: &Cut) {
        if cut.regions.is_empty() {
            return;
        }
        let mut taken = Vec::new();
        let attached = cut.points.iter().flat_map(|(_, id)| self.links_of(*id)).map(|(ends, _)| ends);
        for ends in Vec::from_iter(cut.links.iter().copied().chain(attached)) {
            let Some(proof) = self.cut(ends) else { continue };
            taken.push((ends.map(|end| self.position(end)), proof));
            for end in ends {
                if cut.is_within(MENDED, self.position(end)) {
                    self.draft.fixed.remove(&end);
                }
            }
        }
        let mut removed = Vec::new();
        for &(edit, id) in &cut.points {
            removed.extend(self.draft.graph.node_weight(id).map(|point| (edit, point.clone())));
            self.draft.remove(id);
        }
        for (edit, point) in removed {
            point.anchors.into_iter().for_each(|anchor| self.pass_on(edit, anchor, point.node));
        }
        self.add_waypoints_for_lost();
        self.mend_within_reach(cut);
        for (ends, proof) in taken {
            self.replace_move(ends, &proof);
        }
        self.remove_dead_ends();
    }

    fn mend_within_reach(&mut self, cut: &Cut) {
        let far_links = |editor: &Self| {
            let links = editor.draft.graph.edge_references().map(|edge| [edge.source(), edge.target()]);
            Vec::from_iter(
                links.filter(|ends| ends.iter().any(|end| !cut.is_within(REACH, editor.position(*end)))),
            )
        };
        let before = FxHashSet::from_iter(far_links(self));
        sparsify::mend(self.draft, |position| cut.is_within(MENDED, position));
        // A new waypoint that this leaves without links goes with the dead ends.
        for ends in far_links(self).into_iter().filter(|ends| !before.contains(ends)) {
            self.cut(ends);
        }
    }

    /// A long fall, a teleport or a ride that has lost one end may work from a waypoint beside it.
    fn replace_move(&mut self, [from, to]: [Vec3; 2], before: &Proof) {
        let at = |position: Vec3| self.draft.around(position, 0.1).first().copied();
        let beside = |position: Vec3| self.draft.around(position, LONGEST_LINK).into_iter().take(MOST_TRIED);
        let is_long = from.distance(to) > LONGEST_LINK
            || before.technique.via.is_some()
            || before.kind == LinkKind::Lift;
        let tries: Vec<Ends> = match (at(from), at(to)) {
            (None, Some(to)) if is_long => beside(from).map(|from| [from, to]).collect(),
            (Some(from), None) if is_long => beside(to).map(|to| [from, to]).collect(),
            _ => return,
        };
        let limit = from.distance(to) + 2.0 * LONGEST_LINK;
        for ends in tries {
            if self.draft.has_route(ends[0], ends[1], limit, Using::Anything, &before.needs) {
                return;
            }
            if let Some(proof) = self.again(ends, before).filter(|it| it.kind == before.kind) {
                return self.offer(ends, Some(proof));
            }
        }
    }

    /// Those that the cut has left with no way in or none out, unless a tag needs them.
    fn remove_dead_ends(&mut self) {
        loop {
            let graph = &self.draft.graph;
            let is_dead_end = |id: &PointId| {
                graph[*id].anchors.is_empty()
                    && [Incoming, Outgoing].iter().any(|way| graph.edges_directed(*id, *way).next().is_none())
            };
            let Some(id) = self.draft.unfixed().into_iter().find(is_dead_end) else { return };
            self.draft.remove(id);
        }
    }
}
