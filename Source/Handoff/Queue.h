#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace sincere
{
/// A queue of fixed capacity from one thread to one other. Neither side locks, waits or allocates.
template <typename Item>
class Queue
{
public:
    explicit Queue (std::size_t itemCapacity) : capacity (itemCapacity), items (std::make_unique<Item[]> (capacity)) {}

    /// Writer: the slot that commit() will hand over, or null while the queue is full.
    Item* nextSlot() noexcept
    {
        const auto index = written.load (std::memory_order_relaxed);
        return index - taken.load (std::memory_order_acquire) < capacity ? &items[index % capacity] : nullptr;
    }

    void commit() noexcept { written.fetch_add (1, std::memory_order_release); }

    /// Writer. Drops the item if the queue is full.
    void push (const Item& item) noexcept
    {
        if (auto* slot = nextSlot())
        {
            *slot = item;
            commit();
        }
    }

    /// Reader: the oldest item, which stays valid until pop(), or null while the queue is empty.
    const Item* front() const noexcept
    {
        const auto index = taken.load (std::memory_order_relaxed);
        return index != written.load (std::memory_order_acquire) ? &items[index % capacity] : nullptr;
    }

    /// Reader: at least this many items are waiting.
    std::size_t size() const noexcept
    {
        return written.load (std::memory_order_acquire) - taken.load (std::memory_order_relaxed);
    }

    void pop() noexcept { taken.fetch_add (1, std::memory_order_release); }

    /// Reader: calls `visit` with each waiting item, oldest first.
    template <typename Visit>
    void drain (Visit&& visit)
    {
        for (auto waiting = size(); waiting > 0; --waiting)
        {
            visit (*front());
            pop();
        }
    }

private:
    std::size_t capacity;
    std::unique_ptr<Item[]> items;
    std::atomic<std::size_t> written { 0 }, taken { 0 };
};
} // namespace sincere
