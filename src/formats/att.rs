//! The AT&T text format of OpenFst, for finite alphabets.
//!
//! A line is an arc (`from to label [label] [weight]`) or a final state (`state [weight]`). The
//! first line's state is the one initial state, and a weight left out is one.

use std::collections::BTreeMap;
use std::fmt::Write;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use indexmap::IndexSet;

use super::invalid::fault;
use super::json::AlphabetJson;
use super::{Invalid, Notation, excerpt};
use crate::algebra::Rational;
use crate::automata::{
    Alphabet, Budget, Guard, GuardAlgebra, Model, OperationError, Swfa, Transition, Value, Weights,
    with_semiring, with_swfa,
};

const EPSILON: &str = "<eps>";

/// OpenFst reads decimals only. Unless `may_round`, a weight without a finite one is refused.
pub fn write(model: &Model, may_round: bool) -> Result<String, Invalid> {
    names(model.alphabet())?;
    with_swfa!(model, swfa => write_arcs(&with_one_start(swfa)?, may_round),
        machine => Err(Invalid::new(OperationError::NotWeighted("AT&T text", machine.kind()))))
}

/// The symbol table that `fstcompile` needs beside the arcs.
pub fn write_symbols(alphabet: &Alphabet) -> Result<String, Invalid> {
    let all = [EPSILON].into_iter().chain(names(alphabet)?.iter().map(String::as_str));
    Ok(all.enumerate().map(|(number, name)| format!("{name}\t{number}\n")).collect())
}

fn names(alphabet: &Alphabet) -> Result<&IndexSet<String, foldhash::fast::RandomState>, Invalid> {
    let Alphabet::Finite(names) = alphabet else {
        return Err(Invalid::new(format!("AT&T text needs a finite alphabet, not {alphabet}")));
    };
    let is_unwritable = |name: &&String| {
        name.is_empty()
            || *name == EPSILON
            || name.contains(|c: char| c.is_whitespace() || c.is_control())
    };
    match names.iter().find(is_unwritable) {
        Some(name) => {
            Err(Invalid::new(format!("AT&T text cannot hold the symbol {:?}", excerpt(name))))
        }
        None => Ok(names),
    }
}

/// An equivalent automaton whose only initial weight is a 1 on state 0.
fn with_one_start<S: Notation>(swfa: &Swfa<S>) -> Result<Swfa<S>, Invalid> {
    let (semiring, mut budget) = (&swfa.semiring, Budget::MODEL);
    let mut start = vec![semiring.zero(); swfa.states() + 1];
    start[0] = semiring.one();
    if swfa.initial == start[..swfa.states()] {
        return swfa.merged(&mut budget).map_err(Invalid::new);
    }
    let arcs = swfa.transitions.iter().flat_map(|Transition { from, to, guard }| {
        [(0, guard.scaled(semiring, &swfa.initial[*from])), (from + 1, guard.clone())]
            .map(|(from, guard)| Transition { from, to: to + 1, guard })
    });
    let finals = [swfa.value(&[])].into_iter().chain(swfa.finals.iter().cloned()).collect();
    Swfa { initial: start, finals, transitions: arcs.collect(), ..swfa.clone() }
        .merged(&mut budget)
        .map_err(Invalid::new)
}

fn write_arcs<S: Notation>(swfa: &Swfa<S>, may_round: bool) -> Result<String, Invalid> {
    let column = |weight: &S::Weight| match S::value(weight.clone()) {
        Value::Boolean(_) => Ok(String::new()),
        Value::Exact(number) => decimal(&number, may_round).map(|text| format!("\t{text}")),
        other => Ok(format!("\t{other}")),
    };
    let mut lines = vec![String::new(); swfa.states()];
    for Transition { from, to, guard } in &swfa.transitions {
        let Guard::Table(values) = guard else { unreachable!("a finite alphabet has tables") };
        for (&x, weight) in values.iter().filter(|(_, weight)| !swfa.semiring.is_zero(weight)) {
            let name = swfa.alphabet.name_of(x);
            let _ = writeln!(lines[*from], "{from}\t{to}\t{name}\t{name}{}", column(weight)?);
        }
    }
    for (state, weight) in
        swfa.finals.iter().enumerate().filter(|(_, weight)| !swfa.semiring.is_zero(weight))
    {
        let _ = writeln!(lines[state], "{state}{}", column(weight)?);
    }
    Ok(lines.concat())
}

fn decimal(number: &Rational, may_round: bool) -> Result<String, Invalid> {
    if number.is_integer() {
        return Ok(number.to_string());
    }
    // A finite decimal has fewer places than its denominator has bits.
    let (magnitude, denominator) =
        (IBig::from(number.numerator().unsigned_abs()), number.denominator());
    let is_finite = (IBig::from(10).pow(denominator.bit_len()) % denominator).is_zero();
    if !is_finite && !may_round {
        let advice = "OpenFst reads only decimals; export att-rounded to round it";
        return Err(Invalid::new(format!(
            "the weight {} is no finite decimal, and {advice}",
            excerpt(number)
        )));
    }
    let places = match is_finite {
        true => denominator.bit_len(),
        false => 18 + denominator.bit_len().saturating_sub(magnitude.bit_len()) / 3,
    };
    let scaled = (magnitude * IBig::from(10).pow(places) + denominator / 2u8) / denominator;
    let digits = "0".repeat(places) + &scaled.to_string();
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let (sign, whole) =
        (if *number < Rational::ZERO { "-" } else { "" }, whole.trim_start_matches('0'));
    Ok(format!("{sign}{whole:0>1}.{fraction}").trim_end_matches('0').trim_end_matches('.').into())
}

