"""Stop consonants and mouth clicks as a close microphone hears them. Lossy codecs blunt the recorded ones."""

import numpy as np

from .recordings import Audio
from .sampling import Sampler, filtered, peak_of, two_poles

SOUND_SECONDS, FRAME_SECONDS = 0.07, 0.01

# A stop is released this many frames before a syllable, whose level is at least this many times that of the closure.
FRAMES_TO_VOWEL, VOWEL_OVER_CLOSURE = 3, 4


def release(rate_hz: int, has_frication: bool, rng: Sampler) -> Audio:
    """One or a few pulses, and the turbulence that follows, through the mouth's resonances and a dry room."""
    ms = np.arange(int(SOUND_SECONDS * rate_hz)) * 1000 / rate_hz
    pulses, start_ms = np.zeros(len(ms), np.float32), 0.0
    for index in range(rng.one_of((1, 1, 1, 2, 2, 3, 4))):
        pulses[int(start_ms * rate_hz / 1000)] += rng.between(0.2, 1.3) if index else rng.one_of((-1, 1))
        start_ms += rng.log_between(0.4, 9)
    turbulence = rng.noise(len(ms)) * np.exp(-ms / rng.log_between(4, 40))
    turbulence *= np.clip((ms - rng.log_between(0.1, 3)) / rng.log_between(0.3, 10), 0, 1)
    reflections = rng.noise(len(ms)) * np.exp(-ms / rng.log_between(2, 25)) * (ms > rng.log_between(0.2, 3))

    sources = np.array([pulses, turbulence, reflections])
    sounds = rng.chance(0.3) * rng.between(0, 1) * filtered(sources, two_poles("band", 1500 / rate_hz, 0.3))
    for _ in range(rng.one_of((1, 2, 3, 4))):
        centre_hz = rng.log_between(500, 7000 if has_frication else 11000)
        formant = two_poles("band", centre_hz / rate_hz, max(1, centre_hz / rng.log_between(300, 3000)))
        sounds += rng.between(0.2, 1) * filtered(sources, formant)
    treble = two_poles("low", rng.log_between(3000, 14000) / rate_hz, rng.between(0.5, 1))
    burst, frication, room = filtered(sounds, *[treble] * rng.one_of((1, 2)))

    sound = burst / peak_of(burst) + rng.log_between(0.02, 0.3) * room / peak_of(room)
    return sound + has_frication * rng.log_between(0.08, 1) * frication / peak_of(frication)


def with_sharp_consonants(speech: Audio, rate_hz: int, rng: Sampler) -> Audio:
    """Stops lie before syllables, or anywhere quiet. Mouth clicks are fainter, and lie anywhere."""
    frame = int(FRAME_SECONDS * rate_hz)
    frames = speech.shape[1] // frame - int(SOUND_SECONDS / FRAME_SECONDS) - 2
    levels = speech[0, : frames * frame].reshape(frames, frame).std(axis=1)
    closures, vowels = levels[:-FRAMES_TO_VOWEL], levels[FRAMES_TO_VOWEL:]
    is_quiet = (closures > 0) & (closures < 0.2 * levels.max())
    before_syllable = is_quiet & (vowels > VOWEL_OVER_CLOSURE * closures)

    speech, peak = speech.copy(), peak_of(speech)
    for places, per_second, has_frication, least, most in (
        (before_syllable, 1.5, True, 0.03, 0.8),
        (is_quiet, 0.5, True, 0.02, 0.4),
        (closures > 0, 1, False, 0.005, 0.12),
    ):
        for _ in range(rng.generator.poisson(per_second * frames * FRAME_SECONDS) if places.any() else 0):
            start = int((rng.generator.choice(np.flatnonzero(places)) + rng.between(0, 1)) * frame)
            sound = release(rate_hz, has_frication, rng)
            speech[:, start : start + len(sound)] += peak * rng.log_between(least, most) * sound / peak_of(sound)
    return speech
