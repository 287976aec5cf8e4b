//! Moves values between lanes: records to vectors and back, and the kept lanes to the front.

use fearless_simd::prelude::*;

use super::{Floats, HAS_VECTORS, load, splat, store};

/// Reads one record of `N` floats for each lane, as a vector for each field. `N` is a power of two.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn load_rows<S: Simd, const N: usize>(simd: S, records: &[f32]) -> [Floats<S>; N] {
    let (records, mut fields) = (&records[..N * Floats::<S>::LEN], [splat(simd, 0.0); N]);
    unrolled!(index in N => fields[index] = load(simd, records, index * Floats::<S>::LEN));
    transpose::<S, N>(fields, N)
}

/// Writes a vector for each field as one record after another. `N` is even.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn store_rows<S: Simd, const N: usize>(fields: [Floats<S>; N], records: &mut [f32]) {
    let (records, parts) = (&mut records[..N * Floats::<S>::LEN], transpose::<S, N>(fields, Floats::<S>::LEN));
    unrolled!(index in N => store::<S>(parts[index], records, index * Floats::<S>::LEN));
}

/// Takes the lanes of all the vectors as rows of `width`, a power of two from 4 to 16, and gives them column by column.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(vectors: [Floats<S>; N], width: usize) -> [Floats<S>; N] {
    let vectors = unshuffle::<S, N>(unshuffle::<S, N>(vectors));
    let vectors = if width > 4 { unshuffle::<S, N>(vectors) } else { vectors };
    if width > 8 { unshuffle::<S, N>(vectors) } else { vectors }
}

/// Moves the even lanes of all the vectors before the odd ones.
#[inline(always)]
fn unshuffle<S: Simd, const N: usize>(before: [Floats<S>; N]) -> [Floats<S>; N] {
    let mut after = before;
    unrolled!(pair in N / 2 => (after[pair], after[N / 2 + pair]) = before[2 * pair].deinterleave(before[2 * pair + 1]));
    after
}

/// Moves the kept lanes of vectors to the front.
#[derive(Clone, Copy)]
pub struct Sieve<S: Simd> {
    keep: S::mask32s,
    bits: usize,
}

impl<S: Simd> Sieve<S> {
    #[inline(always)]
    pub fn new(keep: S::mask32s) -> Self {
        Self { keep, bits: keep.to_bitmask() as usize }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.bits.count_ones() as usize
    }

    #[inline(always)]
    pub fn sift(self, values: Floats<S>) -> Floats<S> {
        // The library sifts four lanes byte by byte, which is many times slower than one look in a table.
        if Floats::<S>::LEN > 4 || !HAS_VECTORS {
            return values.compress(self.keep);
        }
        let order = <Floats<S> as Bytes>::Bytes::from_slice(values.token(), &SIFTED_BYTES[self.bits & 15]);
        values.swizzle_dyn_within_blocks(order)
    }
}

/// For each choice of four lanes, the bytes of those that are kept.
const SIFTED_BYTES: [[u8; 16]; 16] = {
    let (mut table, mut choice) = ([[0; 16]; 16], 0);
    while choice < 16 {
        let (mut byte, mut kept) = (0, 0);
        while byte < 16 {
            table[choice][kept] = byte as u8;
            (kept, byte) = (kept + (choice >> (byte / 4) & 1), byte + 1);
        }
        choice += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[inline(always)]
    fn rearrange<S: Simd>(simd: S) {
        let lanes = Floats::<S>::LEN;
        let numbers: Vec<f32> = (0..10 * lanes).map(|number| number as f32).collect();
        let fields = load_rows::<S, 8>(simd, &numbers);
        assert!((0..8 * lanes).all(|number| fields[number % 8][number / 8] == number as f32));

        let mut records = vec![0.0; 10 * lanes];
        let fields = std::array::from_fn(|field| Floats::<S>::from_fn(simd, |lane| (lane * 10 + field) as f32));
        store_rows::<S, 10>(fields, &mut records);
        assert_eq!(records, numbers);

        for bits in 0..1 << lanes {
            let sieve = Sieve::<S>::new(S::mask32s::from_bitmask(simd, bits));
            let kept = (0..lanes).filter(|lane| bits >> lane & 1 == 1).map(|lane| lane as f32);
            assert!(sieve.sift(load(simd, &numbers, 0)).as_slice()[..sieve.count()].iter().copied().eq(kept));
        }
    }

    #[test]
    fn lanes_are_rearranged_alike_at_every_width() {
        for level in [Level::new(), Level::baseline()] {
            dispatch!(level, simd => rearrange(simd));
        }
    }
}
