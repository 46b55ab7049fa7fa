#include "Support/AllocationCounter.h"

#include <cerrno>
#include <cstdlib>
#include <new>

namespace
{
thread_local long allocationsOnThisThread = 0;
}

#if defined(SINCERE_SANITIZED)
extern "C" __attribute__ ((visibility ("default"))) void __sanitizer_malloc_hook (const volatile void*, std::size_t)
{
    ++allocationsOnThisThread;
}
#elif defined(__GLIBC__)
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's own names are reserved.
extern "C"
{
    void* __libc_malloc (std::size_t);
    void* __libc_calloc (std::size_t, std::size_t);
    void* __libc_realloc (void*, std::size_t);
    void* __libc_memalign (std::size_t, std::size_t);

    void* malloc (std::size_t size) noexcept
    {
        ++allocationsOnThisThread;
        return __libc_malloc (size);
    }

    void* calloc (std::size_t count, std::size_t size) noexcept
    {
        ++allocationsOnThisThread;
        return __libc_calloc (count, size);
    }

    void* realloc (void* memory, std::size_t size) noexcept
    {
        ++allocationsOnThisThread;
        return __libc_realloc (memory, size);
    }

    void* memalign (std::size_t alignment, std::size_t size) noexcept
    {
        ++allocationsOnThisThread;
        return __libc_memalign (alignment, size);
    }

    void* aligned_alloc (std::size_t alignment, std::size_t size) noexcept
    {
        return memalign (alignment, size);
    }

    int posix_memalign (void** memory, std::size_t alignment, std::size_t size) noexcept
    {
        *memory = memalign (alignment, size);
        return *memory != nullptr ? 0 : ENOMEM;
    }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
#else
void* operator new (std::size_t size)
{
    ++allocationsOnThisThread;
    if (auto* memory = std::malloc (size > 0 ? size : 1))
        return memory;
    throw std::bad_alloc();
}

void operator delete (void* memory) noexcept
{
    std::free (memory);
}

void operator delete (void* memory, std::size_t) noexcept
{
    std::free (memory);
}
#endif

namespace sincere::test
{
AllocationCounter::AllocationCounter() : countAtStart (allocationsOnThisThread) {}

long AllocationCounter::count() const noexcept
{
    return allocationsOnThisThread - countAtStart;
}
} // namespace sincere::test
