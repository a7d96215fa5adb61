//! All that the page shows, as the JSON that `page/types.js` describes.

use serde::Serialize;
use serde_json::{Value, json};
use waysmith_bots::{ChatLine, Ending};
use waysmith_check::{Finding, MapReport};
use waysmith_level::{EditOutcome, Level, TEAMS};
use waysmith_paintball::MatchRecord;
use waysmith_puzzle::Replay;

use crate::diagram::diagram;
use crate::geometry::Geometry;
use crate::imported::{ImportedGraph, kind_of};
use crate::palette::{self, MARKERS, TINTS};

/// What a page shows.
#[derive(Clone, Copy)]
pub struct PageData<'a> {
    /// The level with the mapper's edits.
    pub level: &'a Level,
    pub geometry: &'a Geometry,
    /// From [`waysmith_check::review`], so that its plans have replays.
    pub report: &'a MapReport,
    pub graph: Option<&'a ImportedGraph>,
    pub game: Option<&'a PlayedGame>,
    pub team_match: Option<&'a MatchRecord>,
    /// Where the lower and the upper height cut start, if the user has chosen that.
    pub heights: [Option<f32>; 2],
    /// The command line that checks the same map for the same player.
    pub check_command: &'a str,
}

/// A game of cooperating bots, to step through.
#[derive(Serialize)]
pub struct PlayedGame {
    /// The `--seed` with which `bot-playtest` plays the same game.
    #[serde(serialize_with = "as_text")]
    pub seed: u64,
    #[serde(flatten)]
    pub replay: Replay,
    pub chat: Vec<ChatLine>,
    pub ending: Ending,
}

/// JavaScript's numbers cannot hold 64 bits.
fn as_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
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
        let Self { level, geometry, report, graph, game, team_match, heights, check_command } = *self;
        let of_graph = graph.into_iter().flat_map(|graph| &graph.findings).map(|it| finding(it, "graph"));
        let of_map = report.findings.iter().chain(&report.waived).map(|it| finding(it, "map"));
        let rest = json!({
            "verdict": report.verdict,
            "start": report.start.as_ref().map(|it| json!({ "words": it.describe(), "position": it.position })),
            "goal": report.goal.as_ref().map(|it| json!({ "words": it.describe(), "position": it.position })),
            "assumptions": report.assumptions,
            "solution": report.solution.as_ref().and_then(|solution| solution.replay.as_ref()),
            "findings": Vec::from_iter(of_graph.chain(of_map)),
            "edits": Vec::from_iter(level.edits.iter().map(edit)),
            "graph": graph.map(imported),
            "game": game,
            "match": team_match,
            "diagram": diagram(level, crate::DiagramTheme::Dark).trim_end(),
            "palette": page_palette(level),
            "heights": heights,
            "checkCommand": check_command,
        });
        // Sight is the largest part of a level, and the page does not show it.
        Parts { level: Level { sight: Vec::new(), ..level.clone() }, geometry, rest }.serialize(serializer)
    }
}

fn finding(finding: &Finding, about: &str) -> Value {
    let mut value = json!(finding);
    value["about"] = about.into();
    value["replay"] = json!(finding.replay);
    value
}

fn edit(outcome @ EditOutcome { edit, places, misfit, .. }: &EditOutcome) -> Value {
    let misfit = misfit.zip(outcome.problem()).map(
        |(misfit, (fault, remedy))| json!({ "fault": fault, "remedy": remedy, "isIdle": misfit.is_no_op() }),
    );
    json!({ "words": edit, "places": places, "misfit": misfit })
}

fn imported(ImportedGraph { name, outline, areas, snags, .. }: &ImportedGraph) -> Value {
    let nodes = outline.nodes.iter().map(|it| json!({ "id": it.id, "feet": it.feet, "flags": it.flags }));
    let edges = outline.edges.iter().map(|it| json!({ "ends": it.ends, "kind": kind_of(&it.motion) }));
    json!({ "name": name, "nodes": Vec::from_iter(nodes), "edges": Vec::from_iter(edges), "areas": areas, "snags": snags })
}

/// The colours of the pictures, so that the page has the same.
fn page_palette(level: &Level) -> Value {
    let links = level.links.iter().map(|link| (link.kind.name(), palette::link(link.kind)));
    let marker = |waypoint| MARKERS.iter().position(|it| *it == palette::marker(waypoint));
    json!({
        "links": Value::from_iter(links),
        "markers": MARKERS,
        "teams": Value::from_iter(TEAMS.map(|team| (team.to_string(), palette::team(Some(team))))),
        "markerOf": Vec::from_iter(level.waypoints.iter().map(marker)),
        "tints": Vec::from_iter(palette::area_tints(level).into_iter().map(|tint| TINTS[tint])),
    })
}
