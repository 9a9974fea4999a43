//! Describes a sample as a field, or by its parts: in a row, optional, repeated, or as a choice.

use std::rc::Rc;

use foldhash::HashMap;

use super::candidate::{Candidate, Mask, Sample, Shortlist};
use super::classes::{PUNCTUATION, shape};
use super::cuts::{Cut, cuts, landmarks, separators};
use super::fields::{self, allows, counts_for};
use crate::automata::Regex;

/// What a structure costs, in bits.
const OPTIONAL: f32 = 7.0;
const GROUP: f32 = 6.0;
const CHOICE: f32 = 20.0;
const CUT: f32 = 5.0;

/// Past the first of these numbers of samples only the most natural cut is tried, and past the
/// second none. Nor is any past this depth.
const THOROUGH_SAMPLES: usize = 2500;
const MOST_SAMPLES: usize = 4000;
const MOST_DEPTH: usize = 48;

/// What strings of one kind have in common.
type Feature = fn(&[char]) -> Vec<usize>;

#[derive(Default)]
pub struct Search<'a> {
    known: HashMap<Sample<'a>, Rc<[Candidate]>>,
    depth: usize,
    /// Whether the sample comes from a cut after a fixed number of characters.
    is_counted: bool,
}

impl<'a> Search<'a> {
    /// Shortest first.
    pub fn describe(&mut self, sample: &Sample<'a>) -> Rc<[Candidate]> {
        if let Some(known) = self.known.get(sample) {
            return Rc::clone(known);
        }
        let (mut list, is_counted) = (Shortlist::default(), self.is_counted);
        self.depth += 1;
        if sample.valid.iter().all(|piece| piece.is_empty()) {
            list.offer(0.0, sample.rejected(<[char]>::is_empty), false, Regex::empty);
        } else if sample.valid[0].is_empty() {
            self.optional(sample, &mut list);
        } else {
            fields::offer(sample, &mut list);
            if self.depth < MOST_DEPTH && self.known.len() < MOST_SAMPLES {
                self.in_a_row(sample, is_counted, &mut list);
                if landmarks(sample).is_empty() {
                    self.repeated(sample, &mut list);
                }
                self.either(sample, &mut list);
            }
        }
        (self.depth, self.is_counted) = (self.depth - 1, is_counted);
        Rc::clone(self.known.entry(sample.clone()).or_insert(list.finish().into()))
    }

    fn optional(&mut self, sample: &Sample<'a>, list: &mut Shortlist) {
        let present = sample.map(|piece| Some(piece).filter(|piece| !piece.is_empty()));
        let is_group = present.valid.iter().any(|piece| shape(piece).len() > 1);
        let bits = OPTIONAL + if is_group { GROUP } else { 0.0 } + sample.valid.len() as f32;
        for inner in self.describe(&present).iter() {
            list.offer(bits + inner.bits, inner.rejects, inner.is_a_list, || {
                inner.regex.clone().repeat((0, Some(1)))
            });
        }
    }

    fn in_a_row(&mut self, sample: &Sample<'a>, is_counted: bool, list: &mut Shortlist) {
        for (place, (cut, bits)) in cuts(sample, !is_counted).into_iter().enumerate() {
            if place > 0 && self.known.len() > THOROUGH_SAMPLES {
                break;
            }
            self.is_counted = is_counted || matches!(cut, Cut::FromStart(1) | Cut::FromEnd(1));
            let left = self.describe(&sample.map(|piece| [&piece[..cut.place(piece)]]));
            let right = self.describe(&sample.map(|piece| [&piece[cut.place(piece)..]]));
            combine(
                list,
                CUT + bits,
                [&left, &right],
                |a, b| a | b,
                |a, b| Regex::Sequence([a, b].into()),
            );
        }
        self.is_counted = is_counted;
    }

