// Buffers, accessors, USM, and copies between them.

#include <future>
#include <list>
#include <numeric>
#include <random>

#include "api/sycl/support.hpp"

namespace weft::test {
namespace {

using sycl::errc;
using testing::Each;
using testing::ElementsAre;

sycl::event add(sycl::queue& queue, sycl::buffer<int>& buffer, int amount) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(buffer.get_range(), [=](sycl::id<1> at) { values[at] += amount; });
  });
}

TEST(Buffers, WriteBackWhereTheyAreToldWhenTheyEnd) {
  sycl::queue queue;
  std::vector<int> borrowed = {1, 2};
  std::vector<int> spared = {1, 2};
  const std::vector<int> constant = {1, 2};
  const std::list<int> listed = {1, 2};
  std::vector<int> elsewhere;
  {
    std::array<sycl::buffer<int>, 4> buffers{sycl::buffer(borrowed), sycl::buffer(spared),
                                             sycl::buffer<int>(constant.data(), constant.size()),
                                             sycl::buffer(listed.begin(), listed.end())};
    buffers[1].set_write_back(false);
    buffers[3].set_final_data(std::back_inserter(elsewhere));
    for (sycl::buffer<int>& buffer : buffers) add(queue, buffer, 10);
  }
  EXPECT_THAT(borrowed, ElementsAre(11, 12));
  EXPECT_THAT(spared, ElementsAre(1, 2));
  EXPECT_THAT(constant, ElementsAre(1, 2));
  EXPECT_THAT(elsewhere, ElementsAre(11, 12));
}

struct CountingAllocator : std::allocator<int> {
  template <class>
  struct rebind {  // NOLINT(readability-identifier-naming)
    using other = CountingAllocator;
  };
  int* allocate(std::size_t count) {
    *total += count;
    return std::allocator<int>::allocate(count);
  }

  std::size_t* total;
};

TEST(Buffers, AnAllocatorIsOnlyForThoseThatAreGivenNoMemory) {
  namespace property = sycl::property::buffer;
  std::size_t total = 0;
  std::mutex mutex;
  std::vector<int> values(3);
  {
    sycl::buffer<int, 1, CountingAllocator> blank(5, {.total = &total});
    sycl::buffer given(values, blank.get_allocator(),
                       {property::use_mutex(mutex), property::context_bound(sycl::context())});
    sycl::queue().fill(sycl::accessor(blank), 1);
    sycl::queue().fill(sycl::accessor(given), 2);
  }
  EXPECT_EQ(total, 5U);
  EXPECT_THAT(values, Each(2));
}

TEST(Buffers, RandomCommandsOnSeveralQueuesHaveTheResultOfTheirOrder) {
  constexpr std::size_t count = 4;
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : sycl::device::get_devices()) queues.emplace_back(device);
  queues.emplace_back();
  std::array<unsigned, count> expected{1, 2, 3, 4};
  std::vector<sycl::buffer<unsigned>> buffers;
  buffers.reserve(count);
  for (const unsigned& value : expected) buffers.emplace_back(&value, &value + 1);
  std::mt19937 random(1);
  for (int step = 0; step < 2000; ++step) {
    const std::size_t to = random() % count;
    const std::size_t from = random() % count;
    expected[to] = (expected[to] * 3) + expected[from];
    queues[random() % queues.size()].submit([&](sycl::handler& group) {
      const sycl::accessor out(buffers[to], group);
      const sycl::accessor in(buffers[from], group, sycl::read_only);
      const auto work = [=] { out[0] = (out[0] * 3) + in[0]; };
      step % 7 == 0 ? group.host_task(work) : group.single_task(work);
    });
  }
  for (std::size_t at = 0; at < count; ++at) {
    EXPECT_THAT(contents_of(buffers[at]), ElementsAre(expected[at]));
  }
}

TEST(Buffers, AHostAccessorHoldsBackOnlyTheCommandsThatOverlapIt) {
  sycl::queue queue;
  const std::size_t half = queue.get_device().get_info<sycl::info::device::mem_base_addr_align>();
  std::vector<int> values(2 * half);
  sycl::buffer whole(values);
  sycl::buffer<int> front(whole, 0, half);
  sycl::buffer<int> back(whole, half, half);
  {
    const sycl::host_accessor held(front);
    const sycl::host_accessor again(front);
    add(queue, back, 1).wait();
    add(queue, whole, 10);
    held[0] = 100;
  }
  const std::vector<int> result = contents_of(whole);
  EXPECT_THAT((std::array{result[0], result[1], result[half]}), ElementsAre(110, 10, 11));
}

