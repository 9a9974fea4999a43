//! Measurements in CSV: one row for each step of a trace, or for each word.

use csv::StringRecord;
use indexmap::IndexMap;

use super::numbers::Mark;
use super::{Row, Spelling, Values, fault};
use crate::formats::data::records::{Header, TRACES, column, is_named};
use crate::formats::{Invalid, excerpt};

const INPUTS: [&str; 3] = ["input", "u", "x"];
const OUTPUTS: [&str; 3] = ["output", "y", "value"];
const WORD: &str = "word";

/// The columns to read, by name. What is not named is looked for under the usual names.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The channels of a symbol.
    pub inputs: Vec<String>,
    /// The measured value.
    pub output: Option<String>,
    /// Tells several traces apart.
    pub trace: Option<String>,
    /// For a simulation, which needs no output.
    pub is_output_optional: bool,
}

struct Layout {
    inputs: Vec<usize>,
    output: Option<usize>,
    trace: Option<usize>,
    /// The one input is a whole word, with blanks between its symbols.
    has_words: bool,
}

impl Columns {
    pub(crate) fn are_named(&self) -> bool {
        !self.inputs.is_empty() || self.output.is_some() || self.trace.is_some()
    }

    fn find(&self, header: &StringRecord) -> Option<Layout> {
        let given = |name: &Option<String>, usual: &[&str]| match name {
            Some(name) => column(header, &[name]).map(Some),
            None => Some(column(header, usual)),
        };
        let inputs = match &self.inputs[..] {
            [] => vec![column(header, &[WORD]).or(column(header, &INPUTS))?],
            names => names.iter().map(|name| column(header, &[name])).collect::<Option<_>>()?,
        };
        let output = given(&self.output, &OUTPUTS)
            .filter(|output| output.is_some() || self.is_output_optional)?;
        let has_words = inputs.len() == 1 && is_named(&header[inputs[0]], WORD);
        Some(Layout { inputs, output, trace: given(&self.trace, &TRACES)?, has_words })
    }

    /// Names the first column that the likeliest header lacks.
    fn missing(&self, text: &str) -> Invalid {
        if text.lines().take(3).any(|line| line.trim_start().starts_with(['{', '['])) {
            return Invalid::new("JSON must have one object on each line, and nothing else");
        }
        let names = || self.inputs.iter().chain(&self.output).chain(&self.trace);
        let is_known = |cells: &StringRecord| {
            names().any(|name| column(cells, &[name]).is_some()).then_some(())
        };
        let is_full = |cells: &StringRecord| {
            (cells.iter().filter(|cell| !cell.trim().is_empty()).count() > 1).then_some(())
        };
        let Some((header, ())) =
            Header::find(text, is_known).or_else(|| Header::find(text, is_full))
        else {
            return Invalid::new("there is no header that names an input and an output column");
        };
        let found = excerpt(format_args!(
            "{:?}",
            Vec::from_iter(header.cells.iter().map(str::trim).filter(|cell| !cell.is_empty()))
        ));
        fault(
            header.line,
            match names().find(|name| column(&header.cells, &[name]).is_none()) {
                Some(name) => format!("there is no column {:?} among {found}", excerpt(name)),
                None => format!(
                    "say which of the columns {found} are the inputs (-x) and the output (-y)"
                ),
            },
        )
    }
}

/// Labels and the outputs of a machine may be whole numbers, but have no decimals.
pub fn is_real(text: &str) -> bool {
    let Some((header, Layout { output: Some(output), inputs, has_words, .. })) =
        Header::find(text, |cells| Columns::default().find(cells))
    else {
        // Under other names it is decimals that show measurements, and the error then lists the columns.
        let has_decimals = |cells: &StringRecord| {
            (cells
                .iter()
                .filter(|cell| cell.contains(['.', ',']) && Mark::looks_numeric(cell))
                .count()
                > 1)
            .then_some(())
        };
        return !crate::formats::data::table::has_header(text)
            && Header::find(text, has_decimals).is_some();
    };
    let is_machine_header = has_words || is_named(&header.cells[inputs[0]], INPUTS[0]);
    let is_measured = |cell: &str| match cell.trim().replacen(',', ".", 1).parse::<f64>() {
        Ok(number) if has_words || is_named(&header.cells[output], "value") => {
            number != 0.0 && number != 1.0
        }
        number => number.is_ok_and(|number| number.is_finite() && number.fract() != 0.0),
    };
    !is_machine_header
        || header.rows(text).any(|(_, record)| record.get(output).is_some_and(is_measured))
}

