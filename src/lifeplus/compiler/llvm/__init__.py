"""Printers from circuits to LLVM vector code. They use no intrinsics of any one processor."""
