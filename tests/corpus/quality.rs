//! The table of `docs/quality.md`: levels against the graphs that other people made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::{judge, level_file, level_of, source_maps};

type Figures = BTreeMap<String, f64>;

const COLUMNS: [&str; 9] =
    ["waypoints", "covered", "connected", "blocked", "fell", "stretch", "density", "degree", "walks"];

/// A hand-placed `.way`, or a `.nav` for a game whose player the judge knows.
fn reference(map: &Path) -> Option<PathBuf> {
    let is_hand_placed = |way: &PathBuf| {
        way.exists() && judge("way.py", &["stats".as_ref(), way.as_ref()]).contains("\thand\t")
    };
    let is_judged = |nav: &PathBuf| nav.exists() && ["css", "tf2"].contains(&level_of(map).game.as_str());
    Some(map.with_extension("way"))
        .filter(is_hand_placed)
        .or_else(|| Some(map.with_extension("nav")).filter(is_judged))
}

fn print_row(name: &str, figures: &Figures) {
    let cell = |column: &str| match column {
        "waypoints" => format!("{:.0}", figures[column]),
        "stretch" | "density" | "degree" => format!("{:.2}", figures[column]),
        "blocked" | "fell" => format!("{:.2}%", figures[column] * 100.0),
        _ => format!("{:.1}%", figures[column] * 100.0),
    };
    println!("| {name} | {} |", COLUMNS.map(cell).join(" | "));
}

#[test]
#[ignore = "needs the corpus"]
fn levels_match_the_graphs_that_people_made() {
    println!("\n| Map | {} |", COLUMNS.join(" | "));
    let mut rows: Vec<(PathBuf, Figures)> = Vec::new();
    for (map, graph) in source_maps().into_iter().filter_map(|map| Some((map.clone(), reference(&map)?))) {
        let figures = serde_json::from_str(&judge(
            "score.py",
            &[level_file(&map).as_ref(), map.as_ref(), graph.as_ref()],
        ))
        .unwrap();
        print_row(&graph.file_name().unwrap().to_string_lossy(), &figures);
        rows.push((graph, figures));
    }
    let median = |column: &str| {
        let mut values: Vec<f64> = rows.iter().map(|(_, figures)| figures[column]).collect();
        values.sort_by(f64::total_cmp);
        (column.to_owned(), values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]))
    };
    let medians = Figures::from(COLUMNS.map(median));
    print_row("median", &medians);

    assert!(rows.len() >= 12);
    for (graph, each) in &rows {
        assert!(
            each["covered"] >= 0.90 && each["connected"] >= 0.85 && each["blocked"] <= 0.001,
            "{graph:?}"
        );
        assert!(each["waypoints"] <= 2048.0 && each["degree"] <= 8.0, "{graph:?}");
        assert!(graph.extension().unwrap() != "way" || each["density"] <= 2.5, "{graph:?}");
    }
    assert!(medians["covered"] >= 0.98 && medians["connected"] >= 0.97);
    assert!(medians["fell"] <= 0.02 && medians["stretch"] <= 1.05 && medians["walks"] >= 0.75);
}
