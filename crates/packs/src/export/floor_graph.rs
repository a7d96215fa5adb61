//! The part of a level's floor that a program's mesh bots can use.
//!
//! Every patch stays, so that a bot knows where it is wherever it falls. But no edge leads into a pit or through what
//! the bot cannot open, and none into a hazard unless that is the only way to somewhere that matters.

use rustc_hash::FxHashSet;
use waysmith_level::{Access, FloorPatch, Level, Need, RoundState, Waypoint, WaypointId};

use super::corrections::{Corrections, Fate, LinkId, PackLink};
use super::floor_index::FloorIndex;
use super::hazards::is_under_lift;
use super::pruning::{Edge, Places, Pruned, prune};
use crate::bot_params::safe_fall;

/// No bot misses an opening that is so many times as wide as itself.
const WIDE_OPENING: f32 = 3.0;

/// A patch that is no wider than this is a margin of its neighbour.
const MARGIN: f32 = 16.0;

/// What one program's bots can do in one game.
#[derive(Clone, Copy)]
pub struct MeshAbilities {
    /// The most that they do to get past something.
    pub access: Access,
    pub crouches: bool,
    /// They cut no corners in an area that is marked as precise.
    pub heeds_precise: bool,
}

/// How a bot gets from one patch to another.
#[derive(Clone, Copy, PartialEq)]
pub enum FloorMove {
    /// Over the edge between the two. The bot sees from their heights whether to jump.
    Connection,
    /// By the level's ladder with this index.
    Ladder(usize),
    /// By the level's link with this index.
    OffMesh(usize),
}

#[derive(Clone, Copy)]
pub struct FloorEdge {
    pub ends: [usize; 2],
    pub kind: FloorMove,
    pub origin: PackLink,
    /// The health that it costs.
    pub damage: u32,
}

pub struct FloorGraph<'a> {
    pub level: &'a Level,
    pub index: FloorIndex<'a>,
    pub state: RoundState<'a>,
    pub edges: Vec<FloorEdge>,
    /// For each patch, whether bots should keep out of it. It is filled by [`Self::prune`].
    pub is_avoided: Vec<bool>,
    /// The patches at the ends of connections that bots only manage if they cut no corners. It is filled by the same.
    pub precise: Vec<usize>,
    /// The edges that are not ruled out by what it takes to stand on their end.
    pub opened: FxHashSet<[usize; 2]>,
    /// Those of them that lead onto or along a lift which bots know how to ride.
    pub boardings: FxHashSet<[usize; 2]>,
    bot: MeshAbilities,
}

impl<'a> FloorGraph<'a> {
    /// The walks, drops and ladders, and the jumps if they are to be connections.
    pub fn new(level: &'a Level, bot: MeshAbilities, connects_jumps: bool) -> Self {
        let edge = |from: u32, to: u32, kind: FloorMove, is_walk: bool| {
            let patches = [from, to].map(|end| &level.floor[end as usize]);
            let team = patches.iter().find_map(|patch| level.only_team(&patch.needs));
            let is_plain = is_walk && patches.iter().all(|patch| patch.needs.is_empty() && !patch.crouch);
            let is_obvious = is_plain && opening_between(patches) >= WIDE_OPENING * level.player.width;
            let variants = 1 + u8::from(bot.heeds_precise && is_walk);
            let origin =
                PackLink { variants, is_plain, is_obvious, team, ..PackLink::new(LinkId::Patches(from, to)) };
            FloorEdge { ends: [from as usize, to as usize], kind, origin, damage: 0 }
        };
        let mut edges = Vec::new();
        for (patch, from) in level.floor.iter().zip(0..) {
            let is_two_way = |to: u32| level.floor[to as usize].to.contains(&from);
            let walks = patch.to.iter().filter(|to| !is_tip_of_margin(level, from, **to));
            edges.extend(walks.map(|to| edge(from, *to, FloorMove::Connection, is_two_way(*to))));
            edges.extend(
                patch
                    .jumps
                    .iter()
                    .filter(|_| connects_jumps)
                    .map(|to| edge(from, *to, FloorMove::Connection, false)),
            );
        }
        for (index, ladder) in level.ladders.iter().enumerate() {
            let [bottom, top] = ladder.patches;
            edges.extend(
                [(bottom, top), (top, bottom)]
                    .map(|(from, to)| edge(from, to, FloorMove::Ladder(index), false)),
            );
        }
        edges.retain(|edge| edge.ends[0] != edge.ends[1]);
        let (index, state) = (FloorIndex::new(&level.floor), RoundState::after_setup(level));
        Self {
            level,
            index,
            state,
            edges,
            is_avoided: Vec::new(),
            precise: Vec::new(),
            opened: FxHashSet::default(),
            boardings: FxHashSet::default(),
            bot,
        }
    }

    pub fn patch_under(&self, waypoint: WaypointId) -> Option<usize> {
        self.index.under(self.level.waypoint(waypoint).position)
    }

    /// Whether the bot can do nothing about one of the needs.
    pub fn is_shut(&self, needs: &[Need]) -> bool {
        needs.iter().any(|need| {
            self.state.access(need, None) > self.bot.access && !self.level.is_met_by_capture(need)
        })
    }

    pub fn opens_later(&self, needs: &[Need]) -> bool {
        needs
            .iter()
            .any(|need| self.state.access(need, None) > self.bot.access && self.level.is_met_by_capture(need))
    }

