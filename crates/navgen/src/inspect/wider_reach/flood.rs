//! A flood of jumps over spans. Each span keeps the jump that passes through it highest, and new floor or a foothold
//! in it starts another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_level::WaypointSet;
use waysmith_map::Bounds;
use waysmith_sim::JumpEnvelope;

use super::leads::Passage;
use super::{Lead, WiderReach};
use crate::anchors::free_position_near;
use crate::inspect::inspection::Inspection;
use crate::inspect::spans::{Span, Spans};
use crate::survey::SPACING;

/// The flood may follow this many jumps for each node of the survey, and for as many again as a small map has.
const JUMPS_PER_NODE: usize = 8;
const SMALL_MAP_NODES: usize = 50_000;
/// A player stands on any overlap, at both ends of a jump, and the cells are not aligned with the rims.
const JUMP_SLACK: f32 = 3.0 * SPACING;
/// How far above a passage players may be who drop to it.
const MAX_DROP: f32 = 1024.0;

#[derive(Clone, Copy)]
struct Jump {
    /// The span that it has got to.
    span: usize,
    take_off: Vec3,
    /// `None` for a plain jump from the reached floor, which only counts if it gets to a passage.
    lead: Option<Lead>,
    /// Whether it follows on new floor. Its lead then stays the one to blame.
    has_left: bool,
}

struct Visit {
    /// The score of the best jump so far, without a lead and with one.
    best: [i32; 2],
    /// The height of the highest take-off in it that has a lead.
    take_off: f32,
    /// The passages in it that no jump has got high enough for.
    passages: Vec<usize>,
    neighbours: Option<Vec<usize>>,
}

pub(super) struct Flood<'a> {
    inspection: &'a Inspection<'a>,
    reached: &'a WaypointSet,
    envelope: JumpEnvelope,
    passages: Vec<Passage>,
    passage_index: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
    /// For each passage that leads elsewhere, whether the flood has been there.
    is_taken: Vec<bool>,
    /// What loose objects add to each take-off.
    step: f32,
    /// Indexed like the spans.
    visits: Vec<Option<Visit>>,
    jumps: Vec<Jump>,
    /// Take-offs come first, so that a floor is covered before the air above it. Then the highest jump does.
    open: BinaryHeap<(bool, i32, Reverse<usize>)>,
    result: WiderReach,
}

fn envelope_of(space: Bounds) -> AABB<[f32; 3]> {
    AABB::from_corners(space.min.to_array(), space.max.to_array())
}

impl<'a> Flood<'a> {
    pub fn new(
        inspection: &'a Inspection<'a>,
        reached: &'a WaypointSet,
        spans: Spans,
        passages: Vec<Passage>,
    ) -> Self {
        let entry = |(index, passage): (usize, &Passage)| {
            GeomWithData::new(Rectangle::from_aabb(envelope_of(passage.volume)), index)
        };
        Self {
            inspection,
            reached,
            envelope: JumpEnvelope::under(
                &inspection.map_world.world().profile,
                inspection.survey.modifiers.best(),
                true,
            ),
            passage_index: RTree::bulk_load(passages.iter().enumerate().map(entry).collect()),
            is_taken: vec![false; passages.len()],
            passages,
            step: 0.0,
            visits: Vec::new(),
            jumps: Vec::new(),
            open: BinaryHeap::new(),
            result: WiderReach {
                spans,
                heights: Vec::new(),
                floor: Vec::new(),
                body_height: inspection.level.player.standing_height,
                to_other_waypoints: None,
                cut_short: None,
            },
        }
    }

    fn passages_in(&self, space: Bounds) -> impl Iterator<Item = usize> {
        self.passage_index.locate_in_envelope_intersecting(envelope_of(space)).map(|entry| entry.data)
    }

    /// Starts the jumps that may get to a passage and, if there is a step, those from the top of it.
    pub fn start_on_reached_floor(&mut self, step: Option<(f32, Lead)>) {
        let (inspection, range) = (self.inspection, self.envelope.longest_jump(0.0));
        let lattice = &inspection.survey.lattice;
        for id in
            lattice.ids().filter(|id| inspection.waypoint_of(*id).is_some_and(|it| self.reached[it.index()]))
        {
            let feet = lattice[id].spot.position;
            if !self.result.spans.covers(feet) {
                continue;
            }
            let mut near = Bounds::around([feet]).grown(Vec3::splat(range));
            near.min.z -= MAX_DROP;
            let is_near_passage = self.passages_in(near).any(|index| self.passages[index].lead.is_some());
            if !is_near_passage && step.is_none() {
                continue;
            }
            let Some(span) = self.result.spans.near(feet) else { continue };
            if is_near_passage {
                self.push(Jump { span, take_off: feet, lead: None, has_left: false }, true);
            }
            if let Some((height, lead)) = step {
                self.step = height;
                self.push(
                    Jump { span, take_off: feet + Vec3::Z * height, lead: Some(lead), has_left: false },
                    true,
                );
            }
        }
    }

    pub fn start_at(&mut self, feet: Vec3, lead: Lead) {
        if let Some(span) = self.result.spans.near(feet) {
            self.push(Jump { span, take_off: feet, lead: Some(lead), has_left: true }, true);
        }
    }

    pub fn run(mut self) -> WiderReach {
        let limit = JUMPS_PER_NODE * (self.inspection.survey.lattice.nodes.len() + SMALL_MAP_NODES);
        let mut followed = 0;
        while let Some((is_take_off, score, Reverse(index))) = self.open.pop() {
            let jump = self.jumps[index];
            if !is_take_off && score < self.visit(jump.span).best[usize::from(jump.lead.is_some())] {
                continue;
            }
            followed += 1;
            if followed > limit && jump.lead.is_some() {
                self.result.cut_short = jump.lead;
                break;
            }
            self.enter(jump);
            let neighbours = match self.visit(jump.span).neighbours.take() {
                Some(known) => known,
                None => self.result.spans.neighbours(jump.span),
            };
            for span in &neighbours {
                self.push(Jump { span: *span, ..jump }, false);
            }
            self.visit(jump.span).neighbours = Some(neighbours);
        }
        self.result
    }

