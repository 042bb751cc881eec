#include "gather_scatter/local/host_folds.hpp"

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "gather_scatter/tuning.hpp"

namespace weft::gs {
namespace {

template <class T>
struct Sum {
  using Value = T;
  static constexpr T neutral = 0;
  static T of(T a, T b) { return a + b; }
};

template <class T>
struct Product {
  using Value = T;
  static constexpr T neutral = 1;
  static T of(T a, T b) { return a * b; }
};

template <class T>
struct Min {
  using Value = T;
  static constexpr T neutral = std::numeric_limits<T>::max();
  static T of(T a, T b) { return b < a ? b : a; }
};

template <class T>
struct Max {
  using Value = T;
  static constexpr T neutral = std::numeric_limits<T>::lowest();
  static T of(T a, T b) { return a < b ? b : a; }
};

template <class T>
struct CommonPrefix {
  using Value = T;
  static constexpr T neutral = 0;
  [[gnu::noinline]] static T of(T a, T b) {
    while (a != b && a != 0 && b != 0) {
      (a < b ? b : a) /= 2;
    }
    return a | b;
  }
};

template <std::size_t count>
[[gnu::always_inline]] inline void unroll(const auto& step) {
#pragma GCC unroll 8
  for (std::size_t index = 0; index < count; ++index) {
    step(index);
  }
}

/// For a count that only the batch knows.
constexpr std::uint32_t any = std::numeric_limits<std::uint32_t>::max();

/// The loops of one reduction. With their counts fixed, the compiler unrolls and vectorises them.
template <class Op>
class Folds {
  using T = typename Op::Value;
  using Row = const std::uint32_t*;
  using Loop = void (*)(const Batch& batch, Row row, const Pass& pass);

 public:
  static void run(const Table& table, std::span<const Batch> batches, const Pass& pass) {
    const bool is_plain = pass.from.stride == 1 && pass.to.stride == 1;
    for (const Batch& batch : batches) {
      const Loop loop = batch.outs == Batch::in_place ? loop_in_place(batch, is_plain)
                        : is_plain                    ? loop_across<true>(batch)
                                                      : loop_across<false>(batch);
      loop(batch, &table.indices[batch.first], pass);
    }
  }

 private:
  template <std::size_t points, std::size_t... less>
  static Loop loop_of_width(std::size_t width, std::index_sequence<less...> /*widths*/) {
    static constexpr std::array<Loop, sizeof...(less)> loops{in_place<points, less + 1>...};
    return loops[width - 1];
  }

  /// The faces of hexahedra make pairs, their edges fours, and their corners eights.
  static Loop loop_in_place(const Batch& batch, bool is_plain) {
    constexpr std::make_index_sequence<tuning::widest_row> widths;
    switch (batch.ins) {
      case 2:
        return is_plain ? loop_of_width<2>(batch.width, widths) : in_place_at_length<2>;
      case 4:
        return is_plain ? loop_of_width<4>(batch.width, widths) : in_place_at_length<4>;
      case 8:
        return is_plain && batch.width == 1 ? in_place<8, 1> : in_place_at_length<any>;
      default:
        return in_place_at_length<any>;
    }
  }

  /// Most of a halo's ids have one or two points on each of two ranks.
  template <bool is_plain>
  static Loop loop_across(const Batch& batch) {
    const std::pair<int, int> shape(batch.ins, batch.outs);
    return shape == std::pair(1, 1)   ? across<1, 1, is_plain>
           : shape == std::pair(2, 1) ? across<2, 1, is_plain>
           : shape == std::pair(2, 2) ? across<2, 2, is_plain>
                                      : across<any, any, is_plain>;
  }

