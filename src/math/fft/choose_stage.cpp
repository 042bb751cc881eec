#include <algorithm>

#include "math/fft/kernel.hpp"
#include "math/fft/stage.hpp"
#include "math/fft/workspace.hpp"

namespace weft::math::fft {
namespace {

/// FFTW's estimates are good while a transform stays in the caches, and poor beyond them.
constexpr std::int64_t largest_direct_block = 128 << 10;
/// A shorter line is done before threads could share it.
constexpr std::int64_t shortest_shared_line = 1 << 14;

/// Whether threads are kept busy by taking whole turns of the loops.
bool has_turns_for_all(const Shape& shape, unsigned threads) {
  const std::int64_t turns = volume(shape.loops);
  return turns % threads == 0 || turns >= 4 * threads;
}

template <class Real>
bool are_turns_aligned(Kind kind, const Axis& loop) {
  const std::int64_t reals = loop.in * input_width(kind) | loop.out * output_width(kind);
  return reals * sizeof(Real) % kernel_alignment == 0;
}

/// Finishes each turn of the loops while it is in the cache.
template <class Real>
class LoopStage final : public Stage<Real> {
 public:
  LoopStage(const Shape& shape, bool shares_turns, StagePtr<Real> body)
      : shape_(shape), shared_time_(shares_turns ? shape.time() : Time()), body_(std::move(body)) {}

  void run(Real* in, Real* out) const override {
    parallel_for_each(volume(shape_.loops), shared_time_, [&](std::int64_t turn) {
      const Offsets start = offsets_of(shape_.loops, turn);
      body_->run(in + start.in * input_width(shape_.kind),
                 out + start.out * output_width(shape_.kind));
    });
  }

 private:
  Shape shape_;
  Time shared_time_;
  StagePtr<Real> body_;
};

/// Transforms the first axis apart from the rest, in place in whichever array is complex.
template <class Real>
class SplitStage final : public Stage<Real> {
 public:
  SplitStage(const Shape& shape, Setting setting) : ends_in_reals_(shape.kind == Kind::to_real) {
    Shape rest = shape;
    rest.loops.push_back(shape.axes.front());
    rest.axes.erase(rest.axes.begin());
    rest_ = choose_stage<Real>(rest, setting);

    Axes loops = ends_in_reals_ ? shape.of_input() : shape.of_output();
    for (Axis& loop : loops) {
      loop.in = loop.out = ends_in_reals_ ? loop.in : loop.out;
    }
    const Axis first = loops[shape.loops.size()];
    loops.erase(loops.begin() + std::ssize(shape.loops));
    const bool is_backward = ends_in_reals_ || shape.kind == Kind::backward;
    setting.is_in_place = true;
    first_ =
        choose_stage<Real>({is_backward ? Kind::backward : Kind::forward, {first}, loops}, setting);
  }

  void run(Real* in, Real* out) const override {
    if (ends_in_reals_) {
      first_->run(in, in);
      rest_->run(in, out);
    } else {
      rest_->run(in, out);
      first_->run(out, out);
    }
  }

 private:
  bool ends_in_reals_;
  StagePtr<Real> first_;
  StagePtr<Real> rest_;
};

template <class Real>
bool suits_direct_stage(const Shape& shape, Setting setting) {
  const auto is_aligned = [&](const Axis& loop) {
    return are_turns_aligned<Real>(shape.kind, loop);
  };
  const auto outer_end = shape.loops.end() - (shape.loops.empty() ? 0 : 1);
  if (!setting.is_aligned || !std::all_of(shape.loops.begin(), outer_end, is_aligned)) {
    return false;
  }
  constexpr std::int64_t element = sizeof(std::complex<Real>);
  const Axis& last = shape.axes.back();
  const bool is_consecutive = last.in == 1 && last.out == 1;
  if (shape.axes.size() > 1) {
    return is_consecutive && volume(shape.axes) * element <= largest_direct_block &&
           has_turns_for_all(shape, setting.threads);
  }
  if (is_consecutive || is_real(shape.kind)) {
    return is_consecutive;
  }
  // FFTW vectorises short columns across their neighbours. In longer ones the rows evict each
  // other, and all the sooner if a large power of two divides the stride.
  const std::int64_t stride = std::max(last.in, last.out) * element;
  const std::int64_t most_rows = std::max<std::int64_t>(16, (64 << 10) / (stride & -stride));
  return last.length <= 128 &&
         (last.length <= most_rows || last.length * stride <= largest_direct_block);
}

template <class Real>
bool suits_long_stage(const Shape& shape, unsigned threads) {
  const Axis& axis = shape.axes.back();
  const std::int64_t length = axis.length / (is_real(shape.kind) ? 2 : 1);
  return shape.axes.size() == 1 && axis.in == 1 && axis.out == 1 &&
         (outgrows_caches<Real>(length) ||
          (length >= shortest_shared_line && 2 * volume(shape.loops) <= threads));
}

}  // namespace

template <class Real>
StagePtr<Real> choose_stage(Shape shape, Setting setting) {
  shape = simplify(std::move(shape));
  setting.threads = std::min(setting.threads, threads_for(shape.time()));
  const bool shares_turns = has_turns_for_all(shape, setting.threads);
  Setting in_turn = setting;
  in_turn.threads = shares_turns ? 1 : setting.threads;
  for (const Axis& loop : shape.loops) {
    in_turn.is_aligned &= are_turns_aligned<Real>(shape.kind, loop);
  }

  if (suits_long_stage<Real>(shape, setting.threads)) {
    return std::make_unique<LoopStage<Real>>(
        shape, shares_turns, make_long_stage<Real>(shape.kind, shape.axes[0].length, in_turn));
  }
  if (suits_direct_stage<Real>(shape, setting)) {
    return make_direct_stage<Real>(shape, setting);
  }
  if (shape.axes.size() == 1) {
    return make_buffered_stage<Real>(shape, setting.threads);
  }
  if (shape.loops.empty() || !shares_turns) {
    return std::make_unique<SplitStage<Real>>(shape, setting);
  }
  return std::make_unique<LoopStage<Real>>(shape, true,
                                           choose_stage<Real>({shape.kind, shape.axes}, in_turn));
}

template StagePtr<float> choose_stage(Shape, Setting);
template StagePtr<double> choose_stage(Shape, Setting);

}  // namespace weft::math::fft
