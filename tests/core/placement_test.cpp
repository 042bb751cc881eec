#include <gmock/gmock.h>

#include <random>

#include "core/commands.hpp"
#include "core/remote_device.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

class Placement : public testing::Test {
 protected:
  std::unique_ptr<core::Device> cpu = make_cpu_device({});
  RemoteDevice gpu;
  RemoteDevice other_gpu;
  std::shared_ptr<core::Queue> on_cpu = make_queue(*cpu);
  std::shared_ptr<core::Queue> on_gpu = make_queue(gpu);
  std::shared_ptr<core::Queue> on_other_gpu = make_queue(other_gpu);
};

TEST_F(Placement, ABufferGetsStorageOnlyWhereItIsUsed) {
  const BufferPointer buffer = upload(*on_gpu, "abcd");

  EXPECT_EQ(download(*on_gpu, buffer), "abcd");
  EXPECT_EQ(gpu.allocations, 1);
  EXPECT_EQ(gpu.migrated_bytes, 0);
  EXPECT_EQ(other_gpu.allocations, 0);
}

TEST_F(Placement, ABufferMovesOnlyWhenStale) {
  const BufferPointer buffer = upload(*on_cpu, "abcd");

  EXPECT_EQ(download(*on_gpu, buffer), "abcd");
  EXPECT_EQ(download(*on_cpu, buffer), "abcd");
  EXPECT_EQ(download(*on_gpu, buffer), "abcd");
  EXPECT_EQ(gpu.migrated_bytes, 4);

  on_cpu->run(fill(buffer, 'x', {1, 1}));

  EXPECT_EQ(download(*on_gpu, buffer), "axcd");
  EXPECT_EQ(gpu.migrated_bytes, 5);
}

TEST_F(Placement, WhatWillBeOverwrittenDoesNotMove) {
  const BufferPointer buffer = upload(*on_cpu, "abcd");

  on_gpu->run(fill(buffer, 'x'));

  EXPECT_EQ(download(*on_gpu, buffer), "xxxx");
  EXPECT_EQ(gpu.migrated_bytes, 0);
}

TEST_F(Placement, ABufferThatIsKeptOnTheHostNeverMoves) {
  std::string memory = "abcd";
  const auto buffer =
      std::make_shared<core::Buffer>(4, reinterpret_cast<std::byte*>(memory.data()));
  buffer->keep_on_host();

  EXPECT_EQ(buffer->address_in(gpu.place()), buffer->address_in(core::host));
  EXPECT_EQ(gpu.allocations, 0);
}

std::string count_of(std::uint64_t bytes) {
  return {reinterpret_cast<const char*>(&bytes), sizeof bytes};
}

TEST_F(Placement, OnlyTheCountedPartOfABufferMoves) {
  const BufferPointer buffer = upload(*on_gpu, std::string(1000, 'a'));
  const BufferPointer count = upload(*on_gpu, count_of(3));
  buffer->count_contents_in(count);

  EXPECT_THAT(download(*on_other_gpu, buffer), testing::StartsWith("aaa"));
  EXPECT_EQ(other_gpu.migrated_bytes, 3);

  on_gpu->run(fill(buffer, 'b'));
  on_cpu->run(fill(count, 1, {1, 1}));  // Now its two parts are in different places.

  EXPECT_THAT(download(*on_other_gpu, buffer), testing::StartsWith(std::string(259, 'b')));
  EXPECT_LT(other_gpu.migrated_bytes, 300);
}

TEST_F(Placement, ACountPastTheEndMovesTheWholeBuffer) {
  const BufferPointer buffer = upload(*on_gpu, "abcd");
  buffer->count_contents_in(upload(*on_cpu, count_of(1000)));

  EXPECT_EQ(download(*on_cpu, buffer), "abcd");
}

TEST_F(Placement, CountsCannotFormACycle) {
  const BufferPointer first = upload(*on_cpu, count_of(8));
  const BufferPointer second = upload(*on_cpu, count_of(8));
  first->count_contents_in(second);

  for (const BufferPointer& count : {first, second}) {
    EXPECT_THAT([&] { second->count_contents_in(count); },
                fails_with(Cause::invalid_value, "must be in another buffer"));
  }
}

TEST_F(Placement, StalenessIsJudgedWhenACommandRunsAndNotWhenItIsEnqueued) {
  const BufferPointer buffer = upload(*on_gpu, "abcd");
  core::UserEvent gate;
  std::string seen(4, '?');
  on_gpu->enqueue(core::Copy{{buffer}, core::Region::at(seen.data()), {4, 1, 1}}, after(gate));

  on_other_gpu->run(fill(buffer, 'x'));
  gate.settle(core::Outcome::succeeded);
  on_gpu->finish();

  EXPECT_EQ(seen, "xxxx");
}

TEST_F(Placement, DevicesWriteToDifferentViewsAtOnce) {
  const BufferPointer buffer = upload(*on_cpu, "abcde");

  on_gpu->enqueue(fill(std::make_shared<core::Buffer>(buffer, core::Range{0, 2}), 'x'));
  on_other_gpu->enqueue(fill(std::make_shared<core::Buffer>(buffer, core::Range{3, 2}), 'y'));
  on_gpu->finish();
  on_other_gpu->finish();

  EXPECT_EQ(download(*on_cpu, buffer), "xxcyy");
}

TEST_F(Placement, MigratingToTheHostUpdatesTheApplicationsMemory) {
  std::string memory = "abcd";
  const auto buffer =
      std::make_shared<core::Buffer>(4, reinterpret_cast<std::byte*>(memory.data()));
  on_gpu->run(fill(buffer, 'x', {1, 2}));
  EXPECT_EQ(memory, "abcd");

  on_gpu->run(core::Migrate{.parts = {{buffer, {0, 4}}}, .to_host = true});

  EXPECT_EQ(memory, "axxd");
}

TEST_F(Placement, AFullDeviceRefusesTheCommandAndLosesNothing) {
  const BufferPointer buffer = upload(*on_cpu, "abcd");
  gpu.is_full = true;

  EXPECT_THAT([&] { on_gpu->enqueue(fill(buffer, 'x')); },
              fails_with(Cause::out_of_memory, "full"));

  gpu.is_full = false;
  EXPECT_EQ(download(*on_gpu, buffer), "abcd");
}

TEST_F(Placement, ACommandWhoseDataCannotArriveFailsAndSaysWhy) {
  const BufferPointer buffer = upload(*on_gpu, "abcd");
  gpu.is_broken = true;

  EXPECT_THAT([&] { download(*on_cpu, buffer); }, fails_with(Cause::system, "the device is lost"));
}

TEST_F(Placement, AnyMixOfWritesAndReadsMatchesOneMemory) {
  std::mt19937 random(1);
  const std::array queues{on_cpu, on_gpu, on_other_gpu};
  std::string expected(64, '.');
  const BufferPointer buffer = upload(*on_gpu, expected);
  for (int step = 0; step < 1000; ++step) {
    core::Queue& queue = *queues.at(random() % queues.size());
    const std::size_t offset = random() % expected.size();
    const core::Range range{offset, 1 + (random() % (expected.size() - offset))};
    const auto view = std::make_shared<core::Buffer>(buffer, range);
    if (random() % 2 == 0) {
      const char letter = static_cast<char>('a' + (step % 26));
      queue.run(fill(view, letter));
      expected.replace(range.offset, range.size, range.size, letter);
    } else {
      ASSERT_EQ(download(queue, view), expected.substr(range.offset, range.size)) << step;
    }
  }
}

}  // namespace
}  // namespace weft::test