/// A line's number and its fields.
type Line<'a> = (usize, Vec<&'a str>);

/// The file does not say what its weights are. Without an alphabet, it is the labels that occur.
pub fn read(text: &str, alphabet: Option<&Alphabet>, weights: Weights) -> Result<Model, Invalid> {
    let lines = split(text);

    let arcs = || lines.iter().filter(|(_, fields)| fields.len() > 2);
    let alphabet = match alphabet {
        Some(alphabet) => alphabet.clone(),
        None => labels_of(&[text])?,
    };
    names(&alphabet)?;
    with_semiring!(weights, semiring => {
        let labels = labels_per_arc(&semiring, arcs())?;
        read_lines(semiring, alphabet, &lines, labels)?.into_model().map_err(Invalid::new)
    })
}

fn split(text: &str) -> Vec<Line<'_>> {
    let numbered = text
        .lines()
        .zip(1..)
        .map(|(line, number)| (number, Vec::from_iter(line.split_ascii_whitespace())));
    numbered.filter(|(_, fields)| !fields.is_empty()).collect()
}

/// The alphabet of all labels that occur in these files.
pub(crate) fn labels_of(texts: &[&str]) -> Result<Alphabet, Invalid> {
    let lines: Vec<Line> = texts.iter().flat_map(|text| split(text)).collect();
    let arcs = lines.iter().filter(|(_, fields)| fields.len() > 2);
    let symbols: IndexSet<&str> =
        arcs.clone().map(|(_, fields)| fields[2]).filter(|&label| label != EPSILON).collect();
    let is_numeric = symbols.iter().all(|label| label.parse::<u64>().is_ok());
    if let Some((line, _)) = arcs.clone().find(|(_, fields)| is_numeric && fields[2] == "0") {
        return Err(fault(
            *line,
            "the label 0 may be a symbol or OpenFst's epsilon; give the alphabet if it is a symbol",
        ));
    }
    if symbols.is_empty() {
        return Err(Invalid::new(
            "there is no arc to take the alphabet from, so give the alphabet",
        ));
    }
    AlphabetJson::Finite { symbols: symbols.into_iter().collect() }.read()
}

/// 1 for an acceptor's file, 2 for a transducer's. Four fields alone may be either.
fn labels_per_arc<'a, S: Notation>(
    semiring: &S,
    arcs: impl Iterator<Item = &'a Line<'a>> + Clone,
) -> Result<usize, Invalid> {
    if let Some((_, fields)) = arcs.clone().find(|(_, fields)| fields.len() != 4) {
        return Ok(if fields.len() == 3 { 1 } else { 2 });
    }
    let are_weights = semiring.weights() != Weights::Boolean
        && arcs.clone().all(|(_, fields)| semiring.parse(fields[3]).is_ok());
    match (arcs.clone().all(|(_, fields)| fields[2] == fields[3]), arcs.clone().next()) {
        (true, Some((line, _))) if are_weights => Err(fault(
            *line,
            "the fourth field may be a weight or the label again; write both, as five fields",
        )),
        (is_repeated, _) => Ok(if is_repeated { 2 } else { 1 }),
    }
}

fn read_lines<S: Notation>(
    semiring: S,
    alphabet: Alphabet,
    lines: &[Line],
    labels: usize,
) -> Result<Swfa<S>, Invalid> {
    let (mut states, mut finals) = (IndexSet::<u64>::new(), BTreeMap::new());
    let mut guards: BTreeMap<(usize, usize), BTreeMap<i64, S::Weight>> = BTreeMap::new();
    for (line, fields) in lines {
        let mut state = |field: &str| match field.parse() {
            Ok(number) => Ok(states.insert_full(number).0),
            Err(_) => Err(fault(*line, format!("{:?} is not a state number", excerpt(field)))),
        };
        let weight = |index: usize| match &fields[index.min(fields.len())..] {
            [] => Ok(semiring.one()),
            [text] => semiring.parse(text).map_err(|invalid| {
                let hint = if index == 3 {
                    "; if it is an output label, this is a transducer"
                } else {
                    ""
                };
                fault(*line, format!("{invalid}{hint}"))
            }),
            _ => Err(fault(
                *line,
                format!("there are {} fields, but at most {} fit", fields.len(), index + 1),
            )),
        };
        let from = state(fields[0])?;
        if fields.len() <= 2 {
            if finals.insert(from, weight(1)?).is_some() {
                return Err(fault(*line, format!("state {} is made final twice", fields[0])));
            }
            continue;
        }
        let (to, label) = (state(fields[1])?, fields[2]);
        let x = match alphabet.position_of(label) {
            _ if fields.get(1 + labels) != Some(&label) => {
                Err("its two labels differ, so this is a transducer".into())
            }
            None if label == EPSILON || label == "0" => {
                Err("arcs on epsilon are not read; remove them with fstrmepsilon".into())
            }
            position => {
                position.ok_or_else(|| format!("{:?} is not among {alphabet}", excerpt(label)))
            }
        };
        let sum = guards
            .entry((from, to))
            .or_default()
            .entry(x.map_err(|cause| fault(*line, cause))?)
            .or_insert(semiring.zero());
        *sum = semiring.add(sum, &weight(2 + labels)?);
    }
    let transition =
        |((from, to), values)| Transition { from, to, guard: Guard::table(&semiring, values) };
    Ok(Swfa {
        initial: (0..states.len())
            .map(|state| if state == 0 { semiring.one() } else { semiring.zero() })
            .collect(),
        finals: (0..states.len())
            .map(|state| finals.remove(&state).unwrap_or(semiring.zero()))
            .collect(),
        transitions: guards.into_iter().map(transition).collect(),
        semiring,
        alphabet,
    })
}
