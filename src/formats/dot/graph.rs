//! The statements of the DOT language, reduced to what can matter to a machine.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::fault;
use super::scanner::{Scanner, Text, Token};
use crate::formats::Invalid;

const MAX_NESTING: usize = 64;

#[derive(Clone, Default)]
pub struct Attributes {
    pub label: Option<Text>,
    pub shape: Option<Text>,
    pub color: Option<Text>,
    pub style: Option<Text>,
    pub peripheries: Option<Text>,
    pub dir: Option<Text>,
    pub kind: Option<Text>,
}

pub struct Node {
    /// Where it is first named.
    pub line: usize,
    pub attributes: Attributes,
}

pub struct Edge {
    pub line: usize,
    pub from: usize,
    pub to: usize,
    pub label: Option<Text>,
}

#[derive(Default)]
pub struct Graph {
    pub attributes: Attributes,
    pub nodes: IndexMap<Rc<str>, Node, RandomState>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Default)]
struct Scope {
    depth: usize,
    node: Attributes,
    edge: Attributes,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    token: Token,
    /// Of the last string that ran over a line end, the likely cause of a later fault.
    long_string: Option<usize>,
    graph: Graph,
}

pub fn parse(text: &str) -> Result<Graph, Invalid> {
    let mut parser = Parser {
        scanner: Scanner::new(text),
        token: Token::End,
        long_string: None,
        graph: Graph::default(),
    };
    parser.whole().map_err(|invalid| match parser.long_string {
        Some(line) => Invalid::new(format!("{invalid}. Is a label left open on line {line}?")),
        None => invalid,
    })?;
    Ok(parser.graph)
}

