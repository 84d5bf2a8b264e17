//! Writes a `.glb` file.

use std::borrow::Cow;

use serde_json::{Value, json};

pub struct Writer {
    pub document: Value,
    pub binary: Vec<u8>,
}

impl Default for Writer {
    fn default() -> Self {
        let document = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] });
        Self { document, binary: Vec::new() }
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    let mut all: Vec<Value> = serde_json::from_value(list.take()).unwrap_or_default();
    all.push(item);
    let index = all.len() - 1;
    *list = all.into();
    index
}

impl Writer {
    /// Adds `item` to one of the document's lists, and gives its index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.document[list], item)
    }

    /// Adds `node` to the scene, and gives its index.
    pub fn show(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        push(&mut self.document["scenes"][0]["nodes"], index.into());
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.add("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, all: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(all.iter().flatten().flat_map(|it| it.to_le_bytes()));
        let index = self.accessor(&bytes, gltf::json::accessor::FLOAT, all.len(), N);
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let extremes = (0..N).map(|i| all.iter().map(|it| it[i]).reduce(pick));
            self.document["accessors"][index][key] = extremes.collect();
        }
        index
    }

    pub fn shorts<const N: usize>(&mut self, all: &[[u16; N]]) -> usize {
        let bytes = Vec::from_iter(all.iter().flatten().flat_map(|it| it.to_le_bytes()));
        self.accessor(&bytes, gltf::json::accessor::UNSIGNED_SHORT, all.len(), N)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, count: usize, width: usize) -> usize {
        let ty = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": ty }),
        )
    }

    /// Adds a square texture of the colour that `paint` gives each texel's centre, and gives a
    /// reference to it.
    pub fn texture(&mut self, side: u32, paint: impl Fn(f32, f32) -> [f32; 4]) -> Value {
        let at = |texel| (texel as f32 + 0.5) / side as f32;
        let texels = (0..side * side).flat_map(|i| paint(at(i % side), at(i / side)));
        let texels = Vec::from_iter(texels.map(|it| (255.0 * it).round() as u8));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut it| it.write_image_data(&texels));
        written.expect("the texels fill the picture");
        let view = self.view(&file);
        let image = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        json!({ "index": self.add("textures", json!({ "source": image })) })
    }

    pub fn glb(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let json = Cow::Owned(self.document.to_string().into_bytes());
        let glb = gltf::Glb { header, json, bin: Some(Cow::Borrowed(&self.binary)) };
        glb.to_vec().expect("a vector takes any bytes")
    }
}
