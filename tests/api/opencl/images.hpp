#pragma once

#include <array>

#include "api/opencl/fixture.hpp"

namespace weft::test {

using Place = std::array<std::size_t, 3>;

class Images : public OpenCl {
 protected:
  cl_mem make_image(cl_image_format format, const cl_image_desc& shape, cl_mem_flags flags = 0,
                    void* texels = nullptr) {
    cl_mem image = clCreateImage(context, flags, &format, &shape, texels, nullptr);
    EXPECT_NE(image, nullptr) << last_error();
    return keep(image, clReleaseMemObject);
  }

  template <class T>
  cl_mem image_of(cl_image_format format, const cl_image_desc& shape, std::vector<T> texels) {
    return make_image(format, shape, CL_MEM_COPY_HOST_PTR, texels.data());
  }

  template <class T>
  std::vector<T> texels_of(cl_mem image, Place region) {
    const auto bytes = query<std::size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    std::vector<T> texels(region[0] * region[1] * region[2] * bytes / sizeof(T));
    EXPECT_OK(clEnqueueReadImage(queue, image, CL_TRUE, Place{}.data(), region.data(), 0, 0,
                                 texels.data(), 0, nullptr, nullptr))
        << last_error();
    return texels;
  }

  static cl_image_desc flat(std::size_t width, std::size_t height) {
    return {CL_MEM_OBJECT_IMAGE2D, width, height};
  }
};

}  // namespace weft::test
