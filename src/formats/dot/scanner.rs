//! The tokens of the DOT language.

use std::fmt;
use std::rc::Rc;

use super::fault;
use crate::formats::{Invalid, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bare,
    /// Backslashes are still in it, apart from those before a quote or a line end.
    Quoted,
    Html,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub form: Form,
    pub text: Rc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Id(Text),
    Mark(&'static str),
    End,
}

impl Token {
    pub fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self, Self::Id(Text { form: Form::Bare, text }) if text.eq_ignore_ascii_case(keyword))
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "{:?}", excerpt(&id.text)),
            Self::Mark(mark) => write!(f, "`{mark}`"),
            Self::End => f.write_str("the end of the text"),
        }
    }
}

pub struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    /// Where the last token starts.
    pub token_line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_start_matches('\u{FEFF}'), line: 1, token_line: 1 }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        let mut last = 0;
        for byte in taken.bytes() {
            self.line += usize::from(byte == b'\r' || (byte == b'\n' && last != b'\r'));
            last = byte;
        }
        taken
    }

    fn skip_blanks(&mut self) -> Result<(), Invalid> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.take(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let end = comment
                    .find("*/")
                    .ok_or_else(|| fault(self.line, "this comment never ends"))?;
                self.take(end + 4);
            } else {
                return Ok(());
            }
        }
    }

    pub fn next(&mut self) -> Result<Token, Invalid> {
        self.skip_blanks()?;
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        self.token_line = self.line;
        let marks = ["->", "--", "{", "}", "[", "]", "=", ";", ",", ":"];
        if let Some(mark) = marks.into_iter().find(|&mark| self.rest.starts_with(mark)) {
            self.take(mark.len());
            return Ok(Token::Mark(mark));
        }
        let is_bare = |c: char| {
            c.is_ascii_alphanumeric() || "_.".contains(c) || !(c.is_ascii() || c.is_whitespace())
        };
        let is_negative_number =
            first == '-' && self.rest[1..].starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let (form, text) = match first {
            '"' => (Form::Quoted, self.quoted()?.into()),
            '<' => (Form::Html, self.html()?.into()),
            _ if is_bare(first) || is_negative_number => {
                let after = self.rest[first.len_utf8()..].trim_start_matches(is_bare);
                (Form::Bare, self.take(self.rest.len() - after.len()).into())
            }
            _ => {
                return Err(fault(
                    self.line,
                    format_args!("{first:?} is allowed only between quotes"),
                ));
            }
        };
        Ok(Token::Id(Text { form, text }))
    }

    /// One string, or several joined by `+`.
    fn quoted(&mut self) -> Result<String, Invalid> {
        let mut text = String::new();
        loop {
            let mut characters = self.rest.char_indices().skip(1).peekable();
            let end = loop {
                let Some((place, character)) = characters.next() else {
                    return Err(fault(self.line, "the quote that opens here never closes"));
                };
                let mut follows =
                    |wanted| characters.next_if(|&(_, next)| next == wanted).is_some();
                match character {
                    '"' => break place,
                    '\\' if follows('"') => text.push('"'),
                    '\\' if follows('\\') => text.push_str("\\\\"),
                    '\\' if follows('\r') | follows('\n') => {}
                    _ => text.push(character),
                }
            };
            self.take(end + 1);
            self.skip_blanks()?;
            let more = self.rest.strip_prefix('+').map(str::trim_start);
            let Some(more) = more.filter(|more| more.starts_with('"')) else { return Ok(text) };
            self.take(self.rest.len() - more.len());
        }
    }

    fn html(&mut self) -> Result<&'a str, Invalid> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| fault(self.line, "the `<` that opens here has no `>`"))?;
        Ok(&self.take(end + 1)[1..end])
    }
}
