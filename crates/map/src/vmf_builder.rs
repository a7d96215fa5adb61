//! Writes a Hammer `.vmf` of axis-aligned brushes and entities.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::path::Path;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::compiler::{FUNC_DETAIL, WORLDSPAWN};
use crate::{Bounds, Entity, MapFile, Terrain, write_bsp};

/// The material of faces that are never seen.
pub const NODRAW: &str = "tools/toolsnodraw";
/// Valve's compiler stops beyond these.
const MAX_BRUSHES: usize = 8192;
const MAX_BRUSH_ENTITIES: usize = 1023;

/// An axis-aligned brush.
#[derive(Clone)]
pub struct BoxBrush {
    bounds: Bounds,
    /// For −X, +X, −Y, +Y, −Z and +Z.
    materials: [&'static str; 6],
    /// For each vertex of a displaced top, row by row from the south: its rise, and its alpha from 0 to 1.
    displacement: Vec<(f32, f32)>,
}

impl BoxBrush {
    pub fn new(bounds: Bounds, material: &'static str) -> Self {
        Self { bounds, materials: [material; 6], displacement: Vec::new() }
    }

    pub fn with_top_material(mut self, material: &'static str) -> Self {
        self.materials[5] = material;
        self
    }

    /// Displaces the top. `sample` gives the rise at a point, and the share of the material's second texture from 0
    /// to 1.
    pub fn displaced(self, power: u32, sample: impl Fn(Vec2) -> (f32, f32)) -> Self {
        let side = Terrain::vertices_per_side(power);
        let vertex = |index: usize| {
            let fraction = vec2((index % side) as f32, (index / side) as f32) / (side - 1) as f32;
            sample(self.bounds.min.xy() + fraction * self.bounds.size().xy())
        };
        Self { displacement: (0..side * side).map(vertex).collect(), ..self }
    }
}

/// The world and the entities of a `.vmf` file. `Display` gives its text.
#[derive(Clone, Default)]
pub struct VmfBuilder {
    /// The brushes that seal the map, and terrain.
    pub world: Vec<BoxBrush>,
    /// Each entity with its own brushes. Keys that begin with `On` are written as outputs.
    pub entities: Vec<(Entity, Vec<BoxBrush>)>,
}

impl VmfBuilder {
    pub fn add_point_entity(&mut self, entity: Entity, origin: Vec3) {
        self.entities.push((entity.with_vector("origin", origin), Vec::new()));
    }

    /// Adds an entity that is made of one brush, with its origin in the middle.
    pub fn add_brush_entity(&mut self, entity: Entity, brush: BoxBrush) {
        self.entities.push((entity.with_vector("origin", brush.bounds.centre()), vec![brush]));
    }

    /// Adds brushes that take no part in sealing and visibility.
    pub fn add_detail(&mut self, brushes: Vec<BoxBrush>) {
        self.entities.push((Entity::new(FUNC_DETAIL), brushes));
    }

    /// Describes a limit of Valve's compiler that the map exceeds, if there is one.
    pub fn exceeded_limit(&self) -> Option<String> {
        let owned = self.entities.iter().filter(|(_, brushes)| !brushes.is_empty());
        let brushes = self.world.len() + owned.clone().map(|(_, brushes)| brushes.len()).sum::<usize>();
        let models = owned.filter(|(entity, _)| entity.class() != FUNC_DETAIL).count();
        [("brushes", brushes, MAX_BRUSHES), ("brush entities", models, MAX_BRUSH_ENTITIES)]
            .into_iter()
            .find(|(_, count, max)| count > max)
            .map(|(what, count, max)| format!("{count} {what}, and Valve's compiler takes {max}"))
    }

    /// The bytes of a `.bsp` file with the map's collision and entities. Tools can read it, but a game cannot.
    pub fn to_bsp(&self) -> io::Result<Vec<u8>> {
        let file = MapFile::from_bytes(Path::new("map.vmf"), self.to_string().into_bytes());
        write_bsp(&file.parse().map_err(io::Error::other)?)
    }
}

impl Display for VmfBuilder {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut text = VmfWriter { out, depth: 0, last_id: 0 };
        text.block("versioninfo", |text| {
            text.pair("editorversion", 400)?;
            text.pair("mapversion", 1)?;
            text.pair("formatversion", 100)?;
            text.pair("prefab", 0)
        })?;
        let world = Entity::new(WORLDSPAWN).with("mapversion", 1).with("skyname", "sky_day01_01");
        text.entity("world", &world, &self.world)?;
        for (entity, brushes) in &self.entities {
            text.entity("entity", entity, brushes)?;
        }
        Ok(())
    }
}

struct VmfWriter<'a, 'b> {
    out: &'a mut Formatter<'b>,
    depth: usize,
    last_id: u32,
}

