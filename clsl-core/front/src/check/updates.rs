//! Finds the forms whose only effect is to change one variable, as a loop that sorts an array has.
//!
//! What such a form reads of that variable can only flow back into it.

use rustc_hash::FxHashMap;

use super::{Expr, ExprKind, Place, Root, Step, TypedFunction, Variable};
use crate::builtins::textures::TextureFunction;
use base::arena::{Arena, Handle};

/// Each form in `body` that changes one of `watched` and nothing else outside itself, with
/// that variable's number.
pub(super) fn updates(
    body: Handle<Expr>,
    watched: &FxHashMap<Handle<Variable>, usize>,
    (exprs, functions): (&Arena<Expr>, &Arena<TypedFunction>),
) -> FxHashMap<Handle<Expr>, usize> {
    let (extents, found) = Default::default();
    let mut finder = Finder { watched, exprs, functions, extents, position: 0, found };
    finder.measure(body);
    finder.position = 0;
    finder.effects(body);
    finder.found
}

/// What a form can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Variable(Handle<Variable>),
    /// A block, by leaving it.
    Label(usize),
}

/// The first and the last of some forms, numbered in the order that they are written.
type Extent = (usize, usize);

const EVERYWHERE: Extent = (0, usize::MAX);

/// What a form changes.
struct Effects {
    watched: Option<usize>,
    /// Where all else that it changes can be seen.
    extent: Extent,
}

struct Finder<'a> {
    watched: &'a FxHashMap<Handle<Variable>, usize>,
    exprs: &'a Arena<Expr>,
    functions: &'a Arena<TypedFunction>,
    extents: FxHashMap<Subject, Extent>,
    position: usize,
    found: FxHashMap<Handle<Expr>, usize>,
}

impl Finder<'_> {
    /// Finds the extent of each variable and block, from where it is made to its last mention.
    fn measure(&mut self, handle: Handle<Expr>) {
        let expr = &self.exprs[handle];
        self.position += 1;
        let here = self.position;
        let mut made = |subject| _ = self.extents.insert(subject, (here, here));
        let mut mentioned = Vec::new();
        match &expr.kind {
            ExprKind::Bind(bound, _) => bound.iter().for_each(|it| made(Subject::Variable(it.1))),
            ExprKind::Block(label, _) | ExprKind::Loop(label, ..) => made(Subject::Label(label.0)),
            ExprKind::Dotimes(it) => [Subject::Label(it.label.0), Subject::Variable(it.variable)]
                .into_iter()
                .for_each(made),
            ExprKind::Temporary(variable) => mentioned.push(*variable),
            ExprKind::Read(place)
            | ExprKind::Length(place)
            | ExprKind::Store(place, _)
            | ExprKind::Texture(_, place, _)
            | ExprKind::Atomic(_, place, _)
            | ExprKind::TexelAtomic(_, place, _)
            | ExprKind::Interpolate(_, place, _)
            | ExprKind::WorkgroupUniformLoad(place) => mentioned.extend(variables_of(place)),
            _ => {}
        }
        for variable in mentioned {
            self.extents.entry(Subject::Variable(variable)).or_insert(EVERYWHERE).1 = here;
        }
        expr.for_each_child(&mut |child| self.measure(child));
    }

    fn effects(&mut self, handle: Handle<Expr>) -> Effects {
        let expr = &self.exprs[handle];
        self.position += 1;
        let start = self.position;
        let mut all = self.own_effects(expr);
        expr.for_each_child(&mut |child| {
            let Effects { watched, extent } = self.effects(child);
            let has_two = all.watched.zip(watched).is_some_and(|(one, other)| one != other);
            all.extent = if has_two { EVERYWHERE } else { join(all.extent, extent) };
            all.watched = all.watched.or(watched);
        });
        if start <= all.extent.0 && all.extent.1 <= self.position {
            self.found.extend(all.watched.map(|number| (handle, number)));
        }
        all
    }

    fn own_effects(&self, expr: &Expr) -> Effects {
        let here = (self.position, self.position);
        let of = |subject| self.extents.get(&subject).copied().unwrap_or(EVERYWHERE);
        let extent = match &expr.kind {
            ExprKind::Store(Place { root: Root::Variable(variable), .. }, _) => {
                match self.watched.get(variable) {
                    Some(&number) => return Effects { watched: Some(number), extent: here },
                    None => of(Subject::Variable(*variable)),
                }
            }
            ExprKind::Bind(bound, _) => {
                bound.iter().map(|it| of(Subject::Variable(it.1))).fold(here, join)
            }
            ExprKind::Return(label, _) => of(Subject::Label(label.0)),
            ExprKind::Call(callee, _) if self.functions[*callee].uses.has_effects => EVERYWHERE,
            ExprKind::Operation(..) if expr.values.slots().is_empty() => EVERYWHERE,
            ExprKind::Store(..)
            | ExprKind::Texture(TextureFunction::Store, ..)
            | ExprKind::Atomic(..)
            | ExprKind::TexelAtomic(..)
            | ExprKind::EmitMesh(_)
            | ExprKind::TraceRay(..)
            | ExprKind::CallShader(_)
            | ExprKind::ReportHit(_)
            | ExprKind::EmitVertex(_)
            | ExprKind::SetTessellationLevels(_)
            | ExprKind::SetOutput(..)
            | ExprKind::WorkgroupUniformLoad(_)
            | ExprKind::Message(_) => EVERYWHERE,
            _ => here,
        };
        Effects { watched: None, extent }
    }
}

fn join(one: Extent, other: Extent) -> Extent {
    (one.0.min(other.0), one.1.max(other.1))
}

fn variables_of(place: &Place) -> impl Iterator<Item = Handle<Variable>> {
    let root = if let Root::Variable(variable) | Root::Slice(variable, _) = place.root {
        Some(variable)
    } else {
        None
    };
    let index = |step: &Step| if let Step::Index(index) = step { Some(*index) } else { None };
    root.into_iter().chain(place.steps.iter().filter_map(index))
}
