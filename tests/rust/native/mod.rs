//! Native functions, as Rust calls them. `tests/language` holds their arithmetic to the executor's.

mod arithmetic;
mod resources;
mod textures;
mod values;
