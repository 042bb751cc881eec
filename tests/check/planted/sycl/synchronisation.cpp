// Races, barriers, and commands that do not wait for each other.

#include "array.hpp"

using namespace weft::planted;

FAULTY(broadcast_without_barrier) {
  const Array out(64);
  const auto kernel = [=, out = out.data()](auto item, const auto& tile) {
    // WITH broadcast_without_barrier
    if (item.get_local_id(0) == 0) tile[0] = 7;
    if (!bug) sycl::group_barrier(item.get_group());
    // FAULT broadcast_without_barrier: race of='4 bytes'
    out[item.get_local_id(0)] = tile[0];
  };
  launch_with_tile<class broadcast_without_barrier>(items(64), 1, kernel);
  return out.read() == same(64, 7);
}

FAULTY(tile_reused_too_soon) {
  const Array out(64);
  const auto kernel = [=, out = out.data()](auto item, const auto& tile) {
    const int t = item.get_local_id(0);
    tile[t] = t;
    sycl::group_barrier(item.get_group());
    // WITH tile_reused_too_soon
    const int mirrored = tile[63 - t];
    if (!bug) sycl::group_barrier(item.get_group());
    // FAULT tile_reused_too_soon: race of='256 bytes'
    tile[t] = mirrored;
    sycl::group_barrier(item.get_group());
    out[t] = tile[63 - t];
  };
  launch_with_tile<class tile_reused_too_soon>(items(64), 64, kernel);
  return out.read() == counting(64);
}

FAULTY(sum_loses_updates) {
  const Array sum(same(1, 0));
  queue().parallel_for<class sum_loses_updates>(items(64), [=, sum = sum.data()](auto item) {
    const int term = item.get_global_id(0);
    // FAULT sum_loses_updates: race of='4 bytes'
    if (bug) *sum += term;
    if (!bug) Atomic(*sum).fetch_add(term);
  });
  return sum.read()[0] == 2016;
}

FAULTY(sub_group_barrier_for_group) {
  const Array data(same(64, 0)), out(32);
  queue().parallel_for<class sub_group_barrier_for_group>(
      items(64), [=, data = data.data(), out = out.data()](sycl::nd_item<1> item) {
        const int t = item.get_local_id(0);
        // WITH sub_group_barrier_for_group
        data[t] = t;
        bug ? sycl::group_barrier(item.get_sub_group()) : sycl::group_barrier(item.get_group());
        // FAULT sub_group_barrier_for_group: race of='256 bytes'
        if (t < 32) out[t] = data[t + 32];
      });
  return out.read() == counting(32, 32);
}

FAULTY(barrier_inside_guard) {
  const Array out(100);
  const auto kernel = [=, out = out.data()](sycl::nd_item<1> item) {
    const int i = item.get_global_id(0);
    // FAULT barrier_inside_guard: divergent_barrier
    if (!bug || i < 100) sycl::group_barrier(item.get_group());
    if (i < 100) out[i] = i;
  };
  queue().parallel_for<class barrier_inside_guard>(items(128, 64), kernel);
  return out.read() == counting(100);
}

FAULTY(group_sum_after_return) {
  const Array out(40);
  queue().parallel_for<class group_sum_after_return>(
      items(64), [=, out = out.data()](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0);
        if (bug && i >= 40) return;
        // FAULT group_sum_after_return: divergent_barrier
        const int count = sycl::reduce_over_group(item.get_group(), int{i < 40}, sycl::plus<>());
        if (i < 40) out[i] = count;
      });
  return out.read() == same(40, 40);
}

FAULTY(shuffle_in_half_a_sub_group) {
  const Array out(32);
  queue().parallel_for<class shuffle_in_half_a_sub_group>(
      items(32), [=, out = out.data()](sycl::nd_item<1> item) {
        int value = item.get_local_id(0) + 5;
        // FAULT shuffle_in_half_a_sub_group: warp_mask
        if (!bug || value % 2 == 1) value = sycl::select_from_group(item.get_sub_group(), value, 0);
        sycl::group_barrier(item.get_group());
        out[item.get_local_id(0)] = value;
      });
  return out.read() == same(32, 5);
}

