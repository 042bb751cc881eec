#include <algorithm>
#include <optional>

#include "math/fft/kernel.hpp"
#include "math/fft/stage.hpp"
#include "math/fft/workspace.hpp"

namespace weft::math::fft {
namespace {

/// So that a thread that is late or slow does not hold up the rest.
constexpr std::int64_t tiles_per_thread = 4;

/// The turns of a shape's last loop are its lanes. A tile is a run of them, for one call of FFTW.
class Tiling {
 public:
  struct Tile {
    Offsets start;  ///< In reals.
    std::int64_t first_lane;
    std::int64_t lanes;
  };

  explicit Tiling(const Shape& shape)
      : kind_(shape.kind), outer_(shape.loops), time_(shape.time()) {
    if (!outer_.empty()) {
      lane_ = outer_.back();
      outer_.pop_back();
    }
  }

  /// Makes the tiles a multiple of `step` wide, and few, unless that exceeds `widest`.
  void cut(std::int64_t step, std::int64_t widest, unsigned threads) {
    const std::int64_t wanted = threads == 1 ? 1 : threads * tiles_per_thread;
    const std::int64_t fair = divide_up(lane_.length, divide_up(wanted, volume(outer_)));
    width_ = std::min(divide_up(std::min(fair, widest), step) * step, lane_.length);
    across_ = divide_up(lane_.length, width_);
  }

  [[nodiscard]] const Axis& lane() const { return lane_; }
  [[nodiscard]] std::int64_t width() const { return width_; }
  [[nodiscard]] std::int64_t count() const { return across_ * volume(outer_); }
  [[nodiscard]] Time time() const { return time_; }

  Tile operator[](std::int64_t index) const {
    const Offsets outer = offsets_of(outer_, index / across_);
    const std::int64_t first = index % across_ * width_;
    return {{(outer.in + first * lane_.in) * input_width(kind_),
             (outer.out + first * lane_.out) * output_width(kind_)},
            first,
            std::min(width_, lane_.length - first)};
  }

 private:
  Kind kind_;
  Axes outer_;
  Time time_;
  Axis lane_;
  std::int64_t width_ = 1;
  std::int64_t across_ = 1;
};

/// One kernel for the tiles of full width, and one for any that are left over.
template <class Real>
class TileKernels {
 public:
  TileKernels(Kind kind, const Axes& axes, const Axis& lane, std::int64_t width, bool is_in_place)
      : width_(width), full_(kind, axes, {width, lane.in, lane.out}, is_in_place) {
    if (const std::int64_t rest = lane.length % width; rest != 0) {
      rest_.emplace(kind, axes, Axis{rest, lane.in, lane.out}, is_in_place);
    }
  }

  void run(std::int64_t lanes, Real* in, Real* out) const {
    (lanes == width_ ? full_ : *rest_).run(in, out);
  }

 private:
  std::int64_t width_;
  Kernel<Real> full_;
  std::optional<Kernel<Real>> rest_;
};

template <class Real>
class DirectStage final : public Stage<Real> {
 public:
  DirectStage(const Shape& shape, Setting setting, Finish<Real> finish)
      : tiles_(tile(shape, setting.threads)),
        kernels_(shape.kind, shape.axes, tiles_.lane(), tiles_.width(), setting.is_in_place),
        finish_(std::move(finish)) {}

  void run(Real* in, Real* out) const override {
    parallel_for_each(tiles_.count(), tiles_.time(), [&](std::int64_t index) {
      const auto [start, first_lane, lanes] = tiles_[index];
      kernels_.run(lanes, in + start.in, out + start.out);
      for (std::int64_t lane = 0; finish_ && lane < lanes; ++lane) {
        finish_(as_complex(out + start.out) + lane * tiles_.lane().out, first_lane + lane);
      }
    });
  }

 private:
  /// Every tile is aligned, and writes at least a cache line of each row.
  static Tiling tile(const Shape& shape, unsigned threads) {
    Tiling tiles(shape);
    const std::int64_t in = tiles.lane().in * input_width(shape.kind) * sizeof(Real);
    const std::int64_t out = tiles.lane().out * output_width(shape.kind) * sizeof(Real);
    std::int64_t step = 1;
    while (step < tiles.lane().length &&
           (step * (in | out) % kernel_alignment != 0 || step * out < cache_line)) {
      step *= 2;
    }
    tiles.cut(step, tiles.lane().length, threads);
    return tiles;
  }

