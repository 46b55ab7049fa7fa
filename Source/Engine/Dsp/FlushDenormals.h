#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace sincere
{
/// While it lives, this thread's arithmetic treats denormals as zero, since they can cost a hundred times more.
class FlushDenormals
{
public:
    FlushDenormals() noexcept : saved (readMode()) { writeUnlessFlushing (saved | flushBits); }
    ~FlushDenormals() { writeUnlessFlushing (saved); }

    FlushDenormals (const FlushDenormals&) = delete;
    FlushDenormals& operator= (const FlushDenormals&) = delete;

private:
    /// Most hosts flush already, and a write stalls the processor.
    void writeUnlessFlushing (std::uint64_t mode) const noexcept
    {
        if ((saved & flushBits) != flushBits)
            writeMode (mode);
    }

#if defined(__x86_64__) || defined(_M_X64)
    static constexpr std::uint64_t flushBits = 0x8040;
    static std::uint64_t readMode() noexcept
    {
        return _mm_getcsr();
    }
    static void writeMode (std::uint64_t mode) noexcept
    {
        _mm_setcsr (static_cast<unsigned> (mode));
    }
#elif defined(__aarch64__)
    static constexpr std::uint64_t flushBits = 1 << 24;
    static std::uint64_t readMode() noexcept
    {
        std::uint64_t mode;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void writeMode (std::uint64_t mode) noexcept
    {
        asm volatile("msr fpcr, %0" : : "r"(mode));
    }
#else
    static constexpr std::uint64_t flushBits = 0;
    static std::uint64_t readMode() noexcept
    {
        return 0;
    }
    static void writeMode (std::uint64_t) noexcept {}
#endif

    std::uint64_t saved;
};
} // namespace sincere