    /// Above 0 for a patch on which a bot is hurt, or sticks.
    fn risk_at(&self, patch: &FloorPatch) -> f32 {
        let is_lift = |need: &Need| {
            let device = self.level.states_needed(need).map(|(device, _)| device);
            self.level
                .links
                .iter()
                .any(|link| link.ride.as_ref().is_some_and(|ride| Some(ride.device) == device))
        };
        let length = (patch.max() - patch.min()).max_element();
        let risks = [
            (patch.hurts, 50.0 + length / 8.0),
            (patch.crouch && !self.bot.crouches, 500.0),
            (!patch.needs.is_empty() && is_under_lift(self.level, patch.centre()), 100.0),
            (patch.needs.iter().any(is_lift), 5.0),
        ];
        risks.into_iter().filter(|(applies, _)| *applies).fold(0.0, |sum, (_, risk)| sum + risk)
    }

    /// Removes the edges that bots should not take.
    pub fn prune(&mut self, corrections: &Corrections) {
        let floor = &self.level.floor;
        let is_shut = Vec::from_iter(floor.iter().map(|patch| self.is_shut(&patch.needs)));
        let risks = Vec::from_iter(floor.iter().map(|patch| self.risk_at(patch)));
        let fate = |edge: &FloorEdge| corrections.get(&edge.origin.id).map_or(Fate::Kept, |it| it.fate);
        let mut usable = std::mem::take(&mut self.edges);
        usable.retain(|edge| {
            fate(edge) != Fate::Dropped && (!is_shut[edge.ends[1]] || self.opened.contains(&edge.ends))
        });
        for edge in &mut usable {
            edge.origin.is_exempt |= edge.ends.iter().any(|end| self.opens_later(&floor[*end].needs));
        }
        let weighed = |edge: &FloorEdge| {
            let [from, to] = edge.ends.map(|end| &floor[end]);
            let landing = to.nearest(from.centre().truncate());
            let fall = from.nearest(landing.truncate()).z - landing.z;
            let is_long_fall = edge.kind == FloorMove::Connection && fall >= safe_fall(&self.level.player);
            let own_risk = edge.damage as f32
                + f32::from(is_long_fall) * 10.0
                + f32::from(fate(edge) == Fate::Avoided) * 30.0;
            Edge {
                ends: edge.ends,
                risk: own_risk + if self.boardings.contains(&edge.ends) { 0.0 } else { risks[edge.ends[1]] },
                team: edge.origin.team,
                opens_later: self.opens_later(&to.needs),
            }
        };
        let Pruned { is_kept, leads_back } =
            prune(floor.len(), &Vec::from_iter(usable.iter().map(weighed)), &self.places());
        let is_entered = FxHashSet::from_iter(usable.iter().map(|edge| edge.ends[1]));
        let is_avoided = |patch: usize| {
            !leads_back[patch] || risks[patch] >= 50.0 || (is_shut[patch] && !is_entered.contains(&patch))
        };
        self.is_avoided = (0..floor.len()).map(is_avoided).collect();
        // A bot that has fallen into a pit may still move about in it.
        let kept =
            usable.into_iter().zip(is_kept).filter(|(edge, is_kept)| *is_kept || !leads_back[edge.ends[0]]);
        self.edges = kept.map(|(edge, _)| edge).collect();
        let is_precise = |edge: &&FloorEdge| {
            edge.kind == FloorMove::Connection
                && corrections.get(&edge.origin.id).is_some_and(|it| it.variant > 0)
        };
        self.precise = self.edges.iter().filter(is_precise).flat_map(|edge| edge.ends).collect();
    }

    /// In a level with no spawn, bots may start anywhere.
    fn places(&self) -> Places {
        let level = self.level;
        let mut spawns =
            Vec::from_iter(level.spawns().filter_map(|(id, team)| Some((self.patch_under(id)?, team))));
        if spawns.is_empty() {
            spawns.extend((0..level.floor.len()).map(|patch| (patch, None)));
        }
        let objectives =
            level.mode.objectives.iter().filter_map(|it| self.patch_under(*it.waypoints.first()?));
        let pickups = level
            .waypoints
            .iter()
            .filter(|it| Waypoint::is_pickup(it))
            .filter_map(|it| self.index.under(it.position));
        Places { spawns, objectives: objectives.collect(), pickups: pickups.collect() }
    }
}

fn opening_between([a, b]: [&FloorPatch; 2]) -> f32 {
    (a.max().min(b.max()) - a.min().max(b.min())).max_element()
}

/// Whether a connection leads into the tip of a narrow strip, and so nowhere new. Bots keep their distance from a side of
/// an area only if it has no connection at all, and this one would have them hug the corner of a cliff.
fn is_tip_of_margin(level: &Level, from: u32, to: u32) -> bool {
    let [patch, strip] = [from, to].map(|end| &level.floor[end as usize]);
    let size = strip.max() - strip.min();
    let is_tip = size.min_element() <= MARGIN
        && size.max_element() > 2.0 * MARGIN
        && opening_between([patch, strip]) <= MARGIN;
    let others = || strip.to.iter().filter(|other| **other != from);
    let is_beside = |other: &u32| {
        let other = &level.floor[*other as usize];
        other.to.contains(&to)
            && opening_between([other, strip]) > MARGIN
            && opening_between([other, patch]) > MARGIN
    };
    is_tip && others().all(|other| patch.to.contains(other)) && others().any(is_beside)
}
