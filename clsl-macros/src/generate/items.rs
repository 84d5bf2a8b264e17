//! All the items of an invocation, in their modules.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::imported::StructsModule;
use super::names::{Case, Namespace};
use super::{Generator, StructNames, calls, family};
use crate::embedding::Embedding;
use crate::input::Input;
use crate::library::{Generated, Header, Imports, Site, Struct, this_package};
use clsl_core::diagnostic::Diagnostic;
use clsl_core::source::Span;
use clsl_core::{Compilation, DeclaredGroup, Interface};
use proc_macro2::{Ident, TokenStream};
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
        has_glam_vertices: header.has_glam_vertices,
        attributes: &header.attributes,
        layouts: Vec::new(),
        shared: Default::default(),
        embedded,
        to_structs: TokenStream::new(),
        structs: Vec::new(),
        enums: Vec::new(),
        laid_out: Default::default(),
        refusals: Vec::new(),
    };
    (generator.items(imports, header), generator.refusals)
}

/// The structs and enums that have been given their names.
struct TypeTable<'a> {
    imports: &'a Imports,
    is_library: bool,
    reachable: StructsModule,
    generated: Vec<Struct>,
    own: Vec<Ident>,
}

impl TypeTable<'_> {
    /// Lets importers find the type at `path`, which is defined at `site`.
    fn export(&mut self, path: &impl quote::ToTokens, stem: &Ident, site: Site, has_glam: bool) {
        // Two libraries may each have a type of this name, and an importer needs both.
        let mut hasher = DefaultHasher::new();
        format!("{}{site:?}", this_package()).hash(&mut hasher);
        let unique = format_ident!("{stem}{:X}", hasher.finish());
        if self.is_library {
            self.reachable.add_own(path, &unique);
        }
        self.generated.push(Struct { site, rust_name: unique.to_string(), has_glam });
    }
}

