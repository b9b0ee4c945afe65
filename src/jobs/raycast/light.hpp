// Emission and absorption along a stretch on which the field is linear.
//
// The transfer function's table holds its running integral too. So the means over a stretch cost one look-up,
// however much of the function the field crosses there, and no narrow peak falls between two samples.
#pragma once

#include "yoke/core/exponential.hpp"

namespace yoke::detail::rays {

/// The colours are times the extinction.
struct alignas(16) Tint {
  float red, green, blue, extinction;
};

/// The function at a whole value, which it keeps for a half on either side, and its integral up to there.
struct Tone {
  Tint own, integral;
};

/// The field is scaled so that the function runs from 0 to this.
inline constexpr int last_tone = 1024;

/// An idle lane's value may be a NaN.
YOKE_HD int tone_of(float value) {
  return static_cast<int>(yoke::min(where(value > 0, value + 0.5F, 0.0F), float{last_tone}));
}

/// A value, and the function's integral up to it.
struct Mark {
  float value, red, green, blue, extinction;
};

YOKE_HD Mark mark_at(float value, const Tint& own, const Tint& integral) {
  const float beyond = value - static_cast<float>(tone_of(value));
  return {value, yoke::fma(beyond, own.red, integral.red), yoke::fma(beyond, own.green, integral.green),
          yoke::fma(beyond, own.blue, integral.blue), yoke::fma(beyond, own.extinction, integral.extinction)};
}

YOKE_HD Mark mark_at(float value, const Tone* tones) {
  const Tone& tone = tones[tone_of(value)];
  return mark_at(value, tone.own, tone.integral);
}

/// Where the marks are so near that their difference would be mostly rounding, it is `own`, which is at `to`.
YOKE_HD Tint mean_between(const Mark& from, const Mark& to, const Tint& own) {
  const float span = to.value - from.value;
  const bool is_near = fabsf(span) < yoke::max(0.5F, 0x1p-11F * fabsf(to.value));
  const float scale = 1 / where(is_near, 1.0F, span);
  return {where(is_near, own.red, (to.red - from.red) * scale),
          where(is_near, own.green, (to.green - from.green) * scale),
          where(is_near, own.blue, (to.blue - from.blue) * scale),
          where(is_near, own.extinction, (to.extinction - from.extinction) * scale)};
}

/// What has reached the eye so far, and how much of what lies behind still would.
struct Light {
  float red = 0, green = 0, blue = 0, transmittance = 1;

  YOKE_HD bool is_spent() const { return transmittance < 0x1p-10F; }

  /// `seen` is a stretch's length, times the part of its light that gets out of it.
  YOKE_HD void add(const Tint& mean, float seen) {
    const float weight = transmittance * seen;
    *this = {yoke::fma(weight, mean.red, red), yoke::fma(weight, mean.green, green),
             yoke::fma(weight, mean.blue, blue), yoke::fma(-weight, mean.extinction, transmittance)};
  }
};

/// Up to this optical depth, the order of the colours inside a stretch hardly shows.
inline constexpr float thin_depth = 0.125F;

/// (1 - exp(-depth)) / depth, for a thin stretch.
YOKE_HD float escaping_thin(float depth) {
  const float rest = yoke::fma(depth, -1.0F / 24, 1.0F / 6);
  return yoke::fma(yoke::fma(rest, depth, -0.5F), depth, 1.0F);
}

/// A stretch that is not thin. Its depth is 0 if there is none.
struct Thick {
  float from, length, depth;
};

/// It is cut into parts that are each thin, or of one tone, or a single one of its `units`.
YOKE_HD void add_thick(Light& light, const Thick& stretch, float to, const Tone* tones) {
  constexpr float units = 1024;
  const float rise = (to - stretch.from) / units;
  Mark mark = mark_at(stretch.from, tones);
  float done = 0, part = units;
  while (done < units && !light.is_spent()) {
    const Mark next = mark_at(yoke::fma(done + part, rise, stretch.from), tones);
    const Tint mean = mean_between(mark, next, tones[tone_of(next.value)].own);
    const float length = stretch.length * (part / units), depth = mean.extinction * length;
    if (depth > thin_depth && part > 1 && fabsf(part * rise) > 1) {
      part = yoke::max(floorf(part * (0.8F * thin_depth) / depth), 1.0F);
      continue;
    }
    light.add(mean, length * (depth <= thin_depth ? escaping_thin(depth) : (1 - yoke::exp(-depth)) / depth));
    mark = next;
    done += part;
    part = yoke::min(depth < thin_depth / 2 || fabsf(part * rise) < 0.5F ? 2 * part : part, units - done);
  }
}

}  // namespace yoke::detail::rays
