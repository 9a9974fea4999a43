//! Grows a Hankel block until its rank shows, and reads the spectral solution off it.

use std::sync::Arc;

use faer::Mat;
use indexmap::IndexSet;

use super::inquiry::Inquiry;
use super::shape::{Context, Shape};
use crate::algebra::floats::Svd;
use crate::automata::Word;
use crate::learn::real::basis::Basis;
use crate::learn::real::data::Scaling;
use crate::learn::real::report::{ROUNDING, misses};
use crate::learn::real::spectral::{Block, MAX_CELLS, Mask, Norm, Spectrum};

use crate::learn::{Limit, Stop, Teacher};

/// The size of a mask that only has to give a start, because no SWFA is exact.
const STARTING_SIZE: usize = 7;

/// The weight τ with which gaps are filled. The refinement removes its bias.
const COMPLETION_WEIGHT: f64 = 1e-6;

/// How often a counterexample may fail to show a new state or a new shape.
const FRUITLESS_ROUNDS: usize = 2;

pub struct Survey {
    pub basis: Arc<Basis>,
    pub spectrum: Spectrum,
    pub scaling: Scaling,
    pub singular_values: Vec<f64>,
    /// The spectral solution is close to every answer.
    pub is_exact: bool,
    sides: [IndexSet<Word>; 2],
    contexts: Vec<Context>,
}

impl Survey {
    pub async fn new<T: Teacher<Value = Option<f64>>>(
        inquiry: &mut Inquiry<'_, T>,
    ) -> Result<Self, Stop> {
        let size = inquiry.tuning.mask_size.unwrap_or(4);
        let [prefixes, suffixes] = [(); 2].map(|()| inquiry.draw_side(size, 3));
        let Mask { prefixes, suffixes, .. } =
            inquiry.tuning.mask(Mask::new(prefixes, suffixes, []));
        let contexts = vec![
            (inquiry.draw_word(3), inquiry.draw_word(1)),
            (inquiry.draw_word(1), inquiry.draw_word(3)),
        ];
        let mut survey = Self {
            basis: Arc::new(Shape::fallback(inquiry, 0)),
            spectrum: Spectrum::default(),
            scaling: inquiry.scaling(&inquiry.runs()),
            singular_values: Vec::new(),
            is_exact: false,
            sides: [prefixes, suffixes].map(IndexSet::from_iter),
            contexts,
        };
        survey.settle(inquiry).await?;
        Ok(survey)
    }

    pub async fn learn_from<T: Teacher<Value = Option<f64>>>(
        &mut self,
        word: &Word,
        inquiry: &mut Inquiry<'_, T>,
    ) -> Result<(), Stop> {
        self.adopt(word, inquiry.tuning.fixes_mask());
        self.settle(inquiry).await
    }

    /// A word that is missed shows a state or a shape at one of its cuts.
    fn adopt(&mut self, word: &Word, is_mask_fixed: bool) {
        const LONGEST: usize = 32;
        for cut in (0..=word.len()).step_by(word.len().div_ceil(LONGEST).max(1)) {
            if !is_mask_fixed {
                self.sides[0].insert(word[..cut].into());
                self.sides[1].insert(word[cut..].into());
            }
            self.contexts
                .extend(word.get(cut + 1..).map(|suffix| (word[..cut].into(), suffix.into())));
        }
    }

    /// Measures again after each word that the spectral solution is far off on.
    async fn settle<T: Teacher<Value = Option<f64>>>(
        &mut self,
        inquiry: &mut Inquiry<'_, T>,
    ) -> Result<(), Stop> {
        let mut fruitless = 0;
        loop {
            let before = (self.spectrum.states, Arc::clone(&self.basis));
            let rank = match self.measure(inquiry).await {
                Err(Stop::Limit(Limit::Queries)) => None,
                rank => rank?,
            };
            self.is_exact = false;
            let Some(system) = rank.and_then(|rank| self.spectrum.system(rank, &self.basis)) else {
                return Ok(());
            };
            let (runs, tolerance) = (inquiry.runs(), inquiry.tuning.tolerance);
            let missed = misses(&system.to_swfa(self.scaling), &runs, self.scaling, tolerance);
            // Noise and rounding are amplified by the inverse of the block.
            let is_far = |excess: f64| excess > if tolerance.is_some() { 100.0 } else { 1e4 };
            let far =
                missed.iter().filter(|&&(run, excess)| is_far(excess) && run.values.len() == 1);
            let Some((run, _)) = far.min_by_key(|(run, _)| run.word.len()) else {
                self.is_exact =
                    tolerance.is_none_or(|tolerance| tolerance < 1e-5 * self.scaling.size);
                return Ok(());
            };
            fruitless += usize::from(before == (self.spectrum.states, Arc::clone(&self.basis)));
            if fruitless >= FRUITLESS_ROUNDS {
                return Ok(());
            }
            self.adopt(&run.word, inquiry.tuning.fixes_mask());
        }
    }

