//! The labels by which the external form refers to globals and values. A name serves as a label
//! where it is a plain symbol that nothing else in sight has.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Function, Module, Type, Value};

/// Whether `label` is one that names nothing: `%1` for a value, `%g1` for a global.
pub(super) fn is_anonymous(label: &str) -> bool {
    let digits = label.strip_prefix("%g").or(label.strip_prefix('%')).unwrap_or("");
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `name` surely reads back as the symbol of that name.
pub(super) fn is_plain(name: &str) -> bool {
    let starts = |c: char| c.is_ascii_lowercase() || "*%_<>=".contains(c);
    name.starts_with(starts)
        && name.chars().all(|c| starts(c) || c.is_ascii_digit() || "-+!?".contains(c))
        && !matches!(name, "nil" | "t")
}

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

pub(super) fn of_globals(module: &Module) -> Vec<String> {
    let counts = counted(module.globals.iter().map(|(_, global)| &*global.name));
    let labels = module.globals.iter().map(|(handle, global)| match &*global.name {
        name if counts[name] == 1 && is_plain(name) && !is_anonymous(name) => name.into(),
        _ => format!("%g{}", handle.index() + 1),
    });
    labels.collect()
}

pub(super) fn of_values(function: &Function, globals: &[String]) -> FxHashMap<Value, String> {
    let parameters = (0..).zip(&function.parameters);
    let mut values: Vec<_> =
        parameters.map(|(index, each)| (Value::Parameter(index), &*each.name)).collect();
    let mut used = FxHashSet::default();
    for (handle, instruction) in function.statements() {
        if instruction.ty != Type::Void {
            values.push((handle.into(), instruction.name.as_deref().unwrap_or("")));
        }
        used.extend(instruction.operands.iter().filter_map(|operand| match operand {
            Value::Global(global) => globals.get(global.index()).map(String::as_str),
            _ => None,
        }));
    }
    let counts = counted(values.iter().map(|&(_, name)| name).chain(used));
    let mut anonymous = 0;
    let labelled = values.into_iter().map(|(value, name)| {
        if counts[name] == 1 && is_plain(name) && !is_anonymous(name) {
            return (value, name.into());
        }
        anonymous += 1;
        (value, format!("%{anonymous}"))
    });
    labelled.collect()
}
