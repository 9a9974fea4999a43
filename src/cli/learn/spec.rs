//! Turns the options of `swfa learn` into a session's spec.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::formats::json::{ExampleJson, SpecJson, parse, to_text};

#[derive(clap::Args)]
#[command(next_help_heading = "What to learn")]
#[group(skip)]
#[command(group = clap::ArgGroup::new("alphabet").required(true))]
pub struct Target {
    /// Words are arrays of integers in this range, such as 0..255, or in ±(2^53 − 1) for `..`
    #[arg(long, value_name = "MIN..MAX", group = "alphabet", allow_hyphen_values = true, value_parser = range)]
    integers: Option<[Option<i64>; 2]>,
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
    /// Answer for this existing session, whose spec stands
    #[arg(long, value_name = "ID", group = "alphabet",
        conflicts_with_all = ["modulus", "guards", "effort", "example", "max_states", "max_queries", "seed"])]
    pub session: Option<String>,
    /// Values are integers modulo this prime [default: exact fractions]
    #[arg(long, value_name = "PRIME")]
    modulus: Option<u64>,
    /// The guard class [default: table for --symbols, otherwise piecewise]
    #[arg(long, value_name = "CLASS", value_parser = ["table", "polynomial", "intervals", "piecewise"])]
    guards: Option<String>,
    /// How hard the model is tested [default: standard]
    #[arg(long, value_parser = ["quick", "standard", "thorough"])]
    effort: Option<String>,
    /// A word worth asking about: the string itself for --text, otherwise a JSON array
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    example: Vec<String>,
    /// Halt rather than pass this many states [default: 128]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Halt rather than pass this many queries [default: 100000]
    #[arg(long, value_name = "N")]
    max_queries: Option<usize>,
    /// Makes the run repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn range(text: &str) -> Result<[Option<i64>; 2]> {
    let (min, max) = text.split_once("..").context("write the range as MIN..MAX")?;
    let end = |end: &str| (!end.is_empty()).then(|| end.parse()).transpose();
    Ok([end(min)?, end(max.trim_start_matches('='))?])
}

impl Target {
    /// Its name identifies this command, so that running it again finds the session.
    pub fn spec(&self, program: &[OsString]) -> Result<SpecJson> {
        let alphabet = match self.integers {
            Some([min, max]) => json!({"type": "integer", "min": min, "max": max}),
            None if self.text => json!({"type": "text"}),
            None => json!({"type": "finite", "symbols": self.symbols}),
        };
        let spec = json!({
            "kind": "swfa",
            "alphabet": alphabet,
            "weights": self.modulus.map(|modulus| json!({"type": "modular", "modulus": modulus})),
            "guards": self.guards.as_ref().map(|class| json!({"type": class})),
            "effort": self.effort,
            "limits": {"max_states": self.max_states, "max_queries": self.max_queries},
            "seed": self.seed,
        });
        let mut spec: SpecJson = parse(spec.to_string().as_bytes())?;
        for example in &self.example {
            let json = if self.text { to_text(example) } else { example.clone() };
            let word = parse(json.as_bytes())
                .with_context(|| format!("--example {example} is not a JSON array"))?;
            spec.examples.push(ExampleJson { word, value: None });
        }
        spec.name = Some(name(&spec, program)?);
        Ok(spec)
    }
}

/// The program's file name and a hash of all that its answers may depend on. Editing a file that
/// the command names changes the hash, so old answers are never mixed with a new program's.
/// The arguments themselves stay out, since they may hold secrets.
fn name(spec: &SpecJson, program: &[OsString]) -> Result<String> {
    let files: Vec<_> = (program.iter())
        .map(|argument| std::fs::metadata(argument).ok().filter(|file| file.is_file()))
        .map(|file| file.map(|file| (file.len(), file.modified().ok())))
        .collect();
    let identity = format!("{:?}", (to_text(spec), std::env::current_dir()?, program, files));
    let hash: String =
        Sha256::digest(identity)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let file_name = Path::new(&program[0]).file_name().unwrap_or_default().to_string_lossy();
    let label: String = file_name.chars().filter(|c| !c.is_control()).take(40).collect();
    Ok(format!("{label} {hash}"))
}
