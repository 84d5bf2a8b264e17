//! The `:key value` options of definitions, parameters and slots.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Expander;
use crate::index::Wanted;
use base::diagnostic::Kind;
use base::reporter::Reporter;
use base::reporter::{Refusable, all_of, listed};
use base::spelling::nearest;
use base::syntax::Datum;

impl Expander<'_> {
    /// The value that `items` give each of the `known` options of `owner`.
    pub(super) fn options<'d, const N: usize>(
        &mut self,
        items: &'d [Datum],
        known: [&str; N],
        owner: impl Display,
    ) -> Refusable<[Option<&'d Datum>; N]> {
        let mut values = [None; N];
        for pair in items.chunks(2) {
            let key = &pair[0];
            let Some(position) = known.iter().position(|&each| key.keyword() == Some(each)) else {
                let is_free =
                    |each: &&str| items.iter().step_by(2).all(|it| it.keyword() != Some(each));
                let free = known.into_iter().filter(is_free).map(|each| format!(":{each}"));
                self.note_wanted(key, || Wanted::Key(free.collect()));
                let spelt =
                    key.keyword().or(key.symbol().map(|symbol| symbol.name())).unwrap_or_default();
                let meant = nearest(spelt, known).or(known.into_iter().find(|&each| each == spelt));
                let advice = match meant {
                    Some(meant) => format!("Did you mean :{meant}?"),
                    None if N == 0 => "It has no options.".into(),
                    None => {
                        format!("It takes {}.", listed(known.map(|each| format!(":{each}")), "and"))
                    }
                };
                let text = format!("{} is not an option of {owner}. {advice}", key.brief());
                return Err(self.reporter.error_with(Kind::Malformed, key, text, &|it| {
                    it.replacing(key.span, meant.map(|meant| format!(":{meant}")))
                }));
            };
            let Some(value) = pair.get(1) else {
                return Err(self.malformed(key, format!("{key} needs a value after it.")));
            };
            if values[position].replace(value).is_some() {
                let text = format!("{key} is given twice.");
                return Err(self.reporter.error(Kind::Duplicate, key, text));
            }
        }
        Ok(values)
    }

    /// The one of `choices` that an option's value names. Each displays as its keyword.
    pub(super) fn choice<T: Copy + Display>(
        &mut self,
        value: Option<&Datum>,
        choices: &[T],
    ) -> Refusable<Option<T>> {
        let Some(value) = value else { return Ok(None) };
        self.note_wanted(value, || Wanted::Choice(choices.iter().map(T::to_string).collect()));
        choice(self.reporter, value, choices).map(Some)
    }

    /// Whether an option that takes `t` or `nil` is given as `t`.
    pub(super) fn flag(&mut self, value: Option<&Datum>) -> Refusable<bool> {
        Ok(self.choice(value, &["t", "nil"])? == Some("t"))
    }

    /// The `choices` that an option's value names: a list of them, or one alone.
    pub(super) fn choices<T: Copy + Display>(
        &mut self,
        value: Option<&Datum>,
        choices: &[T],
    ) -> Refusable<Vec<T>> {
        let named = listed_in(value).iter().map(|each| self.choice(Some(each), choices));
        Ok(all_of(named)?.into_iter().flatten().collect())
    }

    /// As [`Self::whole_number`], of a length or a size, which switches may give too.
    pub(super) fn size(
        &mut self,
        value: &Datum,
        range: RangeInclusive<u32>,
        what: &str,
    ) -> Refusable<u32> {
        let outer = std::mem::replace(&mut self.is_sizing, true);
        let size = self.whole_number(value, range, what);
        self.is_sizing = outer;
        size
    }

    /// The constant integer that `value` is, where it gives `what`.
    pub(super) fn whole_number(
        &mut self,
        value: &Datum,
        range: RangeInclusive<u32>,
        what: &str,
    ) -> Refusable<u32> {
        let number = self.constant_integer(value)?;
        if let Some(number) =
            number.and_then(|n| u32::try_from(n).ok()).filter(|n| range.contains(n))
        {
            return Ok(number);
        }
        let (makers, advice) = match (self.is_sizing, value.symbol().filter(|_| number.is_none())) {
            (true, None) => ("DEFINE-CONSTANT and DEFINE-SWITCH define", ""),
            (true, Some(_)) => (
                "DEFINE-CONSTANT and DEFINE-SWITCH define",
                " No uniform can give it, and a specialization constant can only be a whole side \
                 of a workgroup.",
            ),
            (false, None) => ("DEFINE-CONSTANT defines", ""),
            (false, Some(_)) => (
                "DEFINE-CONSTANT defines",
                " It is fixed at build time, so it can't come from a specialization constant, a \
                 switch or a uniform.",
            ),
        };
        let text = format!(
            "{what} must be an integer from {} to {}, made of literals or of what {makers}, not \
             {}.{advice}",
            range.start(),
            range.end(),
            value.brief(),
        );
        Err(self.malformed(value, text))
    }

    pub(super) fn documentation_option(
        &mut self,
        value: Option<&Datum>,
    ) -> Refusable<Option<String>> {
        let text = |value: &Datum| {
            value
                .string()
                .map(String::from)
                .ok_or_else(|| self.malformed(value, ":documentation takes a string."))
        };
        value.map(text).transpose()
    }
}

/// The documentation string that starts `items`, and the items after it.
pub(super) fn leading_documentation(items: &[Datum]) -> (Option<String>, &[Datum]) {
    match items.split_first() {
        Some((first, rest)) if first.string().is_some() => (first.string().map(String::from), rest),
        _ => (None, items),
    }
}

/// The name of a definition that is known to have one, and what follows it.
pub(super) fn name_and_rest(form: &Datum) -> (&Datum, &[Datum]) {
    let items = form.list().unwrap_or_default();
    (&items[1], &items[2..])
}

/// The items of an option whose value is a list of them, or one alone.
pub(super) fn listed_in(value: Option<&Datum>) -> &[Datum] {
    value.map_or(&[], |list| list.list().unwrap_or(std::slice::from_ref(list)))
}

/// The one of `choices` that `value` names.
pub fn choice<T: Copy + Display>(
    reporter: &mut Reporter,
    value: &Datum,
    choices: &[T],
) -> Refusable<T> {
    let spelt = value.source_text();
    if let Some(&found) = choices.iter().find(|choice| choice.to_string() == spelt) {
        return Ok(found);
    }
    let meant = nearest(&spelt, choices.iter().map(T::to_string));
    let advice = match &meant {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!("Write {}.", listed(choices, "or")),
    };
    let text = format!("{} is not one of the choices here. {advice}", value.brief());
    Err(reporter
        .error_with(Kind::Malformed, value, text, &|it| it.replacing(value.span, meant.clone())))
}
