//! A game and the examples, for the tests to call from a page.

// What the playground's button copies, as its tests check.
mod copied;
mod game;
mod pictures;

use std::error::Error;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::game::Game;

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|it| web_sys::console::error_1(&it.to_string().into())));
}

fn thrown(error: Box<dyn Error>) -> JsError {
    JsError::new(&error.to_string())
}

#[wasm_bindgen]
pub struct Running(Game);

#[wasm_bindgen]
impl Running {
    pub async fn start(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        Game::start(canvas).await.map(Self).map_err(thrown)
    }

    pub fn backend(&self) -> String {
        self.0.device.adapter_info().backend.to_string()
    }

    pub fn draw(&self, side: u32, brightness: f32) -> Result<(), JsError> {
        self.0.draw(side, brightness).map_err(thrown)
    }

    /// The brightness, read back from the GPU.
    pub async fn brightness(&self) -> Result<f32, JsError> {
        Ok(self.0.frame.read_async(&self.0.device, &self.0.queue)?.await?.brightness)
    }

    /// The same, by a call that would block.
    pub fn brightness_now(&self) -> Result<f32, JsError> {
        Ok(self.0.frame.read(&self.0.device, &self.0.queue)?.brightness)
    }

    /// What a reloader has to say of the game's program, which should be nothing.
    pub fn reload(&self) -> Vec<String> {
        let reloader = clsl::Reloader::new();
        reloader.current(game::tiles::PROGRAM);
        reloader.recompile().messages().map(String::from).collect()
    }
}

/// The pixels of the example `name`, from the top row down.
#[wasm_bindgen]
pub async fn picture(name: String, canvas: HtmlCanvasElement) -> Result<Vec<u8>, JsError> {
    pictures::draw(&name, canvas).await.map_err(thrown)
}

/// The multiples of `factor` below `count` times it, from a compute shader.
#[wasm_bindgen]
pub async fn multiples(count: u32, factor: u32) -> Result<Vec<u32>, JsError> {
    game::multiples(count, factor).await.map_err(thrown)
}
