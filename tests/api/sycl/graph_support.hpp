// One kernel that shows the order of its runs, and short ways to say what a call must throw.
#pragma once

#include <gtest/gtest.h>

#include <sycl/sycl.hpp>

namespace weft::test {

namespace oneapi = sycl::ext::oneapi::experimental;
using Graph = oneapi::command_graph<>;

/// Matchers would be instantiated for each call, and take longer to compile than the tests.
inline testing::AssertionResult throws(const std::function<void()>& call, const char* words,
                                       std::error_code code = {}) {
  try {
    call();
  } catch (const std::exception& error) {
    const auto* const of_sycl = dynamic_cast<const sycl::exception*>(&error);
    const bool has_code = of_sycl != nullptr ? of_sycl->code() == code : !code;
    return testing::AssertionResult(has_code && std::strstr(error.what(), words) != nullptr)
           << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

#define EXPECT_INVALID(statement, words) \
  EXPECT_TRUE(weft::test::throws([&] { (void)(statement); }, words, sycl::errc::invalid))

/// Shifts a digit into a number.
struct Append {
  void operator()() const { *number = (*number * 10) + digit; }

  long* number;
  int digit;
};

class WithDigits : public testing::Test {
 protected:
  WithDigits() { queue.fill(number, 0L, room).wait(); }
  ~WithDigits() override { sycl::free(number, queue); }

  [[nodiscard]] auto appending(int digit) const {
    return [kernel = Append{number, digit}](sycl::handler& group) { group.single_task(kernel); };
  }

  sycl::event append(sycl::queue& on, int digit, const std::vector<sycl::event>& after = {}) const {
    return on.single_task(after, Append{number, digit});
  }

  /// Waits for both queues, and starts again from 0.
  long take() {
    queue.wait_and_throw();
    unordered.wait_and_throw();
    return std::exchange(*number, 0);
  }

  static constexpr std::size_t room = 64;

  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::queue unordered;
  long* number = sycl::malloc_shared<long>(room, queue);
};

}  // namespace weft::test
