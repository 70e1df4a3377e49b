//! Machine code as text.

use std::fmt::Write;
use yaxpeax_arch::LengthedInstruction;
use yaxpeax_x86::long_mode::{InstDecoder, Opcode, Operand};

/// Lists `code`, which starts at `address`, one instruction a line. Jumps and calls show their absolute targets.
pub fn disassemble(code: &[u8], address: usize) -> String {
    let decoder = InstDecoder::default();
    let mut text = String::new();
    let mut offset = 0;
    while offset < code.len() {
        let start = address + offset;
        let line = match decoder.decode_slice(&code[offset..]) {
            Ok(instruction) => {
                offset += instruction.len().to_const() as usize;
                let opcode = instruction.opcode();
                let transfers = opcode.is_jcc() || matches!(opcode, Opcode::JMP | Opcode::CALL);
                let target =
                    |distance: isize| format!("{opcode} {:#x}", (address + offset).wrapping_add_signed(distance));
                match transfers.then(|| instruction.operand(0)) {
                    Some(Operand::ImmediateI8 { imm }) => target(imm.into()),
                    Some(Operand::ImmediateI32 { imm }) => target(imm as isize),
                    _ => instruction.to_string(),
                }
            }
            Err(_) => {
                offset += 1;
                format!("db {:#04x}", code[offset - 1])
            }
        };
        writeln!(text, "{start:#x}  {line}").expect("a string takes any text");
    }
    text
}
