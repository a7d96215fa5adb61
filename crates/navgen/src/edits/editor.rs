//! The sparse graph while it is edited, with the record of which edit did what. The edits themselves are methods
//! in the files of their subjects.

use glam::{Vec3, Vec3Swizzles};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_level::{Edit, EditFailure, LinkEdit};
use waysmith_sim::{MapWorld, Proof, Spot};

use super::locate;
use super::log::EditLog;
use crate::anchors::Anchors;
use crate::sparsify::{GraphBuilder, SHORTEST_LINK, SparseGraph, Vertex, VertexId};

/// An edit changes nothing that is further from it than this.
pub const EDIT_RADIUS: f32 = 512.0;
/// An edit that needs an existing waypoint takes the nearest within this distance.
const PICK_RADIUS: f32 = 48.0;

/// The start and end of a link.
pub type LinkEnds = [VertexId; 2];

/// A link that an edit added.
#[derive(Clone, Copy)]
pub struct AddedLink {
    pub edit: usize,
    /// No move proved it.
    pub is_forced: bool,
    pub flashlight: Option<bool>,
}

/// What the sparse graph cannot hold, and so is left for the assembled level. Waypoints are given by position,
/// since they have no ids yet.
pub struct DeferredEdits {
    /// Each edit that adds or removes a tag, with its waypoint.
    pub tags: Vec<(usize, Vec3)>,
    pub links: Vec<(AddedLink, [Vec3; 2])>,
}

/// The vertex that an edit means.
pub enum VertexRef {
    Existing(VertexId),
    /// It is not in the graph yet.
    New(Vertex),
}

pub struct GraphEditor<'a, 'config> {
    pub map_world: &'a MapWorld<'a>,
    pub builder: GraphBuilder<'a>,
    pub anchors: &'a Anchors,
    pub log: &'a mut EditLog<'config>,
    /// Each edit that adds or removes a tag, with its vertex.
    pub tag_edits: Vec<(usize, VertexId)>,
    pub added_links: FxHashMap<LinkEnds, AddedLink>,
    /// The links that were unlinked. Only another edit brings one back.
    pub banned_links: FxHashMap<LinkEnds, Proof>,
    /// The edits whose links a later move has broken.
    pub broken_edits: Vec<usize>,
    /// Each direction of an edit's link that no move proves.
    pub unproved_directions: Vec<(usize, [Vec3; 2])>,
    /// Each edit that removed a waypoint, and an earlier edit whose tag or link went with it.
    pub undone_edits: Vec<[usize; 2]>,
}

impl<'a, 'config> GraphEditor<'a, 'config> {
    pub fn new(
        map_world: &'a MapWorld,
        builder: GraphBuilder<'a>,
        anchors: &'a Anchors,
        log: &'a mut EditLog<'config>,
    ) -> Self {
        Self {
            map_world,
            builder,
            anchors,
            log,
            tag_edits: Vec::new(),
            added_links: FxHashMap::default(),
            banned_links: FxHashMap::default(),
            broken_edits: Vec::new(),
            unproved_directions: Vec::new(),
            undone_edits: Vec::new(),
        }
    }

    pub fn spot(&self, id: VertexId) -> Spot {
        self.builder.graph[id].spot
    }

    pub fn position(&self, id: VertexId) -> Vec3 {
        self.spot(id).position
    }

    /// The links into a vertex, and then those out of it.
    pub fn links_of(&self, id: VertexId) -> Vec<(LinkEnds, Proof)> {
        let graph = &self.builder.graph;
        let edges = graph.edges_directed(id, Incoming).chain(graph.edges_directed(id, Outgoing));
        edges.map(|edge| ([edge.source(), edge.target()], *edge.weight())).collect()
    }

    /// Adds a link that no edit asked for, unless an edit has removed it.
    pub fn link_unless_banned(&mut self, [from, to]: LinkEnds, proof: Proof) {
        if !self.banned_links.contains_key(&[from, to]) {
            self.builder.link(from, to, proof);
        }
    }

