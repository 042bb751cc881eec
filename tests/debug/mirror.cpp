#include <cstdio>
#include <sycl/sycl.hpp>

constexpr int weights[2] = {3, 5};

int weigh(int value) {
  int weighted = value * weights[value % 2];
  return weighted;  // mark: helper
}

int swap_ends(sycl::group<1> group, const int* tile, int place) {
  sycl::group_barrier(group);
  return tile[63 - place];  // mark: waiter
}

int main() {
  sycl::queue queue;
  int* values = sycl::malloc_shared<int>(256, queue);
  int bias = 7;
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> memory(64, commands);
    commands.parallel_for<class Mirror>(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
      int* tile = &memory[0];
      int place = item.get_local_id(0);
      struct {
        int x, y;
      } pair = {place, bias};
      tile[place] = weigh(item.get_global_id(0));  // mark: before
      sycl::group_barrier(item.get_group());
      int other = swap_ends(item.get_group(), tile, place);
      values[item.get_global_id(0)] = other + pair.y;  // mark: after
    });
  });
  queue.wait();
  std::printf("result %d\n", values[69]);
  sycl::free(values, queue);
}
