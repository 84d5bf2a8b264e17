//! The forms of a source, which define things in any order.

use super::namespace::{NamedType, Operator, Space};
use super::options::name_and_rest;
use super::{Callee, Expander, UniformKind};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Refusable;
use base::source::StableSpan;
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};

/// Each form that may stand at the top level: its name, its syntax and its documentation.
pub const DEFINING_FORMS: &[(&str, &str, &str)] = &[
    (
        "define-function",
        "name (parameter ...) [documentation] form ...",
        "A shader function. A parameter is `(name type)`; one with no type takes that of each call's argument. `&optional` and `&key` ones have defaults.",
    ),
    (
        "define-shader",
        "name stage (input ... &uniform uniform ... &shared variable ...) [documentation] form ...",
        "One stage of a program.",
    ),
    (
        "define-program",
        "name [documentation] &key vertex tessellation-control tessellation-evaluation geometry fragment compute clip-space targets switches variants dynamic debug",
        "The stages that a pipeline runs.",
    ),
    (
        "define-struct",
        "name [documentation] (slot type &key interpolation sampling format documentation) ...",
        "A struct, with `make-NAME`, `copy-NAME` and `NAME-SLOT`.",
    ),
    (
        "define-uniform",
        "name type &key group value documentation metadata storage format access sampler filterable dynamic",
        "A uniform, push constant, texture, storage image or storage buffer that any function may read.",
    ),
    (
        "define-bind-group",
        "name group [documentation] (uniform type &key ...) ...",
        "Uniforms that any function may read, with one layout and one Rust type for all programs. `group` may be `(group &key dynamic stages)`.",
    ),
    (
        "define-switch",
        "name default [documentation] &key type",
        "A value that each program may set, with `:switches` or `:variants`. A program has only the inputs and uniforms that its switches leave in use.",
    ),
    (
        "define-specialization-constant",
        "name default [documentation] &key type",
        "A value that the game may set as it makes a pipeline.",
    ),
    (
        "define-constant",
        "name value [documentation] &key type",
        "A value that Lisp computes at build time, for code, macros, types and Rust.",
    ),
    ("define-type-alias", "name type [documentation]", "Another name for a type."),
    (
        "define-macro",
        "name lambda-list [documentation] form ...",
        "A macro, whose body is Lisp that runs at build time and gives shader code or definitions.",
    ),
    (
        "include",
        "path",
        "The definitions of a file. The path is relative to the including file, or in Rust to the crate's folder.",
    ),
];

/// What other languages, and Lisp itself, call the defining forms.
const OTHER_NAMES: &[(&[&str], &str)] = &[
    (&["defun", "fn", "define"], "DEFINE-FUNCTION"),
    (&["defmacro"], "DEFINE-MACRO"),
    (&["defstruct", "struct"], "DEFINE-STRUCT"),
    (&["defvar", "defparameter", "uniform"], "DEFINE-UNIFORM"),
    (&["defconstant", "const"], "DEFINE-CONSTANT"),
    (&["override"], "DEFINE-SPECIALIZATION-CONSTANT"),
    (&["deftype"], "DEFINE-TYPE-ALIAS"),
];

/// A definition's name and its whole form.
type Named = (Symbol, Datum);

#[derive(Default)]
struct Gathered {
    types: Vec<Named>,
    constants: Vec<Named>,
    uniforms: Vec<Named>,
    bind_groups: Vec<Named>,
    functions: Vec<Named>,
    shaders: Vec<Named>,
    programs: Vec<Named>,
    /// Forms that are no definitions, each with how many expansions deep it is: calls of macros, if all is well.
    others: Vec<(Datum, usize)>,
}

