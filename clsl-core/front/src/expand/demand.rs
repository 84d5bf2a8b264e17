//! Reads each definition once: when something first needs it, or else in its turn.

use super::namespace::{Definer, Definition, Global, Space, State};
use super::options::name_and_rest;
use super::{Expander, UniformKind};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Refusable;
use base::syntax::{Datum, Symbol};

/// When the definitions of a kind are read, if nothing has needed them.
fn turn(definer: Definer) -> u8 {
    match definer {
        Definer::Struct | Definer::Alias | Definer::Enum | Definer::Flags => 0,
        Definer::Constant | Definer::Helper => 1,
        Definer::Uniform | Definer::Switch | Definer::Specialization => 2,
        Definer::BindGroup | Definer::Shared | Definer::Variable => 3,
        Definer::Function | Definer::Macro | Definer::PartOf(_) => 4,
        Definer::Shader => 5,
        Definer::Program => 6,
    }
}

impl Expander<'_> {
    /// Reads all the definitions that have been gathered.
    pub(super) fn define_all(&mut self) {
        let mut all: Vec<_> = self.names.globals.handles().collect();
        all.sort_by_key(|&global| {
            let Global { definer, space, form, .. } = &self.names.globals[global];
            // What macros defined was gathered last, and Rust lists these as they are written.
            let is_listed = *space == Space::Type || *definer == Definer::Program;
            (turn(*definer), is_listed.then_some((form.span.source, form.span.start)))
        });
        for global in all {
            let form = self.names.globals[global].form.clone();
            _ = self.demand(global, &form);
            if let Some(&function) = self.reserved.get(&global) {
                self.expand_function(function);
            }
            self.stop_if_lisp_is_spent();
        }
    }

    /// Runs `work` on the definition `form`, which is called `name`, apart from any that is open.
    pub(super) fn within<T>(
        &mut self,
        name: Option<Symbol>,
        form: &Datum,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let home = match self.is_bundled {
            true => self.site,
            false => self.reporter.owners.home(form.span),
        };
        let user = (std::mem::replace(&mut self.reporter.definition, name), self.site);
        let body = self.body.is_open.then(|| std::mem::take(&mut self.body));
        (self.site, self.symbols.home) = (home, home);
        let is_sizing = std::mem::take(&mut self.is_sizing);
        let result = work(self);
        self.is_sizing = is_sizing;
        (self.reporter.definition, self.site) = user;
        self.symbols.home = self.site;
        if let Some(body) = body {
            self.body = body;
        }
        result
    }

    /// What the compilation's results and its messages call `global`.
    pub(super) fn outer_name(&mut self, global: Handle<Global>) -> Symbol {
        match self.names.outer_name(global) {
            Some(qualified) => self.symbols.intern(&qualified),
            None => self.names.globals[global].name.clone(),
        }
    }

    /// The definition `global`, which `usage` needs.
    pub(super) fn demand(
        &mut self,
        global: Handle<Global>,
        usage: &Datum,
    ) -> Refusable<Definition> {
        let Global { name, space, form, definer, state, .. } = &self.names.globals[global];
        let (is_type, form, definer) = (*space == Space::Type, form, *definer);
        match state {
            State::Read(definition) => return definition.clone(),
            State::Reading => {
                let text = match is_type {
                    true => format!(
                        "the type {name} is defined in terms of itself, and a value can't contain \
                         its own type. Store an index into an array instead."
                    ),
                    false => format!("{name} is defined in terms of itself."),
                };
                return Err(self.reporter.error(Kind::Recursion, usage, text));
            }
            State::Unread if is_type && self.open_types == limits::NESTING => {
                let text = format!(
                    "type definitions refer to one another deeper than the limit of {}.",
                    limits::NESTING
                );
                return Err(self.reporter.error(Kind::Limit, usage, text));
            }
            State::Unread => {}
        }
        let form = form.clone();
        if let Definer::PartOf(whole) = definer {
            let whole = self.demand(whole, usage);
            return match &self.names.globals[global].state {
                State::Read(definition) => definition.clone(),
                _ => whole,
            };
        }
        self.names.globals[global].state = State::Reading;
        self.open_types += usize::from(is_type);
        let name = self.outer_name(global);
        let definition = self.within(Some(name.clone()), &form, |expander| {
            let before = expander.sizing_switches.len();
            let definition = expander.define(global, &name, &form)?;
            expander.check_sizing(global, before).map(|()| definition)
        });
        self.open_types -= usize::from(is_type);
        self.names.globals[global].state = State::Read(definition.clone());
        definition
    }

    fn define(
        &mut self,
        global: Handle<Global>,
        name: &Symbol,
        form: &Datum,
    ) -> Refusable<Definition> {
        let (written, rest) = name_and_rest(form);
        match self.names.globals[global].definer {
            Definer::Helper => {
                let name = written.symbol().unwrap_or(name);
                self.macro_of(name, rest, form).map(Definition::Helper)
            }
            Definer::Struct => self.define_struct(global, name, form).map(Definition::Type),
            Definer::Enum | Definer::Flags => {
                self.define_enum(global, name, form).map(Definition::Type)
            }
            Definer::Shared => self.define_shared(name, form).map(Definition::Variable),
            Definer::Variable => Ok(Definition::Variable(self.define_variable(global, name))),
            Definer::Alias => self.define_alias(form).map(Definition::Type),
            Definer::Constant => self.define_constant(name, form).map(Definition::Constant),
            Definer::Uniform => {
                self.uniform(name.clone(), rest, form, None).map(Definition::Uniform)
            }
            Definer::Switch => {
                self.define_setting(name, form, UniformKind::Switch).map(Definition::Uniform)
            }
            Definer::Specialization => self
                .define_setting(name, form, UniformKind::Specialization)
                .map(Definition::Uniform),
            Definer::BindGroup => {
                self.define_bind_group(global, name, form).map(|_| Definition::Module)
            }
            Definer::Shader => self.define_shader(name, form).map(Definition::Shader),
            Definer::Program if form.operands_of("define-module").is_some() => {
                self.define_module(name, form).map(|()| Definition::Module)
            }
            Definer::Program => self.define_program(name, form).map(|()| Definition::Module),
            Definer::Macro | Definer::Function | Definer::PartOf(_) => {
                unreachable!("it has its meaning when it is gathered, or from its whole")
            }
        }
    }

    /// Refuses `global` if it is one type in Rust, and has used a switch in a size since `before`.
    fn check_sizing(&mut self, global: Handle<Global>, before: usize) -> Refusable<()> {
        let Some(&switch) = self.sizing_switches.get(before) else { return Ok(()) };
        let Global { name, form, definer, .. } = &self.names.globals[global];
        match definer {
            Definer::Alias => _ = self.switched_aliases.insert(global, switch),
            Definer::Struct | Definer::BindGroup | Definer::Constant => {
                let text = format!(
                    "{name} is the same in every program, so the switch {} can't be a length in \
                     it. Use a constant here, or make that array a uniform of its own.",
                    self.definitions.uniforms[switch].name
                );
                return Err(self.reporter.error(Kind::Type, name_and_rest(form).0, text));
            }
            _ => {}
        }
        Ok(())
    }

    /// The part of `whole` that is called `name`, unless another definition has that name.
    pub(super) fn part(
        &self,
        whole: Handle<Global>,
        space: Space,
        name: &Symbol,
    ) -> Option<Handle<Global>> {
        let part = self.names.own(self.names.globals[whole].home, space, name)?;
        let Global { definer, state, .. } = &self.names.globals[part];
        (*definer == Definer::PartOf(whole) && matches!(state, State::Unread)).then_some(part)
    }
}