TEST(Buffers, AHostTaskMayHoldTheLastReference) {
  sycl::queue queue;
  std::promise<void> gate;
  std::promise<void> freed;
  {
    sycl::buffer<int> buffer(std::shared_ptr<int>(new int,
                                                  [&](const int* value) {
                                                    delete value;
                                                    freed.set_value();
                                                  }),
                             1);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor value(buffer, group, sycl::write_only_host_task);
      group.host_task([&gate, buffer, value] {
        gate.get_future().wait();
        value[0] = 1;
      });
    });
  }
  gate.set_value();
  EXPECT_EQ(freed.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

TEST(Buffers, OneThatEndsInAHostTaskWaitsForItsCommands) {
  int value = 0;
  int seen = 0;
  const auto write_late = [&] {
    sycl::buffer<int> buffer(&value, 1);
    sycl::queue().submit([&](sycl::handler& group) {
      group.host_task([out = sycl::accessor(buffer, group, sycl::write_only_host_task)] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        out[0] = 1;
      });
    });
  };
  sycl::queue queue;
  queue.submit([&](sycl::handler& group) {
    group.host_task([&] {
      write_late();
      seen = value;
    });
  });
  queue.wait();
  EXPECT_EQ(seen, 1);
}

TEST(Buffers, NoInitDiscardsNothingThatAnotherViewReadsOrThatLiesOutside) {
  std::vector<int> values = {1, 2};
  sycl::buffer whole(values);
  sycl::buffer<int> front(whole, 0, 1);
  sycl::buffer<int> none(whole, 0, 0);
  sycl::queue().submit([&](sycl::handler& group) {
    const sycl::accessor nothing(none, group, sycl::write_only, sycl::no_init);
    const sycl::accessor out(front, group, sycl::write_only, sycl::no_init);
    const sycl::accessor in(whole, group, sycl::read_only);
    group.single_task([nothing, out, in] { out[0] = nothing.empty() ? in[0] + in[1] : 0; });
  });
  EXPECT_THAT(contents_of(whole), ElementsAre(3, 2));
}

TEST(Buffers, BadViewsAreRefused) {
  sycl::buffer<int, 2> whole({4, 6});
  using Part = sycl::buffer<int, 2>;
  EXPECT_THAT([&] { Part(whole, {0, 0}, {2, 3}); }, refused(errc::invalid, "one run"));
  EXPECT_THAT([&] { Part(whole, {3, 0}, {2, 6}); },
              refused(errc::invalid, "in dimension 0, 2 elements from 3 run past the buffer's 4"));
  EXPECT_THAT([&] { whole.reinterpret<char>(sycl::range(5)); },
              refused(errc::invalid, "of 96 bytes cannot be reinterpreted as one of 5"));
  Part row(whole, {1, 0}, {1, 6});
  const auto use = [&](sycl::handler& group) { row.get_access(group); };
  EXPECT_THAT([&] { sycl::queue().submit(use); }, refused(errc::invalid, "starts 24 bytes into"));
}

TEST(Accessors, APlaceholderWorksOnlyOnceItIsRequired) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const sycl::accessor value(buffer);
  const auto write = [&](sycl::handler& group) { group.single_task([=] { value[0] = 5; }); };
  EXPECT_THAT([&] { queue.submit(write); }, refused(errc::kernel_argument, "handler::require"));
  queue.submit([&](sycl::handler& group) {
    group.require(value);
    write(group);
  });
  EXPECT_THAT(contents_of(buffer), ElementsAre(5));
}

TEST(Accessors, ARangedOneCountsAndIteratesFromItsOffset) {
  std::vector<int> values(12);
  {
    sycl::buffer<int, 2> buffer(values.data(), {3, 4});
    sycl::queue().submit([&](sycl::handler& group) {
      const sycl::accessor part(buffer, group, {2, 2}, {1, 1});
      group.single_task([=] {
        std::iota(part.begin(), part.end(), 1);
        part[1][0] *= 10;
      });
    });
  }
  EXPECT_THAT(values, ElementsAre(0, 0, 0, 0, 0, 1, 2, 0, 0, 30, 4, 0));
}

TEST(Accessors, LocalMemoryNeedsGroupsAndRoom) {
  const auto use = [](auto space, std::size_t count) {
    return [=] {
      sycl::queue().submit([&](sycl::handler& group) {
        const sycl::local_accessor<int> local(count, group);
        group.parallel_for(space, [=](auto) { local[0] = 1; });
      });
    };
  };
  EXPECT_THAT(use(sycl::range(4), 1), refused(errc::kernel_argument, "nd_range"));
  EXPECT_THAT(use(sycl::nd_range<1>(4, 4), 1 << 30), refused(errc::memory_allocation, "memory"));
}

TEST(Copies, GoInElementOrderBetweenPartsOfAnyShape) {
  sycl::queue queue;
  std::mt19937 random(2);
  const sycl::range<3> size(3, 4, 5);
  std::vector<short> source(size.size());
  std::iota(source.begin(), source.end(), 1);
  sycl::buffer<short, 3> from(source.data(), size);
  const auto any_part = [&](sycl::buffer<short, 3>& of) {
    sycl::range<3> part = size;
    sycl::id<3> offset;
    for (int side = 0; side < 3; ++side) {
      offset[side] = random() % 2 * (random() % size[side]);
      part[side] -= offset[side];
    }
    return sycl::accessor(of, part, offset);
  };
  for (int round = 0; round < 200; ++round) {
    sycl::buffer<short, 3> to(size);
    queue.fill(sycl::accessor(to), 0);
    const auto in = any_part(from);
    const auto out = any_part(to);
    if (in.size() > out.size()) continue;
    queue.copy(in, out);

    const sycl::host_accessor given(from, in.get_range(), in.get_offset());
    const sycl::host_accessor got(to, out.get_range(), out.get_offset());
    ASSERT_TRUE(std::equal(given.begin(), given.end(), got.begin()));
    ASSERT_EQ(std::ranges::count(contents_of(to), 0), size.size() - in.size());
  }
}

