// What executables call as they start. Those that users have already built must keep working.

#include "api/cuda/fixture.hpp"
#include "image/encoding.hpp"
#include "runtime/runtime.hpp"

extern "C" {
void** __cudaRegisterFatBinary(const void* wrapper);
int __cudaRegisterFunction(void** handle, const void* stub, const char* name, const char* again,
                           int, void*, void*, void*, void*, int*);
void __cudaUnregisterFatBinary(void** handle);
}

namespace weft::test {
namespace {

void stub(int* /*value*/) {}

class Registered {
 public:
  explicit Registered(std::string image) : image_(std::move(image)) {
    __cudaRegisterFunction(handle_, reinterpret_cast<void*>(stub), "answer", "answer", -1, nullptr,
                           nullptr, nullptr, nullptr, nullptr);
  }
  Registered(const Registered&) = delete;
  Registered& operator=(const Registered&) = delete;
  ~Registered() { __cudaUnregisterFatBinary(handle_); }

 private:
  struct Wrapper {
    int magic = 0x466243b1;
    int version = 1;
    const void* image;
    const void* unused = nullptr;
  };

  std::string image_;
  Wrapper wrapper_{.image = image_.data()};
  void** handle_ = __cudaRegisterFatBinary(&wrapper_);
};

TEST_F(Cuda, NativeCodeOfAnotherReleaseIsRebuiltFromItsIr) {
  image::Image old =
      runtime::Runtime::instance()
          .compile({.source = {{"answer.cl", "kernel void answer(global int* a) { *a = 42; }"}}})
          .image;
  old.native->abi_version = 0;
  old.native->shared_object = "unusable";
  int* const value = upload({0});
  {
    const Registered registered(encode(old));
    EXPECT_OK(launch(stub, one_thread(), value));
  }
  EXPECT_THAT(download(value), testing::ElementsAre(42));
  EXPECT_EQ(launch(stub, one_thread(), value), cudaErrorInvalidDeviceFunction);
}

TEST_F(Cuda, ADamagedImageIsRefusedAtItsFirstLaunch) {
  const Registered registered(std::string(64, 'x'));
  testing::internal::CaptureStderr();
  EXPECT_EQ(launch(stub, one_thread(), nullptr), cudaErrorInvalidKernelImage);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("cudaLaunchKernel"));
  EXPECT_OK(cudaDeviceSynchronize());
}

}  // namespace
}  // namespace weft::test