impl Parser<'_> {
    fn advance(&mut self) -> Result<Token, Invalid> {
        let next = self.scanner.next()?;
        if matches!(&next, Token::Id(id) if id.text.contains('\n') && id.text.contains(['[', ']']))
        {
            self.long_string.get_or_insert(self.scanner.token_line);
        }
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn skip(&mut self, mark: &'static str) -> Result<bool, Invalid> {
        self.skip_if(self.token == Token::Mark(mark))
    }

    fn skip_keyword(&mut self, keyword: &str) -> Result<bool, Invalid> {
        self.skip_if(self.token.is_keyword(keyword))
    }

    fn skip_if(&mut self, is_there: bool) -> Result<bool, Invalid> {
        is_there.then(|| self.advance()).transpose().map(|_| is_there)
    }

    fn unexpected(&self, expected: &str) -> Invalid {
        fault(
            self.scanner.token_line,
            format_args!("expected {expected}, but found {}", self.token),
        )
    }

    fn expect(&mut self, mark: &'static str) -> Result<(), Invalid> {
        if self.skip(mark)? { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn id(&mut self, expected: &str) -> Result<Text, Invalid> {
        let Token::Id(id) = self.token.clone() else { return Err(self.unexpected(expected)) };
        self.advance().map(|_| id)
    }

    fn whole(&mut self) -> Result<(), Invalid> {
        self.advance()?;
        self.skip_keyword("strict")?;
        if !self.skip_keyword("digraph")? {
            return Err(self.unexpected("`digraph`"));
        }
        self.block(Scope::default())?;
        self.skip(";")?;
        if self.token == Token::End {
            Ok(())
        } else {
            Err(self.unexpected("nothing after the graph's `}`"))
        }
    }

    /// An optional name, and statements in braces. Returns the nodes that they name.
    fn block(&mut self, mut scope: Scope) -> Result<Vec<usize>, Invalid> {
        if scope.depth > MAX_NESTING {
            let cause = format!("subgraphs are nested more than {MAX_NESTING} deep");
            return Err(fault(self.scanner.token_line, cause));
        }
        self.skip_if(matches!(self.token, Token::Id(_)))?;
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.skip("}")? {
            if self.skip_keyword("node")? {
                self.attributes(&mut scope.node)?;
            } else if self.skip_keyword("edge")? {
                self.attributes(&mut scope.edge)?;
            } else if self.skip_keyword("graph")? {
                let mut attributes = self.graph.attributes.clone();
                self.attributes(&mut attributes)?;
                self.graph.attributes = attributes;
            } else if !self.skip(";")? {
                self.statement(&scope, &mut members)?;
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    fn statement(&mut self, scope: &Scope, members: &mut Vec<usize>) -> Result<(), Invalid> {
        let (line, first_edge) = (self.scanner.token_line, self.graph.edges.len());
        let mut tails = self.operand(scope, "a statement or `}`")?;
        let mut own_edges = Vec::new();
        members.extend(&tails);
        while self.skip("->")? {
            let [to] = self.operand(scope, "a state after `->`")?[..] else {
                return Err(fault(line, "a transition must lead to exactly one state"));
            };
            own_edges.extend(tails.iter().map(|&from| (from, to)));
            members.push(to);
            tails = vec![to];
        }
        let mut given = Attributes::default();
        self.attributes(&mut given)?;
        if own_edges.is_empty() && self.graph.edges.len() == first_edge {
            tails.into_iter().for_each(|node| self.graph.nodes[node].attributes.update(&given));
        }
        let (label, dir) =
            (given.label.or(scope.edge.label.clone()), given.dir.or(scope.edge.dir.clone()));
        let backward: Vec<_> = own_edges.iter().map(|&(from, to)| (to, from)).collect();
        if is_any(&dir, &["back"]) {
            own_edges.clear();
        }
        own_edges.extend(backward.into_iter().filter(|_| is_any(&dir, &["back", "both"])));
        let edge = |(from, to)| Edge { line, from, to, label: label.clone() };
        self.graph.edges.extend(own_edges.into_iter().map(edge));
        Ok(())
    }

    /// A subgraph, or nodes with commas between them. `name=value` gives no nodes.
    fn operand(&mut self, scope: &Scope, expected: &str) -> Result<Vec<usize>, Invalid> {
        if self.skip_keyword("subgraph")? || self.token == Token::Mark("{") {
            return self.block(Scope { depth: scope.depth + 1, ..scope.clone() });
        }
        let mut nodes = Vec::new();
        loop {
            let (line, name) = (self.scanner.token_line, self.id(expected)?);
            if self.skip("=")? {
                let value = self.id("a value after `=`")?;
                self.graph.attributes.set(&name.text, value);
                return Ok(nodes);
            }
            while self.skip(":")? {
                self.id("a port after `:`")?;
            }
            let entry = self.graph.nodes.entry(name.text);
            nodes.push(entry.index());
            entry.or_insert_with(|| Node { line, attributes: scope.node.clone() });
            if !self.skip(",")? {
                return Ok(nodes);
            }
        }
    }

    fn attributes(&mut self, attributes: &mut Attributes) -> Result<(), Invalid> {
        while self.skip("[")? {
            while !self.skip("]")? {
                let name = self.id("an attribute or `]`")?;
                if !self.skip("=")? {
                    let name = Token::Id(name);
                    return Err(self.unexpected(&format!("`=` after {name}, or `]` before it")));
                }
                attributes.set(&name.text, self.id("a value after `=`")?);
                while self.skip(",")? || self.skip(";")? {}
            }
        }
        Ok(())
    }
}

impl Attributes {
    const NAMES: [&str; 7] = ["label", "shape", "color", "style", "peripheries", "dir", "kind"];

    fn slots(&mut self) -> [&mut Option<Text>; 7] {
        let Self { label, shape, color, style, peripheries, dir, kind } = self;
        [label, shape, color, style, peripheries, dir, kind]
    }

    fn set(&mut self, name: &str, value: Text) {
        if let Some(place) = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            *self.slots()[place] = Some(value);
        }
    }

    fn update(&mut self, given: &Self) {
        for (slot, value) in self.slots().into_iter().zip(given.clone().slots()) {
            *slot = value.take().or(slot.take());
        }
    }
}

/// Whether an attribute has one of these values.
pub fn is_any(attribute: &Option<Text>, values: &[&str]) -> bool {
    attribute
        .as_ref()
        .is_some_and(|own| values.iter().any(|value| own.text.eq_ignore_ascii_case(value)))
}
