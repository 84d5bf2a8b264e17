//! Which writes to a part of a variable nothing reads afterwards.

use rustc_hash::FxHashMap;

use super::updates::updates;
use super::{Expr, ExprKind, Place, Root, TypedFunction, Variable};
use base::arena::{Arena, Handle};
use base::source::Span;

/// The first write in `body` to a part of one of `watched` that no path leads from to a read of it.
pub(super) fn unread_write(
    body: Handle<Expr>,
    watched: &[Handle<Variable>],
    (exprs, functions): (&Arena<Expr>, &Arena<TypedFunction>),
) -> Option<(Handle<Variable>, Span)> {
    watched.first()?;
    let numbers = watched.iter().copied().zip(0..).collect();
    let mut graph = Graph {
        exprs,
        updates: updates(body, &numbers, (exprs, functions)),
        numbers,
        nodes: vec![Node { event: Event::Nothing, next: Vec::new() }],
        ends: vec![0],
        leaving: FxHashMap::default(),
        updating: None,
        reads_updated: false,
    };
    graph.run(body, true);
    let chunks = (0..watched.len().div_ceil(CHUNK)).filter_map(|chunk| graph.first_unread(chunk));
    match graph.nodes[chunks.min()?].event {
        Event::Write(number, span) => Some((watched[number], span)),
        _ => None,
    }
}

/// How many variables one pass follows, each in a bit.
const CHUNK: usize = u64::BITS as usize;

/// What happens to the watched variable of some number.
#[derive(Clone, Copy)]
enum Event {
    Nothing,
    Read(usize),
    /// It is bound, or assigned whole.
    Replace(usize),
    /// A part of it is assigned.
    Write(usize, Span),
}

struct Node {
    event: Event,
    next: Vec<usize>,
}

/// The events that can be reached, and which may follow which.
struct Graph<'a> {
    exprs: &'a Arena<Expr>,
    numbers: FxHashMap<Handle<Variable>, usize>,
    nodes: Vec<Node>,
    /// The nodes that lead to the code being added; none if nothing does.
    ends: Vec<usize>,
    /// The nodes that leave each open block, by its label.
    leaving: FxHashMap<usize, Vec<usize>>,
    /// The forms that change one variable and do nothing else, with its number.
    updates: FxHashMap<Handle<Expr>, usize>,
    /// The variable of the one that is being added, whose reads there keep no write alive.
    updating: Option<usize>,
    /// Whether that form has read it, so that assigning it whole carries earlier writes on.
    reads_updated: bool,
}

