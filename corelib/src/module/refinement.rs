//! `refine` and `using`. A module keeps its refinements in the internal field `refinements`.

use super::{definition, eval, module_argument};
use crate::warning;
use indexmap::IndexSet;
use truby_runtime::class::refinement;
use truby_runtime::code::CodeKind;
use truby_runtime::error::{argument_error, type_name, wrong_type};
use truby_runtime::{
    Args, Array, Block, Body, Class, Cx, Proc, Result, Scope, Value, builtin, class, frame, primitive, raise, sym,
};

fn own_refinements(module: Class) -> Option<Array> {
    module.value().field(sym!("%refinements"))?.cast()
}

#[primitive("Module#refinements")]
fn refinements(this: Class) -> Array {
    own_refinements(this).into_iter().flat_map(Array::iter).collect()
}

#[primitive("Module#refine", private)]
fn refine(cx: Cx, this: Class, target: Value, block: Block) -> Result<Class> {
    let block = block.0.ok_or_else(|| argument_error("no block given"))?;
    let Some(target) = target.cast::<Class>() else {
        return Err(wrong_type(type_name(target), "Class or Module"));
    };
    let group = own_refinements(this).unwrap_or_else(Array::empty);
    this.value().init_field(sym!("%refinements"), group);
    let known = group.iter().filter_map(Value::cast::<Class>).find(|known| known.refined() == Some(target));
    let refinement = known.unwrap_or_else(|| {
        let refinement = Class::new_module(class!("Refinement"));
        refinement.value().init_field(sym!("%refined"), target);
        refinement.value().init_field(sym!("%defined_at"), this);
        group.push(refinement);
        refinement::changed(|| format!("{this} refined {target}"));
        refinement
    });
    // The block sees the group itself, so later refinements of this module are active in it too.
    let code = block.code().in_scope(block.code().scope().refined_by(group));
    let block = Proc::new(builtin::PROC, code, block.env(), block.is_lambda());
    eval::run_in_module(cx, refinement, block, Args::default()).map(|_| refinement)
}

/// `using`, sent to `receiver`: a module, or the `self` of the top level.
#[primitive("Primitive.activate_refinements")]
fn activate(cx: Cx, receiver: Value, refiner: Value) -> Result {
    let fail = |message| Err(raise(builtin::RUNTIME_ERROR, message));
    let Some(env) = cx.caller_env() else { return Ok(receiver) };
    let code = env.code();
    if receiver.cast::<Class>().is_none() {
        if !env.nesting().all(|env| matches!(env.code().kind, CodeKind::Script | CodeKind::Eval)) {
            return fail("main.using is permitted only at toplevel");
        }
    } else if code.kind == CodeKind::Method {
        return fail("Module#using is not permitted in methods");
    } else if env.receiver() != receiver {
        return fail("Module#using is not called on self");
    } else if code.kind == CodeKind::Block && env.get(truby_runtime::env::CONTEXT).cast::<Scope>().is_none() {
        return fail("Module#using is not permitted in blocks");
    }
    let refiner = module_argument(refiner)?;
    if refiner.refined().is_some() {
        return Err(argument_error("refinement module is not allowed"));
    }
    let groups: Vec<Array> = refiner.ancestors().filter_map(own_refinements).collect();
    code.replace_scope(code.scope().refined_by(groups.into_iter().rev().flat_map(Array::iter).collect()));
    refinement::changed(|| format!("the refinements of {refiner} were activated"));
    Ok(receiver)
}

#[primitive("Module#using", private)]
fn using(cx: Cx, this: Value, refiner: Value) -> Result {
    activate(cx, this, refiner)
}

fn used() -> IndexSet<Class> {
    frame::caller().into_iter().flat_map(|(code, _)| code.scope().active_refinements()).collect()
}

#[primitive("Module.used_refinements")]
fn used_refinements() -> Array {
    used().into_iter().collect()
}

#[primitive("Module.used_modules")]
fn used_modules() -> Array {
    let modules = used().into_iter().filter_map(|refinement| refinement.value().field(sym!("%defined_at")));
    modules.collect::<IndexSet<Value>>().into_iter().collect()
}

#[primitive("Refinement#target")]
fn target(this: Class) -> Option<Class> {
    this.refined()
}

#[primitive("Refinement#import_methods", private)]
fn import_methods(cx: Cx, this: Class, modules: &[Value]) -> Result<Class> {
    let modules = modules.iter().map(|&module| module_argument(module)).collect::<Result<Vec<_>>>()?;
    for module in modules.iter().filter(|module| module.ancestors().count() > 1) {
        warning::warn(
            cx,
            format!("{module} has ancestors, but Refinement#import_methods doesn't import their methods"),
        )?;
    }
    let holder = this.value().field(sym!("%defined_at")).and_then(Value::cast);
    let group = holder.and_then(own_refinements).unwrap_or_else(Array::empty);
    for module in modules {
        let methods: Array = module.own_methods().into_iter().collect();
        for method in methods.iter().filter_map(Value::cast::<truby_runtime::Method>) {
            let (Some(code), false) = (method.body.written_code(), method.is_core()) else {
                let name = method.name;
                return Err(argument_error(format!(
                    "Can't import method which is not defined with Ruby code: {module}#{name}"
                )));
            };
            let body = Body::Ruby(code.in_scope(code.scope().refined_by(group)));
            definition::add(cx, method.changed(|data| (data.owner, data.origin, data.body) = (this, this, body)))?;
        }
    }
    Ok(this)
}
