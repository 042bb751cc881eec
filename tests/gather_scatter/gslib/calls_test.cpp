// What gsbench leaves out of gslib's calls for C.

#include "comm/harness/ranks.hpp"

// Last, as it defines macros with short names.
#include <gslib.h>

namespace {

using testing::Each;
using testing::ElementsAre;
using weft::test::rank;
using weft::test::ranks;

class Gslib : public testing::TestWithParam<gs_method> {
 protected:
  Gslib() {
    comm_init(&all_, MPI_COMM_WORLD);
    const std::array<slong, 3> ids{1, 1, rank() == 0 ? 2 : -2};
    handle = gs_setup(ids.data(), ids.size(), &all_, 0, GetParam(), 0);
    comm_free(&all_);  // A handle outlasts it.
  }
  ~Gslib() override { gs_free(handle); }

  gs_data* handle = nullptr;

 private:
  comm all_{};
};

INSTANTIATE_TEST_SUITE_P(, Gslib, testing::Values(gs_pairwise, gs_crystal_router));

TEST_P(Gslib, SeveralCallsCanBePendingOnOneHandle) {
  std::array<double, 3> plain{1, 1, 1};
  std::array<int, 6> interleaved{1, 2, 1, 2, 1, 2};
  std::array<long, 3> first{3, 3, 3};
  std::array<long, 3> second{4, 4, 4};
  const std::array<void*, 2> arrays{first.data(), second.data()};
  std::array<int, 3> requests{};
  igs(plain.data(), gs_double, gs_add, 0, handle, nullptr, &requests[0]);
  igs_vec(interleaved.data(), 2, gs_int, gs_add, 0, handle, nullptr, &requests[1]);
  igs_many(arrays.data(), 2, gs_long, gs_add, 0, handle, nullptr, &requests[2]);
  for (const int index : {2, 0, 1}) {
    gs_wait(requests.at(index));
  }
  const int copies = 2 * ranks();
  EXPECT_THAT(plain, ElementsAre(copies, copies, 1));
  EXPECT_THAT(interleaved, ElementsAre(copies, 2 * copies, copies, 2 * copies, 1, 2));
  EXPECT_THAT(first, ElementsAre(3 * copies, 3 * copies, 3));
  EXPECT_THAT(second, ElementsAre(4 * copies, 4 * copies, 4));
}

TEST_P(Gslib, TellsHowManyValuesEachRankSends) {
  int count = -1;
  pw_data_nmsg(handle, &count);
  ASSERT_EQ(count, ranks() - 1);
  std::vector<int> sizes(count);
  pw_data_size(handle, sizes.data());
  if (rank() != 0) {
    EXPECT_EQ(sizes.front(), 2);
    sizes.erase(sizes.begin());
  }
  EXPECT_THAT(sizes, Each(1));
}

}  // namespace