    fn visit(&mut self, index: usize) -> &mut Visit {
        if self.visits.len() <= index {
            self.visits.resize_with(index + 1, || None);
            self.result.heights.resize(index + 1, None);
        }
        let (span, body_height) = (self.result.spans.all[index], self.result.body_height);
        let index_of_passages = &self.passage_index;
        self.visits[index].get_or_insert_with(|| {
            let space = Bounds::around([span.at(span.bottom), span.at(span.top + body_height / 2.0)]);
            let near = index_of_passages
                .locate_in_envelope_intersecting(envelope_of(space.grown(Vec3::new(SPACING, SPACING, 1.0))));
            let mut passages = Vec::from_iter(near.map(|entry| entry.data));
            passages.sort_unstable();
            Visit { best: [i32::MIN; 2], take_off: f32::NEG_INFINITY, passages, neighbours: None }
        })
    }

    /// The highest that the feet get in the jump's span, and how far that is from the take-off.
    fn height(&self, jump: &Jump) -> (f32, f32) {
        let distance = self.result.spans.all[jump.span].at(0.0).xy().distance(jump.take_off.xy());
        (jump.take_off.z + self.envelope.rise_at((distance - JUMP_SLACK).max(0.0)), distance)
    }

    fn push(&mut self, mut jump: Jump, is_take_off: bool) {
        let span = self.result.spans.all[jump.span];
        if self.height(&jump).0 > span.top + self.envelope.highest_ledge() {
            // Nobody gets further from under a ceiling than by a jump that starts at it.
            jump.take_off = span.at(span.top);
        }
        let (height, distance) = self.height(&jump);
        if height < span.bottom {
            return;
        }
        // Of two jumps that are equally high, the one that began nearer goes further.
        let score = (height - distance / SPACING) as i32;
        let best = &mut self.visit(jump.span).best[usize::from(jump.lead.is_some())];
        if score <= *best && !is_take_off {
            return;
        }
        *best = score.max(*best);
        if let Some(lead) = jump.lead {
            let is_first = self.result.heights[jump.span].is_none();
            if self.result.heights[jump.span].is_none_or(|(known, _)| height > known) {
                self.result.heights[jump.span] = Some((height, lead));
            }
            if is_first {
                self.land(jump.span, lead);
            }
        }
        self.open.push((is_take_off, score, Reverse(self.jumps.len())));
        self.jumps.push(jump);
    }

    /// Starts a jump from the floor of a span, if that is new.
    fn land(&mut self, index: usize, lead: Lead) {
        let span = self.result.spans.all[index];
        let is_reached = self.inspection.is_reached_near(self.reached, span.at(span.bottom));
        let Some(feet) = (is_reached != Some(true)).then(|| self.floor_of(span)).flatten() else { return };
        match self.inspection.is_reached_near(self.reached, feet) {
            Some(true) => return,
            Some(false) => self.result.to_other_waypoints = self.result.to_other_waypoints.or(Some(lead)),
            None => {}
        }
        self.result.floor.push((feet, lead));
        self.take_off(index, feet.z + self.step, lead, true);
    }

    /// Where a player of full size stands or floats in a span.
    fn floor_of(&self, span: Span) -> Option<Vec3> {
        let (probe, world) = (self.inspection.probe(), self.inspection.map_world.world());
        let free = free_position_near(world, probe.crouched, span.at(span.bottom), SPACING / 2.0)?;
        let floor = probe.spot_below(free, 2.0 * SPACING)?.position;
        if !world.is_in_liquid(floor + Vec3::Z * SPACING) {
            return Some(floor);
        }
        let to_surface = world.depth_to_liquid(span.at(span.top), span.top - span.bottom);
        Some(floor.with_z(span.top - to_surface.unwrap_or(0.0)))
    }

    fn take_off(&mut self, span: usize, height: f32, lead: Lead, has_left: bool) {
        let visit = self.visit(span);
        if height > visit.take_off {
            visit.take_off = height;
            let take_off = self.result.spans.all[span].at(height);
            self.push(Jump { span, take_off, lead: Some(lead), has_left }, true);
        }
    }

    /// Takes the passages in a jump's span that it is high enough for.
    fn enter(&mut self, jump: Jump) {
        let (span, head) = (self.result.spans.all[jump.span], self.height(&jump).0 + self.result.body_height);
        let mut highest: Option<(f32, Lead)> = None;
        for index in std::mem::take(&mut self.visit(jump.span).passages) {
            let Passage { volume, to, lead } = self.passages[index];
            let lead = match lead {
                Some(own) => jump.lead.filter(|_| jump.has_left).or(Some(own)),
                None => jump.lead.filter(|_| jump.has_left || to.is_some()),
            };
            match (lead.filter(|_| head >= volume.min.z), to) {
                (None, _) => self.visit(jump.span).passages.push(index),
                (Some(lead), Some(to)) => {
                    if !std::mem::replace(&mut self.is_taken[index], true) {
                        self.start_at(to, lead);
                    }
                }
                (Some(lead), None) if highest.is_none_or(|(top, _)| volume.max.z > top) => {
                    highest = Some((volume.max.z, lead))
                }
                (Some(_), None) => {}
            }
        }
        if let Some((top, lead)) = highest {
            self.take_off(jump.span, top.min(span.top).max(span.bottom), lead, jump.has_left);
        }
    }
}
