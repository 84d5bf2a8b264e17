//! The graph of one function: an edge goes from what is computed to what it depends on.

use std::collections::VecDeque;

use super::Step;

pub(super) type Node = usize;

/// What depends on nothing, as a constant does.
pub(super) const UNIFORM: Node = 0;
/// What differs between invocations.
pub(super) const VARYING: Node = 1;

pub(super) struct Graph {
    /// What each node adds to a path through it; a node that only joins others adds nothing.
    pub steps: Vec<Option<Step>>,
    edges: Vec<(Node, Node)>,
}

/// The edges of a graph by the node that they leave, for searching.
pub(super) struct Adjacency {
    starts: Vec<usize>,
    targets: Vec<Node>,
}

impl Graph {
    pub fn new() -> Self {
        Self { steps: vec![None; 2], edges: Vec::new() }
    }

    pub fn node(&mut self, step: Option<Step>, depends_on: &[Node]) -> Node {
        let node = self.steps.len();
        self.steps.push(step);
        for &target in depends_on {
            self.edge(node, target);
        }
        node
    }

    pub fn edge(&mut self, from: Node, to: Node) {
        if to != UNIFORM {
            self.edges.push((from, to));
        }
    }

    pub fn forwards(&self) -> Adjacency {
        Adjacency::new(self.steps.len(), &self.edges)
    }

    pub fn backwards(&self) -> Adjacency {
        let reversed: Vec<_> = self.edges.iter().map(|&(from, to)| (to, from)).collect();
        Adjacency::new(self.steps.len(), &reversed)
    }
}

impl Adjacency {
    fn new(nodes: usize, edges: &[(Node, Node)]) -> Self {
        let mut starts = vec![0; nodes + 1];
        for &(from, _) in edges {
            starts[from] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from] -= 1;
            targets[starts[from]] = to;
        }
        Self { starts, targets }
    }

    /// Searches breadth first from `roots`, past no node that `parents` has already. It notes there
    /// the node that each was reached from; a root is its own.
    pub fn search(&self, roots: impl IntoIterator<Item = Node>, parents: &mut [Option<Node>]) {
        let mut queue = VecDeque::new();
        for root in roots {
            if parents[root].is_none() {
                parents[root] = Some(root);
                queue.push_back(root);
            }
        }
        while let Some(node) = queue.pop_front() {
            for &next in &self.targets[self.starts[node]..self.starts[node + 1]] {
                if parents[next].is_none() {
                    parents[next] = Some(node);
                    queue.push_back(next);
                }
            }
        }
    }
}

/// `node`, its parent, and so on to the root of the search that reached it.
pub(super) fn ancestry(parents: &[Option<Node>], node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |&node| parents[node].filter(|&parent| parent != node))
}
