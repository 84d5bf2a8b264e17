//! What is shown for the name or the form under the pointer.

use std::ops::Range;

use clsl_core::Handle;
use clsl_core::index::{Entity, EntityKind};
use clsl_core::ir::{self, Layout, Type};
use clsl_core::types::{Representation, Struct, Ty};

use super::descriptions::{Meaning, escaped, fenced};
use crate::analysis::Analysis;
use crate::document::Document;
use crate::tree::Node;
use crate::workspace::Workspace;

/// A description of a part of a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Hover {
    /// The bytes that it is about.
    pub range: Range<usize>,
    /// The description.
    pub markdown: String,
}

impl Workspace {
    /// Describes the name or the number at `offset`, or the form whose parenthesis is there.
    pub fn hover(&self, document: &Document, offset: usize) -> Option<Hover> {
        let (analysis, region) = self.analysis_at(document, offset)?;
        let node = region.tree.bracket_at(offset).or_else(|| region.tree.atom_at(offset))?;
        let is_head = node.is_atom() && node.parent()?.is_list() && node.is_operator();
        let form = if is_head { node.parent()? } else { node };
        let types = analysis.types_of(document, form).map(|types| analysis.shown(types));
        let parts = match analysis.meaning(document, node) {
            Some(Meaning::Entity(entity)) => describe(&analysis, entity, types, is_head),
            Some(Meaning::Standard(topic)) => {
                vec![fenced(&giving(&topic.syntax, types)), topic.text.clone()]
            }
            None => vec![fenced(&giving(&summary(form), Some(types?)))],
        };
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        Some(Hover { range: node.range(), markdown: parts.join("\n\n") })
    }
}

/// A form's text if it is short, and otherwise its start.
fn summary(form: Node) -> String {
    match form.child(0) {
        Some(head) if form.text().len() > 40 || form.text().contains('\n') => {
            format!("({} ...)", if head.is_atom() { head.text() } else { "..." })
        }
        _ => form.text().into(),
    }
}

fn giving(code: &str, types: Option<String>) -> String {
    types.map_or_else(|| code.into(), |types| format!("{code} ; => {types}"))
}

/// The paragraphs about an entity, of which the form at hand has the types `here`.
fn describe(
    analysis: &Analysis,
    handle: Handle<Entity>,
    here: Option<String>,
    is_head: bool,
) -> Vec<String> {
    use EntityKind::*;
    let entity = &analysis.index.entities[handle];
    let (name, own) = (&entity.name, analysis.type_text(entity));
    let heading = || entity.heading.clone().unwrap_or_else(|| name.to_string());
    let call = || analysis.syntax(handle).unwrap_or_else(heading);
    let slot = analysis.slot_of(handle);
    let code = match entity.kind {
        Function | Macro | Helper => giving(&heading(), here.filter(|_| is_head).or(own)),
        LocalFunction | LocalMacro => giving(&call(), here.filter(|_| is_head)),
        Derived => giving(&call(), slot.and_then(|slot| analysis.type_text(slot)).or(here)),
        Shader | Program | BindGroup | Enum | Alias => heading(),
        Struct => format!("(define-struct {name} ...)"),
        Block => format!("(block {name} ...)"),
        Member => giving(&format!(":{name}"), own),
        Constant if entity.value.is_some() => {
            let value = entity.value.as_deref().unwrap_or_default();
            giving(&format!("(define-constant {name} {value})"), own.or(here))
        }
        Constant | Global => giving(&heading(), own.or(here)),
        Uniform if entity.heading.is_some() => heading(),
        Uniform | Slot | Variable => {
            own.or(here).map_or_else(|| name.to_string(), |types| format!("({name} {types})"))
        }
    };
    let mut parts = vec![fenced(&code), analysis.documentation(handle)];
    let whole = entity.whole.map(|whole| &analysis.index.entities[whole]);
    let types = &analysis.compilation.types;
    match (entity.kind, whole.unwrap_or(entity).types.first().map(Vec::as_slice)) {
        (Struct | Alias, Some(&[Ty::Struct(of)])) => parts.push(layouts(analysis, of, None)),
        (Slot | Derived, Some(&[Ty::Struct(of)])) => {
            parts.push(layouts(analysis, of, slot.map(|slot| &*slot.name)))
        }
        (Member, Some(&[Ty::Enum(of)])) => {
            let member = types[of].members.iter().find(|member| member.name == *name);
            parts.extend(member.map(|member| format!("Its number is {}.", member.number)));
        }
        (Uniform, _) => {
            parts.extend(whole.map(|group| format!("In the bind group {}.", escaped(&group.name))))
        }
        _ => {}
    }
    parts
}

/// A table of the offsets of a struct's slots in both layouts, or of the one slot that is `named`.
fn layouts(analysis: &Analysis, of: Handle<Struct>, named: Option<&str>) -> String {
    /// The rows of a larger struct would not fit a screen.
    const ROWS: usize = 64;
    let (types, mut stored) = (&analysis.compilation.types, ir::Types::default());
    let ty = Representation::default().stored(Ty::Struct(of), types, &mut stored);
    let (Type::Struct(twin), Ok(())) = (ty, types.whole(Ty::Struct(of))) else {
        return String::new();
    };
    let both = [Layout::Std140, Layout::Std430];
    let [first, second] = both.map(|layout| stored.member_offsets(twin, layout));
    let mut rows = vec![["Slot", "Type", "std140", "std430"].map(String::from)];
    let slots = types[of].slots.iter().zip(first.iter().zip(&second));
    let mut slots = slots.filter(|(slot, _)| named.is_none_or(|name| *slot.name == *name));
    for (slot, (first, second)) in slots.by_ref().take(ROWS) {
        let (name, ty) = (escaped(&slot.name), escaped(&types.designator(slot.ty)));
        rows.push([name, ty, first.to_string(), second.to_string()]);
    }
    rows.extend(slots.next().map(|_| ["...", "", "", ""].map(String::from)));
    if named.is_none() {
        let sizes = both.map(|layout| stored.size(ty, layout).to_string());
        let alignments = both.map(|layout| stored.alignment(ty, layout).to_string());
        for (name, [first, second]) in [("*size*", sizes), ("*alignment*", alignments)] {
            rows.push([name.into(), String::new(), first, second]);
        }
    }
    table(rows)
}

/// Two columns of text and two of numbers, padded for the editors that show a table's source.
fn table(mut rows: Vec<[String; 4]>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    rows.insert(
        1,
        ["-".repeat(a), "-".repeat(b), format!("{:->c$}", ":"), format!("{:->d$}", ":")],
    );
    let line = |[name, ty, first, second]: [String; 4]| {
        format!("| {name:a$} | {ty:b$} | {first:>c$} | {second:>d$} |")
    };
    Vec::from_iter(rows.into_iter().map(line)).join("\n")
}
