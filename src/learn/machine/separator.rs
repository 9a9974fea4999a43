//! Chooses what to ask after a transition, so that its target is known for the least cost.
//!
//! A word's cost is its length, plus the price of the queries that are expected to remain. The
//! tree says how each candidate responds to it, or that this is unknown.

use super::hunch::{Favourite, SHARES};
use super::tree::{Node, Tree};
use crate::automata::{Input, MachineKind};

/// Among more candidates than this, a sample stands for the rest.
const SAMPLE: usize = 24;

/// The most pairs of a candidate and a known word that are weighed for one move.
const TRIALS: usize = 192;

/// How many first moves are played to the end.
const OPENINGS: usize = 3;

/// What following the habit saves later, as a factor on the cost now.
const HABIT_DISCOUNT: f32 = 0.8;

/// The queries that it takes to halve the rivals, beyond the one that any rival calls for.
const QUERIES_PER_HALVING: f32 = 0.5;

#[derive(Clone, Copy)]
struct Runner {
    base: Node,
    at: Node,
    chance: f32,
    /// How many candidates it stands for.
    count: f32,
}

/// Candidates that the word so far does not tell apart.
#[derive(Clone, Copy, Default)]
struct Group {
    runners: usize,
    chance: f32,
    count: f32,
    /// The candidates whose response is unknown, and which are therefore never ruled out.
    unknown: f32,
}

impl Group {
    /// Roughly how many more queries it takes to leave one of these.
    fn remaining(&self) -> f32 {
        let rivals = self.unknown + self.count - 1.0;
        if rivals < 0.5 { 0.0 } else { 1.0 + QUERIES_PER_HALVING * rivals.log2() }
    }
}

#[derive(Clone, Default)]
struct Plan {
    word: Vec<Input>,
    /// Each with the queries that remain for it.
    groups: Vec<(Group, f32)>,
    /// Group by group, likeliest first.
    runners: Vec<Runner>,
    /// The queries expected for the candidates that have left the groups, and for all.
    settled: f32,
    expected: f32,
    has_split: bool,
}

/// The long words that tell two nodes apart, which take long to find.
pub type Witnesses = foldhash::HashMap<(Node, Node), Vec<Input>>;

const LONG_WITNESS: usize = 8;

pub struct Planner<'a> {
    tree: &'a Tree,
    /// Of a further query, in inputs.
    price: f32,
    /// The input that most separators have started with. The more of them do, the more is known
    /// about what follows it in each state, and the more one query can tell.
    habit: Input,
    /// Room for one group: its parts by what they show, and each runner's part.
    parts: Vec<(u64, Group)>,
    moved: Vec<(usize, Runner)>,
    /// Plans that are done with, kept for their memory.
    spare: Vec<Plan>,
    witnesses: &'a mut Witnesses,
}

impl<'a> Planner<'a> {
    pub fn new(tree: &'a Tree, habit: Input, witnesses: &'a mut Witnesses) -> Self {
        Self {
            tree,
            witnesses,
            price: 0.0,
            spare: Vec::new(),
            habit,
            parts: Vec::new(),
            moved: Vec::new(),
        }
    }

    /// For two or more candidates. The word tells at least two of them apart.
    pub fn separator(
        &mut self,
        states: &[Node],
        candidates: &[u32],
        favourites: &[Favourite],
        price: f32,
    ) -> Vec<Input> {
        self.price = price;
        let runner = |state: u32, chance, count| Runner {
            base: states[state as usize],
            at: states[state as usize],
            chance,
            count,
        };
        let favoured =
            favourites.iter().map(|&(state, shares)| (state, f32::from(shares) / SHARES));
        let each = (1.0 - favoured.clone().map(|(_, chance)| chance).sum::<f32>())
            / candidates.len() as f32;
        let stride = candidates.len().div_ceil(SAMPLE);
        let others = candidates
            .iter()
            .step_by(stride)
            .filter(|&&state| favourites.iter().all(|f| f.0 != state));
        let runners: Vec<Runner> = (favoured
            .map(|(state, chance)| runner(state, each + chance, 1.0)))
        .chain(others.map(|&state| runner(state, each * stride as f32, stride as f32)))
        .collect();
        let groups = vec![(Group { runners: runners.len(), ..Group::default() }, 0.0)];
        // A Moore machine shows the target's own output for nothing.
        let start = self.advanced(&Plan { groups, runners, ..Plan::default() }, &[]);

        let mut best: Option<(f32, Vec<Input>)> = None;
        // Without a favourite one opening is much like another.
        let mut openings = self.moves(&start, if favourites.is_empty() { 1 } else { OPENINGS });
        if self.tree.kind.answers_prefixes()
            && openings.iter().all(|plan| plan.word != [self.habit])
        {
            openings
                .extend(Some(self.advanced(&start, &[self.habit])).filter(|plan| plan.has_split));
        }
        for mut plan in openings {
            loop {
                if best.as_ref().is_none_or(|best| self.cost(&plan) < best.0) {
                    best = Some((self.cost(&plan), plan.word.clone()));
                }
                let least = (plan.word.len() + 1) as f32 + self.price * plan.settled;
                let may_pay = self.tree.kind.answers_prefixes()
                    && best.as_ref().is_some_and(|best| least < best.0);
                let Some(longer) = may_pay.then(|| self.moves(&plan, 1).pop()).flatten() else {
                    break;
                };
                self.spare.push(std::mem::replace(&mut plan, longer));
            }
            self.spare.push(plan);
        }
        self.spare.push(start);
        best.map_or_else(Vec::new, |(_, word)| word)
    }

    fn cost(&self, plan: &Plan) -> f32 {
        let cost = plan.word.len() as f32 + self.price * plan.expected;
        if plan.word.first() == Some(&self.habit) { cost * HABIT_DISCOUNT } else { cost }
    }

