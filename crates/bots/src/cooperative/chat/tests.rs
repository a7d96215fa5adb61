use fastrand::Rng;
use itertools::Itertools;
use miette::Diagnostic;

use super::Meaning::*;
use super::*;

fn label(id: &str) -> ThingLabel {
    ThingLabel { id: id.into(), own_name: None }
}

fn language(book: &Phrasebook) -> Language {
    let numbers = || Vec::from_iter((0..12).map(|number| label(&number.to_string())));
    let mut labels = ThingLabels::from_iter(
        [Slot::Door, Slot::Button, Slot::Box, Slot::Plate, Slot::Trigger].map(|it| (it, numbers())),
    );
    labels.insert(
        Slot::Area,
        ["hall", "button3", "goal", "button-3", "not", "push", "press", "shoot-button", "i-am"]
            .map(label)
            .into(),
    );
    labels.insert(Slot::Weapon, ["crossbow", "crossbow"].map(label).into());
    Language::new(book, &labels, &vec![None; 10])
}

fn understood(text: &str) -> Understanding {
    language(&Phrasebook::english()).understand(text)
}

#[test]
fn whatever_a_bot_says_is_understood_whatever_things_are_called() {
    let (book, mut random) = (Phrasebook::english(), Rng::with_seed(1));
    let language = language(&book);
    Language::check(&book).unwrap();
    for (meaning, _) in book.sentences.keys().cartesian_product(0..60) {
        let mut remark = Remark { to: random.bool().then(|| random.usize(..10)), ..meaning.of([]) };
        for (value, slot) in remark.values.iter_mut().zip(meaning.slots()) {
            *value = language.names.get(slot).map_or(0, |names| random.usize(..names.len()));
        }
        let line = language.say(remark, Some(Stuck.of([])), &mut random);
        assert_eq!(language.understand(&line), Understanding::Sure(remark), "{line}");
    }
}

#[test]
fn people_may_use_synonyms_leave_out_words_change_their_order_and_mistype() {
    for (line, remark) in [
        ("ADA go to the hall please", Go.of([0]).to(0)),
        ("push button3, bruno", Press.of([3]).to(1)),
        ("lets try button 4", ProposeButton.of([4])),
        ("gate 10 is opened", DoorIs.of([10, 1])),
        ("i see closed door 1", DoorIs.of([1, 0])),
        ("i'm at area-button3", At.of([1])),
        ("i presed buton 2", Pressed.of([2])),
        ("Carmne, take weapon_crossbow", Take.of([0]).to(2)),
        ("door 3 is opne", DoorIs.of([3, 1])),
        ("door 5 opens button 3", Works.of([3, 5])),
        ("is door 3 open", AskDoor.of([3])),
        ("door 3 is open?", AskDoor.of([3])),
        ("button 8 doesnt affect door 1", WorksNot.of([8, 1])),
        ("button 8 dosen't affect door 1", WorksNot.of([8, 1])),
        ("door 2 isn’t closed", DoorIsNot.of([2, 0])),
    ] {
        assert_eq!(understood(line), Understanding::Sure(remark), "{line}");
    }
}

#[test]
fn what_is_not_quite_a_sentence_is_never_taken_for_one() {
    for line in [
        "",
        "purple monkey dishwasher",
        "button 4",
        "close door 3",
        "button 3 works door 2?",
        "door 3 was open",
        "maybe door 3 is open",
        "door 99 is open",
        "button 3 opens door 4 and door 5",
        "I licked button 4",
        "door 3 is unopened",
        "Bruno pressed button 4",
        "door 3 is “not” open",
    ] {
        assert!(!matches!(understood(line), Understanding::Sure(_)), "{line}: {:?}", understood(line));
    }
    assert_eq!(understood("door 3 is barely open"), Understanding::Unsure(DoorIs.of([3, 1])));
}

#[test]
fn a_negation_is_never_read_as_its_opposite_wherever_it_is_and_however_it_is_mistyped() {
    let (book, mut random) = (Phrasebook::english(), Rng::with_seed(2));
    let language = language(&book);
    let negations = [
        "not",
        "never",
        "no",
        "doesn't",
        "doesn not",
        "dont",
        "isnt",
        "nto",
        "nit",
        "nott",
        "nt",
        "nevr",
        "n't",
    ];
    for (meaning, negation) in book.sentences.keys().filter(|it| **it != Confirm).cartesian_product(negations)
    {
        // "No, never mind" says the same twice.
        if ["no", "dont"].contains(&negation) && [No, Cancel].contains(meaning) {
            continue;
        }
        let line = language.say(meaning.of([]), None, &mut random);
        let words = line.split(' ').collect_vec();
        for place in 0..=words.len() {
            let negated = [&words[..place], &[negation], &words[place..]].concat().join(" ");
            assert_ne!(language.understand(&negated), Understanding::Sure(meaning.of([])), "{negated}");
        }
    }
}

