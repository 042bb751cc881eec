// The memory of bindless images, and the handles by which kernels know them.
#pragma once

#include <sycl/commands/queue.hpp>
#include <sycl/memory/usm.hpp>

namespace sycl::ext::oneapi::experimental {

struct unsampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  unsampled_image_handle(raw_image_handle_type handle = ~0ULL) : raw_handle(handle) {}
  raw_image_handle_type raw_handle;
};

struct sampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  sampled_image_handle(raw_image_handle_type handle = ~0ULL) : raw_handle(handle) {}
  raw_image_handle_type raw_handle;
};

enum class cubemap_filtering_mode { disjointed, seamless };

struct bindless_image_sampler {
  bindless_image_sampler() = default;
  bindless_image_sampler(const addressing_mode axes[3], coordinate_normalization_mode coordinates,
                         filtering_mode filter,
                         cubemap_filtering_mode at_edges = cubemap_filtering_mode::disjointed)
      : addressing{axes[0], axes[1], axes[2]},
        coordinate(coordinates),
        filtering(filter),
        cubemap_filtering(at_edges) {}
  bindless_image_sampler(addressing_mode all, coordinate_normalization_mode coordinates,
                         filtering_mode filter,
                         cubemap_filtering_mode at_edges = cubemap_filtering_mode::disjointed)
      : addressing{all, all, all},
        coordinate(coordinates),
        filtering(filter),
        cubemap_filtering(at_edges) {}
  template <class Axes>
  bindless_image_sampler(const Axes& axes, coordinate_normalization_mode coordinates,
                         filtering_mode filter, filtering_mode between_levels, float least_level,
                         float greatest_level, float anisotropy)
      : bindless_image_sampler(axes, coordinates, filter) {
    mipmap_filtering = between_levels;
    min_mipmap_level_clamp = least_level;
    max_mipmap_level_clamp = greatest_level;
    max_anisotropy = anisotropy;
  }

  addressing_mode addressing[3]{addressing_mode::none, addressing_mode::none,
                                addressing_mode::none};
  coordinate_normalization_mode coordinate = coordinate_normalization_mode::unnormalized;
  filtering_mode filtering = filtering_mode::nearest;
  cubemap_filtering_mode cubemap_filtering = cubemap_filtering_mode::disjointed;
  // Without mipmaps, these change nothing.
  filtering_mode mipmap_filtering = filtering_mode::nearest;
  float min_mipmap_level_clamp = 0;
  float max_mipmap_level_clamp = 0;
  float max_anisotropy = 0;
};

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

inline std::uint64_t make_texture(const abi::Image& image, const device& on) {
  return get<std::uint64_t>(abi::weft_sycl_make_texture, &image, object_of(on));
}

