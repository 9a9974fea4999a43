//! A whole session with a teacher or a black box.

use serde_json::{Value, json};
use swfa::algebra::Rationals;
use swfa::automata::{Alphabet, GuardClass, MachineKind, Model, Word};
use swfa::learn::{
    Algorithm, BuiltIn, Effort, Settings, Tuning, block_on, learn_machine, learn_real, learn_swfa,
};

use super::interfaces::{folder_with, in_python, on_command_line};
use super::{Interface, Job, Peers};
use crate::meter::{Figures, cpu_seconds, in_this_process, least, metered, peak_megabytes};
use crate::peers::{aalpy, flint_solve};
use crate::server::{Server, swfa, to_json};
use crate::teacher::{Local, Tally, teach};

pub struct Lesson {
    pub target: Model,
    pub has_teacher: bool,
    pub guards: Option<GuardClass>,
    pub algorithm: Algorithm,
    pub examples: &'static [&'static str],
}

impl Lesson {
    pub fn taught(target: impl Into<Model>) -> Self {
        let (guards, algorithm, examples) = Default::default();
        Self { target: target.into(), has_teacher: true, guards, algorithm, examples }
    }

    pub fn tested(target: impl Into<Model>) -> Self {
        Self { has_teacher: false, ..Self::taught(target) }
    }

    pub fn with(self, guards: GuardClass) -> Self {
        Self { guards: Some(guards), ..self }
    }

    fn algorithm(&self) -> String {
        format!("{:?}", self.algorithm).to_lowercase()
    }

    pub fn spec(&self) -> Value {
        let model = to_json(self.target.clone());
        json!({
            "kind": model["kind"],
            "alphabet": model["alphabet"],
            "weights": model["weights"],
            "guards": self.guards.map(|class| json!({"type": class.name()})),
            "teacher": if self.has_teacher { "full" } else { "membership" },
            "algorithm": self.algorithm(),
            "examples": Vec::from_iter(self.examples.iter().map(|word| json!({"word": word}))),
            "seed": 0,
        })
    }

    /// Returns the session's path too.
    pub fn on(&self, server: &Server, interface: Interface) -> (String, Figures) {
        let spec = self.spec();
        let (session, figures) = metered(server.process.id(), || {
            let session = server.open(&spec);
            teach(&self.target, true, interface.exchanges(server, &session));
            session
        });
        let progress = &server.get(&session).ok()["progress"];
        let [queries, repeats, trips] = ["membership_queries", "repeats", "round_trips"]
            .map(|field| progress[field].as_u64().unwrap());
        (session, Figures { counts: Some((queries + repeats, trips)), ..figures })
    }

    /// A service with a session that lacks only its last verdict.
    pub fn unfinished(&self) -> (Server, String) {
        let server = Server::start(&[]);
        let session = server.open(&self.spec());
        teach(&self.target, false, Interface::WebSocket.exchanges(&server, &session));
        (server, session)
    }
}

impl Job for Lesson {
    fn library(&self) -> Figures {
        let (target, alphabet, mut tally) =
            (&self.target, self.target.alphabet().clone(), Tally::default());
        let settings = Settings {
            effort: (!self.has_teacher).then_some(Effort::Standard),
            algorithm: self.algorithm,
            examples: self.examples.iter().map(|text| Word::from_text(text)).collect(),
            ..match target {
                Model::Machine(_) => Settings::for_machine(alphabet),
                Model::Real(_) => Settings::for_reals(alphabet),
                _ => Settings::new(alphabet),
            }
        };
        let guards = || {
            self.guards.map_or_else(
                || BuiltIn::default_for(&settings),
                |class| BuiltIn::new(class, &settings),
            )
        };
        let figures = in_this_process(|| {
            let halt = match target {
                Model::Machine(machine) => {
                    block_on(learn_machine(
                        machine.kind(),
                        &settings,
                        &mut Local::new(target, &mut tally),
                    ))
                    .halt
                }
                Model::Real(_) => {
                    block_on(learn_real(
                        &settings,
                        &Tuning::default(),
                        &[],
                        &mut Local::new(target, &mut tally),
                    ))
                    .halt
                }
                Model::Modular(swfa) => {
                    block_on(learn_swfa(
                        swfa.semiring,
                        guards(),
                        &settings,
                        &mut Local::new(target, &mut tally),
                    ))
                    .halt
                }
                _ => {
                    block_on(learn_swfa(
                        Rationals,
                        guards(),
                        &settings,
                        &mut Local::new(target, &mut tally),
                    ))
                    .halt
                }
            };
            assert_eq!(halt, None);
        });
        Figures {
            cpu: figures.cpu - tally.seconds,
            counts: Some((tally.queries, tally.trips)),
            ..figures
        }
    }

