//! The Rust target's part in compiling a module.

use base::source::Span;
use clsl_runtime::ClipSpace;
use ir::passes;

use super::body::Body;
use super::output::Rust;
use super::printer::Printer;
use super::support;
use crate::backend::{Backend, Error, Pass, Pipeline, Unit, refuse};
use crate::text::calls::Calls;

pub struct Native;

impl Backend for Native {
    type Bindings = ();
    type Output = Rust;

    const HAS_STAGES: bool = false;
    // It has no positions, so either would do.
    const CLIP_SPACE: ClipSpace = ClipSpace::YDown;
    const PREPARATION: &[Pass] = &[Pass::new(passes::has_messages, passes::drop_messages)];

    fn bind(&self, units: &mut [Unit], _: &Pipeline) -> Result<(), Error> {
        match units {
            [module] if module.stage.is_none() && module.exports.len() == 1 => {
                support::check(module, &Calls::of(module))
            }
            _ => refuse("anything but one function that belongs to no stage", Span::NONE),
        }
    }

    fn passes(&self, (): &()) -> Vec<Pass> {
        Vec::new()
    }

    fn print(&self, units: &[Unit], (): ()) -> Result<Rust, Error> {
        let mut printer = Printer::new(&units[0]);
        let print = |function| Body::print(&mut printer, function);
        let functions: String = units[0].reached_functions().into_iter().map(print).collect();
        Ok(printer.finish(&functions))
    }
}
