//! The features, and the random inputs that they are measured on.

use rand::RngExt;
use serde_json::json;
use swfa::algebra::{PrimeField, Random, Rational, Rationals, Reals};
use swfa::automata::GuardClass::{self, Intervals, Piecewise, Polynomial, Table};
use swfa::automata::MachineKind::{self, Dfa, Mealy, Moore, Transducer};
use swfa::automata::{
    Alphabet, Combination, Guard, Machine, Model, Pieces, Swfa, Transition, Value, Word,
};
use swfa::formats::json::{ValueJson, WordJson};
use swfa::formats::{Format, regex};
use swfa::learn::Algorithm;

use super::data::{Fitting, Reading, pautomac};
use super::lesson::Resumption;
use super::work::{Call, Work};
use super::{Job, Lesson};
use crate::common::machines::{inputs, random_machine};
use crate::common::real::{UNIT, random_source, random_system, signal, spring_trace, spring_value};
use crate::common::text::accepted_string;
use crate::common::{Recipe, SHORT, random_word, scrambled};

pub struct Feature {
    pub name: &'static str,
    /// `#` stands for the size.
    pub unit: &'static str,
    pub usual: usize,
    pub draw: fn(usize, &mut Random) -> Box<dyn Job>,
}

macro_rules! features {
    ($($name:literal, $unit:literal, $usual:literal, |$size:ident, $random:pat_param| $job:expr;)*) => {
        pub const FEATURES: &[Feature] = &[$(
            Feature { name: $name, unit: $unit, usual: $usual, draw: |$size, $random| Box::new($job) }
        ),*];
    };
}

