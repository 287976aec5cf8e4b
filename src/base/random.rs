//! Counter-based randomness: a value depends only on its key, never on what was drawn before.

pub const MIX_FACTORS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
/// Spreads consecutive counters over all 32 bits before they are mixed.
pub const COUNTER_STEP: u32 = 0x9e37_79b9;

/// A bijection in which every input bit affects every output bit.
#[inline]
pub const fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(MIX_FACTORS[0]);
    bits = (bits ^ (bits >> 15)).wrapping_mul(MIX_FACTORS[1]);
    bits ^ (bits >> 16)
}

/// A new key for item number `counter` under `key`.
#[inline]
pub const fn derive(key: u32, counter: u32) -> u32 {
    mix(key.wrapping_add(counter.wrapping_add(1).wrapping_mul(COUNTER_STEP)))
}

/// Uniform in `0..1`.
#[inline]
pub fn unit(key: u32) -> f32 {
    (key >> 8) as f32 / (1 << 24) as f32
}

/// The seed of a layer that states none. Saved presets rely on it, so it never changes.
pub fn hash_name(name: &str) -> u32 {
    name.bytes().fold(0, |key, byte| derive(key, byte.into()))
}
