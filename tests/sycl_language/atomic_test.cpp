#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

using sycl::memory_order;
using sycl::memory_scope;

template <class T>
using Relaxed = sycl::atomic_ref<T, memory_order::relaxed, memory_scope::device>;

constexpr int items = 3000;

template <class>
using EveryAtomicNumber = testing::Test;
using Numbers = testing::Types<int, unsigned long, float, double>;
TYPED_TEST_SUITE(EveryAtomicNumber, Numbers);

TYPED_TEST(EveryAtomicNumber, LosesNoUpdate) {
  using T = TypeParam;
  const SharedArray<T> cells(5, 5000);
  queue().parallel_for(items, [cell = cells.data()](int at) {
    Relaxed<T>{cell[0]} += 2;
    Relaxed<T>(cell[1]).fetch_sub(1, memory_order::acq_rel, memory_scope::system);
    Relaxed<T>(cell[2]).fetch_min(static_cast<T>(at) + 7);
    Relaxed<T>(cell[3]).fetch_max(2 * static_cast<T>(at), static_cast<memory_order>(at % 5));
    const Relaxed<T> swapped(cell[4]);
    for (T seen = swapped; !swapped.compare_exchange_weak(seen, seen + 1);) continue;
  });
  EXPECT_EQ(cells.values(), (std::vector<T>{11000, 2000, 7, 5998, 8000}));
}

TEST(Atomic, APointerMovesByWholeElements) {
  const SharedArray<double> slots(items);
  const SharedArray<double*> next(1, slots.data());
  queue().parallel_for(items, [next = next.data()](int) { *Relaxed<double*>(*next)++ += 1; });
  EXPECT_EQ(slots.values(), std::vector(items, 1.0));
  EXPECT_EQ(next.values()[0], slots.data() + items);
}

TEST(Atomic, ServesLocalMemoryAndTheOldInterface) {
  const SharedArray<unsigned> bits(1);
  queue().submit([&](sycl::handler& commands) {
    const sycl::local_accessor<unsigned> local(1, commands);
    commands.parallel_for(sycl::nd_range<1>(24, 8), [=, all = bits.data()](sycl::nd_item<1> item) {
      const sycl::atomic_ref<unsigned, memory_order::seq_cst, memory_scope::work_group,
                             sycl::access::address_space::local_space>
          ours(local[0]);
      ours = 0;
      sycl::group_barrier(item.get_group(), memory_scope::device);
      ours |= 1U << item.get_global_id(0);
      item.barrier();
      if (!item.get_group().leader()) return;
      sycl::atomic_fetch_xor(sycl::atomic<unsigned>(sycl::global_ptr<unsigned>(all)), ours.load());
    });
  });
  EXPECT_EQ(bits.values()[0], 0xffffffU);
}

}  // namespace
}  // namespace weft::test
