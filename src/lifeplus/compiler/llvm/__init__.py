"""Back ends that print circuits as LLVM vector code. They use no intrinsics that are specific to one processor."""
