#pragma once

#include <cstdint>
#include <optional>

namespace sincere
{
/// What a host says about one block.
struct Transport
{
    /// Empty when the host says nothing. An LV2 host speaks only when its transport starts, stops or jumps.
    std::optional<std::int64_t> position;
    bool isPlaying = false;

    /// The position is that of the delayed output, so the input's is one latency later.
    bool followsOutput = false;
};

/// Gives every block a position: the host's while that moves, and otherwise the one after the last block.
class TimelineClock
{
public:
    enum class State
    {
        /// The host gives no position, or always the same one, so the clock counts from the start of the audio.
        untimed,
        stopped,
        rolling
    };

    struct Reading
    {
        /// Of the block's first input sample.
        std::int64_t position;
        State state;
    };

    /// Starts from zero, unless the transport is rolling: an LV2 host need not give its position again.
    void restart() noexcept;

    Reading nextBlock (const Transport&, int samples, int latencySamples) noexcept;

private:
    State state = State::untimed;
    std::int64_t nextPosition = 0;

    /// The last report that held a position, and whether that came with the last block.
    Transport lastReport;
    bool reportIsFresh = false;
    bool hostHasMoved = false;
};
} // namespace sincere
