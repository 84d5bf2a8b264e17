//! The bodies of the methods through which a native function reaches what the caller lends it.
//! Only the part that is read or written is converted.

use clsl_core::rust::{Accessor, Action, Step};
use clsl_core::types::Ty;
use clsl_core::{Holding, NativeInput};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::conversion::Held;
use crate::generate::Generator;

impl Generator<'_> {
    /// The body of `accessor`, which starts at `input`. The expression `root` holds that.
    pub(super) fn accessor(
        &self,
        accessor: &Accessor,
        input: &NativeInput,
        root: &TokenStream,
    ) -> TokenStream {
        let has_head = matches!(input.ty, Ty::Struct(_)) && self.types.is_unsized(input.ty);
        if accessor.action == Action::Length {
            let elements = if has_head { quote!(#root.1) } else { root.clone() };
            return quote!(rt::Some(rt::length(&*#elements)));
        }
        let get = if accessor.action == Action::Store { quote!(get_mut) } else { quote!(get) };
        let mut indices = (0usize..).map(|at| format_ident!("i{at}"));
        let mut element = |array: &TokenStream| {
            let index = indices.next();
            quote!((*#array.#get(#index as usize)?))
        };

        let (mut ty, mut held) = (input.ty, Held::LENT);
        let mut place = match input.holding {
            _ if has_head => quote!((*#root.0)),
            Holding::Value => root.clone(),
            _ => quote!((*#root)),
        };
        let mut steps = &accessor.steps[usize::from(input.is_wrapped)..];
        while let [step, rest @ ..] = steps {
            match (ty, *step) {
                (Ty::Array(array), _) => (ty, place) = (self.types[array].element, element(&place)),
                (Ty::Struct(of), Step::Member(at)) => {
                    let name = &self.struct_names(of).slots[at as usize];
                    (ty, held) = self.slot(of, at as usize, held);
                    place = if self.types.is_unsized(ty) {
                        quote!(#root.1)
                    } else {
                        quote!(#place.#name)
                    };
                }
                _ => break,
            }
            steps = rest;
        }

        // Any further steps are into a vector or a matrix, which the caller's type may hide.
        let part = steps.iter().fold(quote!(whole), |whole, step| match *step {
            Step::Element => element(&whole),
            Step::Member(at) => {
                let at = Literal::u32_unsuffixed(at);
                quote!(#whole.#at)
            }
        });
        let (old, new) =
            (self.in_ir(ty, held, &quote!(place)), self.in_rust(ty, held, &quote!(whole)));
        match (accessor.action, steps) {
            (Action::Store, []) => quote!(let whole = value; #place = #new; rt::Some(())),
            (Action::Store, _) => quote! {
                let place = #place;
                let mut whole = #old;
                #part = value;
                #place = #new;
                rt::Some(())
            },
            _ => quote!(let place = #place; let whole = #old; rt::Some(#part)),
        }
    }
}
