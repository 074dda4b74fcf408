//! What reviewed sentences teach: a shift in a detector's log-odds, linear in a sentence's vector.

use anyhow::{Context, Result};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use traitlens_bank::{Bank, Direction};
use traitlens_encoder::{Encoder, dot};
use traitlens_stats::sigmoid;

use crate::detector::similarity::ENCODED_AT_ONCE;
use crate::detector::{Detector, Guess, Reading, Scale, Utterance};

/// Prior variances of the shift: for any sentence, for sentences alike, and for those alike that
/// are also guessed to be of the same domain and direction.
const OVERALL: f32 = 0.5;
const ALIKE: f32 = 1.5;
const SAME_SIDE: f32 = 3.0;
/// The last two are scaled by whichever of these makes the lessons likeliest, so that a detector
/// that is already good is not bent to fit chance. A few lessons cannot tell, and get the first.
const STRENGTHS: [f32; 4] = [1.0, 0.3, 0.1, 0.03];
const FEWEST_TO_CHOOSE: usize = 30;
const NEWTON_STEPS: usize = 8;

/// A domain's name and a direction.
pub type Side = (String, Direction);

fn side_of(bank: &Bank, guess: Guess) -> Side {
    let statement = &bank.statements[guess.statement];
    (bank.domains[statement.domain].clone(), statement.direction)
}

fn log_odds(confidence: f32) -> f32 {
    let confidence = confidence.clamp(1e-4, 1.0 - 1e-4);
    (confidence / (1.0 - confidence)).ln()
}

/// A detector's guess about a sentence, and whether the reviewers found it right.
pub struct Lesson<'a> {
    pub text: &'a str,
    pub guess: Guess,
    pub is_right: bool,
}

/// Holds weights only, and none of the sentences.
#[derive(Clone, Serialize, Deserialize)]
pub struct Corrections {
    lessons: usize,
    overall: f32,
    alike: Vec<f32>,
    sides: Vec<(Side, Vec<f32>)>,
}

impl Corrections {
    /// Logistic regression with the detector's log-odds as an offset, solved in its dual form.
    pub fn learn(bank: &Bank, lessons: &[Lesson], encoder: &Encoder) -> Result<Self> {
        let (count, width) = (lessons.len(), encoder.dimension());
        let texts: Vec<&str> = lessons.iter().map(|lesson| lesson.text).collect();
        let vectors = DMatrix::from_vec(width, count, encoder.embed_unit(&texts)?);
        let sides: Vec<Side> = lessons.iter().map(|lesson| side_of(bank, lesson.guess)).collect();
        let likeness = (vectors.transpose() * &vectors).map_with_location(|a, b, cosine| {
            cosine * (ALIKE + if sides[a] == sides[b] { SAME_SIDE } else { 0.0 })
        });
        let strengths = if count < FEWEST_TO_CHOOSE { &STRENGTHS[..1] } else { &STRENGTHS[..] };
        let fits = strengths.iter().filter_map(|&strength| {
            let (pulls, evidence) = solve(&(&likeness * strength).add_scalar(OVERALL), lessons)?;
            Some((strength, pulls, evidence))
        });
        let (strength, pulls, _) = fits
            .max_by(|a, b| a.2.total_cmp(&b.2))
            .context("the encoder gave vectors that are not numbers")?;
        let sum = |variance: f32, side: Option<&Side>| {
            let own = pulls.map_with_location(|row, _, pull| {
                if side.is_none_or(|side| *side == sides[row]) {
                    strength * variance * pull
                } else {
                    0.0
                }
            });
            (&vectors * own).as_slice().to_vec()
        };
        let firsts = sides.iter().enumerate().filter(|(row, side)| !sides[..*row].contains(side));
        Ok(Self {
            lessons: count,
            overall: OVERALL * pulls.sum(),
            alike: sum(ALIKE, None),
            sides: firsts.map(|(_, side)| (side.clone(), sum(SAME_SIDE, Some(side)))).collect(),
        })
    }

    pub fn has_width(&self, width: usize) -> bool {
        self.alike.len() == width && self.sides.iter().all(|(_, row)| row.len() == width)
    }

    fn shift(&self, side: &Side, vector: &[f32]) -> f32 {
        let own = self.sides.iter().find(|(own, _)| own == side);
        self.overall + dot(&self.alike, vector) + own.map_or(0.0, |(_, row)| dot(row, vector))
    }
}

