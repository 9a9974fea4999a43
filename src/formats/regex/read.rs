//! Reads a regex with `regex-syntax`, and gives it the meaning that most engines share.

use regex_syntax::ast::{self, Ast, ClassSet, ClassSetItem};
use regex_syntax::hir::{Class, Hir, HirKind, Look, translate::Translator};

use crate::automata::{CharSet, Regex};
use crate::formats::{Invalid, excerpt};

const MAX_BYTES: usize = 1 << 18;

/// Each Unicode class takes some kilobytes.
const MAX_UNICODE_CLASSES: usize = 1000;

/// What `regex-syntax` refuses without saying what it is.
const FOREIGN: [(&str, &str); 7] = [
    ("(?P=", "backreferences"),
    (r"\k", "backreferences"),
    (r"\g", "backreferences and subroutine calls"),
    ("(?>", "atomic groups"),
    ("(?(", "conditionals"),
    ("(?R)", "recursive patterns"),
    ("(?#", "comments"),
];

/// `\d`, `\w` and `\s` are ASCII unless the pattern starts with `(?u)`, and `.` is any character
/// but a line feed. `^` and `$` may stand at the ends, where they change nothing.
pub fn read(pattern: &str) -> Result<Regex, Invalid> {
    let is_unicode = has_flag(pattern, 'u');

    let classes = if is_unicode {
        pattern.matches('\\').count()
    } else {
        pattern.matches(r"\p").chain(pattern.matches(r"\P")).count()
    };
    if pattern.len() > MAX_BYTES || classes > MAX_UNICODE_CLASSES {
        return Err(Invalid::new(format!(
            "it is past the limit of {MAX_BYTES} bytes and {MAX_UNICODE_CLASSES} Unicode classes"
        )));
    }
    let pattern = &with_common_escapes(pattern);

    let fault = |offset: usize, cause: String| {
        let place = pattern[..offset].chars().count() + 1;
        Invalid::new(format!(
            "at character {place} ({}): {cause}",
            excerpt(&pattern[offset..][..pattern[offset..].floor_char_boundary(12)])
        ))
    };
    let mut tree =
        ast::parse::ParserBuilder::new().empty_min_range(true).build().parse(pattern).map_err(
            |error| {
                let offset = error.span().start.offset;
                let is_here = |start: &str| {
                    (offset.saturating_sub(2)..=offset)
                        .find(|&at| pattern.get(at..).is_some_and(|rest| rest.starts_with(start)))
                };
                match FOREIGN.iter().find_map(|(start, name)| Some((is_here(start)?, name))) {
                    Some((offset, name)) => fault(offset, format!("{name} are not supported")),
                    None => fault(offset, error.kind().to_string()),
                }
            },
        )?;
    adapt(&mut tree, &Source { pattern, is_unicode, is_verbose: has_flag(pattern, 'x') })
        .map_err(|(span, cause)| fault(span.start.offset, cause.into()))?;
    let meaning = Translator::new().translate(pattern, &tree);
    convert(
        &meaning.map_err(|error| fault(error.span().start.offset, error.kind().to_string()))?,
        [true; 2],
    )
}

/// `\<` and `\>` are word borders to Rust alone, and `\Z` is Python's end of the string.
fn with_common_escapes(pattern: &str) -> String {
    let (mut text, mut characters) = (String::new(), pattern.chars());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some('Z') => text.push_str(r"\z"),
            Some(plain) if matches!(plain, '<' | '>') || !plain.is_ascii() => text.push(plain),
            escaped => text.extend([character].into_iter().chain(escaped)),
        }
    }
    text
}

/// Among the flags at the start.
fn has_flag(pattern: &str, flag: char) -> bool {
    pattern.strip_prefix("(?").is_some_and(|rest| {
        rest.chars().take_while(char::is_ascii_lowercase).any(|other| other == flag)
    })
}

struct Source<'a> {
    pattern: &'a str,
    is_unicode: bool,
    is_verbose: bool,
}

