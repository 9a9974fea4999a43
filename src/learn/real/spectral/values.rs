//! From measured values to the spectrum of a block.

use foldhash::HashMap;

use super::{Block, Norm, Spectrum};
use crate::automata::Word;
use crate::learn::Stop;
use crate::learn::real::data::{Run, Scaling};
use crate::learn::real::report::Watcher;

impl Block {
    /// The spectrum of the known values, after any gaps are filled.
    pub fn solve(
        &self,
        known: &[Option<f64>],
        norm: Option<Norm>,
        weight: f64,
        most_states: usize,
        watcher: &dyn Watcher,
    ) -> Result<Spectrum, Stop> {
        let values = match known.iter().copied().collect() {
            Some(values) => values,
            None => {
                self.complete(known, norm.unwrap_or(Norm::Nuclear), weight, &|| watcher.check())?
            }
        };
        self.hankel(&values).spectrum(most_states).ok_or(Stop::Diverged)
    }

    /// The mean of what the runs say of each word.
    pub fn lookup(&self, runs: &[Run], scaling: Scaling) -> Vec<Option<f64>> {
        let longest = self.words.iter().map(|word| word.len()).max().unwrap_or(0);
        let mut sums: HashMap<&[_], (f64, f64)> =
            self.words.iter().map(|word: &Word| (&word[..], (0.0, 0.0))).collect();
        for run in runs {
            for (length, value) in run.points().take_while(|&(length, _)| length <= longest) {
                sums.entry(&run.word[..length]).and_modify(|(sum, count)| {
                    (*sum, *count) = (*sum + value / scaling.unit(length), *count + 1.0)
                });
            }
        }
        self.words
            .iter()
            .map(|word| sums[&word[..]])
            .map(|(sum, count)| (count > 0.0).then(|| sum / count))
            .collect()
    }
}
