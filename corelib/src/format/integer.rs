//! `%d`, `%o`, `%x` and `%b`.

use super::field::{Field, insert};
use crate::integer::digits::write_magnitude;
use crate::numeric::{big, is_negative};
use truby_runtime::{Integer, Result};

const DIGITS: &[u8] = b"0123456789abcdef";

/// Writes a negative number in two's complement, starting with one of the digits that repeat without end.
fn write_complement(out: &mut Vec<u8>, number: Integer, radix: u8) {
    let inverse = (!&*big(&number)).in_radix(radix).to_string();
    let digits = inverse.trim_start_matches('0').chars().filter_map(|digit| digit.to_digit(radix.into()));
    out.extend([0].into_iter().chain(digits).map(|digit| DIGITS[usize::from(radix) - 1 - digit as usize]));
}

pub fn write(out: &mut Vec<u8>, field: Field, conversion: u8, number: Integer) -> Result<()> {
    let (radix, prefix): (u8, &[u8]) = match conversion.to_ascii_lowercase() {
        b'x' => (16, b"0x"),
        b'b' => (2, b"0b"),
        b'o' => (8, b""),
        _ => (10, b""),
    };
    let (start, is_zero) = (out.len(), matches!(number, Integer::Small(0)));
    let is_complement = radix != 10 && is_negative(number) && !field.flags.plus && !field.flags.space;
    field.write_sign(out, is_negative(number) && !is_complement);
    if field.flags.alternate && !is_zero {
        out.extend_from_slice(prefix);
    }
    let body = out.len();
    let (digits, filler) = if is_complement { (body + 2, DIGITS[usize::from(radix) - 1]) } else { (body, b'0') };
    if is_complement {
        out.extend_from_slice(b"..");
        write_complement(out, number, radix);
    } else if !is_zero || field.precision != Some(0) {
        write_magnitude(out, number, radix);
    }
    insert(out, digits, filler, field.precision.unwrap_or(0).saturating_sub(out.len() - body))?;
    if radix == 8 && field.flags.alternate && !is_complement && out.get(body) != Some(&b'0') {
        out.insert(body, b'0');
    }
    field.justify(out, start, field.precision.is_none().then_some((digits, filler)))?;
    if conversion.is_ascii_uppercase() {
        out[start..].make_ascii_uppercase();
    }
    Ok(())
}
