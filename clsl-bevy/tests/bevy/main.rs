//! Draws with Bevy and no window, and checks each picture against one that clsl had no part in.

mod compute;
mod flat;
mod game;
mod guide;
mod inputs;
mod log;
mod mistakes;
mod reloading;
mod shadows;
mod standard;
