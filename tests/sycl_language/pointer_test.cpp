#include "sycl_language/claims.hpp"

namespace weft::test {
namespace {

using sycl::raw_generic_ptr;
using sycl::raw_global_ptr;
using sycl::raw_local_ptr;
using sycl::raw_private_ptr;
using sycl::access::decorated;

static_assert(sizeof(raw_local_ptr<int>) == sizeof(int*));
static_assert(std::is_convertible_v<int*, sycl::global_ptr<int>>);
static_assert(!std::is_convertible_v<int*, raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<raw_global_ptr<void>, raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<raw_global_ptr<const int>, raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::local_accessor<int>, raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::accessor<const int>, raw_global_ptr<int>>);

TEST(MultiPtr, StepsComparesAndConverts) {
  expect_everywhere([](Claims& claim, int one) {
    int numbers[] = {10, 11, 12};
    const auto first = sycl::address_space_cast<sycl::addrspace_private, decorated::yes>(numbers);
    raw_private_ptr<const int> next = first + one;
    claim(*next++ == 11);
    claim(next[-2] == 10 && next - first == 2);
    claim(first < next && first != nullptr && first == numbers);
    const raw_private_ptr<void> untyped = first;
    raw_generic_ptr<int> generic;
    claim(generic == nullptr);
    generic = static_cast<raw_private_ptr<int>>(untyped);
    claim(*static_cast<raw_private_ptr<int>>(generic) == 10);
  });
}

TEST(MultiPtr, IsMadeFromAccessors) {
  std::vector<int> numbers = {1, 2, 3, 4};
  {
    sycl::buffer buffer(numbers);
    queue().submit([&](sycl::handler& handler) {
      const sycl::accessor all(buffer, handler);
      const sycl::local_accessor<int> tile(4, handler);
      handler.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
        const sycl::multi_ptr global(all);
        const raw_local_ptr<int> local = tile;
        const std::size_t at = item.get_local_id(0);
        (global + at).prefetch(1);
        local[at] = global[at];
        sycl::group_barrier(item.get_group());
        global[at] = local[3 - at];
      });
    });
  }
  EXPECT_EQ(numbers, (std::vector<int>{4, 3, 2, 1}));
}

}  // namespace
}  // namespace weft::test
