//! What is wrong with a graph that was made elsewhere.
//!
//! `waypoints` or `mesh` puts each of its places and links to the test. `wording` turns that into findings, `parts`
//! looks at how the graph hangs together, and `coverage` at what it leaves out. [`repair()`] mends what they find.

mod coverage;
mod mesh;
mod parts;
mod repair;
mod waypoints;
mod wording;

use glam::Vec3;
use itertools::Itertools;
use mesh::Mesh;
pub use repair::{RepairError, repair};
use waysmith_bots::LoadedPack;
use waysmith_level::{EdgeMove, GraphEdge, WaypointGraph};
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_packs::nav::Layout;
use waysmith_packs::{BotParams, Pack, PackTarget};
use waysmith_sim::{JumpReach, MapWorld, NodeFit};

use crate::limits::{PROP_REACH, unknown_props};
use crate::words::{count, list};
use crate::{Finding, MapReport, Rule, Verdict};

/// Those of one rule beyond this many are told as one.
const MOST_OF_A_RULE: usize = 50;
/// With a greater share of its waypoints in solid or in the air, a graph is for another map.
const MOST_MISFITS: f32 = 0.4;
/// A few misplaced waypoints say nothing of the file.
const FEWEST_TO_TELL_BY: usize = 10;
/// In height.
const NEAR_MISS: f32 = 4.0;
/// What `nav_generate` links, outside Counter-Strike.
const HIGHEST_MESH_LEDGE: f32 = 200.0;

/// A graph on a map.
struct Audit<'a> {
    source: GenerateInput<'a>,
    field: &'a MapWorld<'a>,
    pack: &'a Pack,
    habits: BotParams,
    sketch: WaypointGraph,
    lookup: Lookup<'a>,
    /// Those of unknown shape.
    props: Vec<(Vec3, String)>,
}

/// How bots find their place in the graph.
enum Lookup<'a> {
    Waypoints(Box<LoadedPack>),
    Areas(Mesh<'a>),
}

/// What a bot makes of a link.
#[derive(Clone, PartialEq)]
enum Passage {
    /// It gets along, or that cannot be told.
    Open,
    /// It would, if it were told to do this.
    Needs(EdgeMove),
    Impossible(Obstacle),
}

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Wall,
    /// Of this height.
    Ledge(f32),
    Other,
}

impl Obstacle {
    /// A prop may be a step or a bridge, but it opens no wall.
    fn doubt(self, audit: &Audit, leg: &GraphEdge) -> Option<String> {
        match (self, audit.pack.target()) {
            (Self::Wall, _) => None,
            (Self::Ledge(rise), _) if rise <= JumpReach::of(audit.source.profile).height + NEAR_MISS => {
                Some("it misses by so little that a better take-off may make it".into())
            }
            (Self::Ledge(rise), PackTarget::Nav(layout))
                if layout != Layout::CounterStrike && rise <= HIGHEST_MESH_LEDGE =>
            {
                Some(
                    "the game links ledges this high by itself, and leaves it to each bot to refuse them"
                        .into(),
                )
            }
            _ => audit.prop_near(audit.middle(leg)),
        }
    }
}

/// By station, and by leg. A station that is in place has no misfit.
struct Trial {
    misfits: Vec<Option<NodeFit>>,
    passages: Vec<Passage>,
}

/// All findings, each with its rule's own severity. `name` is what they call the file.
pub fn audit(source: GenerateInput, pack: &Pack, name: &str) -> Result<MapReport, GenerateError> {
    let field = source.world()?;
    let audit = Audit::new(source, &field, pack);
    let (trial, reach) = rayon::join(|| audit.trial(), || Inspector::new(&field).surveyed_floor(source));
    let (reach, misfits) = (reach?, trial.misfits.iter().flatten().count());
    let home = reach.spawns.first().map(|(_, feet)| *feet).unwrap_or_default();
    let is_foreign =
        misfits >= FEWEST_TO_TELL_BY && misfits as f32 > MOST_MISFITS * trial.misfits.len() as f32;
    let mut findings = wording::of_file(&audit, home, is_foreign.then_some(misfits));
    // All else would follow from that one cause.
    if !is_foreign {
        findings.extend(wording::of_trial(&audit, &trial));
        findings.extend(parts::findings(&audit, &trial, &reach));
        findings.extend(coverage::findings(&audit, &reach));
    }
    let findings = abridged(findings).map(|finding| Finding { file: Some(name.into()), ..finding });
    let verdict =
        if Inspector::new(&field).has_goal(source.author)? { Verdict::Unknown } else { Verdict::NoGoal };
    let mut report =
        MapReport { graph: Some(name.into()), verdict, ..MapReport::new(source, findings.collect()) };
    report.sort();
    Ok(report)
}