/// The rows, and the name of the output.
pub fn read(text: &str, columns: &Columns) -> Result<(Vec<Row>, Option<String>), Invalid> {
    let (header, layout) =
        Header::find(text, |cells| columns.find(cells)).ok_or_else(|| columns.missing(text))?;
    let table = Table::new(text, &header, &layout)?;
    let quantity = layout.output.map(|output| header.cells[output].trim().to_owned());
    if layout.has_words {
        return Ok((table.words(&layout)?, quantity));
    }
    let mut traces = IndexMap::<Option<&str>, Vec<&Record>>::new();
    for row in &table.rows {
        let id = layout.trace.map(|trace| table.filled(row, trace)).transpose()?;
        traces.entry(id).or_default().push(row);
    }
    let has_names = layout.inputs.len() == 1
        && !table.rows.iter().any(|(_, record)| Mark::looks_numeric(&record[layout.inputs[0]]));
    let trace = |rows: Vec<&Record>| {
        let numbers = |column: usize| {
            rows.iter().map(|row| table.number(row, column)).collect::<Result<Vec<f64>, _>>()
        };
        let vector =
            |row: &&Record| layout.inputs.iter().map(|&column| table.number(row, column)).collect();
        let word = match layout.inputs[..] {
            [input] if has_names => Spelling::Names(
                rows.iter()
                    .map(|row| table.filled(row, input).map(String::from))
                    .collect::<Result<_, _>>()?,
            ),
            [input] => Spelling::Reals(numbers(input)?),
            _ => Spelling::Vectors(rows.iter().map(vector).collect::<Result<_, _>>()?),
        };
        Ok(Row {
            line: rows[0].0,
            word,
            values: layout
                .output
                .map(numbers)
                .transpose()?
                .map_or(Values::None, Values::OfEachStep),
        })
    };
    Ok((traces.into_values().map(trace).collect::<Result<_, Invalid>>()?, quantity))
}

/// A row's line, and its cells.
type Record = (usize, StringRecord);

struct Table<'a> {
    header: &'a StringRecord,
    rows: Vec<Record>,
    mark: Mark,
}

impl<'a> Table<'a> {
    fn new(text: &str, header: &'a Header, layout: &Layout) -> Result<Self, Invalid> {
        let used = Vec::from_iter(layout.inputs.iter().chain(&layout.output).copied());
        let mut table =
            Self { header: &header.cells, rows: header.rows(text).collect(), mark: Mark::Point };
        for (place, &column) in used.iter().enumerate() {
            let is_twin = |&(other, cell): &(usize, &str)| {
                other != column && is_named(cell, &header.cells[column])
            };
            if used[..place].contains(&column)
                || header.cells.iter().enumerate().any(|cell| is_twin(&cell))
            {
                return Err(table.fault(header.line, column, "this name is used twice"));
            }
        }
        let width = header
            .cells
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.trim().is_empty())
            .last()
            .map_or(0, |(last, _)| last + 1);
        for (line, record) in &table.rows {
            let extra = record
                .iter()
                .enumerate()
                .skip(width)
                .find(|(_, cell)| !cell.trim().is_empty())
                .map(|(column, _)| column);
            if let Some(column) = extra.or((record.len() < width).then_some(record.len())) {
                return Err(table.fault(
                    *line,
                    column,
                    format_args!("the row has {} cells, but the header has {width}", record.len()),
                ));
            }
        }
        // Other columns may be longer than these.
        while table
            .rows
            .pop_if(|(_, record)| used.iter().all(|&column| record[column].trim().is_empty()))
            .is_some()
        {}
        let cells = table.rows.iter().flat_map(|(_, record)| {
            used.iter().flat_map(|&column| record[column].split_whitespace())
        });
        table.mark = Mark::of(cells.filter(|cell| Mark::looks_numeric(cell)), header.separator);
        Ok(table)
    }

    fn fault(&self, line: usize, column: usize, cause: impl std::fmt::Display) -> Invalid {
        match self.header.get(column).map(str::trim).filter(|name| !name.is_empty()) {
            Some(name) => fault(line, format_args!("column {:?}: {cause}", excerpt(name))),
            None => fault(line, format_args!("column {}: {cause}", column + 1)),
        }
    }

    fn number(&self, (line, record): &Record, column: usize) -> Result<f64, Invalid> {
        self.mark.read(&record[column]).map_err(|cause| self.fault(*line, column, cause))
    }

    fn filled<'r>(&self, (line, record): &'r Record, column: usize) -> Result<&'r str, Invalid> {
        Some(record[column].trim())
            .filter(|cell| !cell.is_empty())
            .ok_or_else(|| self.fault(*line, column, "the cell is empty"))
    }

    fn words(&self, layout: &Layout) -> Result<Vec<Row>, Invalid> {
        let column = layout.inputs[0];
        let has_numbers = self
            .rows
            .iter()
            .flat_map(|(_, record)| record[column].split_whitespace())
            .any(Mark::looks_numeric);
        let row = |row @ (line, record): &Record| {
            let symbols = record[column].split_whitespace();
            let word = match has_numbers {
                true => Spelling::Reals(
                    symbols
                        .map(|symbol| self.mark.read(symbol))
                        .collect::<Result<_, _>>()
                        .map_err(|cause| self.fault(*line, column, cause))?,
                ),
                false => Spelling::Names(symbols.map(String::from).collect()),
            };
            let value = layout.output.map(|output| self.number(row, output)).transpose()?;
            Ok(Row { line: *line, word, values: value.map_or(Values::None, Values::OfWord) })
        };
        self.rows.iter().map(row).collect()
    }
}
