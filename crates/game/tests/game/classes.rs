//! What the built-in entity table says.

use waysmith_game::{ClassTrait, CommandEffect, Coverage, EntityClass, OutputEffect, Profile, Spawnflag};
use waysmith_map::Entity;

fn is_solid(entity: &Entity, game: &str) -> bool {
    EntityClass::of(entity).is_solid(entity, &Profile::named(game).unwrap())
}

#[test]
fn a_class_with_no_row_is_unmodelled() {
    let class = EntityClass::named("mymod_keypad");
    assert_eq!(*class, EntityClass::default());
    assert!(class.coverage == Coverage::Unmodelled && !class.is_listed && !class.lacks_input("anything"));
}

#[test]
fn solidity_depends_on_flags_keys_and_the_game() {
    let door = |flags: u32| Entity::new("func_door").with("spawnflags", flags);
    assert!(is_solid(&door(0), "hl2") && !is_solid(&door(8), "hl2"));
    assert!(is_solid(&door(4), "tf2") && !is_solid(&door(4), "hl2"));

    let brush = |solidity: u32| Entity::new("func_brush").with("solidity", solidity);
    assert_eq!([0, 1, 2].map(|solidity| is_solid(&brush(solidity), "hl2")), [true, false, true]);

    let frozen = Entity::new("func_physbox").with("spawnflags", 0x8000);
    assert!(is_solid(&frozen, "hl2") && !is_solid(&Entity::new("func_physbox"), "hl2"));
    assert!(!is_solid(&frozen.with("notsolid", 1), "hl2"));
}

#[test]
fn one_bit_is_a_different_flag_in_each_class() {
    let has = |class: &str, flag: Spawnflag| flag.is_set(&Entity::new(class).with("spawnflags", 1024 | 32));
    assert!(has("func_button", Spawnflag::UseActivates) && !has("func_door", Spawnflag::UseActivates));
    assert!(has("func_door", Spawnflag::TouchActivates));
    assert!(has("trigger_push", Spawnflag::OnlyClientsInVehicles));
}

#[test]
fn a_class_has_its_own_inputs_those_of_its_groups_and_every_entitys() {
    let door = EntityClass::named("func_door");
    assert!(["settogglestate", "open", "kill"].iter().all(|input| !door.lacks_input(input)));
    assert!(door.lacks_input("trigger"));
}

#[test]
fn the_bases_that_code_asks_for_exist() {
    assert_eq!(EntityClass::pickup().output_effect("onstarttouch"), Some(&OutputEffect::Modelled));
    let frozen = |model: &str| {
        EntityClass::loose_object(&Entity::default().with("model", model))
            .spawnflags(&[Spawnflag::MotionDisabled])
    };
    assert_eq!([frozen("*1"), frozen("crate.mdl")], [0x8000, 8]);
}

#[test]
fn a_target_with_a_wildcard_matches_rows_as_a_name_does() {
    assert!(EntityClass::named("weapon_*").has_trait(ClassTrait::MadeInPlay));
    assert!(!EntityClass::named("weapon*").has_trait(ClassTrait::MadeInPlay));
}

#[test]
fn no_wildcard_makes_a_class_inert() {
    for name in ["env_new", "info_new", "npc_new", "weapon_new", "func_brush_new", "light_new", "phys_new"] {
        assert!(EntityClass::named(name).may_do_anything(), "{name}");
    }
    assert_eq!(EntityClass::named("env_sprite").coverage, Coverage::Inert);
}

#[test]
fn a_key_or_flag_that_is_not_listed_is_unmodelled_unless_it_is_zero() {
    let door = EntityClass::named("func_door");
    assert!(door.is_unmodelled_key("new", "1") && !door.is_unmodelled_key("new", "0 0 0"));
    assert!(!door.is_unmodelled_key("speed", "100") && !door.is_unmodelled_key("rendercolor", "1 2 3"));
    assert_eq!(
        door.unmodelled_flags(&Entity::new("func_door").with("spawnflags", 256 | 4096 | 1 << 20)),
        1 << 20
    );
}

#[test]
fn a_command_that_is_not_listed_may_change_how_players_move() {
    let effects =
        ["r_flashlightfov 60", "SV_Gravity 100", "mp_falldamage 0", "noclip", "new"].map(CommandEffect::of);
    use CommandEffect::{Inert, Movement, Relocate};
    assert_eq!(effects, [Inert, Movement, Movement, Relocate, Movement]);
}