impl VmfWriter<'_, '_> {
    fn indent(&self) -> &'static str {
        &"\t\t\t\t\t\t"[..self.depth]
    }

    fn pair(&mut self, key: &str, value: impl Display) -> fmt::Result {
        writeln!(self.out, "{}\"{key}\" \"{value}\"", self.indent())
    }

    fn block(&mut self, name: &str, fill: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        let indent = self.indent();
        writeln!(self.out, "{indent}{name}\n{indent}{{")?;
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        writeln!(self.out, "{indent}}}")
    }

    fn block_with_id(&mut self, name: &str, fill: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.last_id += 1;
        self.block(name, |text| {
            text.pair("id", text.last_id)?;
            fill(text)
        })
    }

    fn entity(&mut self, name: &str, entity: &Entity, brushes: &[BoxBrush]) -> fmt::Result {
        // The format has no escapes, so these would end the value.
        let sanitised = |text: &str| text.replace(['"', '\n', '\r'], "'");
        let (outputs, keys): (Vec<_>, Vec<_>) = entity.pairs().partition(|(key, _)| key.starts_with("on"));
        self.block_with_id(name, |text| {
            for (key, value) in keys {
                text.pair(&sanitised(key), sanitised(value))?;
            }
            if !outputs.is_empty() {
                text.block("connections", |text| {
                    for (key, value) in outputs {
                        text.pair(&output_name(&sanitised(key)), sanitised(value))?;
                    }
                    Ok(())
                })?;
            }
            for brush in brushes {
                text.block_with_id("solid", |text| (0..6).try_for_each(|side| text.side(brush, side)))?;
            }
            Ok(())
        })
    }

    fn side(&mut self, brush: &BoxBrush, side: usize) -> fmt::Result {
        const TEXTURE_AXES: [[&str; 2]; 3] = [
            ["[0 1 0 0] 0.25", "[0 0 -1 0] 0.25"],
            ["[1 0 0 0] 0.25", "[0 0 -1 0] 0.25"],
            ["[1 0 0 0] 0.25", "[0 -1 0 0] 0.25"],
        ];
        let (axis, is_positive, Bounds { min, max }) = (side / 2, side % 2 == 1, brush.bounds);
        let mut corner = min;
        corner[axis] = if is_positive { max[axis] } else { min[axis] };
        let [mut first, mut last] = [1, 2].map(|turn| corner + Vec3::AXES[(axis + turn) % 3] * (max - min));
        if !is_positive {
            std::mem::swap(&mut first, &mut last);
        }
        self.block_with_id("side", |text| {
            text.pair(
                "plane",
                format_args!("({}) ({}) ({})", VmfPoint(first), VmfPoint(corner), VmfPoint(last)),
            )?;
            text.pair("material", brush.materials[side])?;
            text.pair("uaxis", TEXTURE_AXES[axis][0])?;
            text.pair("vaxis", TEXTURE_AXES[axis][1])?;
            text.pair("lightmapscale", 16)?;
            if side == 5 && !brush.displacement.is_empty() {
                text.block("dispinfo", |text| text.displacement(corner, &brush.displacement))?;
            }
            Ok(())
        })
    }

    fn displacement(&mut self, start: Vec3, displacement: &[(f32, f32)]) -> fmt::Result {
        /// Marks a triangle as fit to walk and to build on.
        const WALKABLE: &str = "9";
        let side = displacement.len().isqrt();
        self.pair("power", (side - 1).ilog2())?;
        self.pair("startposition", format_args!("[{}]", VmfPoint(start)))?;
        for key in ["flags", "elevation", "subdiv"] {
            self.pair(key, 0)?;
        }
        type VertexFormat = fn(&(f32, f32)) -> String;
        let tables: [(&str, VertexFormat); 5] = [
            ("normals", |(rise, _)| if *rise < 0.0 { "0 0 -1" } else { "0 0 1" }.into()),
            ("distances", |(rise, _)| rise.abs().to_string()),
            ("offsets", |_| "0 0 0".into()),
            ("offset_normals", |_| "0 0 1".into()),
            ("alphas", |(_, alpha)| (alpha * 255.0).round().to_string()),
        ];
        for (name, format_vertex) in tables {
            self.rows(
                name,
                displacement.chunks(side).map(|row| Vec::from_iter(row.iter().map(format_vertex)).join(" ")),
            )?;
        }
        self.rows("triangle_tags", (1..side).map(|_| vec![WALKABLE; 2 * (side - 1)].join(" ")))?;
        self.block("allowed_verts", |text| text.pair("10", ["-1"; 10].join(" ")))
    }

    fn rows(&mut self, name: &str, rows: impl Iterator<Item = String>) -> fmt::Result {
        self.block(name, |text| {
            rows.enumerate().try_for_each(|(index, row)| text.pair(&format!("row{index}"), row))
        })
    }
}

/// `OnPressed` for `onpressed`. Case means nothing to the game, but Hammer shows it.
fn output_name(key: &str) -> String {
    let mut rest = key[2..].chars();
    format!("On{}{}", rest.next().unwrap_or_default().to_ascii_uppercase(), rest.as_str())
}

struct VmfPoint(Vec3);

impl Display for VmfPoint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.0.x, self.0.y, self.0.z)
    }
}
