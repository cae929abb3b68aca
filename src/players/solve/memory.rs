//! Zeroed words for a table that is read all over. On Linux they ask for huge pages, which makes each read quicker.

use std::sync::atomic::AtomicU64;

#[cfg(target_os = "linux")]
pub struct Memory(memmap2::MmapMut);

#[cfg(target_os = "linux")]
impl Memory {
    pub fn new(words: usize) -> Option<Self> {
        let pages = memmap2::MmapMut::map_anon(words.checked_mul(size_of::<u64>())?).ok()?;
        // Small pages serve where this is refused.
        _ = pages.advise(memmap2::Advice::HugePage);
        Some(Self(pages))
    }

    pub fn words(&mut self) -> &[AtomicU64] {
        <[AtomicU64] as zerocopy::FromBytes>::mut_from_bytes(&mut self.0).map_or(&[], |words| words)
    }
}

#[cfg(not(target_os = "linux"))]
pub struct Memory(Vec<AtomicU64>);

#[cfg(not(target_os = "linux"))]
impl Memory {
    pub fn new(words: usize) -> Option<Self> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(words).ok()?;
        memory.resize_with(words, AtomicU64::default);
        Some(Self(memory))
    }

    pub fn words(&mut self) -> &[AtomicU64] {
        &self.0
    }
}
