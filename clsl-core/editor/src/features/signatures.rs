//! The parameters of the call that the cursor is in.

use std::ops::Range;

use super::descriptions::Meaning;
use crate::document::Document;
use crate::tree::{Node, NodeKind, Tree};
use crate::workspace::Workspace;

/// How an operator is called.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The call, with the parameters in place of arguments.
    pub label: String,
    /// The bytes of each parameter in the label.
    pub parameters: Vec<Range<usize>>,
    /// The one that the cursor is at, if any takes that argument.
    pub active: Option<usize>,
    /// The operator's documentation.
    pub markdown: String,
}

/// Which arguments a parameter takes.
#[derive(Clone, PartialEq)]
enum Takes {
    One,
    /// A documentation string, if there is one.
    Text,
    Rest,
    Keyed(String),
}

impl Workspace {
    /// The signature of the innermost call around `offset` whose operator is known.
    pub fn signature(&self, document: &Document, offset: usize) -> Option<Signature> {
        let (analysis, region) = self.analysis_at(document, offset)?;
        region.tree.list_around(offset)?.ancestors().find_map(|call| {
            let head = call.child(0).filter(|_| call.operator().is_some())?;
            let (label, markdown) = match analysis.meaning(document, head)? {
                Meaning::Standard(topic) => (topic.syntax.clone(), topic.text.clone()),
                Meaning::Entity(it) => (analysis.syntax(it)?, analysis.documentation(it)),
            };
            let (parameters, takes): (Vec<_>, Vec<_>) = parameters(&label).into_iter().unzip();
            let active =
                (offset > head.range().end).then(|| active(&takes, call, offset)).flatten();
            Some(Signature { label, parameters, active, markdown })
        })
    }
}

/// The parameters of a call that is written as the manual writes them.
fn parameters(label: &str) -> Vec<(Range<usize>, Takes)> {
    let (tree, mut section) = (Tree::new(label.into(), 0), "");
    let mut all: Vec<(Range<usize>, Takes)> = Vec::new();
    for item in tree.root().child(0).into_iter().flat_map(Node::children).skip(1) {
        let takes = match (item.text(), section) {
            ("...", _) => {
                all.last_mut().into_iter().for_each(|(_, takes)| *takes = Takes::Rest);
                continue;
            }
            (marker, _) if marker.starts_with('&') => {
                section = marker;
                continue;
            }
            (_, "&whole" | "&environment" | "&aux") => {
                section = "";
                continue;
            }
            (_, "&rest" | "&body") => Takes::Rest,
            (_, "&key") => {
                Takes::Keyed(item.descendants().find_map(Node::name).unwrap_or_default())
            }
            ("[documentation]", _) => Takes::Text,
            _ => Takes::One,
        };
        all.push((item.range(), takes));
    }
    all
}

/// The parameter that takes the argument of `call` at `offset`.
fn active(parameters: &[Takes], call: Node, offset: usize) -> Option<usize> {
    let mut arguments =
        call.children().skip(1).take_while(|it| it.range().start <= offset).peekable();
    let is_current = |argument: Option<Node>| argument.is_none_or(|it| offset <= it.range().end);
    for (position, takes) in parameters.iter().enumerate() {
        match takes {
            Takes::Text if arguments.peek().is_none_or(|it| it.kind() != NodeKind::Text) => {}
            Takes::One | Takes::Text if !is_current(arguments.next()) => {}
            Takes::One | Takes::Text | Takes::Rest => return Some(position),
            Takes::Keyed(_) => break,
        }
    }
    loop {
        let key = arguments.next()?;
        if is_current(arguments.next()) {
            let key = Takes::Keyed(key.name()?);
            return parameters.iter().position(|takes| *takes == key);
        }
    }
}
