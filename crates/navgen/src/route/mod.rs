//! Routes between two places of a map, found without generating its level.
//!
//! A* runs on a `graph` that is built as the search goes, with nodes as large as the room around them. The path is
//! pulled straight and played by a simulated player, which gives its `legs`, and is measured from wall to wall for its
//! `corridor`. Where plain moves give out, `skilled` asks the search over actions.

mod corridor;
mod ends;
mod graph;
mod lane_report;
mod legs;
mod modifiers;
mod moves;
mod search;
mod skilled;

pub use corridor::CrossSection;
use ends::RouteEnd;
use glam::Vec3;
use graph::ClearanceGraph;
pub use lane_report::{LaneReport, LanesReport, Meeting};
pub use legs::Leg;
pub use modifiers::RouteModifiers;
use schemars::JsonSchema;
use search::RouteFinder;
use serde::Serialize;
use waysmith_files::InputError;
use waysmith_level::{EntityRef, Level, Place, WaypointId};
use waysmith_sim::{GroundProbe, MapWorld};

use crate::input::GenerateInput;
pub use crate::mode::lanes::{LaneFinder, LaneSearch};

/// How often the search is run again because the simulated player could not follow its path.
const MAX_RETRIES: usize = 8;
/// One skilled move for the whole route is hard to follow, so it must take no more than this share of the time.
const SHORTCUT_SHARE: f32 = 0.8;

/// The moves that a route may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moves {
    /// Those that a level's links have.
    Plain,
    /// Also what the search over actions finds.
    Skilled,
}

/// The result of `level-route --from --to`.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct RouteReport {
    /// Whether a route was found.
    pub found: bool,
    /// How far the player travels, in map units. Null if no route was found.
    pub length: Option<f32>,
    /// How long that takes, if each leg begins at rest.
    pub seconds: Option<f32>,
    /// The floor from wall to wall along the route, wherever the player is on foot.
    pub corridor: Vec<CrossSection>,
    /// The narrowest part of the corridor.
    pub narrowest: Option<CrossSection>,
    /// The moves that the simulated player made, in order.
    pub legs: Vec<Leg>,
    /// The doors and other entities that must first be opened, moved or broken.
    pub needs: Vec<EntityRef>,
    /// The entities that may change the player's gravity, speed or keys on the way, which was not simulated.
    pub unsure: Vec<EntityRef>,
    /// If no route was found, where the search came nearest.
    #[schemars(with = "Option<[f32; 3]>")]
    pub nearest: Option<Vec3>,
    /// How many nodes the search has built.
    pub nodes: usize,
}

/// The waypoint of a level that a place belongs to. `None` if none is near.
pub fn waypoint_at(
    map_world: &MapWorld,
    level: &Level,
    place: &Place,
) -> Result<Option<WaypointId>, InputError> {
    const NEAR: f32 = 256.0;
    let feet = RouteEnd::at(map_world, place)?.spot.position;
    Ok(level.nearest(feet).filter(|id| level.waypoint(*id).position.distance(feet) <= NEAR))
}

/// Fails only if a place does not exist, or has no floor. `input` must be the one that the map world was built from.
pub fn find_route(
    input: GenerateInput,
    map_world: &MapWorld,
    from: &Place,
    to: &Place,
    moves: Moves,
) -> Result<RouteReport, InputError> {
    let (start, goal) = (RouteEnd::at(map_world, from)?.spot, RouteEnd::at(map_world, to)?);
    let modifiers = RouteModifiers::new(input, map_world);
    let world = map_world.world_at_start().with_modifiers(modifiers.possible_at(&start)[0]);
    let probe = GroundProbe::new(&world);
    let shortcut = (moves == Moves::Skilled).then(|| skilled::direct(probe, start, &goal)).flatten();

    let (mut report, mut avoided, mut has_large_nodes) = (RouteReport::default(), Vec::new(), true);
    let mut found = None;
    while found.is_none() && avoided.len() <= MAX_RETRIES {
        let graph = ClearanceGraph::new(probe, has_large_nodes);
        let mut finder = RouteFinder::new(map_world, &modifiers, graph, start, &goal, &avoided);
        let path = finder.run(if has_large_nodes { Moves::Plain } else { moves });
        report.nodes += finder.node_count();
        report.nearest = Some(rounded(finder.nearest()));
        match path.map(|path| legs::play(map_world, &modifiers, &world, start, &path)) {
            Some(Ok(legs)) => found = Some(legs),
            Some(Err(failed_at)) => avoided.push(failed_at),
            // A hatch or a teleport may lie between two large nodes.
            None if has_large_nodes => has_large_nodes = false,
            None => break,
        }
    }
    let seconds = |legs: &Vec<Leg>| legs.iter().map(|leg| leg.seconds).sum::<f32>();
    let shortcut = shortcut.map(|run| vec![Leg::of_inputs(&world, run)]);
    let is_worth_it =
        |legs: &Vec<Leg>| found.as_ref().is_none_or(|other| seconds(legs) < SHORTCUT_SHARE * seconds(other));
    let Some(legs) = shortcut.filter(is_worth_it).or(found) else {
        return Ok(report);
    };
    let corridor = legs::corridor(probe, &legs);
    Ok(RouteReport {
        found: true,
        length: Some(legs.iter().map(|leg| leg.length).sum()),
        seconds: Some(tenths(seconds(&legs))),
        narrowest: corridor::narrowest(&corridor),
        needs: legs::needs(map_world, &legs),
        unsure: modifiers
            .unsure(legs.iter().flat_map(Leg::lines))
            .into_iter()
            .map(|it| map_world.label(it))
            .collect(),
        nearest: None,
        corridor,
        legs,
        ..report
    })
}

fn rounded(point: Vec3) -> Vec3 {
    // Adding 0 turns −0 into 0.
    point.round() + 0.0
}

fn tenths(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}