features! {
    "learn SWFA, polynomial", "n = #", 10, |n, r| Lesson::taught(dense(n, r)).with(Polynomial);
    "learn SWFA, modular", "n = #", 10, |n, r| Lesson::taught(modular(n, r)).with(Polynomial);
    "learn SWFA, table", "n = #", 5, |n, r| Lesson::taught(guarded(Table, n, r));
    "learn SWFA, intervals", "n = #", 2, |n, r| Lesson::taught(guarded(Intervals, n, r)).with(Intervals);
    "learn SWFA, piecewise", "n = #", 1, |n, r| Lesson::taught(guarded(Piecewise, n, r));
    "learn SWFA, nested", "about # guards", 4, |n, r| Lesson::taught(guarded(GuardClass::Swfa, n.isqrt(), r));
    "learn SWFA, `thesis`", "n = #", 2, |n, r| by(Algorithm::Thesis, Lesson::taught(dense(n, r)).with(Polynomial));
    "learn SWFA, black box", "n = #", 3, |n, r| Lesson::tested(dense(n, r));
    "learn Mealy", "# × 10", 30, |n, r| Lesson::taught(machine(Mealy, n, r));
    "learn Moore", "# × 10", 30, |n, r| Lesson::taught(machine(Moore, n, r));
    "learn transducer", "# × 10", 30, |n, r| Lesson::taught(machine(Transducer, n, r));
    "learn DFA", "# × 10", 20, |n, r| Lesson::taught(machine(Dfa, n, r));
    "learn Mealy, `lstar`", "# × 10", 30, |n, r| by(Algorithm::LStar, Lesson::taught(machine(Mealy, n, r)));
    "learn Mealy, black box", "# × 10", 3, |n, r| Lesson::tested(machine(Mealy, n, r));
    "learn validator, black box", "# characters", 5, |n, _| validator(n);
    "learn real, black box", "n = #", 1, |n, r| Lesson::tested(random_system(&UNIT, n, 2, r));
    "learn real, `thesis`", "n = #", 1, |n, r| by(Algorithm::Thesis, Lesson::tested(random_system(&UNIT, n, 2, r)));
    "resume Mealy", "# × 10", 300, |n, r| Resumption(Lesson::taught(machine(Mealy, n, r)));
    "fit trace", "# steps", 10_000, |n, r| Fitting(trace(n, r), Algorithm::Default);
    "fit values", "# words", 2000, |n, r| Fitting(values(n, r), Algorithm::Default);
    "fit sample", "# draws", 5000, |n, r| Fitting(sample(n, r), Algorithm::Default);
    "fit sample, `thesis`", "# draws", 20_000, |n, r| Fitting(sample(n, r), Algorithm::Thesis);
    "fit DFA", "# words", 5000, |n, r| Fitting(abbadingo(n, r), Algorithm::Default);
    "fit Mealy", "# words", 2000, |n, r| Fitting(labelled(n, r), Algorithm::Default);
    "fit regex", "# strings", 200, |n, r| Fitting(addresses(n, r), Algorithm::Default);
    "evaluate, rational", "# words", 1000, |n, r| evaluation(dense(10, r), n, r);
    "evaluate, modular", "# words", 1000, |n, r| evaluation(modular(10, r), n, r);
    "evaluate, real", "# words", 10_000, |n, r| evaluation(random_system(&UNIT, 10, 2, r), n, r);
    "evaluate, Mealy", "# words", 10_000, |n, r| evaluation(machine(Mealy, 30, r), n, r);
    "simulate", "# steps", 100_000, |n, r| simulation(n, r);
    "draw words", "# words", 10_000, |n, r| Call(random_source(12, 6, r).into(), Work::Sample(n));
    "next symbol", "n = #", 12, |n, r| Call(random_source(n, 6, r).into(), Work::Next(Word::default()));
    "sum", "n = #, #", 10, |n, r| combination(Combination::Sum, [n, n], r);
    "Cauchy product", "n = #, #", 10, |n, r| combination(Combination::Product, [n, n], r);
    "Hadamard product", "n = #, 3", 10, |n, r| combination(Combination::Hadamard, [n, 3], r);
    "scale", "n = #", 10, |n, r| Call(dense(n, r).into(), Work::Scale);
    "star", "n = #", 10, |n, r| Call(proper(n, r).into(), Work::Star);
    "minimize SWFA", "n = 2 × #", 10, |n, r| minimization(dense(n, r).into());
    "minimize Mealy", "# × 10", 300, |n, r| minimization(random_machine(Mealy, [n, 10, 10], r).into());
    "compare SWFAs", "n = #", 10, |n, r| comparison(dense(n, r), r);
    "compare Mealy", "# × 10", 300, |n, r| twice(machine(Mealy, n, r).into());
    "read JSON, SWFA", "n = #", 10, |n, r| Call::reading_back(Format::Json, dense(n, r));
    "read JSON, Mealy", "# × 10", 300, |n, r| Call::reading_back(Format::Json, machine(Mealy, n, r));
    "read DOT", "# × 10", 300, |n, r| Call::reading_back(Format::Dot, machine(Mealy, n, r));
    "read AT&T", "n = #", 10, |n, r| Call::reading_back(Format::Att, guarded(Table, n, r));
    "read expression", "# terms", 10, |n, r| Call::reading(Format::Expression, terms(n, r));
    "read regex", "# keywords", 20, |n, r| Call::reading(Format::Regex, keywords(n, r));
    "read CSV", "# steps", 100_000, |n, r| Reading(trace(n, r));
    "read JSON Lines", "# words", 10_000, |n, r| Reading(labelled(n, r));
    "read PAutomaC", "# draws", 20_000, |n, r| Reading(sample(n, r));
    "read Abbadingo", "# words", 10_000, |n, r| Reading(abbadingo(n, r));
    "write JSON, SWFA", "n = #", 10, |n, r| Call(dense(n, r).into(), Work::Write(Format::Json));
    "write JSON, Mealy", "# × 10", 300, |n, r| Call(machine(Mealy, n, r).into(), Work::Write(Format::Json));
    "write text", "n = #", 10, |n, r| Call(dense(n, r).into(), Work::Write(Format::Text));
    "write DOT", "# × 10", 300, |n, r| Call(machine(Mealy, n, r).into(), Work::Write(Format::Dot));
    "write SVG", "# × 4", 5, |n, r| Call(random_machine(Mealy, [n, 4, 4], r).into(), Work::Write(Format::Svg));
    "write AT&T", "n = #", 10, |n, r| Call(guarded(Table, n, r).into(), Work::Write(Format::Att));
    "write expression", "# terms", 10, |n, r| rewriting(Format::Expression, terms(n, r));
    "write regex", "# keywords", 20, |n, r| rewriting(Format::Regex, keywords(n, r));
}

/// With quadratic guards, and numbers from −100 to 100.
pub fn dense(states: usize, random: &mut Random) -> Swfa<Rationals> {
    Recipe::dense(SHORT, Polynomial, states, 2).draw(Rationals, random)
}

fn modular(states: usize, random: &mut Random) -> Swfa<PrimeField> {
    let field = PrimeField::new((1 << 61) - 1).unwrap();
    Recipe::dense(SHORT, Polynomial, states, 2).draw(field, random)
}

fn guarded(class: GuardClass, states: usize, random: &mut Random) -> Swfa<Rationals> {
    let alphabet = match class {
        Table => inputs(8),
        GuardClass::Swfa => Alphabet::words_of(inputs(2)),
        _ => Alphabet::Integer { min: -32, max: 31 },
    };
    Recipe::dense(alphabet, class, states, 2).draw(Rationals, random)
}

/// It is zero on the empty word.
fn proper(states: usize, random: &mut Random) -> Swfa<Rationals> {
    let mut swfa = dense(states, random);
    swfa.initial[1..].fill(Rational::ZERO);
    swfa.finals[0] = Rational::ZERO;
    swfa
}

/// With ten inputs, and ten outputs unless it is a DFA.
pub fn machine(kind: MachineKind, states: usize, random: &mut Random) -> Machine {
    random_machine(kind, [states, 10, 10], random).minimized()
}

fn by(algorithm: Algorithm, lesson: Lesson) -> Lesson {
    Lesson { algorithm, ..lesson }
}