impl Expander<'_> {
    /// Adds what `forms` define to the definitions.
    pub(super) fn define_all(&mut self, forms: Vec<Datum>) {
        let mut gathered = Gathered::default();
        forms.iter().for_each(|form| self.gather(form, 0, &mut gathered));
        self.expand_others(&mut gathered);
        // What macros defined was gathered last.
        for list in [&mut gathered.types, &mut gathered.programs] {
            list.sort_by_key(|(_, form)| (form.span.source, form.span.start));
        }
        let first = self.definitions.functions.len();
        for (index, (name, _)) in gathered.functions.iter().enumerate() {
            self.names.operators.insert(
                name.clone(),
                Ok(Operator::Callee(Callee::Function(Handle::new(first + index)))),
            );
        }
        self.each(gathered.types, |expander, name, form| _ = expander.named_type(name, form));
        self.each(gathered.constants, |expander, name, form| {
            let constant = expander.define_constant(name, form);
            expander.names.constants.insert(name.clone(), constant);
        });
        self.each(gathered.uniforms, |expander, name, form| {
            let uniform = match form.call().map_or("", |(head, _)| head.name()) {
                "define-uniform" => {
                    expander.uniform(name.clone(), name_and_rest(form).1, form, None)
                }
                "define-switch" => expander.define_setting(name, form, UniformKind::Switch),
                _ => expander.define_setting(name, form, UniformKind::Specialization),
            };
            expander.names.uniforms.insert(name.clone(), uniform);
        });
        self.each(gathered.bind_groups, Self::define_bind_group);
        self.each(gathered.functions, Self::define_function);
        self.each(gathered.shaders, |expander, name, form| {
            let shader = expander.define_shader(name, form);
            expander.names.shaders.insert(name.clone(), shader);
        });
        self.each(gathered.programs, |expander, name, form| {
            _ = expander.define_program(name, form)
        });
    }

    fn each(&mut self, definitions: Vec<Named>, define: impl Fn(&mut Self, &Symbol, &Datum)) {
        for (name, form) in definitions {
            self.enter(Some((&name, &form)));
            define(self, &name, &form);
            self.stop_if_lisp_is_spent();
        }
        self.enter(None);
    }

    /// Makes `definition` the one being expanded. It gives the last one's name, and its library.
    pub(super) fn enter(
        &mut self,
        definition: Option<(&Symbol, &Datum)>,
    ) -> (Option<Symbol>, Option<usize>) {
        let (name, form) = definition.unzip();
        let library = form.and_then(|form| {
            self.libraries.iter().position(|it| it.sees.contains(&form.span.source))
        });
        (
            std::mem::replace(&mut self.reporter.definition, name.cloned()),
            std::mem::replace(&mut self.library, library),
        )
    }

    fn gather(&mut self, form: &Datum, depth: usize, into: &mut Gathered) {
        let (head, operands) =
            form.call().map_or(("", &[][..]), |(head, operands)| (head.name(), operands));
        if !self.omitted.is_empty()
            && self.omitted.contains(&StableSpan::of(&self.reporter.sources, form.span))
        {
            return;
        }
        // What could not be read may have defined more than its own name.
        let is_simple = matches!(
            head,
            "define-function" | "define-shader" | "define-program" | "define-uniform"
        );
        if let Some(error) = self.reporter.unreadable(form)
            && !(is_simple && operands.first().is_some_and(|name| name.symbol().is_some()))
        {
            self.reporter.may_lack_definitions(error);
        }
        let (space, list) = match head {
            "progn" => return operands.iter().for_each(|inner| self.gather(inner, depth, into)),
            // Left over from Lisp, where they say nothing that matters here.
            "in-package" | "defpackage" => return,
            "define-macro" => return self.define_macro(form, operands),
            "define-struct" | "define-type-alias" => (Space::Type, &mut into.types),
            "define-constant" => (Space::Variable, &mut into.constants),
            "define-uniform" | "define-switch" | "define-specialization-constant" => {
                (Space::Variable, &mut into.uniforms)
            }
            "define-bind-group" => (Space::Program, &mut into.bind_groups),
            "define-function" => (Space::Operator, &mut into.functions),
            "define-shader" => (Space::Operator, &mut into.shaders),
            "define-program" => (Space::Program, &mut into.programs),
            _ if form.is_nil() && depth > 0 => return,
            _ => return into.others.push((form.clone(), depth)),
        };
        if let Ok(name) = self.definition_name(space, form, operands) {
            if space == Space::Type {
                self.names.types.insert(name.clone(), NamedType::Pending(form.clone()));
            }
            if head == "define-constant" {
                self.announce_constant(&name, form);
            }
            list.push((name, form.clone()));
        }
    }

    fn definition_name(
        &mut self,
        space: Space,
        form: &Datum,
        operands: &[Datum],
    ) -> Refusable<Symbol> {
        let Some(written) = operands.first() else {
            return Err(self.malformed(form, "a definition needs a name."));
        };
        let name = if space == Space::Variable {
            self.variable_name(written)?
        } else {
            self.name(written, "a definition")?
        };
        if !self.is_bundled {
            self.definitions.forms.push(form.clone());
        }
        self.claim(space, &name, written).map(|()| name)
    }

    fn define_macro(&mut self, form: &Datum, operands: &[Datum]) {
        let Ok(name) = self.definition_name(Space::Operator, form, operands) else { return };
        let definition = self.macro_of(&name, &operands[1..], form);
        self.names.operators.insert(name, definition);
    }

    /// Expands calls of macros until no more can be, since one may define the macro of another.
    fn expand_others(&mut self, gathered: &mut Gathered) {
        let (mut budget, mut progressed) = (limits::TOP_LEVEL_EXPANSIONS, true);
        while std::mem::take(&mut progressed) {
            for (form, depth) in std::mem::take(&mut gathered.others) {
                match form
                    .call()
                    .and_then(|(head, _)| Some((head, self.names.operators.get(head)?.clone())))
                {
                    Some((head, Ok(Operator::Macro(_))))
                        if depth == limits::NESTING || budget == 0 =>
                    {
                        let text = format!(
                            "the macro {head} keeps expanding, past the limit of {} deep or {} in all.",
                            limits::NESTING,
                            limits::TOP_LEVEL_EXPANSIONS
                        );
                        self.reporter.error(Kind::Limit, &form, text);
                        return gathered.others.clear();
                    }
                    Some((_, Ok(Operator::Macro(definition)))) => {
                        (budget, progressed) = (budget - 1, true);
                        if let Ok(expansion) = self.expand_macro(&definition, &form) {
                            self.gather(&expansion, depth + 1, gathered);
                        }
                    }
                    Some((_, Err(_))) => {}
                    _ => gathered.others.push((form, depth)),
                }
            }
        }
        for (form, _) in std::mem::take(&mut gathered.others) {
            self.refuse_top_level(&form);
        }
    }

    fn refuse_top_level(&mut self, form: &Datum) {
        if self.reporter.proceed().is_err() {
            return;
        }
        let head = form.call().map_or("", |(head, _)| head.name());
        let macros = self.names.operators.keys().map(Symbol::name);
        let advice = match (head, OTHER_NAMES.iter().find(|(names, _)| names.contains(&head))) {
            (_, Some((_, ours))) => format!(" clsl's is {ours}."),
            ("include", _) => " INCLUDE stands by itself, not in a PROGN or an expansion.".into(),
            _ => suggestion(head, DEFINING_FORMS.iter().map(|&(name, ..)| name).chain(macros)),
        };
        let advice = if advice.is_empty() {
            " Code goes inside a DEFINE-FUNCTION or a DEFINE-SHADER.".into()
        } else {
            advice
        };
        let error = self.malformed(
            form,
            format!(
                "{} is no definition, and only definitions stand at the top level.{advice}",
                form.opening(2)
            ),
        );
        // What it was meant to define is no further mistake where it is called.
        if let Some(name) =
            form.list().and_then(|items| items.get(1)?.symbol()).filter(|_| head.starts_with("def"))
        {
            self.names.operators.entry(name.clone()).or_insert(Err(error));
        }
    }
}
