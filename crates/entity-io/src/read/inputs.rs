//! All the inputs of common classes, in lower case. They are those of Source SDK 2013, with what later games add.

const OF_EVERY_ENTITY: &str = "addcontext addoutput alpha alternativesorting callscriptfunction clearcontext \
    clearparent color disabledamageforces disabledraw disableshadow dispatcheffect dispatchresponse \
    enabledamageforces enabledraw enableshadow fireuser1 fireuser2 fireuser3 fireuser4 kill killhierarchy \
    removecontext runscriptcode runscriptfile setdamagefilter setlocalangles setlocalorigin setparent \
    setparentattachment setparentattachmentmaintainoffset setteam teamnum terminatescriptscope use";
const OF_MODELS: &str = "becomeragdoll fademaxdist fademindist ignite ignitehitboxfirescale ignitelifetime \
    ignitenumhitboxfires setbodygroup setcycle setlightingorigin setlightingoriginhack setmodel setmodelscale \
    setplaybackrate skin disablephyscannonpickup enablephyscannonpickup disablepuntsound enablepuntsound";
const OF_BREAKABLES: &str = "addhealth break physdamagescale removehealth sethealth setmass";
const OF_DYNAMIC_PROPS: &str = "disable disablecollision enable enablecollision setanimation setanimationnoreset \
    setdefaultanimation turnoff turnon fadeandkill setglowcolor setglowdisabled setglowenabled startglowing \
    stopglowing";
const OF_LOOSE_OBJECTS: &str = "disablefloating disablemotion enablemotion forcedrop sleep wake";
const OF_TRIGGERS: &str = "disable disableandendtouch enable endtouch starttouch toggle touchtest";
const OF_DOORS: &str = "close lock open setspeed toggle unlock";
const OF_BUTTONS: &str = "lock press pressin pressout unlock";
const OF_COLOURS: &str = "colorbluevalue colorgreenvalue colorredvalue";

/// Those that a class has besides every entity's, the usual ones first. `None` if they are not known.
pub fn own(class: &str) -> Option<impl Iterator<Item = &'static str> + Clone> {
    let groups: &[&str] = match class {
        "func_door" | "func_door_rotating" | "func_water" => &[OF_DOORS, "settogglestate"],
        "prop_door_rotating" => &[
            OF_DOORS,
            "openawayfrom setrotationdistance movetorotationdistance playeropen playerclose setbreakable",
            "setunbreakable",
            OF_DYNAMIC_PROPS,
            OF_BREAKABLES,
            OF_MODELS,
        ],
        "func_movelinear" | "momentary_door" | "func_water_analog" => &["close open setposition setspeed"],
        "func_plat" => &["godown goup toggle"],
        "func_tracktrain" => &[
            "resume reverse startbackward startforward stop toggle setspeed setspeeddir setspeeddiraccel",
            "setspeedforwardmodifier setspeedreal teleporttopathtrack setmaxspeed movetopathnode",
            "teleporttopathnode lockorientation unlockorientation",
        ],
        "path_track" => &[
            "disablepath enablepath togglepath disablealternatepath enablealternatepath togglealternatepath",
            "inpass inteleport",
        ],
        "func_button" | "func_rot_button" => &[OF_BUTTONS],
        "momentary_rot_button" => &[OF_BUTTONS, "disable enable setposition setpositionimmediately"],
        "func_brush" => &["disable enable toggle setexcluded setinvert"],
        "func_wall_toggle" => &["toggle"],
        "func_wall" | "func_illusionary" | "info_target" | "info_teleport_destination" | "logic_auto" => &[],
        "func_rotating" => &["reverse setspeed start startbackward startforward stop stopatstartpos toggle"],
        "func_conveyor" => &["setspeed toggledirection"],
        "func_breakable" => &[OF_BREAKABLES],
        "func_breakable_surf" => &["shatter", OF_BREAKABLES],
        "func_physbox" | "func_physbox_multiplayer" => &[OF_LOOSE_OBJECTS, OF_BREAKABLES],
        "func_useableladder" => &["disable enable"],
        "func_areaportal" => &["close open toggle turnoff turnon"],
        "prop_dynamic" | "prop_dynamic_override" => &[OF_DYNAMIC_PROPS, OF_BREAKABLES, OF_MODELS],
        "prop_physics" | "prop_physics_override" => &[OF_LOOSE_OBJECTS, OF_BREAKABLES, OF_MODELS],
        "trigger_multiple" | "trigger_once" | "trigger_teleport" | "trigger_gravity" => &[OF_TRIGGERS],
        "trigger_push" => &[OF_TRIGGERS, "setpushdirection setpushspeed"],
        "trigger_hurt" => &["setdamage", OF_TRIGGERS],
        "trigger_changelevel" => &["changelevel", OF_TRIGGERS],
        "game_end" => &["endgame"],
        "game_text" => &["display settext setposx setposy settextcolor settextcolor2"],
        "logic_relay" => &["trigger cancelpending disable enable toggle enablerefire"],
        "logic_branch" => &["setvalue setvaluetest test toggle toggletest"],
        "logic_branch_listener" => &["test"],
        "logic_case" => &["invalue pickrandom pickrandomshuffle"],
        "logic_compare" => &["compare setcomparevalue setvalue setvaluecompare"],
        "logic_timer" => &[
            "disable enable toggle firetimer resettimer refiretime addtotimer subtractfromtimer",
            "lowerrandombound upperrandombound userandomtime",
        ],
        "math_counter" => &[
            "add subtract multiply divide setvalue setvaluenofire getvalue disable enable sethitmax sethitmin",
            "setmaxvaluenofire setminvaluenofire",
        ],
        "filter_activator_name" | "filter_activator_class" | "filter_multi" => &["testactivator"],
        "point_template" => &["forcespawn"],
        "env_entity_maker" => &["forcespawn forcespawnatentityorigin"],
        "point_teleport" => &["teleport teleportentity teleporttocurrentpos"],
        "point_servercommand" | "point_clientcommand" => &["command"],
        "point_spotlight" => &["lightoff lighton setcolor forceupdate"],
        "ambient_generic" => &["playsound stopsound togglesound fadein fadeout pitch volume"],
        "light" | "light_spot" => &["toggle turnoff turnon fadetopattern setpattern"],
        "env_sprite" => &["hidesprite showsprite togglesprite setscale", OF_COLOURS],
        "env_laser" | "env_beam" => &["toggle turnoff turnon strikeonce noise scrollspeed width", OF_COLOURS],
        "env_explosion" => &["explode"],
        "env_spark" => &["sparkonce startspark stopspark togglespark"],
        "env_shake" => &["startshake stopshake amplitude frequency"],
        "env_fade" => &["fade fadereverse"],
        _ => return None,
    };
    Some(groups.iter().flat_map(|group| group.split(' ')))
}

pub fn is_lacked(class: &str, input: &str) -> bool {
    own(class).is_some_and(|own| own.chain(OF_EVERY_ENTITY.split(' ')).all(|known| known != input))
}
