//! What `Range#bsearch` needs to bisect Floats: their positions in the order of all Floats.

use truby_runtime::{Value, primitive};

#[primitive("Primitive.float_rank")]
fn float_rank(float: f64) -> Value {
    let magnitude = float.abs().to_bits() as i64;
    (if float < 0.0 { -magnitude } else { magnitude }).into()
}

#[primitive("Primitive.float_of_rank")]
fn float_of_rank(rank: i64) -> f64 {
    f64::from_bits(rank.unsigned_abs()).copysign(rank as f64)
}