inline std::uint64_t make_texture(abi::Image image,
                                  const ext::oneapi::experimental::bindless_image_sampler& sampler,
                                  const device& on) {
  if (sampler.cubemap_filtering == ext::oneapi::experimental::cubemap_filtering_mode::seamless) {
    raise(errc::feature_not_supported, "Weft has no seamless cubemaps");
  }
  for (int axis = 0; axis < 3; ++axis) {
    image.sampler |=
        sampler_bits({sampler.addressing[axis], sampler.coordinate, sampler.filtering}, axis);
  }
  if (image.form == abi::Image::cubemap) {
    image.sampler = (image.sampler & abi::Image::linear) | abi::Image::normalised;
  }
  return make_texture(image, on);
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

inline image_mem_handle alloc_image_mem(const image_descriptor& given, const device& on,
                                        const context& in) {
  using namespace ::sycl::detail;
  abi::Image image = image_for(given);
  check(abi::weft_sycl_allocate_image(object_of(on), object_of(in), &image));
  return {image.start};
}

inline void free_image_mem(image_mem_handle memory, image_type, const device&, const context& in) {
  using namespace ::sycl::detail;
  check(abi::weft_sycl_free_image(memory.raw_handle, object_of(in)));
}

inline range<3> get_image_range(image_mem_handle memory, const device&, const context&) {
  const auto image = ::sycl::detail::image_in(memory);
  const int dimensions = image.form % 4 != 0 ? image.form % 4 : 2;
  return {image.extent[0], dimensions > 1 ? image.extent[1] : 0,
          dimensions > 2 ? image.extent[2] : 0};
}

inline image_channel_type get_image_channel_type(image_mem_handle memory, const device&,
                                                 const context&) {
  using ::sycl::detail::channel_formats;
  const auto image = ::sycl::detail::image_in(memory);
  int type = 0;
  while (channel_formats[type].kind != image.kind ||
         channel_formats[type].bytes != image.channel_bytes)
    ++type;
  return static_cast<image_channel_type>(type);
}

inline unsigned get_image_num_channels(image_mem_handle memory, const device&, const context&) {
  return 1U << ::sycl::detail::image_in(memory).order;
}

inline void* pitched_alloc_device(size_t* pitch, size_t row_bytes, size_t rows,
                                  unsigned /*texel_bytes*/, const device& on, const context& in) {
  const size_t step = on.get_info<info::device::image_row_pitch_align>();
  *pitch = (row_bytes + step - 1) / step * step;
  size_t bytes = 0;
  const bool overflows = *pitch < row_bytes || __builtin_mul_overflow(*pitch, rows, &bytes);
  void* const start = overflows ? nullptr : malloc_device(bytes, on, in);
  if (start == nullptr) ::sycl::detail::raise(errc::memory_allocation, "cannot allocate such rows");
  return start;
}

inline void* pitched_alloc_device(size_t* pitch, const image_descriptor& given, const device& on,
                                  const context& in) {
  const auto image = ::sycl::detail::image_at(nullptr, given);
  return pitched_alloc_device(pitch, image.row_pitch, image.extent[1] * image.extent[2], 0, on, in);
}

inline unsampled_image_handle create_image(image_mem_handle memory, const image_descriptor& given,
                                           const device& on, const context&) {
  return ::sycl::detail::make_texture(::sycl::detail::image_in(memory, given), on);
}

inline unsampled_image_handle create_image(const void* start, size_t pitch,
                                           const image_descriptor& given, const device& on,
                                           const context&) {
  return ::sycl::detail::make_texture(::sycl::detail::image_at(start, given, pitch), on);
}

inline sampled_image_handle create_image(image_mem_handle memory,
                                         const bindless_image_sampler& sampler,
                                         const image_descriptor& given, const device& on,
                                         const context&) {
  return ::sycl::detail::make_texture(::sycl::detail::image_in(memory, given), sampler, on);
}

inline sampled_image_handle create_image(const void* start, size_t pitch,
                                         const bindless_image_sampler& sampler,
                                         const image_descriptor& given, const device& on,
                                         const context&) {
  return ::sycl::detail::make_texture(::sycl::detail::image_at(start, given, pitch), sampler, on);
}

inline void destroy_image_handle(const unsampled_image_handle& image, const device&,
                                 const context&) {
  ::sycl::detail::check(::sycl::detail::abi::weft_sycl_destroy_texture(image.raw_handle));
}

inline void destroy_image_handle(const sampled_image_handle& image, const device& on,
                                 const context& in) {
  destroy_image_handle(unsampled_image_handle(image.raw_handle), on, in);
}

// A queue can stand for its device and its context.
inline image_mem_handle alloc_image_mem(const image_descriptor& given, const queue& on) {
  return alloc_image_mem(given, on.get_device(), on.get_context());
}
inline void free_image_mem(image_mem_handle memory, image_type type, const queue& on) {
  return free_image_mem(memory, type, on.get_device(), on.get_context());
}
inline void free_image_mem(image_mem_handle memory, const queue& on) {
  return free_image_mem(memory, image_type::standard, on);
}
inline range<3> get_image_range(image_mem_handle memory, const queue& on) {
  return get_image_range(memory, on.get_device(), on.get_context());
}
inline image_channel_type get_image_channel_type(image_mem_handle memory, const queue& on) {
  return get_image_channel_type(memory, on.get_device(), on.get_context());
}
inline unsigned get_image_num_channels(image_mem_handle memory, const queue& on) {
  return get_image_num_channels(memory, on.get_device(), on.get_context());
}
inline void* pitched_alloc_device(size_t* pitch, size_t row_bytes, size_t rows,
                                  unsigned texel_bytes, const queue& on) {
  return pitched_alloc_device(pitch, row_bytes, rows, texel_bytes, on.get_device(),
                              on.get_context());
}
inline void* pitched_alloc_device(size_t* pitch, const image_descriptor& given, const queue& on) {
  return pitched_alloc_device(pitch, given, on.get_device(), on.get_context());
}
inline unsampled_image_handle create_image(image_mem_handle memory, const image_descriptor& given,
                                           const queue& on) {
  return create_image(memory, given, on.get_device(), on.get_context());
}
inline unsampled_image_handle create_image(const void* start, size_t pitch,
                                           const image_descriptor& given, const queue& on) {
  return create_image(start, pitch, given, on.get_device(), on.get_context());
}
inline sampled_image_handle create_image(image_mem_handle memory,
                                         const bindless_image_sampler& sampler,
                                         const image_descriptor& given, const queue& on) {
  return create_image(memory, sampler, given, on.get_device(), on.get_context());
}
inline sampled_image_handle create_image(const void* start, size_t pitch,
                                         const bindless_image_sampler& sampler,
                                         const image_descriptor& given, const queue& on) {
  return create_image(start, pitch, sampler, given, on.get_device(), on.get_context());
}
inline void destroy_image_handle(const unsampled_image_handle& image, const queue& on) {
  return destroy_image_handle(image, on.get_device(), on.get_context());
}
inline void destroy_image_handle(const sampled_image_handle& image, const queue& on) {
  return destroy_image_handle(image, on.get_device(), on.get_context());
}

class image_mem {
 public:
  image_mem() = default;
  image_mem(const image_descriptor& given, const device& on, const context& in)
      : state_(std::make_shared<State>(given, on, in)) {}
  image_mem(const image_descriptor& given, const queue& on)
      : image_mem(given, on.get_device(), on.get_context()) {}

  image_mem_handle get_handle() const { return state_ ? state_->memory : image_mem_handle{}; }
  /// So it serves wherever its handle does.
  operator image_mem_handle() const { return get_handle(); }

  const image_descriptor& get_descriptor() const { return state().descriptor; }
  device get_device() const { return state().on; }
  context get_context() const { return state().in; }
  range<3> get_range() const { return get_image_range(*this, state().on, state().in); }
  image_channel_type get_channel_type() const { return get_descriptor().channel_type; }
  unsigned get_num_channels() const { return get_descriptor().num_channels; }
  image_type get_type() const { return get_descriptor().type; }

  bool operator==(const image_mem& other) const { return state_ == other.state_; }
  bool operator!=(const image_mem& other) const { return state_ != other.state_; }

 private:
  struct State {
    State(const image_descriptor& given, const device& where, const context& owner)
        : descriptor(given), on(where), in(owner), memory(alloc_image_mem(given, on, in)) {}
    State(const State&) = delete;
    ~State() {
      ::sycl::detail::abi::weft_sycl_free_image(memory.raw_handle, ::sycl::detail::object_of(in));
    }

    image_descriptor descriptor;
    device on;
    context in;
    image_mem_handle memory;
  };

  const State& state() const {
    if (!state_) ::sycl::detail::raise(errc::invalid, "this image_mem has no memory");
    return *state_;
  }

  std::shared_ptr<State> state_;
};

}  // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::image_mem> {
  std::size_t operator()(const sycl::ext::oneapi::experimental::image_mem& memory) const noexcept {
    return std::hash<void*>()(memory.get_handle().raw_handle);
  }
};
