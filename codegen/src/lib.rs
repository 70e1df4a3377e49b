//! Turns a [`Graph`] into x86-64 machine code, and holds that code.
//!
//! [`compile`] orders the blocks (`schedule`), selects instructions (`lower`), saves values around calls (`spill`),
//! assigns registers (`allocation`) and encodes the result (`emit`). It touches nothing shared, so any thread can run
//! it. The program's thread then copies the code into the [`CodeRegion`], and the [`Stubs`] join it to the runtime.

mod allocation;
mod disassemble;
mod emit;
mod lir;
mod lower;
#[allow(unsafe_code)]
mod region;
mod register_set;
mod schedule;
mod spill;
#[allow(unsafe_code)]
mod stubs;
mod x64;

pub use disassemble::disassemble;
pub use region::CodeRegion;
pub use stubs::Stubs;
pub use truby_ir::abi::{Location, Site};

use truby_ir::abi::Runtime;
use truby_ir::{ControlFlow, Graph};

/// A function's machine code, not yet at an address.
pub struct Compiled {
    /// The instructions, followed by the constants that they read.
    pub code: Vec<u8>,
    /// Where in `code` the instructions end.
    pub constants_offset: u32,
    /// The distance from the frame base to the frame's return address. It can be 0 in a function that calls nothing.
    pub frame_size: u32,
    /// Sorted by offset.
    pub sites: Vec<Site>,
    relocations: Vec<x64::Relocation>,
}

impl Compiled {
    fn new(assembler: x64::Assembler, frame_size: u32, sites: Vec<Site>) -> Result<Compiled, String> {
        let x64::Assembly { code, constants_offset, relocations } = assembler.finish()?;
        Ok(Compiled { code, constants_offset, frame_size, sites, relocations })
    }
}

/// Whether this processor can run the generated code.
pub fn is_supported() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Optimizes `graph` and compiles it for the region that holds `stubs`.
pub fn compile(mut graph: Graph, runtime: &Runtime, stubs: &Stubs) -> Result<Compiled, String> {
    truby_ir::optimize(&mut graph);
    let flow = ControlFlow::new(&graph);
    let schedule = schedule::Schedule::new(&graph, &flow);
    let function = spill::spill(&lower::lower(&graph, &flow, &schedule, runtime));
    let assignment = allocation::Assignment::new(&function)?;
    emit::emit(&function, &assignment, runtime, stubs)
}
