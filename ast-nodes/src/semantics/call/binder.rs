//! The one binder: from the layout of a call and the parameters of its callee, a plan of where each parameter's
//! value comes from. Sites cache plans, and generic calls share a table of recent ones.

use crate::machine::{Changes, Leaf, Machine, Out};
use crate::semantics::Values;
use smallvec::SmallVec;
use truby_runtime::code::{KeywordRest, Parameters};
use truby_runtime::error::arity_message;
use truby_runtime::primitive::keyword_message;
use truby_runtime::value::hash::RUBY2_KEYWORDS;
use truby_runtime::{Code, Hash, Value};

/// How many values a call passes, and the names of the last ones.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub count: usize,
    pub keywords: &'a [Value],
}

/// Every call site that has run has a few, so they are small.
#[derive(Clone, Copy)]
enum Source {
    Argument(u32),
    Nil,
    Missing,
    /// The arguments from one index up to another.
    Rest(u32, u32),
    /// A Hash of the plan's `keys`.
    Keywords,
    Block,
}

pub struct Plan {
    /// The arguments are the parameters already.
    pub is_direct: bool,
    sources: SmallVec<[Source; 5]>,
    /// The keywords that go into a Hash, and the indices of their values.
    pub keys: Vec<Value>,
    key_indices: Vec<usize>,
    /// That Hash is the last positional argument, as the callee takes no keywords.
    packs: bool,
    flags_hash: bool,
    needs_hash: bool,
}

/// Whether a block that is not a lambda takes a sole Array argument apart.
pub fn spreads(parameters: &Parameters, layout: Layout) -> bool {
    let Parameters { required, optional, post, rest, trailing_comma, .. } = *parameters;
    let positional = required + optional + post;
    layout.count == 1 && layout.keywords.is_empty() && (positional > 1 || positional == 1 && (rest || trailing_comma))
}

impl Plan {
    /// A `strict` plan is for a method or a lambda. The error is the message of an `ArgumentError`.
    pub fn new(parameters: &Parameters, strict: bool, layout: Layout) -> Result<Plan, String> {
        let &Parameters { required, optional, rest, post, .. } = parameters;
        let first_keyword = layout.count - layout.keywords.len();
        if !layout.keywords.is_empty() && parameters.keyword_rest == KeywordRest::Forbidden {
            return Err("no keywords accepted".into());
        }
        let packs = !layout.keywords.is_empty() && !parameters.takes_keywords();
        let given = first_keyword + usize::from(packs);
        let (least, most) = (required + post, if rest { usize::MAX } else { required + post + optional });
        let position = |name: Value| layout.keywords.iter().position(|&key| key == name);
        let absent =
            parameters.keywords.iter().filter(|keyword| keyword.required && position(keyword.name.into()).is_none());
        let absent: Vec<Value> = absent.map(|keyword| keyword.name.into()).collect();
        if strict && !parameters.gathers && !(least..=most).contains(&given) {
            let mut message = arity_message(given, least, most);
            if !absent.is_empty() && layout.keywords.is_empty() {
                message.pop();
                message = format!("{message}; {})", keyword_message("required", &absent).replace(" :", " "));
            }
            return Err(message);
        }
        if !absent.is_empty() {
            return Err(keyword_message("missing", &absent));
        }

        let mut sources = SmallVec::new();
        let argument =
            |index: usize, end, otherwise| if index < end { Source::Argument(index as u32) } else { otherwise };
        let optional_end = required + optional.min(given.saturating_sub(least));
        let post_start = if rest { optional_end.max(given.saturating_sub(post)) } else { optional_end };
        sources.extend((0..required).map(|index| argument(index, given, Source::Nil)));
        sources.extend((required..required + optional).map(|index| argument(index, optional_end, Source::Missing)));
        sources.extend(rest.then_some(Source::Rest(optional_end.min(given) as u32, post_start.min(given) as u32)));
        sources.extend((post_start..post_start + post).map(|index| argument(index, given, Source::Nil)));
        sources.extend(parameters.keywords.iter().map(|keyword| {
            position(keyword.name.into())
                .map_or(Source::Missing, |index| Source::Argument((first_keyword + index) as u32))
        }));

        if parameters.gathers && given > 1 {
            sources[0] = Source::Rest(0, given as u32);
        }

        let is_declared = |key: Value| parameters.keywords.iter().any(|keyword| key == keyword.name.into());
        let others = layout.keywords.iter().zip(first_keyword..).filter(|&(&key, _)| !is_declared(key));
        let (keys, key_indices): (Vec<Value>, Vec<usize>) = others.unzip();
        if parameters.keyword_rest == KeywordRest::Collects {
            sources.push(Source::Keywords);
        } else if !keys.is_empty() && !packs {
            return Err(keyword_message("unknown", &keys));
        }
        sources.extend(parameters.block.then_some(Source::Block));

        let in_place =
            |(index, source): (usize, &Source)| matches!(*source, Source::Argument(from) if from as usize == index);
        let is_direct = !packs && sources.len() == layout.count && sources.iter().enumerate().all(in_place);
        let flags_hash = packs && parameters.ruby2_keywords.get() && post_start == given;
        let needs_hash = packs || parameters.keyword_rest == KeywordRest::Collects;
        Ok(Plan { is_direct, sources, keys, key_indices, packs, flags_hash, needs_hash })
    }

