//! Resolves the names in a problem to typed objects, and its atoms to predicates and arguments.

use std::collections::HashMap;

use itertools::Itertools;
use waysmith_files::InputError;

use super::facts::{AtomArguments, ObjectType, Predicate, ProblemFacts, SIGNATURES};
use super::syntax::{SExpr, is_symbol};
use crate::model::Name;

/// A type, and an index into the objects of that type.
type TypedObject = (ObjectType, usize);

#[derive(Default)]
pub struct ObjectScope {
    objects: HashMap<String, TypedObject>,
    /// The variables of the enclosing quantifiers, with the innermost last.
    pub bound: Vec<(String, TypedObject)>,
}

const fn max_objects(kind: ObjectType) -> usize {
    match kind {
        ObjectType::Bot => 64,
        ObjectType::Area | ObjectType::Door | ObjectType::Button => 4096,
        ObjectType::Weapon | ObjectType::Box => 256,
    }
}

/// Parses a typed list such as `a b - area c - door`.
pub fn typed_list(items: &[SExpr]) -> Result<Vec<(&SExpr, ObjectType)>, InputError> {
    let type_names = ObjectType::ALL.map(ObjectType::name);
    let help = || format!("after the names write a dash and one of {}", type_names.join(", "));
    let (mut typed, mut untyped) = (Vec::new(), Vec::new());
    let mut items = items.iter();
    while let Some(item) = items.next() {
        if !item.word.starts_with('-') {
            untyped.push(item);
            continue;
        }
        // The type may follow the dash without a space.
        let node = if item.word == "-" { items.next().unwrap_or(item) } else { item };
        let word = node.word.trim_start_matches('-');
        let Some(kind) = ObjectType::ALL.into_iter().find(|kind| kind.name() == word) else {
            return Err(node
                .error("this is not a type of `bots-domain`", help())
                .suggesting(word, type_names));
        };
        typed.extend(untyped.drain(..).map(|name| (name, kind)));
    }
    match untyped.first() {
        Some(name) => Err(name.error("this has no type", help())),
        None => Ok(typed),
    }
}

impl ObjectScope {
    /// Reads the `:objects` section, and declares each object in `facts`.
    pub fn declare_all(section: &SExpr, facts: &mut ProblemFacts) -> Result<Self, InputError> {
        let mut scope = Self::default();
        for (node, kind) in typed_list(section.tail())? {
            if !is_symbol(&node.word) {
                let help = "begin with a letter, and go on with letters, digits, `-` and `_`";
                return Err(node.error("this is not a valid PDDL name", help));
            }
            let index = facts.declare(kind, Name::plain(&node.word));
            if scope.objects.insert(node.word.clone(), (kind, index)).is_some() {
                return Err(node.error(format!("`{}` is declared twice", node.word), "rename or remove one"));
            }
            if index == max_objects(kind) {
                let message = format!("there are more than {index} objects of type {}", kind.name());
                return Err(node.error(message, "make the problem smaller"));
            }
        }
        Ok(scope)
    }

    pub fn object(&self, node: &SExpr) -> Result<TypedObject, InputError> {
        let bound = self.bound.iter().rev().find(|(name, _)| *name == node.word).map(|(_, object)| object);
        bound.or_else(|| self.objects.get(&node.word)).copied().ok_or_else(|| {
            let error = node.error("there is no such object", "declare it under `:objects`");
            error.suggesting(&node.word, self.objects.keys().map(String::as_str).sorted())
        })
    }

    pub fn atom(&self, node: &SExpr) -> Result<(Predicate, AtomArguments), InputError> {
        let Some((predicate, name, types)) = SIGNATURES.into_iter().find(|(_, name, _)| *name == node.head())
        else {
            let names = SIGNATURES.map(|(_, name, _)| name);
            let help = format!("the predicates are {}", names.join(", "));
            return Err(node
                .error("this is not a fact of `bots-domain`", help)
                .suggesting(node.head(), names));
        };
        let help =
            || format!("write `({name} {})`", types.iter().map(|kind| kind.name().to_uppercase()).join(" "));
        if node.tail().len() != types.len() {
            return Err(node.error(format!("`{name}` has the wrong number of arguments"), help()));
        }
        let mut arguments = [0; 3];
        for ((item, expected), argument) in node.tail().iter().zip(types).zip(&mut arguments) {
            let (kind, index) = self.object(item)?;
            if kind != *expected {
                return Err(
                    item.error(format!("this is of type {}, not {}", kind.name(), expected.name()), help())
                );
            }
            *argument = index;
        }
        Ok((predicate, arguments))
    }
}