fn abridged(mut findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    findings.sort_by_key(|finding| (finding.code, finding.doubt.is_some()));
    let rules = findings.chunk_by(|a, b| a.code == b.code).map(|all| {
        let (told, rest) =
            all.split_at(if all.len() > MOST_OF_A_RULE + 1 { MOST_OF_A_RULE } else { all.len() });
        let summary = rest.first().map(|first| Finding {
            message: format!("{} more findings of this rule; the first: {}", rest.len(), first.message),
            waypoints: rest.iter().flat_map(|finding| finding.waypoints.clone()).unique().collect(),
            ..first.clone()
        });
        told.iter().cloned().chain(summary)
    });
    rules.flatten().collect_vec().into_iter()
}

impl<'a> Audit<'a> {
    fn new(source: GenerateInput<'a>, field: &'a MapWorld<'a>, pack: &'a Pack) -> Self {
        let lookup = match pack {
            Pack::Nav(nav) => Lookup::Areas(Mesh::new(nav)),
            _ => Lookup::Waypoints(Box::new(LoadedPack::of(pack, source.map, field))),
        };
        let props = unknown_props(source).collect();
        let (habits, sketch) = (pack.habits(&field.player()), pack.outline(&field.player()));
        Self { source, field, pack, habits, sketch, lookup, props }
    }

    fn trial(&self) -> Trial {
        match &self.lookup {
            Lookup::Waypoints(chart) => waypoints::trial(self, chart),
            Lookup::Areas(mesh) => mesh.trial(self),
        }
    }

    /// The station that a bot with its feet here takes for its own.
    fn locate(&self, feet: Vec3) -> Option<usize> {
        match &self.lookup {
            Lookup::Waypoints(chart) => {
                let body = &self.source.profile.body;
                let is_low = !self.field.world().fits(body.hull(false), feet + Vec3::Z);
                chart.nearest_seen(feet + Vec3::Z * body.eye(is_low), self.habits.range).map(|id| id as usize)
            }
            Lookup::Areas(mesh) => mesh.under(feet),
        }
    }

    fn noun(&self) -> &'static str {
        self.pack.target().noun()
    }

    fn feet(&self, station: usize) -> Vec3 {
        self.sketch.stations[station].feet
    }

    fn id(&self, station: usize) -> u32 {
        self.sketch.stations[station].id
    }

    /// `waypoint 4`, or `3 waypoints (4, 5 and 9)`.
    fn named(&self, ids: &[u32]) -> String {
        match ids {
            [id] => format!("{} {id}", self.noun()),
            _ => format!("{} ({})", count(ids.len(), self.noun()), list(ids.iter().map(u32::to_string))),
        }
    }

    fn finding(
        &self,
        rule: Rule,
        stations: &[usize],
        position: Vec3,
        message: String,
        remedy: &str,
    ) -> Finding {
        let waypoints = stations.iter().map(|station| self.id(*station)).collect();
        Finding { waypoints, ..Finding::new(rule, position, message, remedy) }
    }

    /// A prop that players may stand on, near a place that nothing known bears.
    fn prop_near(&self, feet: Vec3) -> Option<String> {
        let near = self.props.iter().filter(|(origin, _)| (*origin - feet).abs().cmple(PROP_REACH).all());
        near.min_by_key(|(origin, _)| origin.distance(feet).to_bits()).map(|(_, words)| words.clone())
    }

    fn middle(&self, leg: &GraphEdge) -> Vec3 {
        match &self.lookup {
            Lookup::Areas(mesh) => mesh.crossing(leg.ends).ends[0],
            Lookup::Waypoints(_) => self.feet(leg.ends[0]).midpoint(self.feet(leg.ends[1])),
        }
    }
}
