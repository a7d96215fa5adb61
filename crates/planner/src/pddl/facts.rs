//! The objects and the initial state of a `bots-domain` problem.

use std::collections::BTreeSet;

use crate::model::{Name, Tools};

/// The types of `bots-domain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectType {
    Bot,
    Area,
    Door,
    Button,
    Weapon,
    Box,
}

impl ObjectType {
    pub(super) const ALL: [Self; 6] =
        [Self::Bot, Self::Area, Self::Door, Self::Button, Self::Weapon, Self::Box];

    pub(super) const fn name(self) -> &'static str {
        ["bot", "area", "door", "button", "weapon", "box"][self as usize]
    }
}

/// The predicates of `bots-domain`, in the order in which problems list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Predicate {
    At,
    Empty,
    Carry,
    Has,
    Physcannon,
    SniperWeapon,
    WeaponAt,
    BoxAt,
    Wall,
    Between,
    CanMove,
    ButtonAt,
    CanShoot,
    Toggle,
}

/// The name and the parameter types of each predicate, in the order of the enum.
pub const SIGNATURES: [(Predicate, &str, &[ObjectType]); 14] = [
    (Predicate::At, "at", &[ObjectType::Bot, ObjectType::Area]),
    (Predicate::Empty, "empty", &[ObjectType::Bot]),
    (Predicate::Carry, "carry", &[ObjectType::Bot, ObjectType::Box]),
    (Predicate::Has, "has", &[ObjectType::Bot, ObjectType::Weapon]),
    (Predicate::Physcannon, "physcannon", &[ObjectType::Weapon]),
    (Predicate::SniperWeapon, "sniper-weapon", &[ObjectType::Weapon]),
    (Predicate::WeaponAt, "weapon-at", &[ObjectType::Weapon, ObjectType::Area]),
    (Predicate::BoxAt, "box-at", &[ObjectType::Box, ObjectType::Area]),
    (Predicate::Wall, "wall", &[ObjectType::Area, ObjectType::Area]),
    (Predicate::Between, "between", &[ObjectType::Door, ObjectType::Area, ObjectType::Area]),
    (Predicate::CanMove, "can-move", &[ObjectType::Area, ObjectType::Area]),
    (Predicate::ButtonAt, "button-at", &[ObjectType::Button, ObjectType::Area]),
    (Predicate::CanShoot, "can-shoot", &[ObjectType::Button, ObjectType::Area]),
    (Predicate::Toggle, "toggle", &[ObjectType::Button, ObjectType::Door, ObjectType::Door]),
];

/// The predicates that say what a weapon is good for.
pub const WEAPON_ABILITIES: [(Predicate, Tools); 2] =
    [(Predicate::Physcannon, Tools::GRAVITY_GUN), (Predicate::SniperWeapon, Tools::SHOOTING)];

/// Each argument is an index into the objects of its type. Those that the predicate does not take are 0.
pub type AtomArguments = [usize; 3];

/// The objects of a `bots-domain` problem, and the atoms that are true in its initial state.
#[derive(Clone, Debug, Default)]
pub struct ProblemFacts {
    pub(super) name: String,
    /// The objects of each type, in the order of their declaration.
    objects: [Vec<Name>; 6],
    pub init: BTreeSet<(Predicate, AtomArguments)>,
}

impl ProblemFacts {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn objects_of(&self, kind: ObjectType) -> &[Name] {
        &self.objects[kind as usize]
    }

    /// Adds an object, and returns its index among those of its type.
    pub(super) fn declare(&mut self, kind: ObjectType, name: Name) -> usize {
        let objects = &mut self.objects[kind as usize];
        objects.push(name);
        objects.len() - 1
    }

    pub(super) fn symbol(&self, kind: ObjectType, index: usize) -> &str {
        &self.objects_of(kind)[index].symbol
    }

    pub fn add(&mut self, predicate: Predicate, arguments: AtomArguments) {
        self.init.insert((predicate, arguments));
    }

    pub(super) fn holds(&self, predicate: Predicate, arguments: AtomArguments) -> bool {
        self.init.contains(&(predicate, arguments))
    }

    pub(super) fn all(&self, predicate: Predicate) -> impl Iterator<Item = AtomArguments> + Clone {
        self.init.range((predicate, [0; 3])..=(predicate, [usize::MAX; 3])).map(|(_, arguments)| *arguments)
    }

    /// The other two arguments of each atom whose first argument is `first`.
    pub fn starting_with(
        &self,
        predicate: Predicate,
        first: usize,
    ) -> impl Iterator<Item = [usize; 2]> + Clone {
        let range = (predicate, [first, 0, 0])..(predicate, [first + 1, 0, 0]);
        self.init.range(range).map(|(_, [_, second, third])| [*second, *third])
    }

    /// Reads a predicate as a function of its first argument, such as the area that a bot is `at`.
    pub(super) fn value_of(&self, predicate: Predicate, first: usize) -> Option<usize> {
        self.starting_with(predicate, first).next().map(|[second, _]| second)
    }

    pub(super) fn atom_text(&self, predicate: Predicate, arguments: AtomArguments) -> String {
        let (_, name, types) = SIGNATURES[predicate as usize];
        let symbols =
            Vec::from_iter(types.iter().zip(arguments).map(|(kind, index)| self.symbol(*kind, index)));
        format!("({name} {})", symbols.join(" "))
    }
}