  Tiling tiles_;
  TileKernels<Real> kernels_;
  Finish<Real> finish_;
};

/// The lines of a tile in an array, and their twins in a buffer, where each is consecutive.
struct Lines {
  std::int64_t length;
  std::int64_t stride;
  std::int64_t lane_stride;
  std::int64_t pitch;
};

enum class Way : std::uint8_t { to_buffer, from_buffer };

template <Way Direction, class T>
void copy_lines(T* __restrict array, T* __restrict buffer, const Lines lines, std::int64_t lanes) {
  const auto copy = [](T* in_array, T* in_buffer, std::int64_t count) {
    constexpr bool is_gather = Direction == Way::to_buffer;
    std::copy_n(is_gather ? in_array : in_buffer, count, is_gather ? in_buffer : in_array);
  };
  if (lines.stride == 1) {
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      copy(array + lane * lines.lane_stride, buffer + lane * lines.pitch, lines.length);
    }
    return;
  }
  // The hardware does not foresee rows that are pages apart.
  constexpr std::int64_t rows = 4;
  constexpr std::int64_t rows_ahead = 4;
  constexpr std::int64_t per_line = cache_line / sizeof(T);
  std::int64_t row = 0;
  for (; row + rows <= lines.length; row += rows) {
    if (lines.lane_stride == 1 && row + rows + rows_ahead <= lines.length) {
      for (std::int64_t lane = 0; lane < lanes; lane += per_line) {
        for (std::int64_t each = row + rows_ahead; each < row + rows_ahead + rows; ++each) {
          __builtin_prefetch(array + each * lines.stride + lane);
        }
      }
    }
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      T* const in_array = array + row * lines.stride + lane * lines.lane_stride;
      T* const in_buffer = buffer + row + lane * lines.pitch;
      for (std::int64_t each = 0; each < rows; ++each) {
        copy(in_array + each * lines.stride, in_buffer + each, 1);
      }
    }
  }
  for (; row < lines.length; ++row) {
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      copy(array + row * lines.stride + lane * lines.lane_stride, buffer + row + lane * lines.pitch,
           1);
    }
  }
}

template <class Real>
class BufferedStage final : public Stage<Real> {
 public:
  BufferedStage(const Shape& shape, unsigned threads, Finish<Real> finish)
      : kind_(shape.kind),
        tiles_(tile(shape, threads)),
        input_(lines(input_length(kind_, shape.axes[0].length), shape.axes[0].in, tiles_.lane().in,
                     input_width(kind_))),
        output_(lines(output_length(kind_, shape.axes[0].length), shape.axes[0].out,
                      tiles_.lane().out, output_width(kind_))),
        kernels_(kind_, {{shape.axes[0].length, 1, 1}},
                 {tiles_.lane().length, input_.pitch, output_.pitch}, tiles_.width(), false),
        results_offset_(tiles_.width() * input_.pitch * input_width(kind_)),
        buffers_(results_offset_ + tiles_.width() * output_.pitch * output_width(kind_)),
        finish_(std::move(finish)) {}

  void run(Real* in, Real* out) const override {
    parallel_for(tiles_.count(), tiles_.time(), [&](std::int64_t first, std::int64_t count) {
      const auto buffer = buffers_.borrow();
      Real* const results = buffer.get() + results_offset_;
      for (std::int64_t index = first; index < first + count; ++index) {
        const auto [start, first_lane, lanes] = tiles_[index];
        copy<Way::to_buffer>(in + start.in, buffer.get(), input_, lanes, input_width(kind_));
        kernels_.run(lanes, buffer.get(), results);
        for (std::int64_t lane = 0; finish_ && lane < lanes; ++lane) {
          finish_(as_complex(results) + lane * output_.pitch, first_lane + lane);
        }
        copy<Way::from_buffer>(out + start.out, results, output_, lanes, output_width(kind_));
      }
    });
  }

 private:
  /// A tile and its result stay in the second-level cache, if whole cache lines of each row allow.
  static Tiling tile(const Shape& shape, unsigned threads) {
    constexpr std::int64_t tile_bytes = 192 << 10;
    constexpr std::int64_t most_lanes = 64;
    constexpr std::int64_t longest_in_steps = 1 << 15;
    constexpr std::int64_t element = sizeof(std::complex<Real>);
    const Axis& axis = shape.axes[0];
    const bool is_stepped = (axis.in != 1 || axis.out != 1) && axis.length <= longest_in_steps;
    Tiling tiles(shape);
    tiles.cut(is_stepped ? cache_line / element : 1,
              std::min(divide_up(tile_bytes, axis.length * element), most_lanes), threads);
    return tiles;
  }

  /// The pitch is an odd number of cache lines, so that the lanes fall in different sets.
  static Lines lines(std::int64_t length, std::int64_t stride, std::int64_t lane_stride,
                     int width) {
    const std::int64_t per_line = cache_line / (width * sizeof(Real));
    return {length, stride, lane_stride, (divide_up(length, per_line) | 1) * per_line};
  }

  template <Way Direction>
  static void copy(Real* array, Real* buffer, const Lines& lines, std::int64_t lanes, int width) {
    if (width == 1) {
      copy_lines<Direction>(array, buffer, lines, lanes);
    } else {
      copy_lines<Direction>(as_complex(array), as_complex(buffer), lines, lanes);
    }
  }

  Kind kind_;
  Tiling tiles_;
  Lines input_;
  Lines output_;
  TileKernels<Real> kernels_;
  std::int64_t results_offset_;
  Workspace<Real> buffers_;
  Finish<Real> finish_;
};

}  // namespace

template <class Real>
StagePtr<Real> make_direct_stage(const Shape& shape, Setting setting, Finish<Real> finish) {
  return std::make_unique<DirectStage<Real>>(shape, setting, std::move(finish));
}

template <class Real>
StagePtr<Real> make_buffered_stage(const Shape& shape, unsigned threads, Finish<Real> finish) {
  return std::make_unique<BufferedStage<Real>>(shape, threads, std::move(finish));
}

template StagePtr<float> make_direct_stage(const Shape&, Setting, Finish<float>);
template StagePtr<double> make_direct_stage(const Shape&, Setting, Finish<double>);
template StagePtr<float> make_buffered_stage(const Shape&, unsigned, Finish<float>);
template StagePtr<double> make_buffered_stage(const Shape&, unsigned, Finish<double>);

}  // namespace weft::math::fft
