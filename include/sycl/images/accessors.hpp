// The ways to an image's texels, for commands and for the host.
#pragma once

#include <sycl/images/texels.hpp>
#include <sycl/memory/accessor.hpp>

namespace sycl {

enum class image_target { device, host_task };

template <int Dimensions, class AllocatorT>
class sampled_image;
template <int Dimensions, class AllocatorT>
class unsampled_image;

namespace detail {

constexpr abi::Access::Kind kind_for(image_target where) {
  return where == image_target::device ? abi::Access::Kind::device : abi::Access::Kind::host_task;
}

template <class Self, class DataT, int Dimensions, access_mode Mode, bool IsSampled>
class ImageAccessor : public WithProperties<Self> {
  using Texel = std::remove_const_t<DataT>;
  static_assert(is_texel<Texel> && Channels<Texel>::count == 4,
                "an image's texels are int4, uint4, float4 or half4");

 public:
  using value_type = ValueIn<DataT, Mode>;
  using reference = value_type&;
  using const_reference = const DataT&;

  __WEFT_THIN size_t size() const noexcept { return size_; }

  template <class CoordT, access_mode M = Mode, class = std::enable_if_t<M != access_mode::write>>
  __WEFT_THIN Texel read(const CoordT& place) const noexcept {
    static_assert(dimensions_of<CoordT> == Dimensions, "the coordinates do not suit the image");
#ifdef __SYCL_DEVICE_ONLY__
    return IsSampled ? sample_texel<Texel>(texture(), Dimensions, place)
                     : fetch_texel<Texel>(texture(), place);
#else
    using Number = std::conditional_t<IsSampled, float, int>;
    const Number at[]{along<Number>(place, 0), along<Number>(place, 1), along<Number>(place, 2)};
    __weft_texel words;
    if constexpr (IsSampled) {
      abi::weft_sycl_sample_image(object(), form_for<Texel>(Dimensions), at, &words);
    } else {
      abi::weft_sycl_fetch_image(object(), form_for<Texel>(Dimensions), at, &words);
    }
    return from_words<Texel>(words);
#endif
  }

  template <class CoordT, access_mode M = Mode, class = std::enable_if_t<M != access_mode::read>>
  __WEFT_THIN void write(const CoordT& place, const Texel& colour) const {
    static_assert(dimensions_of<CoordT> == Dimensions, "the coordinates do not suit the image");
#ifdef __SYCL_DEVICE_ONLY__
    write_texel(texture(), place, colour);
#else
    const int at[]{along<int>(place, 0), along<int>(place, 1), along<int>(place, 2)};
    const __weft_texel words = to_words(colour);
    abi::weft_sycl_write_image(object(), form_for<Texel>(Dimensions), at, &words);
#endif
  }

  friend bool operator==(const Self& left, const Self& right) {
    return left.binding_ == right.binding_;
  }
  friend bool operator!=(const Self& left, const Self& right) { return !(left == right); }

 protected:
  friend Inside;

  template <class Image>
  ImageAccessor(Image& image, abi::Access::Kind kind, handler* group,
                const property_list& properties)
      : binding_(bind(image, kind, group, properties)), size_(image.size()) {}

  abi::Object* object() const { return binding_.object(); }

 private:
  template <class Image>
  static abi::Accessor* bind(Image& image, abi::Access::Kind kind, handler* group,
                             const property_list& properties) {
    const abi::Access access{
        kind, Mode != access_mode::read, false, {nullptr, 0, 0, 0, {image.byte_size(), 1, 1}}};
    return get<abi::Accessor*>(abi::weft_sycl_make_image_accessor, object_of(image),
                               group_of(group), &access, &Inside::window(image),
                               lend(properties).get());
  }
  __WEFT_THIN std::uint64_t texture() const {
    return reinterpret_cast<std::uint64_t>(binding_.address());
  }

  Binding binding_;
  size_t size_;
};

}  // namespace detail

template <class DataT, int Dimensions, access_mode Mode, image_target Target = image_target::device>
class unsampled_image_accessor
    : public detail::ImageAccessor<unsampled_image_accessor<DataT, Dimensions, Mode, Target>, DataT,
                                   Dimensions, Mode, false> {
 public:
  template <class AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image, handler& group,
                           const property_list& properties = {})
      : unsampled_image_accessor::ImageAccessor(image, detail::kind_for(Target), &group,
                                                properties) {}
};

template <class DataT, int Dimensions = 1,
          access_mode Mode = std::is_const_v<DataT> ? access_mode::read : access_mode::read_write>
class host_unsampled_image_accessor
    : public detail::ImageAccessor<host_unsampled_image_accessor<DataT, Dimensions, Mode>, DataT,
                                   Dimensions, Mode, false> {
 public:
  template <class AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image,
                                const property_list& properties = {})
      : host_unsampled_image_accessor::ImageAccessor(image, detail::abi::Access::Kind::host,
                                                     nullptr, properties) {}
};

template <class DataT, int Dimensions, image_target Target = image_target::device>
class sampled_image_accessor
    : public detail::ImageAccessor<sampled_image_accessor<DataT, Dimensions, Target>, DataT,
                                   Dimensions, access_mode::read, true> {
 public:
  template <class AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image, handler& group,
                         const property_list& properties = {})
      : sampled_image_accessor::ImageAccessor(image, detail::kind_for(Target), &group, properties) {
  }
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::ImageAccessor<host_sampled_image_accessor<DataT, Dimensions>, DataT,
                                   Dimensions, access_mode::read, true> {
 public:
  template <class AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image,
                              const property_list& properties = {})
      : host_sampled_image_accessor::ImageAccessor(image, detail::abi::Access::Kind::host, nullptr,
                                                   properties) {}
};

}  // namespace sycl

template <class DataT, int Dimensions, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<DataT, Dimensions, Mode, Target>>
    : sycl::detail::HashByObject<sycl::unsampled_image_accessor<DataT, Dimensions, Mode, Target>> {
};
template <class DataT, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<DataT, Dimensions, Mode>>
    : sycl::detail::HashByObject<sycl::host_unsampled_image_accessor<DataT, Dimensions, Mode>> {};
template <class DataT, int Dimensions, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<DataT, Dimensions, Target>>
    : sycl::detail::HashByObject<sycl::sampled_image_accessor<DataT, Dimensions, Target>> {};
template <class DataT, int Dimensions>
struct std::hash<sycl::host_sampled_image_accessor<DataT, Dimensions>>
    : sycl::detail::HashByObject<sycl::host_sampled_image_accessor<DataT, Dimensions>> {};
