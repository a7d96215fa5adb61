//! A model's `.phy` file, in a map's pakfile.
#![no_main]

use std::io::{Cursor, Write};

use waysmith_fuzz::write_seeds;
use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, GameFiles, Placement, Prop, PropModels, PropShape, SavedHulls, Solid};
use zip::write::SimpleFileOptions;

fn seed() -> Vec<u8> {
    write_phy(
        &[8, 40].map(|x| Solid::cuboid(cuboid([x, 0, 0], [x + 16, 32, 64]), Contents::SOLID).polyhedron()),
    )
}

fn read(bytes: &[u8]) -> zip::result::ZipResult<()> {
    let mut pakfile = zip::ZipWriter::new(Cursor::new(Vec::new()));
    pakfile.start_file(
        "a.phy",
        SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
    )?;
    pakfile.write_all(bytes)?;
    let pakfile = pakfile.finish()?;
    let props = [Prop::new("a.mdl", Placement::IDENTITY, PropShape::Hulls)];
    PropModels::load(&props, pakfile.get_ref(), &GameFiles::default(), &SavedHulls::default())
        .solids(&props[0]);
    Ok(())
}

libfuzzer_sys::fuzz_target!(init: write_seeds("phy", [seed()]), |bytes: &[u8]| read(bytes).expect("writing to memory cannot fail"));
