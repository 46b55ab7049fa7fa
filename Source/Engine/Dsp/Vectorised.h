#pragma once

#include <cstddef>

/// Put before a function's definition to compile it once per instruction set and pick one when the program loads.
/// Calls to it are not inlined, so give it a whole loop. ARM64 always has NEON and needs no choice.
#if defined(__x86_64__) && defined(__GLIBC__) && ! defined(__clang__) && ! defined(SINCERE_SANITIZED)
#define SINCERE_VECTORISED __attribute__ ((target_clones ("avx512f", "fma", "default")))
#else
#define SINCERE_VECTORISED
#endif
