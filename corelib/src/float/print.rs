//! A Float as the fewest digits that read back as the same number.

use truby_runtime::{Encoding, Str, primitive};

#[primitive("Float#to_s", "Float#inspect")]
pub fn to_s(this: f64) -> Str {
    let ascii = |text: &str| Str::new(text.as_bytes(), Encoding::US_ASCII);
    if this == 0.0 || (1e-4..1e15).contains(&this.abs()) || this.abs() > 1.0 && this.fract().abs() > 0.0 {
        return ascii(ryu::Buffer::new().format_finite(this));
    }
    match format!("{this:e}").split_once('e') {
        Some((digits, exponent)) => {
            let point = if digits.contains('.') { "" } else { ".0" };
            let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |magnitude| ('-', magnitude));
            ascii(&format!("{digits}{point}e{sign}{exponent:0>2}"))
        }
        None if this.is_nan() => ascii("NaN"),
        None => ascii(if this < 0.0 { "-Infinity" } else { "Infinity" }),
    }
}