    /// Fields that all look alike, with a separator between, before or after them.
    fn repeated(&mut self, sample: &Sample<'a>, list: &mut Shortlist) {
        for separator in separators(sample) {
            let is_always = |end: fn(&[char]) -> Option<&char>| {
                sample.valid.iter().all(|piece| end(piece) == Some(&separator))
            };
            let leads = is_always(<[char]>::first);
            let trails = !leads && is_always(<[char]>::last);
            let inside = |piece: &'a [char]| match (leads, trails) {
                (true, _) => piece.strip_prefix(&[separator]),
                (_, true) => piece.strip_suffix(&[separator]),
                _ => Some(piece),
            };
            let parts = |piece| {
                inside(piece)
                    .into_iter()
                    .flat_map(move |inside| inside.split(move |&c| c == separator))
            };
            let count = |piece| parts(piece).count().saturating_sub(usize::from(!leads && !trails));
            let (pooled, counts) =
                (sample.map(parts), Vec::from_iter(sample.valid.iter().map(|&piece| count(piece))));
            // Two fields only look like a list.

            let is_short = sample.valid.iter().all(|&piece| count(piece) < 2);
            if is_short || pooled.valid[0].is_empty() {
                continue;
            }

            for field in self.describe(&pooled).iter() {
                for (bounds, bits) in counts_for(&counts) {
                    let rejects = field.rejects
                        | sample.rejected(|piece| {
                            inside(piece).is_some() && allows(bounds, count(piece))
                        });
                    list.offer(
                        GROUP + PUNCTUATION + bits + field.bits,
                        rejects,
                        field.is_a_list,
                        || {
                            let mut group = [Regex::literal([separator]), field.regex.clone()];
                            group.rotate_left(trails.into());
                            let first = (!leads && !trails).then(|| field.regex.clone());
                            let rest = match bounds {
                                (2, Some(2)) => Regex::sequence([group.clone(), group].concat()),
                                _ => Regex::sequence(group).repeat(bounds),
                            };
                            Regex::sequence(first.into_iter().chain([rest]))
                        },
                    );
                }
            }
        }
    }

    /// The strings that are like the commonest, and the others.
    fn either(&mut self, sample: &Sample<'a>, list: &mut Shortlist) {
        let marks = |piece: &[char]| {
            shape(piece).into_iter().filter(|c| !c.is_alphanumeric()).map(|c| c as usize).collect()
        };
        let families = |piece: &[char]| shape(piece).into_iter().map(|c| c as usize).collect();
        let features: [Feature; 3] = [marks, families, |piece| vec![piece.len()]];
        for (feature, is_by_length) in features.into_iter().zip([false, false, true]) {
            let mut kinds: Vec<Vec<usize>> =
                sample.valid.iter().map(|piece| feature(piece)).collect();
            kinds.sort();
            let kinds: Vec<&[Vec<usize>]> = kinds.chunk_by(PartialEq::eq).collect();
            let (2..=4, Some(commonest)) =
                (kinds.len(), kinds.iter().max_by_key(|kind| kind.len()))
            else {
                continue;
            };
            if self.known.len() > THOROUGH_SAMPLES {
                break;
            }
            let [like, unlike] = [true, false].map(|wanted| {
                let valid = sample
                    .valid
                    .iter()
                    .copied()
                    .filter(|piece| (feature(piece) == commonest[0]) == wanted);
                let candidates = self.describe(&Sample::new(valid, sample.invalid.iter().copied()));
                let is_a_run = |candidate: &Candidate| {
                    matches!(candidate.regex, Regex::Set(_) | Regex::Repeat(..))
                };
                Vec::from_iter(
                    candidates
                        .iter()
                        .filter(|&candidate| !is_by_length || is_a_run(candidate))
                        .cloned(),
                )
            });
            if like.is_empty() || unlike.is_empty() {
                continue;
            }
            let bits = CHOICE + sample.valid.len() as f32;
            // Only an invalid string shows that a length between two others is left out on purpose.
            let saved = list.shortest() + CHOICE - (bits + like[0].bits + unlike[0].bits);
            let bits = if is_by_length { bits + saved.max(0.0) } else { bits };
            combine(
                list,
                bits,
                [&like, &unlike],
                |a, b| a & b,
                |a, b| Regex::Choice([a, b].into()),
            );
        }
    }
}

fn combine(
    list: &mut Shortlist,
    bits: f32,
    [firsts, seconds]: [&[Candidate]; 2],
    rejects: fn(Mask, Mask) -> Mask,
    build: fn(Regex, Regex) -> Regex,
) {
    for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
        let is_a_list = a.is_a_list || b.is_a_list;
        list.offer(bits + a.bits + b.bits, rejects(a.rejects, b.rejects), is_a_list, || {
            build(a.regex.clone(), b.regex.clone())
        });
    }
}
