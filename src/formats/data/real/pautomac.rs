//! The PAutomaC format: the numbers of words and of symbols, and then a line for each word with
//! its length and its symbols, which count from 0.

use super::{Row, Spelling, Values, fault, lines};
use crate::formats::data::abbadingo::{body, header, symbols};
use crate::formats::{Invalid, excerpt};

/// More would be refused as an alphabet anyway.
const MOST_LISTED: usize = 1 << 17;

/// Abbadingo files have the same header, and a label before the length.
pub fn outweighs_abbadingo(text: &str) -> bool {
    let fitting = |skipped: usize| {
        lines(text)
            .skip(1)
            .take(1000)
            .filter(|(line, text)| symbols(*line, text.split_whitespace().skip(skipped)).is_ok())
            .count()
    };
    fitting(0) > fitting(1)
}

/// The words, and all symbols.
pub fn read(text: &str) -> Result<(Vec<Row>, Spelling), Invalid> {
    let [_, size] = lines(text).next().and_then(|(_, first)| header(first)).expect("it fits");
    let row = |(line, text): (usize, &str)| {
        let plain = |(place, name): (usize, String)| match name.parse::<usize>() {
            Ok(symbol) if symbol < size => Ok(symbol.to_string()),
            _ => Err(fault(
                line,
                format_args!(
                    "column {}: {:?} is not one of the {size} symbols, which count from 0",
                    place + 2,
                    excerpt(name)
                ),
            )),
        };
        let names = symbols(line, text.split_whitespace())?.into_iter().enumerate().map(plain);
        Ok(Row {
            line,
            word: Spelling::Names(names.collect::<Result<_, _>>()?),
            values: Values::None,
        })
    };
    let listed = (0..size.min(MOST_LISTED)).map(|symbol| symbol.to_string());
    Ok((body(text)?.map(row).collect::<Result<_, Invalid>>()?, Spelling::Names(listed.collect())))
}
