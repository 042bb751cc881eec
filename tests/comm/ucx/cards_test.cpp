#include "comm/ucx/cards.hpp"

#include <gmock/gmock.h>

namespace weft::comm::ucx {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr bool near = false;
constexpr bool far = true;

Card card(const char* name, const std::string& host, bool is_far) {
  return {name, Address::resolve(host + ":0").front(), Address::resolve("255.255.255.0:0").front(),
          is_far};
}

TEST(NearestCards, LeaveOutAFarOneThatANearOneCanStandInFor) {
  const std::array cards{card("eth0", "10.0.0.1", far), card("eth1", "10.0.0.2", near),
                         card("lo", "127.0.0.1", near)};
  EXPECT_THAT(nearest_cards(cards), ElementsAre("eth1", "lo"));
}

TEST(NearestCards, KeepAFarOneThatAloneReachesASubnet) {
  const std::array cards{card("eth0", "10.0.0.1", far), card("eth0", "10.0.1.1", far),
                         card("eth1", "10.0.0.2", near), card("eth2", "10.0.0.3", far)};
  EXPECT_THAT(nearest_cards(cards), ElementsAre("eth0", "eth1"));
}

TEST(NearestCards, LeaveTheChoiceToUcxIfAllAreAlike) {
  for (const bool is_far : {near, far}) {
    const std::array cards{card("eth0", "10.0.0.1", is_far), card("eth1", "10.0.0.2", is_far)};
    EXPECT_THAT(nearest_cards(cards), IsEmpty());
  }
}

}  // namespace
}  // namespace weft::comm::ucx
