//! The changes that a program's WGSL needs to suit one device.

use std::borrow::Cow;
use std::format;
use std::vec::Vec;

use super::validation::is_browser;
use crate::{Binding, Wgsl};

/// The text for `device`, which reads its push constants from `push_buffer` if there is one.
pub(super) fn adapted(
    device: &wgpu::Device,
    wgsl: Wgsl,
    push_buffer: Option<Binding>,
) -> Cow<'static, str> {
    let mut text = match wgsl.browser_directives() {
        directives if is_browser(device) => [directives, wgsl.text].concat().into(),
        _ => Cow::from(wgsl.text),
    };
    // The compiler declares them with a type that suits either address space.
    if let Some(Binding { group, number, .. }) = push_buffer {
        let bound = format!("@group({}) @binding({number}) var<uniform>", group.index());
        text = text.replacen("var<immediate>", &bound, 1).into();
    }
    if cfg!(target_family = "wasm") && device.adapter_info().backend == wgpu::Backend::Gl {
        pad_uniform_blocks(&mut text);
    }
    text
}

/// On WebGL2, wgpu wants the size of a uniform buffer's type to be a multiple of 16 bytes, as that of
/// our buffers is. Aligning a struct's first member rounds its size up, and moves nothing.
fn pad_uniform_blocks(text: &mut Cow<'_, str>) {
    let types = text.lines().filter(|line| line.contains("var<uniform> "));
    let types = types.filter_map(|line| line.rsplit_once(": ")?.1.strip_suffix(';'));
    for opening in Vec::from_iter(types.map(|ty| format!("struct {ty} {{\n"))) {
        *text = text.replacen(&opening, &format!("{} @align(16)\n", opening.trim_end()), 1).into();
    }
}
