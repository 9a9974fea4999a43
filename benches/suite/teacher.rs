//! A known model as the teacher: in this process, over the network, or as a program.

use std::io::Write;
use std::marker::PhantomData;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use swfa::automata::{Model, Value, Word};
use swfa::formats::json::{ValueJson, WordJson, parse, read_model};
use swfa::learn::{Stop, Teacher, Verdict};

use crate::meter::own_cpu_seconds;

#[derive(Default)]
pub struct Tally {
    pub queries: u64,
    pub trips: u64,
    /// The teacher's own CPU.
    pub seconds: f64,
}

pub struct Local<'a, V, M>(&'a Model, &'a mut Tally, PhantomData<fn(&M) -> V>);

impl<'a, V, M> Local<'a, V, M> {
    pub fn new(target: &'a Model, tally: &'a mut Tally) -> Self {
        Self(target, tally, PhantomData)
    }

    fn trip<T>(&mut self, work: impl FnOnce(&Model) -> T) -> Result<T, Stop> {
        let (started, result) = (own_cpu_seconds(), work(self.0));
        self.1.seconds += own_cpu_seconds() - started;
        self.1.trips += 1;
        Ok(result)
    }
}

impl<V, M> Teacher for Local<'_, V, M>
where
    V: Clone + PartialEq + Send + Sync + TryFrom<Value>,
    M: Clone + Sync + Into<Model>,
{
    type Value = V;
    type Model = M;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<V>, Stop> {
        self.1.queries += words.len() as u64;
        let typed = |value: Value| value.try_into().ok().unwrap();
        self.trip(|target| target.values(words).unwrap().into_iter().map(typed).collect())
    }

    async fn judge(&mut self, hypothesis: &M, _: Option<&Word>) -> Result<Verdict, Stop> {
        let word = self.trip(|target| target.difference(&hypothesis.clone().into()).unwrap())?;
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}

/// The next message of a session, or `None` once it is done. With `accepts` false, it stops
/// instead of accepting a hypothesis.
pub fn respond(target: &Model, reply: &str, accepts: bool) -> Option<String> {
    #[derive(Deserialize)]
    struct Reply<'a> {
        r#type: &'a str,
        #[serde(default)]
        words: Vec<WordJson>,
        hypothesis_id: Option<&'a str>,
        hypothesis: Option<&'a RawValue>,
    }
    let Reply { r#type, words, hypothesis_id, hypothesis } = parse(reply.as_bytes()).unwrap();
    assert!(r#type != "halted" && r#type != "error", "{reply}");
    if let Some(hypothesis) = hypothesis {
        let word = target.difference(&read_model(hypothesis.get().as_bytes()).unwrap()).unwrap();
        let word = word.map(|word| WordJson::new(target.alphabet(), &word));
        let verdict = json!({"hypothesis_id": hypothesis_id, "equivalent": word.is_none(), "counterexample": word});
        return (accepts || word.is_some()).then(|| json!({"verdict": verdict}).to_string());
    }
    let values = target.values(&WordJson::read_all("words", &words, target.alphabet()).unwrap());
    let answer = |(word, value)| format!(r#"{{"word":{word},"value":{}}}"#, ValueJson::new(&value));
    let answers = Vec::from_iter(words.iter().zip(values.unwrap()).map(answer));
    (r#type != "done").then(|| format!(r#"{{"answers":[{}]}}"#, answers.join(",")))
}

pub fn teach(target: &Model, accepts: bool, mut exchange: impl FnMut(String) -> String) {
    let mut message = Some("{}".to_owned());
    while let Some(text) = message {
        message = respond(target, &exchange(text), accepts);
    }
}

/// The black box of `swfa learn`.
pub fn answer_lines(file: &str) {
    let target = read_model(&std::fs::read(file).unwrap()).unwrap();
    for line in std::io::stdin().lines() {
        let word = parse::<WordJson>(line.unwrap().as_bytes()).unwrap().read(target.alphabet());
        println!("{}", ValueJson::new(&target.values(&[word.unwrap()]).unwrap()[0]));
    }
}

/// The black box of `swfa learn --reset`.
pub fn answer_steps(file: &str) {
    let Ok(Model::Machine(target)) = read_model(&std::fs::read(file).unwrap()) else {
        panic!("{file} is no machine")
    };
    let (mut state, mut output) = (0, std::io::stdout().lock());
    for line in std::io::stdin().lines() {
        state = target.alphabet().position_of(&line.unwrap()).map_or(target.initial(), |input| {
            writeln!(output, "{}", target.label(state, input as u32).outputs()[0]).unwrap();
            target.target(state, input as u32)
        });
    }
}
