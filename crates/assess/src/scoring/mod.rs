//! Sums an author's findings into a profile.

mod counting;
mod enough;
mod norms;
mod profile;
mod sum;

use anyhow::{Result, bail};
use traitlens_bank::{Bank, Direction};
use traitlens_stats::{Estimate, proportion};

use crate::{Assessor, Finding, Findings, Guess, Method, Scale, ScoringOptions};
use counting::{Counted, count};
pub use norms::Norms;
pub use profile::{Cue, DomainProfile, NoScore, Profile, Tally};
use sum::Sums;

/// For summing the cues of a detector that gives no weights.
const CUE_SCALE: Scale = Scale { prior_mass: 20.0, variance: 10.0 };
/// A cue in one sentence of ten gives a score near 1.
const CUE_WEIGHT: f32 = 15.0;
const THESIS_TOP_CUES: usize = 11;

pub struct Scorer<'a> {
    assessor: &'a Assessor,
    method: Method,
    scales: Vec<Scale>,
    min_cues: usize,
    min_top_cues: usize,
    /// Without norms, profiles have no percentiles.
    pub norms: Option<Norms>,
}

impl<'a> Scorer<'a> {
    /// Starts with the detector's default norms, if it has any for this method.
    pub fn new(assessor: &'a Assessor, options: &ScoringOptions) -> Self {
        let (scales, thesis) = (assessor.detector.scales(), assessor.options.thesis);
        let method =
            options.scoring.unwrap_or(if scales.is_some() { Method::Sum } else { Method::Share });
        let usual_min_cues = match method {
            Method::Sum => usize::from(scales.is_none()),
            Method::Share => 2 - usize::from(thesis),
        };
        let mut scorer = Self {
            assessor,
            method,
            scales: scales.unwrap_or_else(|| vec![CUE_SCALE; assessor.bank.domains.len()]),
            min_cues: options.min_cues.unwrap_or(usual_min_cues),
            min_top_cues: options.min_top_cues.unwrap_or(if thesis { THESIS_TOP_CUES } else { 0 }),
            norms: None,
        };
        scorer.norms = scorer.shipped_norms().next().map(|(_, norms)| norms);
        scorer
    }

    /// For authors who are scored apart from any study, so that there is no sample to rank them in.
    pub fn with_shipped_norms(assessor: &'a Assessor, options: &ScoringOptions) -> Result<Self> {
        let mut scorer = Self::new(assessor, options);
        if let Some(name) = &options.norms {
            let names: Vec<String> = scorer.shipped_norms().map(|(name, _)| name).collect();
            if scorer.use_shipped_norms(name).is_err() {
                bail!("the norms '{name}' cannot be used without a study; these can: {names:?}");
            }
        }
        Ok(scorer)
    }

