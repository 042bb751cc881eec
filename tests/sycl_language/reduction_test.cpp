#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

using sycl::range;

const sycl::property::reduction::initialize_to_identity afresh;

TEST(Reduction, TakesEachItemOfARangeOnceAndAddsToWhatWasThere) {
  for (const range<3> extent : {range(1, 1, 1), range(1, 1, 100003), range(70, 9, 3),
                                range(1000, 1, 1), range(3, 17, 300)}) {
    const SharedArray<std::size_t> sum(1, 5);
    queue().parallel_for(
        extent, sycl::reduction(sum.data(), sycl::plus<>()),
        [](sycl::item<3> item, auto& total) { total += item.get_linear_id() + 1; });
    EXPECT_EQ(sum.values()[0], 5 + extent.size() * (extent.size() + 1) / 2) << extent.size();
  }
}

TEST(Reduction, SeveralShareAKernelWithBarriers) {
  const SharedArray<int> bins(3, 99);
  double greatest = -1;
  {
    sycl::buffer<double> buffer(&greatest, 1);
    queue().submit([&](sycl::handler& commands) {
      commands.parallel_for(
          sycl::nd_range<2>({10, 21}, {5, 7}),
          sycl::reduction(sycl::span<int, 3>(bins.data(), 3), sycl::plus<int>(), afresh),
          sycl::reduction(buffer, commands, sycl::maximum<>()),
          [](sycl::nd_item<2> item, auto& counts, auto& most) {
            ++counts[item.get_global_id(0) % 3];
            sycl::group_barrier(item.get_group());
            most.combine(0.5 * static_cast<double>(item.get_global_linear_id()));
          });
    });
  }
  EXPECT_EQ(bins.values(), (std::vector{4 * 21, 3 * 21, 3 * 21}));
  EXPECT_EQ(greatest, 104.5);
}

struct Interval {
  Interval(int first, int last) : first(first), last(last) {}
  int first, last;
};

// An operation need not be const.
const auto hull = [](Interval a, Interval b) mutable {
  return Interval(a.first < b.first ? a.first : b.first, a.last > b.last ? a.last : b.last);
};

TEST(Reduction, WithoutAnIdentityOnlyWhatWasCombinedCounts) {
  const SharedArray<Interval> all(1, {700, 700});
  queue().parallel_for(range(9000), sycl::reduction(all.data(), hull), [](int at, auto& interval) {
    if (at % 1000 == 500) interval.combine({at, at + 1});
  });
  EXPECT_EQ(all.values()[0].first, 500);
  EXPECT_EQ(all.values()[0].last, 8501);
}

TEST(Reduction, AnEmptyRangeStillWritesTheIdentity) {
  const SharedArray<int> products(2, 7);
  const auto kernel = [](auto, auto& product) { product *= 2; };
  const sycl::multiplies<> times;
  queue().parallel_for(range(0), sycl::reduction(products.data(), times, afresh), kernel);
  queue().parallel_for(sycl::nd_range<1>(0, 4),
                       sycl::reduction(products.data() + 1, 1, times, afresh), kernel);
  EXPECT_EQ(products.values(), (std::vector{1, 1}));
}

TEST(Reduction, GivesTheSameBitsEveryTime) {
  const SharedArray<float> sums(8);
  for (int run = 0; run < 8; ++run) {
    queue().parallel_for(range(300000), sycl::reduction(sums.data() + run, sycl::plus<>()),
                         [](int at, auto& sum) { sum += 1 / static_cast<float>(at + 1); });
  }
  EXPECT_NEAR(sums.values()[0], 13.18876, 1e-3);
  EXPECT_EQ(sums.values(), std::vector(8, sums.values()[0]));
}

template <class Function>
std::string refusal_of(Function function) {
  try {
    function();
  } catch (const sycl::exception& error) {
    if (error.code() == sycl::errc::invalid) return error.what();
  }
  return "";
}

TEST(Reduction, SaysWhatIsWrongWithItsVariable) {
  Interval interval(0, 0);
  EXPECT_NE(refusal_of([&] { sycl::reduction(&interval, hull, afresh); }).find("needs an identity"),
            std::string::npos);

  sycl::buffer<int> pair(2);
  const auto reduce_pair = [&](sycl::handler& commands) {
    sycl::reduction(pair, commands, sycl::plus<>());
  };
  EXPECT_NE(refusal_of([&] { queue().submit(reduce_pair); }).find("one element, and this has 2"),
            std::string::npos);
}

}  // namespace
}  // namespace weft::test
