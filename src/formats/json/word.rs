//! Words in JSON. What a word looks like depends on its alphabet.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{
    AnyOfBuilder, ArrayBuilder, ObjectBuilder, Schema, SchemaType, Type,
};
use utoipa::{PartialSchema, ToSchema};

use super::{each, raw, string};
use crate::automata::{Alphabet, Interval, MAX_TRACE_LENGTH, MAX_WORD_LENGTH, Symbol, Word};
use crate::formats::{Invalid, excerpt};

/// A word as it was written, not yet read over an alphabet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WordJson(Box<RawValue>);

impl WordJson {
    /// The word must be over the alphabet.
    pub fn new(alphabet: &Alphabet, word: &[Symbol]) -> Self {
        Self(raw(&Spelled(alphabet, word)))
    }

    /// The same for many.
    pub fn all(alphabet: &Alphabet, words: &[Word]) -> Vec<Self> {
        words.iter().map(|word| Self::new(alphabet, word)).collect()
    }

    /// Reads the array `field`.
    pub fn read_all(
        field: &str,
        words: &[Self],
        alphabet: &Alphabet,
    ) -> Result<Vec<Word>, Invalid> {
        each(field, words, |word| word.read(alphabet))
    }

    /// Refuses a symbol outside the alphabet, and a word past the limit of 100,000 symbols.
    pub fn read(&self, alphabet: &Alphabet) -> Result<Word, Invalid> {
        read_word(alphabet, self.0.get(), MAX_WORD_LENGTH)
    }

    /// The inputs of a trace, which may be longer than a word.
    pub fn read_signal(&self, alphabet: &Alphabet) -> Result<Word, Invalid> {
        read_word(alphabet, self.0.get(), MAX_TRACE_LENGTH)
    }
}

impl Display for WordJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.get())
    }
}

fn read_word(alphabet: &Alphabet, json: &str, longest: usize) -> Result<Word, Invalid> {
    let within_limit = |length: usize| match length <= longest {
        true => Ok(()),
        false => {
            Err(Invalid::new(format!("{length} symbols are more than the limit of {longest}")))
        }
    };
    if *alphabet == Alphabet::Text {
        let text: String = typed(json, "a string of Unicode scalar values")?;
        within_limit(text.chars().count())?;
        return Ok(Word::from_text(&text));
    }
    let symbols: Vec<&RawValue> = typed(json, "an array of symbols")?;
    within_limit(symbols.len())?;
    Ok(each("", symbols, |symbol| read_symbol(alphabet, symbol.get()))?.into_iter().collect())
}

fn read_symbol(alphabet: &Alphabet, json: &str) -> Result<Symbol, Invalid> {
    match alphabet {
        Alphabet::Word(inner) => read_word(inner, json, MAX_WORD_LENGTH).map(Symbol::from),
        Alphabet::Finite(_) => {
            let position =
                alphabet.position_of(&string(json).ok_or_else(|| not(json, "a string"))?);
            position.map(Symbol::from).ok_or_else(|| not(json, "one of the alphabet's symbols"))
        }
        Alphabet::Real(interval) => read_real(*interval, json),
        Alphabet::Vector(intervals) => {
            let channels: Vec<&RawValue> = typed(json, "an array of numbers")?;
            if channels.len() != intervals.len() {
                return Err(not(json, format_args!("an array of {} numbers", intervals.len())));
            }
            let channels = each("", channels.iter().zip(&**intervals), |(x, &interval)| {
                read_real(interval, x.get())
            })?;
            Ok(Word::from_iter(channels).into())
        }
        Alphabet::Integer { .. } | Alphabet::Text => {
            let span = alphabet.span();
            let number: Option<i64> = json.parse().ok().filter(|&x| span.contains(x));
            let outside =
                || not(json, format_args!("an integer from {} to {}", span.first, span.last));
            number.map(Symbol::from).ok_or_else(outside)
        }
    }
}

fn read_real(interval: Interval, json: &str) -> Result<Symbol, Invalid> {
    let number = json.parse().ok().filter(|&x| interval.contains(x));
    number.map(Symbol::from_real).ok_or_else(|| not(json, format_args!("a number {interval}")))
}

fn typed<'a, T: Deserialize<'a>>(json: &'a str, expected: &str) -> Result<T, Invalid> {
    serde_json::from_str(json).map_err(|_| not(json, expected))
}

fn not(json: &str, expected: impl Display) -> Invalid {
    Invalid::new(format!("{} is not {expected}", excerpt(json)))
}

struct Spelled<'a>(&'a Alphabet, &'a [Symbol]);

impl Serialize for Spelled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(alphabet, word) = self;
        let numbers = word.iter().map(Symbol::number);
        match alphabet {
            Alphabet::Finite(_) => serializer.collect_seq(numbers.map(|x| alphabet.name_of(x))),
            Alphabet::Word(inner) => {
                serializer.collect_seq(word.iter().map(|x| Spelled(inner, x.word())))
            }
            Alphabet::Integer { .. } => serializer.collect_seq(numbers),
            Alphabet::Real(_) => serializer.collect_seq(word.iter().map(Symbol::real)),
            Alphabet::Vector(channels) => {
                let channel = Alphabet::Real(channels[0]);
                serializer.collect_seq(word.iter().map(|x| Spelled(&channel, x.word())))
            }
            Alphabet::Text => {
                let character = |x| char::from_u32(x as u32).expect("text holds scalar values");
                serializer.serialize_str(&numbers.map(character).collect::<String>())
            }
        }
    }
}

impl PartialSchema for WordJson {
    fn schema() -> RefOr<Schema> {
        let symbols =
            ArrayBuilder::new().items(ObjectBuilder::new().schema_type(SchemaType::AnyValue));
        let description = "A string over a text alphabet. Otherwise an array of symbols: names, numbers, vectors or words.";
        let either =
            AnyOfBuilder::new().item(ObjectBuilder::new().schema_type(Type::String)).item(symbols);
        Schema::AnyOf(either.description(Some(description)).build()).into()
    }
}

impl ToSchema for WordJson {
    fn name() -> std::borrow::Cow<'static, str> {
        "Word".into()
    }
}
