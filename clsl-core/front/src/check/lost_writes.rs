//! Refuses the writes that in Lisp would change an original, and here would change a copy unseen.
//!
//! Lisp shares a struct or an array wherever it is bound or passed. Shader code copies it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::unread_write;
use super::{Checker, Expr, ExprKind, Place, Root, Sharing, Variable, VariableKind};
use crate::expand::UniformKind;
use crate::types::Ty;
use base::arena::{Arena, Handle};
use base::diagnostic::Kind;
use base::reporter::Refusable;
use base::source::Span;
use ir::Access;

type Variables = FxHashSet<Handle<Variable>>;

/// What one walk of a function finds.
struct Survey<'e> {
    exprs: &'e Arena<Expr>,
    /// The variables that hold what Lisp would share with another place.
    copies: Variables,
    /// The variables whose parts are assigned.
    written: Vec<Handle<Variable>>,
    passed: Vec<Passing>,
    /// What is returned from each block, by its label.
    returned: FxHashMap<usize, Vec<Handle<Expr>>>,
    /// What each temporary of an array or a struct was bound to.
    held: FxHashMap<Handle<Variable>, Handle<Expr>>,
}

/// A place that is an argument.
struct Passing {
    place: Place,
    /// The parameter, if its function stands in line. If not, it is one that the callee changes.
    parameter: Option<Handle<Variable>>,
    span: Span,
}

impl<'e> Survey<'e> {
    /// The forms that may give `expr` its values, once all of it has been walked.
    fn origins(&self, expr: Handle<Expr>) -> Vec<&'e Expr> {
        let (mut found, mut open) = (Vec::new(), vec![expr]);
        let returned =
            |label: &super::Label| self.returned.get(&label.0).into_iter().flatten().copied();
        while let Some(expr) = open.pop().map(|handle| &self.exprs[handle]) {
            match &expr.kind {
                ExprKind::Progn(forms) => open.extend(forms.handles().next_back()),
                ExprKind::Prog1(forms) => open.push(forms[0]),
                ExprKind::If(parts) => open.extend(&parts[1..]),
                ExprKind::Case(case) => open.extend(case.clauses.handles()),
                ExprKind::Values(all) => open.extend(all.handles()),
                ExprKind::NthValue(_, inner) | ExprKind::Store(_, inner) => open.push(*inner),
                ExprKind::Block(label, body) => open.extend(returned(label).chain([*body])),
                ExprKind::Loop(label, ..) => open.extend(returned(label)),
                ExprKind::Dotimes(it) => open.extend(returned(&it.label).chain([it.result])),
                ExprKind::Temporary(held) if self.held.contains_key(held) => {
                    open.push(self.held[held])
                }
                _ => found.push(expr),
            }
        }
        found
    }
}

