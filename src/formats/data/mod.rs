//! Files of labelled words: plain lists, CSV, JSON Lines and the Abbadingo format.

mod abbadingo;
mod json_lines;
mod table;

use foldhash::fast::RandomState;
use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};

use super::json::{WordJson, finite_alphabet, plain};
use super::{Invalid, Located, excerpt};
use crate::automata::{Alphabet, MAX_WORD_LENGTH, MachineKind, Value, Word};

/// A word before the alphabet is known.
enum Spelling {
    Text(String),
    Names(Vec<String>),
    Integers(Vec<i64>),
}

struct Row {
    line: usize,
    word: Spelling,
    value: Value,
}

/// Rows from any number of files.
#[derive(Default)]
pub struct Rows(Vec<(String, Vec<Row>)>);

pub struct Dataset {
    pub kind: MachineKind,
    pub alphabet: Alphabet,
    /// Each word once.
    pub examples: Vec<(Word, Value)>,
}

fn fault(line: usize, cause: impl std::fmt::Display) -> Invalid {
    Invalid::new(format!("line {line}: {cause}"))
}

/// Without a byte order mark.
fn checked(text: &str) -> Result<&str, Invalid> {
    match lines(text).find(|(_, line)| line.contains('\0')) {
        Some((line, _)) => {
            Err(fault(line, "there is a NUL character, as in UTF-16; save the file as UTF-8"))
        }
        None => Ok(text.trim_start_matches('\u{FEFF}')),
    }
}

/// The lines that are not blank, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let all = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(all).filter(|(_, line)| !line.trim().is_empty())
}

impl Rows {
    /// One string to a line, just as it stands there. Blank lines do not count.
    pub fn add_list(&mut self, name: &str, text: &str, is_valid: bool) -> Result<(), Invalid> {
        let row = |(line, text): (usize, &str)| Row {
            line,
            word: Spelling::Text(text.into()),
            value: Value::Boolean(is_valid),
        };
        self.0.push((name.into(), lines(checked(text).at(name)?).map(row).collect()));
        Ok(())
    }

    /// A file in any format that holds its own labels.
    pub fn add_labelled(&mut self, name: &str, text: &str) -> Result<(), Invalid> {
        let text = checked(text).at(name)?;
        let rows = match lines(text).next() {
            None => Err(Invalid::new("it is empty")),
            Some((_, first)) if first.trim_start().starts_with('{') => json_lines::read(text),
            Some(_) if abbadingo::fits(text) => abbadingo::read(text),
            Some(_) => table::read(text),
        };
        self.0.push((name.into(), rows.map_err(|invalid| invalid.at(name))?));
        Ok(())
    }

    /// What is not given is told from the rows. A word with two values is refused.
    pub fn finish(
        self,
        kind: Option<MachineKind>,
        alphabet: Option<Alphabet>,
    ) -> Result<Dataset, Invalid> {
        let rows =
            || self.0.iter().flat_map(|(name, rows)| rows.iter().map(move |row| (name, row)));
        let (_, first) = rows().next().ok_or_else(|| Invalid::new("there are no examples"))?;
        let alphabet = match (alphabet, &first.word) {
            (Some(alphabet), _) => alphabet,
            (None, Spelling::Text(_)) => Alphabet::Text,
            _ if rows().any(|(_, row)| matches!(row.word, Spelling::Integers(_))) => {
                Alphabet::Integer { min: 1 - (1 << 53), max: (1 << 53) - 1 }
            }
            _ => {
                let names = rows().flat_map(|(_, row)| {
                    if let Spelling::Names(names) = &row.word { &names[..] } else { &[] }
                });
                let mut names = Vec::from_iter(
                    names.collect::<IndexSet<_, RandomState>>().into_iter().cloned(),
                );
                names.sort_by(|a, b| (a.parse::<u64>().ok(), a).cmp(&(b.parse().ok(), b)));
                finite_alphabet(names)?
            }
        };
        let (mut known, mut kind) = (IndexMap::<_, (&String, &Row), RandomState>::default(), kind);
        for (name, row) in rows() {
            let here = |cause: String| fault(row.line, cause).at(name);
            let word = row.word.over(&alphabet).map_err(here)?;
            let kind = *kind.get_or_insert(match &row.value {
                Value::Boolean(_) => MachineKind::Dfa,
                value if value.outputs().len() == word.len() + 1 => MachineKind::Moore,
                _ => MachineKind::Mealy,
            });
            kind.check_value(word.len(), &row.value)
                .map_err(|cause| here(format!("the value {cause}")))?;
            match known.entry(word) {
                Entry::Vacant(entry) => drop(entry.insert((name, row))),
                Entry::Occupied(entry) if entry.get().1.value == row.value => {}
                Entry::Occupied(entry) => {
                    let (word, (other, earlier)) =
                        (excerpt(WordJson::new(&alphabet, entry.key())), entry.get());
                    let [now, before] = [row, earlier].map(|row| label(&row.value));
                    return Err(here(format!(
                        "{word} is {now} here, but {before} on line {} of {other}",
                        earlier.line
                    )));
                }
            }
        }
        if kind.is_some_and(MachineKind::answers_prefixes) {
            check_prefixes(known.iter().map(|(word, &(name, row))| (word, name, row)).collect())?;
        }
        let examples =
            known.into_iter().map(|(word, (_, row))| (word, row.value.clone())).collect();
        Ok(Dataset { kind: kind.expect("there is a row"), alphabet, examples })
    }
}

/// Traces that start with the same inputs must start with the same outputs.
fn check_prefixes(mut traces: Vec<(&Word, &String, &Row)>) -> Result<(), Invalid> {
    traces.sort_by_key(|trace| trace.0);
    for pair in traces.windows(2) {
        let [(word, other, earlier), (next, name, row)] = [pair[0], pair[1]];
        let shared = word.iter().zip(next.iter()).take_while(|(a, b)| a == b).count()
            + row.value.outputs().len()
            - next.len();
        if let Some(place) =
            (0..shared).find(|&place| earlier.value.outputs()[place] != row.value.outputs()[place])
        {
            let [now, before] = [row, earlier].map(|row| excerpt(&row.value.outputs()[place]));
            let cause = format!(
                "output {} is {now:?}, but after the same inputs it is {before:?} in the trace on line {} of {other}",
                place + 1,
                earlier.line
            );
            return Err(fault(row.line, cause).at(name));
        }
    }
    Ok(())
}

fn label(value: &Value) -> String {
    match value {
        Value::Boolean(true) => "valid".into(),
        Value::Boolean(false) => "invalid".into(),
        _ => excerpt(plain(value)),
    }
}

impl Spelling {
    fn over(&self, alphabet: &Alphabet) -> Result<Word, String> {
        let symbol = |name: &str| {
            let number = || {
                name.parse().ok().filter(|&x| {
                    matches!(alphabet, Alphabet::Integer { .. }) && alphabet.span().contains(x)
                })
            };
            alphabet
                .position_of(name)
                .or_else(number)
                .ok_or_else(|| format!("{:?} is not among {alphabet}", excerpt(name)))
        };
        let word = match (self, alphabet) {
            (Self::Text(text), Alphabet::Text) => Ok(Word::from_text(text)),
            (_, Alphabet::Text | Alphabet::Word(_)) => {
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
        }?;
        if word.len() > MAX_WORD_LENGTH {
            Err(format!("the word has more than {MAX_WORD_LENGTH} symbols"))
        } else {
            Ok(word)
        }
    }
}
