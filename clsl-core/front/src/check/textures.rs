//! Calls that read, write and measure textures and storage images.

use std::ops::RangeInclusive;

use super::{Binding, Checked, Checker, Expr, ExprKind, Place, Restriction, Root, Values};
use crate::builtins::Builtin;
use crate::builtins::textures::{Role, TextureFunction};
use crate::expand::{Node, NodeKind, Number, UniformKind};
use crate::types::{Element, Ty};
use base::diagnostic::Kind;
use ir::Stage;

/// The offsets that every device allows.
const OFFSETS: RangeInclusive<i128> = -8..=7;

impl Checker<'_> {
    pub(super) fn texture_call(
        &mut self,
        row: &'static Builtin,
        function: TextureFunction,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let subject = checker.static_or_element(&arguments[0], prelude)?;
            checker.call_on(subject, (row, function), arguments, at)
        })
    }

    pub(super) fn call_on(
        &mut self,
        subject: Option<Binding>,
        (row, function): (&'static Builtin, TextureFunction),
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let name = row.name.to_uppercase();
        let (handle, ty) = match subject {
            Some(Binding::Place(place)) => (Some(place.clone()), place.ty),
            _ => (None, self.value(&arguments[0]).map(|value| self.likely(value.values.get(0)))?),
        };
        let plan = function.plan(ty).or_else(|why| {
            self.refuse(Kind::Type, at, format!("{name} does not take {}. {why}", self.a(ty)))
        })?;
        let handle = handle.expect("only a texture or an image has a plan");
        self.check_access(&handle, function, at)?;
        let owner = format!("{name} of {}", self.a(ty));
        let (positional, rest) = arguments[1..].split_at(plan.positional.len());
        let mut given: Vec<_> = plan.positional.iter().copied().zip(positional).collect();
        match (rest, &plan.keywords[..]) {
            // The one thing that a size can be asked at needs no keyword.
            ([level], &[wanted])
                if function == TextureFunction::Size
                    && !matches!(level.kind, NodeKind::Quoted(_)) =>
            {
                given.push((wanted, level))
            }
            _ => {
                let known: Vec<_> = plan.keywords.iter().map(|(role, _)| role.name()).collect();
                given.extend(
                    self.keyword_arguments(&owner, &known, rest)?
                        .into_iter()
                        .map(|(position, node)| (plan.keywords[position], node)),
                );
            }
        }
        let roles: Vec<_> = given.iter().map(|&((role, _), _)| role).collect();
        self.check_roles(&roles, &plan.keywords, &owner, at)?;
        let values =
            self.each(given.iter().map(|&(_, node)| node), at, |checker, position, node| {
                checker.texture_argument(function, given[position].0, node, &owner)
            })?;
        self.frame.uses.has_effects |= plan.result.is_none();
        let is_defined = at.policy.guarded
            || handle.steps.is_empty()
                && !matches!(
                    function,
                    TextureFunction::Fetch | TextureFunction::Size | TextureFunction::Load
                );
        let is_pure =
            is_defined && plan.result.is_some() && values.iter().all(|value| value.is_pure);
        let operands = roles.into_iter().zip(self.build.add_all(values).handles()).collect();
        let kind = ExprKind::Texture(function, handle, operands);
        Ok(Expr::new(kind, plan.result.map_or_else(Values::none, Values::from), at)
            .pure_if(is_pure))
    }

    fn check_access(
        &mut self,
        handle: &Place,
        function: TextureFunction,
        at: &Node,
    ) -> Checked<()> {
        let Root::Uniform(uniform) = handle.root else { return Ok(()) };
        let (name, UniformKind::Image(_, access)) =
            (&self.uniform(uniform).name, self.uniform(uniform).shape.kind)
        else {
            return Ok(());
        };
        let done = match function {
            TextureFunction::Load if !access.reads() => "read",
            TextureFunction::Store if !access.writes() => "written",
            _ => return Ok(()),
        };
        let text = format!(
            "the storage image {name} has :access {access}, so it can't be {done}. Declare it \
             :access :read-write."
        );
        self.refuse(Kind::Place, at, text)
    }

    fn check_roles(
        &mut self,
        given: &[Role],
        allowed: &[(Role, Ty)],
        owner: &str,
        at: &Node,
    ) -> Checked<()> {
        let has = |role| given.contains(&role);
        let lacks = |role| !has(role) && allowed.iter().any(|&(each, _)| each == role);
        if has(Role::Bias) {
            self.restrict(Restriction {
                what: "sample with :bias",
                stages: &[Stage::Fragment],
                form: at.form.clone(),
                within: None,
            });
        }
        let text = match () {
            () if lacks(Role::Compare) => {
                format!("{owner} needs :compare, with the depth to compare its texels with.")
            }
            () if has(Role::Ddx) != has(Role::Ddy) => {
                ":ddx and :ddy must be given together.".into()
            }
            () if [Role::Level, Role::Bias, Role::Ddx]
                .into_iter()
                .filter(|&role| has(role))
                .count()
                > 1 =>
            {
                ":level, :bias, and :ddx with :ddy each choose the level of detail: give only one."
                    .into()
            }
            () => return Ok(()),
        };
        self.refuse(Kind::Arguments, at, text)
    }

    fn sampler_argument(&mut self, ty: Ty, node: &Node, owner: &str) -> Checked<Expr> {
        self.with_prelude(node, |checker, prelude| {
            let given = match checker.static_or_element(node, prelude)? {
                Some(Binding::Place(place)) if place.ty == ty => {
                    checker.mark_read(&place);
                    let is_defined = node.policy.guarded || place.steps.is_empty();
                    return Ok(
                        Expr::new(ExprKind::Read(place), ty.into(), node).pure_if(is_defined)
                    );
                }
                Some(Binding::Place(place)) => place.ty,
                _ => checker.value(node).map(|value| checker.likely(value.values.get(0)))?,
            };
            let (wanted, given) = (checker.a(ty), checker.a(given));
            let text = format!(
                "the :sampler of {owner} must be {wanted} that is declared as a uniform, but this \
                 is {given}."
            );
            checker.refuse(Kind::Type, node, text)
        })
    }

    fn texture_argument(
        &mut self,
        function: TextureFunction,
        (role, mut ty): (Role, Ty),
        node: &Node,
        owner: &str,
    ) -> Checked<Expr> {
        if role == Role::Sampler {
            return self.sampler_argument(ty, node, owner);
        }
        let range = match role {
            Role::Offset if function != TextureFunction::Fetch => Some(OFFSETS),
            Role::Component => Some(0..=3),
            _ => None,
        };
        let value = self.expecting(node, ty)?;
        let unsigned = ty.with_element(Element::Uint);
        if ty.element() == Some(Element::Int)
            && role != Role::Texel
            && range.is_none()
            && self.known(value.values.get(0)) == Some(unsigned)
        {
            ty = unsigned;
        }
        let value = self.coerce(value, ty, &node.form, || match role {
            Role::Coordinates => format!("the coordinates of {owner} are"),
            Role::Texel => format!("the value of {owner} is"),
            _ => format!("the {role} of {owner} is"),
        })?;
        let Some(range) = range else { return Ok(value) };
        let within =
            |number: &&Number| number.parts()[0].integer().is_some_and(|n| range.contains(&n));
        if value
            .written_numbers(&self.build.exprs)
            .is_some_and(|numbers| numbers.iter().all(within))
        {
            return Ok(value);
        }
        self.refuse(
            Kind::Range,
            node,
            format!(
                "the {role} is encoded in the GPU instruction, so it must be made of constant \
                 integers from {} to {}.",
                range.start(),
                range.end()
            ),
        )
    }
}
