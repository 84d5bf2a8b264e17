//! What the host's own WGSL must know of a `define-module`.

use crate::Stage;
use crate::record::record;

/// Marks a [`Program`](crate::Program) as a `define-module`: WGSL functions with no entry point,
/// from which no pipeline can be made until the host adds one.
#[derive(Debug)]
pub enum Functions {}

record! {
    /// The functions that a module defines and the functions that it needs.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Linkage {
        /// The functions that the host may call.
        pub exports: &'static [Export],
        /// The WGSL names of the external functions that it calls, which the host must supply.
        pub externals: &'static [&'static str],
        /// Whether a function may discard its fragment.
        pub discards: bool,
    }
}

record! {
    /// A function that a module lists.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Export {
        /// Its name in shader code.
        pub name: &'static str,
        /// Its name in the WGSL.
        pub wgsl_name: &'static str,
        /// The stage that it is listed under, or `None` if it is for any stage.
        pub stage: Option<Stage>,
    }
}
