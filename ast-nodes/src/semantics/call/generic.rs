//! The path of a call that no cache covers: its arguments become [`Args`], and the runtime makes the call.

use super::Actuals;
use crate::machine::{Changes, Leaf, Machine, Out, Region, Routine};
use crate::node::{Callee, Site};
use smallvec::SmallVec;
use truby_runtime::call::{Activation, Missing};
use truby_runtime::class::refinement;
use truby_runtime::value::hash::{BY_IDENTITY, RUBY2_KEYWORDS};
use truby_runtime::{Args, Array, Block, Cx, Hash, Method, Result, Symbol, Value, builtin, raise};
use truby_runtime::{Code, Proc, Visibility, env, vm};

/// What to call. Most ways need one more value, the *subject*.
#[derive(Clone, Copy)]
pub enum How {
    /// The subject is a name.
    Function,
    Variable,
    /// The subject is a name, and the first argument is the caller's `self`.
    Method,
    /// The subject is a name.
    Public,
    /// The subject is the entry to call.
    Entry,
    /// The subject is the entry to call the super method of.
    Super,
    /// The receiver is a Proc or `nil`.
    Block,
    /// The receiver is a Proc, and the subject is `self` for it.
    BlockOnInstance,
}

struct Plain(How, bool);

/// Makes a call whose splats have been taken apart.
pub fn call_plain<M: Machine>(m: &mut M, how: How, subject: M::Val, actuals: Actuals<M::Val>) -> Out<M> {
    let finder = match how {
        _ if !actuals.keywords.is_empty() || actuals.values.len() > MOST_DIRECT || m.code().is_refined() => None,
        How::Function | How::Variable => Some(find_method::<false> as Finder),
        How::Method | How::Public => Some(find_method::<true> as Finder),
        How::Block => Some(find_block as Finder),
        _ => None,
    };
    let Some(function) = finder else { return call_by_runtime(m, how, subject, actuals) };
    let (receiver, count, nil) = (actuals.receiver, m.constant(actuals.values.len().into()), m.nil());
    let found = m.leaf(Leaf { function, changes: Changes::RawFields }, [receiver, subject, count]);
    let is_absent = m.identical(found, nil);
    m.either(is_absent, |m, is_absent| {
        if is_absent {
            return call_by_runtime(m, how, subject, actuals);
        }
        let fixed = if let How::Block = how {
            let parent = m.read(receiver, Region::Fixed, env::PROC_ENV);
            [m.read(parent, Region::Fixed, env::SELF), parent, nil, found]
        } else {
            [receiver, nil, found, actuals.block]
        };
        m.invoke_found(fixed, actuals.values)
    })
}

/// Looks for Ruby code that takes the arguments as they are, so that the call need not go through the runtime. Given
/// the receiver, the subject and the count, it gives the method or whether the block is a lambda, or else `nil`.
type Finder = extern "C" fn(Value, Value, Value) -> Value;
const MOST_DIRECT: usize = 8;

#[inline(always)]
fn offer(code: &'static Code, count: Value) -> bool {
    code.entry_cell();
    vm().found_code.set(Some(code));
    count.as_fixnum().is_some_and(|count| code.takes_plainly(count as usize))
}

extern "C" fn find_method<const PUBLIC: bool>(receiver: Value, name: Value, count: Value) -> Value {
    let method = name.cast().and_then(|name| receiver.class_id().find_method(name));
    let visible = method.filter(|method| !PUBLIC || method.visibility == Visibility::Public);
    visible.filter(|method| method.body.written_code().is_some_and(|code| offer(code, count))).into()
}

extern "C" fn find_block(block: Value, _: Value, count: Value) -> Value {
    block.cast::<Proc>().filter(|block| offer(block.code(), count)).map(Proc::is_lambda).into()
}

fn call_by_runtime<M: Machine>(m: &mut M, how: How, subject: M::Val, actuals: Actuals<M::Val>) -> Out<M> {
    macro_rules! routines {
        ($($way:ident)*) => {
            match how {
                $(How::$way => &[Plain(How::$way, false), Plain(How::$way, true)],)*
            }
        };
    }
    let routines: &'static [Plain; 2] = routines!(Function Variable Method Public Entry Super Block BlockOnInstance);
    let caller = matches!(how, How::Method).then(|| m.receiver());
    with_packed(m, caller, actuals, |m, values, keywords| {
        m.routine(&routines[usize::from(keywords)], [actuals.receiver, actuals.block, subject], values)
    })
}

