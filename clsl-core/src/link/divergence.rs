//! Words the failures of the uniformity analysis in the terms of the shader's code.

use crate::lower::Lowered;
use base::diagnostic::{Diagnostic, Kind, Severity};
use base::reporter::{Refusable, Reporter};
use ir::uniformity::{self, Failure, Need, Step, StepKind};
use ir::{Divergence, Effect, Module, Op, Site, Space, Stage, Team, Value};

/// Reports each failure of `lowered`, which is refused if one is an error.
pub(super) fn report(reporter: &mut Reporter, lowered: &Lowered) -> Refusable<()> {
    let severity = |site| match lowered.module.instruction(site).divergence {
        Divergence::Error => Some(Severity::Error),
        Divergence::Warning => Some(Severity::Warning),
        Divergence::Off => None,
    };
    let mut outcome = Ok(());
    for failure in uniformity::failures(&lowered.module, &severity) {
        let first = failure.origin[0];
        let text = Wording { reporter, lowered, module: &lowered.module, failure: &failure }.text();
        let reported = reporter.add(Diagnostic {
            severity: failure.severity,
            definition: Some(lowered.definitions[first.function.index()].to_uppercase()),
            ..Diagnostic::error(Kind::Uniformity, lowered.module.instruction(first).span, text)
        });
        if failure.severity == Severity::Error {
            outcome = Err(reported);
        }
    }
    outcome
}

struct Wording<'a> {
    reporter: &'a Reporter,
    lowered: &'a Lowered,
    module: &'a Module,
    failure: &'a Failure,
}

const DECLARATION: &str = "If you know that all four always take the same path, put (declare \
                           (derivative-uniformity :warning)) around it to make this a warning, or \
                           :off to silence it.";

