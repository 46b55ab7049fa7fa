#pragma once

// ARM64 always has NEON and needs no choice. Sanitized builds leave it out, and so test the oldest processors' code.
#if defined(__x86_64__) && ! defined(SINCERE_SANITIZED)
#define SINCERE_CHOOSES_VECTORS 1
#else
#define SINCERE_CHOOSES_VECTORS 0
#endif

namespace sincere
{
#if SINCERE_CHOOSES_VECTORS
enum class VectorSet
{
    sse2,
    avx2,
    avx512
};

inline const VectorSet widestVectorSet = []
{
    __builtin_cpu_init();
    if (! (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma")))
        return VectorSet::sse2;

    const auto hasAvx512 = __builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512bw")
                           && __builtin_cpu_supports ("avx512dq");
    return hasAvx512 ? VectorSet::avx512 : VectorSet::avx2;
}();
#endif

template <typename Kernel, typename Signature = decltype (&Kernel::operator())>
class Vectorised;

/// A noexcept lambda, compiled once for each set of vector instructions and run with the widest that the processor
/// has. Calls to it are not inlined, so give it a whole loop, and let what that loop calls be inline.
///
///     constexpr Vectorised scale = [] (float gain, std::span<float> samples) noexcept { ... };
template <typename Kernel, typename Result, typename... Parameters>
class Vectorised<Kernel, Result (Kernel::*) (Parameters...) const noexcept>
{
public:
    constexpr Vectorised (Kernel lambda) noexcept : kernel (lambda) {}

    Result operator() (Parameters... arguments) const noexcept
    {
#if SINCERE_CHOOSES_VECTORS
        if (widestVectorSet == VectorSet::avx512)
            return withAvx512 (kernel, arguments...);
        if (widestVectorSet == VectorSet::avx2)
            return withAvx2 (kernel, arguments...);
        return withSse2 (kernel, arguments...);
#else
        return kernel (arguments...);
#endif
    }

private:
#if SINCERE_CHOOSES_VECTORS
    // Each takes a copy, so that the compiler knows that the loop's stores leave the captures alone.
    [[gnu::flatten, gnu::noinline, gnu::target ("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq")]] static Result
    withAvx512 (Kernel copy, Parameters... arguments) noexcept
    {
        return copy (arguments...);
    }

    [[gnu::flatten, gnu::noinline, gnu::target ("avx2,fma")]] static Result withAvx2 (Kernel copy,
                                                                                      Parameters... arguments) noexcept
    {
        return copy (arguments...);
    }

    [[gnu::flatten, gnu::noinline]] static Result withSse2 (Kernel copy, Parameters... arguments) noexcept
    {
        return copy (arguments...);
    }
#endif

    Kernel kernel;
};

template <typename Kernel>
Vectorised (Kernel) -> Vectorised<Kernel>;

/// The same for the body of a member or of a function that a header declares. Capture numbers and spans by value.
template <typename Kernel>
auto runVectorised (Kernel kernel) noexcept
{
    return Vectorised<Kernel> (kernel)();
}
} // namespace sincere
