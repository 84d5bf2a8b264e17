//! Enums and flags. A keyword that several enums have waits for its type, as a written number does.

use super::literals::Keywords;
use super::{Checked, Checker, Expr, ExprKind, Slot, Values};
use crate::builtins::{self, Builtin, Lowering};
use crate::expand::Node;
use crate::types::{Enum, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, listed};
use base::spelling::{did_you_mean, nearest};
use base::syntax::{Datum, DatumKind};

/// The built-ins that take any enum, each with the one that computes it of numbers.
const OF_ENUMS: &[(&str, &str)] = &[("eq", "="), ("eql", "="), ("int", "int"), ("uint", "uint")];
/// Those that take flags and give a boolean or a count.
const OF_FLAGS: &[&str] = &["logtest", "zerop", "logcount", "=", "/="];
/// Those that give flags, and those among them that could set a bit which is no member.
const COMBINING: &[&str] = &["logand", "logior", "logxor", "logandc1", "logandc2"];
const COMPLEMENTING: &[&str] = &["lognot", "logeqv", "lognand", "lognor", "logorc1", "logorc2"];

impl Checker<'_> {
    /// What a keyword or a quoted datum is, where a value is wanted.
    pub(super) fn quoted(&mut self, datum: &Datum, at: &Node) -> Checked<Expr> {
        let (keyword, slot) = match &datum.kind {
            DatumKind::Keyword(keyword) if !self.types.enums.is_empty() => {
                match self.types.having(keyword.name()) {
                    [] => {
                        let all = self.types.enums.items().iter().flat_map(|it| &it.members);
                        let meant =
                            nearest(&datum.source_text(), all.map(|it| format!(":{}", it.name)));
                        let advice = did_you_mean(meant.as_ref());
                        let text = format!("no enum has the member {datum}.{advice}");
                        let error =
                            self.reporter.error_with(Kind::Undefined, &at.form, text, &|it| {
                                it.replacing(datum.span, meant.clone())
                            });
                        return Err(error.into());
                    }
                    &[(only, _)] => (keyword, Slot::Known(Ty::Enum(only))),
                    several => {
                        let candidates = several.iter().map(|it| it.0).collect();
                        let form = Datum { span: at.form.span, ..datum.clone() };
                        let keywords = Keywords { joined: None, form, candidates };
                        (keyword, Slot::Keyword(self.literals.keywords.add(keywords)))
                    }
                }
            }
            _ => {
                let text = format!(
                    "{} is not a value in shader code, which has no symbols or lists. Use \
                     DEFINE-ENUM for cases, and VECTOR for a sequence.",
                    datum.brief()
                );
                return self.refuse(Kind::Type, at, text);
            }
        };
        self.note_member(keyword, slot);
        Ok(Expr::new(ExprKind::Member(keyword.clone()), Values::One(slot), at).pure_if(true))
    }

    pub(super) fn candidates(&self, keywords: Handle<Keywords>) -> &[Handle<Enum>] {
        &self.literals.keywords[self.literals.last_joined(keywords)].candidates
    }

    /// Leaves `keywords` with those of `enums` that have them, unless there are none.
    pub(super) fn narrow(&mut self, keywords: Handle<Keywords>, enums: &[Handle<Enum>]) -> bool {
        let (fits, last) = (
            self.candidates(keywords).iter().any(|it| enums.contains(it)),
            self.literals.last_joined(keywords),
        );
        self.literals.keywords[last].candidates.retain(|it| !fits || enums.contains(it));
        fits
    }

    /// Makes two groups one, if an enum has all their keywords.
    pub(super) fn join_keywords(&mut self, both: [Handle<Keywords>; 2]) -> Option<Slot> {
        let [one, other] = both.map(|it| self.literals.last_joined(it));
        let (later, earlier) = (one.max(other), one.min(other));
        let enums = self.candidates(earlier).to_vec();
        self.narrow(later, &enums).then(|| {
            self.literals.keywords[earlier].joined = (later != earlier).then_some(later);
            Slot::Keyword(later)
        })
    }

    /// The enum of `keywords` that have met none.
    pub(super) fn settle_keywords(&mut self, keywords: Handle<Keywords>) -> Refusable<Ty> {
        let form = self.literals.keywords[keywords].form.clone();
        if let DatumKind::Keyword(keyword) = &form.kind {
            self.narrow(keywords, &self.types.meant_by(keyword));
        }
        let names = self.candidates(keywords).iter().map(|&it| self.shown(Ty::Enum(it)));
        match &names.collect::<Vec<_>>()[..] {
            [_] => Ok(self.likely(Slot::Keyword(keywords))),
            names => {
                let text = format!(
                    "{form} is a member of {}, and nothing here tells which is meant. Write (the \
                     {} {}).",
                    listed(names, "and"),
                    names[0],
                    form.source_text()
                );
                Err(self.error(Kind::Type, &form, text))
            }
        }
    }

    /// `expr`, whose bits are those of a `ty` too, as one.
    fn retyped(&mut self, expr: Expr, ty: Ty, at: &Node) -> Expr {
        self.build.computing(ty, vec![expr], at, |it| ExprKind::Operation(Lowering::Identity, it))
    }

    /// A call of `row` of which an operand is an enum, as the same call of their numbers.
    pub(super) fn operate_on_enums(
        &mut self,
        row: &'static Builtin,
        operands: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        let slots: Vec<_> = operands.iter().map(|it| it.values.get(0)).collect();
        let mut enums = slots.clone();
        enums.retain(|&slot| matches!(self.likely(slot), Ty::Enum(_)));
        let ty @ Ty::Enum(of) = self.common_type(&enums)? else { unreachable!("one is an enum") };
        let (name, is_flags) = (row.name.to_uppercase(), self.types[of].is_flags);
        let gives_flags = COMBINING.contains(&row.name) || COMPLEMENTING.contains(&row.name);
        let on_numbers = match OF_ENUMS.iter().find(|it| it.0 == row.name) {
            Some((_, other)) => builtins::named(other),
            None if is_flags && (gives_flags || OF_FLAGS.contains(&row.name)) => row,
            None => {
                let advice = match is_flags {
                    true => "LOGTEST tests flags, LOGIOR and the other bit functions combine them,",
                    false => "EQ compares an enum, CASE chooses by it,",
                };
                let text = format!(
                    "{name} does not take {}. {advice} and UINT gives its number.",
                    self.a(ty)
                );
                return self.refuse(Kind::Type, at, text);
            }
        };
        for slot in slots {
            self.meet(slot, ty, &at.form, || format!("here {name} takes"))?;
        }
        let numbers = operands.into_iter().map(|it| self.retyped(it, Ty::UINT, at)).collect();
        let mut result = self.operate(on_numbers, numbers, at)?;
        if COMPLEMENTING.contains(&row.name) {
            let members = self.constant(self.types[of].all_bits().into(), Ty::UINT, at)?;
            result = self.operate(builtins::named("logand"), vec![result, members], at)?;
        }
        Ok(if gives_flags { self.retyped(result, ty, at) } else { result })
    }

    /// A call of the constructor of flags, which gives the union of its arguments.
    pub(super) fn make_flags(
        &mut self,
        of: Handle<Enum>,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let (ty, name) = (Ty::Enum(of), self.types[of].name.to_uppercase());
        let members = self.each(arguments, at, |checker, _, it| {
            checker.typed(it, ty, || format!("{name} takes"))
        })?;
        match members.len() {
            0 => Ok(Expr::leaf(ExprKind::Zero(ty), ty, at)),
            _ => self.operate_on_enums(builtins::named("logior"), members, at),
        }
    }

    /// Refuses an `ecase` of the enum `of` whose clauses, which have `keys`, leave a member out.
    pub(super) fn check_coverage(
        &mut self,
        of: Handle<Enum>,
        keys: &[Vec<i128>],
        at: &Node,
    ) -> Checked<()> {
        let covered: rustc_hash::FxHashSet<_> = keys.iter().flatten().collect();
        let missing =
            self.types[of].members.iter().filter(|it| !covered.contains(&i128::from(it.number)));
        let missing: Vec<_> =
            missing.take(20).map(|it| format!(":{}", it.name.to_uppercase())).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let text = format!(
            "this ECASE has no clause for {}. Add what is missing, or write CASE with an OTHERWISE \
             clause.",
            listed(missing, "or")
        );
        self.refuse(Kind::Type, at, text)
    }
}
