//! The commands that work on models.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::destination::Destination;
use super::measurements::Measuring;
use super::print;
use super::shape::{Shape, word_argument};
use super::source::Sources;
use crate::automata::{Alphabet, Model, Value, Weights, Word};
use crate::formats::expression::compile;
use crate::formats::json::{Chance, Draw, Kind, NextSymbol, Operation, WordJson, parse, plain};

const MODEL: &str =
    "A file of JSON, DOT or AT&T text, `-` for standard input, or a stored model's id";

#[derive(clap::Subcommand)]
pub enum ModelCommand {
    /// Print the values of words, one to a line
    Eval {
        #[arg(help = MODEL)]
        model: PathBuf,
        /// JSON arrays, or plain strings over text. Without any, reads one JSON word per line of input
        words: Vec<String>,
        /// Run a model with real weights freely over the inputs in this file, and print each step's value
        #[arg(long, value_name = "FILE", conflicts_with = "words")]
        trace: Option<PathBuf>,
        #[command(flatten)]
        measuring: Measuring,
        #[command(flatten)]
        sources: Sources,
    },
    /// Draw words from a probabilistic automaton, one to a line
    Sample {
        #[arg(help = MODEL)]
        model: PathBuf,
        /// How many
        #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
        count: usize,
        /// Makes the draws repeatable
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        sources: Sources,
    },
    /// Print the probability of each symbol, and of the end, after a word
    Next {
        #[arg(help = MODEL)]
        model: PathBuf,
        /// A JSON array, or a plain string over text
        word: String,
        #[command(flatten)]
        sources: Sources,
    },
    /// Compare two models. Exits with 0 if they are equivalent, 1 if they differ, 2 on trouble
    Equiv {
        #[arg(help = MODEL)]
        first: PathBuf,
        #[arg(help = MODEL)]
        second: PathBuf,
        #[command(flatten)]
        sources: Sources,
    },
    /// Find the equivalent model with the fewest states
    Minimize {
        #[arg(help = MODEL)]
        model: PathBuf,
        #[command(flatten)]
        transfer: Transfer,
    },
    /// Add, multiply, scale or star models
    Combine {
        /// `product` is the Cauchy product, and `hadamard` the product word by word
        operation: Operation,
        #[arg(help = MODEL)]
        model: PathBuf,
        /// The other model, or the scalar of `scale`
        #[arg(allow_hyphen_values = true)]
        operand: Option<String>,
        #[command(flatten)]
        transfer: Transfer,
    },
    /// Write a model in another format, or store it
    Export {
        #[arg(help = MODEL)]
        model: PathBuf,
        #[command(flatten)]
        transfer: Transfer,
    },
    /// Turn an expression or a regex into a model
    #[command(mut_group("alphabet", |group| group.required(true)))]
    Compile {
        /// It is a regex, and becomes a DFA over text
        #[arg(long, group = "alphabet", conflicts_with_all = ["nested", "modulus", "weights", "kind"])]
        regex: bool,
        /// Such as '.* [x^2] .*', or `-` for standard input
        #[arg(allow_hyphen_values = true)]
        expression: String,
        #[command(flatten)]
        transfer: Transfer,
    },
}

#[derive(clap::Args)]
pub struct Transfer {
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    sources: Sources,
}

impl ModelCommand {
    pub async fn run(self) -> Result<ExitCode> {
        let (result, transfer) = match self {
            Self::Eval { model, trace: Some(file), measuring, sources, .. } => {
                return measuring.simulate(&sources.model(&model).await?, file);
            }
            Self::Eval { model, words, measuring, sources, .. } => {
                ensure!(!measuring.is_given(), "columns and --plot go with --trace");
                return evaluate(&sources.model(&model).await?, &words);
            }
            Self::Sample { model, count, seed, sources } => {
                let words =
                    Draw { count: Some(count), seed }.from(&sources.model(&model).await?)?;
                return print(&String::from_iter(words.iter().map(|word| format!("{word}\n"))))
                    .map(|()| ExitCode::SUCCESS);
            }
            Self::Next { model, word, sources } => {
                return predict(&sources.model(&model).await?, &word);
            }
            Self::Equiv { first, second, sources } => {
                return compare(&sources, &first, &second).await;
            }
            Self::Minimize { model, transfer } => {
                (transfer.sources.model(&model).await?.minimized()?, transfer)
            }
            Self::Export { model, transfer } => (transfer.sources.model(&model).await?, transfer),
            Self::Combine { operation, model, operand, transfer } => {
                (combine(&transfer.sources, operation, &model, operand.as_deref()).await?, transfer)
            }
            Self::Compile { expression, regex, transfer } => {
                let text = if expression == "-" {
                    std::io::read_to_string(std::io::stdin())?
                        .trim_end_matches(['\n', '\r'])
                        .to_owned()
                } else {
                    expression
                };
                (compiled(&text, regex, &transfer.sources.shape)?, transfer)
            }
        };
        transfer.destination.deliver(&result, &transfer.sources.location).await?;
        Ok(ExitCode::SUCCESS)
    }
}

