//! Writes the maps of the `fixtures` folder.

use std::path::Path;

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    std::fs::write(folder.join("courtyard.bsp"), waysmith_map::testing::courtyard().to_bsp()?)
}