    /// Notes a tag edit for the assembled level, and returns the position at which it acts.
    pub fn defer_tag_edit(&mut self, edit: usize, id: VertexId) -> Vec<Vec3> {
        self.tag_edits.push((edit, id));
        vec![self.position(id)]
    }

    /// The existing vertex that a mapper means by a point.
    pub fn existing(&self, point: Vec3) -> Result<VertexId, EditFailure> {
        if let Some(id) = self.exactly_at(point) {
            return Ok(id);
        }
        self.nearest(locate::floor_spot(self.map_world, point)?.position, PICK_RADIUS)
            .ok_or(EditFailure::NoWaypoint)
    }

    /// The vertex within `radius` of the floor below a point, or else a new one there.
    pub fn existing_or_new(&self, point: Vec3, radius: f32) -> Result<VertexRef, EditFailure> {
        if let Some(id) = self.exactly_at(point) {
            return Ok(VertexRef::Existing(id));
        }
        let new = self.new_vertex(point)?;
        let existing = self.nearest(new.spot.position, radius.max(SHORTEST_LINK));
        Ok(existing.map_or(VertexRef::New(new), VertexRef::Existing))
    }

    /// Makes a vertex on the floor below a point, without adding it.
    pub fn new_vertex(&self, point: Vec3) -> Result<Vertex, EditFailure> {
        let builder = &self.builder;
        let spot = locate::floor_spot(self.map_world, point)?;
        let node = builder.survey.node_under(&builder.probe, &spot).ok_or(EditFailure::Unreached)?;
        Ok(Vertex { is_essential: true, ..builder.vertex_at(node, spot) })
    }

    /// Every waypoint is found by its own position, whatever supports it.
    fn exactly_at(&self, point: Vec3) -> Option<VertexId> {
        self.builder.around(point, 1.0).first().copied()
    }

    /// The nearest vertex that is not behind a wall.
    fn nearest(&self, feet: Vec3, radius: f32) -> Option<VertexId> {
        let chest = feet + Vec3::Z * self.builder.probe.crouched.height() / 2.0;
        self.builder.around(feet, radius).into_iter().find(|id| {
            let ray = self.position(*id) - feet;
            ray.xy().length() < SHORTEST_LINK || !self.map_world.world().sweep(Hull::POINT, chest, ray).hit()
        })
    }

    /// Logs what the edits did to each other, and returns the graph.
    pub fn finish(mut self) -> (SparseGraph, DeferredEdits) {
        self.log_failed_links();
        self.log_undone_edits();
        let position = |id: VertexId| self.position(id);
        let deferred = DeferredEdits {
            tags: self.tag_edits.iter().map(|(edit, id)| (*edit, position(*id))).collect(),
            links: self.added_links.iter().map(|(ends, added)| (*added, ends.map(position))).collect(),
        };
        (self.builder.graph, deferred)
    }

    fn log_failed_links(&mut self) {
        for &edit in &self.broken_edits {
            self.log.record(edit, Err(EditFailure::Unproved));
        }
        // If only one direction of a two-way link fails, the mapper is told which.
        for &(edit, direction) in &self.unproved_directions {
            let is_two_way = matches!(self.log.edits[edit], Edit::Link(LinkEdit { both_ways: true, .. }));
            if is_two_way && self.unproved_directions.iter().filter(|(other, _)| *other == edit).count() == 1
            {
                self.log.outcomes[edit].failed_way = Some(direction);
            }
        }
    }

    fn log_undone_edits(&mut self) {
        self.undone_edits.sort_unstable();
        self.undone_edits.dedup();
        for &[edit, earlier] in &self.undone_edits {
            let undone = self.log.edits[earlier];
            if !matches!(undone, Edit::Untag { .. }) {
                self.log.outcomes[edit].lost.push(format!("what edit {} added ({undone})", earlier + 1));
            }
        }
    }
}
