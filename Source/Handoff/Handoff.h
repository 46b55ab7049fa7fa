#pragma once

#include <array>
#include <atomic>
#include <memory>

namespace sincere
{
/// Passes whole objects from a control thread to the audio thread, which never locks, waits or frees.
/// It is a triple buffer: each side owns one slot and exchanges it for the one between them.
template <typename Object>
class Handoff
{
public:
    /// Control thread. An earlier offer that was never taken is dropped.
    void offer (std::unique_ptr<Object> object)
    {
        slots[back] = std::move (object);
        back = middle.exchange (back | fresh, std::memory_order_acq_rel) & ~fresh;
        slots[back].reset();
    }

    /// Control thread: frees the object that the audio thread has given up, if there is one.
    void collect()
    {
        // The audio thread touches the middle slot only while it is fresh.
        if (const auto index = middle.load (std::memory_order_acquire); (index & fresh) == 0)
            slots[index].reset();
    }

    /// Audio thread.
    bool hasOffer() const noexcept { return (middle.load (std::memory_order_relaxed) & fresh) != 0; }

    /// Audio thread: makes the latest offer current. After it returns true, the previous object must not be used.
    bool take() noexcept
    {
        if (! hasOffer())
            return false;
        front = middle.exchange (front, std::memory_order_acq_rel) & ~fresh;
        return true;
    }

    /// Audio thread. Null until something has been taken.
    Object* current() const noexcept { return slots[front].get(); }

private:
    static constexpr unsigned fresh = 4;

    std::array<std::unique_ptr<Object>, 3> slots;
    unsigned back = 0, front = 1;
    std::atomic<unsigned> middle { 2 };
};
} // namespace sincere
