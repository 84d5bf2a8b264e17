//! `define-enum` and `define-flags`.

use crate::index::EntityKind;
use base::syntax::DatumKind;
use rustc_hash::FxHashSet;

use super::namespace::{Definer, Definition, Global, Operator, Space, State};
use super::options::{leading_documentation, name_and_rest};
use super::{Callee, Expander};
use crate::types::{Enum, Member, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::{Datum, Symbol};

impl Expander<'_> {
    pub(super) fn define_enum(
        &mut self,
        global: Handle<Global>,
        name: &Symbol,
        form: &Datum,
    ) -> Refusable<Ty> {
        let Global { home, definer, .. } = self.names.globals[global];
        let ((written, rest), is_flags) = (name_and_rest(form), definer == Definer::Flags);
        let (documentation, members) = leading_documentation(rest);
        if members.is_empty() {
            return Err(self.malformed(form, "it needs at least one member, written as a keyword."));
        }
        if let Some(extra) = members.get(u32::BITS as usize).filter(|_| is_flags) {
            let text = "flags are the bits of a :uint, and this one exceeds the limit of 32.";
            return Err(self.reporter.error(Kind::Limit, extra, text));
        }
        let mut seen = FxHashSet::default();
        let members = all_of((0..).zip(members).map(|(position, written)| {
            let member = self.member(written, if is_flags { 1 << position } else { position })?;
            if !seen.insert(member.name.clone()) {
                let text = format!("two members are called :{}.", member.name.to_uppercase());
                return Err(self.reporter.error(Kind::Duplicate, written, text));
            }
            Ok(member)
        }))?;
        let (name, span, seen_by) = (name.shared_name(), written.span, self.names.importers(home));
        let definition = Enum { name, documentation, is_flags, members, span, seen_by };
        let handle = self.definitions.types.add_enum(definition);
        if let Some(part) = written.symbol().and_then(|it| self.part(global, Space::Operator, it)) {
            let constructor = Definition::Operator(Operator::Callee(Callee::Flags(handle)));
            self.names.globals[part].state = State::Read(Ok(constructor));
        }
        Ok(Ty::Enum(handle))
    }

    fn member(&mut self, written: &Datum, number: u32) -> Refusable<Member> {
        let (keyword, options) =
            written.list().and_then(<[_]>::split_first).unwrap_or((written, &[]));
        let DatumKind::Keyword(name) = &keyword.kind else {
            let text =
                "a member is a keyword, such as :opaque, or (:opaque :documentation \"...\").";
            return Err(self.malformed(written, text));
        };
        let [documentation] = self.options(options, ["documentation"], "a member")?;
        let documentation = self.documentation_option(documentation)?;
        self.note_part(name, EntityKind::Member, keyword.span);
        Ok(Member { name: name.shared_name(), number, documentation, span: keyword.span })
    }
}
