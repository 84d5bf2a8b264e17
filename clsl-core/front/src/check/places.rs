//! Places: variables and their parts. A part of any other value is a part of a temporary.

use super::{Binding, Checked, Checker, Expr, ExprKind, Place, Root, Step};
use crate::builtins::{Calling, Special};
use crate::expand::{Callee, Node, NodeKind, Uniform};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::listed;
use base::spelling::suggestion;
use base::syntax::Symbol;

/// The sets of letters that name a vector's components.
const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl Checker<'_> {
    pub(super) fn uniform(&self, uniform: Handle<Uniform>) -> &Uniform {
        &self.definitions.uniforms[uniform]
    }

    pub(super) fn uniform_place(&self, uniform: Handle<Uniform>) -> Place {
        Place::whole(Root::Uniform(uniform), self.uniform(uniform).shape.ty)
    }

    /// The value of a variable.
    pub(super) fn read_form(&mut self, at: &Node) -> Checked<Expr> {
        if let NodeKind::Variable(variable) = at.kind {
            match self.binding(variable) {
                Binding::Leaf(leaf) => return Ok(leaf.clone()),
                Binding::Optional { leaves, is_found: true } => return Ok(leaves[1].clone()),
                Binding::Optional { .. } => return self.refuse_optional(at),
                Binding::Bits(bits) => return self.load(&bits.clone(), at),
                _ => {}
            }
        }
        self.with_prelude(at, |checker, prelude| {
            checker.place(at, prelude).and_then(|place| checker.read(place, at))
        })
    }

    pub(super) fn read(&mut self, place: Place, at: &Node) -> Checked<Expr> {
        if place.ty == Ty::AccelerationStructure {
            let text = "an acceleration structure can't be used as a value: pass it directly to \
                        NEAREST-HIT or TRACE-RAY, or to a function of your own.";
            return self.refuse(Kind::Type, at, text);
        }
        if place.ty.is_handle() {
            let text = "a texture, a storage image or a sampler can't be used as a value: pass it \
                        directly to a function such as SAMPLE, or to one of your own. To choose \
                        between two, read through both and choose between the results.";
            return self.refuse(Kind::Type, at, text);
        }
        self.whole_value(&place, at)?;
        self.mark_read(&place);
        let is_defined =
            at.policy.guarded || !place.steps.iter().any(|step| matches!(step, Step::Index(_)));
        let values = place.ty.into();
        Ok(Expr::new(ExprKind::Read(place), values, at).pure_if(is_defined))
    }

    pub(super) fn mark_read(&mut self, place: &Place) {
        if let Root::Variable(variable) = place.root {
            self.frame.variables[variable].is_read = true;
        }
    }

    pub(super) fn whole_value(&mut self, place: &Place, at: &Node) -> Checked<()> {
        if self.types.handles(place.ty).is_some() {
            let text = "an array of textures or other resources can't be copied or passed as a \
                        whole. Select one with AREF.";
            return self.refuse(Kind::Type, at, text);
        }
        if self.types.is_unsized(place.ty) {
            let text = format!(
                "this is {}, whose length depends on its buffer, so it can't be copied or passed \
                 as a whole. Access its elements with AREF.",
                self.a(place.ty)
            );
            return self.refuse(Kind::Type, at, text);
        }
        Ok(())
    }

    /// The place that `node` is, or a temporary that holds its value. Its subforms join `prelude`.
    pub(super) fn place(&mut self, node: &Node, prelude: &mut Vec<Expr>) -> Checked<Place> {
        let value = match &node.kind {
            NodeKind::Uniform(uniform) => return Ok(self.uniform_place(*uniform)),
            NodeKind::Global(variable) => {
                let place = self.global_place(*variable, node)?;
                self.note_form(node, || place.ty.into());
                return Ok(place);
            }
            NodeKind::Variable(variable) | NodeKind::Slot(variable, _) => {
                match (self.binding(*variable).clone(), &node.kind) {
                    (Binding::Place(place), NodeKind::Slot(_, name)) => {
                        // What is no struct is one mistake, however many slots are named.
                        let is_struct = matches!(place.ty, Ty::Struct(_));
                        let slot = self.slot(place, name, node);
                        if let (Err(super::Stop::Refused(error)), false) = (&slot, is_struct) {
                            self.set_binding(*variable, Binding::Refused(*error));
                        }
                        return slot;
                    }
                    (Binding::Place(place), _) => return Ok(self.unless_mistyped(place)?),
                    (Binding::Leaf(leaf), _) => leaf,
                    (Binding::Optional { leaves, .. }, _) => leaves[1].clone(),
                    (Binding::Bits(bits), _) => self.load(&bits, node)?,
                    (Binding::Function(_), _) => return self.refuse_function_as_value(node),
                    (Binding::Mismatch(mismatch), _) => {
                        return Err(self.refuse_mismatch(mismatch).into());
                    }
                    (Binding::Untyped, _) => {
                        let text = format!(
                            "{} has no type here, because no earlier clause gives it a value. Move \
                             this clause later, or initialise the variable in a WITH clause and \
                             use INCF.",
                            node.form.brief()
                        );
                        return self.refuse(Kind::Type, node, text);
                    }
                    (Binding::Refused(error), _) => return Err(error.into()),
                }
            }
            NodeKind::Call(callee, arguments) if is_accessor(*callee) => {
                let place = self.deeper(node, |checker| {
                    checker.access(*callee, &checker.nodes[*arguments], prelude, node)
                })?;
                self.note_form(node, || place.ty.into());
                return Ok(place);
            }
            NodeKind::The(types, inner) if types.len() == 1 && is_place(&self.nodes[*inner]) => {
                let inner = &self.nodes[*inner];
                let place = self.place(inner, prelude)?;
                self.meet(super::Slot::Known(place.ty), types[0], &inner.form, || {
                    "the type declared here is".into()
                })?;
                return Ok(place);
            }
            NodeKind::Constant(constant) => {
                let value = self.value(node)?;
                let place = self.temporary_place(value, prelude, node)?;
                if let Root::Variable(variable) = place.root {
                    self.frame.variables[variable].name = Some(constant.name.clone());
                }
                return Ok(place);
            }
            _ => self.operand(node)?,
        };
        self.temporary_place(value, prelude, node)
    }

    pub(super) fn temporary_place(
        &mut self,
        value: Expr,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Place> {
        let ty = self.settle(value.values.get(0))?;
        Ok(Place::whole(Root::Variable(self.temporary(value, prelude, at)), ty))
    }

    /// The place that a call of an accessor is.
    pub(super) fn access(
        &mut self,
        callee: Callee,
        arguments: &[Node],
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Place> {
        let row = match callee {
            Callee::Builtin(row) => row,
            Callee::Accessor(of, index) => {
                let [instance] = arguments else {
                    return self.refuse_count(
                        &self.callee_name(callee),
                        "instance",
                        arguments.len(),
                        at,
                    );
                };
                let place = self.place(instance, prelude)?;
                if place.ty != Ty::Struct(of) {
                    let takes = format!("{} takes", self.callee_name(callee));
                    self.meet(
                        super::Slot::Known(place.ty),
                        Ty::Struct(of),
                        &instance.form,
                        || takes.clone(),
                    )?;
                }
                return Ok(Self::part(
                    place,
                    Step::Part(index),
                    self.types[of].slots[index as usize].ty,
                ));
            }
            Callee::Swizzle(letters) => {
                let name = self.callee_name(callee);
                let [vector] = self.exactly(&name, "vector", arguments, at)?;
                let index = |&letter| {
                    COMPONENT_NAMES[..2].iter().find_map(|it| it.find(char::from(letter)))
                };
                let indexes = letters.iter().filter_map(index).map(|it| it as u32).collect();
                return self
                    .place(vector, prelude)
                    .and_then(|it| self.components(it, indexes, &name, at));
            }
            _ => unreachable!("only accessors have places"),
        };
        self.count_arguments(row, arguments.len(), at)?;
        let place = self.place(&arguments[0], prelude)?;
        match (row.calling, arguments.get(1).map(|second| &second.kind)) {
            (Calling::Special(Special::Component(index)), _) => {
                self.components(place, vec![index.into()], row.name, at)
            }
            (Calling::Special(Special::Aref), _) => {
                self.elements(place, &arguments[1..], prelude, at)
            }
            (Calling::Special(Special::SlotValue), Some(NodeKind::Quoted(name)))
                if name.symbol().is_some() =>
            {
                self.slot(place, name.symbol().expect("the guard saw it"), at)
            }
            (Calling::Special(Special::SlotValue), _) => self.refuse(
                Kind::Arguments,
                &arguments[1],
                "SLOT-VALUE takes the slot's name, quoted: 'color, or (quote color).",
            ),
            (_, Some(NodeKind::Refused(error))) => Err((*error).into()),
            (_, second) => {
                let letters = if let Some(NodeKind::Quoted(datum)) = second {
                    datum.keyword().unwrap_or_default()
                } else {
                    ""
                };
                let within = |names: &&str| {
                    letters
                        .chars()
                        .map(|letter| Some(names.find(letter)? as u32))
                        .collect::<Option<Vec<_>>>()
                };
                match COMPONENT_NAMES
                    .iter()
                    .find_map(within)
                    .filter(|indexes| (1..=4).contains(&indexes.len()))
                {
                    Some(indexes) => self.components(place, indexes, row.name, at),
                    None => self.refuse(
                        Kind::Arguments,
                        &arguments[1],
                        "SWIZZLE takes a keyword of one to four letters, either all from xyzw or \
                         all from rgba, such as :zyx.",
                    ),
                }
            }
        }
    }

    /// `place` one `step` further, where there is a `ty`.
    pub(super) fn part(mut place: Place, step: Step, ty: Ty) -> Place {
        let step = match (place.steps.pop_if(|last| matches!(last, Step::Swizzle(_))), step) {
            (Some(Step::Swizzle(outer)), Step::Part(index)) => Step::Part(outer[index as usize]),
            (Some(Step::Swizzle(outer)), Step::Swizzle(inner)) => {
                Step::Swizzle(inner.iter().map(|&index| outer[index as usize]).collect())
            }
            (_, step) => step,
        };
        place.steps.push(step);
        Place { in_pairs: matches!(place.ty, Ty::Vector(Element::Dfloat, _)), ty, ..place }
    }

    fn components(
        &mut self,
        place: Place,
        indexes: Vec<u32>,
        function: &str,
        at: &Node,
    ) -> Checked<Place> {
        let Ty::Vector(element, width) = place.ty else {
            let advice = match place.ty {
                Ty::Scalar(element) if element.is_complex() => {
                    " REALPART and IMAGPART return the parts of a complex number."
                }
                Ty::Scalar(_) => " A constructor such as (vec3 x) repeats a scalar.",
                Ty::Matrix { .. } | Ty::Array(_) => {
                    " AREF reads a matrix's column or an array's element."
                }
                _ => "",
            };
            let text = format!(
                "{} takes a vector, not {}.{advice}",
                function.to_uppercase(),
                self.a(place.ty)
            );
            return self.refuse(Kind::Type, at, text);
        };
        if let Some(&missing) = indexes.iter().find(|&&index| index >= width.into()) {
            let (names, missing) = (COMPONENT_NAMES[0], missing as usize);
            let has = listed(names[..width.into()].chars(), "and");
            let text = format!(
                "{} has no component {}: it has only {has}.",
                self.a(place.ty),
                &names[missing..=missing]
            );
            return self.refuse(Kind::Range, at, text);
        }
        let ty = Ty::shaped(element, indexes.len() as u8);
        Ok(Self::part(
            place,
            if let [only] = indexes[..] { Step::Part(only) } else { Step::Swizzle(indexes) },
            ty,
        ))
    }

    fn slot(&mut self, place: Place, name: &Symbol, at: &Node) -> Checked<Place> {
        let Ty::Struct(of) = place.ty else {
            let text = format!("only a struct has slots, and this is {}.", self.a(place.ty));
            return self.refuse(Kind::Type, at, text);
        };
        let slots = &self.types[of].slots;
        if let Some(index) = slots.iter().position(|slot| *slot.name == *name.name()) {
            let ty = slots[index].ty;
            self.note_slot(name, of, index);
            return Ok(Self::part(place, Step::Part(index as u32), ty));
        }
        if let Some(span) = name.written() {
            let names = Vec::from_iter(slots.iter().map(|slot| slot.name.to_string()));
            self.note_keys(span, names.into_iter());
        }
        let slots = &self.types[of].slots;
        self.types[of].refused_slot.map_or(Ok(()), Err)?;
        let advice = match suggestion(name.name(), slots.iter().map(|slot| &*slot.name)) {
            none if none.is_empty() => format!(
                " It has {}.",
                listed(slots.iter().take(20).map(|slot| slot.name.to_uppercase()), "and")
            ),
            meant => meant,
        };
        let text = format!("{} has no slot {name}.{advice}", self.a(place.ty));
        self.refuse(Kind::Undefined, at, text)
    }

    fn elements(
        &mut self,
        mut place: Place,
        indexes: &[Node],
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Place> {
        for index in indexes {
            place = self.through_slice(place, prelude, at)?;
            if indexes.len() > 1 && !matches!(place.ty, Ty::Array(_)) {
                let text = format!(
                    "multiple indices work only on nested arrays, but one of these is applied to \
                     {}. A matrix is a sequence of columns: write (aref (aref m column) row).",
                    self.a(place.ty)
                );
                return self.refuse(Kind::Type, at, text);
            }
            place = self.element(place, index, prelude, at)?;
        }
        Ok(place)
    }

    /// The elements of `place` if it holds a slice, and otherwise `place`.
    pub(super) fn through_slice(
        &mut self,
        place: Place,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Place> {
        let slice @ Ty::Slice(array, _) = place.ty else { return Ok(place) };
        let value = self.read(place, at)?;
        let holder = self.temporary(value, prelude, at);
        self.frame.variables[holder].is_read = true;
        Ok(Place::whole(Root::Slice(holder, slice), Ty::Array(array)))
    }

    /// What a sequence of type `ty` holds and how many, where `function` takes it.
    pub(super) fn sequence(
        &mut self,
        ty: Ty,
        function: &str,
        at: &Node,
    ) -> Checked<(Ty, Option<u32>)> {
        self.types.elements(ty).map_or_else(
            || {
                let advice = match ty {
                    Ty::Texture(_) | Ty::Image(_) => {
                        " FETCH reads a texel, and TEXTURE-SIZE returns a texture's size."
                    }
                    Ty::Slice(..) => " Go through a slice with LOOP or DOTIMES.",
                    Ty::Scalar(_) if function == "LENGTH" => " NORM and ABS return a magnitude.",
                    Ty::Scalar(_) => " A constructor such as (vec3 x) repeats a scalar.",
                    _ => "",
                };
                let text = format!(
                    "{function} takes an array, a vector or a matrix, not {}.{advice}",
                    self.a(ty)
                );
                self.refuse(Kind::Type, at, text)
            },
            Ok,
        )
    }

    /// The one of `components` at `index`. Each is held plus one, so that an index out of range,
    /// which reads zero, is still out of range.
    fn through_swizzle(
        &mut self,
        components: &[u32],
        index: Handle<super::Variable>,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Handle<super::Variable>> {
        let parts = components
            .iter()
            .map(|&component| self.constant(i128::from(component) + 1, Ty::INT, at))
            .collect::<Checked<_>>()?;
        let table =
            self.build.construct(Ty::Vector(Element::Int, components.len() as u8), parts, at);
        let table = self.temporary_place(table, prelude, at)?;
        let found = self.read(Self::part(table, Step::Index(index), Ty::INT), at)?;
        let component = self.operate(crate::builtins::named("1-"), vec![found], at)?;
        Ok(self.temporary(component, prelude, at))
    }

    fn element(
        &mut self,
        mut place: Place,
        index: &Node,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Place> {
        let (sequence, index) =
            (self.sequence(place.ty, "AREF", at), self.index(index, "an index is"));
        let ((element, length), index) = (sequence?, index?);
        let is_past_end = |written| length.is_some_and(|length| written >= i128::from(length));
        // The code may be for another variant's size, and is guarded in this one.
        let may_grow = self.definitions.has_switched_sizes && matches!(place.ty, Ty::Array(_));
        match (index.written_integer(), length) {
            (Some(written), _) if written < 0 || (is_past_end(written) && !may_grow) => {
                let range = length
                    .map_or("start at 0".into(), |length| format!("run from 0 to {}", length - 1));
                let text = format!(
                    "the index {written} is out of range for {}, whose indices {range}.",
                    self.a(place.ty)
                );
                self.refuse(Kind::Range, at, text)
            }
            (Some(written), Some(_)) if !is_past_end(written) => {
                Ok(Self::part(place, Step::Part(written as u32), element))
            }
            _ => {
                let mut index = self.temporary(index, prelude, at);
                if let Some(Step::Swizzle(components)) =
                    place.steps.pop_if(|last| matches!(last, Step::Swizzle(_)))
                {
                    index = self.through_swizzle(&components, index, prelude, at)?;
                }
                if let (Root::Variable(variable), Ty::Array(_) | Ty::Matrix { .. }) =
                    (place.root, place.ty)
                {
                    self.frame.variables[variable].is_indexed = true;
                }
                Ok(Self::part(place, Step::Index(index), element))
            }
        }
    }
}

/// Whether a call of `callee` is a part of its first argument.
pub(super) fn is_accessor(callee: Callee) -> bool {
    match callee {
        Callee::Builtin(row) => matches!(
            row.calling,
            Calling::Special(
                Special::Component(_) | Special::Swizzle | Special::Aref | Special::SlotValue
            )
        ),
        other => matches!(other, Callee::Accessor(..) | Callee::Swizzle(_)),
    }
}

fn is_place(node: &Node) -> bool {
    match node.kind {
        NodeKind::Call(callee, _) => is_accessor(callee),
        _ => matches!(
            node.kind,
            NodeKind::Variable(_) | NodeKind::Uniform(_) | NodeKind::Global(_) | NodeKind::Slot(..)
        ),
    }
}
