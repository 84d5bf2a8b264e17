//! The outputs that a shader sets rather than gives as values, and the options that bear on them.

use super::{Checked, Checker, Expr, ExprKind, Values};
use crate::builtins::Builtin;
use crate::expand::Node;
use crate::types::{Element, Ty};
use base::diagnostic::Kind;
use base::reporter::{Refusable, listed};
use base::syntax::Datum;
use ir::{BuiltIn, StageOptions};

impl Checker<'_> {
    pub(super) fn set_output(
        &mut self,
        row: &Builtin,
        built_in: BuiltIn,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let most = BuiltIn::MOST_CLIP_DISTANCES;
        if arguments.len() > most as usize {
            let text = format!(
                "there are more clip distances here than the limit of {most}. Test the others in \
                 the fragment shader, with DISCARD."
            );
            return self.refuse(Kind::Limit, at, text);
        }
        let name = row.name.to_uppercase();
        let ty = match built_in {
            BuiltIn::SampleMask => Ty::UINT,
            BuiltIn::ShadingRate => Ty::Vector(Element::Uint, 2),
            BuiltIn::Culled => Ty::BOOL,
            _ => Ty::FLOAT,
        };
        let values = self.each(arguments, at, |checker, _, argument| match built_in {
            BuiltIn::Layer | BuiltIn::ViewportIndex => checker.index(argument, "an index is"),
            _ => checker.typed(argument, ty, || format!("{name} takes")),
        })?;
        self.note_output(built_in, values.len(), &at.form);
        Ok(Expr::new(ExprKind::SetOutput(built_in, self.build.add_all(values)), Values::none(), at))
    }

    pub(super) fn note_output(&mut self, built_in: BuiltIn, count: usize, form: &Datum) {
        let uses = &mut self.frame.uses;
        uses.has_effects = true;
        match uses.outputs.iter_mut().find(|output| output.0 == built_in) {
            Some((_, most, _)) => *most = count.max(*most),
            None => uses.outputs.push((built_in, count, form.clone())),
        }
    }

    /// Holds a shader, whose `last` form gives `outputs`, to its `options`.
    pub(super) fn check_output_options(
        &mut self,
        options: &StageOptions,
        outputs: &[Ty],
        last: &Datum,
    ) -> Refusable<()> {
        let depth =
            self.frame.uses.outputs.iter().find(|output| output.0 == BuiltIn::FragmentDepth);
        if let Some((_, _, form)) = depth.filter(|_| options.early_fragment_tests).cloned() {
            let text = "with :early-fragment-tests the depth is tested and written before the \
                        shader runs, so the shader can't set it. Remove either the option or this \
                        call.";
            return Err(self.error(Kind::Interface, &form, text));
        }
        let are_sources =
            matches!(outputs, [a, b] if a == b && a.element() == Some(Element::Float));
        if options.dual_source && !are_sources {
            let given = listed(outputs.iter().map(|&ty| self.a(ty)), "and");
            let text = format!(
                "a :dual-source shader must return two float values of the same type, which are \
                 blended into its one target. This one returns {given}."
            );
            return Err(self.error(Kind::Interface, last, text));
        }
        Ok(())
    }
}
