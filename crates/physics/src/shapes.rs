//! The shape of each entity, and whether it stops a player.

use glam::Vec3;
use waysmith_game::{EntityClass, EntityRole, Profile, StockModel};
use waysmith_map::{Bounds, Contents, Entity, Map, Placement, Prop, PropModels, PropShape, Solid};

/// A map with all that is needed to tell the shapes of its entities.
#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub map: &'a Map,
    /// The models of the map's props, as far as they were found.
    pub models: &'a PropModels,
    /// The game's profile, which has stand-ins for some models that were not found.
    pub profile: &'a Profile,
}

fn is_prop_door(entity: &Entity) -> bool {
    EntityRole::of(entity) == EntityRole::PropDoor
}

fn is_dynamic_prop(entity: &Entity) -> bool {
    EntityRole::of(entity) == EntityRole::DynamicProp
}

/// The props that collide, are neither doors nor loose, and whose models were not found.
pub fn props_without_model(map: &Map, models: &PropModels) -> Vec<Prop> {
    let dynamic = map.entities.iter().filter(|entity| is_dynamic_prop(entity));
    let solid = map.props.iter().cloned().chain(dynamic.filter_map(|entity| Prop::of_entity(entity, None)));
    solid.filter(|prop| !models.has(prop)).collect()
}

/// Every prop whose model matters: the solid ones, doors, and what may serve as a box.
pub fn props_needed(map: &Map, profile: &Profile) -> Vec<Prop> {
    let entities = map.entities.iter().filter_map(|entity| prop_of(entity, profile));
    map.props.iter().cloned().chain(entities).collect()
}

fn prop_of(entity: &Entity, profile: &Profile) -> Option<Prop> {
    if is_prop_door(entity) || profile.role(entity.class()).is_box() {
        Prop::of_entity(entity, Some(PropShape::Hulls))
    } else {
        Prop::of_entity(entity, None).filter(|_| is_dynamic_prop(entity))
    }
}

impl Shapes<'_> {
    /// The prop that an entity is, if its model matters.
    pub fn prop(&self, entity: &Entity) -> Option<Prop> {
        prop_of(entity, self.profile)
    }

    /// What stands in for the model of a door or a loose object, if that is missing.
    pub fn stand_in(&self, entity: &Entity) -> Option<StockModel> {
        let prop = self.prop(entity).filter(|prop| !self.models.has(prop) && !is_dynamic_prop(entity))?;
        let stock = &self.profile.stock;
        stock.models.get(&prop.model).copied().or(stock.door.filter(|_| is_prop_door(entity)))
    }

    /// The entity's brushes or hulls at a place.
    pub fn solids(&self, entity: &Entity, placement: Placement) -> Vec<Solid> {
        let Some(prop) = self.prop(entity) else {
            return self.map.brushes_of(entity).iter().filter_map(|solid| solid.placed(&placement)).collect();
        };
        let placement = Placement { scale: prop.placement.scale, ..placement };
        match self.stand_in(entity) {
            Some(stock) => Vec::from_iter(Solid::cuboid(stock.bounds(), Contents::SOLID).placed(&placement)),
            None => self.models.solids(&Prop { placement, ..prop }),
        }
    }

    /// The bounds of the entity's brushes or hulls, in its own space.
    pub fn model_bounds(&self, entity: &Entity) -> Bounds {
        let Some(prop) = self.prop(entity) else { return Bounds::of_solids(self.map.brushes_of(entity)) };
        let scaled = |point: &Vec3| point * prop.placement.scale;
        match self.stand_in(entity) {
            Some(stock) => Bounds::around([stock.bounds().min, stock.bounds().max].iter().map(scaled)),
            None => {
                let pieces = self.models.pieces(&prop).unwrap_or_default();
                Bounds::around(pieces.iter().flat_map(|piece| piece.faces.iter().flatten()).map(scaled))
            }
        }
    }

    /// Whether the entity stops players, or holds water, while it is there. Loose objects do not:
    /// players push them aside.
    pub fn is_obstacle(&self, entity: &Entity) -> bool {
        EntityClass::of(entity).is_solid(entity, self.profile)
    }
}
