//! Hash: making, copying and changing one. Methods that yield for each entry are in `ruby/hash`.
//!
//! While an iteration is under way no key may be added, so the positions of entries stay as they are.

mod compare;
mod read;

use truby_runtime::convert::Exact;
use truby_runtime::value::hash::{BY_IDENTITY, DEFAULT_IS_PROC, RUBY2_KEYWORDS};
use truby_runtime::{Array, Block, Class, Cx, Hash, Result, Value, builtin, primitive, raise};

/// The Hash holds the members of a Set.
const OF_SET: u16 = 1 << 8;
/// A capacity is only a hint, so a program cannot use up memory with it.
const LARGEST_HINT: i64 = 1 << 22;

fn check_at_rest(hash: Hash, message: &str) -> Result<()> {
    if hash.iterations() == 0 { Ok(()) } else { Err(raise(builtin::RUNTIME_ERROR, message)) }
}

fn take_default(hash: Hash, source: Hash) {
    hash.set_default(source.default(), source.has_flag(DEFAULT_IS_PROC));
}

#[primitive("Hash.__allocate")]
fn allocate(this: Class) -> Hash {
    Hash::allocate(this, 2)
}

/// A Set is a plain object whose members are the keys of its field `table`.
#[primitive("Set.__allocate")]
fn allocate_set(this: Class) -> Value {
    let set = this.allocate_object();
    set.init_field(truby_runtime::sym!("%table"), new_set_table());
    set
}

#[primitive("Primitive.new_set_table")]
fn new_set_table() -> Hash {
    let table = Hash::with_capacity(4);
    table.set_flag(OF_SET, true);
    table
}

#[primitive("Hash#__reserve")]
fn reserve(this: Hash, capacity: i64) -> Hash {
    if this.iterations() == 0 {
        this.reserve(capacity.clamp(0, LARGEST_HINT) as usize);
    }
    this
}

#[primitive("Hash#__set_default")]
fn set_default(this: Hash, default: Value, is_proc: bool) -> Result {
    this.check_mutable()?;
    this.set_default(default, is_proc);
    Ok(default)
}

/// A new Hash with the same entries and way of comparing, whatever the class of this one, and no default.
#[primitive("Hash#__copy")]
fn copy(this: Hash) -> Hash {
    this.duplicate()
}

/// A copy that also has the class and the default.
pub fn full_copy(this: Hash) -> Hash {
    copy_with_room(this, 0)
}

fn copy_with_room(this: Hash, more: usize) -> Hash {
    let copy = this.blank(this.class(), this.len() + more);
    copy.replace_entries(this);
    take_default(copy, this);
    copy
}

/// An empty Hash that compares as this one does, for up to `count` of its keys.
#[primitive("Hash#__blank")]
fn blank(this: Hash, count: Option<i64>) -> Hash {
    this.blank(builtin::HASH, this.len().min(count.map_or(8, |count| count as usize)))
}

#[primitive("Hash#replace", "Hash#__replace")]
fn replace(cx: Cx, this: Hash, other: Value) -> Result<Hash> {
    this.check_mutable()?;
    let other: Hash = cx.convert(other)?;
    if this != other {
        check_at_rest(this, "can't replace hash during iteration")?;
        this.replace_entries(other);
        take_default(this, other);
    }
    Ok(this)
}

#[primitive("Hash#initialize_copy", private)]
fn initialize_copy(cx: Cx, this: Hash, other: Value) -> Result<Hash> {
    replace(cx, this, other)
}

#[primitive("Hash#[]=", "Hash#store")]
fn store(cx: Cx, this: Hash, key: Value, value: Value) -> Result {
    this.check_mutable()?;
    let (code, position) = this.find(cx, key)?;
    if position.is_none() {
        let what = if this.has_flag(OF_SET) { SET_IS_BUSY } else { HASH_IS_BUSY };
        check_at_rest(this, what)?;
    }
    this.put(position, code, key, value);
    Ok(value)
}
const HASH_IS_BUSY: &str = "can't add a new key into hash during iteration";
const SET_IS_BUSY: &str = "can't add a new item into set during iteration";

#[primitive("Hash#merge!", "Hash#update", "Hash#__update")]
fn update(cx: Cx, this: Hash, others: &[Value], block: Block) -> Result<Hash> {
    this.check_mutable()?;
    for &other in others {
        let other: Hash = cx.convert(other)?;
        if other.len() > 8 {
            reserve(this, other.len() as i64);
        }
        iterating(other, || {
            other.iter().try_for_each(|(key, mut value)| {
                if let Some(block) = block.0
                    && let Some(position) = this.find(cx, key)?.1
                {
                    value = cx.yield_to(block, &[this.key_at(position), this.value_at(position), value])?;
                }
                store(cx, this, key, value).map(drop)
            })
        })?;
    }
    Ok(this)
}

#[primitive("Hash#merge")]
fn merge(cx: Cx, this: Hash, others: &[Value], block: Block) -> Result<Hash> {
    // Only small hashes are worth counting for: a large one rounds its capacity up.
    let small = others.iter().filter_map(|other| other.cast::<Hash>()).filter(|other| other.len() <= 8);
    let more = small.flat_map(Hash::iter).filter(|&(key, _)| this.get_simple(key).is_none()).count();
    update(cx, copy_with_room(this, more), others, block)
}

/// Runs `work`, which may run Ruby code, while no key can be added to `hash`.
fn iterating<T>(hash: Hash, work: impl FnOnce() -> T) -> T {
    count_iterations(hash, Value::fixnum(1));
    let result = work();
    count_iterations(hash, Value::fixnum(-1));
    result
}

