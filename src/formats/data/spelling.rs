//! Words as a file spells them, before the alphabet is known.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::Deserialize;

use crate::automata::{Alphabet, Interval, Symbol, Word};
use crate::formats::json::{finite_alphabet, vector_alphabet};
use crate::formats::{Invalid, excerpt, rounded};

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "not a string, or an array of strings, of numbers or of arrays of numbers"
)]
pub enum Spelling {
    Text(String),
    Names(Vec<String>),
    Integers(Vec<i64>),
    Reals(Vec<f64>),
    Vectors(Vec<Vec<f64>>),
}

/// The alphabet that the words suggest. If they are `measured`, whole numbers count as reals, and
/// the alphabet reaches a little past those seen.
pub fn alphabet_of<'a>(
    words: impl Iterator<Item = &'a Spelling> + Clone,
    measured: bool,
) -> Result<Alphabet, Invalid> {
    let channel = |index: usize| {
        Interval::around(words.clone().flat_map(|word| word.channel(index))).map(rounded_outward)
    };
    match words.clone().find(|word| !matches!(word, Spelling::Names(names) if names.is_empty())) {
        Some(Spelling::Text(_)) => Ok(Alphabet::Text),
        Some(Spelling::Vectors(_)) if measured => {
            vector_alphabet((0..).map_while(channel).take(1 << 10).collect())
        }
        Some(Spelling::Integers(_) | Spelling::Reals(_))
            if measured && let Some(interval) = channel(0) =>
        {
            Ok(Alphabet::Real(interval))
        }
        // Some writers put every number in quotes.
        Some(Spelling::Names(_))
            if measured && let Some(interval) = decimals_in_quotes(words.clone()) =>
        {
            Ok(Alphabet::Real(rounded_outward(interval)))
        }
        Some(Spelling::Names(_)) | None => {
            let names = words
                .flat_map(|word| if let Spelling::Names(names) = word { &names[..] } else { &[] });
            let mut names =
                Vec::from_iter(names.collect::<IndexSet<_, RandomState>>().into_iter().cloned());
            names.sort_by(|a, b| (a.parse::<u64>().ok(), a).cmp(&(b.parse().ok(), b)));
            finite_alphabet(names)
        }
        Some(_) => Ok(Alphabet::Integer { min: 1 - (1 << 53), max: (1 << 53) - 1 }),
    }
}

fn decimals_in_quotes<'a>(words: impl Iterator<Item = &'a Spelling>) -> Option<Interval> {
    let names =
        words.flat_map(|word| if let Spelling::Names(names) = word { &names[..] } else { &[] });
    let numbers: Vec<f64> = names
        .map(|name| name.parse().ok().filter(|x: &f64| x.is_finite()))
        .collect::<Option<_>>()?;
    numbers.iter().any(|x| x.fract() != 0.0).then(|| Interval::around(numbers))?
}

/// Widened, with short ends where those still hold everything.
fn rounded_outward(seen: Interval) -> Interval {
    let [min, max] =
        [seen.widened().min, seen.widened().max].map(|end| rounded(end).parse().unwrap_or(end));
    let is_close = (min - seen.widened().min).abs().max((max - seen.widened().max).abs())
        < seen.radius() / 50.0;
    if is_close { Interval { min, max } } else { seen.widened() }
}

impl Spelling {
    fn channel(&self, index: usize) -> Vec<f64> {
        match self {
            Self::Integers(numbers) if index == 0 => numbers.iter().map(|&x| x as f64).collect(),
            Self::Reals(numbers) if index == 0 => numbers.clone(),
            Self::Vectors(vectors) => {
                vectors.iter().filter_map(|vector| vector.get(index).copied()).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn over(&self, alphabet: &Alphabet, longest: usize) -> Result<Word, String> {
        let outside = |name: &dyn std::fmt::Debug| {
            format!("{} is not among {alphabet}", excerpt(format_args!("{name:?}")))
        };
        let symbol = |name: &str| {
            let symbol = match alphabet {
                Alphabet::Integer { .. } => {
                    name.parse().ok().filter(|&x| alphabet.span().contains(x)).map(Symbol::Number)
                }
                Alphabet::Real(interval) => {
                    name.parse().ok().filter(|&x| interval.contains(x)).map(Symbol::from_real)
                }
                _ => alphabet.position_of(name).map(Symbol::Number),
            };
            symbol.ok_or_else(|| outside(&name))
        };
        let word = match (self, alphabet) {
            (Self::Text(text), Alphabet::Text) => Ok(Word::from_text(text)),
            (Self::Vectors(vectors), Alphabet::Vector(intervals)) => {
                let fits = |vector: &[f64]| {
                    vector.len() == intervals.len()
                        && vector
                            .iter()
                            .zip(&**intervals)
                            .all(|(&x, interval)| interval.contains(x))
                };
                vectors
                    .iter()
                    .map(|vector| {
                        fits(vector)
                            .then(|| Symbol::from_reals(vector.iter().copied()))
                            .ok_or_else(|| outside(vector))
                    })
                    .collect()
            }
            (Self::Reals(numbers), Alphabet::Real(interval)) => numbers
                .iter()
                .map(|&x| {
                    interval.contains(x).then(|| Symbol::from_real(x)).ok_or_else(|| outside(&x))
                })
                .collect(),
            (Self::Reals(numbers), Alphabet::Vector(intervals)) if intervals.len() == 1 => {
                Self::Vectors(numbers.iter().map(|&x| vec![x]).collect()).over(alphabet, longest)
            }
            (Self::Vectors(_), _) | (_, Alphabet::Text | Alphabet::Word(_)) => {
                Err(format!("this is no word over {alphabet}"))
            }
            // Names of one character need no blanks between them.
            (Self::Text(text), _) => {
                text.split_whitespace().map(symbol).collect::<Result<Word, _>>().or_else(|error| {
                    let each =
                        text.chars().map(|character| symbol(character.encode_utf8(&mut [0; 4])));
                    each.collect::<Result<Word, _>>()
                        .ok()
                        .filter(|_| alphabet.names() > 0)
                        .ok_or(error)
                })
            }
            (Self::Names(names), _) => names.iter().map(|name| symbol(name)).collect(),
            (Self::Integers(numbers), _) => {
                numbers.iter().map(|number| symbol(&number.to_string())).collect()
            }
            (Self::Reals(numbers), _) => {
                numbers.iter().map(|number| symbol(&number.to_string())).collect()
            }
        }?;
        if word.len() > longest {
            Err(format!("the word has more than {longest} symbols"))
        } else {
            Ok(word)
        }
    }
}
