// Only the last part has a fault. The pauses let commands end unseen, and decide nothing.

#include <chrono>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <thread>

namespace {

constexpr std::size_t count = 1024;

void let_commands_end() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

void through_accessors(sycl::queue& one, sycl::queue& two) {
  sycl::buffer<int> buffer{count};
  for (sycl::queue* const queue : {&one, &two, &one}) {
    queue->submit([&](sycl::handler& group) {
      group.fill(sycl::accessor(buffer, group, sycl::write_only), 1);
    });
    let_commands_end();
  }
}

}  // namespace

int main() {
  sycl::queue one;
  sycl::queue two;
  through_accessors(one, two);

  char* const memory = sycl::malloc_device<char>(count, one);
  sycl::event event = one.memset(memory, 1, count);
  let_commands_end();
  event = two.memset(memory, 2, count, event);
  while (event.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  for (std::size_t index = 0; index < 20; ++index) {
    one.memset(memory + index, 3, 1);
    std::this_thread::yield();
  }
  one.wait();
  two.memset(memory, 4, count).wait();
  std::fputs("so far in order\n", stderr);

  one.memset(memory, 5, count);
  let_commands_end();
  one.memset(memory, 6, count);
  one.wait();
  sycl::free(memory, one);
}
