//! `define-family`: the variants of one program, for the listed combinations of its switches.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::namespace::{Definer, Space};
use super::options::listed_in;
use super::switches::stem;
use super::{Expander, Family, Program, Uniform};
use crate::types::{Data, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits::FAMILY_VARIANTS;
use base::reporter::{Refusable, all_of};
use base::syntax::Datum;

const SYNTAX: &str = "a family's :variants is a list of rows, and each row lists switches, as in \
                      ((+skinned+ (+lamps+ 1 4)) ((+unlit+ t))). A switch alone takes all its \
                      values.";

/// A value for each of some switches. All are whole numbers, as [`Data::Number`] holds them.
type Combination = Vec<(Handle<Uniform>, i64)>;

impl Expander<'_> {
    /// `program` once for each combination that the rows of `variants` list.
    pub(super) fn family(
        &mut self,
        program: Program,
        variants: Option<&Datum>,
    ) -> Refusable<Vec<Program>> {
        let rows = listed_in(variants);
        if rows.is_empty() {
            return Err(self.malformed(variants.unwrap_or(&program.form), SYNTAX));
        }
        let mut family = Family { name: program.name.clone(), switches: Vec::new() };
        let mut listed = Vec::new();
        for row in rows {
            let room = FAMILY_VARIANTS - listed.len();
            listed.extend(self.row(row, &program, &mut family, room)?);
        }
        let (family, mut seen, mut all) = (Rc::new(family), FxHashSet::default(), Vec::new());
        for combination in listed {
            let value = |&(switch, _): &(_, Datum)| {
                let given = combination.iter().find(|it| it.0 == switch);
                given.copied().unwrap_or((switch, self.default_of(switch)))
            };
            let whole: Combination = family.switches.iter().map(value).collect();
            if seen.insert(whole.clone()) {
                all.push(self.variant(&program, &family, &whole)?);
            }
        }
        Ok(all)
    }

    /// Every combination of the values that `row` gives its switches, which join the `family`'s.
    fn row(
        &mut self,
        row: &Datum,
        program: &Program,
        family: &mut Family,
        room: usize,
    ) -> Refusable<Vec<Combination>> {
        let entries = row.list().ok_or_else(|| self.malformed(row, SYNTAX))?;
        let mut named = program.switches.iter().map(|it| it.0).collect();
        let mut combinations = vec![Combination::new()];
        for entry in entries {
            let (written, given) =
                entry.list().and_then(<[_]>::split_first).unwrap_or((entry, &[]));
            let switch = self.switch(written, &mut named)?;
            if family.switches.iter().all(|it| it.0 != switch) {
                family.switches.push((switch, written.clone()));
            }
            let values = self.values_of(switch, given, entry)?;
            if combinations.len() * values.len() > room {
                return Err(self.too_many_variants(entry));
            }
            let extended = |&value| {
                combinations.iter().map(move |others| [others, &[(switch, value)][..]].concat())
            };
            combinations = values.iter().flat_map(extended).collect();
        }
        if room == 0 { Err(self.too_many_variants(row)) } else { Ok(combinations) }
    }

    fn too_many_variants(&mut self, form: &Datum) -> base::reporter::Reported {
        let text = format!(
            "with this the family exceeds the limit of {FAMILY_VARIANTS} variants. A row stands \
             for every combination of its switches, so list those that you need in shorter rows."
        );
        self.reporter.error(Kind::Limit, form, text)
    }

    /// The values that `entry` lists for `switch`: those `given`, or else all that it has.
    fn values_of(
        &mut self,
        switch: Handle<Uniform>,
        given: &[Datum],
        entry: &Datum,
    ) -> Refusable<Vec<i64>> {
        let Uniform { name, shape, .. } = &self.definitions.uniforms[switch];
        let text = match (shape.ty, given) {
            (Ty::FLOAT, _) => format!(
                "{name} is a :float, so it can't choose a variant. Make it an enum or an integer, \
                 or give it one value with :switches."
            ),
            (Ty::BOOL, []) => return Ok(vec![0, 1]),
            (Ty::Enum(of), []) => {
                let of = &self.definitions.types[of];
                let count =
                    if of.is_flags { 1 << of.members.len() } else { of.members.len() as i64 };
                // One more than the limit is enough to be refused.
                return Ok((0..count).take(FAMILY_VARIANTS + 1).collect());
            }
            (_, []) => format!("{name} is a number, so list its values, as in ({name} 1 2 4)."),
            _ => return all_of(given.iter().map(|it| Ok(number(&self.switch_value(switch, it)?)))),
        };
        Err(self.reporter.error(Kind::Type, entry, text))
    }

    fn default_of(&self, switch: Handle<Uniform>) -> i64 {
        self.definitions.uniforms[switch].value.as_ref().map_or(0, number)
    }

    /// The variant for `values`. It is named after those that are not defaults.
    fn variant(
        &mut self,
        program: &Program,
        family: &Rc<Family>,
        values: &Combination,
    ) -> Refusable<Program> {
        let mut variant = Program { family: Some(family.clone()), ..program.clone() };
        let settings = values.iter().map(|&(switch, value)| (switch, Data::Number(value as f64)));
        variant.switches.extend(settings);
        let changed = values.iter().filter(|&&(switch, value)| value != self.default_of(switch));
        let suffix: String = changed.map(|&(switch, value)| self.setting(switch, value)).collect();
        if !suffix.is_empty() {
            variant.name = self.symbols.intern(&format!("{}{suffix}", program.name.name()));
            let form = &program.form;
            self.claim((Space::Program, &variant.name), form, form, Definer::Program)?;
        }
        Ok(variant)
    }

    /// The part of a variant's name that says that `switch` has `value`.
    fn setting(&self, switch: Handle<Uniform>, value: i64) -> String {
        let Uniform { name, shape, .. } = &self.definitions.uniforms[switch];
        let shown = match shape.ty {
            Ty::BOOL if value == 1 => return format!("+{}", stem(name)),
            Ty::BOOL => "nil".into(),
            Ty::Enum(of) if !self.definitions.types[of].is_flags => {
                self.definitions.types[of].members[value as usize].name.to_string()
            }
            _ => value.to_string(),
        };
        format!("+{}={shown}", stem(name))
    }

    /// Refuses a family whose variants differ in a switch that gives a size. Their types would too.
    pub(super) fn check_families(&mut self) {
        let families = self.definitions.programs.iter().filter_map(|it| it.family.clone());
        let mut families: Vec<_> = families.collect();
        families.dedup_by(|one, other| Rc::ptr_eq(one, other));
        for family in families {
            let mut switches = family.switches.iter();
            let Some((_, form)) = switches.find(|it| self.sizing_switches.contains(&it.0)) else {
                continue;
            };
            self.reporter.definition = Some(family.name.clone());
            let text = format!(
                "{form} is an array's length or a workgroup's size, but all the variants of a \
                 family have the same types. Give it one value with :switches, or define a family \
                 for each."
            );
            self.reporter.error(Kind::Interface, form, text);
            let is_variant =
                |it: &Program| it.family.as_ref().is_some_and(|it| Rc::ptr_eq(it, &family));
            self.definitions.programs.retain(|it| !is_variant(it));
        }
    }
}

fn number(data: &Data) -> i64 {
    if let Data::Number(number) = data { *number as i64 } else { 0 }
}