#[test]
fn a_file_adds_sentences_and_its_mistakes_are_marked() {
    let text =
        "players = ['Íñigo']\r\n[synonyms]\r\npress = ['bash']\r\n[sentences]\r\npress = ['lean on $Button']";
    let language = language(&Phrasebook::from_toml(text).unwrap());
    for line in ["ÍÑIGO, lean on button 2", "íñigo bash button 2"] {
        assert_eq!(language.understand(line), Understanding::Sure(Press.of([2]).to(0)));
    }
    for (entry, words) in [
        ("press = ['press it']", "other variables"),
        ("press = ['press $knob']", "no such variable"),
        ("press = ['(press $button)']", "brackets"),
        ("pressed = ['(please) press $button']", "not understood as `pressed`"),
        ("works = ['$button does (not) move $door']", "not understood"),
    ] {
        let text = format!("[sentences]\n{entry}");
        let mistake = Phrasebook::from_toml(&text).unwrap_err();
        assert!(
            mistake.to_string().contains(words) && entry.contains(&text[mistake.span.clone()]),
            "{mistake}"
        );
    }
    let mistake = Phrasebook::from_toml("replace = true").unwrap_err();
    assert!(mistake.to_string().contains("`players`") && mistake.help().is_some());
    Phrasebook::from_toml(&format!("replace = true\n{}", Phrasebook::ENGLISH)).unwrap();
}

/// The level that the sentences of `everyday.tsv` were written for.
fn everyday_language() -> Language {
    let named = |id: &str, name: &str| ThingLabel { id: id.into(), own_name: Some(name.into()) };
    let numbered = || (0..6).map(|number| label(&number.to_string()));
    let labels = ThingLabels::from([
        (Slot::Door, numbered().chain([named("6", "gate")]).collect()),
        (Slot::Button, numbered().chain([named("6", "lever"), named("7", "key0")]).collect()),
        (Slot::Box, vec![label("0")]),
        (Slot::Plate, vec![label("0")]),
        (Slot::Area, ["hall", "vault", "loft", "cellar", "library", "goal"].map(label).into()),
        (Slot::Weapon, ["crossbow", "physcannon"].map(label).into()),
    ]);
    Language::new(&Phrasebook::english(), &labels, &[None, None, None])
}

/// Whether a remark is what a line of `everyday.tsv` means. A thing that is the only one of its kind may be left open.
fn is_meant(language: &Language, remark: Remark, intent: &str, things: &str) -> bool {
    let plain = |name: &str| {
        name.replace("area-", "")
            .replace("the ", "")
            .replace("physcannon", "gravity gun")
            .replace("key0", "key 0")
    };
    let name = |(slot, value): (&Slot, usize)| match (slot, value) {
        (Slot::Box, UNSPECIFIED) => "box 0".into(),
        (Slot::Plate, UNSPECIFIED) => "plate 0".into(),
        (_, UNSPECIFIED) => "?".into(),
        _ => plain(language.name(*slot, value)),
    };
    let found = remark.meaning.slots().iter().zip(remark.values).map(name).collect_vec();
    let is_same =
        |(own, meant): (&String, &str)| own == meant.trim() || (meant.trim() == "?" && own.ends_with(" 0"));
    let intent = match intent {
        "open-door" => "open",
        "ask-where-box" => "ask-box",
        "ask-where-weapon" => "ask-weapon",
        "ask-where-button" => "ask-button-place",
        "take" if things == "key 0" => "press",
        other => other,
    };
    phrasebook::key(&remark.meaning).trim_matches('`') == intent
        && found.iter().zip(things.split(',')).all(is_same)
}

/// A model wrote and labelled the sentences, without seeing what bots understand. The patterns were then fitted to
/// `everyday.tsv`. Never fit them to `held-out.tsv`.
#[test]
fn four_in_five_everyday_sentences_are_understood_and_hardly_any_is_mistaken() {
    assert_mostly_understood(include_str!("everyday.tsv"));
    assert_mostly_understood(include_str!("held-out.tsv"));
}

fn assert_mostly_understood(text: &str) {
    let language = everyday_language();
    let (mut right, mut wrong) = (0, 0);
    for (intent, things, line) in text.lines().filter_map(|row| row.split('\t').collect_tuple()) {
        match language.understand(line) {
            Understanding::Sure(remark) if is_meant(&language, remark, intent, things) => right += 1,
            Understanding::Sure(remark) => {
                wrong += 1;
                println!("mistaken, for {:?} {:?}: {intent}: {line}", remark.meaning, remark.values);
            }
            _ => println!("unclear: {intent}: {line}"),
        }
    }
    let all = text.lines().count();
    println!("of {all} sentences, {right} are understood and {wrong} mistaken");
    assert!(5 * right >= 4 * all && 30 * wrong <= all);
}

#[test]
fn nothing_that_is_forbidden_withdrawn_or_doubted_is_done_or_believed() {
    let language = everyday_language();
    let is_harmless = |line: &&str| match language.understand(line) {
        Understanding::Sure(remark) => {
            [DoNotPress, WorksNot, DoorIsNot, SeeNoBox, SeeNoWeapon, Wait, Cancel, No]
                .contains(&remark.meaning)
        }
        Understanding::Unsure(_) | Understanding::None(_) => true,
    };
    assert_eq!(
        include_str!("negations.txt").lines().filter(|line| !is_harmless(line)).collect_vec(),
        [""; 0]
    );
}
