//! Linking maps by their exits, and going through them in the order of play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use waysmith_check::{Baseline, Chain, Departure, Finding, MapReport, Outline, Rule, Visit};
use waysmith_map::is_vmf;

use super::checker::{CheckedMap, Checker, UnfinishedMap};
use crate::error::Result;
use crate::loader::Loader;
use crate::paths::name_of;

/// Maps that lead to one another, with their sources and compiled forms. They are checked together and in order.
pub struct Campaign {
    /// Sources come first, since their findings have lines.
    maps: Vec<(PathBuf, Outline)>,
    /// Whether the run has other maps at all, among which a next map could be missed.
    has_company: bool,
}

impl Campaign {
    /// Every map is in one campaign, which may have no other. A map that cannot be read fails when it is checked.
    pub(super) fn all(loader: &Loader, paths: &[PathBuf]) -> Vec<Self> {
        let has_company = paths.len() > 1;
        let outline = |path: &PathBuf| {
            let map = has_company.then(|| loader.open_map(path).ok()).flatten();
            map.and_then(|map| Outline::of(map.input()).ok())
                .unwrap_or_else(|| Outline::unread(&name_of(path)))
        };
        let outlines: Vec<Outline> = paths.par_iter().map(outline).collect();
        let by_name =
            BTreeMap::from_iter(outlines.iter().enumerate().map(|(index, it)| (it.name.as_str(), index)));
        let mut joined = UnionFind::new(paths.len());
        for (index, outline) in outlines.iter().enumerate() {
            for other in outline.neighbours().chain([&*outline.name]).filter_map(|name| by_name.get(name)) {
                joined.union(index, *other);
            }
        }
        let groups = (0..paths.len()).into_group_map_by(|index| joined.find(*index)).into_values().sorted();
        let campaign = |members: Vec<usize>| {
            let members = members.into_iter().sorted_by_key(|index| !is_vmf(&paths[*index]));
            Self {
                maps: members.map(|index| (paths[index].clone(), outlines[index].clone())).collect(),
                has_company,
            }
        };
        groups.map(campaign).collect()
    }

    /// Of the maps that have a name, those nearest to one map's folder: usually a source and its compiled form.
    fn nearest(&self, to: usize, is_meant: impl Fn(&Outline) -> bool) -> Vec<usize> {
        let closeness = |path: &Path| {
            let shared = path.iter().zip(&self.maps[to].0).take_while(|(a, b)| a == b).count();
            shared.min(path.iter().count() - 1)
        };
        self.maps
            .iter()
            .positions(|(_, it)| is_meant(it))
            .max_set_by_key(|index| closeness(&self.maps[*index].0))
    }
}

/// One pass through a campaign.
pub(super) struct Tour<'a> {
    checker: &'a Checker,
    campaign: &'a Campaign,
    on_done: &'a dyn Fn(&Path, Result<CheckedMap>),
    /// For each map that has been visited, the landmarks by which players have entered and left it.
    used_landmarks: BTreeMap<usize, Vec<String>>,
    /// The maps that players may come back to.
    open: BTreeMap<usize, UnfinishedMap>,
    /// The findings of the maps that are done.
    done: BTreeMap<usize, Baseline>,
}

impl<'a> Tour<'a> {
    pub fn run(
        checker: &'a Checker,
        campaign: &'a Campaign,
        on_done: &'a dyn Fn(&Path, Result<CheckedMap>),
    ) -> Vec<Chain> {
        let mut tour = Self {
            checker,
            campaign,
            on_done,
            used_landmarks: BTreeMap::new(),
            open: BTreeMap::new(),
            done: BTreeMap::new(),
        };
        let mut chains = Vec::new();
        while let Some(first) = tour.next_beginning() {
            chains.extend(Some(tour.follow(first)).filter(|chain| chain.maps.len() > 1));
            for (index, map) in std::mem::take(&mut tour.open) {
                tour.finish(index, map);
            }
        }
        chains
    }

    /// A map that is still to be checked, and that as few as possible of the others lead to.
    fn next_beginning(&self) -> Option<usize> {
        let maps = &self.campaign.maps;
        let left = Vec::from_iter((0..maps.len()).filter(|index| !self.used_landmarks.contains_key(index)));
        let led_to = BTreeSet::from_iter(left.iter().filter_map(|index| maps[*index].1.next.as_ref()));
        left.iter()
            .copied()
            .min_by_key(|index| (led_to.contains(&maps[*index].1.name), maps[*index].1.has_arrival))
    }

