//! A runtime that records what compiled code asks of it. Each test's thread has its own.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use truby_codegen::{CodeRegion, Compiled, Location, Site, Stubs, compile, disassemble};
use truby_ir::abi::*;
use truby_ir::{Graph, StateId};

pub const FLOAT_KEY: u32 = 0x8123_4567;
/// What a frame that was left returns.
pub const RESUMED: i64 = 0x5e5e;
pub const RUN: i32 = offset_of!(Context, cursor) as i32;
pub const MEMORY: i32 = offset_of!(Context, memory) as i32;
const RUN_SIZE: usize = 256;

#[repr(C)]
#[derive(Default)]
pub struct Context {
    pub poll: Cell<usize>,
    pub top: Cell<usize>,
    cursor: Cell<usize>,
    limit: Cell<usize>,
    pub memory: [Cell<i64>; 32],
}

#[derive(Clone, PartialEq, Debug)]
pub enum Event {
    Exit(StateId, Vec<i64>),
    /// A call from a site with this state, with the values that are not in registers.
    Call(StateId, Vec<i64>),
    Diverted(Vec<i64>, i64),
    Interpret(usize, Vec<i64>),
    Remember(i64),
}

pub struct Mock {
    pub context: &'static Context,
    pub runtime: Runtime,
    pub stubs: Stubs,
    pub region: RefCell<CodeRegion>,
    functions: RefCell<Vec<(usize, &'static Compiled)>>,
    pub events: RefCell<Vec<Event>>,
    /// How many polls are served before one exits.
    pub polls_left: Cell<u32>,
    /// The frame base that the last `resume` or `interpret` found in the top word.
    pub caller: Cell<usize>,
}

pub fn mock() -> &'static Mock {
    thread_local!(static MOCK: &'static Mock = Box::leak(Box::new(Mock::new())));
    MOCK.with(|mock| *mock)
}

pub fn read(address: usize) -> i64 {
    // SAFETY: tests pass the addresses of live frames and objects.
    unsafe { (address as *const i64).read_unaligned() }
}

pub fn write(address: usize, word: i64) {
    // SAFETY: as for `read`.
    unsafe { (address as *mut i64).write_unaligned(word) }
}

impl Mock {
    fn new() -> Mock {
        let context: &Context = Box::leak(Box::default());
        let runtime = Runtime {
            context: context as *const Context as usize,
            poll_offset: offset_of!(Context, poll) as i32,
            top_offset: offset_of!(Context, top) as i32,
            float_key: FLOAT_KEY,
            allocate,
            box_integer,
            box_float,
            remember,
            poll,
            exit,
            diverted,
            resume,
            interpret,
        };
        let mut region = CodeRegion::new(64 << 20).unwrap();
        let stubs = Stubs::install(&mut region, &runtime);
        let (functions, events, polls_left, caller) = Default::default();
        Mock { context, runtime, stubs, region: region.into(), functions, events, polls_left, caller }
    }

    pub fn compile(&self, graph: &Graph) -> Compiled {
        compile(graph.clone(), &self.runtime, &self.stubs).unwrap()
    }

    pub fn install(&self, graph: &Graph) -> usize {
        let compiled = Box::leak(Box::new(self.compile(graph)));
        assert!(compiled.sites.is_sorted_by(|a, b| a.return_offset < b.return_offset));
        let address = self.region.borrow_mut().install(compiled).unwrap();
        self.functions.borrow_mut().push((address, compiled));
        address
    }

    pub fn listing(&self, graph: &Graph) -> String {
        let compiled = self.compile(graph);
        disassemble(&compiled.code[..compiled.constants_offset as usize], 0)
    }

    pub fn run(&self, address: usize, arguments: &[i64]) -> (i64, Vec<Event>) {
        let arguments = std::array::from_fn(|index| arguments.get(index).map_or(0, |&word| word as u64));
        ((self.stubs.enter)(address, &arguments) as i64, self.events.take())
    }

    /// The function and the site of the frame at `base`.
    pub fn frame(&self, base: usize) -> (&'static Compiled, &'static Site) {
        self.site_at(read(base - 8) as usize)
    }

