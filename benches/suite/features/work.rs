//! One call on a model: an evaluation, an operation, a reader or an exporter.

use serde_json::{Value, json};
use swfa::automata::{Alphabet, Combination, Model, Weights, Word};
use swfa::formats::json::{AlphabetJson, WordJson, read_model};
use swfa::formats::{Format, att, dot, expression, regex};

use super::interfaces::{folder_with, on_command_line};
use super::{Interface, Job, Peers};
use crate::common::{SHORT, fraction, seeded};
use crate::meter::{Figures, in_this_process};
use crate::peers::{ask, flint_solve};
use crate::server::{Server, to_json};

pub enum Work {
    Evaluate(Vec<Word>),
    Simulate(Word),
    Sample(usize),
    Next(Word),
    Combine(Combination, Model),
    Scale,
    Star,
    /// With the model that it should come to.
    Minimize(Model),
    Compare(Model),
    Write(Format),
    /// Of this text, which describes the model.
    Read(Format, String),
}

pub struct Call(pub Model, pub Work);

fn name_of(format: Format) -> String {
    json!(format).as_str().unwrap().to_owned()
}

fn read(format: Format, text: &str) -> Model {
    match format {
        Format::Json => read_model(text.as_bytes()),
        Format::Dot => dot::read(text, None).map(Model::from),
        Format::Regex => regex::compile(text).map(Model::from),
        Format::Expression => expression::compile(text, &SHORT, Weights::Rational),
        _ => att::read(text, None, Weights::Rational),
    }
    .unwrap()
}

impl Call {
    pub fn reading(format: Format, text: String) -> Self {
        Self(read(format, &text), Work::Read(format, text))
    }

    pub fn reading_back(format: Format, model: impl Into<Model>) -> Self {
        let model = model.into();
        let text = format.write(&model).unwrap();
        Self(model, Work::Read(format, text))
    }

    fn spelled(&self, word: &Word) -> WordJson {
        WordJson::new(self.0.alphabet(), word)
    }

    /// The path and the body.
    fn request(&self, server: &Server) -> (String, Option<Value>) {
        let Self(model, work) = self;
        let (action, body) = match work {
            Work::Evaluate(words) => {
                ("evaluate", json!({"words": WordJson::all(model.alphabet(), words)}))
            }
            Work::Simulate(word) => ("simulate", json!({"word": self.spelled(word)})),
            Work::Sample(count) => ("sample", json!({"count": count, "seed": 0})),
            Work::Next(word) => ("next", json!({"word": self.spelled(word)})),
            Work::Combine(combination, other) => {
                let other = server.store(&to_json(other.clone()));
                let operation = format!("{combination:?}").to_lowercase();
                ("combine", json!({"operation": operation, "other": other.rsplit('/').next()}))
            }
            Work::Scale => ("combine", json!({"operation": "scale", "scalar": "2/3"})),
            Work::Star => ("combine", json!({"operation": "star"})),
            Work::Minimize(_) => ("minimize", json!({})),
            Work::Compare(other) => ("equivalence", json!({"hypothesis": to_json(other.clone())})),
            Work::Write(format) => {
                let path = server.store(&to_json(model.clone()));
                return (format!("{path}/export?format={}", name_of(*format)), None);
            }
            Work::Read(format, text) => {
                let body = match format {
                    Format::Json => json!({"model": to_json(model.clone())}),
                    Format::Expression => {
                        json!({"expression": text, "alphabet": AlphabetJson::from(&SHORT)})
                    }
                    Format::Att => json!({"att": text, "weights": {"type": "rational"}}),
                    _ => json!({name_of(*format): text}),
                };
                return ("/v1/models".into(), Some(body));
            }
        };
        (format!("{}/{action}", server.store(&to_json(model.clone()))), Some(body))
    }
}

