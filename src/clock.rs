//! The clock by which a search keeps to its time. In a browser, the standard library has none.

#[cfg(all(feature = "wasm", target_family = "wasm"))]
pub use browser::Instant;
#[cfg(not(all(feature = "wasm", target_family = "wasm")))]
pub use std::time::Instant;

// The `web-time` crate would do this, but it needs wasm-bindgen's own tool to be installed for every build.
#[cfg(all(feature = "wasm", target_family = "wasm"))]
mod browser {
    use std::time::Duration;

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Milliseconds since the worker began.
        safe fn now() -> f64;
    }

    /// As much of [`std::time::Instant`] as Sower uses.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(Duration::from_micros((now() * 1000.0) as u64))
        }

        pub fn checked_add(self, time: Duration) -> Option<Self> {
            self.0.checked_add(time).map(Self)
        }

        pub fn elapsed(self) -> Duration {
            Self::now().0.saturating_sub(self.0)
        }
    }
}
