//! Files of labelled words: plain lists, CSV, JSON Lines and the Abbadingo format. Files of
//! measurements and of samples are read by [`real`].

mod abbadingo;
mod json_lines;
pub mod real;
mod records;
mod spec;
mod spelling;
mod table;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;
pub(crate) use spec::DataFile;
use spelling::{Spelling, alphabet_of};

use super::invalid::fault;
use super::json::{WordJson, plain};
use super::{Invalid, Located, excerpt};
use crate::automata::{Alphabet, MAX_WORD_LENGTH, MachineKind, Value, Word};

struct Row {
    line: usize,
    word: Spelling,
    value: Value,
}

/// Rows from any number of files.
#[derive(Default)]
pub struct Rows(Vec<(String, Vec<Row>)>);

/// What [`infer_machine`](crate::learn::infer_machine) takes.
pub struct Dataset {
    /// As given, or as the values suggest.
    pub kind: MachineKind,
    /// As given, or as the words suggest.
    pub alphabet: Alphabet,
    /// Each word once.
    pub examples: Vec<(Word, Value)>,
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
        rows().next().ok_or_else(|| Invalid::new("there are no examples"))?;
        let alphabet =
            alphabet.map_or_else(|| alphabet_of(rows().map(|(_, row)| &row.word), false), Ok)?;

        let (mut known, mut kind) = (IndexMap::<_, (&String, &Row), RandomState>::default(), kind);
        for (name, row) in rows() {
            let here = |cause: String| fault(row.line, cause).at(name);
            let word = row.word.over(&alphabet, MAX_WORD_LENGTH).map_err(here)?;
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
