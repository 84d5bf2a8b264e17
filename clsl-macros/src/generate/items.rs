//! All the items of an invocation, in their modules.

use super::imported::StructsModule;
use super::names::{Case, Namespace};
use super::{Generator, StructNames, calls};
use crate::embedding::Embedding;
use crate::input::Input;
use crate::library::{Generated, Header, Imports, Module};
use clsl_core::Compilation;
use clsl_core::diagnostic::Diagnostic;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The structs, the constants and the programs' modules, and the refusals of their names.
///
/// A program that was refused still gets its types, so that the Rust that uses them compiles.
pub fn items(
    compilation: &Compilation,
    input: &Input,
    imports: &Imports,
    header: &Header,
    embedded: Option<(Embedding, TokenStream)>,
    clsl: &TokenStream,
) -> (Generated, Vec<Diagnostic>) {
    let mut generator = Generator {
        compilation,
        types: &compilation.types,
        input,
        clsl,
        glam: header.glam.clone(),
        embedded,
        to_structs: TokenStream::new(),
        structs: Vec::new(),
        laid_out: Default::default(),
        refusals: Vec::new(),
    };
    (generator.items(imports, header.module.as_ref()), generator.refusals)
}

impl Generator<'_> {
    fn items(&mut self, imports: &Imports, library: Option<&Module>) -> Generated {
        let (mut generated, mut reachable) = (Generated::default(), StructsModule::default());
        let (mut namespace, mut names, mut items) = (Namespace::default(), Vec::new(), quote!());
        for (handle, of) in self.types.structs.iter() {
            let own = self.name(&mut namespace, &of.name, Case::Type, of.span);
            let mut slots = Namespace::default();
            let slots =
                of.slots.iter().map(|at| self.name(&mut slots, &at.name, Case::Value, at.span));
            let slots = slots.collect();
            let origin = imports.origin(&of.name);
            self.structs.push(StructNames {
                own: own.clone(),
                is_imported: origin.is_some(),
                has_glam: origin
                    .as_ref()
                    .map_or(self.glam.is_some() && !of.is_ready_made, |it| it.has_glam),
                slots,
            });
            if let Some(origin) = &origin {
                reachable.add_imported(&own, origin);
            } else if self.input.underline(&self.compilation.sources, of.span).is_some() {
                items.extend(self.user_struct(handle));
                if library.is_some() {
                    reachable.add_own(&own);
                }
                generated.structs.push((of.name.to_string(), own.to_string(), self.glam.is_some()));
                names.push(own);
            }
        }
        let has_structs = !names.is_empty();
        let constants = self.compilation.constants.iter();
        for constant in constants.filter(|constant| !imports.have_constant(&constant.name)) {
            generated.constants.push(constant.name.to_string());
            let name = self.name(&mut namespace, &constant.name, Case::Constant, constant.span);
            let documentation =
                self.typed_documentation(constant.documentation.as_deref(), constant.ty);
            let (ty, value) =
                (self.field_type(constant.ty, None), self.value(constant.ty, &constant.data));
            items.extend(quote!(#documentation #[allow(clippy::large_const_arrays)] pub const #name: #ty = #value;));
            names.push(name);
        }

        self.to_structs = quote!(super::);
        for program in &self.compilation.programs {
            let interface = &program.interface;
            let name = self.name(&mut namespace, &interface.name, Case::Value, interface.span);
            items.extend(self.program(program, &name));
            names.push(name);
        }

        for group in &self.compilation.bind_groups {
            let name =
                self.name(&mut namespace, &group.interface.name, Case::Value, group.interface.span);
            items.extend(self.bind_group(group, &name));
            names.push(name);
        }

        let calls = self.calls();
        let embedded = self.embedded_items(calls.is_some());
        items.extend(quote!(#embedded #calls));

        if let Some(library) = library {
            let (reachable, beside) =
                reachable.finish(&quote::ToTokens::to_token_stream(&library.name));
            let conditions = library.conditions();
            let beside = beside.map(|item| quote!(#conditions #item));
            let calls = calls.map(|_| calls::import(&quote!(self)));
            return Generated { items: quote!(#items #reachable #calls), beside, ..generated };
        }
        let needs_holder = (has_structs
            && !(self.compilation.programs.is_empty() && self.compilation.bind_groups.is_empty()))
            || embedded.is_some()
            || self.structs.iter().any(|of| of.is_imported);
        let last = names.last().cloned().or_else(|| calls.as_ref().map(|_| calls::unique_name()));
        let Some(last) = last.filter(|_| needs_holder) else {
            return Generated { items, ..generated };
        };

        // In a function's body `super` skips the function's own items, so the programs' modules
        // reach the structs through a module that holds them all.
        let (line, column) = self.input.position();
        let holder = format_ident!("__clsl_{line}_{column}_{last}");
        let (reachable, beside) = reachable.finish(&quote!(#holder));
        let calls = calls.map(|_| calls::import(&quote!(#holder)));
        let items = quote! {
            mod #holder { #items #reachable }
            #calls
            pub use #holder::{#(#names),*};
        };
        Generated { items, beside, ..generated }
    }
}
