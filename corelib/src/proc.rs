//! Proc, and what reflection says about the parameters of code.

use truby_runtime::code::KeywordRest;
use truby_runtime::error::argument_error;
use truby_runtime::{Args, Array, Block, Class, Code, Cx, Proc, Result, Symbol, Value, primitive, sym, vm};

#[primitive("Proc#call", "Proc#[]", "Proc#yield", "Proc#===")]
fn invoke(cx: Cx, this: Proc, args: Args) -> Result {
    cx.call_block(this, args)
}

pub fn given(block: Option<Proc>) -> Result<Proc> {
    block.ok_or_else(|| argument_error("tried to create Proc object without a block"))
}

#[primitive("Proc.new")]
fn new(cx: Cx, this: Class, args: Args) -> Result<Proc> {
    let block = given(args.block)?;
    let is_instance = block.class() == this;
    let made = if is_instance { block } else { Proc::new(this, block.code(), block.env(), block.is_lambda()) };
    cx.send(made.into(), sym!("initialize"), args).map(|_| made)
}

#[primitive("Proc#lambda?", "Proc#__lambda?")]
fn is_lambda(this: Proc) -> bool {
    this.is_lambda()
}

#[primitive("Kernel#lambda", module_function)]
fn lambda(block: Block) -> Result<Proc> {
    let block = given(block.0)?;
    let code = block.code();
    if block.is_lambda() {
        Ok(block)
    } else if code.follows_lambda {
        Ok(Proc::new(block.class(), code, block.env(), true))
    } else {
        Err(argument_error("the lambda method requires a literal block"))
    }
}

#[primitive("Proc#==", "Proc#eql?")]
fn equals(this: Proc, other: Value) -> bool {
    other.cast::<Proc>().is_some_and(|other| {
        this.class() == other.class() && this.is_lambda() == other.is_lambda() && same_closure(this, other)
    })
}

pub fn same_closure(a: Proc, b: Proc) -> bool {
    std::ptr::eq(a.code().outline, b.code().outline) && a.env() == b.env()
}

#[primitive("Proc#hash")]
fn hash(this: Proc) -> i64 {
    std::hash::BuildHasher::hash_one(&vm().hasher, (std::ptr::from_ref(this.code().outline), this.env().bits())) as i64
        >> 2
}

/// `is_strict` is for methods and lambdas, whose optional parameters make the arity negative.
pub fn arity_of(code: &Code, is_strict: bool) -> i64 {
    let parameters = &code.parameters;
    let needs_keywords = parameters.keywords.iter().any(|keyword| keyword.required);
    let least = (parameters.required + parameters.post + usize::from(needs_keywords)) as i64;
    let has_optional = parameters.optional > 0 || parameters.takes_keywords() && !needs_keywords;
    if parameters.gathers {
        return -1;
    }
    if parameters.rest || has_optional && is_strict { -(least + 1) } else { least }
}

/// As `Method#parameters`. Without `is_strict`, required ones are called optional.
pub fn parameters_of(code: &Code, is_strict: bool) -> Array {
    let parameters = &code.parameters;
    let required = if is_strict { sym!("req") } else { sym!("opt") };
    let many = |kind, count| std::iter::repeat_n(kind, count);
    let kinds = many(required, parameters.required)
        .chain(many(sym!("opt"), parameters.optional))
        .chain(parameters.rest.then(|| sym!("rest")))
        .chain(many(required, parameters.post))
        .chain(parameters.keywords.iter().map(|keyword| if keyword.required { sym!("keyreq") } else { sym!("key") }))
        .chain((parameters.keyword_rest == KeywordRest::Collects).then(|| sym!("keyrest")))
        .chain(parameters.block.then(|| sym!("block")));
    let mut list: Vec<(Symbol, Option<Symbol>)> =
        kinds.zip(&code.locals).map(|(kind, &name)| (kind, shown_name(kind, name))).collect();
    let first_keyword = list.len()
        - usize::from(parameters.block)
        - usize::from(parameters.keyword_rest == KeywordRest::Collects)
        - parameters.keywords.len();
    list[first_keyword..].sort_by_key(|&(kind, _)| kind != sym!("keyreq"));
    let before_block = list.len() - usize::from(parameters.block);
    if parameters.keyword_rest == KeywordRest::Forbidden {
        list.insert(before_block, (sym!("nokey"), None));
    } else if parameters.ruby2_keywords.get() {
        list.insert(before_block, (sym!("keyrest"), Some(sym!("**"))));
    }
    list.into_iter().map(|(kind, name)| [kind].into_iter().chain(name).collect::<Array>()).collect()
}

/// A parameter that the parser named is shown by its sign, or with no name.
fn shown_name(kind: Symbol, name: Symbol) -> Option<Symbol> {
    match kind.bytes() {
        _ if !name.is_internal() => Some(name),
        b"rest" => Some(sym!("*")),
        b"keyrest" => Some(sym!("**")),
        b"block" => Some(sym!("&")),
        _ => None,
    }
}

pub fn location_of(code: &Code, line: i32) -> Option<Array> {
    let is_shown = !code.source.is_core && code.symbol.is_none();
    is_shown.then(|| Array::from_slice(&[code.source.path.as_str().into(), line.into()]))
}

#[primitive("Proc#__arity")]
fn arity(this: Proc) -> i64 {
    arity_of(this.code(), this.is_lambda())
}

#[primitive("Proc#__parameters")]
fn parameters(this: Proc, is_strict: bool) -> Array {
    parameters_of(this.code(), is_strict)
}

#[primitive("Proc#__source_location")]
fn source_location(this: Proc) -> Option<Array> {
    location_of(this.code(), this.code().line)
}

/// The name, for a Proc from `Symbol#to_proc`.
#[primitive("Proc#__symbol")]
fn symbol(this: Proc) -> Option<Symbol> {
    this.code().symbol
}

#[primitive("Proc#__core?")]
fn is_core(this: Proc) -> bool {
    this.code().source.is_core || this.code().symbol.is_some()
}

/// Sets the flag if the parameters allow it, and says whether they do.
pub fn mark_ruby2_keywords(code: &Code) -> bool {
    let parameters = &code.parameters;
    let is_fit = parameters.rest && parameters.post == 0 && !parameters.takes_keywords();
    if is_fit {
        parameters.ruby2_keywords.set(true);
    }
    is_fit
}

#[primitive("Proc#__mark_ruby2_keywords")]
fn ruby2_keywords(this: Proc) -> bool {
    mark_ruby2_keywords(this.code())
}
