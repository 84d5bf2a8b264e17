//! No source files of one crate import each other in a circle. Cargo sees to that between crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// The paths in its code and its `use` items, apart from those that it only re-exports.
    mentions: Vec<ModulePath>,
    /// What its `use` items bring in, by name; `*` for a glob.
    imports: Vec<(String, ModulePath)>,
    defines: BTreeSet<String>,
}

impl Module {
    fn add_use(&mut self, mut path: ModulePath, tree: &UseTree, is_private: bool) {
        let (last, name) = match tree {
            UseTree::Path(it) => {
                return self.add_use(
                    [path, vec![it.ident.to_string()]].concat(),
                    &it.tree,
                    is_private,
                );
            }
            UseTree::Group(it) => {
                return it
                    .items
                    .iter()
                    .for_each(|each| self.add_use(path.clone(), each, is_private));
            }
            UseTree::Name(it) => (it.ident.to_string(), it.ident.to_string()),
            UseTree::Rename(it) => (it.ident.to_string(), it.rename.to_string()),
            UseTree::Glob(_) => ("self".into(), "*".into()),
        };
        path.extend((last != "self").then_some(last));
        self.mentions.extend(is_private.then(|| path.clone()));
        self.imports.push((name, path));
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Use(it) => {
                return self.add_use(Vec::new(), &it.tree, matches!(it.vis, Visibility::Inherited));
            }
            Item::Mod(_) => return,
            Item::Const(it) => &it.ident,
            Item::Enum(it) => &it.ident,
            Item::Fn(it) => &it.sig.ident,
            Item::Static(it) => &it.ident,
            Item::Struct(it) => &it.ident,
            Item::Trait(it) => &it.ident,
            Item::Type(it) => &it.ident,
            _ => return syn::visit::visit_item(self, item),
        };
        self.defines.insert(name.to_string());
        syn::visit::visit_item(self, item);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.mentions.extend((names.len() > 1).then_some(names));
        syn::visit::visit_path(self, path);
    }
}

type Crate = BTreeMap<ModulePath, Module>;

fn module_of(text: &str) -> Module {
    let mut module = Module::default();
    module.visit_file(&syn::parse_file(text).unwrap());
    module
}

fn read(folder: &Path, parent: &[String], into: &mut Crate) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = (!matches!(&*name, "mod" | "lib" | "main")).then_some(name);
        let path: Vec<_> = parent.iter().cloned().chain(own).collect();
        if file.is_dir() {
            read(&file, &path, into);
        } else if file.extension().is_some_and(|it| it == "rs") {
            into.insert(path, module_of(&std::fs::read_to_string(&file).unwrap()));
        }
    }
}

/// The file that defines what `path` names in the module `from`, if it is in this crate.
fn resolve(all: &Crate, from: &[String], path: &[String]) -> Option<ModulePath> {
    let (mut module, mut rest) = (from.to_vec(), path);
    while let [name, after @ ..] = rest {
        match &**name {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if all.contains_key(&[&module[..], &rest[..1]].concat()) => module.push(name.clone()),
            _ if rest.len() == path.len() => return None,
            _ if all[&module].defines.contains(name) => return Some(module),
            _ => {
                let imports = all[&module].imports.iter();
                let mut found = imports.filter_map(|(brought, path)| {
                    let file = (brought == name || brought == "*")
                        .then(|| resolve(all, &module, path))??;
                    (brought == name || all[&file].defines.contains(name)).then_some(file)
                });
                return found.next();
            }
        }
        rest = after;
    }
    Some(module)
}

/// The files that are in a circle, or that lead to one.
fn in_circles(all: &Crate) -> Vec<String> {
    let imports = |(file, module): (&ModulePath, &Module)| {
        let found = module.mentions.iter().filter_map(|path| resolve(all, file, path));
        (file.clone(), found.filter(|other| other != file).collect())
    };
    let mut graph: BTreeMap<_, BTreeSet<_>> = all.iter().map(imports).collect();
    while let Some(leaf) = graph
        .iter()
        .find(|(_, all)| all.iter().all(|it| !graph.contains_key(it)))
        .map(|it| it.0.clone())
    {
        graph.remove(&leaf);
    }
    graph.keys().map(|file| file.join("/")).collect()
}

#[test]
fn imports_run_one_way() {
    let inner = ["", "/back", "/base", "/blocks", "/editor", "/exec", "/front", "/ir", "/tools"]
        .map(|it| format!("clsl-core{it}"));
    for folder in inner.iter().map(String::as_str).chain([
        "clsl-cli",
        "clsl-live",
        "clsl-macros",
        "clsl-runtime",
    ]) {
        let mut all = Crate::new();
        read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join("src"), &[], &mut all);
        assert_eq!(in_circles(&all), [""; 0], "in {folder}");
    }
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let files = [
        ("", "pub use a::*;"),
        ("a", "use super::b::B; pub struct A;"),
        ("b", "pub struct B(crate::A);"),
    ];
    let all = files.map(|(name, text)| {
        (name.split_terminator('/').map(String::from).collect(), module_of(text))
    });
    assert_eq!(in_circles(&all.into()), ["a", "b"]);
}
