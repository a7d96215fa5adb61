//! Unmodelled things in space that could have stopped a plan, because its route leads through their reach.

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_bots::PlanExecutor;
use waysmith_level::{EntityRef, Level, Link};
use waysmith_map::Bounds;

use super::Setback;
use super::restriction::Restriction;
use crate::context::CheckContext;
use crate::{Finding, Rule};

/// A route is tested at points that are this far apart.
const SAMPLE_SPACING: f32 = 16.0;

struct Blocker {
    /// Where it may have an effect.
    reach: Bounds,
    position: Vec3,
    entity: Option<EntityRef>,
    description: String,
    remedy: &'static str,
}

pub struct Blockers {
    all: Vec<Blocker>,
    index: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

impl Blockers {
    pub fn of(context: &CheckContext) -> Self {
        let mut all = Vec::new();
        let around = |position| Bounds::around([position]).grown(Vec3::new(128.0, 128.0, 64.0));
        if !context.ignores_missing_models {
            all.extend(context.blind_spots().props().map(|(position, description)| Blocker {
                reach: around(position),
                position,
                entity: None,
                description: description.into(),
                remedy: "give --game-dir, save the models' shapes with prop-hulls, or pass --ignore-missing-models",
            }));
        }
        all.extend(context.level.omissions.missing_instances.iter().map(|instance| Blocker {
            reach: around(instance.entity.position),
            position: instance.entity.position,
            entity: None,
            description: format!("the instance {} was not found", crate::wording::quoted(&instance.file)),
            remedy: "put the instance's file where the map expects it",
        }));
        let entry = |(index, blocker): (usize, &Blocker)| {
            GeomWithData::new(
                Rectangle::from_corners(blocker.reach.min.to_array(), blocker.reach.max.to_array()),
                index,
            )
        };
        Self { index: RTree::bulk_load(all.iter().enumerate().map(entry).collect()), all }
    }

    pub fn on_route(
        &self,
        context: &CheckContext,
        level: &Level,
        executor: &PlanExecutor,
    ) -> Option<Setback> {
        let blocker =
            executor.taken_links().iter().find_map(|taken| self.on_link(context, level, taken.link))?;
        let message = format!(
            "the goal can be reached unless something on the way prevents it: {}",
            blocker.description
        );
        let blocked = level.links.iter().filter(|link| self.on_link(context, level, link).is_some());
        Some(Setback {
            finding: Finding::new(Rule::Undecided, blocker.position, message, blocker.remedy)
                .with_entities(blocker.entity.clone()),
            remedies: vec![Restriction::without_links(blocked)],
        })
    }

    fn on_link(&self, context: &CheckContext, level: &Level, link: &Link) -> Option<&Blocker> {
        let (from, to) = level.ends(link);
        let body = |feet: Bounds| {
            let Bounds { min, max } = feet.grown(Vec3::new(1.0, 1.0, 0.0) * level.player.width / 2.0);
            Bounds { min, max: max + Vec3::Z * level.player.standing_height }
        };
        let space = body(Bounds::around([from, to]));
        let near = self
            .index
            .locate_in_envelope_intersecting(AABB::from_corners(space.min.to_array(), space.max.to_array()));
        let samples = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
        let is_met = |index: &usize| {
            let blocker = &self.all[*index];
            (0..=samples as u32).map(|sample| from.lerp(to, sample as f32 / samples)).any(|feet| {
                body(Bounds::around([feet])).touches(&blocker.reach)
                    && context.survey.is_line_free(feet + Vec3::Z * 32.0, blocker.position + Vec3::Z * 16.0)
            })
        };
        near.map(|entry| entry.data).filter(is_met).min().map(|index| &self.all[index])
    }
}
