//! Reading a `bots-domain` problem, but for its goal.

use std::collections::HashMap;

use itertools::Itertools;
use waysmith_files::InputError;

use super::classic::Classic;
use super::facts::{Arguments, Facts, Predicate, SIGNATURES, Type};
use super::read_goal::read_goal;
use super::syntax::{Node, is_symbol, parse};
use crate::{Name, Puzzle};

/// For each type.
const MOST_OBJECTS: [usize; 6] = [64, 4096, 4096, 4096, 256, 256];
const MOST_PRESSES: usize = 100_000;
const SECTIONS: [&str; 5] = [":domain", ":requirements", ":objects", ":init", ":goal"];
const SHAPE: &str =
    "a problem is `(define (problem NAME) (:domain bots-domain) (:objects …) (:init …) (:goal …))`";

/// What names stand for.
#[derive(Default)]
pub struct Scope {
    objects: HashMap<String, (Type, usize)>,
    /// Variables of the quantifiers round a place, with the innermost last.
    pub bound: Vec<(String, (Type, usize))>,
}

pub fn read(text: &str) -> Result<(Classic, Puzzle), InputError> {
    let top = parse(text)?;
    let define = definition(&top)?;
    let sections = &define.items[2..];
    for (index, section) in sections.iter().enumerate() {
        if !SECTIONS.contains(&section.head()) {
            return Err(section
                .mistake("this is no part of a `bots-domain` problem", SHAPE)
                .suggesting(section.head(), SECTIONS));
        } else if sections[..index].iter().any(|earlier| earlier.head() == section.head()) {
            return Err(section.mistake(format!("`{}` is given twice", section.head()), "join the two"));
        }
    }
    let section = |name: &str| {
        // A forgotten `)` leaves one section inside another, and one too many further on.
        let nested = sections.iter().flat_map(Node::rest).find(|item| item.head() == name);
        sections.iter().find(|section| section.head() == name).ok_or_else(|| match nested {
            Some(item) => {
                item.mistake(format!("`{name}` is inside the section before it"), "close that one with `)`")
            }
            None => define.mistake(format!("the problem has no `{name}`"), SHAPE),
        })
    };
    let [domain, objects, init, goal] =
        [section(":domain")?, section(":objects")?, section(":init")?, section(":goal")?];
    if !matches!(domain.rest(), [name] if name.word == "bots-domain") {
        return Err(domain
            .mistake("only problems of `bots-domain` are read", "give the map or its level file instead"));
    }
    let name = define.items[1].rest().first().map(|name| name.word.as_str()).filter(|name| is_symbol(name));
    let mut facts = Facts { name: name.unwrap_or("bots").into(), ..Facts::default() };
    let scope = Scope::declaring(objects, &mut facts)?;
    for item in init.rest() {
        match (item.head(), item.rest()) {
            // Whatever is not stated is false already.
            ("not", [atom]) => _ = scope.atom(atom)?,
            _ => add_fact(&mut facts, item, scope.atom(item)?)?,
        }
    }
    check_whole(&facts, init)?;
    let (classic, mut puzzle) = Classic::new(facts);
    read_goal(goal, scope, &classic, &mut puzzle)?;
    Ok((classic, puzzle))
}

fn definition(top: &[Node]) -> Result<&Node, InputError> {
    let kind =
        |node: &Node| node.rest().first().filter(|_| node.head() == "define").map(|it| it.head().to_owned());
    // A file may hold the domain too.
    let mut others = top.iter().filter(|node| kind(node).as_deref() != Some("domain"));
    match (others.next(), others.next(), top.first()) {
        (Some(node), ..) if kind(node).as_deref() != Some("problem") => {
            Err(node.mistake("no problem begins here", SHAPE))
        }
        (Some(node), None, _) => Ok(node),
        (_, Some(more), _) => {
            Err(more.mistake("this follows the end of the problem", "remove it, or a `)` before it"))
        }
        (None, None, Some(domain)) => Err(domain.mistake("this is a domain", "give the problem's file")),
        (None, None, None) => Err(InputError::at(0..0, "the file has no problem in it", SHAPE)),
    }
}

/// Names, each with the type that follows it after a dash.
pub fn typed_list(items: &[Node]) -> Result<Vec<(&Node, Type)>, InputError> {
    let (mut typed, mut waiting, mut items) = (Vec::new(), Vec::new(), items.iter());
    let help = || format!("after the names write a dash and one of {}", Type::ALL.map(Type::name).join(", "));
    while let Some(item) = items.next() {
        let Some(glued) = item.word.strip_prefix('-') else {
            waiting.push(item);
            continue;
        };
        let node = if glued.is_empty() { items.next().unwrap_or(item) } else { item };
        let word = node.word.trim_start_matches('-');
        let unknown = || {
            node.mistake("this is no type of `bots-domain`", help())
                .suggesting(word, Type::ALL.map(Type::name))
        };
        let kind = Type::ALL.into_iter().find(|kind| kind.name() == word).ok_or_else(unknown)?;
        typed.extend(waiting.drain(..).map(|name| (name, kind)));
    }
    waiting.first().map_or(Ok(typed), |name| Err(name.mistake("this has no type", help())))
}

