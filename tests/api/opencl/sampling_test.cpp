// Every sampler on every shape of image, against the specification's formulas.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "api/opencl/images.hpp"

namespace weft::test {
namespace {

/// Powers of two, so that a normalised coordinate is exact.
constexpr std::array<int, 3> sides{8, 4, 2};

struct Shape {
  cl_mem_object_type type;
  const char* name;
  const char* coordinates;
  int dimensions;
  bool has_layers;
};

struct Sampler {
  cl_bool is_normalised;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
};

/// From 1 up, so that none looks like the border.
float value_at(const std::array<int, 3>& index) {
  return static_cast<float>(1 + index[0] + (sides[0] * (index[1] + (sides[1] * index[2]))));
}

/// -1 for the border.
int address(int index, int side, cl_addressing_mode addressing) {
  const int in_two_turns = ((index % (2 * side)) + (2 * side)) % (2 * side);
  switch (addressing) {
    case CL_ADDRESS_REPEAT:
      return in_two_turns % side;
    case CL_ADDRESS_MIRRORED_REPEAT:
      return std::min(in_two_turns, (2 * side) - 1 - in_two_turns);
    case CL_ADDRESS_CLAMP:
      return index >= 0 && index < side ? index : -1;
    default:
      return std::clamp(index, 0, side - 1);
  }
}

float expected(const Shape& shape, const Sampler& sampler, const cl_float4& at) {
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  float sum = 0;
  for (int corner = 0; corner < (is_linear ? 1 << shape.dimensions : 1); ++corner) {
    std::array<int, 3> index{};
    float weight = 1;
    for (int axis = 0; axis < shape.dimensions; ++axis) {
      const int side = sides.at(axis);
      const float scale = sampler.is_normalised != 0 ? static_cast<float>(side) : 1;
      const float place = (at.s[axis] * scale) - (is_linear ? 0.5F : 0);
      const int step = (corner >> axis) & 1;
      const float past = is_linear ? place - std::floor(place) : 0;
      index.at(axis) =
          address(static_cast<int>(std::floor(place)) + step, side, sampler.addressing);
      weight *= index.at(axis) < 0 ? 0 : step != 0 ? past : 1 - past;
    }
    if (shape.has_layers) {
      const int layer = static_cast<int>(std::rint(at.s[shape.dimensions]));
      index.at(shape.dimensions) = std::clamp(layer, 0, sides.at(shape.dimensions) - 1);
    }
    sum += weight * value_at(index);
  }
  return sum;
}

class Sampling : public Images, public testing::WithParamInterface<Shape> {
 protected:
  cl_mem counting_image() {
    std::vector<float> texels(std::size_t{sides[0]} * sides[1] * sides[2]);
    std::ranges::generate(texels, [next = 0.F]() mutable { return ++next; });
    const std::size_t layers = sides.at(GetParam().dimensions % 3);
    return image_of({CL_R, CL_FLOAT}, {GetParam().type, sides[0], sides[1], sides[2], layers},
                    texels);
  }

  std::vector<float> sample(cl_mem image, const Sampler& sampler,
                            const std::vector<cl_float4>& places) {
    if (kernel_ == nullptr) {
      kernel_ = kernel_of(build(fmt::format(R"(
          kernel void k(read_only {} image, sampler_t sampler, global float4* at, global float* out) {{
            out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)].{}).x;
          }})",
                                            GetParam().name, GetParam().coordinates)));
    }
    cl_sampler made = keep(clCreateSampler(context, sampler.is_normalised, sampler.addressing,
                                           sampler.filter, nullptr),
                           clReleaseSampler);
    cl_mem out = make_buffer(places.size() * sizeof(float));
    EXPECT_OK(launch(kernel_, places.size(), 0, image, made, buffer_of(places), out));
    return download<float>(out);
  }

 private:
  cl_kernel kernel_ = nullptr;
};

INSTANTIATE_TEST_SUITE_P(
    Shapes, Sampling,
    testing::Values(Shape{CL_MEM_OBJECT_IMAGE1D, "image1d_t", "x", 1, false},
                    Shape{CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "xy", 1, true},
                    Shape{CL_MEM_OBJECT_IMAGE2D, "image2d_t", "xy", 2, false},
                    Shape{CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "xyzw", 2, true},
                    Shape{CL_MEM_OBJECT_IMAGE3D, "image3d_t", "xyzw", 3, false}),
    [](const auto& each) { return each.param.name; });

TEST_P(Sampling, FollowsTheSpecification) {
  cl_mem image = counting_image();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const auto [is_normalised, addressing] : {std::pair{CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE},
                                                 {CL_FALSE, CL_ADDRESS_CLAMP},
                                                 {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE},
                                                 {CL_TRUE, CL_ADDRESS_CLAMP},
                                                 {CL_TRUE, CL_ADDRESS_REPEAT},
                                                 {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT}}) {
    // Odd eighths of a texel are exact in a GPU's weights, and are never on an edge.
    std::vector<cl_float4> places(96);
    for (cl_float4& place : places) {
      for (int axis = 0; axis < 3; ++axis) {
        const int side = sides.at(axis);
        const int eighths = (2 * std::uniform_int_distribution(-6 * side, 10 * side)(random)) + 1;
        const bool is_scaled = is_normalised != 0 && axis < GetParam().dimensions;
        place.s[axis] = static_cast<float>(eighths) / static_cast<float>(is_scaled ? 8 * side : 8);
      }
    }
    for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
      const Sampler sampler{static_cast<cl_bool>(is_normalised),
                            static_cast<cl_addressing_mode>(addressing), filter};
      std::vector<float> wanted(places.size());
      std::ranges::transform(places, wanted.begin(), [&](const cl_float4& at) {
        return expected(GetParam(), sampler, at);
      });
      EXPECT_THAT(sample(image, sampler, places),
                  testing::Pointwise(testing::FloatNear(1e-4F), wanted))
          << is_normalised << " " << addressing << " " << filter;
    }
  }
}

TEST_P(Sampling, NoCoordinateLeadsOutside) {
  cl_mem image = counting_image();
  std::vector<cl_float4> places;
  for (const float wild : {NAN, INFINITY, -INFINITY, 3e9F, -3e38F}) {
    places.push_back({{wild, wild, wild, wild}});
  }
  for (const cl_addressing_mode addressing :
       {CL_ADDRESS_NONE, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT}) {
    EXPECT_THAT(sample(image, {CL_TRUE, addressing, CL_FILTER_NEAREST}, places),
                testing::Each(testing::AllOf(testing::Ge(1), testing::Le(64))));
  }
}

}  // namespace
}  // namespace weft::test
