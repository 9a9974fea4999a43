//! The tokens of an expression, and errors that point at them.

use std::fmt::Display;

use super::MAX_DEPTH;
use crate::automata::Budget;
use crate::formats::{Invalid, Notation};

pub type Parsed<T> = Result<T, Invalid>;

/// A recursive-descent parser that builds the automaton as it goes.
pub struct Parser<'a, S> {
    pub semiring: S,
    pub budget: Budget,
    text: &'a str,
    /// Always at the start of a token, or at the end.
    pub at: usize,
    depth: usize,
}

impl<'a, S: Notation> Parser<'a, S> {
    pub fn new(semiring: S, text: &'a str, budget: Budget) -> Self {
        let mut parser = Self { semiring, budget, text, at: 0, depth: 0 };
        parser.advance(0);
        parser
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Takes `bytes`, and the blanks after them.
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (token, after) = self.rest().split_at(bytes);
        self.at = self.text.len() - after.trim_start().len();
        token
    }

    /// Whether the last token ended in this character.
    pub fn follows(&self, character: char) -> bool {
        self.text[..self.at].trim_end().ends_with(character)
    }

    pub fn take(&mut self, token: &str) -> bool {
        self.rest().starts_with(token) && {
            self.advance(token.len());
            true
        }
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    pub fn expected(&self, what: impl Display) -> Invalid {
        let found =
            self.rest().chars().next().map_or("the end".into(), |found| format!("{found:?}"));
        self.error(self.at, format_args!("expected {what}, but found {found}"))
    }

    pub fn error(&self, at: usize, cause: impl Display) -> Invalid {
        let before = &self.text[..at];
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Invalid::new(match self.text.trim_end().contains('\n') {
            true => format!("line {}, column {column}: {cause}", before.matches('\n').count() + 1),
            false => format!("column {column}: {cause}"),
        })
    }

    /// Runs `work`, and blames the token at `at` for its error.
    pub fn blaming<T, E: Display>(
        &mut self,
        at: usize,
        work: impl FnOnce(&S, &mut Budget) -> Result<T, E>,
    ) -> Parsed<T> {
        work(&self.semiring, &mut self.budget).map_err(|error| self.error(at, error))
    }

    /// Parses what stands between an opening bracket, which is already taken, and `close`.
    pub fn enclosed<T>(
        &mut self,
        close: &str,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(
                self.error(self.at, format_args!("brackets are nested more than {MAX_DEPTH} deep"))
            );
        }
        self.depth += 1;
        let result = inside(self)?;
        self.depth -= 1;
        self.expect(close).map(|()| result)
    }

    /// A whole number, with a sign or without.
    pub fn integer<T: std::str::FromStr>(&mut self, what: &str) -> Parsed<T> {
        let number = self.numeral().parse().map_err(|_| self.expected(what))?;
        self.advance(self.numeral().len());
        Ok(number)
    }

    /// The sign and the digits that come next.
    pub fn numeral(&self) -> &str {
        let sign = usize::from(self.rest().starts_with('-'));
        &self.rest()[..sign + digits(&self.rest()[sign..])]
    }

    /// A weight, if one comes next. It may have a sign, and be a fraction, only as allowed.
    pub fn weight(&mut self, signed: bool, fraction: bool) -> Parsed<Option<S::Weight>> {
        let (at, rest) = (self.at, self.rest());
        let mut length = usize::from(signed && rest.starts_with('-'));
        if let Some(name) =
            ["true", "false", "inf", "∞"].into_iter().find(|name| rest.starts_with(name))
        {
            length = name.len();
        } else if digits(&rest[length..]) == 0 {
            return Ok(None);
        } else {
            length += digits(&rest[length..]);
            let marks =
                [".", "e", "E", "e-", "E-", "e+", "E+"].into_iter().chain(fraction.then_some("/"));
            for mark in marks {
                let following = rest[length..].strip_prefix(mark).map_or(0, digits);
                length += if following > 0 { mark.len() + following } else { 0 };
            }
        }
        let token = self.advance(length);
        self.blaming(at, |semiring, _| semiring.parse(token)).map(Some)
    }

    /// A string in double quotes with JSON's escapes, or one character in single quotes.
    pub fn quoted(&mut self) -> Parsed<Option<String>> {
        let mut characters = self.rest().chars();
        match (characters.next(), characters.next(), characters.next()) {
            (Some('\''), Some(character), Some('\'')) => {
                self.advance(character.len_utf8() + 2);
                Ok(Some(character.into()))
            }
            (Some('"'), ..) => {
                let mut strings = serde_json::Deserializer::from_str(self.rest()).into_iter();
                let Some(Ok(text)) = strings.next() else {
                    return Err(self.error(self.at, "this string has no end, or a bad escape"));
                };
                self.advance(strings.byte_offset());
                Ok(Some(text))
            }
            (Some('\''), ..) => Err(self
                .error(self.at, "single quotes hold one character; escapes go in double quotes")),
            _ => Ok(None),
        }
    }
}

pub fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
