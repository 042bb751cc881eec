#include <cstdlib>

#include "api/opencl/fixture.hpp"
#include "base/file.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Spirv : public OpenCl {
 protected:
  void SetUp() override {
    OpenCl::SetUp();
    if (query_text(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION).empty()) {
      EXPECT_EQ(refusal_of(clCreateProgramWithIL, context, module.data(), module.size()),
                CL_INVALID_OPERATION);
      GTEST_SKIP() << "llvm-spirv is not installed";
    }
  }

  cl_program from_il(const std::string& il) {
    return keep(clCreateProgramWithIL(context, il.data(), il.size(), nullptr), clReleaseProgram);
  }

  cl_program built(cl_program program) {
    EXPECT_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)) << log_of(program);
    return program;
  }

  std::string module = read_file(std::getenv("WEFT_TEST_SPIRV"));
};

TEST_F(Spirv, AModuleRunsAndSoDoesItsBinary) {
  cl_program program = built(from_il(module));
  EXPECT_THAT(output_of(program, 3), ElementsAre(0, 2, 4));
  EXPECT_THAT(output_of(built(from_binary(binary_of(program))), 3), ElementsAre(0, 2, 4));
}

TEST_F(Spirv, ConstantsTakeTheValuesThatTheyAreGiven) {
  cl_program scaled = from_il(module);
  const cl_int factor = -5;
  EXPECT_OK(clSetProgramSpecializationConstant(scaled, 7, sizeof factor, &factor));
  EXPECT_EQ(clSetProgramSpecializationConstant(scaled, 9, sizeof factor, &factor),
            CL_INVALID_SPEC_ID);
  EXPECT_EQ(clSetProgramSpecializationConstant(scaled, 7, 1, &factor), CL_INVALID_VALUE);
  EXPECT_THAT(output_of(built(scaled), 3), ElementsAre(0, -5, -10));

  cl_program off = from_il(module);
  const cl_uchar is_on = 0;
  EXPECT_OK(clSetProgramSpecializationConstant(off, 8, 1, &is_on));
  EXPECT_THAT(output_of(built(off), 3), ElementsAre(0, 0, 0));
}

TEST_F(Spirv, ADamagedModuleIsRefused) {
  EXPECT_EQ(refusal_of(clCreateProgramWithIL, context, module.data(), 24), CL_INVALID_VALUE);
  EXPECT_THAT(last_error(), HasSubstr("cut short"));

  module[21] = '\x7f';  // The first instruction gets an opcode that there is not.
  cl_program program = from_il(module);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(log_of(program), HasSubstr("cannot read the SPIR-V module"));
}

}  // namespace
}  // namespace weft::test
