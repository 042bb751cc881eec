#include <sys/socket.h>

#include <filesystem>

#include "api/cuda/fixture.hpp"
#include "support/in_child.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

cudaIpcMemHandle_t handle_of(void* block) {
  cudaIpcMemHandle_t handle{};
  EXPECT_OK(cudaIpcGetMemHandle(&handle, block));
  return handle;
}

int* open_block(const cudaIpcMemHandle_t& handle) {
  void* block = nullptr;
  EXPECT_OK(cudaIpcOpenMemHandle(&block, handle, cudaIpcMemLazyEnablePeerAccess));
  return static_cast<int*>(block);
}

std::ptrdiff_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

TEST_F(Cuda, AnotherProcessWritesToAnExportedBlock) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  for (const std::size_t count : {2, 100'000, 3'000'000}) {
    std::vector<int> values(count);
    values.back() = 5;
    int* const block = upload(values);
    const cudaIpcMemHandle_t handle = handle_of(block);
    EXPECT_TRUE(passes_in_child([&] {
      int* const opened = open_block(handle);
      EXPECT_OK(launch(add, {1, 2}, opened + count - 2, 10));
      EXPECT_OK(cudaIpcCloseMemHandle(opened));
    }));
    EXPECT_THAT(download(block + count - 2, 2), ElementsAre(10, 15));
  }
}

TEST_F(Cuda, AnOpenedHandleIsCachedUntilItsLastClose) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  const cudaIpcMemHandle_t handle = handle_of(upload({4}));
  EXPECT_TRUE(passes_in_child([&] {
    int* const opened = open_block(handle);
    EXPECT_EQ(open_block(handle), opened);
    EXPECT_EQ(cudaFree(opened), cudaErrorInvalidValue);
    EXPECT_OK(cudaIpcCloseMemHandle(opened));
    EXPECT_THAT(download(opened), ElementsAre(4));
    EXPECT_OK(cudaIpcCloseMemHandle(opened));
    EXPECT_EQ(cudaIpcCloseMemHandle(opened), cudaErrorInvalidValue);
  }));
}

TEST_F(Cuda, ExportsShareOneDescriptor) {
  handle_of(upload({0}));
  const std::ptrdiff_t before = open_descriptors();
  for (int count = 0; count < 100; ++count) {
    handle_of(upload({count}));
  }
  EXPECT_EQ(open_descriptors(), before);
}

TEST_F(Cuda, OwnFreedAndMadeUpHandlesAreRefused) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  int* const block = upload({1});
  cudaIpcMemHandle_t handle = handle_of(block);
  void* opened = nullptr;
  EXPECT_EQ(cudaIpcOpenMemHandle(&opened, handle, 1), cudaErrorDeviceUninitialized);
  EXPECT_EQ(cudaIpcOpenMemHandle(&opened, {}, 1), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(block));
  EXPECT_TRUE(passes_in_child([&] {
    EXPECT_EQ(cudaIpcOpenMemHandle(&opened, handle, 1), cudaErrorInvalidResourceHandle);
  }));
  EXPECT_EQ(cudaIpcGetMemHandle(&handle, make_managed<int>()), cudaErrorInvalidValue);
}

TEST_F(Cuda, AStreamWaitsForTheEventOfAnotherProcessEvenIfThatDies) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  int* const number = upload({0});
  const cudaIpcMemHandle_t memory = handle_of(number);
  cudaEvent_t event = make_event(cudaEventInterprocess | cudaEventDisableTiming);
  cudaIpcEventHandle_t handle{};
  EXPECT_OK(cudaIpcGetEventHandle(&handle, event));

  for (const bool dies : {false, true}) {
    int channel[2];
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, channel), 0);
    char token = 0;
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      cudaEvent_t opened = nullptr;
      EXPECT_OK(cudaIpcOpenEventHandle(&opened, handle));
      Gate gate(nullptr);
      EXPECT_OK(launch(append_digit, one_thread(), open_block(memory), 1));
      EXPECT_OK(cudaEventRecord(opened));
      if (write(channel[1], &token, 1) + read(channel[1], &token, 1) == 2 && !dies) {
        gate.open();
        EXPECT_OK(cudaDeviceSynchronize());
      }
      _exit(HasFailure() ? 1 : 0);
    }
    close(channel[1]);
    EXPECT_EQ(read(channel[0], &token, 1), 1);
    EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
    EXPECT_OK(cudaStreamWaitEvent(nullptr, event));
    EXPECT_OK(launch(append_digit, one_thread(), number, 2));
    EXPECT_EQ(write(channel[0], &token, 1), 1);
    EXPECT_THAT(download(number), ElementsAre(dies ? 122 : 12));
    int status = -1;
    waitpid(child, &status, 0);
    close(channel[0]);
    EXPECT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace weft::test