/// Goes on with `first` and the values of `actuals` in one list, whose last value is a Hash of any keywords.
#[inline(always)]
pub fn with_packed<M: Machine>(
    m: &mut M,
    first: Option<M::Val>,
    actuals: Actuals<M::Val>,
    call: impl FnOnce(&mut M, &[M::Val], bool) -> Out<M>,
) -> Out<M> {
    if first.is_none() && actuals.keywords.is_empty() {
        return call(m, actuals.values, false);
    }
    let (positional, named) = actuals.values.split_at(actuals.values.len() - actuals.keywords.len());
    let hash = (!named.is_empty()).then(|| m.new_hash(actuals.keywords, named));
    let values: SmallVec<[M::Val; 8]> = first.into_iter().chain(positional.iter().copied()).chain(hash).collect();
    let out = call(m, &values, hash.is_some());
    std::hint::black_box(hash);
    out
}

impl Routine for Plain {
    #[inline]
    fn run(&self, cx: Cx, [receiver, block, subject]: [Value; 3], values: &[Value]) -> Result {
        perform(cx, self.0, subject, receiver, Args { values, keywords: self.1, block: block.cast() })
    }
}

#[inline]
fn perform(cx: Cx, how: How, subject: Value, receiver: Value, args: Args) -> Result {
    let name = || subject.cast::<Symbol>().expect("the subject is a name");
    match how {
        How::Function | How::Variable | How::Method | How::Public
            if let Some(method) = refinement::find_for_site(receiver, name()) =>
        {
            cx.call_method(method, receiver, args.skip(usize::from(matches!(how, How::Method))))
        }
        How::Variable if receiver.class_id().find_method(name()).is_none() => {
            cx.method_missing(receiver, name(), args, Missing::Variable)
        }
        How::Function | How::Variable => cx.send(receiver, name(), args),
        How::Method => cx.send_from(Some(args.values[0]), receiver, name(), args.skip(1)),
        How::Public => cx.send_from(None, receiver, name(), args),
        How::Entry => cx.call_method(subject.cast().expect("the subject is an entry"), receiver, args),
        How::Super => {
            let Some(method) = subject.cast::<Method>() else {
                return Err(raise(builtin::RUNTIME_ERROR, "super called outside of method"));
            };
            match receiver.dispatch_class().lookup_super(method).method {
                Some(found) => cx.call_method(found, receiver, args),
                None => cx.method_missing(receiver, method.original_name, args, Missing::Super),
            }
        }
        How::Block => cx.call_block(Block(receiver.cast()).required()?, args),
        How::BlockOnInstance => {
            let activation = Activation::of_block(Block(receiver.cast()).required()?);
            cx.run(&Activation { receiver: subject, context: Value::TRUE, ..activation }, args)
        }
    }
}

/// Makes a call whose splats are still whole.
pub fn call<M: Machine>(m: &mut M, site: &'static Site, actuals: Actuals<M::Val>) -> Out<M> {
    let caller = m.receiver();
    with_packed(m, None, actuals, |m, values, _| m.routine(site, [actuals.receiver, actuals.block, caller], values))
}

/// A Hash of keywords that the callee may keep.
fn copy_keywords(cx: Cx, hash: Hash) -> Result<Hash> {
    if !hash.has_flag(BY_IDENTITY) {
        return Ok(hash.duplicate());
    }
    let copy = Hash::with_capacity(hash.len());
    hash.iter().try_for_each(|(key, value)| copy.insert(cx, key, value)).map(|()| copy)
}

impl Routine for Site {
    fn run(&self, cx: Cx, [receiver, block, caller]: [Value; 3], values: &[Value]) -> Result {
        let (how, subject) = match self.callee {
            Callee::Method(name) => (How::Method, name.into()),
            Callee::Function(name) | Callee::Variable(name) => (How::Function, name.into()),
            Callee::Super => (How::Super, values[0]),
            Callee::Yield => (How::Block, receiver),
        };
        let splat = self.splat.and_then(|index| Some((index, values[index].cast::<Array>()?)));
        let all = Array::with_capacity(values.len() + 1 + splat.map_or(0, |(_, array)| array.len()));
        if let How::Method = how {
            all.push(caller);
        }
        for (position, &value) in values.iter().enumerate().skip(usize::from(self.callee == Callee::Super)) {
            match splat {
                Some((index, array)) if index == position => all.extend(array.as_slice())?,
                _ => all.push(value),
            }
        }
        let last = all.as_slice().last().and_then(|last| last.cast::<Hash>());
        let ends_in_splat = splat.is_some_and(|(index, array)| index + 1 == values.len() && !array.is_empty());
        let mut keywords = !self.keywords.is_empty();
        if let Some(hash) = last.filter(|hash| self.double_splat || ends_in_splat && hash.has_flag(RUBY2_KEYWORDS)) {
            all.pop();
            keywords = !hash.is_empty();
            if keywords {
                all.push(copy_keywords(cx, hash)?);
            }
        }
        perform(cx, how, subject, receiver, Args { values: all.as_slice(), keywords, block: block.cast() })
    }
}