fn compiled(text: &str, is_regex: bool, shape: &Shape) -> Result<Model> {
    if is_regex {
        return Ok(crate::formats::regex::compile(text)?.into());
    }
    ensure!(
        shape.kind.is_none_or(|kind| kind == Kind::Swfa),
        "an expression makes a model of the kind swfa"
    );
    let alphabet = shape.alphabet()?.context("the alphabet is missing")?;
    Ok(compile(text, &alphabet, shape.weights()?.unwrap_or(Weights::default_for(&alphabet)))?)
}

fn evaluate(model: &Model, arguments: &[String]) -> Result<ExitCode> {
    let alphabet = model.alphabet();
    let answer = |words: &[Word]| {
        print(&model.values(words)?.iter().map(|value| plain(value) + "\n").collect::<String>())
    };
    if !arguments.is_empty() {
        let read = |argument: &String| {
            word_argument(argument, *alphabet == Alphabet::Text)?
                .read(alphabet)
                .with_context(|| format!("the word {argument}"))
        };
        answer(&arguments.iter().map(read).collect::<Result<Vec<_>>>()?)?;
        return Ok(ExitCode::SUCCESS);
    }
    // What has arrived is one batch. A program that waits for each value gets it at once.
    let mut input = std::io::BufReader::with_capacity(1 << 20, std::io::stdin());
    let (mut batch, mut line) = (Vec::new(), String::new());
    for number in 1.. {
        line.clear();
        let is_over = input.read_line(&mut line)? == 0;
        let json = line.trim_start_matches('\u{FEFF}').trim();
        let word = (!json.is_empty())
            .then(|| parse::<WordJson>(json.as_bytes())?.read(alphabet))
            .transpose();
        batch.extend(word.iter().flatten().cloned());
        if word.is_err() || !input.buffer().contains(&b'\n') {
            answer(&std::mem::take(&mut batch))?;
        }
        word.with_context(|| format!("line {number} of the input"))?;
        if is_over {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn predict(model: &Model, word: &str) -> Result<ExitCode> {
    let NextSymbol { end, mut symbols } =
        NextSymbol::after(model, &word_argument(word, *model.alphabet() == Alphabet::Text)?)?;
    symbols.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let lines = symbols.into_iter().map(|Chance { symbol, through, probability }| {
        let range = through.map(|last| format!(" to {last}, each")).unwrap_or_default();
        format!("{}\t{symbol}{range}\n", Value::Real(probability))
    });
    print(&format!("{}\tend\n{}", Value::Real(end), String::from_iter(lines)))
        .map(|()| ExitCode::SUCCESS)
}

async fn compare(sources: &Sources, first: &Path, second: &Path) -> Result<ExitCode> {
    let [a, b] = sources.pair(first, second).await?;

    let Some(word) = a.difference(&b)? else { return Ok(ExitCode::SUCCESS) };
    let mut report = format!("The models differ on {}\n", WordJson::new(a.alphabet(), &word));
    for (name, model) in [(first, &a), (second, &b.over(a.alphabet())?)] {
        report += &format!(
            "  {}: {}\n",
            name.display(),
            plain(&model.values(std::slice::from_ref(&word))?[0])
        );
    }
    print(&report).map(|()| ExitCode::FAILURE)
}

async fn combine(
    sources: &Sources,
    operation: Operation,
    model: &Path,
    operand: Option<&str>,
) -> Result<Model> {
    Ok(match (operation, operand) {
        (Operation::Star, Some(_)) => bail!("star takes one model only"),
        (Operation::Scale, None) => bail!("scale needs a scalar after the model"),
        (Operation::Star | Operation::Scale, scalar) => {
            operation.apply(&sources.model(model).await?, None, scalar)?
        }
        (_, Some(other)) => {
            let [a, b] = sources.pair(model, other.as_ref()).await?;
            operation.apply(&a, Some(&b), None)?
        }

        (_, None) => bail!("this operation needs a second model"),
    })
}
