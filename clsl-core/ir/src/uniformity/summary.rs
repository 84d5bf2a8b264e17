//! Searches a function's graph for its failures, and sums up what its callers must know.

use rustc_hash::FxHashMap;

use super::graph::{Adjacency, Graph, Node, VARYING, ancestry};
use super::{Failure, Kind, Need, Step, StepKind};
use crate::{Function, Module, Site};
use base::arena::{Arena, Handle};
use base::diagnostic::Severity;

/// Something that a function gets from its caller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    ControlFlow,
    Argument(u32),
    Contents(u32),
}

/// An instruction's need that a node be uniform.
#[derive(Clone, Copy)]
pub(super) struct Requirement {
    pub node: Node,
    pub site: Site,
    pub severity: Severity,
    pub need: Need,
    pub kind: Kind,
    /// For a call, the need of the callee's that it stands for.
    pub inherited: Option<Handle<Demand>>,
}

/// A function's need that one of its inputs be uniform.
pub(super) struct Demand {
    pub input: Input,
    pub requirement: Requirement,
    /// The steps from the requirement to the input.
    steps: Vec<Step>,
}

/// A function's graph, and the nodes of it that matter outside.
pub(super) struct Analysis {
    pub graph: Graph,
    pub inputs: Vec<(Input, Node)>,
    pub requirements: Vec<Requirement>,
    pub result: Node,
    /// Each parameter that is written through, and what it points to in the end.
    pub written: Vec<(usize, Node)>,
    /// Nodes that vary because of a node of a callee's, where their paths go on.
    pub continuations: FxHashMap<Node, (Handle<Function>, Node)>,
}

/// What a function's result, or what it writes through a parameter, depends on.
#[derive(Default)]
pub(super) struct Outcome {
    /// Its node, if it varies whatever the caller passes.
    pub varying: Option<Node>,
    pub inputs: Vec<Input>,
}

#[derive(Default)]
pub(super) struct Summary {
    pub demands: Vec<Handle<Demand>>,
    pub result: Outcome,
    pub written: Vec<(usize, Outcome)>,
    steps: Vec<Option<Step>>,
    /// For each node that varies, the next on a shortest path to the reason.
    reasons: Vec<Option<Node>>,
    continuations: FxHashMap<Node, (Handle<Function>, Node)>,
}

/// The summaries of the functions analysed so far.
pub(super) struct Summaries {
    functions: Vec<Summary>,
    pub demands: Arena<Demand>,
}

impl Summaries {
    pub fn new(module: &Module) -> Self {
        let functions = module.functions.handles().map(|_| Summary::default()).collect();
        Self { functions, demands: Arena::default() }
    }

    pub fn of(&self, function: Handle<Function>) -> &Summary {
        &self.functions[function.index()]
    }

    pub fn add(
        &mut self,
        function: Handle<Function>,
        analysis: Analysis,
        failures: &mut Vec<Failure>,
    ) {
        let Analysis { graph, inputs, requirements, result, written, continuations } = analysis;
        let (forwards, count) = (graph.forwards(), graph.steps.len());
        let mut reasons = vec![None; count];
        graph.backwards().search([VARYING], &mut reasons);
        let (failed, passed): (Vec<_>, Vec<_>) =
            requirements.into_iter().partition(|each| reasons[each.node].is_some());

        let outcome = |node: Node| {
            let mut reached = vec![None; count];
            forwards.search([node], &mut reached);
            let inputs = inputs.iter().filter(|(_, input)| reached[*input].is_some());
            Outcome {
                varying: reasons[node].map(|_| node),
                inputs: inputs.map(|it| it.0).collect(),
            }
        };
        self.functions[function.index()] = Summary {
            demands: self.demands_of(&graph, &forwards, &inputs, &passed),
            result: outcome(result),
            written: written.into_iter().map(|(index, node)| (index, outcome(node))).collect(),
            steps: graph.steps,
            reasons,
            continuations,
        };
        for of_one_site in failed.chunk_by(|a, b| a.site == b.site) {
            let worst = of_one_site.iter().rev().max_by_key(|requirement| requirement.severity);
            failures.extend(worst.map(|&requirement| self.failure(requirement)));
        }
    }

    /// For each input, the most severe of `requirements` that depends on it.
    fn demands_of(
        &mut self,
        graph: &Graph,
        forwards: &Adjacency,
        inputs: &[(Input, Node)],
        requirements: &[Requirement],
    ) -> Vec<Handle<Demand>> {
        let mut parents = vec![None; graph.steps.len()];
        let mut owners = FxHashMap::default();
        for severity in [Severity::Error, Severity::Warning] {
            let roots = requirements.iter().filter(|requirement| requirement.severity == severity);
            for &requirement in roots.clone() {
                owners.entry(requirement.node).or_insert(requirement);
            }
            forwards.search(roots.map(|requirement| requirement.node), &mut parents);
        }
        let demanded = inputs.iter().filter(|(_, node)| parents[*node].is_some());
        let demands = demanded.map(|&(input, node)| {
            let mut nodes: Vec<_> = ancestry(&parents, node).collect();
            nodes.reverse();
            let steps = nodes.iter().filter_map(|&node| graph.steps[node]).collect();
            self.demands.add(Demand { input, requirement: owners[&nodes[0]], steps })
        });
        demands.collect()
    }

    fn failure(&self, requirement: Requirement) -> Failure {
        let Requirement { node, site, severity, need, kind, inherited } = requirement;
        let next = |demand: &&Demand| demand.requirement.inherited.map(|it| &self.demands[it]);
        let demands: Vec<_> =
            std::iter::successors(inherited.map(|it| &self.demands[it]), next).collect();
        let origin =
            [site].into_iter().chain(demands.iter().map(|it| it.requirement.site)).collect();
        // Where a call itself is not uniform, what happens inside it explains nothing.
        let explaining = demands.iter().take_while(|demand| demand.input != Input::ControlFlow);
        let inner: Vec<_> = explaining.map(|demand| &demand.steps).collect();
        let mut path: Vec<_> = inner.into_iter().rev().flatten().copied().collect();
        let mut rest = Some((site.function, node));
        while let Some((function, node)) = rest.take() {
            let summary = self.of(function);
            for node in ancestry(&summary.reasons, node) {
                path.extend(summary.steps[node]);
                rest = rest.or(summary.continuations.get(&node).copied());
            }
        }
        let parameter = match self.of(site.function).steps[node].map(|step| step.kind) {
            Some(StepKind::Argument(index)) => Some(index),
            _ => None,
        };
        Failure { origin, need, kind, parameter, path, severity }
    }
}
