//! Ray queries, and the calls that the shaders of a ray-tracing program make of one another.

use super::{
    Binding, Callback, Checked, Checker, Expr, ExprKind, Handing, Query, Ray, Slot, Values,
};
use crate::expand::{Node, NodeKind};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::Refusable;
use ir::ray_flags;

/// The keywords of `nearest-hit`. `trace-ray` takes the first [`OF_ANY_RAY`].
const KEYWORDS: [&str; 8] =
    ["from", "to", "mask", "cull", "any", "trust-opaque", "test", "intersect"];
const OF_ANY_RAY: usize = 5;

/// Keyword arguments in the order that they are written, each with its keyword.
type Keyed<'n> = Vec<(&'static str, &'n Node)>;

impl Checker<'_> {
    pub(super) fn nearest_hit(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let keyed = self.ray_keywords("NEAREST-HIT", &KEYWORDS, &arguments[3..])?;
        let hit = Ty::Struct(self.types.ray_hit());
        self.with_prelude(at, |checker, prelude| {
            let mut ray = checker.ray("NEAREST-HIT", arguments, prelude, at)?;
            let trusts = checker.ray_options(&mut ray, &keyed, prelude, at)?;
            let mut function = |keyword, ty, what: &str| {
                let Some(&(_, node)) = keyed.iter().find(|it| it.0 == keyword) else {
                    return Ok(None);
                };
                let (argument, body) = checker.call_back(node, hit)?;
                let body = checker.coerce(body, ty, &node.form, || {
                    format!("the :{keyword} function returns {what}, which is")
                })?;
                Checked::Ok(Some(Callback { argument, body: checker.build.add(body) }))
            };
            let test = function("test", Ty::BOOL, "whether a hit counts")?;
            let intersect = function("intersect", Ty::FLOAT, "a distance")?;
            ray.flags.extend(match (test, trusts) {
                (None, _) => Some((ray_flags::OPAQUE, None)),
                (_, false) => Some((ray_flags::NOT_OPAQUE, None)),
                _ => None,
            });
            let values = Values::from_iter([Ty::BOOL, hit].map(Slot::Known));
            Ok(Expr::new(
                ExprKind::NearestHit(Query { ray, hit, test, intersect }.into()),
                values,
                at,
            ))
        })
    }

    pub(super) fn trace_ray(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let keyed = self.ray_keywords("TRACE-RAY", &KEYWORDS[..OF_ANY_RAY], &arguments[4..])?;
        self.with_prelude(at, |checker, prelude| {
            let mut ray = checker.ray("TRACE-RAY", arguments, prelude, at)?;
            let (payload, ty) = checker.handed(Handing::Ray, &arguments[3], at)?;
            let payload = checker.held(payload, prelude, at);
            checker.ray_options(&mut ray, &keyed, prelude, at)?;
            Ok(Expr::new(ExprKind::TraceRay(ray.into(), payload), ty.into(), at))
        })
    }

    pub(super) fn call_shader(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let index = self.index(&arguments[0], "an index is")?;
        let (payload, ty) = self.handed(Handing::Call, &arguments[1], at)?;
        Ok(Expr::new(
            ExprKind::CallShader([index, payload].map(|it| self.build.add(it))),
            ty.into(),
            at,
        ))
    }

    pub(super) fn report_hit(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let distance = self.typed(&arguments[0], Ty::FLOAT, || "a hit's distance is".into())?;
        let (attributes, _) = self.handed(Handing::Hit, &arguments[1], at)?;
        let operands = [distance, attributes].map(|it| self.build.add(it));
        Ok(Expr::new(ExprKind::ReportHit(operands), Ty::BOOL.into(), at))
    }

    /// The value of `node` and its type, which the call `at` hands to other shaders.
    fn handed(&mut self, how: Handing, node: &Node, at: &Node) -> Checked<(Expr, Ty)> {
        let value = self.value(node)?;
        let ty = self.settled(&value)?;
        self.note_handed(how, ty, at);
        Ok((value, ty))
    }

    pub(super) fn note_handed(&mut self, how: Handing, ty: Ty, at: &Node) {
        let uses = &mut self.frame.uses;
        uses.has_effects = true;
        if uses.handed.iter().all(|earlier| (earlier.0, earlier.1) != (how, ty)) {
            uses.handed.push((how, ty, at.form.clone()));
        }
    }

    /// Refuses an intersection shader whose hits have attributes of several types.
    pub(super) fn check_reported(&mut self) -> Refusable<()> {
        let mut reported =
            self.frame.uses.handed.clone().into_iter().filter(|it| it.0 == Handing::Hit);
        let (Some((_, first, earlier)), Some((_, second, form))) =
            (reported.next(), reported.next())
        else {
            return Ok(());
        };
        let text = format!(
            "every REPORT-HIT of a shader must pass attributes of one type, but this one passes \
             {}, and another passes {}.",
            self.a(second),
            self.a(first)
        );
        Err(self.reporter.error_beside(
            Kind::Interface,
            &form,
            text,
            (earlier.span, "the other is here"),
        ))
    }

    fn ray_keywords<'n>(
        &mut self,
        function: &str,
        known: &[&'static str],
        arguments: &'n [Node],
    ) -> Checked<Keyed<'n>> {
        let given = self.keyword_arguments(function, known, arguments)?;
        Ok(given.into_iter().map(|(position, node)| (known[position], node)).collect())
    }

    fn held(&mut self, value: Expr, prelude: &mut Vec<Expr>, at: &Node) -> Handle<Expr> {
        let leaf = self.hold(value, prelude, at);
        self.build.add(leaf)
    }

    /// The ray of the first three `arguments`, with no options.
    fn ray(
        &mut self,
        function: &str,
        arguments: &[Node],
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Ray> {
        let scene = match self.static_binding(&arguments[0]) {
            Some(Binding::Place(place)) if place.ty == Ty::AccelerationStructure => place,
            _ => {
                let text = format!(
                    "{function} takes a scene first: a uniform of type :acceleration-structure."
                );
                return self.refuse(Kind::Type, &arguments[0], text);
            }
        };
        self.mark_read(&scene);
        let mut vector = |position: usize, what| {
            let value =
                self.typed(&arguments[position], Ty::VEC3, || format!("a ray's {what} is"))?;
            Checked::Ok(self.held(value, prelude, at))
        };
        let (origin, direction) = (vector(1, "origin")?, vector(2, "direction")?);
        Ok(Ray { scene, origin, direction, from: None, to: None, mask: None, flags: Vec::new() })
    }

    /// Gives `ray` the values among `keyed`, and returns its `:trust-opaque`.
    fn ray_options(
        &mut self,
        ray: &mut Ray,
        keyed: &Keyed,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<bool> {
        let mut trusts_opaque = false;
        for &(keyword, node) in keyed {
            let mut value = |ty| {
                let value = self.typed(node, ty, || format!("a ray's :{keyword} is"))?;
                Checked::Ok(Some(self.held(value, prelude, at)))
            };
            let written =
                if let NodeKind::Quoted(datum) = &node.kind { datum.keyword() } else { None };
            match (keyword, &node.kind, written) {
                ("from", ..) => ray.from = value(Ty::FLOAT)?,
                ("to", ..) => ray.to = value(Ty::FLOAT)?,
                ("mask", ..) => ray.mask = value(Ty::UINT)?,
                ("any", ..) => ray.flags.push((ray_flags::FIRST_HIT, value(Ty::BOOL)?)),
                ("cull", _, Some("front")) => ray.flags.push((ray_flags::CULL_FRONT, None)),
                ("cull", _, Some("back")) => ray.flags.push((ray_flags::CULL_BACK, None)),
                ("trust-opaque", NodeKind::True, _) => trusts_opaque = true,
                ("cull" | "trust-opaque", NodeKind::Nil, _) | ("test" | "intersect", ..) => {}
                ("cull", ..) => {
                    return self.refuse(
                        Kind::Arguments,
                        node,
                        ":cull must be a literal :front, :back or NIL.",
                    );
                }
                _ => {
                    return self.refuse(
                        Kind::Arguments,
                        node,
                        ":trust-opaque must be a literal T or NIL.",
                    );
                }
            }
        }
        Ok(trusts_opaque)
    }
}
