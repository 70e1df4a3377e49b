//! Finding `$~` from compiled code without walking its frames. Every match of a regexp asks for it.
//!
//! Where the Array of special variables lies depends only on the call site, so that is worked out once.

use crate::activation::Activation;
use crate::native::NativeFrame;
use crate::registry::registry;
use crate::state::{Object, Slot, State, Val};
use std::cell::Cell;
use truby_ir::abi::{Location, Site};
use truby_runtime::{Array, Env};

#[derive(Clone, Copy)]
enum Place {
    /// In the word at this offset in the frame.
    Word(u32),
    /// In a slot of an environment, some parents up from the one in such a word.
    Slot { offset: u32, depth: u16, slot: u32 },
    /// In the caller, whose frame is this far up.
    Beyond(u32),
    /// Only a walk can tell.
    Unknown,
}

const LINES: usize = 512;

/// By return address, two to a line.
pub(crate) struct Places([[Cell<(usize, Place)>; 2]; LINES]);

impl Default for Places {
    fn default() -> Places {
        Places([const { [const { Cell::new((0, Place::Unknown)) }; 2] }; LINES])
    }
}

impl Places {
    pub fn clear(&self) {
        self.0.iter().flatten().for_each(|line| line.set((0, Place::Unknown)));
    }
}

/// The special variables for a call from the compiled frame at `base`, if they exist and are easy to find.
pub fn special_variables(mut base: usize) -> Option<Array> {
    let registry = registry();
    loop {
        let address = NativeFrame(base).return_address();
        let [line, spare] = &registry.places.0[(address ^ address >> 9) % LINES];
        if line.get().0 != address {
            line.swap(spare);
        }
        if line.get().0 != address {
            let is_plain = address != registry.backend().divert;
            line.set((address, is_plain.then(|| locate(base)).flatten().unwrap_or(Place::Unknown)));
        }
        let word = |offset| NativeFrame(base).value(Location::Stack(offset), None);
        match line.get().1 {
            Place::Word(offset) => return word(offset).cast(),
            Place::Slot { offset, depth, slot } => {
                return word(offset).cast::<Env>()?.slot_at(depth.into(), slot as usize).0.cast();
            }
            Place::Beyond(distance) => base += distance as usize,
            Place::Unknown => return None,
        }
    }
}

#[cold]
fn locate(base: usize) -> Option<Place> {
    let activation = Activation::at(base).ok()?;
    let (site, state) = activation.site();
    let Some((frame, (depth, slot))) = state.frames().find_map(|(frame, _)| Some((frame, frame.code.special_place()?)))
    else {
        return Some(Place::Beyond(activation.code.frame_size as u32 + 8));
    };
    match state.objects.slot(frame.env, depth, slot) {
        Slot::Virtual(value) => offset_of(site, state, value).map(Place::Word),
        Slot::Beyond { env, depth } => {
            Some(Place::Slot { offset: offset_of(site, state, env)?, depth: depth.try_into().ok()?, slot: slot as u32 })
        }
    }
}

fn offset_of(site: &Site, state: &State, value: Val) -> Option<u32> {
    let id = match value {
        Val::Tagged(id) => id,
        Val::Virtual(key) if let Object::Allocated(id) = state.objects.get(key) => *id,
        _ => return None,
    };
    match state.location(site, id)? {
        Location::Stack(offset) => Some(offset),
        _ => None,
    }
}
