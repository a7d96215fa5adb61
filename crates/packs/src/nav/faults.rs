//! What the games refuse, crash on or warn of.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Area, Layout, NavFile};
use crate::PackFault;
use crate::pack::Faults;
use crate::pack::Weight::{Damage, Grave, Slight};

const MOST_PLACES: usize = 256;

impl NavFile {
    pub(crate) fn faults(&self) -> Vec<PackFault> {
        let mut faults = Faults::default();
        let areas = FxHashSet::from_iter(self.areas.iter().map(|area| area.id).filter(|id| *id != 0));
        let ladders = FxHashSet::from_iter(self.ladders.iter().map(|ladder| ladder.id));
        let those = |has: &dyn Fn(&Area) -> bool| {
            self.areas.iter().filter(|it| has(it)).map(|it| it.id).collect_vec().into_iter()
        };
        let places = self.header.places.0.len();
        let is_blind = self.layout == Layout::TeamFortress
            && self.areas.len() > 1
            && self.areas.iter().all(|area| area.sight().0.next().is_none());
        let is_loose = |ladder: &&super::Ladder| {
            !areas.contains(&ladder.bottom_area) || !ladder.top_areas[..3].iter().any(|id| areas.contains(id))
        };
        let names_none = |area: &Area| {
            area.ladders.iter().flat_map(|ids| &ids.0).any(|id| !ladders.contains(id))
                || area.visible.0.iter().any(|(id, _)| !areas.contains(id))
        };
        faults.of_file(self.areas.is_empty(), Grave, "it has no areas, so the game refuses it");
        faults.of_file(places > MOST_PLACES, Grave, format!("it has more than {MOST_PLACES} places"));
        faults.of_file(
            is_blind,
            Grave,
            "it has no visibility lists, so bots see only those in their own area",
        );
        faults.of_file(
            self.header.version >= 14 && self.header.analyzed == 0,
            Slight,
            "it has not been analysed",
        );
        faults.of_each(
            those(&|area| !area.is_sound()),
            Damage,
            "an area has the id 0, or a corner that lies outside any map",
        );
        faults.of_each(self.areas.iter().map(|area| area.id).duplicates(), Grave, "two areas have one id");
        faults.of_each(
            those(&|area| area.neighbours().any(|(_, id)| !areas.contains(&id))),
            Grave,
            "a connection leads to no area, on which the game may crash",
        );
        faults.of_each(
            those(&|area| area.span()[0].cmpge(area.span()[1]).any()),
            Slight,
            "an area has no width or no depth",
        );
        faults.of_each(
            those(&|area| area.neighbours().any(|(_, id)| id == area.id) || !area.neighbours().all_unique()),
            Slight,
            "a connection leads to its own area, or is there twice",
        );
        faults.of_each(
            those(&|area| usize::from(area.place) > places),
            Slight,
            "an area's place does not exist",
        );
        faults.of_each(
            those(&names_none),
            Slight,
            "an area lists a ladder or a visible area that does not exist",
        );
        let loose = self.ladders.iter().filter(is_loose).map(|ladder| ladder.id).join(", ");
        faults.of_file(
            !loose.is_empty(),
            Slight,
            format!("a ladder has no area at one of its ends: {loose}"),
        );
        faults.0
    }
}
