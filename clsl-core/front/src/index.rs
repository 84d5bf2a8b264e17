//! What an editor asks of the front end: what each name means, and the type of each form.
//!
//! It is filled in only on request, and covers the forms beside a mistake too.

use base::arena::{Arena, Handle};
use base::source::Span;
use base::syntax::Symbol;
use ir::Name;
use rustc_hash::FxHashMap;

use crate::types::Ty;

/// Tables from a span to its definition and to its type.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// Everything that has a name.
    pub entities: Arena<Entity>,
    /// Each use of a name, with what it means. A name in a macro's template is listed where the
    /// template has it, once for each expansion.
    pub references: Vec<(Span, Handle<Entity>)>,
    /// The types of each form's values. An outer form comes after those within it.
    pub types: Vec<(Span, Vec<Ty>)>,
    /// What could be written at the cursor, if the request had one.
    pub cursor: Option<Cursor>,
    by_name: FxHashMap<(Span, Name), Handle<Entity>>,
}

/// Something that code defines or binds.
#[derive(Clone, Debug)]
pub struct Entity {
    /// Its name, in lower case, without a library or a colon.
    pub name: Name,
    pub kind: EntityKind,
    /// The text that its name comes from. That is the slot's name for an accessor, and the call of
    /// the macro for a name that was computed.
    pub span: Span,
    /// Its whole definition, or the call of the macro that made it.
    pub form: Span,
    /// The struct, enum or bind group that it belongs to.
    pub whole: Option<Handle<Entity>>,
    /// Its definition without the body, on one line.
    pub heading: Option<String>,
    pub documentation: Option<String>,
    /// A constant's value, as Lisp prints it.
    pub value: Option<String>,
    /// The type that it is or has, or those of its results. A generic function and its variables
    /// have an entry for each way in which they are used.
    pub types: Vec<Vec<Ty>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityKind {
    Function,
    Macro,
    /// A function of build-time Lisp.
    Helper,
    Shader,
    Program,
    BindGroup,
    Struct,
    Slot,
    /// A function that a struct or a set of flags brings with it.
    Derived,
    Alias,
    Enum,
    Member,
    /// A constant, a switch or a specialization constant.
    Constant,
    Uniform,
    /// What `define-variable` or `define-shared` defines.
    Global,
    Variable,
    LocalFunction,
    LocalMacro,
    Block,
}

/// What the front end knew when it came to an undefined name that an editor put at its cursor.
#[derive(Clone, Debug)]
pub struct Cursor {
    pub span: Span,
    pub wanted: Wanted,
    /// The local names in scope, outermost first.
    pub locals: Vec<Handle<Entity>>,
    /// Each way to write a definition of the top level there.
    pub globals: Vec<(String, Handle<Entity>)>,
    /// The length of the innermost form around the cursor that has been expanded.
    pub(crate) nearest: usize,
}

/// What belongs at a [`Cursor`].
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// The front end did not come so far, or the place is in build-time Lisp.
    Unknown,
    /// A form of shader code, or its operator.
    Code,
    /// The head of a form at the top level.
    Definition,
    /// A type, which these ready-made structs are too.
    Type(Vec<String>),
    Shader,
    /// One of these options, keyword arguments or slots, as they are written.
    Key(Vec<String>),
    /// One of these values of an option, as they are written.
    Choice(Vec<String>),
}

impl Index {
    pub(crate) fn with_cursor(span: Span) -> Self {
        let (wanted, locals, globals) = (Wanted::Unknown, Vec::new(), Vec::new());
        let cursor = Cursor { span, wanted, locals, globals, nearest: usize::MAX };
        Self { cursor: Some(cursor), ..Self::default() }
    }

    /// Where the name at `span` is defined or bound.
    pub fn definition_at(&self, span: Span) -> Option<Span> {
        innermost(&self.references, span).map(|&entity| self.entities[entity].span)
    }

    /// The types of the values of the innermost form at `span`. In a generic function they are
    /// those for its last call.
    pub fn types_at(&self, span: Span) -> Option<&[Ty]> {
        innermost(&self.types, span).map(Vec::as_slice)
    }

    /// The entity whose `name` comes from `span`. It is new and of `kind`, unless it is known.
    pub(crate) fn entity(&mut self, name: Name, span: Span, kind: EntityKind) -> Handle<Entity> {
        *self.by_name.entry((span, name.clone())).or_insert_with(|| {
            let (whole, heading, documentation, value, types) = Default::default();
            let form = span;
            let entity =
                Entity { name, kind, span, form, whole, heading, documentation, value, types };
            self.entities.add(entity)
        })
    }

    /// The entity that the occurrence `name` defines, if the source has that occurrence.
    pub(crate) fn define(&mut self, name: &Symbol, kind: EntityKind) -> Option<Handle<Entity>> {
        Some(self.entity(name.shared_name(), name.written()?, kind))
    }

    /// The entity that the occurrence `name` has defined.
    pub(crate) fn defined_by(&self, name: &Symbol) -> Option<Handle<Entity>> {
        self.part(name.written()?, name.shared_name())
    }

    /// As [`Self::define`], of a slot or a member, which the types know by the span of its `form`.
    pub(crate) fn define_part(&mut self, name: &Symbol, kind: EntityKind, form: Span) {
        if let Some(entity) = self.define(name, kind) {
            self.entities[entity].form = form;
            self.by_name.insert((form, name.shared_name()), entity);
        }
    }

    pub(crate) fn part(&self, form: Span, name: Name) -> Option<Handle<Entity>> {
        self.by_name.get(&(form, name)).copied()
    }

    /// Notes that the occurrence `name` means `entity`.
    pub(crate) fn refer(&mut self, name: &Symbol, entity: Option<Handle<Entity>>) {
        self.references.extend(name.written().zip(entity));
    }

    pub(crate) fn add_types(&mut self, entity: Option<Handle<Entity>>, types: Vec<Ty>) {
        /// More would tell a reader nothing.
        const MOST: usize = 8;
        if let Some(known) = entity.map(|it| &mut self.entities[it].types)
            && known.len() < MOST
            && !known.contains(&types)
        {
            known.push(types);
        }
    }

    /// Notes what is `wanted` at `span`, if the cursor is there.
    pub(crate) fn expect(&mut self, span: Span, wanted: impl FnOnce() -> Wanted) {
        if let Some(cursor) = self.cursor.as_mut().filter(|it| it.span == span) {
            cursor.wanted = wanted();
        }
    }
}

fn innermost<T>(table: &[(Span, T)], span: Span) -> Option<&T> {
    let around = table.iter().rev().filter(|(each, _)| each.contains(span));
    around.min_by_key(|(each, _)| each.range().len()).map(|(_, found)| found)
}
