#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "api/cuda/fixture.hpp"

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
  struct Export {
    cudaIpcMemHandle_t handle;
    std::size_t count;
  };
  if (const auto given = message_to_twin<Export>()) {
    int* const opened = open_block(given->handle);
    EXPECT_OK(launch(add, {1, 2}, opened + given->count - 2, 10));
    EXPECT_OK(cudaIpcCloseMemHandle(opened));
    return;
  }
  for (const std::size_t count : {2, 100'000, 3'000'000}) {
    std::vector<int> values(count);
    values.back() = 5;
    int* const block = upload(values);
    EXPECT_TRUE(Twin(Export{handle_of(block), count}).passes());
    EXPECT_THAT(download(block + count - 2, 2), ElementsAre(10, 15));
  }
}

TEST_F(Cuda, AnOpenedHandleIsCachedUntilItsLastClose) {
  const auto handle = message_to_twin<cudaIpcMemHandle_t>();
  if (!handle) {
    EXPECT_TRUE(Twin(handle_of(upload({4}))).passes());
    return;
  }
  int* const opened = open_block(*handle);
  EXPECT_EQ(open_block(*handle), opened);
  EXPECT_EQ(cudaFree(opened), cudaErrorInvalidValue);
  EXPECT_OK(cudaIpcCloseMemHandle(opened));
  EXPECT_THAT(download(opened), ElementsAre(4));
  EXPECT_OK(cudaIpcCloseMemHandle(opened));
  EXPECT_EQ(cudaIpcCloseMemHandle(opened), cudaErrorInvalidValue);
}

TEST_F(Cuda, ExportsShareOneDescriptor) {
  WEFT_ONLY_ON_CPU("a GPU's driver makes its own handles");
  handle_of(upload({0}));
  const std::ptrdiff_t before = open_descriptors();
  for (int count = 0; count < 100; ++count) {
    handle_of(upload({count}));
  }
  EXPECT_EQ(open_descriptors(), before);
}

TEST_F(Cuda, OwnAndMadeUpHandlesAreRefused) {
  cudaIpcMemHandle_t handle = handle_of(upload({1}));
  void* opened = nullptr;
  EXPECT_EQ(cudaIpcOpenMemHandle(&opened, handle, 1), cudaErrorDeviceUninitialized);
  EXPECT_EQ(cudaIpcOpenMemHandle(&opened, {}, 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaIpcGetMemHandle(&handle, make_managed<int>()), cudaErrorInvalidValue);
}

TEST_F(Cuda, TheHandleOfAFreedBlockIsRefused) {
  WEFT_ONLY_ON_CPU("CUDA leaves this undefined");
  if (const auto handle = message_to_twin<cudaIpcMemHandle_t>()) {
    void* opened = nullptr;
    EXPECT_EQ(cudaIpcOpenMemHandle(&opened, *handle, 1), cudaErrorInvalidResourceHandle);
    return;
  }
  int* const block = upload({1});
  const cudaIpcMemHandle_t handle = handle_of(block);
  EXPECT_OK(cudaFree(block));
  EXPECT_TRUE(Twin(handle).passes());
}

struct Errand {
  cudaIpcMemHandle_t number;
  cudaIpcEventHandle_t event;
  int channel;
};

/// Appends a 1 and records the event, behind a gate. Told to go on, it opens that, or dies.
void run_errand(const Errand& errand, bool dies) {
  cudaEvent_t opened = nullptr;
  EXPECT_OK(cudaIpcOpenEventHandle(&opened, errand.event));
  int* const number = open_block(errand.number);
  Gate gate(nullptr);
  EXPECT_OK(launch(append_digit, one_thread(), number, 1));
  EXPECT_OK(cudaEventRecord(opened));
  char token = 0;
  EXPECT_EQ(write(errand.channel, &token, 1), 1);
  EXPECT_EQ(read(errand.channel, &token, 1), 1);
  if (dies) _exit(testing::Test::HasFailure() ? 1 : 0);
  gate.open();
  EXPECT_OK(cudaDeviceSynchronize());
}

/// Appends a 2 behind the event of a twin's errand, and returns the number.
int append_after_errand() {
  int* const number = upload({0});
  cudaEvent_t event = make_event(cudaEventInterprocess | cudaEventDisableTiming);
  int channel[2];
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, channel), 0);
  Errand errand{.number = handle_of(number), .channel = channel[1]};
  EXPECT_OK(cudaIpcGetEventHandle(&errand.event, event));
  const Twin twin(errand);
  close(channel[1]);

  char token = 0;
  EXPECT_EQ(read(channel[0], &token, 1), 1);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  EXPECT_OK(cudaStreamWaitEvent(nullptr, event));
  EXPECT_OK(launch(append_digit, one_thread(), number, 2));
  EXPECT_EQ(send(channel[0], &token, 1, MSG_NOSIGNAL), 1);
  const int result = download(number)[0];
  EXPECT_TRUE(twin.passes());
  close(channel[0]);
  return result;
}

TEST_F(Cuda, AStreamWaitsForTheEventOfAnotherProcess) {
  if (const auto errand = message_to_twin<Errand>()) {
    run_errand(*errand, false);
  } else {
    EXPECT_EQ(append_after_errand(), 12);
  }
}

TEST_F(Cuda, AStreamStopsWaitingForTheEventOfAProcessThatDies) {
  WEFT_ONLY_ON_CPU("a GPU may wait for ever");
  if (const auto errand = message_to_twin<Errand>()) {
    run_errand(*errand, true);
  } else {
    EXPECT_EQ(append_after_errand(), 2);
  }
}

}  // namespace
}  // namespace weft::test
