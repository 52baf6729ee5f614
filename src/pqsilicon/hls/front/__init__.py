"""From C to the IR: clang, LLVM's optimiser, and a reader of its text."""