impl Scope {
    fn declaring(section: &Node, facts: &mut Facts) -> Result<Self, InputError> {
        let mut scope = Self::default();
        for (node, kind) in typed_list(section.rest())? {
            let (names, most) = (&mut facts.objects[kind as usize], MOST_OBJECTS[kind as usize]);
            if !is_symbol(&node.word) {
                return Err(node.mistake(
                    "this is no PDDL name",
                    "begin with a letter, and go on with letters, digits, `-` and `_`",
                ));
            } else if scope.objects.insert(node.word.clone(), (kind, names.len())).is_some() {
                return Err(
                    node.mistake(format!("`{}` is declared twice", node.word), "rename or remove one")
                );
            } else if names.len() == most {
                return Err(node.mistake(
                    format!("there are more than {most} objects of type {}", kind.name()),
                    "make the problem smaller",
                ));
            }
            names.push(Name::plain(&node.word));
        }
        Ok(scope)
    }

    pub fn object(&self, node: &Node) -> Result<(Type, usize), InputError> {
        let bound = self.bound.iter().rev().find(|(name, _)| *name == node.word).map(|(_, object)| object);
        bound.or_else(|| self.objects.get(&node.word)).copied().ok_or_else(|| {
            let mistake = node.mistake("there is no such object", "declare it under `:objects`");
            mistake.suggesting(&node.word, self.objects.keys().map(String::as_str).sorted())
        })
    }

    pub fn atom(&self, node: &Node) -> Result<(Predicate, Arguments), InputError> {
        let names = SIGNATURES.map(|(_, name, _)| name);
        let Some((predicate, name, types)) = SIGNATURES.into_iter().find(|(_, name, _)| *name == node.head())
        else {
            let help = format!("the predicates are {}", names.join(", "));
            return Err(node
                .mistake("this is no fact of `bots-domain`", help)
                .suggesting(node.head(), names));
        };
        let help =
            || format!("write `({name} {})`", types.iter().map(|kind| kind.name().to_uppercase()).join(" "));
        if node.rest().len() != types.len() {
            return Err(node.mistake(format!("`{name}` has the wrong number of arguments"), help()));
        }
        let mut arguments = [0; 3];
        for ((item, wanted), argument) in node.rest().iter().zip(types).zip(&mut arguments) {
            let (kind, index) = self.object(item)?;
            if kind != *wanted {
                return Err(
                    item.mistake(format!("this is of type {}, not {}", kind.name(), wanted.name()), help())
                );
            }
            *argument = index;
        }
        Ok((predicate, arguments))
    }
}

/// Refuses what puts one thing in two places.
fn add_fact(
    facts: &mut Facts,
    node: &Node,
    (predicate, arguments): (Predicate, Arguments),
) -> Result<(), InputError> {
    use Predicate::{At, BoxAt, Carry, Empty, WeaponAt};
    let [first, second, _] = arguments;
    let of = |predicate: Predicate, first: usize| {
        facts.about(predicate, first).map(move |[b, c]| (predicate, [first, b, c]))
    };
    let carrying =
        |load: usize| facts.all(Carry).filter(move |carry| carry[1] == load).map(|carry| (Carry, carry));
    let rivals = match predicate {
        At | WeaponAt => of(predicate, first).collect(),
        BoxAt => of(BoxAt, first).chain(carrying(first)).collect(),
        Empty => of(Carry, first).collect(),
        Carry => of(Carry, first)
            .chain(of(Empty, first))
            .chain(of(BoxAt, second))
            .chain(carrying(second))
            .collect(),
        _ => Vec::new(),
    };
    if let Some((other, its)) = rivals.into_iter().find(|rival| *rival != (predicate, arguments)) {
        return Err(
            node.mistake(format!("this contradicts {}", facts.text(other, its)), "remove one of the two")
        );
    }
    facts.add(predicate, arguments);
    Ok(())
}

fn check_whole(facts: &Facts, init: &Node) -> Result<(), InputError> {
    for (bot, Name { symbol, .. }) in facts.of_type(Type::Bot).iter().enumerate() {
        if facts.place(Predicate::At, bot).is_none() {
            return Err(init.mistake(format!("{symbol} is nowhere"), format!("add `(at {symbol} AREA)`")));
        } else if !facts.holds(Predicate::Empty, [bot, 0, 0]) && facts.place(Predicate::Carry, bot).is_none()
        {
            let message = format!(
                "{symbol} neither carries a box nor has empty hands, so it could never press or lift"
            );
            return Err(init.mistake(message, format!("add `(empty {symbol})`")));
        }
    }
    let counts = |predicate| facts.all(predicate).map(|[first, ..]| first).counts();
    let [sides, pushed, shot] = [Predicate::Between, Predicate::ButtonAt, Predicate::CanShoot].map(counts);
    let count =
        |counts: &HashMap<usize, usize>, index: usize| counts.get(&index).copied().unwrap_or(0) as u128;
    let presses = facts.all(Predicate::Toggle).map(|[button, one, other]| {
        count(&sides, one) * count(&sides, other) * (count(&pushed, button) + count(&shot, button)).max(1)
    });
    if presses.sum::<u128>() > MOST_PRESSES as u128 {
        let help = "give each door one `between`, and each button one `toggle`";
        return Err(init.mistake(format!("there are more than {MOST_PRESSES} ways to press a button"), help));
    }
    Ok(())
}
