//! The space of the state weights that words reach, by breadth-first search modulo a prime
//! (Schützenberger; Tzeng, 1992). It costs O(n²) for each state and generator.

use super::Word;
use super::linear::{Image, Sparse};
use crate::algebra::{Echelon, ProductSum};

pub struct Search<'a> {
    image: &'a Image,
    is_forward: bool,
    pub basis: Echelon,
    /// Independent. Each is the vector of its [word](Self::word), plus a combination of the
    /// vectors before it.
    pub vectors: Vec<Vec<u64>>,
    /// For each vector but the first: the earlier vector and the generator that gave it.
    pub steps: Vec<(usize, usize)>,
}

impl<'a> Search<'a> {
    /// From the initial weights. Stops at the first vector that is `wanted`.
    pub fn forward(image: &'a Image, wanted: impl Fn(&[u64]) -> bool) -> Self {
        Self::start(image, true).run(wanted)
    }

    /// From the final weights, against the transitions.
    pub fn backward(image: &'a Image) -> Self {
        Self::start(image, false).run(|_| false)
    }

    /// Takes the same steps modulo another prime. `None` if one of them adds nothing there.
    pub fn replay<'b>(&self, image: &'b Image) -> Option<Search<'b>> {
        let mut search = Search::start(image, self.is_forward);
        let is_alike = search.vectors.is_empty() == self.vectors.is_empty()
            && image.generators.len() == self.image.generators.len();
        (is_alike && self.steps.iter().all(|&step| search.try_step(step))).then_some(search)
    }

    /// No shorter word reaches a vector outside the span of those before this one.
    pub fn word(&self, index: usize) -> Word {
        let path = std::iter::successors(Some(index), |&at| Some(self.steps[at.checked_sub(1)?].0));
        let generators: Vec<usize> =
            path.filter_map(|at| Some(self.steps[at.checked_sub(1)?].1)).collect();
        generators
            .into_iter()
            .rev()
            .map(|generator| self.image.generators[generator].0.clone())
            .collect()
    }

    fn start(image: &'a Image, is_forward: bool) -> Self {
        let first = if is_forward { &image.initial } else { &image.finals };
        let mut basis = Echelon::new(image.field, first.len());
        let vectors = basis.insert(first).then(|| first.clone()).into_iter().collect();
        Self { image, is_forward, basis, vectors, steps: Vec::new() }
    }

    fn run(mut self, wanted: impl Fn(&[u64]) -> bool) -> Self {
        let is_over = |vectors: &[Vec<u64>]| {
            vectors.last().is_none_or(|last| vectors.len() == last.len() || wanted(last))
        };
        let (mut parent, mut is_done) = (0, is_over(&self.vectors));
        while !is_done && parent < self.vectors.len() {
            let mut generators = 0..self.image.generators.len();
            is_done = generators
                .any(|generator| self.try_step((parent, generator)) && is_over(&self.vectors));
            parent += 1;
        }
        self
    }

    fn try_step(&mut self, (parent, generator): (usize, usize)) -> bool {
        let (vector, matrix): (_, &Sparse<u64>) =
            (&self.vectors[parent], &self.image.generators[generator].1);
        let mut sums = vec![ProductSum::default(); vector.len()];
        for &(from, to, weight) in matrix {
            let (source, target) = if self.is_forward { (from, to) } else { (to, from) };
            sums[target].add(vector[source], weight);
        }
        let next: Vec<u64> = sums.into_iter().map(|sum| self.image.field.total(sum)).collect();

        let is_new = self.basis.insert(&next);
        if is_new {
            self.vectors.push(next);
            self.steps.push((parent, generator));
        }
        is_new
    }
}
