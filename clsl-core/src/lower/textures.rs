//! Calls on textures and storage images. An index out of range of an array of textures or samplers
//! is replaced by one in range, and the result by zero. One out of range of storage images skips
//! the call.

use super::location::Location;
use super::{Flow, Lowerer};
use base::arena::Handle;
use front::builtins::textures::{self, Role, TextureFunction};
use front::check::{Expr, Place};
use front::types::Ty;
use ir::{Op, Value};

impl Lowerer<'_> {
    pub(super) fn texture_call(
        &mut self,
        expr: &Expr,
        function: TextureFunction,
        texture: &Place,
        arguments: &[(Role, Handle<Expr>)],
    ) -> Flow<Option<Value>> {
        let (mut values, mut in_range) = (Vec::new(), Vec::new());
        for &(role, argument) in arguments {
            let value = if role == Role::Sampler {
                let location = self.in_place(argument, false)?.expect("a sampler is a place");
                self.handle(location, &mut in_range)
            } else {
                self.value(argument)?
            };
            values.push((role, value));
        }
        let location = self.locate(texture.root, &texture.steps);
        if let Ty::Image(_) = texture.ty {
            let exists = location.in_range(&mut self.e);
            return Ok(self.e.only_if(exists, |e| {
                let pointer = location.pointer(e);
                function.lower(e, pointer, &values)
            }));
        }
        let pointer = self.handle(location, &mut in_range);
        Ok(self.under_policy(expr, |lowerer| {
            let value = function.lower(&mut lowerer.e, pointer, &values)?;
            Some(in_range.iter().fold(value, |value, &test| lowerer.e.or_else(test, value, 0)))
        }))
    }

    pub(super) fn texel_atomic(
        &mut self,
        op: Op,
        image: &Place,
        operands: &[Value],
    ) -> Option<Value> {
        let location = self.locate(image.root, &image.steps);
        let in_range = location.in_range(&mut self.e);
        let held = self.e.only_if(in_range, |e| {
            let pointer = location.pointer(e);
            textures::atomic(e, op, pointer, operands)
        });
        held.or(operands.last().copied())
    }

    /// A pointer to the handle at `location`. Adds whether its index is `in_range`.
    fn handle(&mut self, mut location: Location, in_range: &mut Vec<Value>) -> Value {
        in_range.extend(location.in_range(&mut self.e));
        location.keep_in_range(&mut self.e);
        location.pointer(&mut self.e)
    }
}
