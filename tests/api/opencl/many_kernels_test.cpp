// A program with many kernels gets native code only for those that are created.

#include <fmt/core.h>

#include "api/opencl/fixture.hpp"
#include "image/encoding.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Enough to be deferred with any number of cores.
constexpr int count = 64;

class ManyKernels : public OpenCl {
 protected:
  /// Kernel `add_N` writes N and its id.
  cl_program build_with(std::string source, const char* options = "") {
    for (int number = 0; number < count; ++number) {
      source += fmt::format(
          "kernel void add_{0}(global int* out) {{ out[get_global_id(0)] = {0} + get_global_id(0); "
          "}}\n",
          number);
    }
    return build(source, options);
  }

  Ints run(cl_program program, const std::string& name) {
    cl_mem out = upload({0, 0});
    EXPECT_OK(launch(kernel_of(program, name.c_str()), 2, 0, out));
    return download(out);
  }
};

TEST_F(ManyKernels, EachRunsWhetherItIsCompiledAloneOrWithTheRest) {
  cl_program program = build_with("");

  EXPECT_EQ(query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), count);
  EXPECT_EQ(refusal_of(clCreateKernel, program, "absent"), CL_INVALID_KERNEL_NAME);
  for (int number = count - 1; number >= 0; --number) {
    EXPECT_THAT(run(program, fmt::format("add_{}", number)), ElementsAre(number, number + 1));
  }
}

TEST_F(ManyKernels, ABinaryHoldsTheCodeOfThemAll) {
  const image::Image image = image::decode_image(binary_of(build_with("")));

  EXPECT_EQ(image.kernels.size(), count);
  EXPECT_TRUE(image.native || image.gpu);
}

TEST_F(ManyKernels, TheyShareTheProgramsVariables) {
  cl_program program = build_with(R"(
    global int kept;
    kernel void put(global int* out) { if (get_global_id(0) == 0) kept = 7; }
    kernel void get(global int* out) { out[get_global_id(0)] = kept; })",
                                  "-cl-std=CL3.0");
  run(program, "put");

  EXPECT_THAT(run(program, "get"), ElementsAre(7, 7));
}

TEST_F(ManyKernels, OneThatIsCompiledAloneRunsInPartialGroups) {
  cl_program program =
      build_with("kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0); }",
                 "-cl-std=CL3.0");

  EXPECT_THAT(output_of(program, 3, 2), ElementsAre(2, 2, 1));
}

TEST_F(ManyKernels, OneThatIsPastALimitFailsOnlyWhenItIsCreated) {
  if (!on_cpu()) {
    GTEST_SKIP() << "a GPU's kernels are all compiled at once";
  }
  cl_program program = build_with(R"(
    kernel void huge(global int* out) { int all[1 << 29]; all[out[0]] = 1; *out = all[out[1]]; })");

  EXPECT_THAT(run(program, "add_5"), ElementsAre(5, 6));
  EXPECT_EQ(refusal_of(clCreateKernel, program, "huge"), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_error(), HasSubstr("cannot compile 'huge'"));
}

}  // namespace
}  // namespace weft::test