impl Checker<'_> {
    /// Checks the body of the function of this frame, and says what its callers must know.
    pub(super) fn refuse_lost_writes(
        &mut self,
        body: Handle<Expr>,
        parameters: &[(Handle<Variable>, Ty)],
    ) -> Refusable<Sharing> {
        let gives_whole = self.build.exprs[body]
            .values
            .slots()
            .iter()
            .any(|&slot| is_shared_in_lisp(self.likely(slot)));
        if self.frame.suspects.is_empty() && !gives_whole {
            return Ok(Sharing::default());
        }
        let (copies, written, passed, returned, held) = Default::default();
        let mut survey =
            Survey { exprs: &self.build.exprs, copies, written, passed, returned, held };
        let own = parameters.iter().map(|&(variable, _)| variable);
        survey.copies.extend(own.clone().filter(|&it| self.frame.variables[it].is_parameter));
        self.survey(body, &mut survey);

        let gives_a_place = survey.origins(body).iter().any(|origin| match origin.kind {
            ExprKind::Read(Place { root: Root::Variable(variable), .. }) => {
                survey.copies.contains(&variable)
            }
            _ => self.is_shared(origin, &survey),
        });
        let Survey { copies, mut written, passed, .. } = survey;

        let mut changed: Variables = written.iter().copied().collect();
        // A parameter is passed on after it is bound, so from the end one pass follows each chain.
        for Passing { place, parameter, span } in passed.into_iter().rev() {
            if parameter.is_none_or(|parameter| changed.contains(&parameter)) {
                self.refuse_passing(&place, span)?;
                if let Root::Variable(variable) = place.root {
                    changed.insert(variable);
                }
            }
        }
        written.retain(|variable| copies.contains(variable));
        written.sort();
        written.dedup();
        if let Some((variable, span)) =
            unread_write(body, &written, (&self.build.exprs, &self.functions))
        {
            return Err(self.refuse_write(variable, span));
        }
        let changes = own.enumerate().filter(|(_, variable)| changed.contains(variable));
        Ok(Sharing {
            changes: changes.map(|(position, _)| position).collect(),
            gives_a_place: gives_whole && gives_a_place,
        })
    }

    fn survey<'e>(&self, handle: Handle<Expr>, survey: &mut Survey<'e>) {
        let expr = &survey.exprs[handle];
        expr.for_each_child(&mut |child| self.survey(child, survey));
        let pass = |survey: &mut Survey<'e>, argument, parameter| {
            for origin in survey.origins(argument) {
                if let ExprKind::Read(place) = &origin.kind {
                    survey.passed.push(Passing {
                        place: place.clone(),
                        parameter,
                        span: expr.span,
                    });
                }
            }
        };
        let hold = |survey: &mut Survey<'e>, variable, value| {
            if survey.origins(value).iter().any(|origin| self.is_shared(origin, survey)) {
                survey.copies.insert(variable);
            }
        };
        match &expr.kind {
            ExprKind::Return(label, value) => {
                survey.returned.entry(label.0).or_default().push(*value)
            }
            &ExprKind::Bind(ref variables, value) => {
                for &(position, variable) in variables.iter() {
                    if matches!(
                        self.likely(survey.exprs[value].values.get(position)),
                        Ty::Scalar(_)
                    ) {
                        continue;
                    }
                    hold(survey, variable, value);
                    if variables.len() == 1
                        && self.frame.variables[variable].kind == VariableKind::Temporary
                    {
                        survey.held.insert(variable, value);
                    }
                    if self.frame.variables[variable].is_parameter {
                        pass(survey, value, Some(variable));
                    }
                }
            }
            ExprKind::Store(Place { root: Root::Variable(variable), steps, ty, .. }, value) => {
                match steps[..] {
                    [] if matches!(ty, Ty::Scalar(_)) => {}
                    [] => hold(survey, *variable, *value),
                    _ => {
                        survey.written.push(*variable);
                        if is_shared_in_lisp(*ty) {
                            hold(survey, *variable, *value);
                        }
                    }
                }
            }
            ExprKind::Call(callee, arguments) => {
                let changes = &self.functions[*callee].sharing.changes;
                for argument in changes.iter().filter_map(|&it| arguments.handles().nth(it)) {
                    pass(survey, argument, None);
                }
            }
            _ => {}
        }
    }

    /// Whether in Lisp a write to a part of what `origin` gives could be seen through another
    /// place.
    fn is_shared(&self, origin: &Expr, survey: &Survey<'_>) -> bool {
        match origin.kind {
            ExprKind::Construct(_, parts) => (parts.handles())
                .filter(|&part| is_shared_in_lisp(self.likely(survey.exprs[part].values.get(0))))
                .any(|part| survey.origins(part).iter().any(|it| self.is_shared(it, survey))),
            ExprKind::Temporary(held) => survey.copies.contains(&held),
            ExprKind::Read(Place { root: Root::Variable(variable), .. }) => {
                self.frame.variables[variable].kind != VariableKind::Temporary
                    || survey.copies.contains(&variable)
            }
            ExprKind::Read(_) => true,
            ExprKind::Call(callee, _) => self.functions[callee].sharing.gives_a_place,
            _ => false,
        }
    }

    /// Refuses to pass `place` to what changes it, if it is all of something that invocations
    /// share.
    fn refuse_passing(&mut self, place: &Place, span: Span) -> Refusable<()> {
        let (what, name) = match place.root {
            _ if !place.steps.is_empty() || !is_shared_in_lisp(place.ty) => return Ok(()),
            Root::Uniform(uniform) => match self.uniform(uniform) {
                buffer if buffer.shape.kind == UniformKind::Buffer(Access::ReadWrite) => {
                    ("storage buffer", buffer.name.to_string())
                }
                _ => return Ok(()),
            },
            Root::Variable(variable)
                if self.frame.variables[variable].kind == VariableKind::Shared =>
            {
                ("shared variable", self.name_of(variable))
            }
            Root::Variable(variable)
                if self.frame.variables[variable].kind == VariableKind::Payload =>
            {
                ("payload", self.name_of(variable))
            }
            Root::Variable(_) | Root::Slice(..) => return Ok(()),
            Root::Global(global) => {
                ("global variable", self.definitions.variables[global].name.to_string())
            }
        };
        let text = format!(
            "this passes the {what} {name} to a function that assigns its parts, but each \
             invocation passes a copy, so the function does not change {name}. Make that parameter \
             :inout, as in (name type :inout t). If a copy is meant, pass ({} {}).",
            self.copier(place.ty),
            name.to_lowercase()
        );
        let form = self.frame.suspects[&span].clone();
        Err(self.error(Kind::Place, &form, text))
    }

    fn refuse_write(&mut self, variable: Handle<Variable>, span: Span) -> base::reporter::Reported {
        let name = self.name_of(variable);
        let advice = match self.frame.variables[variable].is_parameter {
            true => format!(
                "Make the parameter :inout, as in ({} type :inout t), or return it.",
                name.to_lowercase()
            ),
            false => format!("Assign the original's part itself, or store {name} back afterwards."),
        };
        let text = format!(
            "this changes a part of {name}, which is a copy, and nothing reads {name} afterwards, \
             so the change is lost. {advice}"
        );
        let form = self.frame.suspects[&span].clone();
        self.error(Kind::Place, &form, text)
    }

    fn name_of(&self, variable: Handle<Variable>) -> String {
        self.frame.variables[variable].name.as_deref().unwrap_or_default().to_uppercase()
    }

    fn copier(&self, ty: Ty) -> String {
        match ty {
            Ty::Struct(of) => format!("copy-{}", self.types[of].name),
            _ => "copy-seq".into(),
        }
    }
}

fn is_shared_in_lisp(ty: Ty) -> bool {
    matches!(ty, Ty::Array(_) | Ty::Struct(_))
}
