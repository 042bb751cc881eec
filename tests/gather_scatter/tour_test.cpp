#include "gather_scatter/planning/tour.hpp"

#include <gmock/gmock.h>

namespace weft::gs {
namespace {

using testing::AnyOf;
using testing::ElementsAre;
using Contacts = std::vector<Contact>;

TEST(Tour, KeepsAnOrderThatIsGoodAlready) {
  EXPECT_THAT(plan_tour(4, Contacts{{0, 1}, {0, 2}, {1, 3}, {2, 3}}), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(plan_tour(2, {}), ElementsAre(0, 1));
}

TEST(Tour, FollowsAChainFromOneEnd) {
  EXPECT_THAT(plan_tour(6, Contacts{{2, 5}, {0, 5}, {0, 4}, {1, 4}, {1, 3}}),
              AnyOf(ElementsAre(2, 5, 0, 4, 1, 3), ElementsAre(3, 1, 4, 0, 5, 2)));
}

TEST(Tour, AlsoVisitsWhatIsInNoContact) {
  EXPECT_THAT(plan_tour(5, Contacts{{0, 4}}), testing::UnorderedElementsAre(0, 1, 2, 3, 4));
}

}  // namespace
}  // namespace weft::gs
