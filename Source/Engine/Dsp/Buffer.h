#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace sincere
{
template <typename Value>
struct CacheLineAllocator
{
    using value_type = Value;
    static constexpr std::align_val_t alignment { 64 };

    CacheLineAllocator() = default;
    template <typename Other>
    CacheLineAllocator (const CacheLineAllocator<Other>&) noexcept
    {
    }

    Value* allocate (std::size_t count)
    {
        return static_cast<Value*> (::operator new (count * sizeof (Value), alignment));
    }
    void deallocate (Value* memory, std::size_t) noexcept { ::operator delete (memory, alignment); }
    bool operator== (const CacheLineAllocator&) const = default;
};

/// A vector aligned for FFTW and for the widest vector instructions.
template <typename Value>
using Buffer = std::vector<Value, CacheLineAllocator<Value>>;
} // namespace sincere
