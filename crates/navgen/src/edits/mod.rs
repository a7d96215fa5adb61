//! The author's edits, and what comes of each.
//!
//! They act on the finished level, since in generating one each choice follows from those before it, all over
//! the map. [`locate`] looks them up. Seeds and boxes come first, and change the floor in [`resurvey`]. Then
//! [`keep_out`] are cut out. The others follow in their order: [`waypoints`], [`links`] and [`tags`].
//! The generator's own tags go with their waypoints as [`anchors`], and [`losses`] tells of those that cannot.

mod anchors;
mod keep_out;
mod links;
mod locate;
mod losses;
mod resurvey;
mod tags;
mod waypoints;

use anchors::Lost;
use glam::Vec3;
use links::Drawn;
use rustc_hash::FxHashMap;
use waysmith_level::{Edit, EditFailure, EditOutcome, Level, LinkEdit, MapConfig, WaypointId};
use waysmith_map::Bounds;
use waysmith_sim::{MapWorld, Proof};

use crate::anchors::{Anchors, Choices, Purpose};
use crate::sparsify::{GraphBuilder, PointId, bits};
use crate::{GenerateError, GenerateInput, LevelBuild, areas, hints, sight};

/// An edit changes nothing that is further from it.
const REACH: f32 = 512.0;

type Ends = [PointId; 2];

#[derive(Default)]
struct Edits<'a> {
    edits: Vec<&'a Edit>,
    /// By edit.
    outcomes: Vec<EditOutcome>,
    /// The edits that give or take a tag, each with the final position of its waypoint.
    tagged: Vec<(usize, Vec3)>,
    /// The same for the links that edits drew.
    drawn: Vec<(Drawn, [Vec3; 2])>,
    lost: Vec<Lost>,
}

/// The graph while the edits are made.
struct Editor<'a, 'b> {
    field: &'a MapWorld<'a>,
    draft: &'a mut GraphBuilder<'b>,
    anchors: &'a Anchors,
    /// The anchors that have lost their waypoints, and found no others yet.
    lost: &'a mut Vec<Lost>,
    tagged: Vec<(usize, PointId)>,
    drawn: FxHashMap<Ends, Drawn>,
    /// What was unlinked. Only an edit brings it back.
    banned: FxHashMap<Ends, Proof>,
    /// The edits whose links a later move has broken.
    broken: Vec<usize>,
    /// Each way of an edit's link that no player makes.
    failed: Vec<(usize, [Vec3; 2])>,
    /// Each edit that took a waypoint away, and an earlier one whose tag or link went with it.
    undone: Vec<[usize; 2]>,
    /// Each edit that made one tag of two, and that in words.
    merged: Vec<(usize, String)>,
}

/// Makes the author's edits in a level that lacks only its floor, and completes it.
pub fn apply(
    source: GenerateInput,
    field: &mut MapWorld,
    choices: &Choices,
    mut build: LevelBuild,
) -> Result<LevelBuild, GenerateError> {
    let mut edits = Edits::new(field, source.author);
    build.level.sight.clear();
    let unedited = build.level.clone();
    anchors::hold_tags(&mut build);
    let mut build = edits.extend(source, field, choices, build)?;
    let cut = edits.keep_out(field, &mut build);

    let LevelBuild { level: earlier, survey, mut thinned, anchors, .. } = build;
    let mut draft =
        GraphBuilder::resume(field, &survey, &thinned.clearance, std::mem::take(&mut thinned.graph));
    edits.amend(field, &mut draft, &anchors, &cut);
    thinned.graph = draft.graph;

    let mut build = LevelBuild::assemble(source, field, survey, thinned, anchors);
    build.assign_areas(&choices.areas, source.profile);
    areas::inherit(&mut build.level, &earlier);
    build.level.omissions.unmatched_areas = earlier.omissions.unmatched_areas;
    build.draw_floor(field.world());
    let LevelBuild { level, anchors, homes, .. } = &mut build;
    level.sight = sight::table(field.world(), &sight::eyes(field.world(), &level.waypoints));
    let hints = anchors.placed.iter().zip(homes.iter()).filter_map(|(anchor, home)| match &anchor.purpose {
        Purpose::Hint(tag) => Some(((*home)?, tag.clone())),
        _ => None,
    });
    hints::add_after_edits(level, field, hints.collect());
    edits.finish(level, field);
    edits.note_losses(&unedited, level, anchors);
    level.edits = edits.outcomes;
    Ok(build)
}

impl<'a> Edits<'a> {
    fn new(field: &MapWorld, author: &'a MapConfig) -> Self {
        let edits = Vec::from_iter(author.edits.iter().map(|edit| edit.get_ref()));
        let outcome = |edit: &&Edit| {
            let of_marks = field.box_marks(edit).map(|marks| {
                Ok(marks?.into_iter().map(|(entity, _)| field.label(entity).position).collect())
            });
            let found = Vec::from_iter(edit.places().into_iter().map(|place| locate::point(field, place)));
            let mut outcome = EditOutcome {
                edit: edit.to_string(),
                places: found.iter().flatten().copied().collect(),
                ..EditOutcome::default()
            };
            record(&mut outcome, of_marks.unwrap_or_else(|| found.into_iter().collect()));
            outcome
        };
        Self { outcomes: edits.iter().map(outcome).collect(), edits, ..Self::default() }
    }

