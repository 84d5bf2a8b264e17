//! Runs a module on the CPU by the IR's own definition of each operation. It is the reference that
//! passes and targets are checked against: what the IR leaves undefined is an error here.
//!
//! ```
//! use clsl_exec::{Executable, Resources};
//!
//! let module = "(:module :compute
//!    (:function cube ((x :int)) :int (%1 (:multiply x x)) (%2 (:multiply %1 x)) (:return %2))
//!    (:function main () :void (:return))
//!    (:entry-point main :workgroup-size (1 1 1)))";
//! let executable = Executable::new(&module.parse()?)?;
//! let cube = executable.function("cube").unwrap();
//! assert_eq!(executable.call(cube, &[(-3).into()], &Resources::new())?, Some((-27).into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The compiler itself only calls functions, to compute constants.
#![cfg_attr(not(feature = "pipelines"), allow(dead_code))]

#[cfg(feature = "pipelines")]
mod batch;
mod buffer;
#[cfg(feature = "pipelines")]
mod canvas;
mod code;
mod compile;
mod data;
#[cfg(feature = "pipelines")]
mod dispatch;
mod error;
mod executable;
mod frame;
mod geometry;
mod group;
#[cfg(feature = "pipelines")]
mod images;
mod interface;
mod interpreter;
mod lane;
mod messages;
#[cfg(feature = "pipelines")]
mod parallel;
#[cfg(feature = "pipelines")]
mod raster;
mod ray_queries;
mod resources;
mod scene;
mod subgroup;
mod texture_operations;
mod textures;
#[cfg(feature = "pipelines")]
mod triangle;
mod whole;

#[cfg(feature = "pipelines")]
pub use canvas::Canvas;
pub use clsl_runtime::sampling::{
    Address, Comparison, Extent, Filter, Level, Place, Sample, Sampler, Texel,
};
pub use data::Data;
pub use error::{Error, ErrorKind};
pub use executable::Executable;
#[cfg(feature = "pipelines")]
pub use images::{Image, Images};
pub use interface::{Inputs, Outputs, Slot};
#[cfg(feature = "pipelines")]
pub use raster::Rasteriser;
pub use resources::Resources;
pub use scene::{Geometry, Instance, Scene};
pub use textures::{Binding, Textures};
