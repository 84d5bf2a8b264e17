//! The forms of a source, which define things in any order. Their names are gathered first.

use super::namespace::{Definer, Definition, Global, Operator, Space, State};
use super::options::{leading_documentation, name_and_rest};
use super::{Callee, DEFINING_FORMS, Expander};
use crate::index::Wanted;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, all_of};
use base::source::StableSpan;
use base::spelling::suggestion;
use base::syntax::{Datum, Home, Symbol};

/// What other languages, and Lisp itself, call the defining forms.
const OTHER_NAMES: &[(&[&str], &str)] = &[
    (&["fn", "define"], "DEFINE-FUNCTION"),
    (&["defmacro"], "DEFINE-MACRO"),
    (&["defstruct", "struct"], "DEFINE-STRUCT"),
    (
        &["defvar", "defparameter"],
        "DEFINE-UNIFORM, or DEFINE-VARIABLE for what shader code assigns",
    ),
    (&["uniform"], "DEFINE-UNIFORM"),
    (&["enum", "defenum"], "DEFINE-ENUM"),
    (&["defconstant", "const"], "DEFINE-CONSTANT"),
    (&["override"], "DEFINE-SPECIALIZATION-CONSTANT"),
    (&["deftype"], "DEFINE-TYPE-ALIAS"),
];

/// The defining forms whose names a program's own macro may have, and then keeps.
const YIELDING: &[&str] = &[
    "defun",
    "export",
    "declaim",
    "define-enum",
    "define-family",
    "define-flags",
    "define-module",
    "define-external-function",
    "define-shared",
    "define-variable",
];

/// The kind of definition that a form with this `head` makes, and the space of its name.
fn definer(head: &str) -> Option<(Definer, Space)> {
    Some(match head {
        "define-macro" => (Definer::Macro, Space::Operator),
        "defun" => (Definer::Helper, Space::Helper),
        "define-struct" => (Definer::Struct, Space::Type),
        "define-type-alias" => (Definer::Alias, Space::Type),
        "define-enum" => (Definer::Enum, Space::Type),
        "define-flags" => (Definer::Flags, Space::Type),
        "define-shared" => (Definer::Shared, Space::Variable),
        "define-variable" => (Definer::Variable, Space::Variable),
        "define-constant" => (Definer::Constant, Space::Variable),
        "define-uniform" => (Definer::Uniform, Space::Variable),
        "define-switch" => (Definer::Switch, Space::Variable),
        "define-specialization-constant" => (Definer::Specialization, Space::Variable),
        "define-bind-group" => (Definer::BindGroup, Space::Program),
        "define-function" => (Definer::Function, Space::Operator),
        "define-external-function" => (Definer::Function, Space::Operator),
        "define-module" => (Definer::Program, Space::Program),
        "define-shader" => (Definer::Shader, Space::Operator),
        "define-program" | "define-family" => (Definer::Program, Space::Program),
        _ => return None,
    })
}

#[derive(Default)]
struct Gathered {
    /// Forms that may be calls of macros, each with how many expansions deep it is.
    others: Vec<(Datum, usize)>,
    /// The definitions whose parts have no names yet.
    wholes: Vec<Handle<Global>>,
    /// The names in `export` forms.
    exported: Vec<Datum>,
}

