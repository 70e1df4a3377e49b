//! `#[primitive]`, which makes a Rust function a Ruby method. `truby_runtime::primitive` describes its use.

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprLit, FnArg, ItemFn, Lit, Token, Type, parse_macro_input};

#[proc_macro_attribute]
pub fn primitive(attribute: TokenStream, item: TokenStream) -> TokenStream {
    let options = parse_macro_input!(attribute with Punctuated::<Expr, Token![,]>::parse_terminated);
    let function = parse_macro_input!(item as ItemFn);
    expand(options, &function).unwrap_or_else(Error::into_compile_error).into()
}

/// The last name of a type's path, or `[]` for a slice.
fn type_name(kind: &Type) -> String {
    match kind {
        Type::Path(path) => path.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default(),
        _ => "[]".into(),
    }
}

fn expand(options: Punctuated<Expr, Token![,]>, function: &ItemFn) -> syn::Result<proc_macro2::TokenStream> {
    let (mut names, mut exposure) = (Vec::new(), quote!(Public));
    for option in &options {
        match option {
            Expr::Lit(ExprLit { lit: Lit::Str(name), .. }) if name.value().contains(['#', '.']) => names.push(name),
            Expr::Path(path) if path.path.is_ident("private") => exposure = quote!(Private),
            Expr::Path(path) if path.path.is_ident("module_function") => exposure = quote!(ModuleFunction),
            _ => return Err(Error::new_spanned(option, "expected \"Class#method\", `private` or `module_function`")),
        }
    }

    let (mut required, mut optional, mut rest, mut has_keywords) = (0usize, 0usize, false, false);
    let (mut values, mut reenters) = (Vec::new(), vec![quote!(false)]);
    for input in &function.sig.inputs {
        let FnArg::Typed(input) = input else { return Err(Error::new_spanned(input, "a primitive has no `self`")) };
        let kind = &input.ty;
        let is_receiver = matches!(&*input.pat, syn::Pat::Ident(name) if name.ident == "this");
        let position = required + optional;
        let (value, may_call) = match type_name(kind).as_str() {
            _ if is_receiver => (quote!(rt::FromReceiver::from_receiver(this)?), quote!(false)),
            "Cx" => (quote!(call.cx()), quote!(true)),
            "Block" => (quote!(call.block()), quote!(false)),
            "Keywords" => {
                has_keywords = true;
                (quote!(keywords), quote!(false))
            }
            "Args" => {
                rest = true;
                (quote!(call.arguments_from(#position)), quote!(false))
            }
            "[]" => {
                rest = true;
                (quote!(call.arguments_from(#position).values), quote!(false))
            }
            "Option" => {
                optional += 1;
                (quote!(call.optional(#position)?), quote!(<#kind as rt::FromArgument>::CALLS_RUBY))
            }
            _ if optional > 0 || rest => return Err(Error::new_spanned(input, "required arguments come first")),
            _ => {
                required += 1;
                (quote!(call.required(#position)?), quote!(<#kind as rt::FromArgument>::CALLS_RUBY))
            }
        };
        values.push(value);
        reenters.push(may_call);
    }

    let name = &function.sig.ident;
    let locals: Vec<_> = (0..values.len()).map(|index| format_ident!("value{index}")).collect();
    let keywords = has_keywords.then(|| quote!(let (call, keywords) = call.without_keywords();));
    let most = if rest { quote!(usize::MAX) } else { quote!(#required + #optional) };
    Ok(quote! {
        #function
        const _: () = {
            use ::truby_runtime::primitive as rt;
            const ARITY: rt::Arity = rt::Arity { least: #required, most: #most, keywords: #has_keywords };
            extern "C" fn entry(this: rt::Value, block: rt::Value, shape: usize, values: rt::Values) -> Option<rt::Value> {
                let call = rt::Call::new(block, shape, &values);
                #keywords
                call.check(ARITY)?;
                #(let #locals = #values;)*
                rt::IntoResult::into_result(#name(#(#locals),*)).ok()
            }
            #[rt::linkme::distributed_slice(rt::PRIMITIVES)]
            #[linkme(crate = rt::linkme)]
            static DECLARATION: rt::Primitive = rt::Primitive {
                names: &[#(#names),*],
                exposure: rt::Exposure::#exposure,
                arity: ARITY,
                reenters: #(#reenters)||*,
                entry,
            };
        };
    })
}
