//! Files as they are saved, and as they are damaged.

use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use super::example::load;
use super::example::sample::{place, square, writer::Writer};

/// A textured, skinned and animated square, one of whose positions is sparse.
fn small() -> Writer {
    let mut file = Writer::default();
    let mut shape = square(&mut file);
    shape["attributes"]["JOINTS_0"] = file.shorts(&[[0; 4]; 4]).into();
    shape["attributes"]["WEIGHTS_0"] = file.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]).into();
    file.document["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": file.view(&[3]), "componentType": 5121 },
        "values": { "bufferView": file.view(clsl::bytemuck::cast_slice(&[7f32, 8.0, 9.0])) },
    });
    let leaf = file.add("nodes", json!({}));
    let root = file.show(json!({ "children": [leaf] }));
    let skin = file.add("skins", json!({ "joints": [root] }));
    let (input, output) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[1.0; 3], [2.0; 3]]));
    let sampler = json!({ "input": input, "output": output });
    let channel = json!({ "sampler": 0, "target": { "node": root, "path": "scale" } });
    file.add("animations", json!({ "samplers": [sampler], "channels": [channel] }));
    let material = json!({ "emissiveTexture": file.texture(2, |u, _| [u; 4]) });
    place(&mut file, shape, material, json!({ "skin": skin }));
    file
}

fn refusal(bytes: &[u8]) -> Option<String> {
    load::from_bytes(bytes, Path::new("")).err()
}

#[test]
fn a_buffer_is_in_the_file_in_base64_or_beside_it() {
    let (mut file, folder) = (small(), Path::new(env!("CARGO_TARGET_TMPDIR")));
    std::fs::write(folder.join("small parts.bin"), &file.binary).unwrap();
    let mut all = vec![file.glb()];
    let data = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&file.binary));
    for uri in [&data, "small%20parts.bin"] {
        file.document["buffers"][0]["uri"] = uri.into();
        all.push(format!("\u{feff}{:#}", file.document).replace('\n', "\r\n").into());
    }
    for bytes in all {
        std::fs::write(folder.join("small.gltf"), bytes).unwrap();
        let model = load::open(&folder.join("small.gltf")).unwrap();
        assert_eq!(model.meshes[0][0].corners[3].position.to_array(), [7.0, 8.0, 9.0]);
        assert_eq!(model.pictures[&0].texels[..8], [64, 64, 64, 64, 191, 191, 191, 191]);
    }
    let missing = load::open(&folder.join("none.glb")).err().unwrap();
    assert!(missing.contains("can't open") && missing.contains("none.glb"), "{missing}");
}

/// Three by two pixels of the colour 200, 100, 50, as Pillow saves them.
const JPEG: &str = "\
    /9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB\
    AQEBAQEBAQEBAQEBAQEBAQEBAQH/2wBDAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB\
    AQEBAQEBAQEBAQEBAQEBAQEBAQH/wAARCAACAAMDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAb/xAAUEAEA\
    AAAAAAAAAAAAAAAAAAAA/8QAFAEBAAAAAAAAAAAAAAAAAAAACf/EABQRAQAAAAAAAAAAAAAAAAAAAAD/2gAMAwEAAhED\
    EQA/AJ8AV5sH/9k=";

#[test]
fn a_jpeg_is_decoded() {
    let mut file = small();
    file.document["images"][0] = json!({ "uri": format!("data:image/jpeg;base64,{JPEG}") });
    let picture =
        load::from_bytes(&file.glb(), Path::new("")).unwrap().pictures.remove(&0).unwrap();
    assert_eq!((picture.size, picture.texels.len()), ([3, 2], 24));
    let mut pairs = picture.texels.iter().zip([200, 100, 50, 255].repeat(6));
    assert!(pairs.all(|(found, it)| found.abs_diff(it) <= 2), "{:?}", picture.texels);
}

#[test]
fn attributes_and_images_that_nothing_draws_are_passed_over() {
    let mut file = small();
    file.document["meshes"][0]["primitives"][0]["attributes"]["_BATCHID"] = 0.into();
    file.add("images", json!({ "uri": "data:image/webp;base64,UklGRg==" }));
    assert_eq!(refusal(&file.glb()), None);
}

#[test]
fn a_damaged_or_unsupported_file_gets_the_reason() {
    let primitive = "/meshes/0/primitives/0";
    let cases = [
        ("/asset", "version", json!("1.0"), "only version 2"),
        (
            "",
            "extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "KHR_draco_mesh_compression",
        ),
        ("/buffers/0", "uri", json!("gone.bin"), "buffer 0: there is no file gone.bin"),
        ("/bufferViews/0", "byteLength", json!(1 << 20), "buffer view 0 runs past"),
        ("/accessors/0", "byteOffset", json!(4), "accessor 0: it runs past"),
        ("/accessors/1", "type", json!("VEC2"), "have 2 components, where 3"),
        ("/accessors/1", "count", json!(3), "not as many of NORMAL"),
        ("/images/0", "bufferView", json!(0), "neither a PNG nor a JPEG"),
        (primitive, "mode", json!(1), "Lines, and only triangles"),
        (primitive, "targets", json!([{ "POSITION": 0 }]), "morph targets"),
        (primitive, "attributes", json!({ "POSITION": 99 }), "accessor 99, which does not exist"),
        ("/materials/0/emissiveTexture", "texCoord", json!(2), "TEXCOORD_2"),
        ("/nodes/0", "children", json!([1]), "its own ancestor"),
        ("/nodes/2", "children", json!([0]), "node 0 has two parents"),
        ("/scenes/0", "nodes", json!([]), "no triangles"),
    ];
    for (object, key, value, reason) in cases {
        let mut file = small();
        file.document.pointer_mut(object).unwrap()[key] = value;
        let found = refusal(&file.glb());
        assert!(found.as_ref().is_some_and(|it| it.contains(reason)), "{key}: {found:?}");
    }
    let whole = small().glb();
    assert!(refusal(&whole[..100]).unwrap().contains("but it has 100"));
    assert!(refusal(b"solid cube").unwrap().contains("is not glTF"));
    assert!((0..whole.len()).all(|length| refusal(&whole[..length]).is_some()));
}

/// The JSON pointer of everything in `value`.
fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let elements = value.as_array().into_iter().flatten().enumerate();
    for (key, part) in members.chain(elements.map(|(index, it)| (index.to_string(), it))) {
        pointers(part, format!("{own}/{key}"), all);
    }
    all.push(own);
}

#[test]
fn no_changed_value_or_byte_makes_loading_panic() {
    let (mut file, mut all, mut refused) = (small(), Vec::new(), 0);
    let (original, whole) = (file.document.clone(), file.glb());
    pointers(&original, String::new(), &mut all);
    let values = json!([null, 0, 1, 3, 99, 5120, 5125, u32::MAX, u64::MAX, 1e39, "MAT4", [], {}]);
    for (pointer, value) in
        all.iter().flat_map(|it| values.as_array().unwrap().iter().map(move |to| (it, to)))
    {
        file.document = original.clone();
        *file.document.pointer_mut(pointer).unwrap() = value.clone();
        let outcome = std::panic::catch_unwind(|| refusal(&file.glb()));
        refused +=
            usize::from(outcome.unwrap_or_else(|_| panic!("{pointer} is {value}")).is_some());
    }
    for at in (0..20).chain(whole.len() - file.binary.len() - 8..whole.len()) {
        let mut bytes = whole.clone();
        bytes[at] = !bytes[at];
        refused += usize::from(refusal(&bytes).is_some());
    }
    assert!(refused > 1000, "only {refused} were refused");
}
