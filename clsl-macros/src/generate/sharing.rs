//! What several programs have alike is generated once. The first module has it, and the others name
//! it there.

use std::fmt::Debug;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, TypeId};

impl Generator<'_> {
    /// The items that `fill` adds to the module `name`.
    pub(super) fn module(&mut self, name: &Ident, fill: impl FnOnce(&mut Self)) -> TokenStream {
        self.shared.module = Some(name.clone());
        fill(self);
        std::mem::take(&mut self.shared.items)
    }

    /// Adds `items` to the current module.
    pub(super) fn add(&mut self, items: TokenStream) {
        self.shared.items.extend(items);
    }

    /// What users write for the current module's item `name`, or for one beside the modules.
    pub(super) fn path_of(&self, name: &Ident) -> String {
        self.shared.module.as_ref().map_or(name.to_string(), |module| format!("{module}::{name}"))
    }

    /// A `&'static Tag` of its own for the current module's struct `name`.
    pub(super) fn tag(&self, name: &Ident) -> TokenStream {
        let (clsl, path) = (self.clsl, self.path_of(name));
        quote!({
            static TAG: #clsl::Tag = #clsl::Tag::new(#path);
            &TAG
        })
    }

    /// Gives the current module the types `names`. They are what `make` declares, unless an earlier
    /// module has types of these names with the same `contents`.
    pub(super) fn add_types(
        &mut self,
        names: &[&Ident],
        contents: impl Debug,
        make: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TypeId {
        let attributes = self.attributes.named(&self.path_of(names[0]));
        let key = format!("{} {attributes} {contents:?}", names[0]);
        if let Some((id, owner)) = self.shared.types.get(&key) {
            self.shared.items.extend(quote!(pub use super::#owner::{#(#names),*};));
            self.shared.crosses_modules = true;
            self.attributes.note(&self.path_of(names[0]));
            return *id;
        }
        let (id, items) = (TypeId(self.shared.types.len()), make(self));
        self.shared.types.extend(self.shared.module.clone().map(|module| (key, (id, module))));
        self.add(items);
        id
    }

    /// The path of a static that holds a reference to a `ty`. It is what `make` gives, unless there
    /// is one already for the same `contents`.
    pub(super) fn add_static(
        &mut self,
        ty: TokenStream,
        contents: &[u8],
        make: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let key = [ty.to_string().as_bytes(), contents].concat();
        let module = self.shared.module.clone().expect("statics are added to a module");
        match self.shared.statics.get(&key) {
            Some((owner, name)) if *owner == module => quote!(#name),
            Some((owner, name)) => {
                self.shared.crosses_modules = true;
                quote!(super::#owner::#name)
            }
            None => {
                let value = make(self);
                let name = format_ident!("SHARED_{}", self.shared.statics.len());
                self.add(quote!(pub(super) static #name: &#ty = #value;));
                self.shared.statics.insert(key, (module, name.clone()));
                quote!(#name)
            }
        }
    }
}
