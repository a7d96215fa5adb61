//! Brushes, materials, displacements, and the entities that the compiler removes.

use glam::{Vec3, vec3};
use waysmith_map::{Bounds, Contents, Entity, PropShape};

use crate::support::*;

#[test]
fn a_slanted_brush_gets_its_bounds_and_bevels() {
    let [o, x, y, z] = [[0.0; 3], [64.0, 0.0, 0.0], [0.0, 32.0, 0.0], [0.0, 0.0, 16.0]];
    let sides = [[o, x, y], [o, z, x], [o, y, z], [x, z, y]].map(|points| side(points, WALL, ""));
    let solid = parse(&world(&format!("solid\n{{\n{}}}\n", sides.concat()))).models[0][0].clone();
    assert!(solid.bounds.max.abs_diff_eq(vec3(64.0, 32.0, 16.0), 0.01));
    assert!(solid.planes[0].normal.abs_diff_eq(vec3(1.0, 2.0, 4.0).normalize(), 1e-5));
    assert_eq!(solid.planes.len(), 1 + 3);
}

#[test]
fn without_the_game_a_material_is_judged_by_its_name() {
    let contents = |name| parse(&world(&cube(name))).models[0].first().map(|solid| solid.contents.0);
    for (name, expected) in [
        (WALL, Some(1)),
        ("TOOLS\\TOOLSCLIP", Some(0x3_0000)),
        ("tools/toolsclip_wood", Some(0x3_0000)),
        ("tools/toolsplayerclip", Some(0x1_0000)),
        ("tools/toolsnpcclip", Some(0x2_0000)),
        ("tools/toolsinvisible", Some(8)),
        ("tools/toolsinvisibleladder", Some(0x2000_0008)),
        ("tools/toolsskybox", Some(1)),
        ("tools/toolshint", None),
        ("tools/toolsareaportal", None),
        ("nature/water_canals03", Some(0x20)),
        ("liquids/militiawater", Some(0x20)),
        ("nature/toxicslime002a", Some(0x10)),
        ("metal/watertower001", Some(1)),
    ] {
        assert_eq!(contents(name), expected, "{name}");
    }
    let pool = block_with([0; 3], [64; 3], "tools/toolsnodraw", "dev/dev_water2", "");
    assert_eq!(parse(&world(&pool)).models[0][0].contents, Contents::WATER);
}

#[test]
fn one_side_with_a_ladders_material_is_a_ladder_on_that_side_alone() {
    let front = [[0.0, 64.0, 64.0], [0.0, 0.0, 64.0], [0.0; 3]];
    let brush = cube("tools/toolsnodraw");
    let one_sided =
        brush.replace(&side(front, "tools/toolsnodraw", ""), &side(front, "tools/toolsinvisibleladder", ""));
    let ladders = |brush: &str| {
        let map =
            parse(&(world(&block([0, 0, -16], [64, 64, 0], WALL)) + &entity("func_ladder", &[], brush)));
        Vec::from_iter(
            map.models[0]
                .iter()
                .filter(|it| it.contents.intersects(Contents::LADDER))
                .map(|it| it.bounds.max),
        )
    };
    assert_eq!(ladders(&brush), []);
    assert!(matches!(ladders(&one_sided)[..], [max] if max.abs_diff_eq(vec3(0.5, 64.0, 64.0), 0.01)));
}

#[test]
fn with_the_game_its_compile_flags_count_before_its_name() {
    let contents = |vmt| {
        let files = [
            ("maps/a.vmf", &*world(&cube("NATURE/WATER_X"))),
            ("materials/nature/Water_X.vmt", vmt),
            ("materials/base.vmt", "LightmappedGeneric { %compilepassbullets 1 }"),
        ];
        read(&files).unwrap().models[0][0].contents.0
    };
    assert_eq!(contents("\u{feff}\"LightmappedGeneric\"\r\n{\r\n// %compilewater 1\r\n}"), 1);
    assert_eq!(contents("Water { \"%CompileSlime\" \"1\" $translucent 1 }"), 0x10);
    assert_eq!(contents("UnlitGeneric { %playerClip true $translucent 1 }"), 0x1_0000);
    assert_eq!(contents("LightmappedGeneric { $envmap a [!$X360] $translucent 1 %compilewater 0 }"), 2);
    assert_eq!(contents("LightmappedGeneric { %compilenonsolid 1 }"), 0x80);
    assert_eq!(contents("patch { include \"materials/base.vmt\" insert { %compileladder 1 } }"), 0x2000_0008);
    assert_eq!(contents("patch { include \"materials/nature/water_x.vmt\" }"), 0x20);
}

