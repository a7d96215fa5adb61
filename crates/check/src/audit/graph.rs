//! The graph under audit, in its map.

use glam::Vec3;
use waysmith_bots::LoadedPack;
use waysmith_files::{count, list};
use waysmith_level::{GraphEdge, Level, WaypointGraph};
use waysmith_navgen::GenerateInput;
use waysmith_packs::{BotParams, Pack};
use waysmith_sim::MapWorld;

use super::area_index::AreaIndex;
use crate::blind_spots::{BlindSpot, missing_models};
use crate::{Finding, Rule};

pub struct Audit<'a> {
    pub input: GenerateInput<'a>,
    pub map_world: &'a MapWorld<'a>,
    pub pack: &'a Pack,
    pub bot_params: BotParams,
    pub graph: WaypointGraph,
    pub lookup: NodeLookup<'a>,
    /// The solid props whose models are missing.
    pub props: Vec<BlindSpot>,
}

/// How bots find their place in the graph.
pub enum NodeLookup<'a> {
    Waypoints(Box<LoadedPack>),
    Areas(AreaIndex<'a>),
}

impl<'a> Audit<'a> {
    pub fn new(input: GenerateInput<'a>, map_world: &'a MapWorld<'a>, pack: &'a Pack) -> Self {
        let lookup = match pack.mesh() {
            Some(mesh) => NodeLookup::Areas(AreaIndex::new(mesh)),
            None => NodeLookup::Waypoints(Box::new(LoadedPack::of(pack, map_world, &Level::default()))),
        };
        let props = missing_models(input).collect();
        let (bot_params, graph) =
            (pack.bot_params(&map_world.player()), pack.stored_graph(&map_world.player()));
        Self { input, map_world, pack, bot_params, graph, lookup, props }
    }

    /// The node that a bot with its feet here takes to be its own.
    pub fn locate(&self, feet: Vec3) -> Option<usize> {
        match &self.lookup {
            NodeLookup::Waypoints(loaded) => {
                let body = &self.input.profile.body;
                let is_low = !self.map_world.world().fits(body.hull(false), feet + Vec3::Z);
                loaded.nearest_seen(feet + Vec3::Z * body.eye(is_low))
            }
            NodeLookup::Areas(mesh) => mesh.under(feet),
        }
    }

    pub fn noun(&self) -> &'static str {
        self.pack.target().noun()
    }

    pub fn feet(&self, node: usize) -> Vec3 {
        self.graph.nodes[node].feet
    }

    pub fn id(&self, node: usize) -> u32 {
        self.graph.nodes[node].id
    }

    /// `waypoint 4`, or `3 waypoints (4, 5 and 9)`.
    pub fn named(&self, ids: &[u32]) -> String {
        match ids {
            [id] => format!("{} {id}", self.noun()),
            _ => format!("{} ({})", count(ids.len(), self.noun()), list(ids.iter().map(u32::to_string))),
        }
    }

    pub fn finding(
        &self,
        rule: Rule,
        nodes: &[usize],
        position: Vec3,
        message: String,
        remedy: &str,
    ) -> Finding {
        let waypoints = nodes.iter().map(|node| self.id(*node)).collect();
        Finding { waypoints, ..Finding::new(rule, position, message, remedy) }
    }

    /// The doubt, if a prop whose model is missing is near enough for players to stand on it here.
    pub fn prop_near(&self, feet: Vec3) -> Option<String> {
        let near = self.props.iter().filter(|prop| prop.reach.nearest(feet) == feet);
        near.min_by_key(|prop| prop.position.distance(feet).to_bits()).map(|prop| prop.description.clone())
    }

    pub fn middle(&self, edge: &GraphEdge) -> Vec3 {
        match &self.lookup {
            NodeLookup::Areas(mesh) => mesh.crossing(edge.ends).ends[0],
            NodeLookup::Waypoints(_) => self.feet(edge.ends[0]).midpoint(self.feet(edge.ends[1])),
        }
    }
}