    pub fn bank(&self) -> &'a Bank {
        &self.assessor.bank
    }

    pub fn method(&self) -> Method {
        self.method
    }

    fn shipped_norms(&self) -> impl Iterator<Item = (String, Norms)> + use<> {
        let is_summed = self.method == Method::Sum;
        self.assessor.detector.norms().into_iter().filter(move |_| is_summed)
    }

    pub fn use_shipped_norms(&mut self, name: &str) -> Result<()> {
        let Some((_, norms)) = self.shipped_norms().find(|(own, _)| own.eq_ignore_ascii_case(name))
        else {
            let names: String = self.shipped_norms().map(|(name, _)| name + ", ").collect();
            bail!(
                "there are no norms '{name}' for these scores; use {names}sample or a study's folder"
            );
        };
        self.norms = Some(norms);
        Ok(())
    }

    /// The scores do not depend on the order of the documents.
    pub fn profile(&self, documents: &[Findings]) -> Profile {
        let (tally, counted) = count(documents);
        let domains = 0..self.scales.len();
        let cue_count = |domain| {
            counted.iter().filter(|(_, finding)| self.side(finding, domain).is_some()).count()
        };
        let cue_counts: Vec<usize> = domains.clone().map(cue_count).collect();
        let mut cues = Vec::new();
        let domain_profile = |domain: usize| {
            let first_cue = cues.len();
            cues.extend(self.cues(&counted, domain));
            let score = self.refusal(&tally, &counted, &cue_counts, domain).map_or_else(
                || self.estimate(counted.iter(), domain).ok_or(NoScore::TooFewCues),
                Err,
            );
            // A key's top bit is as good as a coin, and the same in every run.
            let half = |bit| {
                self.estimate(
                    counted.iter().filter(|(_, finding)| finding.key >> 63 == bit),
                    domain,
                )
            };
            DomainProfile {
                score,
                percentile: self
                    .norms
                    .as_ref()
                    .and_then(|norms| norms.percentile(domain, score.ok()?.value)),
                cues: cue_counts[domain],
                quoted: cues[first_cue..].iter().map(|cue: &Cue| cue.weight).sum(),
                halves: score.ok().and_then(|_| Some([half(0)?, half(1)?])),
            }
        };
        let domains = domains.map(domain_profile).collect();
        cues.sort_by_key(|cue| (cue.document, cue.span));
        Profile { tally, domains, cues }
    }

    /// Every sentence that counts, in order, with what it adds to each domain's score.
    pub fn sentence_weights<'f>(
        &self,
        documents: &'f [Findings],
    ) -> Vec<(usize, &'f Finding, Vec<f64>)> {
        let (_, mut counted) = count(documents);
        let divisors: Vec<f64> =
            (0..self.scales.len()).map(|domain| self.divisor(&counted, domain)).collect();
        counted.sort_by_key(|(document, finding)| (*document, finding.span));
        let weights = |finding| {
            divisors
                .iter()
                .enumerate()
                .map(|(domain, divisor)| self.weight(finding, domain).0 / divisor)
                .collect()
        };
        counted
            .into_iter()
            .map(|(document, finding)| (document, finding, weights(finding)))
            .collect()
    }

    /// The sentence's guess and its direction, if it is a cue of this domain.
    fn side(&self, finding: &Finding, domain: usize) -> Option<(Guess, Direction)> {
        let guess = finding.reading.guess?;
        let statement = &self.bank().statements[guess.statement];
        let is_cue = statement.domain == domain && self.assessor.is_cue(guess);
        is_cue.then_some((guess, statement.direction))
    }

    /// A sentence's weight and mass. A share is a half plus the mean of its cues' weights.
    fn weight(&self, finding: &Finding, domain: usize) -> (f64, f64) {
        let cue = || self.side(finding, domain);
        let (weight, mass) = match (self.method, finding.reading.weights.get(domain)) {
            (Method::Share, _) => cue().map_or((0.0, 0.0), |(_, side)| (side.sign() / 2.0, 1.0)),
            (Method::Sum, Some(&weight)) => (weight, finding.reading.mass),
            (Method::Sum, None) => (
                cue().map_or(0.0, |(guess, side)| CUE_WEIGHT * side.sign() * guess.confidence),
                f32::from(finding.reading.guess.is_some()),
            ),
        };
        (weight.into(), mass.into())
    }

    fn sums<'f>(&self, sentences: impl Iterator<Item = &'f Counted<'f>>, domain: usize) -> Sums {
        let mut sums = Sums::default();
        for (_, finding) in sentences {
            let (weight, mass) = self.weight(finding, domain);
            sums.add(weight, mass);
        }
        sums
    }

    fn divisor(&self, counted: &[Counted], domain: usize) -> f64 {
        let prior_mass =
            if self.method == Method::Sum { self.scales[domain].prior_mass } else { 0.0 };
        self.sums(counted.iter(), domain)
            .divisor(Scale { prior_mass, ..self.scales[domain] })
            .max(1.0)
    }

    fn estimate<'f>(
        &self,
        sentences: impl Iterator<Item = &'f Counted<'f>>,
        domain: usize,
    ) -> Option<Estimate> {
        if self.method == Method::Sum {
            return Some(self.sums(sentences, domain).estimate(self.scales[domain]));
        }
        let sides: Vec<_> =
            sentences.filter_map(|(_, finding)| self.side(finding, domain)).collect();
        proportion(sides.iter().filter(|(_, side)| *side == Direction::High).count(), sides.len())
    }

    fn cues(&self, counted: &[Counted], domain: usize) -> impl Iterator<Item = Cue> {
        let divisor = self.divisor(counted, domain);
        counted.iter().filter_map(move |&(document, finding)| {
            let (Guess { statement, confidence }, _) = self.side(finding, domain)?;
            let weight = self.weight(finding, domain).0 / divisor;
            Some(Cue {
                document,
                span: finding.span,
                key: finding.key,
                statement,
                confidence,
                weight,
            })
        })
    }
}
