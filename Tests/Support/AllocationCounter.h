#pragma once

namespace sincere::test
{
/// Counts this thread's heap allocations since its construction. With glibc or a sanitizer that includes
/// malloc, and so FFTW and Eigen; elsewhere it sees operator new.
class AllocationCounter
{
public:
    AllocationCounter();
    long count() const noexcept;

private:
    long countAtStart;
};
} // namespace sincere::test