    /// Returns the rank, if the shape and the block both look like those of an SWFA.
    async fn measure<T: Teacher<Value = Option<f64>>>(
        &mut self,
        inquiry: &mut Inquiry<'_, T>,
    ) -> Result<Option<usize>, Stop> {
        let tuning = inquiry.tuning;
        let shape = Shape::find(inquiry, &self.contexts, self.scaling).await?;
        let symbols = tuning.symbols.clone().unwrap_or_else(|| shape.basis.nodes());
        if self.spectrum.states == 0 {
            self.basis = Arc::new(shape.basis.clone());
        }
        let affordable = |share: f64, inquiry: &Inquiry<T>| {
            ((share * inquiry.oracle_budget() as f64) as usize / (symbols.len() + 1)).isqrt()
        };
        let rough = affordable(0.2, inquiry).clamp(1, STARTING_SIZE);
        let largest = if shape.is_exact {
            affordable(0.8, inquiry)
                .max(self.spectrum.states)
                .min(inquiry.settings.limits.max_states + 2)
        } else {
            rough
        };
        let (svd, rank) = loop {
            let size = self.sides[0].len().min(self.sides[1].len());
            let (svd, rank) = self.decompose(inquiry).await?;
            if rank + 1 < size || (rank < size && tuning.fixes_mask()) {
                break (svd, Some(rank));
            }
            let wanted = (size + (size / 3).max(2)).min(largest.max(tuning.states.unwrap_or(0)));
            if tuning.fixes_mask() || wanted <= size {
                break (svd, None);
            }
            self.sides
                .iter_mut()
                .for_each(|side| inquiry.extend_side(side, wanted, (wanted / 2).max(3)));
            if self.sides[0].len().min(self.sides[1].len()) == size {
                break (svd, None);
            }
        };
        self.singular_values = svd.values.iter().map(|value| value * self.scaling.size).collect();
        let rank = rank.filter(|&rank| shape.is_exact && rank <= largest);
        let is_noisy = tuning.tolerance.is_some() || rank.is_none();
        let mut states = rank.unwrap_or(0);
        if is_noisy {
            // A sharp drop shows the rank of a system that answers in few digits.
            let drop = (1..svd.values.len())
                .rfind(|&k| svd.values[k] < 0.01 * svd.values[k - 1] && k + 1 < svd.values.len());
            states = states.max(drop.unwrap_or(0).min(largest)).max(rough);
        }
        let states = states.max(tuning.states.unwrap_or(0)).min(svd.values.len());
        let [prefixes, suffixes] =
            [(0, &svd.left), (1, &svd.right)].map(|(side, vectors)| match tuning.fixes_mask() {
                true => Vec::from_iter(self.sides[side].iter().cloned()),
                false => pivots(vectors, states)
                    .into_iter()
                    .map(|row| self.sides[side][row].clone())
                    .collect(),
            });
        let mask = Mask::new(prefixes, suffixes, symbols);
        if mask.cells() > MAX_CELLS {
            return Err(Stop::Limit(Limit::Queries));
        }
        let block = Block::new(mask);
        let values = self.scaled(inquiry, &block).await?;
        self.spectrum =
            block.solve(&values, tuning.norm, COMPLETION_WEIGHT, states, inquiry.oracle.teacher)?;
        inquiry.show(&block.mask, &shape.basis);
        self.basis = Arc::new(shape.basis);
        Ok(rank)
    }

    /// The decomposition of H(P, S), and how many of its values neither noise nor rounding explains.
    async fn decompose<T: Teacher<Value = Option<f64>>>(
        &self,
        inquiry: &mut Inquiry<'_, T>,
    ) -> Result<(Svd, usize), Stop> {
        let mask = Mask::new(self.sides[0].clone(), self.sides[1].clone(), []);
        if mask.cells() > MAX_CELLS {
            return Err(Stop::Limit(Limit::Queries));
        }
        let block = Block::new(mask);
        let known = self.scaled(inquiry, &block).await?;
        let (values, rounding) = match known.iter().copied().collect() {
            Some(values) => (values, ROUNDING / 1000.0),
            None => (
                block.complete(&known, Norm::Nuclear, COMPLETION_WEIGHT, &|| {
                    inquiry.oracle.teacher.proceed()
                })?,
                1e-4,
            ),
        };
        let svd = Svd::new(block.hankel(&values).base.dense().as_ref()).ok_or(Stop::Diverged)?;
        let noise = inquiry.tuning.tolerance.unwrap_or(0.0) / self.scaling.size
            * 1.5
            * (svd.values.len() as f64).sqrt();
        let rank = svd
            .values
            .iter()
            .filter(|&&value| value > noise + rounding * svd.values[0].max(1.0))
            .count();
        Ok((svd, rank))
    }

    async fn scaled<T: Teacher<Value = Option<f64>>>(
        &self,
        inquiry: &mut Inquiry<'_, T>,
        block: &Block,
    ) -> Result<Vec<Option<f64>>, Stop> {
        let values = inquiry.values(&block.words).await?.into_iter().zip(&block.words);
        Ok(values.map(|(value, word)| Some(value? / self.scaling.unit(word.len()))).collect())
    }
}

/// The rows that best span the first `count` columns.
fn pivots(vectors: &Mat<f64>, count: usize) -> Vec<usize> {
    vectors.subcols(0, count).transpose().col_piv_qr().P().arrays().0[..count].to_vec()
}
