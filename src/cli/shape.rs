//! The options that name a kind, an alphabet and weights.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use crate::algebra::Reals;
use crate::automata::{Alphabet, Weights};
use crate::formats::json::{AlphabetJson, Kind, WeightsJson, WordJson, parse, to_text};
use crate::formats::{Located, Notation};

/// At most one of the group `alphabet` may be given. A command that needs one says so.
#[derive(clap::Args)]
#[command(next_help_heading = "Kind, alphabet and weights")]
#[group(skip)]
#[command(group = clap::ArgGroup::new("alphabet"))]
pub struct Shape {
    /// The kind of model [default: swfa, or what a file or a teacher holds]
    #[arg(long)]
    pub kind: Option<Kind>,
    /// Words are arrays of integers in this range, such as 0..255, or in ±(2^53 − 1) for `..`
    #[arg(long, value_name = "MIN..MAX", group = "alphabet", allow_hyphen_values = true, value_parser = range)]
    integers: Option<[Option<i64>; 2]>,
    /// Words are arrays of floats in this range, such as -10..10; or of vectors, such as 0..1,0..5
    #[arg(long, value_name = "MIN..MAX", group = "alphabet", allow_hyphen_values = true, value_delimiter = ',', value_parser = real_range)]
    reals: Vec<[f64; 2]>,
    /// Words are strings
    #[arg(long, group = "alphabet")]
    text: bool,
    /// Words are arrays of these names, such as a,b,c
    #[arg(
        long,
        value_name = "NAMES",
        group = "alphabet",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    symbols: Vec<String>,
    /// The same, with one name on each line of this file
    #[arg(long, value_name = "FILE", group = "alphabet")]
    symbols_file: Option<PathBuf>,
    /// Words are arrays of such words. Repeat it to go deeper
    #[arg(long, action = clap::ArgAction::Count, requires = "alphabet")]
    nested: u8,
    /// Values are integers modulo this prime
    #[arg(long, value_name = "PRIME", conflicts_with = "weights")]
    modulus: Option<u64>,
    /// What the values are, if not modular
    #[arg(long, value_parser = ["rational", "boolean", "natural", "tropical", "real"])]
    weights: Option<String>,
}

fn range(text: &str) -> Result<[Option<i64>; 2]> {
    let (min, max) = text.split_once("..").context("write the range as MIN..MAX")?;
    let end = |end: &str| (!end.is_empty()).then(|| end.parse()).transpose();
    Ok([end(min)?, end(max.trim_start_matches('='))?])
}

fn real_range(text: &str) -> Result<[f64; 2]> {
    let (min, max) = text.split_once("..").context("write the range as MIN..MAX")?;
    Ok([Reals.parse(min.trim())?, Reals.parse(max.trim().trim_start_matches('='))?])
}

impl Shape {
    pub fn alphabet(&self) -> Result<Option<Alphabet>> {
        let flat = match self.integers {
            Some([min, max]) => json!({"type": "integer", "min": min, "max": max}),
            None if let [[min, max]] = self.reals[..] => {
                json!({"type": "real", "min": min, "max": max})
            }
            None if !self.reals.is_empty() => {
                let [min, max] =
                    [0, 1].map(|end| Vec::from_iter(self.reals.iter().map(|range| range[end])));
                json!({"type": "vector", "min": min, "max": max})
            }
            None if self.text => json!({"type": "text"}),
            None if let Some(file) = &self.symbols_file => {
                let text = read_text(file)?;
                let names = text.split(['\n', '\r']).map(str::trim).filter(|name| !name.is_empty());
                json!({"type": "finite", "symbols": Vec::from_iter(names)})
            }
            None if self.symbols.is_empty() => return Ok(None),
            None => {
                json!({"type": "finite", "symbols": Vec::from_iter(self.symbols.iter().map(|name| trimmed(name)))})
            }
        };
        let nested = (0..self.nested).fold(flat, |of, _| json!({"type": "word", "of": of}));
        Ok(Some(parse::<AlphabetJson>(nested.to_string().as_bytes())?.read().at("alphabet")?))
    }

    pub fn weights(&self) -> Result<Option<Weights>> {
        let weights = match (self.modulus, &self.weights) {
            (Some(modulus), _) => json!({"type": "modular", "modulus": modulus}),
            (None, Some(name)) => json!({"type": name}),
            (None, None) => return Ok(None),
        };
        Ok(Some(parse::<WeightsJson>(weights.to_string().as_bytes())?.read()?))
    }
}

/// `a, b` names `a` and `b`, but a blank can be a name too.
fn trimmed(name: &str) -> &str {
    if name.trim().is_empty() { name } else { name.trim() }
}

/// The text of a file, without a byte order mark.
pub fn read_text(file: &Path) -> Result<String> {
    let text =
        std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
}

/// A word as an argument: the string itself over text, and otherwise JSON.
pub fn word_argument(argument: &str, is_text: bool) -> Result<WordJson> {
    let json = if is_text { to_text(&argument) } else { argument.to_owned() };
    parse(json.as_bytes()).with_context(|| format!("the word {argument} is not a JSON array"))
}