impl Job for Call {
    fn library(&self) -> Figures {
        let Self(model, work) = self;
        in_this_process(|| match work {
            Work::Evaluate(words) => drop(model.values(words).unwrap()),
            Work::Simulate(word) => drop(model.simulate(word).unwrap()),
            Work::Sample(count) => {
                drop(model.distribution().unwrap().draw(*count, &mut seeded(0)).unwrap())
            }
            Work::Next(word) => drop(model.distribution().unwrap().after(word).unwrap()),
            Work::Combine(combination, other) => drop(model.combine(*combination, other).unwrap()),
            Work::Scale => {
                let Model::Rational(swfa) = model else { panic!("only fractions are scaled") };
                drop(std::hint::black_box(swfa.scaled(&fraction("2/3"))));
            }
            Work::Star => drop(model.star().unwrap()),
            Work::Minimize(minimal) => {
                assert_eq!(model.minimized().unwrap().states(), minimal.states())
            }
            Work::Compare(other) => assert_eq!(model.difference(other), Ok(None)),
            Work::Write(format) => drop(format.write(model).unwrap()),
            Work::Read(format, text) => drop(read(*format, text)),
        })
    }

    fn service(&self, interface: Interface) -> Option<Figures> {
        let server = (interface != Interface::WebSocket).then(|| Server::start(&[]))?;
        let (path, body) = self.request(&server);
        interface.call(&server, &path, body.as_ref())
    }

    fn command(&self) -> Option<Figures> {
        let Self(model, work) = self;
        let text = |model: &Model| Format::Json.write(model).unwrap();
        let (line, input) = match work {
            Work::Evaluate(words) => (
                "eval model".into(),
                words.iter().map(|word| format!("{}\n", self.spelled(word))).collect(),
            ),
            Work::Simulate(word) => (
                "eval model --trace input".into(),
                word.reals().fold("u\n".to_owned(), |text, x| text + &format!("{x}\n")),
            ),
            Work::Sample(count) => (format!("sample model -n {count} --seed 0"), String::new()),
            Work::Next(word) => (format!("next model {}", self.spelled(word)), String::new()),
            Work::Combine(combination, other) => {
                (format!("combine {combination:?} model input").to_lowercase(), text(other))
            }
            Work::Scale => ("combine scale model 2/3".into(), String::new()),
            Work::Star => ("combine star model".into(), String::new()),
            Work::Minimize(_) => ("minimize model".into(), String::new()),
            Work::Compare(other) => ("equiv model input".into(), text(other)),
            Work::Write(format) => (format!("export model -f {}", name_of(*format)), String::new()),
            Work::Read(Format::Regex, text) => ("compile --regex -".into(), text.clone()),
            Work::Read(Format::Expression, text) => {
                ("compile --integers -32768..32767 -".into(), text.clone())
            }
            Work::Read(Format::Att, text) => {
                ("export input --weights rational".into(), text.clone())
            }
            Work::Read(_, text) => ("export input".into(), text.clone()),
        };
        let folder = folder_with(&[("model", &text(model)), ("input", &input)]);
        Some(on_command_line(folder.path(), &Vec::from_iter(line.split(' '))))
    }

    fn peers(&self) -> Peers {
        let Self(model, work) = self;
        let words = if let Work::Evaluate(words) = work { &words[..] } else { &[] };
        let mut given = json!({"model": to_json(model.clone()), "words": WordJson::all(model.alphabet(), words)});
        let job = match (model, work) {
            (Model::Rational(_), Work::Evaluate(_)) => {
                return vec![("FLINT", ask("flint_evaluate", &given))];
            }
            (_, Work::Minimize(Model::Rational(swfa)))
            | (Model::Rational(swfa), Work::Compare(_)) => {
                return vec![("FLINT's solve", flint_solve(swfa))];
            }
            (Model::Real(_), Work::Evaluate(_)) => {
                return vec![("NumPy", ask("numpy_evaluate", &given))];
            }
            (_, Work::Simulate(word)) => {
                given["word"] = json!(self.spelled(word));
                return vec![("NumPy", ask("numpy_evaluate", &given))];
            }
            (_, Work::Evaluate(_)) => "evaluate",
            (_, Work::Minimize(_)) => "minimize",
            (_, Work::Compare(_)) => "compare",
            (_, Work::Write(Format::Dot)) => "write",
            (_, Work::Read(Format::Dot, _)) => "read",
            _ => return Vec::new(),
        };
        let (Model::Machine(machine), Alphabet::Finite(_)) = (model, model.alphabet()) else {
            return Vec::new();
        };
        let request = json!({"job": job, "dot": dot::write(machine), "words": given["words"]});
        vec![("AALpy", ask("aalpy_operations", &request))]
    }
}