    fn follow(&mut self, first: usize) -> Chain {
        let maps = &self.campaign.maps;
        let mut chain = Chain { maps: Vec::new(), goes_on_to: None };
        let mut stop = self.campaign.nearest(first, |it| it.name == maps[first].1.name);
        let mut before: Option<Departure> = None;
        loop {
            stop.retain(|index| self.has_visit_left(*index, before.as_ref()));
            let Some(&leader) = stop.first() else { return chain };
            chain.maps.push(waysmith_files::slashed(&maps[leader].0));
            let departures = Vec::from_iter(stop.iter().map(|index| self.visit(*index, before.as_ref())));
            let Some(departure) = departures.into_iter().flatten().next() else { return chain };
            stop = self.campaign.nearest(leader, |it| it.is_next_after(&departure));
            chain.goes_on_to = stop.is_empty().then(|| departure.to.clone());
            before = Some(departure);
        }
    }

    fn has_visit_left(&self, index: usize, before: Option<&Departure>) -> bool {
        let Some(used) = self.used_landmarks.get(&index) else { return true };
        let is_new = |it: &Departure| used.iter().all(|name| !name.eq_ignore_ascii_case(&it.landmark));
        self.open.contains_key(&index) && before.is_some_and(is_new)
    }

    fn visit(&mut self, index: usize, before: Option<&Departure>) -> Option<Departure> {
        let (path, outline) = &self.campaign.maps[index];
        let used = self.used_landmarks.entry(index).or_default();
        // Where the landmarks do not pair up, that has its finding, and the map is checked as if alone.
        let before = before.filter(|it| outline.has_landmark(&it.landmark));
        let visit = before.map_or_else(Visit::default, |departure| Visit::after(departure, used.clone()));
        let mut map = match self.checker.visit(path, self.campaign.has_company.then_some(&visit)) {
            Ok(map) => map,
            Err(error) => {
                self.open.remove(&index);
                (self.on_done)(path, Err(error));
                return None;
            }
        };
        let departure = map.report.departure.take();
        used.extend(before.into_iter().chain(&departure).map(|it| it.landmark.clone()));
        let links = self.faults_of_links(index, &map.report, departure.as_ref());
        map.report.findings.extend(links);
        if let Some(mut earlier) = self.open.remove(&index) {
            earlier.report.add_visit(map.report);
            map = earlier;
        }
        if outline.has_several_ways_on() {
            self.open.insert(index, map);
        } else {
            self.finish(index, map);
        }
        departure
    }

    fn faults_of_links(
        &self,
        index: usize,
        report: &MapReport,
        departure: Option<&Departure>,
    ) -> Vec<Finding> {
        let (maps, goal) = (&self.campaign.maps, report.goal.as_ref());
        let outline = &maps[index].1;
        let next_maps = outline.neighbours().unique().filter(|name| *name != outline.name);
        let next_maps =
            next_maps.filter_map(|name| self.campaign.nearest(index, |it| it.name == name).first().copied());
        let exit = goal.and_then(|goal| goal.entity.as_ref());
        let mut findings =
            Vec::from_iter(next_maps.flat_map(|next| outline.unpaired_with(&maps[next].1, exit)));
        if let Some((departure, goal)) = departure.zip(goal)
            && !maps.iter().any(|(_, it)| it.is_next_after(departure))
        {
            let message = format!("the next map, `{}`, is not among those that were checked", departure.to);
            findings.push(Finding::new(
                Rule::NextMapMissing,
                goal.position,
                message,
                "check it too, if it is yours",
            ));
        }
        findings
    }

    fn finish(&mut self, index: usize, map: UnfinishedMap) {
        let (path, outline) = &self.campaign.maps[index];
        let is_other_form = |other: &usize| {
            let (other_path, other) = &self.campaign.maps[*other];
            other.name == outline.name && is_vmf(other_path) != is_vmf(path)
        };
        let twin = self.done.iter().find(|(other, _)| is_other_form(other)).map(|(_, findings)| findings);
        let checked = self.checker.conclude(map, twin);
        if let Ok(checked) = &checked {
            self.done.insert(index, Baseline::of(checked.report()));
        }
        (self.on_done)(path, checked);
    }
}