    /// The best few extensions of a plan that tell some candidates apart, best first.
    fn moves(&mut self, plan: &Plan, count: usize) -> Vec<Plan> {
        let mut rest = &plan.runners[..];
        let groups =
            plan.groups.iter().map(|(group, _)| (group.chance, rest.split_off(..group.runners)));
        let Some((_, Some([leader, rivals @ ..]))) = groups.max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return Vec::new();
        };
        let mut witnesses: Vec<Vec<Input>> =
            rivals.iter().take(2).flat_map(|rival| self.witness(leader, rival)).collect();

        witnesses.dedup();
        let mut plans: Vec<Plan> = witnesses.iter().map(|word| self.advanced(plan, word)).collect();
        if plan.runners.len() > 2 && !plans.iter().any(|longer| self.is_good_enough(plan, longer)) {
            let (mut trial, mut word, mut costs) = (
                self.spare.pop().unwrap_or_default(),
                Vec::with_capacity(16),
                Vec::with_capacity(32),
            );
            for end in self.known_ends(leader.at, TRIALS / plan.runners.len()) {
                word.clear();
                word.extend(self.tree.ascent(leader.at, end).map(|node| self.tree.input(node)));
                word.reverse();
                self.step(plan, &word, &mut trial, false);
                if trial.has_split && !witnesses.contains(&word) {
                    costs.push((self.cost(&trial), end));
                    if self.is_good_enough(plan, &trial) {
                        break;
                    }
                }
            }
            self.spare.push(trial);
            costs.sort_by(|a, b| a.0.total_cmp(&b.0));
            for &(_, end) in costs.iter().take(count) {
                plans.push(self.advanced(plan, &self.tree.path(leader.at, end)));
            }
        }

        plans.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
        self.spare.extend(plans.drain(count.min(plans.len())..));
        plans
    }

    fn witness(&mut self, first: &Runner, second: &Runner) -> Option<Vec<Input>> {
        let nodes = (first.at, second.at);
        self.witnesses.get(&nodes).cloned().or_else(|| {
            let word = self.tree.witness((first.base, second.base), nodes)?;
            self.witnesses.extend((word.len() >= LONG_WITNESS).then(|| (nodes, word.clone())));
            Some(word)
        })
    }

    /// Whether no other move can do much better. A DFA's answer halves the candidates at best.
    fn is_good_enough(&self, plan: &Plan, longer: &Plan) -> bool {
        let best = match self.tree.kind {
            MachineKind::Dfa => plan.expected - 0.9 * QUERIES_PER_HALVING,
            _ => 0.0,
        };
        longer.word.len() == plan.word.len() + 1 && longer.expected <= best.max(plan.settled)
    }

    /// The children of a node or, where only a word's end is seen, the nearest labels below it.
    fn known_ends(&self, node: Node, most: usize) -> Vec<Node> {
        let (tree, mut place) = (self.tree, 0);
        let mut queue = Vec::with_capacity(most);
        queue.extend(tree.children(node).take(most));
        while !tree.kind.answers_prefixes() && place < queue.len() && queue.len() < most {
            queue.extend(tree.children(queue[place]).take(most - queue.len()));
            place += 1;
        }
        queue.retain(|&end| tree.label(end).is_some());
        queue
    }

    fn advanced(&mut self, plan: &Plan, word: &[Input]) -> Plan {
        let seen = if self.tree.kind.answers_prefixes() { word.len().min(1) } else { word.len() };
        let [mut now, mut next] = [(); 2].map(|()| self.spare.pop().unwrap_or_default());
        self.step(plan, &word[..seen], &mut now, true);
        for input in word[seen..].chunks(1) {
            self.step(&now, input, &mut next, true);
            std::mem::swap(&mut now, &mut next);
        }
        self.spare.push(next);
        now
    }

    /// Splits the groups by what is seen at the end of `word`. Unless `is_kept`, only the cost
    /// of the result counts.
    fn step(&mut self, plan: &Plan, word: &[Input], next: &mut Plan, is_kept: bool) {
        let Self { tree, parts, moved, .. } = self;
        next.word.clone_from(&plan.word);
        next.word.extend_from_slice(word);
        next.groups.clear();
        next.runners.clear();
        (next.settled, next.expected, next.has_split) = (plan.settled, 0.0, false);
        let mut runners = plan.runners.iter();
        for &(group, remaining) in &plan.groups {
            let mut unknown = group.unknown;
            parts.clear();
            moved.clear();
            for runner in runners.by_ref().take(group.runners) {
                let seen = tree
                    .follow(runner.at, word)
                    .and_then(|at| Some((at, tree.sight(runner.base, at)?)));
                let Some((at, sight)) = seen else {
                    unknown += runner.count;
                    next.settled += runner.chance * remaining;
                    continue;
                };
                let place = parts.iter().position(|part| part.0 == sight).unwrap_or_else(|| {
                    parts.push((sight, Group::default()));
                    parts.len() - 1
                });
                let part = &mut parts[place].1;
                part.runners += 1;
                part.chance += runner.chance;
                part.count += runner.count;
                moved.extend(is_kept.then_some((place, Runner { at, ..*runner })));
            }
            next.has_split |= parts.len() > 1;
            for (place, &(_, part)) in parts.iter().enumerate() {
                let part = Group { unknown, ..part };
                let remaining = part.remaining();
                if part.runners == 1 {
                    next.settled += part.chance * remaining;
                } else {
                    next.expected += part.chance * remaining;
                    next.groups.push((part, remaining));
                    next.runners.extend(
                        moved.iter().filter(|runner| runner.0 == place).map(|runner| runner.1),
                    );
                }
            }
        }
        next.expected += next.settled;
    }
}
