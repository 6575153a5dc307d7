//! Memory that suits vector loads and random access.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const CACHE_LINE: usize = 64;

/// A value that begins on a cache line. A vector load that straddles two lines costs double.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

impl<T> Deref for Aligned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A slice of numbers, or of rows of them, that begins on a cache line. A large one is on huge pages.
#[derive(Clone)]
pub struct AlignedVec<T> {
    /// At least `length` times the size of `T`.
    lines: Vec<Aligned<[u64; CACHE_LINE / 8]>>,
    length: usize,
    rows: PhantomData<T>,
}

impl<T: Pod> AlignedVec<T> {
    pub fn zeroed(length: usize) -> Self {
        const { assert!(align_of::<T>() <= CACHE_LINE) };
        let bytes = length.strict_mul(size_of::<T>());
        AlignedVec { lines: large_table(bytes.div_ceil(CACHE_LINE)), length, rows: PhantomData }
    }

    /// Row `n` is `row(n)`. They are made in order.
    #[inline(always)]
    pub fn from_fn(length: usize, mut row: impl FnMut(usize) -> T) -> Self {
        let mut rows = AlignedVec::zeroed(length);
        for (index, slot) in rows.iter_mut().enumerate() {
            *slot = row(index);
        }
        rows
    }
}

impl<T: Pod> Deref for AlignedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` made the lines long enough and aligned for `T`, and any bits are a `T`.
        unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.length) }
    }
}

impl<T: Pod> DerefMut for AlignedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; and `T` has no padding, so the lines stay initialised.
        unsafe { std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.length) }
    }
}

/// A vector of default values, on huge pages where the system offers them. With small pages, a
/// search that reads a table at random spends much of its time on TLB misses.
pub fn large_table<T: Default>(length: usize) -> Vec<T> {
    let mut table: Vec<T> = Vec::with_capacity(length);
    // The advice must come before the first write, which is when pages are assigned.
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = table.as_mut_ptr().cast::<u8>();
        let lead = start.align_offset(HUGE_PAGE);
        let bytes = (length * size_of::<T>()).saturating_sub(lead) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies inside the vector's allocation, and this advice changes no content.
            unsafe { libc::madvise(start.add(lead).cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    table.resize_with(length, T::default);
    table
}

/// Starts to bring the first cache line of `value` into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every such processor has the instruction, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) std::ptr::from_ref(value), options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