impl Expander<'_> {
    /// Gives each of `forms` its name, and expands those that are calls of macros.
    pub(super) fn gather_all(&mut self, forms: &[Datum]) {
        let mut gathered = Gathered::default();
        forms.iter().for_each(|form| self.gather(form, 0, &mut gathered));
        self.expand_others(&mut gathered);
        for written in &gathered.exported {
            self.check_export(written);
        }
        forms.iter().for_each(|form| self.check_shared(form));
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
        match (head, definer(head).filter(|_| !YIELDING.contains(&head))) {
            (_, Some(definer)) => _ = self.announce(definer, form, into),
            ("progn", _) => operands.iter().for_each(|inner| self.gather(inner, depth, into)),
            // Left over from Lisp, where they say nothing that matters here.
            ("in-package" | "defpackage", _) => {}
            _ if form.is_nil() && depth > 0 => {}
            _ => into.others.push((form.clone(), depth)),
        }
    }

    /// Takes the name of the definition `form`.
    fn announce(
        &mut self,
        (definer, space): (Definer, Space),
        form: &Datum,
        into: &mut Gathered,
    ) -> Refusable<()> {
        let Some([_, written, rest @ ..]) = form.list() else {
            return Err(self.malformed(form, "a definition needs a name."));
        };
        let name = match space {
            Space::Variable => self.bindable_name(written)?,
            _ => self.new_name(written, "a definition")?,
        };
        if !self.is_bundled {
            self.definitions.forms.push(form.clone());
        }
        let global = self.claim((space, &name), written, form, definer)?;
        let definition = match definer {
            Definer::Macro => self.macro_of(&name, rest, form).map(Operator::Macro),
            Definer::Function => Ok(Operator::Callee(Callee::Function(self.reserve(global)))),
            Definer::Struct | Definer::Flags | Definer::BindGroup => {
                into.wholes.push(global);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.names.globals[global].state = State::Read(definition.map(Definition::Operator));
        Ok(())
    }

    /// Takes the names of a struct's functions, of the constructor of flags, or of a bind group's
    /// members.
    fn announce_parts(&mut self, whole: Handle<Global>) {
        let Global { name, form, definer, .. } = &self.names.globals[whole];
        let (stem, form, definer) = (name.name().to_owned(), form.clone(), *definer);
        let (written, rest) = name_and_rest(&form);
        if let (Definer::Flags, Some(name)) = (definer, written.symbol()) {
            _ = self.claim((Space::Operator, name), written, &form, Definer::PartOf(whole));
            return;
        }
        if definer == Definer::BindGroup {
            for member in rest.iter().skip(1).filter_map(|member| member.list()?.first()) {
                _ = self.new_name(member, "a uniform").and_then(|_| {
                    let name = self.bindable_name(member)?;
                    self.claim((Space::Variable, &name), member, &form, Definer::PartOf(whole))
                });
            }
            return;
        }
        let slots = leading_documentation(rest).1.iter().filter_map(|slot| {
            let name = slot.symbol().or(slot.call().map(|(head, _)| head))?;
            Some((format!("{stem}-{}", name.name()), slot))
        });
        let makers = ["make", "copy"].map(|verb| (format!("{verb}-{stem}"), written));
        let mut seen = rustc_hash::FxHashSet::default();
        // Two slots of one name are the struct's own mistake.
        for (function, at) in makers.into_iter().chain(slots).filter(|it| seen.insert(it.0.clone()))
        {
            let mut function = self.symbols.intern(&function);
            let stem = at.symbol().or(at.call().map(|(head, _)| head));
            if let Some(span) = stem.and_then(Symbol::written) {
                function = function.written_at(span);
            }
            _ = self.claim((Space::Operator, &function), at, &form, Definer::PartOf(whole));
        }
    }

    /// The macro that `form` calls, if it calls one.
    fn called_macro(&mut self, form: &Datum) -> Refusable<Option<std::rc::Rc<crate::lisp::Macro>>> {
        let Some((head, _)) = form.call() else { return Ok(None) };
        let found = self.global(Space::Operator, head, form)?;
        match found.map(|global| &self.names.globals[global].state) {
            Some(State::Read(Ok(Definition::Operator(Operator::Macro(it))))) => {
                Ok(Some(it.clone()))
            }
            Some(&State::Read(Err(error))) => Err(error),
            _ => Ok(None),
        }
    }

    /// Expands calls of macros until no more can be, since one may define the macro of another.
    fn expand_others(&mut self, gathered: &mut Gathered) {
        let (mut budget, mut progressed) = (limits::TOP_LEVEL_EXPANSIONS, true);
        while std::mem::take(&mut progressed) {
            // A macro may need any of these, wherever they stand.
            let mut others = std::mem::take(&mut gathered.others);
            others.retain(|(form, _)| {
                !self.within(None, form, |it| it.take_yielding(form, gathered))
            });
            std::mem::take(&mut gathered.wholes).into_iter().for_each(|it| self.announce_parts(it));
            for (form, depth) in others {
                match self.within(None, &form, |expander| expander.called_macro(&form)) {
                    Ok(Some(definition)) if depth == limits::NESTING || budget == 0 => {
                        let text = format!(
                            "the macro {} keeps expanding, past the limit of {} nested expansions \
                             or {} in total.",
                            definition.name,
                            limits::NESTING,
                            limits::TOP_LEVEL_EXPANSIONS
                        );
                        self.reporter.error(Kind::Limit, &form, text);
                        return;
                    }
                    Ok(Some(definition)) => {
                        (budget, progressed) = (budget - 1, true);
                        let expansion =
                            self.within(None, &form, |it| it.expand_macro(&definition, &form));
                        _ = expansion.map(|expansion| self.gather(&expansion, depth + 1, gathered));
                    }
                    Ok(None) => gathered.others.push((form, depth)),
                    Err(_) => {}
                }
            }
        }
        for (form, _) in std::mem::take(&mut gathered.others) {
            self.refuse_top_level(&form);
        }
    }

    /// Takes `form` if it is one of [`YIELDING`], and no macro has that name.
    fn take_yielding(&mut self, form: &Datum, into: &mut Gathered) -> bool {
        let call = form.call().filter(|(head, _)| YIELDING.contains(&head.name()));
        let Some((head, operands)) = call.filter(|_| matches!(self.called_macro(form), Ok(None)))
        else {
            return false;
        };
        let homes = self.reporter.owners.homes.get(&form.span.source).cloned().unwrap_or_default();
        _ = match (head.name(), definer(head.name())) {
            (_, Some(definer)) => self.announce(definer, form, into),
            ("export", _) => self.export(&homes, operands, into),
            _ => all_of(operands.iter().map(|it| self.declaim(&homes, it))).map(drop),
        };
        true
    }

    fn export(&mut self, homes: &[Home], operands: &[Datum], into: &mut Gathered) -> Refusable<()> {
        // Lisp's own EXPORT takes a quoted list.
        let written = operands.iter().flat_map(|operand| match operand.operands_of("quote") {
            Some([quoted]) => quoted.list().unwrap_or(std::slice::from_ref(quoted)),
            _ => std::slice::from_ref(operand),
        });
        let names: Vec<Symbol> = all_of(written.clone().map(|it| self.new_name(it, "an export")))?;
        into.exported.extend(written.cloned());
        homes.iter().for_each(|&home| self.names.export(home, &names));
        Ok(())
    }

    fn check_export(&mut self, written: &Datum) {
        let (Some(name), home) = (written.symbol(), self.reporter.owners.home(written.span)) else {
            return;
        };
        let mut spaces = Space::ALL.into_iter();
        if spaces.all(|space| self.global_in(home, (space, name), written) == Ok(None)) {
            let known = Space::ALL.map(|space| self.names.spellings(home, space, |_| true));
            let advice = suggestion(name.name(), known.concat());
            let text = format!("{name} is exported, but nothing is called that.{advice}");
            self.reporter.error(Kind::Undefined, written, text);
        }
    }

    /// Notes the default that `specifier` gives the programs of `homes`, or its native functions.
    fn declaim(&mut self, homes: &[Home], specifier: &Datum) -> Refusable<()> {
        let (option, value) = match specifier.call().map(|(head, rest)| (head.name(), rest)) {
            Some(("clip-space", [value])) => {
                self.choice(Some(value), clsl_runtime::ClipSpace::ALL)?;
                ("clip-space", value.clone())
            }
            Some(("targets", names)) => ("targets", Datum::list_of(names, specifier.span)),
            Some(("native", functions)) => {
                self.declaimed_native.extend_from_slice(functions);
                return Ok(());
            }
            _ => {
                let text = "DECLAIM takes (clip-space :y-up), (clip-space :y-down), (targets name \
                            ...) and (native function ...).";
                return Err(self.malformed(specifier, text));
            }
        };
        for &home in homes {
            if let Some(earlier) = self.declaimed.insert((home, option), value.clone())
                && earlier.source_text() != value.source_text()
            {
                let text = format!("{} is declaimed twice, in two ways.", option.to_uppercase());
                let first = (earlier.span, "the first is here");
                return Err(self.reporter.error_beside(Kind::Duplicate, specifier, text, first));
            }
        }
        Ok(())
    }

    fn refuse_top_level(&mut self, form: &Datum) {
        if self.reporter.proceed().is_err() {
            return;
        }
        let first = form.list().and_then(<[_]>::first);
        self.note_wanted(first.unwrap_or(form), || Wanted::Definition);
        if let Some(error) = first.and_then(|head| self.refuse_hidden(Space::Operator, head)) {
            return self.reporter.may_lack_definitions(error);
        }
        let (head, home) =
            (form.call().map_or("", |it| it.0.name()), self.reporter.owners.home(form.span));
        let macros = self.names.spellings(home, Space::Operator, |it| it == Definer::Macro);
        let known = DEFINING_FORMS.iter().map(|it| it.0).chain(macros.iter().map(String::as_str));
        let advice = match (head, OTHER_NAMES.iter().find(|(names, _)| names.contains(&head))) {
            (_, Some((_, ours))) => format!(" clsl's is {ours}."),
            ("include", _) => {
                " INCLUDE must be directly at the top level, not in a PROGN or a macro's expansion."
                    .into()
            }
            ("import", _) => {
                " IMPORT takes a path in quotes or a keyword. It can't be inside a PROGN or a \
                 macro's expansion."
                    .into()
            }
            _ => suggestion(head, known),
        };
        let advice = if advice.is_empty() {
            " Code goes inside a DEFINE-FUNCTION or a DEFINE-SHADER.".into()
        } else {
            advice
        };
        let text = format!(
            "{} is not a definition, and only definitions are allowed at the top level.{advice}",
            form.opening(2)
        );
        let error = self.malformed(form, text);
        // What it was meant to define is no further mistake where it is called.
        if let Some([_, written, ..]) = form.list().filter(|_| head.starts_with("def"))
            && let Some(name) = written.symbol().filter(|it| self.standard_meaning(it).is_none())
            && self.names.own(home, Space::Operator, name).is_none()
            && let Ok(global) = self.claim((Space::Operator, name), written, form, Definer::Macro)
        {
            self.names.globals[global].state = State::Read(Err(error));
        }
    }
}
