//! The objects and facts of a `bots-domain` problem.

use std::collections::BTreeSet;

use crate::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bot,
    Area,
    Door,
    Button,
    Weapon,
    Box,
}

impl Type {
    pub const ALL: [Self; 6] = [Self::Bot, Self::Area, Self::Door, Self::Button, Self::Weapon, Self::Box];

    pub const fn name(self) -> &'static str {
        ["bot", "area", "door", "button", "weapon", "box"][self as usize]
    }
}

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

/// In the order of [`Predicate`].
pub const SIGNATURES: [(Predicate, &str, &[Type]); 14] = [
    (Predicate::At, "at", &[Type::Bot, Type::Area]),
    (Predicate::Empty, "empty", &[Type::Bot]),
    (Predicate::Carry, "carry", &[Type::Bot, Type::Box]),
    (Predicate::Has, "has", &[Type::Bot, Type::Weapon]),
    (Predicate::Physcannon, "physcannon", &[Type::Weapon]),
    (Predicate::SniperWeapon, "sniper-weapon", &[Type::Weapon]),
    (Predicate::WeaponAt, "weapon-at", &[Type::Weapon, Type::Area]),
    (Predicate::BoxAt, "box-at", &[Type::Box, Type::Area]),
    (Predicate::Wall, "wall", &[Type::Area, Type::Area]),
    (Predicate::Between, "between", &[Type::Door, Type::Area, Type::Area]),
    (Predicate::CanMove, "can-move", &[Type::Area, Type::Area]),
    (Predicate::ButtonAt, "button-at", &[Type::Button, Type::Area]),
    (Predicate::CanShoot, "can-shoot", &[Type::Button, Type::Area]),
    (Predicate::Toggle, "toggle", &[Type::Button, Type::Door, Type::Door]),
];

/// Each an index into the objects of its type, or 0 where the predicate takes no more.
pub type Arguments = [usize; 3];

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub name: String,
    /// By type, in the order of their declaration.
    pub objects: [Vec<Name>; 6],
    pub init: BTreeSet<(Predicate, Arguments)>,
}

impl Facts {
    pub fn of_type(&self, kind: Type) -> &[Name] {
        &self.objects[kind as usize]
    }

    pub fn symbol(&self, kind: Type, index: usize) -> &str {
        &self.of_type(kind)[index].symbol
    }

    pub fn add(&mut self, predicate: Predicate, arguments: Arguments) {
        self.init.insert((predicate, arguments));
    }

    pub fn holds(&self, predicate: Predicate, arguments: Arguments) -> bool {
        self.init.contains(&(predicate, arguments))
    }

    pub fn all(&self, predicate: Predicate) -> impl Iterator<Item = Arguments> + Clone {
        self.init.range((predicate, [0; 3])..=(predicate, [usize::MAX; 3])).map(|(_, arguments)| *arguments)
    }

    /// The other arguments of the facts that begin with this one.
    pub fn about(&self, predicate: Predicate, first: usize) -> impl Iterator<Item = [usize; 2]> + Clone {
        let range = (predicate, [first, 0, 0])..(predicate, [first + 1, 0, 0]);
        self.init.range(range).map(|(_, [_, second, third])| [*second, *third])
    }

    /// The second argument of the first of those.
    pub fn place(&self, predicate: Predicate, first: usize) -> Option<usize> {
        self.about(predicate, first).next().map(|[second, _]| second)
    }

    pub fn text(&self, predicate: Predicate, arguments: Arguments) -> String {
        let (_, name, types) = SIGNATURES[predicate as usize];
        let symbols =
            Vec::from_iter(types.iter().zip(arguments).map(|(kind, index)| self.symbol(*kind, index)));
        format!("({name} {})", symbols.join(" "))
    }
}
