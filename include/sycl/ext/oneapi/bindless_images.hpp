// Bindless images, and what kernels do with them. `HintT` is the texel whose bytes make a `DataT`
// of the program's own.
#pragma once

#include <sycl/ext/oneapi/bindless/memory.hpp>

#define SYCL_EXT_ONEAPI_BINDLESS_IMAGES 6

namespace sycl::detail {

template <class DataT, class HintT>
__WEFT_THIN DataT from_hint(const HintT& texel) {
  static_assert(sizeof(DataT) == sizeof(HintT), "HintT must be as large as DataT");
  return __builtin_bit_cast(DataT, texel);
}

template <class DataT, class HintT>
using TexelFor = std::conditional_t<is_texel<DataT>, DataT, HintT>;

template <class Handle>
using IfImageHandle = typename Handle::raw_image_handle_type;

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class DataT, class HintT = DataT, class Handle, class CoordT,
          class = ::sycl::detail::IfImageHandle<Handle>>
__WEFT_THIN DataT fetch_image_array(const Handle& image, const CoordT& place, unsigned layer) {
  using namespace ::sycl::detail;
  return from_hint<DataT>(
      fetch_texel<TexelFor<DataT, HintT>>(image.raw_handle, place, static_cast<int>(layer)));
}

template <class DataT, class HintT = DataT, class Handle, class CoordT,
          class = ::sycl::detail::IfImageHandle<Handle>>
__WEFT_THIN DataT fetch_image(const Handle& image, const CoordT& place) {
  return fetch_image_array<DataT, HintT>(image, place, 0);
}

template <class DataT, class HintT = DataT>
__WEFT_THIN DataT fetch_cubemap(const unsampled_image_handle& image, const int2& place,
                                unsigned face) {
  return fetch_image_array<DataT, HintT>(image, place, face);
}

template <class DataT, class HintT = DataT, class CoordT>
__WEFT_THIN DataT sample_image_array(const sampled_image_handle& image, const CoordT& place,
                                     unsigned layer) {
  using namespace ::sycl::detail;
  return from_hint<DataT>(sample_texel<TexelFor<DataT, HintT>>(
      image.raw_handle, dimensions_of<CoordT>, place, static_cast<int>(layer)));
}

template <class DataT, class HintT = DataT, class CoordT>
__WEFT_THIN DataT sample_image(const sampled_image_handle& image, const CoordT& place) {
  return sample_image_array<DataT, HintT>(image, place, 0);
}

template <class DataT, class HintT = DataT>
__WEFT_THIN DataT sample_cubemap(const sampled_image_handle& image, const float3& direction) {
  using namespace ::sycl::detail;
  return from_hint<DataT>(
      sample_texel<TexelFor<DataT, HintT>>(image.raw_handle, abi::Image::cubemap, direction));
}

template <class DataT>
__WEFT_THIN DataT gather_image(const sampled_image_handle& image, const float2& place,
                               unsigned channel) {
  using namespace ::sycl::detail;
  return from_words<DataT>(__weft_texture_gather(image.raw_handle, form_for<DataT>(2), place[0],
                                                 place[1], static_cast<int>(channel)));
}

template <class DataT, class CoordT>
__WEFT_THIN void write_image_array(unsampled_image_handle image, const CoordT& place,
                                   unsigned layer, const DataT& colour) {
  ::sycl::detail::write_texel(image.raw_handle, place, colour, static_cast<int>(layer));
}

template <class DataT, class CoordT>
__WEFT_THIN void write_image(unsampled_image_handle image, const CoordT& place,
                             const DataT& colour) {
  write_image_array(image, place, 0, colour);
}

template <class DataT>
__WEFT_THIN void write_cubemap(unsampled_image_handle image, const int2& place, int face,
                               const DataT& colour) {
  write_image_array(image, place, static_cast<unsigned>(face), colour);
}

}  // namespace sycl::ext::oneapi::experimental
