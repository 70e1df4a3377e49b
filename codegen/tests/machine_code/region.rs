//! The memory that holds code.

use crate::builder::function;
use crate::mock::mock;
use truby_codegen::CodeRegion;
use truby_ir::*;

#[test]
fn a_full_region_reuses_and_joins_freed_space() {
    let chain = |length| function(|b, [x]| (0..length).fold(x, |x, _| b.op_with(Op::Xor, x, 1000)));
    let [small, large] = [10, 25].map(|length| mock().compile(&chain(length)));
    let mut region = CodeRegion::new(1).unwrap();
    let addresses: Vec<usize> = std::iter::from_fn(|| region.install(&small)).collect();
    assert!(addresses.iter().all(|&address| region.contains(address)) && !region.contains(addresses[0] - 1));
    let full = region.used();

    for index in [1, 3] {
        region.free(addresses[index], small.code.len());
    }
    assert_eq!(region.used(), full / addresses.len() * (addresses.len() - 2));
    assert_eq!(region.install(&large), None);
    region.free(addresses[2], small.code.len());
    assert_eq!(region.install(&large), Some(addresses[1]));
    assert_eq!(mock().run(addresses[1], &[1]).0, 1001);
    assert_eq!(mock().run(addresses[4], &[1]).0, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_is_writable_and_executable() {
    mock().install(&function(|_, [x]| x));
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
}

#[test]
fn a_call_reaches_a_function_far_from_the_region() {
    let address = libc::labs as *const () as usize;
    let op = Op::CallLeaf { address, result: Type::Word, effect: Effect::Pure };
    assert_eq!(mock().run(mock().install(&function(|b, [x]| b.op(op, &[x]))), &[-3]).0, 3);
}