  /// Folds `width` neighbouring values at each of the row's points, `stride` elements apart.
  template <std::size_t width>
  [[gnu::always_inline]] static void fold(T* values, Row row, std::size_t points,
                                          std::size_t stride) {
    std::array<T, width> results;
    std::memcpy(results.data(), values + (row[0] * stride), sizeof results);
    for (std::size_t point = 1; point < points; ++point) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        results[lane] = Op::of(results[lane], values[(row[point] * stride) + lane]);
      }
    }
    for (std::size_t point = 0; point < points; ++point) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        values[(row[point] * stride) + lane] = results[lane];
      }
    }
  }

  /// As `fold`, for several rows of one field. No load then stands behind another row's store.
  template <std::size_t rows, std::size_t ins, std::size_t outs, std::size_t width>
  [[gnu::always_inline]] static void fold_together(const T* from, T* to, Row row) {
    constexpr std::size_t length = ins + outs;
    std::array<std::array<std::size_t, length>, rows> indices;
    std::array<std::array<T, width>, rows> results;
    unroll<rows>([&](std::size_t each) {
      unroll<length>([&](std::size_t place) { indices[each][place] = *row++; });
      std::memcpy(results[each].data(), from + indices[each][0], sizeof results[each]);
      unroll<ins - 1>([&](std::size_t in) {
        for (std::size_t lane = 0; lane < width; ++lane) {
          results[each][lane] = Op::of(results[each][lane], from[indices[each][in + 1] + lane]);
        }
      });
    });
    unroll<rows>([&](std::size_t each) {
      unroll<outs == Batch::in_place ? ins : outs>([&](std::size_t out) {
        for (std::size_t lane = 0; lane < width; ++lane) {
          to[indices[each][(outs == Batch::in_place ? 0 : ins) + out] + lane] = results[each][lane];
        }
      });
    });
  }

  [[gnu::always_inline]] static void prefetch(T* values, Row row, std::size_t points,
                                              std::size_t stride) {
    for (std::size_t point = 0; point < points; ++point) {
      __builtin_prefetch(values + (row[tuning::prefetch_distance + point] * stride), 1);
    }
  }

  template <std::size_t points, std::size_t width>
  static void in_place(const Batch& batch, Row row, const Pass& pass) {
    T* const values = reinterpret_cast<T*>(pass.to.start);
    const Row end = row + (points * batch.rows);
    for (const bool prefetches = pass.prefetches; prefetches && row != end; row += points) {
      prefetch(values, row, points, 1);
      fold<width>(values, row, points, 1);
    }
    constexpr std::size_t rows = tuning::indices_together / points;
    for (; rows > 1 && row + (rows * points) <= end; row += rows * points) {
      fold_together<rows, points, Batch::in_place, width>(values, values, row);
    }
    for (; row != end; row += points) {
      fold<width>(values, row, points, 1);
    }
  }

  /// All the interleaved fields of neighbouring points lie end to end.
  template <std::uint32_t fixed_points>
  static void in_place_at_length(const Batch& batch, Row row, const Pass& pass) {
    T* const values = reinterpret_cast<T*>(pass.to.start);
    const std::size_t points = fixed_points == any ? batch.ins : fixed_points;
    const std::size_t fields = pass.fields;
    const std::size_t length = batch.width * fields;
    for (const Row end = row + (points * batch.rows); row != end; row += points) {
      if (pass.prefetches) {
        prefetch(values, row, points, fields);
      }
      std::size_t done = 0;
#pragma GCC unroll 1
      for (; done + 2 <= length; done += 2) {
        fold<2>(values + done, row, points, fields);
      }
      if (done < length) {
        fold<1>(values + done, row, points, fields);
      }
    }
  }

  template <std::uint32_t fixed_ins, std::uint32_t fixed_outs, bool is_plain>
  static void across(const Batch& batch, Row row, const Pass& pass) {
    const std::size_t ins = fixed_ins == any ? batch.ins : fixed_ins;
    const std::size_t outs = fixed_outs == any ? batch.outs : fixed_outs;
    const std::size_t fields = is_plain ? 1 : pass.fields;
    const std::size_t from_stride = is_plain ? 1 : pass.from.stride;
    const std::size_t to_stride = is_plain ? 1 : pass.to.stride;
    const T* const from = reinterpret_cast<const T*>(pass.from.start);
    T* const to = reinterpret_cast<T*>(pass.to.start);
    const std::size_t ahead = pass.prefetches ? tuning::prefetched_halo_rows : batch.rows;
    std::size_t left = batch.rows;
    if constexpr (is_plain && fixed_ins != any) {
      constexpr std::size_t rows = tuning::indices_together / 2;
      for (; !pass.prefetches && left >= rows; left -= rows, row += rows * (ins + outs)) {
        fold_together<rows, fixed_ins, fixed_outs, 1>(from, to, row);
      }
    }
    for (; left > 0; --left, row += ins + outs) {
      if (left > ahead) {
        const Row later = row + (ahead * (ins + outs));
        __builtin_prefetch(from + (later[0] * from_stride));
        __builtin_prefetch(to + (later[ins] * to_stride), 1);
      }
#pragma GCC unroll 1
      for (std::size_t field = 0; field < fields; ++field) {
        T result = ins > 0 ? from[(row[0] * from_stride) + field] : Op::neutral;
        for (std::size_t in = 1; in < ins; ++in) {
          result = Op::of(result, from[(row[in] * from_stride) + field]);
        }
        for (std::size_t out = 0; out < outs; ++out) {
          to[(row[ins + out] * to_stride) + field] = result;
        }
      }
    }
  }
};

/// Integers wrap around, so only their order needs their sign.
template <class T, class Wrapping = T>
HostFold fold_of(comm::Reduction reduction) {
  switch (reduction) {
    case comm::Reduction::sum:
      return Folds<Sum<Wrapping>>::run;
    case comm::Reduction::product:
      return Folds<Product<Wrapping>>::run;
    case comm::Reduction::min:
      return Folds<Min<T>>::run;
    case comm::Reduction::max:
      return Folds<Max<T>>::run;
    case comm::Reduction::common_prefix:
      if constexpr (std::is_integral_v<T>) {
        return Folds<CommonPrefix<Wrapping>>::run;
      }
      [[fallthrough]];
    default:
      return nullptr;
  }
}

}  // namespace

HostFold host_fold(comm::Scalar scalar, comm::Reduction reduction) {
  switch (scalar) {
    case comm::Scalar::int32:
      return fold_of<std::int32_t, std::uint32_t>(reduction);
    case comm::Scalar::uint32:
      return fold_of<std::uint32_t>(reduction);
    case comm::Scalar::int64:
      return fold_of<std::int64_t, std::uint64_t>(reduction);
    case comm::Scalar::uint64:
      return fold_of<std::uint64_t>(reduction);
    case comm::Scalar::float32:
      return fold_of<float>(reduction);
    case comm::Scalar::float64:
      return fold_of<double>(reduction);
  }
  return nullptr;
}

}  // namespace weft::gs
