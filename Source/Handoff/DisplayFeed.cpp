#include "Handoff/DisplayFeed.h"

namespace sincere
{
void DisplayFeed::setOpen (bool shouldBeOpen)
{
    if (shouldBeOpen && queues() == nullptr)
    {
        if (storage == nullptr)
            storage = std::make_unique<Queues>();

        const auto discard = [] (const auto&) {};
        storage->audio.drain (discard);
        storage->repairs.drain (discard);
        storage->models.drain (discard);
    }
    open.store (shouldBeOpen ? storage.get() : nullptr, std::memory_order_release);
}
} // namespace sincere
