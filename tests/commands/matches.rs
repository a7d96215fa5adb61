//! `bot-match`.

use serde_json::Value;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{BOT_MATCH, LEVEL_BUILD, LEVEL_VIEW, TestDir, room, schema};

/// A hall with three blocks in it, which is the same for both teams.
fn hall() -> Scene {
    Scene::default()
        .room(cuboid([0, 0, 0], [3072, 1536, 256]))
        .block(cuboid([500, 500, 0], [564, 1036, 256]))
        .block(cuboid([1400, 640, 0], [1672, 896, 256]))
        .block(cuboid([2508, 500, 0], [2572, 1036, 256]))
        .point("info_player_terrorist", [128, 768, 1])
        .point("info_player_counterterrorist", [2944, 768, 1])
}

fn with_map(scene: &Scene) -> TestDir {
    let dir = TestDir::new();
    dir.write_map("m.bsp", scene);
    dir
}

fn play(dir: &TestDir, map: &str, agents: &str, options: &str) -> Value {
    let arguments =
        Vec::from_iter([map, "--agents", agents, "--format", "json"].into_iter().chain(options.split(' ')));
    let printed = dir.run_args(BOT_MATCH, &arguments, 0);
    let report = serde_json::Deserializer::from_str(&printed).into_iter().next().unwrap().unwrap();
    jsonschema::validate(&schema("match-report.schema.json"), &report).unwrap();
    report
}

fn interval(results: &Value) -> [f64; 2] {
    serde_json::from_value(results["win_rate"]["interval"].clone()).unwrap()
}

#[test]
fn the_agents_rank_as_in_the_paper_and_every_life_is_accounted_for() {
    let dir = with_map(&hall());
    for agents in ["heuristic,basic", "Basic, random", "heuristic,random"] {
        let report = play(&dir, "m.bsp", agents, "--games 30 --swap-sides");
        assert!(interval(&report["agents"][0])[0] > 0.5, "{agents}: {}", report["agents"]);
        for (own, other) in [(0, 1), (1, 0)] {
            let total = |team: usize, key: &str| report["teams"][team]["totals"][key].as_u64().unwrap();
            assert_eq!(
                total(own, "lives_left") + total(own, "friendly_hits") + total(other, "lives_taken"),
                30 * 25
            );
            let heat = report["teams"][own]["hit_at"]
                .as_array()
                .unwrap()
                .iter()
                .map(|cell| cell["hits"].as_u64().unwrap());
            assert_eq!(heat.sum::<u64>(), total(other, "lives_taken"));
        }
    }
}

#[test]
fn equal_teams_win_equally_on_a_mirrored_island_and_not_on_a_lopsided_one() {
    let dir = TestDir::new();
    let first_team = |keys: &str| {
        dir.write("spec.toml", format!("[arena]\nseed = 1\nsize = 3072\n{keys}"));
        dir.run(LEVEL_BUILD, "spec.toml --force -o m.vmf", 0);
        interval(&play(&dir, "m.vmf", "heuristic,heuristic", "--games 100")["teams"][0])
    };
    let [low, high] = first_team("");
    assert!(low < 0.5 && 0.5 < high, "{low} to {high}");
    let [low, _] = first_team("high_ground = 256\none_sided_cover = true");
    assert!(low > 0.5, "{low}");
}

#[test]
fn a_seed_gives_the_same_matches_at_any_thread_count_and_each_can_be_played_alone() {
    let dir = with_map(&hall());
    let [one, four, other] = ["--threads 1", "--threads 4", "--seed 2"]
        .map(|it| play(&dir, "m.bsp", "basic,heuristic", &format!("--games 8 {it}")));
    assert_eq!(one, four);
    assert_ne!(one["matches"], other["matches"]);
    let fifth = &one["matches"][4];
    assert_eq!(
        play(&dir, "m.bsp", "basic,heuristic", &format!("--games 1 --seed {}", fifth["seed"]))["matches"][0],
        *fifth
    );
}

#[test]
fn nobody_is_seen_or_hit_through_a_wall() {
    let dir = with_map(&hall().block(cuboid([1528, 0, 0], [1544, 1536, 256])));
    dir.write("rules.toml", "match_seconds = 120");
    let report = play(&dir, "m.bsp", "basic,heuristic", "--games 4 --rules rules.toml");
    assert_eq!((&report["draws"], &report["timeouts"]), (&4.into(), &4.into()));
    assert!(report["teams"].as_array().unwrap().iter().all(|team| team["totals"]["lives_taken"] == 0));
}

