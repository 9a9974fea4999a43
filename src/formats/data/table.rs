//! CSV. The names in its header say what the columns hold.

use csv::StringRecord;
use indexmap::IndexMap;

use super::records::{Header, TRACES, column};
use super::{Row, Spelling, fault};
use crate::automata::Value;
use crate::formats::{Invalid, excerpt};

const WORDS: [&str; 5] = ["word", "string", "text", "example", "input"];
const LABELS: [&str; 6] = ["value", "label", "valid", "accepted", "class", "match"];

const YES: [&str; 10] =
    ["true", "1", "yes", "y", "valid", "accept", "accepted", "positive", "+", "1.0"];
const NO: [&str; 10] =
    ["false", "0", "no", "n", "invalid", "reject", "rejected", "negative", "-", "0.0"];

/// Each holds the places of two columns.
#[derive(Clone, Copy)]
enum Layout {
    /// A word and its label.
    Labels([usize; 2]),
    /// All inputs and all outputs of a trace, with blanks between them.
    Traces([usize; 2]),
    /// One input and its output, and perhaps which trace they belong to.
    Steps([usize; 2], Option<usize>),
}

impl Layout {
    fn of(header: &StringRecord) -> Option<Self> {
        let find = |names: &[&str]| column(header, names);

        let pair = |first: &[&str], second: &[&str]| Some([find(first)?, find(second)?]);
        (pair(&["inputs"], &["outputs"]).map(Self::Traces))
            .or_else(|| {
                pair(&["input"], &["output"]).map(|columns| Self::Steps(columns, find(&TRACES)))
            })
            .or_else(|| pair(&WORDS, &LABELS).map(Self::Labels))
    }
}

pub fn label(line: usize, text: &str) -> Result<Value, Invalid> {
    let is_among =
        |names: [&str; 10]| names.iter().any(|name| name.eq_ignore_ascii_case(text.trim()));
    match (is_among(YES), is_among(NO)) {
        (false, false) => Err(fault(
            line,
            format_args!(
                "the label {:?} is not true or false, 1 or 0, valid or invalid",
                excerpt(text)
            ),
        )),
        (is_valid, _) => Ok(Value::Boolean(is_valid)),
    }
}

pub fn has_header(text: &str) -> bool {
    Header::find(text, Layout::of).is_some()
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let (found, layout) = Header::find(text, Layout::of).ok_or_else(|| {
Invalid::new(
            "there is no header with the columns `word` and `label`, `input` and `output`, or `inputs` and `outputs`. \
             For measurements, name the columns with -x and -y. A plain list of strings goes with --valid or --invalid. \
             JSON must have one object on each line, and nothing else",
        )
    })?;
    let header = &found.cells;
    let (Layout::Labels(columns) | Layout::Traces(columns) | Layout::Steps(columns, _)) = layout;
    let named = |names: &[&str]| {
        Vec::from_iter(
            header
                .iter()
                .map(str::trim)
                .filter(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name))),
        )
    };
    if let (Layout::Labels(_), Some(names)) =
        (layout, [named(&WORDS), named(&LABELS)].into_iter().find(|names| names.len() > 1))
    {
        return Err(Invalid::new(format!(
            "the columns {names:?} could each be meant; rename or remove all but one"
        )));
    }
    // A blank after each separator shows in the header too.
    let is_padded = header.iter().skip(1).all(|cell| cell.starts_with(' '));
    let mut previous = None;
    let (mut rows, mut traces) =
        (Vec::new(), IndexMap::<String, (usize, Vec<String>, Vec<String>)>::new());
    for (line, record) in found.rows(text) {
        if record.iter().skip(header.len()).any(|cell| !cell.is_empty())
            || columns.iter().any(|&column| column >= record.len())
        {
            return Err(fault(
                line,
                format_args!("it has {} cells, but the header has {}", record.len(), header.len()),
            ));
        }

        let [word, value] = columns.map(|column| {
            record[column]
                .strip_prefix(' ')
                .filter(|_| is_padded && column > 0)
                .unwrap_or(&record[column])
        });
        match layout {
            Layout::Labels(_) => rows.push(Row {
                line,
                word: Spelling::Text(word.into()),
                value: label(line, value)?,
            }),
            Layout::Traces(_) => {
                let word = Spelling::Names(word.split_whitespace().map(String::from).collect());
                rows.push(Row { line, word, value: Value::from_outputs(value.split_whitespace()) });
            }
            Layout::Steps(_, id) => {
                if let (None, Some(previous)) = (id, previous.replace((line, record.clone()))) {
                    check_same_trace(header, columns, &previous, (line, &record))?;
                }
                let id = id.map(|id| record.get(id).unwrap_or_default().trim());
                if word.trim().is_empty() || id == Some("") {
                    return Err(fault(line, "the input or the trace is missing"));
                }
                let trace = traces.entry(id.unwrap_or_default().into()).or_insert((
                    line,
                    Vec::new(),
                    Vec::new(),
                ));
                trace.1.push(word.trim().into());
                trace.2.push(value.trim().into());
            }
        }
    }
    let whole = |(line, inputs, outputs): (_, _, Vec<String>)| Row {
        line,
        word: Spelling::Names(inputs),
        value: Value::from_outputs(outputs),
    };
    rows.extend(traces.into_values().map(whole));
    Ok(rows)
}

/// Without a column `trace` all steps are one trace, unless something suggests that they are not.
fn check_same_trace(
    header: &StringRecord,
    columns: [usize; 2],
    previous: &(usize, StringRecord),
    (line, record): (usize, &StringRecord),
) -> Result<(), Invalid> {
    let groups = |&column: &usize| {
        !columns.contains(&column)
            && record
                .get(column)
                .is_some_and(|cell| !cell.is_empty() && previous.1.get(column) == Some(cell))
    };
    let sign = match (0..header.len()).find(groups) {
        Some(column) => format!("the column {:?} repeats a value", excerpt(&header[column])),
        None if line > previous.0 + 1 => "there is a gap above it".into(),
        None => return Ok(()),
    };
    Err(fault(
        line,
        format_args!(
            "{sign}, so there may be several traces; tell them apart in a column named `trace`"
        ),
    ))
}
