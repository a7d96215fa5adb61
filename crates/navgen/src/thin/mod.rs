//! From the dense lattice to the graph that a person would draw.
//!
//! [`clearance`] measures the room at each node, and [`sites`] spreads waypoints by it.
//! [`walks`] links those that a roomy straight line joins. Each waypoint then owns a part of the
//! lattice ([`territory`]), and where two parts touch with no good route between their waypoints,
//! [`bends`] adds what the way needs. [`moves`] does the same for the leaps in [`crossings`].
//! [`prune`] drops what turned out to serve nothing, and [`tidy`] clears up after them all.

mod bends;
mod clearance;
mod crossings;
mod draft;
mod moves;
mod prune;
mod sites;
mod territory;
mod tidy;
mod walks;

use waysmith_physics::World;

pub use draft::{Graph, Point};

use crate::Stage;
use crate::anchors::Anchor;
use crate::footing::Footing;
use crate::survey::{NodeId, Survey};
use draft::Draft;
use territory::Territories;

pub struct Thinned {
    pub graph: Graph,
    /// The lattice nodes that the proved links bear out.
    pub floor: Vec<NodeId>,
}

pub fn thin(world: &World, survey: &Survey, anchors: &[Anchor], on_stage: &mut dyn FnMut(Stage)) -> Thinned {
    on_stage(Stage::Waypoints);
    let mut draft = Draft::new(Footing::new(world), &survey.lattice);
    sites::place(&mut draft, anchors);
    let territories = Territories::new(&draft);

    on_stage(Stage::Walks);
    walks::link_neighbours(&mut draft);
    bends::repair(&mut draft, &territories);

    on_stage(Stage::Moves);
    moves::link_leaps(&mut draft, &territories, &survey.leaps);
    let is_reached = prune::prune(&mut draft, anchors);
    let is_borne_out = |node: &NodeId| {
        territories.owner(*node).is_some_and(|owner| is_reached.get(owner.index()) == Some(&true))
    };
    let floor = survey.lattice.ids().filter(is_borne_out).collect();
    tidy::merge_twins(&mut draft);
    walks::link_neighbours(&mut draft);
    tidy::uncrowd(&mut draft);
    Thinned { graph: draft.graph, floor }
}
