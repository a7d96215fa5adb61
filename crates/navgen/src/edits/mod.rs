//! The author's edits, and what comes of each.
//!
//! [`places`] looks them up in the map. [`regions`] act before the survey. All others act in their order on the
//! finished graph, so that an edit changes nothing but its own surroundings: [`waypoints`], [`links`], and
//! [`tags`], which go on when the generator has given its own.

mod links;
mod places;
mod regions;
mod tags;
mod waypoints;

use glam::Vec3;
use rustc_hash::FxHashMap;
use waysmith_level::{Author, Edit, Level, Misfit, Outcome, WaypointId};

use crate::Playfield;
use crate::anchors::Anchor;
use crate::playfield::marked;
use crate::proof::Proof;
use crate::thin::{Draft, PointId};
use links::Drawn;
pub use regions::{forbid, is_near_floor, walks_of};

type Ends = [PointId; 2];

#[derive(Default)]
pub struct Edits<'a> {
    edits: Vec<&'a Edit>,
    /// By edit.
    outcomes: Vec<Outcome>,
    /// The edits that give or take a tag, each with the final position of its waypoint.
    tagged: Vec<(usize, Vec3)>,
    /// The same for the links that edits drew.
    drawn: Vec<(Drawn, [Vec3; 2])>,
}

/// The graph while the edits are made.
struct Editor<'a, 'b> {
    field: &'a Playfield<'a>,
    draft: &'a mut Draft<'b>,
    anchors: &'a [Anchor],
    tagged: Vec<(usize, PointId)>,
    drawn: FxHashMap<Ends, Drawn>,
    /// What was unlinked. Only an edit brings it back.
    banned: FxHashMap<Ends, Proof>,
    /// The edits whose links a later move has broken.
    broken: Vec<usize>,
}

impl<'a> Edits<'a> {
    pub fn new(field: &Playfield, author: &'a Author) -> Self {
        let edits = Vec::from_iter(author.edits.iter().map(|edit| edit.get_ref()));
        let outcome = |edit: &&Edit| {
            let of_marks = marked(field.shapes, &field.names, edit).map(|marks| {
                Ok(marks?.into_iter().map(|(entity, _)| field.label(entity).position).collect())
            });
            let found = Vec::from_iter(edit.places().into_iter().map(|place| places::point(field, place)));
            let mut outcome = Outcome {
                edit: edit.to_string(),
                places: found.iter().flatten().copied().collect(),
                misfit: None,
            };
            record(&mut outcome, of_marks.unwrap_or_else(|| found.into_iter().collect()));
            outcome
        };
        Self { outcomes: edits.iter().map(outcome).collect(), edits, ..Self::default() }
    }

    pub fn amend(&mut self, field: &Playfield, draft: &mut Draft, anchors: &[Anchor]) {
        self.find_remote_regions(draft.lattice);
        let (tagged, drawn, banned, broken) = Default::default();
        let mut editor = Editor { field, draft, anchors, tagged, drawn, banned, broken };
        for (index, (edit, outcome)) in self.edits.iter().zip(&mut self.outcomes).enumerate() {
            if let Some(result) =
                outcome.misfit.is_none().then(|| editor.make(index, edit, &outcome.places)).flatten()
            {
                record(outcome, result);
            }
        }
        let position = |id: PointId| editor.position(id);
        self.tagged = editor.tagged.iter().map(|(edit, id)| (*edit, position(*id))).collect();
        self.drawn = editor.drawn.iter().map(|(ends, drawn)| (*drawn, ends.map(position))).collect();
        editor.broken.iter().for_each(|edit| self.outcomes[*edit].misfit = Some(Misfit::Unproved));
    }

    /// Adds what the graph had no room for, and the outcomes.
    pub fn finish(mut self, level: &mut Level, field: &Playfield) {
        let key = |position: Vec3| position.to_array().map(f32::to_bits);
        let waypoints = level.waypoints.iter().zip((0..).map(WaypointId));
        let ids = FxHashMap::from_iter(waypoints.map(|(waypoint, id)| (key(waypoint.position), id)));
        for (drawn, ends) in &self.drawn {
            let ends = ends.map(|end| ids[&key(end)]);
            if let Ok(place) = level.links.binary_search_by_key(&ends, |link| [link.from, link.to]) {
                let link = &mut level.links[place];
                (link.forced, link.flashlight) =
                    (drawn.is_forced, drawn.flashlight.unwrap_or(link.flashlight));
            }
            let misfit = &mut self.outcomes[drawn.edit].misfit;
            *misfit = misfit.or(drawn.is_forced.then_some(Misfit::Forced));
        }
        let tagger = tags::Tagger::new(field);
        for (edit, position) in self.tagged {
            self.outcomes[edit].misfit = tagger.apply(level, ids[&key(position)], self.edits[edit]).err();
        }
        level.edits = self.outcomes;
    }
}

fn record(outcome: &mut Outcome, result: Result<Vec<Vec3>, Misfit>) {
    match result {
        Ok(places) => outcome.places = places,
        Err(misfit) => outcome.misfit = Some(misfit),
    }
}

impl Editor<'_, '_> {
    fn position(&self, id: PointId) -> Vec3 {
        self.draft.graph[id].spot.position
    }

    /// Returns where it acted, unless it is no edit of the graph.
    fn make(&mut self, index: usize, edit: &Edit, points: &[Vec3]) -> Option<Result<Vec<Vec3>, Misfit>> {
        let tag = |editor: &mut Self, id: PointId| {
            editor.tagged.push((index, id));
            vec![editor.position(id)]
        };
        Some(match (edit, points) {
            (Edit::Add { .. }, &[at]) => self.add(at, 0.0).map(|id| vec![self.position(id)]),
            (Edit::Move { .. }, &[from, to]) => self.relocate(from, to),
            (Edit::Remove { .. }, &[at]) => self.remove(at),
            (Edit::Link(link), &[from, to]) => self.link(index, link, [from, to]),
            (Edit::Unlink { both_ways, .. }, &[from, to]) => self.unlink([from, to], *both_ways),
            (Edit::Tag { .. }, &[at]) => self.add(at, places::SAME_PLACE).map(|id| tag(self, id)),
            (Edit::Untag { .. }, &[at]) => self.existing(at).map(|id| tag(self, id)),
            _ => return None,
        })
    }
}
