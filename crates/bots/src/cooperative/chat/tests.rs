use fastrand::Rng;
use itertools::Itertools;
use miette::Diagnostic;

use super::Meaning::*;
use super::*;

fn language(book: &Phrasebook) -> Language {
    let numbers = || Vec::from_iter((0..12).map(|number| number.to_string()));
    let mut labels = SlotLabels::from_iter(
        [Slot::Door, Slot::Button, Slot::Box, Slot::Plate, Slot::Trigger].map(|it| (it, numbers())),
    );
    labels.insert(
        Slot::Area,
        ["hall", "button3", "goal", "button-3", "not", "push", "press", "shoot-button", "i-am"]
            .map(String::from)
            .into(),
    );
    labels.insert(Slot::Weapon, ["crossbow", "crossbow"].map(String::from).into());
    Language::new(book, &labels, 10)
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
        "go to button 3",
    ] {
        assert!(!matches!(understood(line), Understanding::Sure(_)), "{line}: {:?}", understood(line));
    }
    assert_eq!(understood("door 3 is wide open"), Understanding::Unsure(DoorIs.of([3, 1])));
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
