//! `define-bind-group`: uniforms that have one layout, whichever of them a program reads.

use clsl_runtime::Stage;

use super::namespace::{Definition, Global, Space, State};
use super::options::{leading_documentation, name_and_rest};
use super::{BindGroup, Expander};
use base::arena::Handle;
use base::reporter::Refusable;
use base::syntax::{Datum, Symbol};

const SYNTAX: &str = "write (define-bind-group name group (uniform type) ...), where group is \
                      :frame, :material, :draw, :pass or an index.";

impl Expander<'_> {
    pub(super) fn define_bind_group(
        &mut self,
        global: Handle<Global>,
        name: &Symbol,
        form: &Datum,
    ) -> Refusable<Handle<BindGroup>> {
        let (written_name, rest) = name_and_rest(form);
        let (heading, rest) =
            rest.split_first().map_or((form, rest), |(heading, rest)| (heading, rest));
        let (documentation, members) = leading_documentation(rest);
        let handle = match members {
            [] => Err(self.malformed(form, SYNTAX)),
            _ => self.bind_group(name, written_name, heading, documentation),
        };
        for member in members {
            let Some([written, rest @ ..]) = member.list() else {
                let text = "a member of a bind group is written (name type), as in (*view* :mat4).";
                self.malformed(member, text);
                continue;
            };
            let part = written.symbol().and_then(|name| self.part(global, Space::Variable, name));
            let Some(part) = part else { continue };
            let name = self.outer_name(part);
            let uniform = handle.and_then(|handle| {
                let uniform = self.uniform(name.clone(), rest, member, Some(handle))?;
                self.definitions.bind_groups[handle].members.push(uniform);
                Ok(uniform)
            });
            self.names.globals[part].state = State::Read(uniform.map(Definition::Uniform));
        }
        handle
    }

    fn bind_group(
        &mut self,
        name: &Symbol,
        form: &Datum,
        heading: &Datum,
        documentation: Option<String>,
    ) -> Refusable<Handle<BindGroup>> {
        let (keyword, options) =
            heading.list().and_then(<[_]>::split_first).unwrap_or((heading, &[]));
        let group = self.group(keyword)?;
        let [dynamic, stages] = self.options(options, ["dynamic", "stages"], "a bind group")?;
        let is_dynamic = self.flag(dynamic)?;
        let stages = stages.map(|_| self.choices(stages, Stage::ALL)).transpose()?;
        let (name, form, members) = (name.clone(), form.clone(), Vec::new());
        Ok(self.definitions.bind_groups.add(BindGroup {
            name,
            form,
            documentation,
            group,
            is_dynamic,
            stages,
            members,
        }))
    }
}
