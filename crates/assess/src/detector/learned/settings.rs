//! The numbers that training fits around the network. `training/README.md` says how.

use serde::Deserialize;

use crate::{Norms, Scale};

pub const DOMAINS: usize = 5;

#[derive(Deserialize)]
pub struct Settings {
    pub cues: CueSettings,
    pub gate: GateSettings,
    pub scores: ScoreSettings,
}

#[derive(Clone, Copy, Deserialize)]
pub struct CueSettings {
    /// How much a pole's strength rests on its being a clear cue, against its being a cue at all.
    pub clear_share: f32,
    /// Turn a strength's log-odds into those of the cue's being accepted.
    pub slope: f32,
    pub intercept: f32,
    pub threshold: f32,
}

#[derive(Clone, Copy, Deserialize)]
pub struct GateSettings {
    pub about_writer: Admission,
    pub impersonal: Admission,
    /// What 1 stands for among the table's leans.
    pub lean_unit: f32,
    /// A sentence goes through all layers when a strength from the early head reaches this.
    pub early: f32,
}

/// For one kind of sentence.
#[derive(Clone, Copy, Deserialize)]
pub struct Admission {
    /// It is encoded when its phrases' promise reaches this.
    pub bar: f32,
    /// Otherwise its phrases' leans are added to these.
    pub leans: [f32; DOMAINS],
}

#[derive(Deserialize)]
pub struct ScoreSettings {
    /// An impersonal sentence's mass, where one about the writer has 1.
    pub impersonal_mass: f32,
    pub domains: [DomainSettings; DOMAINS],
    pub norms: Vec<(String, Norms)>,
}

#[derive(Deserialize)]
pub struct DomainSettings {
    /// The weight of a certain cue.
    pub cue: f32,
    /// The reference population's mean weight for each unit of mass.
    pub centre: f32,
    /// The same for characters' speech and action.
    pub fiction_centre: f32,
    #[serde(flatten)]
    pub scale: Scale,
}
