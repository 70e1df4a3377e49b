//! The source of a Random's numbers. The core's Ruby holds one for each Random, and one for `Kernel#rand`.

mod twister;

use crate::numeric::big;
use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use std::cell::{RefCell, RefMut};
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, BigInt, Encoding, Foreign, Gc, Integer, Result, Str, Value, builtin, primitive, raise};
use twister::{Twister, WORDS, from_words, words_of};

#[derive(Clone)]
struct Seeded {
    seed: BigInt,
    twister: Twister,
}

/// One that was given no seed takes one from the system when it is first used.
#[derive(Default)]
struct Source(RefCell<Option<Box<Seeded>>>);

impl Foreign for Source {}

impl Seeded {
    fn new(seed: BigInt) -> Box<Seeded> {
        Box::new(Seeded { twister: Twister::new(&(&seed).unsigned_abs()), seed })
    }
}

impl Source {
    #[inline]
    fn get(&self) -> Result<RefMut<'_, Seeded>> {
        let mut state = self.0.borrow_mut();
        if state.is_none() {
            *state = Some(Seeded::new(new_seed()?));
        }
        Ok(RefMut::map(state, |state| state.as_deref_mut().expect("it was just seeded")))
    }
}

fn fill_from_system(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|_| raise(builtin::RUNTIME_ERROR, "failed to get urandom"))
}

#[cold]
#[primitive("Primitive.new_seed")]
fn new_seed() -> Result<BigInt> {
    let mut bytes = [0; 16];
    fill_from_system(&mut bytes).map(|()| u128::from_le_bytes(bytes).into())
}

#[primitive("Primitive.random_source")]
fn new_source() -> Gc<Source> {
    Gc::new(builtin::INTERNAL, Source::default())
}

/// Starts the numbers afresh, from a seed of the system's if `seed` is `nil`.
#[primitive("Primitive.reseed")]
fn reseed(source: Gc<Source>, seed: Value) {
    source.0.replace(seed.cast().map(|seed: Integer| Seeded::new(seed.to_big())));
}

#[primitive("Primitive.random_seed")]
fn seed(source: Gc<Source>) -> Result<BigInt> {
    Ok(source.get()?.seed.clone())
}

/// `[state, words left, seed]`, as Marshal has them.
#[primitive("Primitive.random_state")]
fn state(source: Gc<Source>) -> Result<Array> {
    let Seeded { seed, twister } = &*source.get()?;
    let (state, left) = (BigInt::from(from_words(&twister.state)), WORDS + 1 - twister.used);
    Ok(Array::from_slice(&[state.into(), left.into(), seed.clone().into()]))
}

#[primitive("Primitive.restore_random_state")]
fn restore(source: Gc<Source>, state: Integer, left: i64, seed: Integer) -> Result<()> {
    if !(1..=WORDS as i64).contains(&left) {
        return Err(argument_error("wrong value"));
    }
    let words = words_of(&state.to_big().unsigned_abs());
    let state = std::array::from_fn(|index| words.get(index).copied().unwrap_or(0));
    let twister = Twister { state, used: WORDS + 1 - left as usize };
    source.0.replace(Some(Box::new(Seeded { seed: seed.to_big(), twister })));
    Ok(())
}

#[primitive("Primitive.random_fraction")]
fn fraction(source: Gc<Source>) -> Result<f64> {
    Ok(source.get()?.twister.fraction())
}

#[primitive("Primitive.random_closed_fraction")]
fn closed_fraction(source: Gc<Source>) -> Result<f64> {
    Ok(source.get()?.twister.closed_fraction())
}

/// An Integer from 0 up to `limit`, which is positive.
#[primitive("Primitive.random_integer")]
fn below(source: Gc<Source>, limit: Exact<Integer>) -> Result {
    let twister = &mut source.get()?.twister;
    if let Integer::Small(limit) = limit.0 {
        return Ok(twister.small_at_most((limit - 1).max(0) as u64).into());
    }
    let most = words_of(&((&*big(&limit.0)).unsigned_abs() - UBig::ONE));
    let mut drawn = vec![0; most.len()];
    twister.at_most(&most, &mut drawn);
    Ok(BigInt::from(from_words(&drawn)).into())
}

/// Draws as `Array#shuffle` does.
#[primitive("Primitive.shuffle")]
fn shuffle(source: Gc<Source>, array: Exact<Array>) -> Result<Array> {
    let twister = &mut source.get()?.twister;
    array.0.modify(|values| {
        (1..values.len()).rev().for_each(|last| values.swap(last, twister.small_at_most(last as u64) as usize))
    });
    Ok(array.0)
}

fn zeros(count: i64) -> Result<Str> {
    let count = usize::try_from(count).map_err(|_| argument_error("negative string size (or size too big)"))?;
    let string = Str::try_with_capacity(count, Encoding::BINARY)?;
    string.resize(count).map(|()| string)
}

#[primitive("Primitive.random_bytes")]
fn bytes(source: Gc<Source>, count: i64) -> Result<Str> {
    let (string, twister) = (zeros(count)?, &mut source.get()?.twister);
    let fill = |chunk: &mut [u8]| chunk.copy_from_slice(&twister.word().to_le_bytes()[..chunk.len()]);
    string.modify(|bytes| bytes.chunks_mut(4).for_each(fill)).map(|()| string)
}

#[primitive("Primitive.system_random_bytes")]
fn system_bytes(count: i64) -> Result<Str> {
    let string = zeros(count)?;
    string.modify(fill_from_system)?.map(|()| string)
}
