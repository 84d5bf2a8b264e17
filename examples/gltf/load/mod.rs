//! Makes a [`Model`] of a glTF file, or says what is wrong with the file.

mod accessors;
mod files;
mod materials;
mod meshes;
mod nodes;

use std::collections::BTreeSet;
use std::path::Path;

use self::accessors::Buffers;
use super::model::{Material, Model};

pub fn open(path: &Path) -> Result<Model, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    let model = bytes.and_then(|bytes| from_bytes(&bytes, path.parent().unwrap_or(path)));
    model.map_err(|why| format!("can't open {}: {why}", path.display()))
}

/// The model in `bytes`, whose other files are in `folder`.
pub fn from_bytes(bytes: &[u8], folder: &Path) -> Result<Model, String> {
    let (document, blob) = files::parse(bytes)?;
    let buffers = Buffers(files::buffers(&document, blob, folder)?);
    let mut model = Model::default();
    for mesh in document.meshes() {
        let primitives = mesh.primitives().map(|primitive| {
            let material = primitive.material().index().unwrap_or(document.materials().len());
            meshes::primitive(&primitive, material, &buffers)
        });
        let primitives = primitives.collect::<Result<_, _>>();
        model.meshes.push(primitives.map_err(|why| format!("mesh {}: {why}", mesh.index()))?);
    }
    // A primitive that names no material has the default one, which comes last.
    let used = document.meshes().flat_map(|mesh| mesh.primitives()).map(|it| it.material());
    let all = document.materials().chain(used.filter(|it| it.index().is_none()).take(1));
    for (index, material) in all.enumerate() {
        let material = materials::material(&material);
        model.materials.push(material.map_err(|why| format!("material {index}: {why}"))?);
    }
    // Only extensions use the other images, which may be of any format.
    let used =
        BTreeSet::from_iter(model.materials.iter().flat_map(Material::maps).map(|it| it.picture));
    for image in document.images().filter(|it| used.contains(&it.index())) {
        let picture = files::picture(&image, &buffers, folder);
        let picture = picture.map_err(|why| format!("image {}: {why}", image.index()))?;
        model.pictures.insert(image.index(), picture);
    }
    nodes::add(&mut model, &document, &buffers)?;
    match model.bounds().1.length() {
        radius if radius.is_normal() && radius < 1e15 => Ok(model),
        _ => Err("its scene has no triangles, or is too small or too large to draw".into()),
    }
}
