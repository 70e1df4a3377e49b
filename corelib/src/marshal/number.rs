//! How numbers are written in a dump.

use truby_runtime::Result;

/// Small numbers take one byte. Others have their count of bytes first, negated for a negative number.
pub fn write_long(out: &mut Vec<u8>, number: i64) {
    match number {
        0 => out.push(0),
        1..123 => out.push(number as u8 + 5),
        -123..0 => out.push((number - 5) as u8),
        _ => {
            let count = (64 - (number ^ number >> 63).leading_zeros()).div_ceil(8) as i64;
            out.push((count * number.signum()) as u8);
            out.extend(&number.to_le_bytes()[..count as usize]);
        }
    }
}

pub fn read_long(mut next: impl FnMut() -> Result<u8>) -> Result<i64> {
    Ok(match i64::from(next()? as i8) {
        first @ 5.. => first - 5,
        first @ ..-4 => first + 5,
        count => {
            let mut bytes = (count >> 63).to_le_bytes();
            for byte in &mut bytes[..count.unsigned_abs() as usize] {
                *byte = next()?;
            }
            i64::from_le_bytes(bytes)
        }
    })
}

/// The shortest digits, with an exponent wherever zeros would have to follow them.
pub fn float_text(number: f64) -> String {
    let scientific = format!("{number:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i64;
    if exponent.parse().is_ok_and(|exponent| (-4..digits).contains(&exponent)) {
        number.to_string()
    } else {
        scientific
    }
}

/// Old versions of Ruby put further bits of the mantissa after a zero byte.
pub fn parse_float(text: &[u8]) -> f64 {
    let digits = text.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(digits).parse().unwrap_or(0.0)
}