impl Generator<'_> {
    /// The Rust name of the type whose `name` is written at `span`, which a library may have made.
    fn type_names(
        &mut self,
        table: &mut TypeTable,
        namespace: &mut Namespace,
        name: &str,
        span: Span,
    ) -> StructNames {
        let site = Site::of(name, span, &self.compilation.sources);
        if let Some(origin) = site.clone().and_then(|site| table.imports.origins(site).next()) {
            let own = format_ident!("{}", origin.rust_name);
            table.reachable.add_imported(&own, &origin);
            return StructNames {
                own,
                is_imported: true,
                has_glam: origin.has_glam,
                slots: Vec::new(),
            };
        }
        let own = self.name(namespace, name, Case::Type, span);
        let has_glam = self.glam.is_some() && site.is_some();
        if let Some(site) = site {
            table.export(&own, &own, site, has_glam);
            table.own.push(own.clone());
        }
        StructNames { own, is_imported: false, has_glam, slots: Vec::new() }
    }

    /// Finds the `Layout` of each declared group, and names the modules of those that no library
    /// has.
    fn group_names(&mut self, table: &mut TypeTable, namespace: &mut Namespace) -> Vec<Ident> {
        let Compilation { bind_groups, declared_groups, sources, .. } = self.compilation;
        let mut modules = Vec::new();
        for Interface { name, span, .. } in bind_groups.iter().map(|it| &it.interface) {
            let module = self.name(namespace, name, Case::Value, *span);
            if let Some(site) = Site::of(name, *span, sources) {
                table.export(&quote!(#module::Layout), &format_ident!("Layout"), site, false);
            }
            self.layouts.push(((name.clone(), *span), quote!(super::#module::Layout)));
            modules.push(module);
        }
        for DeclaredGroup { name, span, .. } in declared_groups {
            let site = Site::of(name, *span, sources);
            if let Some(origin) = site.and_then(|site| table.imports.origins(site).next()) {
                let own = format_ident!("{}", origin.rust_name);
                table.reachable.add_imported(&own, &origin);
                self.layouts.push(((name.clone(), *span), quote!(super::__structs::#own)));
            }
        }
        modules
    }

    fn items(&mut self, imports: &Imports, header: &Header) -> Generated {
        let library = header.module.as_ref();
        let (reachable, generated, own) = Default::default();
        let mut types =
            TypeTable { imports, is_library: library.is_some(), reachable, generated, own };
        let (mut namespace, mut items) = (Namespace::default(), quote!());
        for (handle, of) in self.types.enums.iter() {
            let slots = self.member_names(of);
            let named = self.type_names(&mut types, &mut namespace, &of.name, of.span);
            self.enums.push(StructNames { slots, ..named });
            if !self.enums[handle.index()].is_imported {
                items.extend(self.user_enum(handle));
            }
        }
        for (handle, of) in self.types.structs.iter() {
            let mut slots = Namespace::default();
            let slots =
                of.slots.iter().map(|at| self.name(&mut slots, &at.name, Case::Value, at.span));
            let slots = slots.collect();
            let named = self.type_names(&mut types, &mut namespace, &of.name, of.span);
            self.structs.push(StructNames { slots, ..named });
            if !of.is_ready_made && !self.structs[handle.index()].is_imported {
                items.extend(self.user_struct(handle));
            }
        }
        let group_modules = self.group_names(&mut types, &mut namespace);
        let TypeTable { reachable, generated: structs, own: mut names, .. } = types;
        let generated = Generated { structs, ..Generated::default() };
        let has_structs = !names.is_empty();
        let constants = self.compilation.constants.iter();
        for constant in constants.filter(|constant| !constant.is_imported) {
            let name = self.name(&mut namespace, &constant.name, Case::Constant, constant.span);
            let documentation =
                self.typed_documentation(constant.documentation.as_deref(), constant.ty);
            let (ty, value) =
                (self.field_type(constant.ty, None), self.value(constant.ty, &constant.data));
            items.extend(quote!(
                #documentation
                #[allow(clippy::large_const_arrays)]
                pub const #name: #ty = #value;
            ));
            names.push(name);
        }

        self.to_structs = quote!(super::);
        for related in self.compilation.programs.chunk_by(family::are_related) {
            let family = related[0].interface.variant.as_ref().map(|it| &it.family);
            let interface = family.map_or(&related[0].interface, |it| &it.interface);
            let name = self.name(&mut namespace, &interface.name, Case::Value, interface.span);
            items.extend(match family {
                Some(family) => self.family(family, related, &name),
                None if interface.exports.is_some() => self.functions(&related[0], &name),
                None => self.program(&related[0], &name),
            });
            names.push(name);
        }

        for (group, name) in self.compilation.bind_groups.iter().zip(group_modules) {
            items.extend(self.bind_group(group, &name));
            names.push(name);
        }

        if let Some(first) = self.compilation.natives.first() {
            let name = self.name(&mut namespace, "native", Case::Value, first.span);
            let functions = self.native_functions();
            items.extend(quote! {
                /// The shader functions that are compiled to Rust.
                pub mod #name { #functions }
            });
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
            let more = self.callbacks(header, quote!());
            return Generated {
                items: quote!(#items #reachable #calls #more),
                beside,
                ..generated
            };
        }
        let needs_holder = (has_structs
            && !(self.compilation.programs.is_empty() && self.compilation.bind_groups.is_empty()))
            || embedded.is_some()
            || self.shared.crosses_modules
            || !self.layouts.is_empty()
            || !self.compilation.natives.is_empty()
            || self.structs.iter().chain(&self.enums).any(|of| of.is_imported);
        let last = names.last().cloned().or_else(|| calls.as_ref().map(|_| calls::unique_name()));
        let Some(last) = last.filter(|_| needs_holder) else {
            let more = self.callbacks(header, quote!());
            return Generated { items: quote!(#items #more), ..generated };
        };

        // In a function's body `super` skips the function's own items, so the programs' modules
        // reach the structs through a module that holds them all.
        let (line, column) = self.input.position();
        let holder = format_ident!("__clsl_{line}_{column}_{last}");
        let (reachable, beside) = reachable.finish(&quote!(#holder));
        let calls = calls.map(|_| calls::import(&quote!(#holder)));
        let more = self.callbacks(header, quote!(#holder::));
        let items = quote! {
            #more
            mod #holder { #items #reachable }
            #calls
            pub use #holder::{#(#names),*};
        };
        Generated { items, beside, ..generated }
    }
}
