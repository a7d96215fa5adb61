//! Loose objects on a plan's route that players can neither lift, push aside nor get round.

use std::collections::BTreeMap;

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_bots::PlanExecutor;
use waysmith_level::{Level, Link, LinkKind};
use waysmith_map::Bounds;
use waysmith_sim::ObjectsInTheWay;

use super::restriction::Restriction;
use super::{Setback, danger_on_the_way};
use crate::context::CheckContext;
use crate::wording::{IF_IT_WORKS, entity};

pub struct HeavyObjects<'a> {
    objects: ObjectsInTheWay<'a>,
    index: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

impl<'a> HeavyObjects<'a> {
    pub fn of(context: &CheckContext<'a>) -> Self {
        let objects = ObjectsInTheWay::of(context.map_world);
        let entries = objects.all.iter().enumerate().map(|(index, object)| {
            GeomWithData::new(
                Rectangle::from_corners(object.space.min.to_array(), object.space.max.to_array()),
                index,
            )
        });
        Self { index: RTree::bulk_load(entries.collect()), objects }
    }

    pub fn on_route(
        &self,
        context: &CheckContext,
        level: &Level,
        executor: &PlanExecutor,
    ) -> Option<Setback> {
        let world = executor.simulation().world();
        // For each object that the latest links have met, where the first of them began and the last one ended.
        let mut stretches = BTreeMap::<usize, [Vec3; 2]>::new();
        let links = executor.taken_links().iter().map(|taken| Some(taken.link));
        for link in links.chain([None]) {
            let met = link.map_or_else(Vec::new, |link| self.met_on(level, link));
            for (object, [from, to]) in stretches.extract_if(.., |object, _| !met.contains(object)) {
                let near = self.within(ObjectsInTheWay::surroundings(from, to));
                if !self.objects.can_get_past(world, &near, object, [from, to]) {
                    return Some(self.setback(context, level, object));
                }
            }
            let (from, to) = level.ends(link?);
            for object in met {
                stretches.entry(object).or_insert([from; 2])[1] = to;
            }
        }
        None
    }

    fn within(&self, space: Bounds) -> Vec<usize> {
        let envelope = AABB::from_corners(space.min.to_array(), space.max.to_array());
        let mut found =
            Vec::from_iter(self.index.locate_in_envelope_intersecting(envelope).map(|it| it.data));
        found.sort_unstable();
        found
    }

    /// A climb has been proved with its box in place.
    fn met_on(&self, level: &Level, link: &Link) -> Vec<usize> {
        if matches!(link.kind, LinkKind::Teleport | LinkKind::Lift | LinkKind::Climb) {
            return Vec::new();
        }
        let (from, to) = level.ends(link);
        let mut near =
            self.within(Bounds::around([from, to]).grown(Vec3::splat(level.player.standing_height)));
        near.retain(|object| self.objects.is_met(*object, [from, to]));
        near
    }

    fn setback(&self, context: &CheckContext, level: &Level, object: usize) -> Setback {
        let label = context.map_world.label(self.objects.all[object].entity);
        let danger =
            format!("{} lies in the way, and may be too heavy or too wedged to move", entity(&label));
        let remedy = format!("make it lighter or leave room beside it; {IF_IT_WORKS}");
        let blocked = level.links.iter().filter(|link| self.met_on(level, link).contains(&object));
        let finding = danger_on_the_way(label.position, &danger, &remedy)
            .settled_if_harmless(context, Some(&label))
            .with_entities([label]);
        Setback::risk(finding, vec![Restriction::without_links(blocked)])
    }
}
