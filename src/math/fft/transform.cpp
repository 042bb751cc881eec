#include "math/fft/transform.hpp"

#include <algorithm>
#include <ranges>

#include "math/fft/kernel.hpp"
#include "math/fft/stage.hpp"
#include "math/fft/workspace.hpp"
#include "math/short_floats.hpp"

namespace weft::math::fft {
namespace {

/// Whether the result of each line takes the place of its input, and of no other line's.
bool keeps_lines_in_place(const Shape& shape) {
  const auto stays = [&](const Axis& axis) {
    return axis.length == 1 ||
           axis.in * input_width(shape.kind) == axis.out * output_width(shape.kind);
  };
  const Axes all = shape.of_input();
  const Axis& line = shape.axes.back();
  return std::all_of(all.begin(), all.end() - 1, stays) && line.in == line.out &&
         (line.in == 1 || !is_real(shape.kind));
}

template <class Real>
class PlainTransform final : public Transform {
 public:
  PlainTransform(const Shape& shape, Placement placement)
      : stage_(choose_stage<Real>(
            shape, {placement.is_in_place, placement.is_aligned, threads_for(shape.time())})) {}

  void run(void* in, void* out) const override {
    stage_->run(static_cast<Real*>(in), static_cast<Real*>(out));
  }

 private:
  StagePtr<Real> stage_;
};

/// Copies the reals of every element. The axes' `in` is the stride in `from`.
template <class From, class To>
void copy_elements(const From* from, To* to, Axes axes, int width) {
  const Axis line = axes.back();
  axes.pop_back();
  const std::int64_t count = volume(axes) * line.length;
  parallel_for(count, time_of_bytes(16.0 * count), [&](std::int64_t next, std::int64_t left) {
    while (left > 0) {
      const Offsets start = offsets_of(axes, next / line.length);
      const std::int64_t first = next % line.length;
      const std::int64_t length = std::min(left, line.length - first);
      for (std::int64_t index = first; index < first + length; ++index) {
        for (int part = 0; part < width; ++part) {
          to[(start.out + index * line.out) * width + part] =
              static_cast<To>(from[(start.in + index * line.in) * width + part]);
        }
      }
      next += length;
      left -= length;
    }
  });
}

/// Gives one of the strides the values that leave no gaps.
Axes pack(Axes axes, std::int64_t Axis::* stride) {
  std::int64_t elements = 1;
  for (Axis& axis : std::views::reverse(axes)) {
    axis.*stride = elements;
    elements *= axis.length;
  }
  return axes;
}

/// Works on packed copies of the arrays. That is for elements of a type that FFTW lacks, and for
/// layouts in which a result would overwrite input that is still needed.
template <class Stored, class Real>
class CopyingTransform final : public Transform {
 public:
  explicit CopyingTransform(const Shape& shape)
      : kind_(shape.kind),
        gather_(pack(shape.of_input(), &Axis::out)),
        scatter_(pack(shape.of_output(), &Axis::in)),
        inputs_(volume(gather_) * input_width(kind_)),
        outputs_(volume(scatter_) * output_width(kind_)),
        packed_(packed(shape), {}) {}

  void run(void* in, void* out) const override {
    const auto input = inputs_.borrow();
    const auto output = outputs_.borrow();
    copy_elements(static_cast<Stored*>(in), input.get(), gather_, input_width(kind_));
    packed_.run(input.get(), output.get());
    copy_elements(output.get(), static_cast<Stored*>(out), scatter_, output_width(kind_));
  }

 private:
  [[nodiscard]] Shape packed(Shape shape) const {
    std::size_t index = 0;
    for (Axes* const axes : {&shape.loops, &shape.axes}) {
      for (Axis& axis : *axes) {
        axis = {axis.length, gather_[index].out, scatter_[index].in};
        ++index;
      }
    }
    return shape;
  }

  Kind kind_;
  Axes gather_;
  Axes scatter_;
  Workspace<Real> inputs_;
  Workspace<Real> outputs_;
  PlainTransform<Real> packed_;
};

template <class Real>
std::unique_ptr<Transform> plan_for(const Shape& shape, Placement placement) {
  if (placement.is_in_place && !keeps_lines_in_place(shape)) {
    return std::make_unique<CopyingTransform<Real, Real>>(shape);
  }
  return std::make_unique<PlainTransform<Real>>(shape, placement);
}

}  // namespace

Placement Placement::of(const void* in, const void* out) {
  const auto bits = reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out);
  return {in == out, bits % kernel_alignment == 0};
}

std::unique_ptr<Transform> plan_transform(const Shape& shape, Precision precision,
                                          Placement placement) {
  release_unused_plans();
  switch (precision) {
    case Precision::float16:
      return std::make_unique<CopyingTransform<Half, float>>(shape);
    case Precision::bfloat16:
      return std::make_unique<CopyingTransform<Bfloat, float>>(shape);
    case Precision::float32:
      return plan_for<float>(shape, placement);
    default:
      return plan_for<double>(shape, placement);
  }
}

void release_unused_plans() { destroy_dropped_kernels(); }

}  // namespace weft::math::fft