fn validator(longest: usize) -> Lesson {
    let target = regex::compile(&format!("[a-z][a-z0-9_]{{2,{}}}", longest - 1)).unwrap();
    Lesson { examples: &["bob", "a_99"], ..Lesson::tested(target) }
}

/// On words of up to 20 symbols.
fn evaluation(model: impl Into<Model>, count: usize, random: &mut Random) -> Call {
    let model = model.into();
    let words = (0..count).map(|index| signal(model.alphabet(), index % 21, random)).collect();
    Call(model, Work::Evaluate(words))
}

fn simulation(steps: usize, random: &mut Random) -> Call {
    // Its weights would fade or overflow without a constant state and a damping.
    let mut system = random_system(&UNIT, 4, 2, random).map(Reals, &mut |weight| weight / 5.0);
    system.transitions.retain(|transition| transition.to != 0);
    let guard = Guard::pieces(&UNIT, Pieces::new(&system.semiring, [(0, vec![1.0])]));
    system.transitions.push(Transition { from: 0, to: 0, guard });
    Call(system.into(), Work::Simulate(signal(&UNIT, steps, random)))
}

fn combination(combination: Combination, states: [usize; 2], random: &mut Random) -> Call {
    let [a, b] = states.map(|states| dense(states, random).into());
    Call(a, Work::Combine(combination, b))
}

/// A weighted automaton is added to itself first.
fn minimization(model: Model) -> Call {
    let minimal = model.minimized().unwrap();
    match &model {
        Model::Machine(_) => Call(model, Work::Minimize(minimal)),
        _ => Call(model.combine(Combination::Sum, &model).unwrap(), Work::Minimize(model)),
    }
}

fn comparison(swfa: Swfa<Rationals>, random: &mut Random) -> Call {
    let other = scrambled(&swfa, random);
    Call(swfa.into(), Work::Compare(other.into()))
}

fn twice(model: Model) -> Call {
    Call(model.clone(), Work::Compare(model))
}

/// A DFA goes without the regex that it was made from.
fn rewriting(format: Format, text: String) -> Call {
    let model = match Call::reading(format, text).0 {
        Model::Machine(dfa) => dfa.without_regex().into(),
        swfa => swfa,
    };
    Call(model, Work::Write(format))
}

fn terms(count: usize, random: &mut Random) -> String {
    let term = |base| format!("[{}x] [{base}]*", random.random_range(1..100));
    Vec::from_iter((1..=count).map(term)).join(" + ")
}

fn keywords(count: usize, random: &mut Random) -> String {
    let keyword = |_| String::from_iter((0..6).map(|_| random.random_range('a'..='z')));
    format!("({})=[0-9]+", Vec::from_iter((0..count).map(keyword)).join("|"))
}

/// CSV of a noisy system with three states.
fn trace(steps: usize, random: &mut Random) -> String {
    let trace = spring_trace(steps, 0.02, random);
    let rows = trace.word.reals().zip(&trace.values).map(|(x, y)| format!("{x},{y}\n"));
    "u,y\n".to_owned() + &String::from_iter(rows)
}

fn json_line(alphabet: &Alphabet, word: &Word, value: &Value) -> String {
    format!("{}\n", json!({"word": WordJson::new(alphabet, word), "value": ValueJson::new(value)}))
}

fn values(count: usize, random: &mut Random) -> String {
    let line = |index| {
        let word = signal(&UNIT, 1 + index % 10, random);
        json_line(
            &UNIT,
            &word,
            &Value::Real(spring_value(&word) + random.random_range(-0.02..0.02)),
        )
    };
    (0..count).map(line).collect()
}

fn sample(count: usize, random: &mut Random) -> String {
    let source = Model::from(random_source(12, 6, random)).distribution().unwrap();
    pautomac(6, &source.draw(count, random).unwrap())
}

/// Of a Mealy machine with 50 states and 5 inputs.
fn labelled(count: usize, random: &mut Random) -> String {
    let target = random_machine(Mealy, [50, 5, 4], random);
    let words = (0..count).map(|_| random_word(target.alphabet(), 20, random));
    words.map(|word| json_line(target.alphabet(), &word, &target.value(&word))).collect()
}

/// Of a DFA with 32 states and 2 inputs.
fn abbadingo(count: usize, random: &mut Random) -> String {
    let target = random_machine(Dfa, [32, 2, 2], random);
    let line = |_| {
        let word = random_word(target.alphabet(), 20, random);
        let start =
            format!("{} {}", u8::from(target.value(&word) == Value::Boolean(true)), word.len());
        word.numbers().fold(start, |line, x| format!("{line} {x}")) + "\n"
    };
    format!("{count} 2\n{}", String::from_iter((0..count).map(line)))
}

fn addresses(count: usize, random: &mut Random) -> String {
    let target = regex::compile(r"[a-z]+(\.[a-z]+)?@[a-z]+\.(com|org)").unwrap();
    let words = (0..count).map(|_| Word::from_text(&accepted_string(&target, random)));
    words.map(|word| json_line(&Alphabet::Text, &word, &Value::Boolean(true))).collect()
}