    /// The values for [`Plan::keys`], if the plan needs a Hash of them.
    pub fn hash_values<V: Copy>(&self, values: &[V]) -> Option<SmallVec<[V; 8]>> {
        self.needs_hash.then(|| self.key_indices.iter().map(|&index| values[index]).collect())
    }

    /// The values of the parameters. `hash` is made from [`Plan::hash_values`].
    #[inline]
    pub fn apply<M: Machine>(&self, m: &mut M, values: &[M::Val], hash: Option<M::Val>, block: M::Val) -> Values<M> {
        let mut packed = Values::<M>::new();
        let values = match hash.filter(|_| self.packs) {
            Some(hash) => {
                if self.flags_hash {
                    m.leaf(Leaf { function: flag_as_keywords, changes: Changes::RawFields }, [hash; 3]);
                }
                packed.extend_from_slice(&values[..values.len() - self.keys.len()]);
                packed.push(hash);
                &packed
            }
            None => values,
        };
        let mut parameters = Values::<M>::from_elem(block, self.sources.len());
        self.fill(m, &mut parameters, values, hash);
        parameters
    }

    /// `parameters` start as the block.
    #[inline(always)]
    fn fill<M: Machine>(&self, m: &mut M, parameters: &mut [M::Val], values: &[M::Val], hash: Option<M::Val>) {
        for (parameter, source) in parameters.iter_mut().zip(&self.sources) {
            *parameter = match *source {
                Source::Argument(index) => values[index as usize],
                Source::Nil => m.nil(),
                Source::Missing => m.constant(Value::MISSING),
                Source::Rest(start, end) => m.new_array(&values[start as usize..end as usize]),
                Source::Keywords => hash.unwrap_or_else(|| m.nil()),
                Source::Block => continue,
            };
        }
    }

    /// Runs `code` with the parameters that this cached plan makes of `values`.
    #[inline(always)]
    pub fn invoke<M: Machine>(
        &'static self,
        m: &mut M,
        code: &'static Code,
        fixed: [M::Val; 4],
        values: &[M::Val],
        block: M::Val,
    ) -> Out<M> {
        if self.is_direct {
            return m.invoke(code, fixed, values);
        }
        self.rearrange(m, code, fixed, values, block)
    }

    #[inline(never)]
    fn rearrange<M: Machine>(
        &'static self,
        m: &mut M,
        code: &'static Code,
        fixed: [M::Val; 4],
        values: &[M::Val],
        block: M::Val,
    ) -> Out<M> {
        if let Some(parameters) = [block; 8].get_mut(..self.sources.len()).filter(|_| !self.needs_hash) {
            self.fill(m, parameters, values, None);
            return m.invoke(code, fixed, parameters);
        }
        let hash = self.hash_values(values).map(|values| m.new_hash(&self.keys, &values));
        let parameters = self.apply(m, values, hash, block);
        m.invoke(code, fixed, &parameters)
    }
}

extern "C" fn flag_as_keywords(hash: Value, _: Value, _: Value) -> Value {
    hash.cast::<Hash>().inspect(|hash| hash.set_flag(RUBY2_KEYWORDS, true)).into()
}
