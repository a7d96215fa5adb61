//! What can be said in the chat, apart from its wording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The value of a thing that the speaker has not named, as in "pick up the box".
pub const UNSPECIFIED: usize = usize::MAX;

/// A variable of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Slot {
    Player,
    /// 0 is closed, and 1 open.
    State,
    Door,
    Button,
    Box,
    Plate,
    Trigger,
    Area,
    Weapon,
    /// Another sentence, in quotation marks.
    Quote,
}

/// What a sentence means. A phrasebook has one or more sentences for each meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Hello,
    At,
    Crossed,
    Pressed,
    WillPress,
    Has,
    Lifted,
    Dropped,
    Loaded,
    DoorIs,
    DoorIsNot,
    SeeWay,
    SeeButton,
    SeePlate,
    SeeWeapon,
    SeeNoWeapon,
    BoxIn,
    BoxOn,
    SeeNoBox,
    Works,
    WorksNot,
    Exploring,
    ProposeGoal,
    ProposeExploring,
    ProposeBox,
    ProposeTest,
    ProposeButton,
    ProposeLook,
    Risk,
    Yes,
    No,
    Cancel,
    Over,
    Wait,
    Doubt,
    Stuck,
    Go,
    Cross,
    Press,
    Take,
    Lift,
    Drop,
    Load,
    Done,
    Cannot,
    NoWayBack,
    Insist,
    AskWhere,
    AskDoor,
    AskButton,
    AskDoing,
    Following,
    Unknown,
    Pardon,
    Confirm,
    AskWho,
    // Bots play without these, so a phrasebook need not have them.
    Follow,
    Come,
    StandOn,
    StepOff,
    Open,
    DoNotPress,
    Thanks,
    AskBox,
    AskWeapon,
    AskButtonPlace,
    AskOpener,
    AskPlan,
    AskSee,
    AskHas,
    AskHelp,
    AskWhich,
    ButtonIn,
    WeaponIn,
    EmptyHanded,
    Welcome,
    Help,
}

impl Meaning {
    /// The variables that each of its sentences must have.
    pub const fn slots(self) -> &'static [Slot] {
        use Meaning::*;
        match self {
            At | SeeWay | Exploring | ProposeExploring | ProposeBox | Go => &[Slot::Area],
            Crossed | Cross => &[Slot::Area, Slot::Trigger],
            Pressed | WillPress | SeeButton | ProposeButton | Press | AskButton => &[Slot::Button],
            Has | SeeWeapon | SeeNoWeapon | Take => &[Slot::Weapon],
            Lifted | Dropped | SeeNoBox | Lift | Drop => &[Slot::Box],
            Loaded | BoxOn | Load => &[Slot::Box, Slot::Plate],
            BoxIn => &[Slot::Box, Slot::Area],
            DoorIs | DoorIsNot => &[Slot::Door, Slot::State],
            SeePlate => &[Slot::Plate],
            Works | WorksNot | ProposeTest => &[Slot::Button, Slot::Door],
            ProposeLook | AskDoor => &[Slot::Door],
            DoNotPress | AskButtonPlace => &[Slot::Button],
            Open | AskOpener => &[Slot::Door],
            AskBox => &[Slot::Box],
            AskWeapon => &[Slot::Weapon],
            ButtonIn => &[Slot::Button, Slot::Area],
            WeaponIn => &[Slot::Weapon, Slot::Area],
            Confirm => &[Slot::Quote],
            _ => &[],
        }
    }

    /// Makes a remark, given a value for each of the meaning's slots.
    pub fn of<const N: usize>(self, given: [usize; N]) -> Remark {
        let mut values = [0; 2];
        values[..N].copy_from_slice(&given);
        Remark { meaning: self, values, to: None }
    }

    pub fn is_required(self) -> bool {
        self <= Self::AskWho
    }

    /// Whether it tells what the speaker has done or sees.
    pub fn is_statement(self) -> bool {
        (Self::At..=Self::WorksNot).contains(&self)
            || [Self::Yes, Self::No, Self::Done, Self::Stuck].contains(&self)
    }

    pub fn is_about_speaker(self) -> bool {
        (Self::At..=Self::Loaded).contains(&self)
            || [Self::Done, Self::Stuck, Self::SeeButton, Self::SeeWeapon].contains(&self)
    }

    /// Whether it belongs in the short story of a game.
    pub fn is_turning_point(self) -> bool {
        [Self::Works, Self::ProposeGoal, Self::ProposeBox, Self::Risk, Self::Doubt, Self::Stuck]
            .contains(&self)
    }

    pub const fn is_proposal(self) -> bool {
        use Meaning::*;
        matches!(
            self,
            ProposeGoal | ProposeExploring | ProposeBox | ProposeTest | ProposeButton | ProposeLook
        )
    }
}

/// The content of one line of chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remark {
    pub meaning: Meaning,
    /// In the order of the meaning's slots.
    pub values: [usize; 2],
    /// The player it is addressed to, who is named at the start or the end of the line.
    pub to: Option<usize>,
}

impl Remark {
    pub const fn to(self, player: usize) -> Self {
        Self { to: Some(player), ..self }
    }
}