    /// Of the edits of some kind that fit, the one that is nearest to a position, and how near.
    fn nearest(&self, position: Vec3, is_wanted: impl Fn(&Edit) -> bool) -> Option<(usize, f32)> {
        let mut distances = Vec::new();
        for (index, (edit, outcome)) in self.edits.iter().zip(&self.outcomes).enumerate().rev() {
            if outcome.misfit.is_some() || !is_wanted(edit) {
                continue;
            }
            if let (Edit::KeepOut { .. }, &[min, max]) = (edit, outcome.places.as_slice()) {
                distances.push((index, distance_to(&Bounds { min, max }, position)));
            } else {
                distances.extend(outcome.places.iter().map(|place| (index, place.distance(position))));
            }
        }
        distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn amend(&mut self, field: &MapWorld, draft: &mut GraphBuilder, anchors: &Anchors, cut: &keep_out::Cut) {
        let (tagged, drawn, banned, broken, failed, undone, merged) = Default::default();
        let lost = &mut self.lost;
        let mut editor =
            Editor { field, draft, anchors, lost, tagged, drawn, banned, broken, failed, undone, merged };
        editor.cut_and_mend(cut);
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
        editor.broken.iter().for_each(|edit| self.outcomes[*edit].misfit = Some(EditFailure::Unproved));
        for &(edit, way) in &editor.failed {
            let is_two_way = matches!(self.edits[edit], Edit::Link(LinkEdit { both_ways: true, .. }));
            if is_two_way && editor.failed.iter().filter(|(other, _)| *other == edit).count() == 1 {
                self.outcomes[edit].failed_way = Some(way);
            }
        }
        editor.merged.into_iter().for_each(|(edit, words)| self.outcomes[edit].lost.push(words));
        editor.undone.sort_unstable();
        editor.undone.dedup();
        editor.undone.retain(|[_, earlier]| !matches!(self.edits[*earlier], Edit::Untag { .. }));
        for [edit, earlier] in editor.undone {
            let words = format!("what edit {} added ({})", earlier + 1, self.edits[earlier]);
            self.outcomes[edit].lost.push(words);
        }
    }

    /// Adds what the graph had no room for.
    fn finish(&mut self, level: &mut Level, field: &MapWorld) {
        let waypoints = level.waypoints.iter().zip((0..).map(WaypointId));
        let ids = FxHashMap::from_iter(waypoints.map(|(waypoint, id)| (bits(waypoint.position), id)));
        for (drawn, ends) in &self.drawn {
            let ends = ends.map(|end| ids[&bits(end)]);
            if let Ok(place) = level.links.binary_search_by_key(&ends, |link| [link.from, link.to]) {
                let link = &mut level.links[place];
                (link.forced, link.flashlight) =
                    (drawn.is_forced, drawn.flashlight.unwrap_or(link.flashlight));
            }
            let misfit = &mut self.outcomes[drawn.edit].misfit;
            *misfit = misfit.or(drawn.is_forced.then_some(EditFailure::Forced));
        }
        let (tagger, mut taken) = (tags::Tagger::new(field), Vec::new());
        for &(edit, position) in &self.tagged {
            let id = ids[&bits(position)];
            match tagger.apply(level, id, self.edits[edit]) {
                Ok(tags) => taken.extend(tags.into_iter().map(|tag| (edit, id, tag))),
                Err(misfit) => self.outcomes[edit].misfit = Some(misfit),
            }
        }
        for (edit, id, tag) in taken {
            self.outcomes[edit].lost.extend(losses::of_untagging(level, id, &tag, self.edits[edit]));
        }
    }
}

fn distance_to(region: &Bounds, position: Vec3) -> f32 {
    position.clamp(region.min, region.max).distance(position)
}

fn record(outcome: &mut EditOutcome, result: Result<Vec<Vec3>, EditFailure>) {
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
    fn make(&mut self, index: usize, edit: &Edit, points: &[Vec3]) -> Option<Result<Vec<Vec3>, EditFailure>> {
        let tag = |editor: &mut Self, id: PointId| {
            editor.tagged.push((index, id));
            vec![editor.position(id)]
        };
        Some(match (edit, points) {
            (Edit::Add { .. }, &[at]) => self.add(at, 0.0).map(|id| vec![self.position(id)]),
            (Edit::Move { .. }, &[from, to]) => self.relocate(index, from, to),
            (Edit::Remove { .. }, &[at]) => self.remove(index, at),
            (Edit::Link(link), &[from, to]) => self.link(index, link, [from, to]),
            (Edit::Unlink { both_ways, .. }, &[from, to]) => self.unlink([from, to], *both_ways),
            (Edit::Tag { .. }, &[at]) => self.add(at, locate::SAME_PLACE).map(|id| tag(self, id)),
            (Edit::Untag { .. }, &[at]) => self.existing(at).map(|id| tag(self, id)),
            _ => return None,
        })
    }
}