    fn site_at(&self, return_address: usize) -> (&'static Compiled, &'static Site) {
        let (start, compiled) = *self.functions.borrow().iter().rfind(|(start, _)| *start < return_address).unwrap();
        (compiled, compiled.sites.iter().find(|site| start + site.return_offset as usize == return_address).unwrap())
    }

    fn record(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }
}

fn values(site: &Site, base: usize, registers: Option<&SavedRegisters>) -> Vec<i64> {
    let value = |&location| match location {
        Location::Word(number) => registers.unwrap().words[usize::from(number)] as i64,
        Location::Float(number) => registers.unwrap().floats[usize::from(number)] as i64,
        Location::Stack(offset) => read(base + offset as usize),
        Location::Constant(bits) => bits,
    };
    site.locations.iter().map(value).collect()
}

/// Does the worst that a C function may, and checks that the stack is aligned.
pub fn trash_registers() {
    let stack: usize;
    // SAFETY: only the registers that are declared as clobbered change.
    unsafe {
        std::arch::asm!(
            ".irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11", "mov \\r, -77", ".endr",
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15", "movq xmm\\n, rcx", ".endr",
            "mov rax, rsp",
            out("rax") stack,
            clobber_abi("C"),
        );
    }
    assert_eq!(stack % 16, 0);
}

/// A function for a `CallRuntime` that reenters. It records its caller's state, and mixes its three arguments.
pub extern "C" fn observe(first: i64, others: &[i64; 2]) -> i64 {
    let base = mock().context.top.get();
    let (_, site) = mock().frame(base);
    mock().record(Event::Call(site.state, values(site, base, None)));
    mix(first, others)
}

pub extern "C" fn mix(first: i64, others: &[i64; 2]) -> i64 {
    trash_registers();
    first ^ others[0].rotate_left(7) ^ others[1].rotate_left(19)
}

thread_local!(static DIVERTED_FROM: Cell<usize> = const { Cell::new(0) });

/// Makes the frame at `base` return to the divert stub.
pub fn divert(base: usize) {
    DIVERTED_FROM.set(read(base - 8) as usize);
    write(base - 8, mock().stubs.divert as i64);
}

pub extern "C" fn allocate(size: usize) -> u64 {
    let run = vec![0u64; (size + RUN_SIZE) / 8].leak().as_mut_ptr() as usize;
    mock().context.cursor.set(run + size);
    mock().context.limit.set(run + size + RUN_SIZE);
    trash_registers();
    run as u64
}

pub extern "C" fn box_integer(value: i64) -> u64 {
    let object = allocate(16);
    write(object as usize + 8, value);
    object
}

pub extern "C" fn box_float(value: f64) -> u64 {
    let object = allocate(16) as usize;
    write(object + CLASS_KEY_OFFSET as usize, FLOAT_KEY.into());
    write(object + BOXED_FLOAT_OFFSET as usize, value.to_bits() as i64);
    object as u64
}

extern "C" fn remember(object: u64) {
    mock().record(Event::Remember(object as i64));
    trash_registers();
}

extern "C" fn poll() -> bool {
    mock().frame(mock().context.top.get());
    let left = mock().polls_left.get();
    mock().polls_left.set(left.wrapping_sub(1));
    trash_registers();
    left == 0
}

extern "C" fn exit(registers: &SavedRegisters) -> usize {
    let base = mock().context.top.get();
    let (compiled, site) = mock().frame(base);
    mock().record(Event::Exit(site.state, values(site, base, Some(registers))));
    trash_registers();
    compiled.frame_size as usize
}

extern "C" fn diverted(base: usize, result: u64) -> usize {
    let (compiled, site) = mock().site_at(DIVERTED_FROM.get());
    mock().record(Event::Diverted(values(site, base, None), result as i64));
    trash_registers();
    compiled.frame_size as usize
}

extern "C" fn resume() -> u64 {
    mock().caller.set(mock().context.top.get());
    let return_address = read(mock().caller.get() - 8) as usize;
    if return_address != mock().stubs.enter_return {
        mock().site_at(return_address);
    }
    trash_registers();
    RESUMED as u64
}

extern "C" fn interpret(cell: usize, arguments: &[u64; REGISTER_ARGUMENTS]) -> u64 {
    mock().frame(mock().context.top.get());
    mock().record(Event::Interpret(cell, arguments.iter().map(|&word| word as i64).collect()));
    trash_registers();
    arguments[0]
}