impl Graph<'_> {
    fn add(&mut self, event: Event) -> Option<usize> {
        let index = Some(self.nodes.len()).filter(|_| !self.ends.is_empty())?;
        self.nodes.push(Node { event, next: Vec::new() });
        self.lead_to(index);
        self.ends.push(index);
        Some(index)
    }

    fn lead_to(&mut self, node: usize) {
        self.ends.drain(..).for_each(|end| self.nodes[end].next.push(node));
    }

    /// One node that stands for all the ends, so that it can be led from several times.
    fn fork(&mut self) -> Option<usize> {
        self.add(Event::Nothing)
    }

    fn number(&self, place: &Place) -> Option<usize> {
        let Root::Variable(variable) = place.root else { return None };
        self.numbers.get(&variable).copied()
    }

    /// A function that runs any number of times, and whose values are used.
    fn call_back(&mut self, function: &super::Callback) {
        let Some(head) = self.fork() else { return };
        self.run(function.body, true);
        self.lead_to(head);
        self.ends.push(head);
    }

    fn one_of(&mut self, branches: impl IntoIterator<Item = Handle<Expr>>, is_used: bool) {
        let (fork, mut ends) = (self.fork(), Vec::new());
        for branch in branches {
            self.ends = fork.into_iter().collect();
            self.run(branch, is_used);
            ends.append(&mut self.ends);
        }
        self.ends = ends;
    }

    /// Runs `body` any number of times, and goes on from the start of a pass.
    fn repeat(&mut self, body: Handle<Expr>) -> Option<usize> {
        let head = self.fork()?;
        self.run(body, false);
        self.lead_to(head);
        Some(head)
    }

    fn close(&mut self, label: super::Label) {
        self.ends.extend(self.leaving.remove(&label.0).into_iter().flatten());
    }

    fn run(&mut self, handle: Handle<Expr>, is_used: bool) {
        let (expr, outer) = (&self.exprs[handle], self.updating);
        if !is_used || expr.values.slots().iter().all(|slot| slot.is_absent()) {
            self.updating = outer.or(self.updates.get(&handle).copied());
        }
        self.follow(expr, is_used);
        self.updating = outer;
        self.reads_updated &= outer.is_some();
    }

    fn follow(&mut self, expr: &Expr, is_used: bool) {
        match &expr.kind {
            ExprKind::Read(place) => match self.number(place) {
                Some(number) if self.updating == Some(number) => self.reads_updated = true,
                number => _ = number.and_then(|number| self.add(Event::Read(number))),
            },
            ExprKind::Store(place, value) => {
                self.run(*value, true);
                let number = self.number(place);
                number.and_then(|number| match place.steps[..] {
                    [] if self.reads_updated && self.updating == Some(number) => None,
                    [] => self.add(Event::Replace(number)),
                    _ => self.add(Event::Write(number, expr.span)),
                });
            }
            ExprKind::Bind(variables, value) => {
                self.run(*value, true);
                for (_, variable) in variables.iter() {
                    self.numbers.get(variable).copied().and_then(|it| self.add(Event::Replace(it)));
                }
            }
            ExprKind::Progn(forms) => {
                for (position, form) in forms.handles().enumerate() {
                    self.run(form, is_used && position + 1 == forms.handles().len());
                }
            }
            ExprKind::If([test, branches @ ..]) => {
                self.run(*test, true);
                self.one_of(*branches, is_used);
            }
            ExprKind::Case(case) => {
                self.run(case.subject, true);
                self.one_of(case.clauses.handles(), is_used);
            }
            ExprKind::Logic { operands, .. } => {
                let mut decided = Vec::new();
                for operand in operands.handles() {
                    self.run(operand, true);
                    decided.extend(self.fork());
                }
                self.ends = decided;
            }
            ExprKind::Block(label, body) => {
                self.run(*body, is_used);
                self.close(*label);
            }
            ExprKind::Return(label, value) => {
                self.run(*value, true);
                self.leaving.entry(label.0).or_default().append(&mut self.ends);
            }
            ExprKind::Loop(label, body, counters) => {
                let head = self.repeat(*body);
                self.ends
                    .extend(head.filter(|_| counters.iter().any(|it| it.is_in_order.is_some())));
                self.close(*label);
            }
            ExprKind::Dotimes(dotimes) => {
                self.run(dotimes.count, true);
                let head = self.repeat(dotimes.body);
                self.ends.extend(head);
                self.run(dotimes.result, is_used);
                self.close(dotimes.label);
            }
            ExprKind::EmitMesh(mesh) => {
                mesh.counts.iter().for_each(|&count| self.run(count, true));
                mesh.functions.iter().for_each(|function| self.call_back(function));
            }
            ExprKind::NearestHit(query) => {
                query.test.iter().chain(&query.intersect).for_each(|it| self.call_back(it))
            }
            _ => expr.for_each_child(&mut |child| self.run(child, true)),
        }
    }

    /// The first node that writes one of a chunk of the variables to no purpose.
    fn first_unread(&self, chunk: usize) -> Option<usize> {
        let bit = |number: usize| u64::from(number / CHUNK == chunk) << (number % CHUNK);
        // The variables that may be read from the start of each node on.
        let mut live = vec![0; self.nodes.len()];
        let after =
            |live: &[u64], node: &Node| node.next.iter().fold(0, |all, &next| all | live[next]);
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (index, node) in self.nodes.iter().enumerate().rev() {
                let before = match node.event {
                    Event::Read(number) => after(&live, node) | bit(number),
                    Event::Replace(number) => after(&live, node) & !bit(number),
                    Event::Write(..) | Event::Nothing => after(&live, node),
                };
                is_settled &= std::mem::replace(&mut live[index], before) == before;
            }
        }
        self.nodes.iter().position(|node| {
            matches!(node.event, Event::Write(number, _)
                if bit(number) & !after(&live, node) != 0)
        })
    }
}
