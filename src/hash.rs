//! The hash of texts that users keep. Saved games and browsers store it, so it must never change.

/// 64-bit FNV-1a, in hexadecimal.
pub fn stable(bytes: impl Iterator<Item = u8>) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    format!("{:016x}", bytes.fold(0xCBF2_9CE4_8422_2325, step))
}