type Refusal = (ast::Span, &'static str);

/// Replaces or refuses what only Rust reads its way.
fn adapt(tree: &mut Ast, source: &Source) -> Result<(), Refusal> {
    let is_unicode = source.is_unicode;
    let has_blank = |span: &ast::Span| {
        source.pattern[span.start.offset..span.end.offset].contains(char::is_whitespace)
    };
    match tree {
        Ast::ClassBracketed(class) if source.is_verbose && has_blank(&class.span) => {
            return Err((
                class.span,
                r"with (?x), engines differ on a blank in a class; write \x20",
            ));
        }
        Ast::Repetition(repeat) if has_blank(&repeat.op.span) && !source.is_verbose => {
            return Err((repeat.op.span, "engines differ on a blank in a count; leave it out"));
        }
        Ast::ClassPerl(class) if !is_unicode => {
            let kind = ClassSet::Item(ascii(class));
            *tree = Ast::class_bracketed(ast::ClassBracketed {
                span: class.span,
                negated: false,
                kind,
            });
        }
        Ast::ClassBracketed(class) => adapt_class(&mut class.kind, is_unicode)?,

        Ast::Repetition(repeat) if matches!(*repeat.ast, Ast::Repetition(_)) => {
            return Err((repeat.op.span, "possessive and doubled quantifiers are not supported"));
        }
        Ast::Repetition(repeat) => adapt(&mut repeat.ast, source)?,
        Ast::Group(group) => adapt(&mut group.ast, source)?,
        Ast::Alternation(choice) => {
            choice.asts.iter_mut().try_for_each(|part| adapt(part, source))?
        }
        Ast::Concat(sequence) => {
            sequence.asts.iter_mut().try_for_each(|part| adapt(part, source))?
        }
        _ => {}
    }
    Ok(())
}

fn adapt_class(set: &mut ClassSet, is_unicode: bool) -> Result<(), Refusal> {
    let items = match set {
        ClassSet::BinaryOp(operation) => {
            return Err((
                operation.span,
                "engines differ on &&, -- and ~~ in a class; escape them",
            ));
        }
        ClassSet::Item(ClassSetItem::Union(union)) => &mut union.items[..],
        ClassSet::Item(item) => std::slice::from_mut(item),
    };
    for item in items {
        match item {
            ClassSetItem::Perl(class) if !is_unicode => *item = ascii(class),
            ClassSetItem::Bracketed(class) => {
                return Err((class.span, "engines differ on [ in a class; escape it"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn ascii(class: &ast::ClassPerl) -> ClassSetItem {
    let kind = match class.kind {
        ast::ClassPerlKind::Digit => ast::ClassAsciiKind::Digit,
        ast::ClassPerlKind::Space => ast::ClassAsciiKind::Space,
        ast::ClassPerlKind::Word => ast::ClassAsciiKind::Word,
    };
    ClassSetItem::Ascii(ast::ClassAscii { span: class.span, kind, negated: class.negated })
}

/// `at_ends` says whether nothing can come before it, and nothing after.
fn convert(meaning: &Hir, at_ends: [bool; 2]) -> Result<Regex, Invalid> {
    Ok(match meaning.kind() {
        HirKind::Empty => Regex::empty(),
        HirKind::Literal(bytes) => Regex::literal(String::from_utf8_lossy(&bytes.0).chars()),
        HirKind::Class(Class::Unicode(class)) => {
            Regex::Set(CharSet::from_ranges(class.iter().map(|range| (range.start(), range.end()))))
        }
        HirKind::Class(Class::Bytes(class)) => Regex::Set(CharSet::from_ranges(
            class.iter().map(|range| (range.start().into(), range.end().into())),
        )),
        HirKind::Look(Look::Start | Look::StartLF | Look::StartCRLF) if at_ends[0] => {
            Regex::empty()
        }
        HirKind::Look(Look::End | Look::EndLF | Look::EndCRLF) if at_ends[1] => Regex::empty(),
        HirKind::Look(look) => {
            let is_word = regex_syntax::hir::LookSet::singleton(*look).contains_word();
            let name = if is_word {
                r"word boundaries (\b, \B)"
            } else {
                "anchors (^, $) inside the pattern"
            };
            return Err(Invalid::new(format!("{name} are not supported")));
        }
        HirKind::Capture(group) => convert(&group.sub, at_ends)?,
        HirKind::Repetition(repeat) => {
            convert(&repeat.sub, at_ends.map(|is_end| is_end && repeat.max == Some(1)))?
                .repeat((repeat.min, repeat.max))
        }
        HirKind::Concat(items) => {
            let item = |(place, item)| {
                convert(item, [at_ends[0] && place == 0, at_ends[1] && place + 1 == items.len()])
            };
            Regex::sequence(items.iter().enumerate().map(item).collect::<Result<Vec<_>, _>>()?)
        }
        HirKind::Alternation(options) => Regex::Choice(
            options.iter().map(|option| convert(option, at_ends)).collect::<Result<_, _>>()?,
        ),
    })
}
