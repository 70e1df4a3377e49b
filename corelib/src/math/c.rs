//! The functions of the C library that Rust's `f64` lacks or computes in its own way.

// SAFETY: these take and give only numbers, for any of which they are defined.
unsafe extern "C" {
    pub safe fn acosh(x: f64) -> f64;
    pub safe fn asinh(x: f64) -> f64;
    pub safe fn atanh(x: f64) -> f64;
    pub safe fn erf(x: f64) -> f64;
    pub safe fn erfc(x: f64) -> f64;
    pub safe fn tgamma(x: f64) -> f64;
    pub safe fn lgamma_r(x: f64, sign: &mut i32) -> f64;
}