impl Wording<'_> {
    /// The form that `site` came from, with `count` of its items.
    fn form(&self, site: Site, count: usize) -> String {
        self.reporter
            .written(self.module.instruction(site).span)
            .map_or_else(|| "a form".into(), |form| form.opening(count))
    }

    fn whole(&self, site: Site) -> String {
        self.form(site, usize::MAX)
    }

    fn text(&self) -> String {
        let (&operation, calls) =
            self.failure.origin.split_last().expect("a failure has an origin");
        let (need, advice) = self.need(operation);
        // Each call is to the function that the next site is in.
        let callee = |next: &Site| self.lowered.definitions[next.function.index()].to_uppercase();
        let route: String = calls
            .iter()
            .zip(&self.failure.origin[1..])
            .take(4)
            .map(|(&call, next)| format!("{} calls {}, where ", self.whole(call), callee(next)))
            .collect();
        let further = if calls.len() > 4 { "further calls lead to where " } else { "" };
        format!(
            "{route}{further}{} {need}. But {} {}. {advice}",
            self.whole(operation),
            self.circumstance(),
            self.source()
        )
    }

    /// What the operation needs and why, and what to do instead.
    fn need(&self, operation: Site) -> (&'static str, String) {
        match self.module.instruction(operation).op {
            Op::Barrier => (
                "waits for the whole workgroup, so it needs uniform control flow",
                "Move the barrier to where every invocation reaches it, and leave only the work \
                 inside the condition."
                    .into(),
            ),
            Op::SetMeshCounts => (
"outputs one mesh for the whole workgroup, so every invocation must run it, with the \
                 same counts",
"Make it depend only on what they share: uniforms, the payload, (workgroup-id), and \
                 what WORKGROUP-UNIFORM-LOAD returns.".into()),
Op::WorkgroupUniformLoad => (
                "waits for the whole workgroup and reads one place for all of it, so every \
                 invocation must run it, with the same indices",
                "Move it to where every invocation reaches it, or call BARRIER and then read the \
                 place normally."
                    .into(),
            ),
            op if op.team() == Some(Team::Subgroup) => (
                "is executed by a whole subgroup together, so it needs uniform control flow",
                "Move it to where every invocation reaches it, and have the others pass a neutral \
                 value, such as 0 for a sum. Under (declare (subgroup-uniformity :off)) it \
                 involves whichever invocations the GPU is running together there."
                    .into(),
            ),
            Op::ExternalQuad | Op::ExternalWorkgroup => (
                "is declared with :uniform-control-flow",
                "Move the call to where every invocation reaches it, and choose between the \
                 results afterwards."
                    .into(),
            ),
            Op::Store => (
                "sets the levels of the whole patch, so every invocation of the patch must run it, \
                 with the same levels",
                "Make it depend only on what they share: uniforms, (primitive-id), and inputs at \
                 an index that is the same for all of them."
                    .into(),
            ),
            Op::Sample | Op::SampleBias | Op::SampleCompare | Op::SampleCompareBias => (
                "picks its level of detail from derivatives, which the four fragments of a quad \
                 compute together, so it needs uniform control flow",
                format!(
                    "Sample the texture earlier, where all four fragments reach it, or pass SAMPLE \
                     a :LEVEL, or a :DDX and :DDY that were computed there. {DECLARATION}"
                ),
            ),
            _ => (
                "takes a derivative, which the four fragments of a quad compute together, so it \
                 needs uniform control flow",
                format!(
                    "Take it earlier, where all four fragments reach it, and choose between the \
                     results afterwards. {DECLARATION}"
                ),
            ),
        }
    }

    /// What decides whether the operation runs, or what it stores, up to the thing that it depends
    /// on.
    fn circumstance(&self) -> String {
        let Failure { path, parameter, kind, need, origin, .. } = self.failure;
        let subject = if origin.len() > 1 { "the call" } else { "it" };
        match (parameter, path[0]) {
            _ if *need == Need::Counts => "the counts depend on".into(),
            _ if *need == Need::Place => "the place depends on".into(),
            (Some(_), _) if *need == Need::Stored => {
                "the levels come from an argument, which depends on".into()
            }
            (Some(_), _) => "whether it runs is decided by an argument, which depends on".into(),
            _ if *kind == uniformity::Kind::Stored => "the levels depend on".into(),
            (_, Step { kind: StepKind::Exit { of }, site }) => match of {
                Some(of)
                    if self.module.instruction(of).span == self.module.instruction(site).span =>
                {
                    format!(
                        "{subject} is in the loop {}, whose length depends on",
                        self.form(of, 2)
                    )
                }
                _ => format!(
                    "some invocations may leave by {} while others go on to {subject}, and which \
                     ones leave depends on",
                    self.whole(site)
                ),
            },
            (_, Step { site, .. }) => format!(
                "{subject} is in a branch of {}, and that choice depends on",
                self.form(site, 2)
            ),
        }
    }

    /// The name of an exported function's parameter that the instruction at `site` takes.
    fn parameter_at(&self, site: Site) -> Option<&str> {
        let is_open = self.module.is_hosted() && self.module.exports.contains(&site.function);
        let function = &self.module.functions[site.function];
        self.module.instruction(site).operands.iter().find_map(|operand| match *operand {
            Value::Parameter(index) if is_open => Some(&*function.parameters[index as usize].name),
            _ => None,
        })
    }

    /// What differs between invocations, and the variables by which it arrives.
    fn source(&self) -> String {
        let path = &self.failure.path;
        let last = path[path.len() - 1].site;
        let (instruction, parameter) = (self.module.instruction(last), self.parameter_at(last));
        let source = match self
            .failure
            .source_global(self.module)
            .map(|global| &self.module.globals[global])
        {
            Some(global) if global.options.built_in.is_none() => {
                let what = match global.space {
                    Space::Input => "an input",
                    Space::Workgroup => "a shared variable",
                    Space::Private => "a global variable",
                    Space::Payload => "a payload that shaders may write",
                    Space::Storage => "a storage buffer that shaders may write",
                    _ => "a storage image that shaders may write",
                };
                format!("{}, {what}", global.name.to_uppercase())
            }
            None if instruction.op.signature() == ir::Signature::External => {
                format!("{}, an external function", self.whole(last))
            }
            None if parameter.is_some() => {
                format!(
                    "{}, a parameter that the host passes",
                    parameter.unwrap_or_default().to_uppercase()
                )
            }
            None if instruction.op.effect() == Effect::Write => {
                format!("{}, an atomic", self.whole(last))
            }
            _ => self.whole(last),
        };
        let differs = if self.module.stage == Some(Stage::Fragment) {
            "from one fragment to the next"
        } else {
            "between invocations"
        };
        let assignment =
            path.iter().find(|step| step.kind == StepKind::Assigned).and_then(|step| {
                let function = &self.module.functions[step.site.function];
                let Value::Instruction(variable) =
                    function.pointer_root(*self.module.instruction(step.site).operands.first()?)
                else {
                    return None;
                };
                let name = function.instructions[variable].name.as_ref()?.to_uppercase();
                Some(format!(
                    ", since only some of them run {}, which sets {name}",
                    self.whole(step.site)
                ))
            });
        format!("{source}, which may differ {differs}{}", assignment.unwrap_or_default())
    }
}