#[test]
fn rules_are_read_as_people_save_them_and_mistakes_are_named() {
    let dir = with_map(&hall());
    let printed = dir.run(BOT_MATCH, "--print-rules", 0);
    jsonschema::validate(&schema("match-rules.schema.json"), &toml::from_str(&printed).unwrap()).unwrap();
    dir.write("rules.toml", format!("\u{feff}{}", printed.replace('\n', "\r\n")));
    assert_eq!(
        play(&dir, "m.bsp", "basic,basic", "--games 2 --rules rules.toml"),
        play(&dir, "m.bsp", "basic,basic", "--games 2")
    );

    dir.write("rules.toml", "players = 2\nlives = 1\nrespawn = 'Anywhere'\n[score]\nlife_taken = 7\nlife_left = 0\ngrenade_left = 0");
    let report = play(&dir, "m.bsp", "basic,random", "--games 1 --rules rules.toml");
    let taken = report["teams"][0]["totals"]["lives_taken"].as_u64().unwrap();
    assert!((1..=2).contains(&taken) && report["matches"][0]["scores"][0] == 7 * taken, "{report}");

    for (text, words) in [
        ("lives = 0", "from 1 to 100"),
        ("[sight]\narc = nan", "from 1 to 360"),
        ("live = 3", "did you mean `lives`"),
    ] {
        dir.write("rules.toml", text);
        dir.assert_refused(BOT_MATCH, "m.bsp --rules rules.toml", words);
    }
    dir.assert_refused(BOT_MATCH, "m.bsp --agents heurstic,basic", "did you mean `heuristic`");
    dir.assert_refused(BOT_MATCH, "m.bsp --agents basic", "is not two agents");
    with_map(&room(512)).assert_refused(BOT_MATCH, "m.bsp", "has no spawns of its own");
}

#[test]
fn heat_maps_and_the_page_show_the_matches() {
    let dir = with_map(&hall());
    let printed = dir.run(BOT_MATCH, "m.bsp --games 2 --heat-map heat.svg", 0);
    assert!(
        printed.contains("is hit most in") && dir.text("heat.svg").contains("Where team 3 is hit"),
        "{printed}"
    );
    dir.run(LEVEL_VIEW, "m.bsp --match basic,random --seed 3 -o m.html", 0);
    dir.assert_refused(LEVEL_VIEW, "m.bsp --match basic,random -o m.png", "only a page");
}

#[cfg(unix)]
#[test]
fn a_program_is_told_only_what_its_player_senses() {
    let dir = with_map(&hall());
    dir.write("rules.toml", "players = 1\nlives = 2");
    dir.write("agent.sh", "read -r start; echo \"$start\" > told\nwhile read -r turn; do echo \"$turn\" >> told; echo '{\"go\": [1536, 300, 0]}'; done");
    let report = play(&dir, "m.bsp", "sh agent.sh,basic", "--games 1 --rules rules.toml");
    assert!(report["forfeit"].is_null() && report["teams"][1]["wins"] == 1, "{report}");
    let lines =
        Vec::from_iter(dir.text("told").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    jsonschema::validate(&schema("agent-start.schema.json"), &lines[0]).unwrap();
    let (turns, mut sensed) = (jsonschema::validator_for(&schema("agent-turn.schema.json")).unwrap(), 0);
    for turn in &lines[1..] {
        turns.validate(turn).unwrap();
        let offset = |other: &Value| {
            [0, 1].map(|axis| {
                other["position"][axis].as_f64().unwrap() - turn["position"][axis].as_f64().unwrap()
            })
        };
        for [x, y] in turn["enemies"].as_array().unwrap().iter().map(offset) {
            let aside = (y.atan2(x).to_degrees() - turn["yaw"].as_f64().unwrap() + 540.0) % 360.0 - 180.0;
            assert!(x.hypot(y) < 1.0 || (aside.abs() <= 60.5 && x.hypot(y) <= 2000.0), "{turn}");
            sensed += 1;
        }
        for [x, y] in
            turn["noises"].as_array().unwrap().iter().filter(|noise| noise["kind"] == "steps").map(offset)
        {
            assert!(x.hypot(y) <= 600.0, "{turn}");
            sensed += 1;
        }
    }
    assert!(sensed > 0);
}

#[cfg(unix)]
#[test]
fn a_program_that_crashes_stalls_or_talks_nonsense_forfeits() {
    let dir = with_map(&hall());
    dir.write("rules.toml", "answer_seconds = 0.2\nplayers = 1");
    let programs = [
        ("echo 'out of ideas' >&2; exit 7", "out of ideas"),
        ("exec sleep 60", "no answer within"),
        ("echo hello", "`hello` is not an action"),
        ("echo '{\"goo\": [0, 0, 0]}'", "unknown field `goo`"),
        ("echo '{\"go\": [1e38, 0, 0]}'", "numbers of a map's size"),
        ("yes | tr -d '\\n'", "longer than"),
    ];
    for (script, words) in programs {
        dir.write("agent.sh", script);
        let report = play(&dir, "m.bsp", "basic,sh agent.sh", "--games 5 --swap-sides --rules rules.toml");
        assert!(report["forfeit"].as_str().unwrap().contains(words), "{script}: {}", report["forfeit"]);
        assert_eq!((&report["agents"][0]["wins"], &report["teams"][0]["wins"]), (&5.into(), &3.into()));
    }
}

#[test]
#[ignore = "needs Python"]
fn the_example_agent_beats_the_random_one() {
    let dir = with_map(&hall());
    dir.write("my agent.py", std::fs::read(crate::support::in_repository("examples/agent.py")).unwrap());
    let report = play(&dir, "m.bsp", "python3 'my agent.py',random", "--games 4");
    assert!(report["forfeit"].is_null() && report["teams"][0]["wins"] == 4, "{report}");
}
