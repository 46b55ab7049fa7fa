#pragma once

namespace sincere
{
/// Tells JACK how long audio takes from the app's inputs to its outputs, so that other clients can allow for it.
/// Without JACK it does nothing. Message thread.
void reportLatencyToJack (int samples);
} // namespace sincere
