//! Small `bots-domain` problems. The tests of the puzzle generator include this file.

/// Rooms `r0`, `r1` and so on. Doors are pairs of rooms, and buttons and bots are given by their rooms.
pub fn problem(doors: &[[usize; 2]], buttons: &[usize], bots: &[usize], goal: usize) -> String {
    let names =
        |prefix: &str, count: usize| (0..count).map(|it| format!("{prefix}{it} ")).collect::<String>();
    let rooms = doors.as_flattened().iter().max().unwrap() + 1;
    let objects = [
        ("bot", bots.len(), "bot"),
        ("r", rooms, "area"),
        ("d", doors.len(), "door"),
        ("b", buttons.len(), "button"),
    ];
    let objects = objects.map(|(prefix, count, kind)| format!("{}- {kind}", names(prefix, count))).join("\n");
    let facts: String = (doors.iter().zip(0..).map(|([a, b], it)| format!("(between d{it} r{a} r{b})\n")))
        .chain(buttons.iter().zip(0..).map(|(room, it)| format!("(button-at b{it} r{room})\n")))
        .chain(bots.iter().zip(0..).map(|(room, it)| format!("(at bot{it} r{room}) (empty bot{it})\n")))
        .collect();
    format!(
        "(define (problem p) (:domain bots-domain)\n(:objects {objects})\n(:init {facts})\n(:goal (forall (?b - bot) (at ?b r{goal}))))"
    )
}
