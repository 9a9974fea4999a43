//! Turns the options of `swfa learn` into a session's spec.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::automata::Alphabet;
use crate::cli::client::{Client, escaped};
use crate::cli::shape::{Shape, word_argument};
use crate::formats::json::{
    AlphabetJson, ExampleJson, Kind, ModelSummary, SpecJson, WeightsJson, parse, to_text,
};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "How to learn")]
pub struct Target {
    /// Answer for this existing session, whose spec stands
    #[arg(long, value_name = "ID", group = "alphabet", conflicts_with_all = [
        "kind", "state_bound", "nested", "modulus", "weights", "guards", "algorithm", "effort", "example", "max_states", "max_queries", "seed",
    ])]
    pub session: Option<String>,
    /// Learn from this stored model, not from a program
    #[arg(long, value_name = "ID", group = "alphabet", conflicts_with_all = ["program", "nested", "example"])]
    teacher: Option<String>,
    /// The slow references are `thesis` for swfa, and `lstar` for the other kinds [default: default]
    #[arg(long, value_parser = ["default", "thesis", "lstar"])]
    algorithm: Option<String>,

    /// The guard class [default: table for --symbols, swfa for --nested, otherwise piecewise]
    #[arg(long, value_name = "CLASS", value_parser = ["table", "polynomial", "intervals", "piecewise", "swfa"])]
    guards: Option<String>,
    /// How hard the model is tested [default: standard]
    #[arg(long, value_parser = ["quick", "standard", "thorough"])]
    effort: Option<String>,
    /// The most states that the machine can have. The tests are then complete for that many
    #[arg(long, value_name = "N")]
    state_bound: Option<usize>,
    /// A word worth asking about: the string itself for --text, otherwise a JSON array
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    example: Vec<String>,
    /// Halt rather than pass this many states [default: 128 for swfa, otherwise 4096]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Halt rather than pass this many queries [default: 100000 for swfa, otherwise 2000000]
    #[arg(long, value_name = "N")]
    max_queries: Option<usize>,
    /// Makes the run repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    shape: Shape,
}

impl Target {
    /// Its name identifies this command, so that running it again finds the session.
    pub async fn spec(
        &self,
        client: &Client,
        program: &[OsString],
        dialogue: &str,
    ) -> Result<SpecJson> {
        let alphabet = self.shape.alphabet()?;
        let kind = match (self.shape.kind, &self.teacher) {
            (None, Some(id)) => {
                client.get::<ModelSummary>(&format!("/v1/models/{}", escaped(id))).await?.kind
            }
            (kind, _) => kind.unwrap_or(Kind::Swfa),
        };
        let spec = json!({
            "kind": kind,
            "alphabet": alphabet.as_ref().map(AlphabetJson::from),
            "weights": self.shape.weights()?.map(WeightsJson::from),
            "teacher_model": self.teacher,
            "algorithm": self.algorithm,
            "guards": self.guards.as_ref().map(|class| json!({"type": class})),
            "effort": self.effort,
            "state_bound": self.state_bound,
            "limits": {"max_states": self.max_states, "max_queries": self.max_queries},
            "seed": self.seed,
        });
        let mut spec: SpecJson = parse(spec.to_string().as_bytes())?;
        for example in &self.example {
            let word = word_argument(example, alphabet == Some(Alphabet::Text))?;

            spec.examples.push(ExampleJson { word, value: None });
        }
        spec.name = Some(name(&spec, program, dialogue)?);
        Ok(spec)
    }
}

/// The program's file name and a hash of all that its answers may depend on. Editing a file that
/// the command names changes the hash, so old answers are never mixed with a new program's.
/// The arguments themselves stay out, since they may hold secrets.
fn name(spec: &SpecJson, program: &[OsString], dialogue: &str) -> Result<String> {
    let executable = program.first().map_or(Path::new("remote"), Path::new);
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&search_path)
        .map(|folder| folder.join(executable))
        .find(|file| file.is_file());
    let files: Vec<_> = (program.iter().map(Path::new).chain(on_path.as_deref()))
        .map(|argument| std::fs::metadata(argument).ok().filter(|file| file.is_file()))
        .map(|file| file.map(|file| (file.len(), file.modified().ok())))
        .collect();
    let identity =
        format!("{:?}", (to_text(spec), std::env::current_dir()?, program, dialogue, files));
    let hash: String =
        Sha256::digest(identity)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let file_name = executable.file_name().unwrap_or_default().to_string_lossy();
    let label: String = file_name.chars().filter(|c| !c.is_control()).take(40).collect();
    Ok(format!("{label} {hash}"))
}
