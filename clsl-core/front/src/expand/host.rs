//! What build-time Lisp sees of the definitions.

use crate::lisp;
use crate::types::{Ty, Types};
use base::limits;
use std::rc::Rc;

use super::namespace::{Definer, Definition, Global, NamedConstant, Operator, Space};
use super::{Callee, Expander};
use crate::lisp::{Failure, Host, Macro, Meter};
use base::arena::Handle;
use base::source::Span;
use base::syntax::{Datum, DatumKind, Home, Symbol, Symbols};

impl Expander<'_> {
    /// The definition of `name`, if it is of the kind `wanted`.
    fn defined_by(
        &mut self,
        space: Space,
        name: &Symbol,
        wanted: Definer,
    ) -> Result<Option<Handle<Global>>, Failure> {
        let mut found = self.look_up(name.home(), space, name).map_err(Failure::Why)?;
        if found.is_none() && name.home() != self.site {
            found = self.look_up(self.site, space, name).map_err(Failure::Why)?;
        }
        let found = found.filter(|&global| self.names.globals[global].definer == wanted);
        self.note_global_use(name, found);
        Ok(found)
    }

    fn demanded(
        &mut self,
        space: Space,
        name: &Symbol,
        wanted: Definer,
    ) -> Result<Option<Definition>, Failure> {
        let Some(global) = self.defined_by(space, name, wanted)? else { return Ok(None) };
        let form = self.names.globals[global].form.clone();
        self.demand(global, &form).map(Some).map_err(Failure::Refused)
    }
}

impl Host for Expander<'_> {
    fn symbols(&mut self) -> &mut Symbols {
        &mut self.symbols
    }

    fn meter(&self) -> Rc<Meter> {
        self.meter.clone()
    }

    fn is_constant(&mut self, name: &Symbol) -> bool {
        matches!(self.defined_by(Space::Variable, name, Definer::Constant), Ok(Some(_)))
    }

    fn constant(&mut self, name: &Symbol) -> Result<Option<Datum>, Failure> {
        use NamedConstant::{Data, Typed, Written};
        if self.is_sizing
            && let Some(Definition::Uniform(switch)) =
                self.demanded(Space::Variable, name, Definer::Switch)?
        {
            self.sizing_switches.push(switch);
            let (switch, types) = (&self.definitions.uniforms[switch], &self.definitions.types);
            let value = self.sizing.value(switch);
            let datum = value
                .map(|it| types.datum(it, switch.shape.ty, switch.form.span, &mut self.symbols));
            return datum.transpose().map_err(Failure::Why);
        }
        Ok(match self.demanded(Space::Variable, name, Definer::Constant)? {
            Some(Definition::Constant(Written(value) | Typed(_, value) | Data(value))) => {
                Some(value)
            }
            _ => None,
        })
    }

    fn constant_type(&mut self, name: &Symbol) -> Option<Ty> {
        match self.demanded(Space::Variable, name, Definer::Constant) {
            Ok(Some(Definition::Constant(NamedConstant::Typed(constant, _)))) => Some(constant.ty),
            _ => None,
        }
    }

    fn types(&mut self) -> Option<&mut Types> {
        Some(&mut self.definitions.types)
    }

    fn function(&mut self, name: &Symbol) -> Result<Option<Rc<Macro>>, Failure> {
        let found = self.demanded(Space::Helper, name, Definer::Helper)?;
        Ok(if let Some(Definition::Helper(helper)) = found { Some(helper) } else { None })
    }

    fn macro_named(&mut self, name: &Symbol) -> Result<Option<Rc<Macro>>, Failure> {
        let found = match self.body.operators.find(name) {
            Some(local) => Some(Definition::Operator(local.clone().map_err(Failure::Refused)?)),
            None => self.demanded(Space::Operator, name, Definer::Macro)?,
        };
        Ok(if let Some(Definition::Operator(Operator::Macro(it))) = found {
            Some(it)
        } else {
            None
        })
    }

    fn is_shader_function(&mut self, name: &Symbol, span: Span) -> Result<bool, Failure> {
        let written = Datum { kind: DatumKind::Symbol(name.clone()), span };
        let callee = self.callee_named(name, &written).map_err(Failure::Refused)?;
        Ok(callee.is_some_and(|callee| !matches!(callee, Callee::Local(_))))
    }

    fn call_shader_function(
        &mut self,
        name: &Symbol,
        arguments: &[lisp::Typed],
        span: Span,
    ) -> Result<lisp::Called, Failure> {
        if self.computed.open == limits::COMPUTED_NESTING {
            return Err(Failure::Why(format!(
                "constants and the functions that compute them need one another deeper than the \
                 limit of {}.",
                limits::COMPUTED_NESTING
            )));
        }
        self.computed.open += 1;
        let outcome = self.compute(name, arguments, span);
        self.computed.open -= 1;
        outcome
    }

    fn library_named(&mut self, name: &str) -> Option<Home> {
        self.names.titled(name)
    }

    fn why_undefined(&mut self, name: &Symbol) -> Option<String> {
        [Space::Helper, Space::Variable, Space::Operator]
            .into_iter()
            .find_map(|it| self.why_hidden(it, name))
    }
}
