//! What may keep a box from getting to where a plan takes it. The simulated player holds it clear of everything.

use glam::Vec3;
use waysmith_bots::PlanExecutor;
use waysmith_entity_io::{admits_object, destroys_boxes, receivers_of};
use waysmith_game::{ClassTrait, EntityClass, EntityRole, TouchEffect, starts_disabled};
use waysmith_level::{Level, Link, LinkKind, LooseBox};
use waysmith_map::{Bounds, Entity};

use super::restriction::Restriction;
use super::{Setback, danger_on_the_way};
use crate::context::CheckContext;
use crate::settling;
use crate::wording::{IF_IT_WORKS, entity};

/// A link is measured at points that are this far apart.
const SAMPLE_SPACING: f32 = 4.0;

/// A crate is pushed up no more than this along one link.
const HIGHEST_PUSH: f32 = 4.0;

/// The entities that stop, move or destroy physics objects, by their indices.
pub struct BoxHazards(Vec<(usize, Bounds)>);

impl BoxHazards {
    pub fn of(context: &CheckContext) -> Self {
        use TouchEffect::{Catapult, Hurt, Push, Remove, Teleport};
        let map_world = context.map_world;
        let enabled = &receivers_of(context.map, "enable") | &receivers_of(context.map, "toggle");
        let acts = |(index, own): &(usize, &Entity)| {
            let class = EntityClass::of(own);
            let may_be_on = !starts_disabled(own) || enabled.contains(index);
            may_be_on
                && (matches!(class.touch, Catapult | Hurt | Push | Remove | Teleport)
                    || class.role == EntityRole::PhysicsClip
                    || class.has_trait(ClassTrait::DestroysObjects)
                    || destroys_boxes(map_world.names(), own))
        };
        let entities = context.map.entities.iter().enumerate().filter(|_| !context.level.boxes.is_empty());
        Self(entities.filter(acts).map(|(index, _)| (index, map_world.bounds(index))).collect())
    }

    pub fn on_route(
        &self,
        context: &CheckContext,
        level: &Level,
        executor: &PlanExecutor,
    ) -> Option<Setback> {
        executor.taken_links().iter().find_map(|taken| {
            let loose = &level.boxes[taken.brings?];
            let danger = self.on_link(context, level, taken.link, loose)?;

            let remedy = format!("clear the way for {}; {IF_IT_WORKS}", entity(&loose.label));
            let finding = danger_on_the_way(level.ends(taken.link).0, &danger, &remedy)
                .settled_by(&settling::passage(level.ends(taken.link).0, context.goal_position()));
            Some(Setback::risk(
                finding.with_entities([loose.label.clone()]),
                vec![Restriction::without_links([taken.link])],
            ))
        })
    }

    fn on_link(
        &self,
        context: &CheckContext,
        level: &Level,
        link: &Link,
        loose: &LooseBox,
    ) -> Option<String> {
        let (from, to) = level.ends(link);
        let count = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
        let waist = Vec3::Z * level.player.crouched_height;
        let mut points = (0..=count as u32).map(|sample| from.lerp(to, sample as f32 / count) + waist);
        let (names, object) = (context.map_world.names(), context.map_world.entity(&loose.label));
        let acts_on_it = |index: usize| {
            let own = &context.map.entities[index];
            let class = EntityClass::of(own);
            let is_unharmed = class.touch == TouchEffect::Hurt
                && object.number("health") <= 0.0
                && !EntityClass::of(object).has_trait(ClassTrait::HealthFromModel);
            class.role == EntityRole::PhysicsClip
                || class.has_trait(ClassTrait::DestroysObjects)
                || (!is_unharmed && admits_object(names, own, object, None) != Some(false))
        };
        let is_met = |volume: &Bounds| {
            points.clone().any(|point| volume.nearest(point).distance(point) < SAMPLE_SPACING)
        };
        let name = entity(&loose.label);
        if let Some((index, _)) = self.0.iter().find(|(index, volume)| is_met(volume) && acts_on_it(*index)) {
            return Some(format!(
                "{} may stop, move or destroy {name}",
                entity(&context.map_world.label(*index))
            ));
        }
        let is_level =
            link.kind == LinkKind::Drop || (link.kind == LinkKind::Walk && to.z - from.z <= HIGHEST_PUSH);
        if EntityClass::of(object).has_trait(ClassTrait::Pushed) && !is_level {
            return Some(format!("{name} can only be pushed, and the way is not level"));
        }
        let width = loose.size.min_element();
        let is_narrow = |point: Vec3| context.survey.width_at(point, to - from, 2.0 * width) < width;
        (width > level.player.width && points.any(is_narrow)).then(|| format!("{name} is wider than the way"))
    }
}
