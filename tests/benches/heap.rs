//! Counts what the process allocates.

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

pub fn allocations() -> usize {
    HEAP.stats().allocations + HEAP.stats().reallocations
}

pub fn bytes_held() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}