namespace {

sycl::event produce(sycl::queue& on, int* data) {
  return on.parallel_for<class produce_kernel>(32, [=](sycl::id<1> i) {
    // WITH queue_is_not_in_order
    // WITH copy_on_another_queue
    data[i] = 7;
  });
}

sycl::event consume(sycl::queue& on, const sycl::event& after, const int* data, int* out) {
  return on.parallel_for<class consume_kernel>(32, after, [=](sycl::id<1> i) {
    // FAULT queue_is_not_in_order: unordered kernel=consume of='192 bytes'
    out[i] = data[i];
  });
}

}  // namespace

FAULTY(queue_is_not_in_order) {
  const Array data(same(48, 0)), out(32);
  sycl::queue unordered;
  const sycl::event produced = produce(unordered, data.data());
  consume(unordered, bug ? sycl::event() : produced, data.data(), out.data());
  unordered.wait();
  return out.read() == same(32, 7);
}

FAULTY(copy_on_another_queue) {
  const Array data(same(48, 0));
  sycl::queue copier{sycl::property::queue::in_order()};
  std::vector<int> values(32);
  produce(queue(), data.data());
  if (!bug) queue().wait();
  // FAULT copy_on_another_queue: unordered host of='192 bytes'
  copier.copy(data.data(), values.data(), 32).wait();
  return values == same(32, 7);
}

CORRECT(accessors_order_two_queues) {
  std::vector<int> values = same(32, 0);
  sycl::buffer<int> buffer(values);
  for (int round = 0; round < 2; ++round) {
    sycl::queue().submit([&](sycl::handler& handler) {
      const sycl::accessor data(buffer, handler);
      handler.parallel_for<class accessors_order_two_queues>(32, [=](sycl::id<1> i) { ++data[i]; });
    });
  }
  return read(buffer) == same(32, 2);
}

CORRECT(group_algorithms) {
  const Array in(same(100, 1)), scanned(100), out(48);
  queue().parallel_for<class group_algorithms>(
      items(48), [in = in.data(), scanned = scanned.data(), out = out.data()](auto item) {
        const auto group = item.get_group();
        sycl::joint_inclusive_scan(group, in, in + 100, scanned, sycl::plus<>());
        const int total = sycl::group_broadcast(group, scanned[99], 3);
        const int before = sycl::exclusive_scan_over_group(group, 1, sycl::plus<>());
        const bool are_all = sycl::all_of_group(item.get_sub_group(), total == 100);
        out[item.get_local_id(0)] = are_all ? total + before : -1;
      });
  return out.read() == counting(48, 100);
}

CORRECT(reduction) {
  const Array sum(1);
  const sycl::property_list from_zero{sycl::property::reduction::initialize_to_identity()};
  queue().parallel_for<class reduction>(sycl::range(1000),
                                        sycl::reduction(sum.data(), sycl::plus<>(), from_zero),
                                        [](sycl::id<1> i, auto& total) { total += i[0]; });
  return sum.read()[0] == 499'500;
}

CORRECT(hierarchical) {
  const Array out(32);
  queue().submit([&](sycl::handler& handler) {
    handler.parallel_for_work_group<class hierarchical>(
        sycl::range(1), sycl::range(32), [out = out.data()](sycl::group<1> group) {
          int tile[32];
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { tile[item.get_local_id(0)] = item.get_local_id(0); });
          group.parallel_for_work_item([&](sycl::h_item<1> item) {
            out[item.get_local_id(0)] = tile[31 - item.get_local_id(0)];
          });
        });
  });
  return out.read() == counting(32, 31, -1);
}

CORRECT(lock_with_acquire_and_release) {
  const Array state(same(2, 0));
  queue().parallel_for<class lock_with_acquire_and_release>(items(64), [at = state.data()](auto) {
    const Atomic lock(at[0]);
    while (lock.exchange(1, sycl::memory_order::acquire) != 0) {
    }
    ++at[1];
    lock.store(0, sycl::memory_order::release);
  });
  return state.read() == std::vector{0, 64};
}
