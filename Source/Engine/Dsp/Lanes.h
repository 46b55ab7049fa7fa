#pragma once

/// Put before a loop over `count` sums, a constant, to keep them in vector registers. Under `omp simd` Clang unrolls
/// such a loop first, and then fails to gather the pieces into vectors.
#ifdef __clang__
#define SINCERE_PRAGMA(text) _Pragma (#text)
#define SINCERE_LANES(count)                                                                                           \
    SINCERE_PRAGMA (clang loop unroll (disable) vectorize (assume_safety) vectorize_width (count))
#else
#define SINCERE_LANES(count) _Pragma ("omp simd")
#endif