TEST(Copies, APatternOfAnySizeFillsRowsAndLeavesTheirGaps) {
  using Three = std::array<char, 3>;
  sycl::queue queue{sycl::property::queue::in_order()};
  const Three blank{'.', '.', '.'};
  const Three word{'a', 'b', 'c'};
  auto memory = shared<Three>(queue, 7);
  queue.fill(memory.data(), blank, 7);
  queue.ext_oneapi_fill2d(memory.data(), 3, word, 2, 2);
  queue.ext_oneapi_memcpy2d(memory.data() + 6, 1, memory.data(), 4, 1, 2).wait();
  EXPECT_THAT(memory, ElementsAre(word, word, blank, word, word, blank, Three{'a', 'b', '.'}));
  EXPECT_THAT([&] { queue.ext_oneapi_memset2d(memory.data(), 2, 0, 3, 1); },
              refused(errc::invalid, "rows of 3 bytes do not fit a pitch of 2"));
}

TEST(Copies, APatternNeedsOnlyTheAlignmentOfItsType) {
  sycl::queue queue;
  auto memory = shared<char>(queue, 10, '.');
  queue.fill(memory.data() + 1, std::array{'a', 'b', 'c', 'd'}, 2).wait();
  EXPECT_EQ(std::string(memory.begin(), memory.end()), ".abcdabcd.");
}

TEST(Usm, EachKindIsAlignedAndKnownToItsContextAlone) {
  sycl::queue queue;
  for (const auto kind :
       {sycl::usm::alloc::host, sycl::usm::alloc::device, sycl::usm::alloc::shared}) {
    int* const memory = sycl::aligned_alloc<int>(4096, 8, queue, kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(memory + 7, queue.get_context()), kind);
    EXPECT_EQ(sycl::get_pointer_type(memory, sycl::context()), sycl::usm::alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_device(memory, queue.get_context()), queue.get_device());
    std::array<int, 8> copy{};
    const sycl::event moved = queue.prefetch(memory, 32, queue.mem_advise(memory, 32, 0));
    queue.copy(memory, copy.data(), 8, {queue.fill(memory, 9, 8, moved)}).wait();
    EXPECT_THAT(copy, Each(9));
    sycl::free(memory, queue);
  }
}

TEST(Usm, MisuseIsRefusedAndTooMuchIsNull) {
  sycl::queue queue;
  auto* const memory = sycl::malloc_device<char>(16, queue);
  EXPECT_THAT([&] { queue.memset(memory + 4, 0, 16); },
              refused(errc::invalid, "which has 12 left"));
  EXPECT_THAT([&] { sycl::free(memory + 4, queue); }, refused(errc::invalid, "4 bytes into"));
  sycl::free(memory, queue);
  EXPECT_THAT([&] { sycl::free(memory, queue); }, refused(errc::invalid, "freed already"));
  EXPECT_EQ(sycl::malloc_shared<double>(SIZE_MAX / 4, queue), nullptr);
  EXPECT_EQ(sycl::aligned_alloc_host(3, 8, queue), nullptr);
}

constexpr sycl::specialization_id<int> factor(2);
class Scale;

int scaled(sycl::queue& queue, const std::function<void(sycl::handler&)>& prepare) {
  sycl::buffer<int> result(1);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(result, group);
    prepare(group);
    group.single_task<Scale>([=](sycl::kernel_handler given) {
      out[0] = 10 * given.get_specialization_constant<factor>();
    });
  });
  return contents_of(result).front();
}

TEST(Bundles, AConstantComesFromTheGroupOrItsBundleOrElseIsTheDefault) {
  sycl::queue queue;
  auto input = sycl::get_kernel_bundle<Scale, sycl::bundle_state::input>(queue.get_context());
  EXPECT_TRUE(input.has_specialization_constant<factor>());
  input.set_specialization_constant<factor>(4);
  const auto built = sycl::link(sycl::compile(input));
  EXPECT_THAT(built.get_kernel_ids(), ElementsAre(sycl::get_kernel_id<Scale>()));

  EXPECT_EQ(
      scaled(queue, [](auto& group) { group.template set_specialization_constant<factor>(3); }),
      30);
  EXPECT_EQ(scaled(queue, [&](auto& group) { group.use_kernel_bundle(built); }), 40);
  EXPECT_EQ(scaled(queue, [](auto&) {}), 20);
  const auto empty = sycl::get_kernel_bundle<sycl::bundle_state::executable>(
      queue.get_context(), std::vector<sycl::kernel_id>());
  EXPECT_THAT([&] { scaled(queue, [&](auto& group) { group.use_kernel_bundle(empty); }); },
              refused(errc::kernel_not_supported, "does not have kernel"));
}

}  // namespace
}  // namespace weft::test
