// An image of 8-bit colours, sampled between its texels.
#include <cstdint>

#include "case.hpp"

namespace clbench {
namespace {

#include "bilinear.cl.inc"

constexpr int kSide = 2000, kWidth = 1920, kHeight = 1080;
constexpr float kCosine = 0.9f, kSine = 0.35f;

void describe(Workload& work, Random& random) {
  const auto noise = random.reals(4 * kSide * kSide, 0.0f, 255.9f);
  const std::vector<std::uint8_t> photo(noise.begin(), noise.end());
  const auto texel = [&](double x, double y, int channel) {
    const auto inside = [](double index) { return std::clamp(int(index), 0, kSide - 1); };
    return photo[4 * (inside(y) * kSide + inside(x)) + channel] / 255.0;
  };
  std::vector<float> out;
  for (int y = -kHeight / 2; y < kHeight / 2; ++y) {
    for (int x = -kWidth / 2; x < kWidth / 2; ++x) {
      const double u = kCosine * x - kSine * y + kSide / 2 - 0.5;
      const double v = kSine * x + kCosine * y + kSide / 2 - 0.5;
      const double left = std::floor(u), top = std::floor(v);
      for (int channel = 0; channel < 4; ++channel) {
        const auto row = [&](double at) {
          return std::lerp(texel(left, at, channel), texel(left + 1, at, channel), u - left);
        };
        out.push_back(std::lerp(row(top), row(top + 1), v - top));
      }
    }
  }
  // A GPU's weights have only 8 bits.
  work.launch("bilinear", {{kWidth, kHeight}, {16, 16}}, kWidth, kHeight, kCosine, kSine,
              work.picture(photo, kSide), work.output(std::move(out), {.absolute = 8e-3}));
  work.count_operations(50.0 * kWidth * kHeight);
}

const KernelCase registration("bilinear", kSource, describe, "image");

}  // namespace
}  // namespace clbench