#[primitive("Hash#__count_iterations")]
fn count_iterations(this: Hash, change: Value) -> Hash {
    this.set_iterations(this.iterations().wrapping_add_signed(change.as_fixnum().unwrap_or_default() as i32));
    this
}

/// Removes `key`, and gives its value or `absent`.
#[primitive("Hash#__remove")]
fn remove(cx: Cx, this: Hash, key: Value, absent: Value) -> Result {
    this.check_mutable()?;
    Ok(this.remove(cx, key)?.unwrap_or(absent))
}

/// `position`, unless a block has removed the entry there.
fn held(hash: Hash, position: Value) -> Option<usize> {
    position.as_fixnum().map(|position| position as usize).filter(|&position| hash.entry_at(position).is_some())
}

#[primitive("Hash#__remove_at")]
fn remove_at(this: Hash, position: Value) -> Result<Option<Value>> {
    this.check_mutable()?;
    Ok(held(this, position).map(|position| this.remove_at(position)))
}

#[primitive("Hash#__set_value_at")]
fn set_value_at(this: Hash, position: Value, value: Value) -> Result<()> {
    this.check_mutable()?;
    held(this, position).into_iter().for_each(|position| this.set_value_at(position, value));
    Ok(())
}

#[primitive("Hash#compact")]
fn compact(this: Hash) -> Result<Hash> {
    let copy = full_copy(this);
    compact_in_place(copy).map(|_| copy)
}

#[primitive("Hash#compact!")]
fn compact_in_place(this: Hash) -> Result<Option<Hash>> {
    this.check_mutable()?;
    let (before, mut next) = (this.len(), 0);
    while let Some(position) = this.next_position(next) {
        if this.value_at(position).is_nil() {
            this.remove_at(position);
        }
        next = position + 1;
    }
    Ok((this.len() < before).then_some(this))
}

#[primitive("Hash#invert")]
fn invert(cx: Cx, this: Hash) -> Result<Hash> {
    let inverse = Hash::with_capacity(this.len());
    iterating(this, || this.iter().try_for_each(|(key, value)| inverse.insert(cx, value, key))).map(|()| inverse)
}

/// Adds to the table of a Set those keys of `source` that are in `filter`.
#[primitive("Hash#__add_common")]
fn add_common(cx: Cx, this: Hash, source: Exact<Hash>, filter: Exact<Hash>) -> Result<()> {
    let add = |(key, value)| filter.0.find(cx, key)?.1.map_or(Ok(()), |_| this.insert(cx, key, value));
    iterating(source.0, || source.0.iter().try_for_each(add))
}

/// Adds `members` to the table of a Set.
#[primitive("Hash#__add_members")]
fn add_members(cx: Cx, this: Hash, members: Exact<Array>) -> Result<()> {
    // A longer list may be mostly repeats.
    reserve(this, members.0.len().min(512) as i64);
    members.0.iter().try_for_each(|member| store(cx, this, member, Value::TRUE).map(drop))
}

/// Removes from the table of a Set those keys of `source` that it has, and adds the others.
#[primitive("Hash#__toggle_members")]
fn toggle_members(cx: Cx, this: Hash, source: Exact<Hash>) -> Result<()> {
    let toggle = |(key, value)| match this.find(cx, key)? {
        (_, Some(position)) => remove_at(this, position.into()).map(drop),
        (code, None) => this.check_mutable().map(|()| this.put(None, code, key, value)),
    };
    iterating(source.0, || source.0.iter().try_for_each(toggle))
}

#[primitive("Hash#shift")]
fn shift(this: Hash) -> Result<Option<Array>> {
    this.check_mutable()?;
    Ok(this.next_position(0).map(|first| Array::from_slice(&[this.key_at(first), this.remove_at(first)])))
}

#[primitive("Hash#clear")]
fn clear(this: Hash) -> Result<Hash> {
    this.check_mutable()?;
    this.clear();
    Ok(this)
}

/// Finds the codes of all keys anew.
fn rebuild(cx: Cx, hash: Hash, by_identity: bool) -> Result<Hash> {
    let rebuilt = Hash::with_capacity(hash.len());
    rebuilt.set_flag(BY_IDENTITY, by_identity);
    iterating(hash, || hash.iter().try_for_each(|(key, value)| rebuilt.insert(cx, key, value)))?;
    hash.replace_entries(rebuilt);
    Ok(hash)
}

#[primitive("Hash#rehash")]
fn rehash(cx: Cx, this: Hash) -> Result<Hash> {
    check_at_rest(this, "rehash during iteration")?;
    this.check_mutable()?;
    rebuild(cx, this, this.has_flag(BY_IDENTITY))
}

#[primitive("Hash#compare_by_identity")]
fn compare_by_identity(cx: Cx, this: Hash) -> Result<Hash> {
    if this.has_flag(BY_IDENTITY) {
        return Ok(this);
    }
    this.check_mutable()?;
    check_at_rest(this, "compare_by_identity during iteration")?;
    rebuild(cx, this, true)
}

#[primitive("Primitive.ruby2_keywords_hash?")]
fn is_ruby2_keywords(hash: Exact<Hash>) -> bool {
    hash.0.has_flag(RUBY2_KEYWORDS)
}

#[primitive("Primitive.ruby2_keywords_hash")]
fn ruby2_keywords(hash: Exact<Hash>) -> Hash {
    let copy = full_copy(hash.0);
    copy.copy_fields(*hash.0);
    copy.set_flag(RUBY2_KEYWORDS, true);
    copy
}
