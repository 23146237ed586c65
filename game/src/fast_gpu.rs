//! Asks for a laptop's discrete GPU, which is the one that a headset is on. NVIDIA's and AMD's
//! drivers look for these two numbers among the exports of the executable itself.
#![allow(unsafe_code)]

// Rust exports nothing from an executable, so the linker is told directly.
std::arch::global_asm!(
    ".data",
    ".balign 4",
    ".globl NvOptimusEnablement, AmdPowerXpressRequestHighPerformance",
    "NvOptimusEnablement: .long 1",
    "AmdPowerXpressRequestHighPerformance: .long 1",
    ".section .drectve",
    ".ascii \" -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data\"",
    ".text",
);
