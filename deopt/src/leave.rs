//! The routines that compiled code calls to leave: see [`truby_ir::abi::Runtime`].

use crate::activation::Activation;
use crate::rebuild::{Reader, Rebuilt};
use crate::registry::registry;
use crate::state::{Purpose, Reason};
use std::cell::Cell;
use truby_ir::abi::SavedRegisters;
use truby_runtime::{Value, safepoint, stack, vm};
use truby_specializer::heat::Root;
use truby_specializer::trail::Replay;

/// A frame on its way from `exit` or `diverted` to `resume`. No safepoint lies between them.
struct Leaving {
    activation: Activation,
    rebuilt: Rebuilt,
    result: Option<Value>,
    /// The exit counts against the code.
    is_failure: bool,
}

thread_local!(static LEAVING: Cell<Option<Leaving>> = const { Cell::new(None) });

/// The seeded schedule of `--stress=deopt`. Compiled code counts down, and leaves when it reaches zero.
#[derive(Default)]
pub struct Forcing {
    pub countdown: Cell<i64>,
    seed: Cell<u64>,
}

impl Forcing {
    fn wind_up(&self) {
        self.seed.update(|seed| seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
        // Mostly short, to leave often, but sometimes long, to reach the places late in long code.
        let bits = self.seed.get() >> 32;
        self.countdown.set(((bits >> 8) % (4 << (bits % 12))) as i64);
    }
}

fn top_activation() -> Activation {
    Activation::at(vm().top.get()).expect("compiled code is on top")
}

pub extern "C" fn poll() -> bool {
    let has_more = safepoint::serve_quietly();
    has_more || !registry().is_live(&top_activation().code)
}

pub extern "C" fn exit(registers: &SavedRegisters) -> usize {
    let (activation, tracer) = (top_activation(), &registry().tracer);
    let mut reader = Reader::new(&activation, Some(registers));
    let rebuilt = reader.rebuild();
    let (mut result, mut is_failure) = (None, false);
    match activation.site().1.purpose {
        Purpose::Guard(ref speculation) if speculation.reason != Reason::Stress => {
            if let Some((profile, _)) = speculation.profile.filter(|(profile, compiled)| profile.get() == *compiled) {
                profile.update(|seen| seen | truby_specializer::EXITED);
            }
            // A method that hands its block on to an iterator of the core would be compiled again for each new block.
            let innermost = activation.site().1.frame.code;
            if speculation.reason == Reason::Block && innermost.source.is_core {
                innermost.note_too_many_blocks();
            }
            tracer.failed(&activation, speculation, || speculation.subject.map(|subject| reader.value(subject)));
            is_failure = true;
        }
        Purpose::Call(_) => {
            tracer.left(&activation, Reason::Exception, || {
                "assumed that the call returns, saw an exception or a jump".into()
            });
            is_failure = true;
        }
        Purpose::Poll if registry().is_live(&activation.code) => {
            tracer.left(&activation, Reason::Interrupt, || {
                "another thread, a signal or a full stack needed the interpreter".into()
            });
        }
        Purpose::Poll => {}
        ref forced => {
            result = if let Purpose::Returned(value) = forced { Some(reader.value(*value)) } else { None };
            vm().state::<Forcing>().wind_up();
            tracer.left(&activation, Reason::Stress, || "forced by --stress=deopt".into());
        }
    }
    leave(Leaving { activation, rebuilt, result, is_failure })
}

pub extern "C" fn diverted(base: usize, result: u64) -> usize {
    let diverted = registry().diverted.borrow_mut().remove(&base).expect("a diverted frame is on record");
    registry().tracer.resumed();
    let is_failure = diverted.rebuilt.is_some();
    let rebuilt = diverted.rebuilt.unwrap_or_else(|| Reader::new(&diverted.activation, None).rebuild());
    let result = (result != 0).then(|| Value::from_word(result).expect("a call returns zero or a value"));
    leave(Leaving { activation: diverted.activation, rebuilt, result, is_failure })
}

fn leave(leaving: Leaving) -> usize {
    let size = leaving.activation.code.frame_size;
    LEAVING.set(Some(leaving));
    size
}

pub extern "C" fn resume() -> u64 {
    let Leaving { activation, rebuilt, result, is_failure } = LEAVING.take().expect("a frame has left");
    let (root, code) = (activation.code.description.root, activation.code);
    if is_failure && code.exits_left.replace(code.exits_left.get().saturating_sub(1)) == 1 {
        registry().discard(&[code.description.id]);
    }
    drop(code);
    let outcome = stack::hold(rebuilt.steps, |steps| {
        let replay = Replay::new(steps, result);
        match root {
            Root::Code(_) => replay.finish_code(),
            Root::Loop(_, node, repeat) => replay.finish_iteration(node, repeat).map(Value::from),
        }
    });
    std::hint::black_box(rebuilt.holder);
    outcome.map_or(0, Value::bits)
}
