#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/error.hpp"

namespace weft::test {

/// Matches a function that fails with `cause` and a message that contains `words`.
inline auto fails_with(Cause cause, const std::string& words) {
  using testing::Property;
  return testing::Throws<Error>(testing::AllOf(Property(&Error::cause, cause),
                                               Property(&Error::what, testing::HasSubstr(words))));
}

}  // namespace weft::test
