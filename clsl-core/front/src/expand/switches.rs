//! Values that are settled after the code is written: a switch by each program, and a
//! specialization constant by each pipeline. Code reads either as it reads a uniform.

use clsl_runtime::Group;

use super::namespace::{Definer, Definition, Space};
use super::options::{leading_documentation, listed_in, name_and_rest};
use super::{Expander, Program, Uniform, UniformKind, UniformShape};
use crate::lisp;
use crate::types::{Data, Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, all_of};
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};

impl Expander<'_> {
    /// Defines a switch or a specialization constant.
    pub(super) fn define_setting(
        &mut self,
        name: &Symbol,
        form: &Datum,
        kind: UniformKind,
    ) -> Refusable<Handle<Uniform>> {
        let what = if kind == UniformKind::Switch { "switch" } else { "specialization constant" };
        let (_, [default, rest @ ..]) = name_and_rest(form) else {
            let text = format!("a {what} needs a default value after its name.");
            return Err(self.malformed(form, text));
        };
        let (documentation, options) = leading_documentation(rest);
        let [declared] = self.options(options, ["type"], format_args!("a {what}"))?;
        let ty = match declared {
            Some(designator) => Some(self.value_type(designator)?),
            // What Lisp can't evaluate is refused below, with Lisp's reason.
            None => lisp::evaluate(default, self)
                .map_or(Some(Ty::INT), |value| self.definitions.types.type_of_data(&value)),
        };
        let Some(
            ty @ Ty::Scalar(Element::Bool | Element::Int | Element::Uint | Element::Float)
            | ty @ Ty::Enum(_),
        ) = ty
        else {
            let text = format!(
                "a {what} must be a :bool, an :int, a :uint, a :float or an enum. For a vector, \
                 define one for each component."
            );
            return Err(self.reporter.error(Kind::Type, declared.unwrap_or(default), text));
        };
        let value = self.constant_data(default, ty, format_args!("the default of {name}"))?;
        Ok(self.definitions.uniforms.add(Uniform {
            name: name.clone(),
            form: form.clone(),
            shape: UniformShape { ty, group: Group::Material, kind },
            options: Default::default(),
            bind_group: None,
            value: Some(value),
            documentation,
            metadata: Vec::new(),
        }))
    }

    /// `program` with its `:switches` set.
    pub(super) fn with_switches(
        &mut self,
        mut program: Program,
        switches: Option<&Datum>,
    ) -> Refusable<Program> {
        let mut named = Vec::new();
        for pair in listed_in(switches).chunks(2) {
            let switch = self.switch(&pair[0], &mut named)?;
            let Some(value) = pair.get(1) else {
                return Err(self.malformed(
                    &pair[0],
                    ":switches takes each switch followed by its value, as in (+skinned+ t +lamps+ \
                     4).",
                ));
            };
            program.switches.push((switch, self.switch_value(switch, value)?));
        }
        Ok(program)
    }

    /// The value that `form` gives `switch`.
    pub(super) fn switch_value(
        &mut self,
        switch: Handle<Uniform>,
        form: &Datum,
    ) -> Refusable<Data> {
        let Uniform { name, shape, .. } = &self.definitions.uniforms[switch];
        let (name, ty) = (name.clone(), shape.ty);
        self.constant_data(form, ty, format_args!("the value of {name}"))
    }

    /// `program` once for each way to turn its `:variants` on and off.
    pub(super) fn variants(
        &mut self,
        program: Program,
        variants: Option<&Datum>,
    ) -> Refusable<Vec<Program>> {
        let mut named = program.switches.iter().map(|it| it.0).collect();
        let mut all = vec![program];
        for (index, written) in listed_in(variants).iter().enumerate() {
            let switch = self.switch(written, &mut named)?;
            let Uniform { name, shape, .. } = &self.definitions.uniforms[switch];
            if shape.ty != Ty::BOOL {
                let text = format!(
                    "{name} is not a boolean, so it can't be listed in :variants. Use \
                     DEFINE-FAMILY, which takes switches of any type but :float."
                );
                return Err(self.reporter.error(Kind::Type, written, text));
            }
            if index == limits::VARIANT_SWITCHES {
                let text = format!(
                    "each switch doubles the number of programs, and this one exceeds the limit of \
                     {index} switches. Use DEFINE-FAMILY, and list only the combinations that you \
                     need."
                );
                return Err(self.reporter.error(Kind::Limit, written, text));
            }
            let suffix = stem(name).to_owned();
            let mut turned_on = all.clone();
            all.iter_mut().for_each(|off| off.switches.push((switch, Data::Number(0.0))));
            all_of(turned_on.iter_mut().map(|on| {
                on.name = self.symbols.intern(&format!("{}-{suffix}", on.name.name()));
                on.switches.push((switch, Data::Number(1.0)));
                self.claim((Space::Program, &on.name), written, &on.form, Definer::Program)
            }))?;
            all.append(&mut turned_on);
        }
        Ok(all)
    }

    /// The switch that `written` names, which joins those that the program has `named`.
    pub(super) fn switch(
        &mut self,
        written: &Datum,
        named: &mut Vec<Handle<Uniform>>,
    ) -> Refusable<Handle<Uniform>> {
        let name = self.name(written, "a switch")?;
        let global = self.global(Space::Variable, &name, written)?;
        let global = global.filter(|&it| self.names.globals[it].definer == Definer::Switch);
        let Some(Definition::Uniform(handle)) =
            global.map(|it| self.demand(it, written)).transpose()?
        else {
            self.refuse_hidden(Space::Variable, written).map_or(Ok(()), Err)?;
            let switches =
                self.names.spellings(self.site, Space::Variable, |it| it == Definer::Switch);
            let advice = suggestion(name.name(), switches);
            let text = format!("{name} is not a switch. Define one with DEFINE-SWITCH.{advice}");
            return Err(self.reporter.error(Kind::Undefined, written, text));
        };
        if named.contains(&handle) {
            let text = format!("{name} is given twice.");
            return Err(self.reporter.error(Kind::Duplicate, written, text));
        }
        named.push(handle);
        Ok(handle)
    }
}

/// A switch's name without its library and its earmuffs, as part of a variant's name.
pub(super) fn stem(switch: &Symbol) -> &str {
    switch.name().rsplit(':').next().unwrap_or_default().trim_matches(['+', '*'])
}
