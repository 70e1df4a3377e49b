//! The code region, and the routines of the runtime that compiled code is given.

use super::queue::Finished;
use crate::options::JitOptions;
use std::cell::RefCell;
use std::time::Instant;
use truby_codegen::{CodeRegion, Compiled, Stubs};
use truby_deopt::registry;
use truby_ir::Graph;
use truby_ir::abi::{self, REGISTER_ARGUMENTS, Runtime};
use truby_runtime::value::{self, number};
use truby_runtime::{Code, Kind, Value, builtin, gc, vm};
use truby_specializer::heat::Root;

const DEFAULT_CODE_LIMIT: usize = 128 << 20;

// The IR knows no Ruby, so it states the value representation for itself.
const _: () = {
    assert!(abi::FLONUM_BIAS == number::FLONUM_BIAS && abi::FLONUM_ROTATION == number::FLONUM_ROTATION);
    assert!(
        abi::FALSE as u64 == Value::FALSE.bits() && abi::FALSY_BIT as u64 == Value::FALSE.bits() ^ Value::NIL.bits()
    );
    assert!(abi::CLASS_KEY_OFFSET as usize == value::CLASS_KEY_OFFSET && abi::NEEDS_BARRIER == value::NEEDS_BARRIER);
};

pub struct Backend {
    region: RefCell<CodeRegion>,
    runtime: Runtime,
    stubs: Stubs,
}

extern "C" fn allocate(size: usize) -> u64 {
    gc::allocate_raw(size) as u64
}

extern "C" fn box_integer(number: i64) -> u64 {
    Value::from(number).bits()
}

extern "C" fn box_float(number: f64) -> u64 {
    Value::from(number).bits()
}

extern "C" fn remember(object: u64) {
    // SAFETY: compiled code passes an object that it has just stored into.
    gc::remember(unsafe { Value::from_bits(object) });
}

extern "C" fn interpret(cell: usize, registers: &[u64; REGISTER_ARGUMENTS]) -> u64 {
    // SAFETY: an entry cell is the first word of its code, and the caller has passed a value for each of its slots.
    let (code, values) = unsafe {
        let code = &*(cell as *const Code);
        let spilled = vm().spilled_arguments.iter().map(std::cell::Cell::get);
        let words = registers.iter().copied().chain(spilled).take(4 + code.parameter_slots as usize);
        (code, words.map(|bits| Value::from_bits(bits)).collect::<smallvec::SmallVec<[Value; 16]>>())
    };
    let (fixed, parameters) = values.split_first_chunk().expect("every call passes the fixed slots");
    truby_specializer::interpret(code, fixed, parameters).map_or(0, Value::bits)
}

impl Backend {
    /// `None` if the system gives no executable memory.
    pub fn new(options: &JitOptions, discarded: fn(Root, bool)) -> Option<Backend> {
        let runtime = Runtime {
            context: std::ptr::from_ref(vm()) as usize,
            poll_offset: vm::POLL_OFFSET as i32,
            top_offset: vm::TOP_OFFSET as i32,
            float_key: value::class_key(builtin::FLOAT, Kind::Float),
            allocate,
            box_integer,
            box_float,
            remember,
            poll: truby_deopt::poll,
            exit: truby_deopt::exit,
            diverted: truby_deopt::diverted,
            resume: truby_deopt::resume,
            interpret,
        };
        let mut region = CodeRegion::new(options.code_limit.unwrap_or(DEFAULT_CODE_LIMIT)).ok()?;
        let stubs = Stubs::install(&mut region, &runtime);
        vm().enter_compiled.set(Some(stubs.enter));
        vm().interpret_stub.set(stubs.interpret);
        let Stubs { enter_return, divert, .. } = stubs;
        registry().backend.get_or_init(|| truby_deopt::registry::Backend { enter_return, divert, discarded });
        Some(Backend { region: region.into(), runtime, stubs })
    }

    /// The work of turning `graph` into machine code, which any thread can do.
    pub fn job(&self, id: u32, graph: Graph, must_fail: bool) -> impl FnOnce() -> Finished + Send + 'static {
        let (runtime, stubs) = (self.runtime, self.stubs);
        move || {
            let start = Instant::now();
            let result = super::contain(|| {
                assert!(!must_fail, "forced in the code generator");
                truby_codegen::compile(graph, &runtime, &stubs)
            });
            Finished { id, result, time: start.elapsed() }
        }
    }

    pub fn place(&self, code: &Compiled) -> Option<usize> {
        self.region.borrow_mut().install(code)
    }

    pub fn free_unused(&self) {
        registry().take_unused().into_iter().for_each(|range| self.region.borrow_mut().free(range.start, range.len()));
    }

    pub fn used(&self) -> usize {
        self.region.borrow().used()
    }
}
