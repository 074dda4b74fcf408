//! Word embeddings, dropout and an LSTM whose last state is the output.

use serde::{Deserialize, Serialize};
use traitlens_stats::sigmoid;

use super::layer::{Layer, Noise, uniform};
use super::{Reader, Trace};
use crate::Row;

const EMBEDDING: usize = 20;
const UNITS: usize = 32;
/// What each word leaves in the trace: dropout factors, input, gates, the cell before and after.
const MEMORY: usize = EMBEDDING + (EMBEDDING + UNITS) + 4 * UNITS + 2 * UNITS;

/// A row's entries are the words in order, each named by its column.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recurrent {
    words: usize,
}

impl Recurrent {
    pub fn new(words: usize) -> Self {
        Self { words }
    }

    /// Four outputs for each unit: the input, forget, candidate and output gates.
    fn gates(&self) -> Layer {
        Layer { start: self.words * EMBEDDING, inputs: EMBEDDING + UNITS, outputs: 4 * UNITS }
    }
}

fn tanh(value: f32) -> f32 {
    2.0 * sigmoid(2.0 * value) - 1.0
}

impl Reader for Recurrent {
    fn outputs(&self) -> usize {
        UNITS
    }

    fn initial_weights(&self, random: &mut fastrand::Rng) -> Vec<f32> {
        let mut gates = self.gates().initial_weights(random);
        // A forget gate that starts open lets early words reach the end, as in Keras.
        for forget in gates.chunks_mut(EMBEDDING + UNITS + 1).skip(1).step_by(4) {
            forget[EMBEDDING + UNITS] = 1.0;
        }
        [uniform(self.words * EMBEDDING, 0.05, random), gates].concat()
    }

    fn forward(&self, weights: &[f32], row: Row, noise: &mut Noise) -> Trace {
        let (mut state, mut cell) = ([0.0; UNITS], [0.0; UNITS]);
        let mut memory = Vec::with_capacity(row.len() * MEMORY);
        for &(word, _) in row {
            let factors: [f32; EMBEDDING] = std::array::from_fn(|_| noise.factor());
            let embedding = weights[word as usize * EMBEDDING..].iter().zip(factors);
            let input: Vec<f32> =
                embedding.map(|(value, factor)| value * factor).chain(state).collect();
            let mut gates = self.gates().forward(weights, &input);
            let before = cell;
            for (unit, gates) in gates.as_chunks_mut().0.iter_mut().enumerate() {
                let [enter, keep, candidate, leave] = *gates;
                *gates = [sigmoid(enter), sigmoid(keep), tanh(candidate), sigmoid(leave)];
                cell[unit] = gates[1] * cell[unit] + gates[0] * gates[2];
                state[unit] = gates[3] * tanh(cell[unit]);
            }
            for part in [&factors[..], &input, &gates, &before, &cell] {
                memory.extend_from_slice(part);
            }
        }
        Trace { output: state.to_vec(), memory, places: Vec::new() }
    }

    fn backward(
        &self,
        weights: &[f32],
        row: Row,
        trace: &Trace,
        slopes: &[f32],
        gradient: &mut [f32],
    ) {
        let (mut by_state, mut by_cell) = (slopes.to_vec(), [0.0; UNITS]);
        for (&(word, _), memory) in row.iter().zip(trace.memory.chunks(MEMORY)).rev() {
            let (factors, rest) = memory.split_at(EMBEDDING);
            let (input, rest) = rest.split_at(EMBEDDING + UNITS);
            let (gates, cells) = rest.split_at(4 * UNITS);
            let mut by_gate = [[0.0; 4]; UNITS];
            for (unit, &[enter, keep, candidate, leave]) in gates.as_chunks().0.iter().enumerate() {
                let squashed = tanh(cells[UNITS + unit]);
                let slope = by_cell[unit] + by_state[unit] * leave * (1.0 - squashed * squashed);
                by_gate[unit] = [
                    slope * candidate * enter * (1.0 - enter),
                    slope * cells[unit] * keep * (1.0 - keep),
                    slope * enter * (1.0 - candidate * candidate),
                    by_state[unit] * squashed * leave * (1.0 - leave),
                ];
                by_cell[unit] = slope * keep;
            }
            let mut by_input =
                self.gates().backward(weights, input, by_gate.as_flattened(), gradient);
            by_state = by_input.split_off(EMBEDDING);
            let own = gradient[word as usize * EMBEDDING..].iter_mut();
            own.zip(by_input)
                .zip(factors)
                .for_each(|((total, slope), factor)| *total += slope * factor);
            // Further back the slopes are too small to matter, and subnormal numbers are slow.
            if by_state.iter().chain(&by_cell).all(|slope| slope.abs() < 1e-9) {
                break;
            }
        }
    }

    fn input_rows(&self) -> (usize, usize) {
        (self.words, EMBEDDING)
    }
}