/// Each lesson's coefficient, and roughly the log of the marginal likelihood. The curvature's fixed
/// bound of a quarter makes every step safe, and lets one factorisation serve them all.
fn solve(kernel: &DMatrix<f32>, lessons: &[Lesson]) -> Option<(DVector<f32>, f32)> {
    let count = lessons.len();
    let mut pulls: DVector<f32> = DVector::zeros(count);
    let bound = (kernel / 4.0 + DMatrix::identity(count, count)).cholesky()?;
    for _ in 0..NEWTON_STEPS {
        let errors = (kernel * &pulls).map_with_location(|row, _, shift| {
            let Lesson { guess, is_right, .. } = &lessons[row];
            f32::from(*is_right) - sigmoid(log_odds(guess.confidence) + shift)
        });
        pulls += bound.solve(&(errors - &pulls));
    }
    let shifts = kernel * &pulls;
    let fit = lessons.iter().zip(shifts.iter()).map(|(lesson, shift)| {
        let odds = log_odds(lesson.guess.confidence) + shift;
        sigmoid(if lesson.is_right { odds } else { -odds }).ln()
    });
    let complexity: f32 = bound.l_dirty().diagonal().iter().map(|root| root.ln()).sum();
    let evidence = fit.sum::<f32>() - pulls.dot(&shifts) / 2.0 - complexity;
    Some((pulls, evidence))
}

pub struct Corrected {
    pub detector: Box<dyn Detector>,
    pub bank: Bank,
    pub encoder: Encoder,
    pub corrections: Corrections,
}

impl Corrected {
    fn correct(&self, reading: &mut Reading, vector: &[f32]) {
        let Some(guess) = &mut reading.guess else { return };
        let shift = self.corrections.shift(&side_of(&self.bank, *guess), vector);
        let confidence = sigmoid(log_odds(guess.confidence) + shift);
        if let Some(weight) = reading.weights.get_mut(self.bank.statements[guess.statement].domain)
        {
            *weight *= confidence / guess.confidence;
        }
        guess.confidence = confidence;
    }
}

impl Detector for Corrected {
    fn description(&self) -> String {
        let (detector, lessons) = (self.detector.description(), self.corrections.lessons);
        format!("{detector}, corrected by {lessons} reviewed sentences")
    }

    fn fingerprint(&self) -> String {
        format!("{} corrected {}", self.detector.fingerprint(), super::digest(&self.corrections))
    }

    fn threshold(&self) -> f32 {
        self.detector.threshold()
    }

    fn read(&self, utterances: &[Utterance]) -> Result<Vec<Reading>> {
        let mut readings = self.detector.read(utterances)?;
        let mut guessed: Vec<_> =
            readings.iter_mut().zip(utterances).filter(|(own, _)| own.guess.is_some()).collect();
        for guessed in guessed.chunks_mut(ENCODED_AT_ONCE) {
            let texts: Vec<&str> = guessed.iter().map(|(_, utterance)| utterance.text).collect();
            let vectors = self.encoder.embed_unit(&texts)?;
            for ((reading, _), vector) in
                guessed.iter_mut().zip(vectors.chunks_exact(self.encoder.dimension()))
            {
                self.correct(reading, vector);
            }
        }
        Ok(readings)
    }

    fn scales(&self) -> Option<Vec<Scale>> {
        self.detector.scales()
    }

    fn cue_weight(&self, domain: usize) -> f32 {
        self.detector.cue_weight(domain)
    }

    fn validity(&self) -> String {
        format!("Before its correction from reviews: {}", self.detector.validity())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_balances_each_error_against_its_prior() {
        let lesson = |confidence, is_right| Lesson {
            text: "",
            guess: Guess { statement: 0, confidence },
            is_right,
        };
        let lessons = [lesson(0.8, false), lesson(0.3, true), lesson(0.6, true)];
        let kernel = DMatrix::from_fn(3, 3, |a, b| if a == b { 5.0 } else { 1.0 });
        let (pulls, _) = solve(&kernel, &lessons).unwrap();
        for ((lesson, shift), pull) in lessons.iter().zip(&(&kernel * &pulls)).zip(&pulls) {
            let confidence = sigmoid(log_odds(lesson.guess.confidence) + shift);
            assert!((f32::from(lesson.is_right) - confidence - pull).abs() < 1e-3);
        }
    }
}
