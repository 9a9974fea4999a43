//! Names inside labels. A character that would mean something there is written as an entity,
//! which Graphviz draws as the character.

use super::scanner::{Form, Text};

/// A transducer's transition without outputs, and its output that is the empty string.
pub const NO_OUTPUT: &str = "ε";
pub const EMPTY_OUTPUT: &str = "''";

/// `reserved` holds the characters that mean something where the name will stand.
pub fn escaped(name: &str, reserved: &str) -> String {
    let mut text = String::new();
    for (place, character) in name.char_indices() {
        let (before, rest) = name.split_at(place);
        let is_at_an_end = before.is_empty() || rest.len() == character.len_utf8();
        let is_special = match character {
            // Graphviz decodes entities before backslashes.
            '\\' => {
                text.push('\\');
                false
            }
            '&' => {
                rest[1..].starts_with(|next: char| next == '#' || next.is_ascii_alphanumeric())
                    && rest.contains(';')
            }
            // AALpy looks for arrows, and strips braces from the ends of a label.
            '>' if before.ends_with('-') => true,
            '{' if before.is_empty() => true,
            ' ' => is_at_an_end,
            _ => character == '"' || character.is_control() || character.is_whitespace(),
        };
        if is_special || reserved.contains(character) {
            text += &format!("&#{};", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

/// A name without the blanks around it, and with its entities decoded.
pub fn name(text: &str) -> String {
    let (mut name, mut rest) = (String::new(), text.trim());
    while let Some((before, after)) = rest.split_once('&') {
        let short = &after[..after.floor_char_boundary(12)];
        let entity =
            short.split_once(';').and_then(|(code, _)| Some((decoded(code)?, code.len() + 1)));
        let (character, length) = entity.unwrap_or(('&', 0));
        name += before;
        name.push(character);
        rest = &after[length..];
    }
    name + rest
}

fn decoded(code: &str) -> Option<char> {
    let named =
        [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("epsilon", 'ε')];
    match code.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        }),
        None => named.into_iter().find(|&(name, _)| name == code).map(|(_, character)| character),
    }
}

/// The lines of a plain label, or the lines and cells of an HTML one. Entities are still in them.
pub fn parts(label: &Text) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut characters = label.text.chars().peekable();
    while let Some(character) = characters.next() {
        let part = parts.last_mut().expect("there is always one");
        match (label.form, character) {
            (Form::Html, '<') => {
                let tag: String = characters.by_ref().take_while(|&c| c != '>').collect();
                let tag = tag.split(['/', ' ']).next().unwrap_or_default().to_ascii_lowercase();
                if tag == "td" && parts.len() == 1 && parts[0].trim().is_empty() {
                    parts[0].clear();
                } else if tag == "br" || tag == "td" {
                    parts.push(String::new());
                }
            }
            (Form::Html, _) => part.push(character),
            (_, '\\') if characters.next_if_eq(&'\\').is_some() => part.push('\\'),
            (_, '\\') if characters.next_if(|next| "nlr".contains(*next)).is_some() => {
                parts.push(String::new())
            }
            (_, '\n' | '\r') => parts.push(String::new()),
            _ => part.push(character),
        }
    }
    if label.form != Form::Html && parts.len() > 1 {
        parts.retain(|part| !part.trim().is_empty());
    }
    parts
}

/// The items of a list such as `a, f(b, c)`, or else the whole text.
pub fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let items = text.split(|character| {
        depth += i64::from("([{".contains(character)) - i64::from(")]}".contains(character));
        character == ',' && depth == 0
    });
    let items: Vec<&str> = items.collect();
    if items.iter().any(|item| item.trim().is_empty()) { vec![text] } else { items }
}
