//! Adds a guard class from outside the crate, and learns with it: `cargo run --example periodic`.
//!
//! The black box totals the pay for a list of day numbers. Weekends pay more, so the guard has
//! period 7. No built-in class fits it on a wide alphabet.

use swfa::algebra::{Matrix, PrimeField, Rational, Rationals, Semiring};
use swfa::automata::{Alphabet, GuardFunction, Swfa, Symbol, Word};
use swfa::learn::{
    BlackBox, Cell, GuardLearner, GuardReport, Parameters, Settings, Slices, Step, Stop, block_on,
    learn_swfa,
};

const MAX_PERIOD: i64 = 1000;

/// One weight for each remainder.
#[derive(Clone, Debug)]
struct Periodic<W>(Vec<W>);

impl<S: Semiring> GuardFunction<S> for Periodic<S::Weight> {
    fn value(&self, _: &S, symbol: &Symbol) -> S::Weight {
        self.0[symbol.number().rem_euclid(self.0.len() as i64) as usize].clone()
    }
}

/// Proposes the shortest period that explains every cell that it was ever corrected on.
#[derive(Clone)]
struct PeriodLearner {
    period: i64,
    corrections: Vec<Cell>,
}

impl GuardLearner for PeriodLearner {
    type Guard<S: Semiring> = Periodic<S::Weight>;

    fn report(&self) -> GuardReport {
        GuardReport {
            samples: (0..self.period).map(Symbol::from).collect(),
            ..GuardReport::default()
        }
    }

    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()> {
        Box::pin(async move {
            self.corrections.push(wrong);
            let actual = slices.ask(self.corrections.clone()).await?;
            while self.period < MAX_PERIOD {
                self.period += 1;
                let folded = |cell: &Cell| {
                    Cell::new(cell.symbol.number().rem_euclid(self.period), cell.entry)
                };
                if slices.ask(self.corrections.iter().map(folded).collect()).await? == actual {
                    return Ok(());
                }
            }
            Err(Stop::Contradiction(format!("No period up to {MAX_PERIOD} fits.")))
        })
    }

    /// The cells are the whole matrix at each sample symbol, and those matrices are the parameters.
    fn solve(&self, _: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        let mut values = values.iter().copied();
        Some(Vec::from_iter((0..self.period).map(|_| Matrix::take(size, &mut values))).into())
    }

    fn guard<S: Semiring>(
        &self,
        _: &S,
        _: &[S::Weight],
        weights: Vec<S::Weight>,
    ) -> Self::Guard<S> {
        Periodic(weights)
    }
}

fn pay(days: &Word) -> Rational {
    days.numbers()
        .map(|day| [100, 100, 100, 100, 100, 150, 200][day as usize % 7])
        .sum::<i64>()
        .into()
}

fn learn() -> Swfa<Rationals, Periodic<Rational>> {
    let settings = Settings::new(Alphabet::Integer { min: 0, max: 1_000_000 });
    let guards = PeriodLearner { period: 1, corrections: Vec::new() };
    let outcome = block_on(learn_swfa(Rationals, guards, &settings, &mut BlackBox::new(pay)));
    assert_eq!(outcome.halt, None);
    outcome.model.expect("a finished run has a model")
}

fn main() {
    let model = learn();
    println!("initial {:?}, final {:?}", model.initial, model.finals);
    for transition in &model.transitions {
        println!("q{} -> q{}: {:?}", transition.from, transition.to, transition.guard);
    }
}

#[test]
fn the_period_and_the_pay_are_learned() {
    let (model, days) = (learn(), Word::from_iter([999_999, 12, 13, 700_005]));
    assert_eq!((model.states(), model.transitions[0].guard.0.len()), (2, 7));
    assert_eq!(model.value(&days), Rational::from(600));
}
