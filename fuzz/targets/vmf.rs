//! Hammer's `.vmf` files.
#![no_main]

use waysmith_fuzz::{open_map, write_seeds};
use waysmith_map::testing::cuboid;
use waysmith_map::{BoxBrush, VmfBuilder};
use waysmith_mapgen::{Spec, build};

const ROOMS: &str = r#"
rooms = [{ name = "near" }, { name = "far" }]
spawns = [{ room = "near" }]
doors = [{ name = "gate", between = ["near", "far"] }]
buttons = [{ room = "near", opens = ["gate"] }]
"#;

fn seeds() -> [Vec<u8>; 2] {
    let rooms = Spec::from_toml(ROOMS).and_then(|spec| build(&spec)).expect("the spec is valid").vmf;
    let ground = BoxBrush::new(cuboid([0; 3], [256, 256, 16]), "nature/grass");
    let mut hill = VmfBuilder::default();
    hill.add_detail(vec![ground.displaced(2, |at| (at.x / 8.0, 0.0))]);
    [rooms, hill].map(|source| source.to_string().into_bytes())
}

libfuzzer_sys::fuzz_target!(init: write_seeds("vmf", seeds()), |bytes: &[u8]| open_map("a.vmf", bytes.into()));
