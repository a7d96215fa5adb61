//! All that the page shows, as the JSON that `page/types.js` describes.

use glam::Vec3;
use serde::Serialize;
use serde_json::{Value, json};
use waysmith_bots::{ChatLine, Ending};
use waysmith_check::{Finding, MapReport};
use waysmith_level::{EditOutcome, Level, WaypointGraph};
use waysmith_puzzle::Replay;

use crate::palette::{self, MARKERS, TINTS};
use crate::{Geometry, areas, diagram, overlay};

/// What a page shows.
#[derive(Clone, Copy)]
pub struct PageData<'a> {
    /// With its edits.
    pub level: &'a Level,
    /// Of its map.
    pub geometry: &'a Geometry,
    /// A [`waysmith_check::review`] of that.
    pub report: &'a MapReport,
    /// What is laid over the level.
    pub graph: Option<&'a ImportedGraph>,
    /// One to step through.
    pub game: Option<&'a PlayedGame>,
    /// The lowest and the highest that is shown at first, where the user has chosen them.
    pub heights: [Option<f32>; 2],
    /// The line for a terminal that checks the same map for the same player.
    pub check_command: &'a str,
}

/// A game of bots.
#[derive(Serialize)]
pub struct PlayedGame {
    /// As `bot-playtest` takes it.
    #[serde(serialize_with = "as_text")]
    pub seed: u64,
    /// Its steps.
    #[serde(flatten)]
    pub replay: Replay,
    /// What was said in between.
    pub chat: Vec<ChatLine>,
    /// How it ended.
    pub ending: Ending,
}

/// A script's numbers have fewer bits.
fn as_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// Another program's graph.
pub struct ImportedGraph {
    /// Of its file.
    pub name: String,
    /// Its places and moves.
    pub outline: WaypointGraph,
    /// The rectangles of a mesh, each by its corners, anticlockwise.
    pub areas: Vec<[Vec3; 4]>,
    /// Those of its audit.
    pub findings: Vec<Finding>,
}

impl Serialize for PageData<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Parts<'a> {
            level: Level,
            geometry: &'a Geometry,
            #[serde(flatten)]
            rest: Value,
        }
        let Self { level, geometry, report, graph, game, heights, check_command } = *self;
        let of_graph = graph.into_iter().flat_map(|graph| &graph.findings).map(|it| finding(it, "graph"));
        let of_map = report.findings.iter().chain(&report.waived).map(|it| finding(it, "map"));
        let rest = json!({
            "verdict": report.verdict,
            "solution": report.solution.as_ref().and_then(|solution| solution.replay.as_ref()),
            "findings": Vec::from_iter(of_graph.chain(of_map)),
            "edits": Vec::from_iter(level.edits.iter().map(edit)),
            "graph": graph.map(imported),
            "game": game,
            "diagram": diagram::draw(level).to_string(),
            "looks": looks(level),
            "heights": heights,
            "checkCommand": check_command,
        });
        // Sight is the largest part of a level, and the page does not show it.
        Parts { level: Level { sight: Vec::new(), ..level.clone() }, geometry, rest }.serialize(serializer)
    }
}

fn finding(finding: &Finding, about: &str) -> Value {
    let mut value = json!(finding);
    (value["about"], value["replay"]) = (about.into(), json!(finding.replay));
    value
}

fn edit(outcome @ EditOutcome { edit, places, misfit, .. }: &EditOutcome) -> Value {
    let misfit = misfit.zip(outcome.fault()).map(
        |(misfit, (fault, remedy))| json!({ "fault": fault, "remedy": remedy, "isIdle": misfit.is_idle() }),
    );
    json!({ "words": edit, "places": places, "misfit": misfit })
}

fn imported(ImportedGraph { name, outline, areas, .. }: &ImportedGraph) -> Value {
    let stations =
        outline.stations.iter().map(|it| json!({ "id": it.id, "feet": it.feet, "claims": it.claims }));
    let legs = outline.legs.iter().map(|it| json!({ "ends": it.ends, "kind": overlay::kind_of(&it.motion) }));
    json!({ "name": name, "stations": Vec::from_iter(stations), "legs": Vec::from_iter(legs), "areas": areas })
}

/// The colours of the pictures, so that the page has the same.
fn looks(level: &Level) -> Value {
    let links = level.links.iter().map(|link| (link.kind.name(), palette::link(link.kind)));
    let marker = |waypoint| MARKERS.iter().position(|it| *it == palette::marker(waypoint));
    json!({
        "links": Value::from_iter(links),
        "markers": MARKERS,
        "markerOf": Vec::from_iter(level.waypoints.iter().map(marker)),
        "tints": Vec::from_iter(areas::tints(level).into_iter().map(|tint| TINTS[tint])),
    })
}
