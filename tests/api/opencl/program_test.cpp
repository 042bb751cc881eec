#include <array>
#include <filesystem>
#include <thread>

#include "api/opencl/fixture.hpp"
#include "image/encoding.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Programs : public OpenCl {
 protected:
  static cl_int build_again(cl_program program, const char* options = "") {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }

  cl_program compile(const std::string& source) {
    cl_program program = from_source(source);
    cl_program header = from_source("int offset(int);");
    const char* name = "lib/offset.h";
    EXPECT_OK(clCompileProgram(program, 0, nullptr, "", 1, &header, &name, nullptr, nullptr))
        << log_of(program);
    return program;
  }

  cl_program link(const std::vector<cl_program>& inputs, const char* options, cl_int expected) {
    cl_int code = 1;
    cl_program program = clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(),
                                       nullptr, nullptr, &code);
    EXPECT_EQ(code, expected) << last_error();
    return program != nullptr ? keep(program, clReleaseProgram) : nullptr;
  }

  cl_program_binary_type type_of(cl_program program) {
    return query<cl_program_binary_type>(clGetProgramBuildInfo, program, device,
                                         CL_PROGRAM_BINARY_TYPE);
  }

  template <class Change>
  cl_program changed_binary(Change change) {
    image::Image image = image::decode_image(binary_of(build(squares)));
    change(image);
    return from_binary(image::encode(image));
  }
};

constexpr const char* caller = R"(
  #include "lib/offset.h"
  kernel void k(global int* out) { out[get_global_id(0)] = offset(get_global_id(0)); })";

TEST_F(Programs, AFailedBuildHasClangsDiagnosticAndCanBeRepeated) {
  cl_program program = from_source("kernel void k(global int* out) {\n  *out = VALUE;\n}");

  EXPECT_EQ(build_again(program), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(log_of(program), HasSubstr(":2:10: error: use of undeclared identifier 'VALUE'"));
  EXPECT_THAT(last_error(), HasSubstr("undeclared identifier"));
  EXPECT_EQ(refusal_of(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(build_again(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);

  EXPECT_OK(build_again(program, "-DVALUE=5"));
  EXPECT_THAT(output_of(program, 1), ElementsAre(5));
  EXPECT_EQ(build_again(program, "-DVALUE=6"), CL_INVALID_OPERATION) << "a kernel is attached";
}

TEST_F(Programs, ABuildCallbackCanCreateKernels) {
  cl_kernel kernel = nullptr;
  const auto create = [](cl_program program, void* target) {
    *static_cast<cl_kernel*>(target) = clCreateKernel(program, "k", nullptr);
  };

  EXPECT_OK(clBuildProgram(from_source(squares), 0, nullptr, nullptr, create, &kernel));

  EXPECT_OK(clReleaseKernel(kernel));
}

TEST_F(Programs, ALengthMayCountTheTerminator) {
  std::array<const char*, 2> parts{"kernel void k(global int* out)", "{ *out = 3; } ignored"};
  const std::array<std::size_t, 2> lengths{std::string_view(parts[0]).size() + 1, 13};
  cl_program program =
      keep(clCreateProgramWithSource(context, 2, parts.data(), lengths.data(), nullptr),
           clReleaseProgram);

  EXPECT_EQ(query_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "kernel void k(global int* out){ *out = 3; }");
}

TEST_F(Programs, ObjectsAndLibrariesLinkAlsoFromTheirBinaries) {
  cl_program object = from_binary(binary_of(compile(caller)));
  cl_program library =
      link({compile("int offset(int i) { return i + 7; }")}, "-create-library", CL_SUCCESS);
  EXPECT_EQ(type_of(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);

  cl_program executable = link({object, from_binary(binary_of(library))}, nullptr, CL_SUCCESS);

  EXPECT_THAT(output_of(executable, 2), ElementsAre(7, 8));
  EXPECT_EQ(link({executable}, "", CL_INVALID_OPERATION), nullptr);
}

TEST_F(Programs, AFailedLinkStillGivesItsLog) {
  EXPECT_THAT(log_of(link({compile(caller)}, "", CL_LINK_PROGRAM_FAILURE)), HasSubstr("offset"));
}

TEST_F(Programs, ABinaryWhoseCodeFitsNeedsNoCompiler) {
  cl_program program =
      changed_binary([](image::Image& image) { image.ir = "no compiler's input"; });

  EXPECT_OK(build_again(program));

  EXPECT_THAT(output_of(program, 3), ElementsAre(0, 1, 4));
}

TEST_F(Programs, AnExecutableBinaryGivesKernelsWithoutABuild) {
  EXPECT_THAT(output_of(from_binary(binary_of(build(squares))), 3), ElementsAre(0, 1, 4));
}

TEST_F(Programs, MissingCodeIsRebuilt) {
  cl_program program = changed_binary([](image::Image& image) {
    image.native.reset();
    image.gpu.reset();
  });

  EXPECT_OK(build_again(program)) << log_of(program);

  EXPECT_THAT(output_of(program, 3), ElementsAre(0, 1, 4));
}

TEST_F(Programs, StaleOrForeignNativeCodeIsRebuilt) {
  WEFT_ONLY_ON_CPU("a GPU runs no native code");
  const std::array programs{changed_binary([](image::Image& image) {
                              ++image.native->abi_version;
                              image.native->shared_object = "stale";
                            }),
                            changed_binary([](image::Image& image) {
                              image.native->target = image::host_can_run(image::CpuTarget::neon)
                                                         ? image::CpuTarget::avx2
                                                         : image::CpuTarget::neon;
                              image.native->shared_object = "foreign";
                            })};
  for (cl_program program : programs) {
    EXPECT_OK(build_again(program)) << log_of(program);
    EXPECT_THAT(output_of(program, 3), ElementsAre(0, 1, 4));
  }
}

TEST_F(Programs, ADamagedBinaryIsInvalid) {
  const std::string good = binary_of(build(squares));
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& binary : {flipped, good.substr(0, good.size() - 1), std::string("ELF")}) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    cl_int status = CL_SUCCESS;

    EXPECT_EQ(refusal_of(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, &status),
              CL_INVALID_BINARY);
    EXPECT_EQ(status, CL_INVALID_BINARY);
  }
}

TEST_F(Programs, NativeCodeThatDoesNotLoadIsInvalid) {
  WEFT_ONLY_ON_CPU("a GPU runs no native code");
  EXPECT_EQ(build_again(changed_binary(
                [](image::Image& image) { image.native->shared_object = "no shared object"; })),
            CL_INVALID_BINARY);
}

TEST_F(Programs, HundredsOfLiveProgramsKeepTheirOwnCodeAndFewDescriptors) {
  const std::array binaries{binary_of(build(squares)),
                            binary_of(build("kernel void k(global int* out) { *out = 9; }"))};
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const auto before = descriptors();

  for (int index = 0; index < 300; ++index) {
    cl_program program = from_binary(binaries.at(index % 2));
    ASSERT_OK(build_again(program));
    ASSERT_THAT(output_of(program, 1), ElementsAre(9 * (index % 2)));
  }

  EXPECT_LE(descriptors(), before + 16);
}

TEST_F(Programs, ThreadsMayTakeKernelsFromAnUnbuiltBinaryAtOnce) {
  const std::string binary = binary_of(build(squares));
  for (int round = 0; round < 20; ++round) {
    cl_program program = from_binary(binary);
    const std::jthread other([&] { EXPECT_NE(kernel_of(program), nullptr); });
    EXPECT_NE(kernel_of(program), nullptr);
  }
}

}  // namespace
}  // namespace weft::test
