//! Memory for tables that are read at random.

#![allow(unsafe_code)]

/// A vector of default values, on huge pages where the system offers them: with small ones, a
/// search spends much of its time translating addresses.
pub(crate) fn large_table<T: Default>(length: usize) -> Vec<T> {
    let mut table: Vec<T> = Vec::with_capacity(length);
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
