//! `declare`, at the start of a body.

use super::namespace::Space;
use super::scope::Meaning;
use super::{Expander, Node, NodeKind, Policy, Usage, is_written};
use base::diagnostic::Kind;
use base::reporter::Refusable;
use base::spelling::suggestion;
use base::syntax::Datum;
use ir::Divergence;

const DECLARATIONS: [&str; 6] =
    ["type", "optimize", "derivative-uniformity", "subgroup-uniformity", "ignore", "ignorable"];
const QUALITIES: [&str; 5] = ["safety", "speed", "space", "debug", "compilation-speed"];

impl Expander<'_> {
    /// `statements`, then `body` under the declarations that start it, which hold to the end of the
    /// scope. The form that has this body bound the variables from `first_bound` on.
    pub(super) fn declaring_body(
        &mut self,
        first_bound: usize,
        mut statements: Vec<Node>,
        body: &[Datum],
        whole: &Datum,
    ) -> Node {
        let forms = self.declarations(first_bound, &mut statements, body);
        if forms.is_empty() {
            statements.push(self.node(NodeKind::Nil, whole));
        }
        let statements = self.forms_after(statements, forms);
        self.node(NodeKind::Progn(statements), whole)
    }

    /// Applies the declarations that start `body`, and gives the forms after them. What is left to
    /// check joins `statements`.
    pub(super) fn declarations<'d>(
        &mut self,
        first_bound: usize,
        statements: &mut Vec<Node>,
        mut body: &'d [Datum],
    ) -> &'d [Datum] {
        while let Some(specifiers) = body.first().and_then(|form| form.operands_of("declare")) {
            for specifier in specifiers {
                if let Err(error) = self.declaration(specifier, first_bound, statements) {
                    statements.insert(0, self.node(NodeKind::Refused(error), specifier));
                }
            }
            body = &body[1..];
        }
        body
    }

    fn declaration(
        &mut self,
        specifier: &Datum,
        first_bound: usize,
        statements: &mut Vec<Node>,
    ) -> Refusable<()> {
        let (head, operands) =
            specifier.list().and_then(<[_]>::split_first).unwrap_or((specifier, &[]));
        let names_a_type =
            head.symbol().is_none_or(|name| self.definer(Space::Type, name).is_some())
                && specifier.list().is_some();
        match (head.symbol().map_or("", |name| name.name()), operands) {
            ("type", [designator, names @ ..]) => {
                self.declare_type(designator, names, first_bound, statements)
            }
            ("optimize", qualities) => {
                qualities.iter().try_for_each(|quality| self.declare_quality(quality))
            }
            (name @ ("derivative-uniformity" | "subgroup-uniformity"), [level]) => {
                let level = self.choice(Some(level), &[":error", ":warning", ":off"])?;
                let Policy { derivatives, subgroups, .. } = &mut self.body.policy;
                *(if name == "subgroup-uniformity" { subgroups } else { derivatives }) = level
                    .and_then(|level| Divergence::from_name(&level[1..]))
                    .unwrap_or(Divergence::Error);
                Ok(())
            }
            (kind @ ("ignore" | "ignorable"), names) => names.iter().try_for_each(|name| {
                self.declare_ignored(name, kind == "ignore" && is_written(specifier), first_bound)
            }),
            (_, names) if names_a_type => self.declare_type(head, names, first_bound, statements),
            (name, _) => {
                let text = format!(
                    "clsl has no such declaration.{} It supports (type :float x), (optimize \
                     (safety 0)), (derivative-uniformity :warning), (subgroup-uniformity :off), \
                     (ignore x) and (ignorable x).",
                    suggestion(name, DECLARATIONS)
                );
                Err(self.malformed(specifier, text))
            }
        }
    }

    fn declare_ignored(
        &mut self,
        written: &Datum,
        is_forbidden: bool,
        first_bound: usize,
    ) -> Refusable<()> {
        match written.symbol().and_then(|name| self.body.variables.find(name)) {
            Some(&Meaning::Variable(variable)) => {
                self.note_declared(written, variable);
                let is_forbidden = is_forbidden && variable.index() >= first_bound;
                self.body.declared[variable].usage =
                    if is_forbidden { Usage::Forbidden } else { Usage::Settled };
                Ok(())
            }
            // Expanded to learn whether it is bound. That is a use of a local function.
            _ => match self.form(written).kind {
                NodeKind::Refused(error) => Err(error),
                _ => Ok(()),
            },
        }
    }

    fn declare_type(
        &mut self,
        designator: &Datum,
        names: &[Datum],
        first_bound: usize,
        statements: &mut Vec<Node>,
    ) -> Refusable<()> {
        let ty = self.sized_type(designator)?;
        for written in names {
            let name = self.name(written, "a variable")?;
            match self.body.variables.find(&name) {
                Some(&Meaning::Variable(variable)) if variable.index() >= first_bound => {
                    self.note_declared(written, variable);
                    if let Some(earlier) = self.body.declared[variable]
                        .declared
                        .replace(ty)
                        .filter(|&earlier| earlier != ty)
                    {
                        let earlier = self.definitions.types.designator(earlier);
                        let text = format!("{name} already has the type {earlier}.");
                        return Err(self.reporter.error(Kind::Type, written, text));
                    }
                }
                _ => {
                    let variable = self.operand(written);
                    let check = self.add(NodeKind::The(vec![ty], variable), written);
                    statements.push(self.never_run(check, written));
                }
            }
        }
        Ok(())
    }

    fn declare_quality(&mut self, quality: &Datum) -> Refusable<()> {
        let (name, level) = match quality.list() {
            Some([name, level]) => (name, self.whole_number(level, 0..=3, "a quality's level")?),
            _ => (quality, 3),
        };
        if self.choice(Some(name), &QUALITIES)? == Some("safety") {
            self.body.policy.guarded = level > 0;
        }
        Ok(())
    }
}
