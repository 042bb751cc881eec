#include "math/fft/shape.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace weft::math::fft {
namespace {

Axes join(const Shape& shape, std::int64_t last_length) {
  Axes all = shape.loops;
  all.insert(all.end(), shape.axes.begin(), shape.axes.end());
  all.back().length = last_length;
  return all;
}

std::int64_t span(const Axes& axes, std::int64_t Axis::* stride) {
  std::int64_t elements = 1;
  for (const Axis& axis : axes) {
    elements += (axis.length - 1) * (axis.*stride);
  }
  return elements;
}

}  // namespace

Axes Shape::of_input() const { return join(*this, input_length(kind, axes.back().length)); }
Axes Shape::of_output() const { return join(*this, output_length(kind, axes.back().length)); }

std::int64_t Shape::input_span() const { return span(of_input(), &Axis::in) * input_width(kind); }
std::int64_t Shape::output_span() const {
  return span(of_output(), &Axis::out) * output_width(kind);
}

Time Shape::time() const {
  const auto points = static_cast<double>(volume(axes));
  const double flops = (is_real(kind) ? 3 : 5) * points * std::log2(2 * points);
  return time_of_flops(flops * static_cast<double>(volume(loops)));
}

std::int64_t volume(const Axes& axes) {
  std::int64_t product = 1;
  for (const Axis& axis : axes) {
    product *= axis.length;
  }
  return product;
}

Shape simplify(Shape shape) {
  const auto is_single = [](const Axis& axis) { return axis.length == 1; };
  const auto last = shape.axes.end() - 1;
  shape.axes.erase(std::remove_if(shape.axes.begin(), last, is_single), last);
  if (!is_real(shape.kind) && shape.axes.size() > 1 && is_single(shape.axes.back())) {
    shape.axes.pop_back();
  }

  std::erase_if(shape.loops, is_single);
  std::ranges::sort(shape.loops, std::greater(), &Axis::out);
  Axes merged;
  for (const Axis& loop : shape.loops) {
    if (!merged.empty() && merged.back().in == loop.length * loop.in &&
        merged.back().out == loop.length * loop.out) {
      merged.back() = {merged.back().length * loop.length, loop.in, loop.out};
    } else {
      merged.push_back(loop);
    }
  }
  shape.loops = std::move(merged);
  return shape;
}

Offsets offsets_of(const Axes& loops, std::int64_t turn) {
  Offsets offsets;
  for (const Axis& loop : std::views::reverse(loops)) {
    offsets.in += turn % loop.length * loop.in;
    offsets.out += turn % loop.length * loop.out;
    turn /= loop.length;
  }
  return offsets;
}

}  // namespace weft::math::fft