#[test]
fn a_displacement_starts_at_its_corner_and_replaces_its_brush() {
    let rows = |name: &str, row: &str| format!("{name}\n{{\n\"row1\" \"{row}\"\n}}\n");
    let info = format!(
        "dispinfo\n{{\n\"power\" \"2\"\n\"startposition\" \"[256 0 16]\"\n\"flags\" \"8\"\n{}{}{}}}\n",
        rows("normals", &"0 0 1 ".repeat(5)),
        rows("distances", "0 0 40 0 0"),
        rows("offsets", &"3 0 0 ".repeat(5)),
    );
    let brush = block_with([0; 3], [256, 256, 16], WALL, WALL, &info);
    let map = parse(&world(&brush));
    let terrain = &map.terrain[0];
    assert!(map.models[0].is_empty() && terrain.blocks_boxes && !terrain.blocks_rays);
    assert_eq!(terrain.base_point(7) + terrain.offsets[7], vec3(195.0, 128.0, 56.0));
    assert!(terrain.triangles().all(|[a, b, c]| (c - a).cross(b - a).z > 0.0));

    let error_of = |text: String| try_parse(text).unwrap_err().to_string();
    assert!(error_of(world(&brush.replace("0 0 40 0 0", "0 0 40"))).contains("`row1` of these distances"));
    assert!(error_of(world("") + &entity("func_detail", &[], &brush)).contains("displacement in an entity"));
}

#[test]
fn func_detail_static_props_and_origin_brushes_leave_no_entity() {
    let prop = [("model", "models\\Crate.mdl"), ("origin", "1 2 3"), ("solid", "6")];
    let hinge = block([-4, -4, 28], [4, 4, 36], "tools/toolsorigin");
    let text = [
        world(""),
        entity("func_detail", &[], &cube(WALL)),
        entity("func_areaportal", &[], &cube("tools/toolsareaportal")),
        entity("prop_static", &prop, ""),
        entity("prop_static", &[prop[0], ("solid", "0")], ""),
        entity("env_cubemap", &[], ""),
        entity("func_door_rotating", &[], &(cube(WALL) + &hinge)),
    ];
    let map = parse(&text.concat());
    let classes = Vec::from_iter(map.entities.iter().map(Entity::class));
    assert_eq!(classes, ["worldspawn", "func_areaportal", "func_door_rotating"]);
    assert_eq!((map.models.len(), map.models[0].len(), map.props.len()), (2, 1, 1));
    assert_eq!((map.props[0].model.as_str(), map.props[0].shape), ("models/crate.mdl", PropShape::Hulls));
    let door = &map.entities[2];
    assert_eq!(door.origin(), Vec3::Z * 32.0);
    assert_eq!(
        Bounds::of_solids(map.brushes_of(door)),
        Bounds { min: Vec3::Z * -32.0, max: vec3(64.0, 64.0, 32.0) }
    );
}

#[test]
fn hidden_objects_are_left_out_and_a_cordon_is_only_its_brushes() {
    let hidden = |inside: &str| format!("hidden\n{{\n{inside}}}\n");
    let cordon = "cordon\n{\n\"mins\" \"(0 0 0)\"\n\"maxs\" \"(8 8 8)\"\n\"active\" \"1\"\n}\n";
    let text = [
        world(&(block([500; 3], [600; 3], WALL) + &hidden(&cube(WALL)))),
        hidden(&entity("light", &[], "")),
        entity("func_brush", &[], &(cube(WALL) + &hidden(&cube(WALL)))),
        cordon.into(),
    ];
    let map = parse(&text.concat());
    assert_eq!((map.entities.len(), map.models[0].len(), map.models[1].len()), (2, 1, 1));
    assert_eq!(map.models[0][0].bounds.min, Vec3::splat(500.0));
}
