//! A file of data: reading it, and fitting a model to it.

use serde_json::{Value, json};
use swfa::automata::{Alphabet, Word};
use swfa::formats::data::real::{self, Columns, Measurements};
use swfa::formats::data::{Dataset, Rows};
use swfa::formats::json::{ValueJson, WordJson};
use swfa::learn::{
    Algorithm, Settings, Tuning, Unwatched, fit_recordings, fit_sample, infer_machine,
};

use super::interfaces::{folder_with, in_python, on_command_line};
use super::{Interface, Job, Peers};
use crate::meter::{Figures, in_this_process, least, metered};
use crate::peers::ask;
use crate::server::Server;

/// A spectral fit has this rank, and as many rows and columns as there are words of up to this
/// length over six symbols.
const RANK: usize = 12;
const LENGTH: usize = 3;
const MASK: usize = 259;

enum Content {
    Labelled(Dataset),
    Measured(Measurements),
}

fn read(text: &str) -> Content {
    if real::is_real(text) {
        let mut rows = real::Rows::default();
        rows.add("data", text, &Columns::default()).unwrap();
        return Content::Measured(rows.finish(None).unwrap());
    }
    let mut rows = Rows::default();
    rows.add_labelled("data", text).unwrap();
    Content::Labelled(rows.finish(None, None).unwrap())
}

pub fn pautomac(symbols: usize, sample: &[Word]) -> String {
    let line = |word: &Word| {
        word.numbers().fold(word.len().to_string(), |line, x| format!("{line} {x}")) + "\n"
    };
    format!("{} {symbols}\n{}", sample.len(), String::from_iter(sample.iter().map(line)))
}

pub struct Reading(pub String);

impl Job for Reading {
    fn library(&self) -> Figures {
        in_this_process(|| read(&self.0))
    }

    fn service(&self, interface: Interface) -> Option<Figures> {
        interface.call(&Server::start(&[]), "/v1/data", Some(&json!({"text": self.0})))
    }

    /// It reads data only to fit them.
    fn command(&self) -> Option<Figures> {
        None
    }

    fn peers(&self) -> Peers {
        Vec::new()
    }
}

pub struct Fitting(pub String, pub Algorithm);

impl Fitting {
    fn is_spectral(&self) -> bool {
        self.1 == Algorithm::Thesis
    }

    fn spec(&self) -> Value {
        let mut spec = Server::start(&[]).post("/v1/data", json!({"text": self.0})).ok();
        spec["seed"] = json!(0);
        if self.is_spectral() {
            (spec["algorithm"], spec["fit"]) =
                (json!("thesis"), json!({"states": RANK, "mask_size": MASK}));
        }
        spec
    }
}

impl Job for Fitting {
    fn library(&self) -> Figures {
        let (content, is_spectral) = (read(&self.0), self.is_spectral());
        let tuning = Tuning {
            states: is_spectral.then_some(RANK),
            mask_size: is_spectral.then_some(MASK),
            ..Tuning::default()
        };
        in_this_process(|| {
            let halt = match content {
                Content::Labelled(Dataset { kind, alphabet, examples }) => {
                    infer_machine(kind, &Settings::for_machine(alphabet), examples, || Ok(())).halt
                }
                Content::Measured(data) => {
                    let settings = Settings {
                        algorithm: self.1,
                        ..Settings::for_reals(data.alphabet.clone())
                    };
                    match data.sample.is_empty() {
                        true => {
                            fit_recordings(&settings, &tuning, data.runs(), &mut Unwatched).halt
                        }
                        false => fit_sample(&settings, &tuning, &data.sample, &mut Unwatched).halt,
                    }
                }
            };
            assert_eq!(halt, None);
        })
    }

    /// A WebSocket would only wait.
    fn service(&self, interface: Interface) -> Option<Figures> {
        let spec = (interface != Interface::WebSocket).then(|| self.spec())?;
        let over_rest = |server: &Server| {
            let session = server.open(&spec);
            let mut replies = std::iter::repeat_with(|| server.exchange(&session, &json!({})));
            assert_eq!(replies.find(|reply| reply["type"] != "wait").unwrap()["type"], "done");
        };
        Some(least(|| match (interface, Server::start(&[])) {
            (Interface::Python, server) => in_python(&server, &json!({"spec": spec})),
            (_, server) => metered(server.process.id(), || over_rest(&server)).1,
        }))
    }

    fn command(&self) -> Option<Figures> {
        let spectral = self
            .is_spectral()
            .then(|| format!(" --algorithm thesis --states {RANK} --mask-size {MASK}"));
        let (line, folder) = (
            format!("fit data{}", spectral.unwrap_or_default()),
            folder_with(&[("data", &self.0)]),
        );
        Some(on_command_line(folder.path(), &Vec::from_iter(line.split(' '))))
    }

    fn peers(&self) -> Peers {
        match read(&self.0) {
            Content::Labelled(Dataset { alphabet, examples, .. }) if alphabet != Alphabet::Text => {
                let pairs = examples
                    .iter()
                    .map(|(word, value)| (WordJson::new(&alphabet, word), ValueJson::new(value)));
                vec![("AALpy's RPNI", ask("aalpy_merging", &json!(Vec::from_iter(pairs))))]
            }
            Content::Measured(data) if !data.sample.is_empty() => {
                let request = json!({"text": self.0, "rank": RANK, "length": LENGTH, "mask": MASK});
                let splearn: Option<Value> = ask("splearn_fit", &request);
                vec![
                    ("scikit-splearn", splearn.and_then(|figures| figures[0].as_f64())),
                    ("NumPy", ask("numpy_fit", &request)),
                ]
            }
            _ => Vec::new(),
        }
    }
}