    fn service(&self, interface: Interface) -> Option<Figures> {
        if interface != Interface::Python {
            return Some(least(|| self.on(&Server::start(&[]), interface).1));
        }
        let server = Server::start(&[]);
        let facts = server.get(&format!("{}/facts", self.on(&server, Interface::WebSocket).0)).ok();
        Some(in_python(&Server::start(&[]), &json!({"facts": facts, "spec": self.spec()})))
    }

    /// A teacher is a stored model there, so its work counts too.
    fn command(&self) -> Option<Figures> {
        let model = to_json(self.target.clone());
        let folder = folder_with(&[("model.json", &model.to_string())]);
        let mut line = format!("learn --seed 0 --algorithm {}", self.algorithm());
        line.extend(self.guards.map(|class| format!(" --guards {}", class.name())));
        line.extend(self.examples.iter().map(|word| format!(" --example {word}")));
        let (source, role) = match (&self.target, self.target.alphabet()) {
            _ if self.has_teacher => {
                let stored =
                    swfa().current_dir(&folder).args(["export", "model.json", "--store"]).output();
                (format!("--teacher {}", String::from_utf8(stored.unwrap().stdout).unwrap()), None)
            }
            (_, Alphabet::Finite(names)) => {
                let names = Vec::from_iter(names.iter().cloned()).join(",");
                (format!("--kind mealy --symbols {names} --reset reset"), Some("--step-by-step"))
            }
            (_, Alphabet::Text) => ("--kind dfa --text".into(), Some("--black-box")),
            (target, _) => {
                let option = if let Model::Real(_) = target { "reals" } else { "integers" };
                let range = &model["alphabet"];
                (format!("--{option} {}..{}", range["min"], range["max"]), Some("--black-box"))
            }
        };
        let program = std::env::current_exe().unwrap();
        let program = role.map(|role| ["--", program.to_str().unwrap(), role, "model.json"]);
        let arguments =
            line.split(' ').chain(source.split_whitespace()).chain(program.into_iter().flatten());
        Some(on_command_line(folder.path(), &Vec::from_iter(arguments)))
    }

    fn peers(&self) -> Peers {
        match &self.target {
            _ if !self.has_teacher || self.algorithm == Algorithm::Thesis => Vec::new(),
            Model::Rational(target) if self.guards == Some(GuardClass::Polynomial) => {
                vec![("FLINT's solve", flint_solve(target))]
            }
            Model::Machine(target) if self.algorithm == Algorithm::LStar => {
                vec![("AALpy's L*", aalpy(target, "lstar", true))]
            }
            Model::Machine(target) if target.kind() != MachineKind::Transducer => {
                vec![("AALpy's KV", aalpy(target, "kv", true))]
            }
            _ => Vec::new(),
        }
    }
}

/// From the start of the service, after `kill -9`, to the session's next query.
pub struct Resumption(pub Lesson);

impl Job for Resumption {
    /// The library stores nothing. This is the learner's own work.
    fn library(&self) -> Figures {
        self.0.library()
    }

    fn service(&self, interface: Interface) -> Option<Figures> {
        let (mut server, session) = self.0.unfinished();
        server.crash();
        let process = server.process.id();
        let client = match interface {
            Interface::Python => {
                let before = cpu_seconds(process);
                let job = json!({"path": format!("{session}/exchange"), "body": {}});
                in_python(&server, &job).cpu - (cpu_seconds(process) - before)
            }
            _ => {
                assert!(
                    interface.exchanges(&server, &session)("{}".into()).contains("equivalence")
                );
                0.0
            }
        };
        Some(Figures {
            cpu: cpu_seconds(process) + client.max(0.0),
            megabytes: peak_megabytes(process),
            counts: None,
        })
    }

    fn command(&self) -> Option<Figures> {
        let (mut server, session) = self.0.unfinished();
        server.kill();
        let (database, id) = (server.database(), session.rsplit('/').next().unwrap());
        Some(on_command_line(database.parent().unwrap(), &["session", "show", id]))
    }

    fn peers(&self) -> Peers {
        Vec::new()
    }
}
