//! `define-module` and `define-external-function`: functions that the host's WGSL calls, and
//! functions that it supplies.

use std::rc::Rc;

use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Budget, Refusable, all_of};
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};
use clsl_runtime::{Group, Stage};

use super::namespace::{Definer, Space};
use super::options::{leading_documentation, listed_in, name_and_rest};
use super::{Expander, Export, External, Function, FunctionKind, Module, Parameter};

impl Expander<'_> {
    pub(super) fn define_module(&mut self, name: &Symbol, form: &Datum) -> Refusable<()> {
        let (written_name, rest) = name_and_rest(form);
        let (documentation, items) = leading_documentation(rest);
        let known =
            ["functions", "vertex", "fragment", "compute", "group", "first-binding", "metadata"];
        let [lists @ .., group, first_binding, metadata] =
            self.options(items, known, "a module")?;
        let stages = [None, Some(Stage::Vertex), Some(Stage::Fragment), Some(Stage::Compute)];
        let listed = stages.into_iter().zip(lists);
        let listed =
            listed.flat_map(|(stage, list)| listed_in(list).iter().map(move |it| (stage, it)));
        let exports: Vec<_> = all_of(listed.map(|(stage, written)| {
            Ok(Export { function: self.exported_function(written)?, stage, form: written.clone() })
        }))?;
        if exports.is_empty() {
            let text = "a module needs functions: list their names after :functions, or after \
                        :vertex, :fragment or :compute.";
            return Err(self.malformed(written_name, text));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        if let Some(twice) = exports.iter().find(|it| !seen.insert(it.function)) {
            let text = format!(
                "{} is listed twice. A function under :functions serves every stage.",
                twice.form
            );
            return Err(self.reporter.error(Kind::Duplicate, &twice.form, text));
        }
        let first_binding =
            first_binding.map(|it| self.whole_number(it, 0..=999, ":first-binding"));
        let module = Module {
            name: name.clone(),
            form: written_name.clone(),
            documentation,
            exports,
            first_binding: first_binding.transpose()?.unwrap_or(0),
            group: group
                .map(|it| self.whole_number(it, 0..=Group::ALL.len() as u32 - 1, ":group"))
                .transpose()?
                .map(|it| Group::ALL[it as usize]),
            metadata: metadata.map_or(Ok(Vec::new()), |list| self.metadata(list))?,
        };
        self.reporter.spend(Budget::Programs, 1, written_name)?;
        self.definitions.modules.push(module);
        Ok(())
    }

    fn exported_function(&mut self, written: &Datum) -> Refusable<Handle<Function>> {
        let name = self.name(written, "a function")?;
        let global = self.global(Space::Operator, &name, written)?;
        let function = global.filter(|&it| self.names.globals[it].definer == Definer::Function);
        if let Some(&found) = function.and_then(|it| self.reserved.get(&it)) {
            return Ok(found);
        }
        let advice = match global {
            Some(_) => " A module can only list what DEFINE-FUNCTION defines.".into(),
            None => {
                self.refuse_hidden(Space::Operator, written).map_or(Ok(()), Err)?;
                let known =
                    self.names.spellings(self.site, Space::Operator, |it| it == Definer::Function);
                suggestion(name.name(), known)
            }
        };
        let text = format!("there is no function named {name}.{advice}");
        Err(self.reporter.error(Kind::Undefined, written, text))
    }

    /// A function with no body, whose calls go to the host.
    pub(super) fn define_external(&mut self, name: &Symbol, form: &Datum) -> Function {
        let mut external = None;
        let function = self.function_of((name, FunctionKind::Defined), &[], form, |expander| {
            let (written, [lambda_list, rest @ ..]) = name_and_rest(form) else {
                let text = "write (define-external-function name ((parameter type) ...) :result \
                            type).";
                return Err(expander.malformed(form, text));
            };
            let parameters = expander.external_parameters(lambda_list)?;
            external = Some(Rc::new(expander.external(written, leading_documentation(rest).1)?));
            Ok(parameters)
        });
        Function { external, ..function }
    }

    fn external_parameters(&mut self, lambda_list: &Datum) -> Refusable<Vec<Parameter>> {
        let mark = self.body.variables.mark();
        all_of(self.lambda_list(lambda_list)?.iter().map(|item| {
            let Some([name, designator]) = item.list() else {
                let text = "each parameter of an external function is written (name type), as in \
                            (uv :vec2).";
                return Err(self.malformed(item, text));
            };
            let ty = self.value_type(designator)?;
            self.bind_distinct(mark, name, Some(ty)).map(Parameter::required)
        }))
    }

    fn external(&mut self, written: &Datum, options: &[Datum]) -> Refusable<External> {
        let known = ["result", "wgsl-name", "uniform-control-flow", "uniform-result"];
        let [result, given, control_flow, uniform_result] =
            self.options(options, known, "an external function")?;
        let name = match given {
            Some(given) => given.string().map(String::from),
            None => written.symbol().map(|it| it.name().replace('-', "_")),
        };
        let Some(name) = name.filter(|it| ir::is_external_name(it)) else {
            let text = "this is not a name that WGSL can call. Give :wgsl-name a string of ASCII \
                        letters, digits and underscores that starts with a letter.";
            return Err(self.malformed(given.unwrap_or(written), text));
        };
        Ok(External {
            name: name.into(),
            result: result.map(|it| self.value_type(it)).transpose()?,
            needs_uniform_control_flow: self.flag(control_flow)?,
            has_uniform_result: self.flag(uniform_result)?,
        })
    }
}
