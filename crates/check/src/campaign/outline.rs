//! A map's exits and landmarks, and whether they pair up with those of the maps that they lead to.

use itertools::Itertools;
use waysmith_files::closest_name;
use waysmith_game::{ClassTrait, EntityClass, EntityRole, StartRule};
use waysmith_level::EntityRef;
use waysmith_map::EntityKey;
use waysmith_navgen::inspect::{Inspector, landmark_of, name_in_game};
use waysmith_navgen::{GenerateError, GenerateInput};

use super::departure::Departure;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::wording::{located, quoted};

/// What links a map to others. It takes no survey.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The name by which exits know the map.
    pub name: String,
    /// That of the map which its likeliest way on leads to.
    pub next: Option<String>,
    /// Whether it seems to be entered from another map.
    pub has_arrival: bool,
    exits: Vec<OutlineExit>,
    landmarks: Vec<String>,
    /// Whether the game finds a landmark only through an exit that leads back.
    needs_exit_back: bool,
    is_unread: bool,
}

#[derive(Clone, Debug)]
struct OutlineExit {
    label: EntityRef,
    /// As [`Outline::name`].
    map: String,
    landmark: String,
    /// It can fire, has its landmark, and does not seem to lead back.
    leads_on: bool,
}

impl Outline {
    /// That of a map which cannot be read, and of which nothing is known but its name.
    pub fn unread(name: &str) -> Self {
        Self { is_unread: true, ..Self::named(name) }
    }

    fn named(name: &str) -> Self {
        Self { name: name_in_game(name), ..Self::default() }
    }

    pub fn of(input: GenerateInput) -> Result<Self, GenerateError> {
        let (entities, rule) = (&input.map.entities, input.profile.start_rule());
        let landmarks = entities.iter().filter(|it| EntityClass::of(it).has_trait(ClassTrait::Landmark));
        let landmarks = Vec::from_iter(landmarks.map(|it| it.text("targetname").to_owned()));
        if landmarks.is_empty() || rule == StartRule::AnySpawn {
            return Ok(Self::named(input.name));
        }
        let map_world = input.map_world()?;
        let ends = Inspector::new(&map_world).ends(input)?;
        let exits =
            entities.iter().enumerate().filter(|(_, it)| EntityRole::of(it) == EntityRole::ChangeLevel);
        let exit = |(index, entity): (usize, &waysmith_map::Entity)| OutlineExit {
            label: map_world.label(index),
            map: name_in_game(entity.text("map")),
            landmark: entity.text("landmark").into(),
            leads_on: landmark_of(&map_world, entity).is_some()
                && ends.endings.iter().any(|it| it.label.entity as usize == index && it.is_live),
        };
        Ok(Self {
            name: name_in_game(input.name),
            next: ends.endings.first().and_then(|it| it.map.as_deref()).map(name_in_game),
            has_arrival: ends.is_entered_from_another_map,
            exits: exits.map(exit).collect(),
            landmarks,
            needs_exit_back: rule == StartRule::OneSpawn,
            is_unread: false,
        })
    }

    /// The names of the maps that its exits lead to.
    pub fn neighbours(&self) -> impl Iterator<Item = &str> {
        self.exits.iter().map(|exit| exit.map.as_str())
    }

    /// Whether players who come back would have another way on.
    pub fn has_several_ways_on(&self) -> bool {
        self.exits.iter().filter(|exit| exit.leads_on).count() > 1
    }

    /// Whether players who leave another map so come here.
    pub fn is_next_after(&self, departure: &Departure) -> bool {
        self.name == name_in_game(&departure.to)
    }

    pub fn has_landmark(&self, name: &str) -> bool {
        self.landmarks.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The faults of its ways on to `next`. `goal` is the entity of the exit that players leave by.
    pub fn unpaired_with(&self, next: &Self, goal: Option<&EntityRef>) -> Vec<Finding> {
        if next.is_unread {
            return Vec::new();
        }
        let is_goal = |exit: &OutlineExit| goal.is_some_and(|goal| goal.entity == exit.label.entity);
        let mut exits = Vec::from_iter(self.exits.iter().filter(|it| it.leads_on && it.map == next.name));
        exits.sort_by_key(|exit| !is_goal(exit));
        let finding = |exit: &OutlineExit| {
            let (name, map, landmark) = (located(&exit.label), quoted(&next.name), quoted(&exit.landmark));
            let leads_back = |other: &OutlineExit| other.map == self.name;
            let (message, remedy, doubt) = if !next.has_landmark(&exit.landmark) {
                let remedy = match closest_name(&exit.landmark, next.landmarks.iter().map(String::as_str)) {
                    Some(known) => format!("{map} has {}; give both landmarks one name", quoted(known)),
                    None => format!("put a landmark of that name into {map}"),
                };
                let doubt = (!is_goal(exit)).then(|| "it is not the goal, and may be a leftover".into());
                (format!("the exit {name} leads to {map}, which has no landmark {landmark}"), remedy, doubt)
            } else if next.needs_exit_back && !next.exits.iter().any(leads_back) {
                let remedy = format!(
                    "add one to {map} with the landmark {landmark}; the Disable Touch flag keeps it from firing"
                );
                let doubt = Some("some versions of the engine go on without it".into());
                (format!("the exit {name} leads to {map}, which has no exit back"), remedy, doubt)
            } else {
                return None;
            };
            let mark = EntityKey { entity: exit.label.entity as usize, key: "landmark".into(), value: None };
            let finding = Finding::new(Rule::UnpairedLandmark, exit.label.position, message, remedy);
            Some(
                finding
                    .with_entities([exit.label.clone()])
                    .with_mark(Some(mark))
                    .with_subject(&exit.landmark)
                    .with_doubt(doubt),
            )
        };
        exits.into_iter().unique_by(|exit| exit.landmark.to_ascii_lowercase()).filter_map(finding).collect()
    }
}
