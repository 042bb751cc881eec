// Accesses that are out of bounds or misaligned, and memory that is freed, never freed, never
// written, or not for whoever touches it.

#include <array>

#include "array.hpp"

using namespace weft::planted;

FAULTY(write_past_end) {
  const Array out(100);
  queue().parallel_for<class write_past_end>(bug ? 101 : 100, [out = out.data()](sycl::id<1> i) {
    // FAULT write_past_end: out_of_bounds count=1 item=100 of='400 bytes'
    out[i] = i;
  });
  return out.read() == counting(100);
}

FAULTY(accessor_before_start) {
  std::vector<int> values = counting(100);
  sycl::buffer<int> input(values), output(64);
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor in(input, handler, sycl::read_only);
    const sycl::accessor out(output, handler, sycl::write_only, sycl::no_init);
    handler.parallel_for<class accessor_before_start>(64, [=](sycl::item<1> item) {
      const int i = item[0];
      // FAULT accessor_before_start: out_of_bounds count=1 item=0 of='400 bytes'
      out[i] = bug || i > 0 ? in[i - 1] : -1;
    });
  });
  return read(output) == counting(64, -1);
}

FAULTY(row_past_2d_accessor) {
  sycl::buffer<int, 2> image(sycl::range(6, 10));
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor pixels(image, handler, sycl::write_only, sycl::no_init);
    const sycl::nd_range<2> rounded_up({8, 10}, {4, 5});
    handler.parallel_for<class row_past_2d_accessor>(rounded_up, [=](sycl::nd_item<2> item) {
      const std::size_t y = item.get_global_id(0), x = item.get_global_id(1);
      // FAULT row_past_2d_accessor: out_of_bounds count=20 of='240 bytes'
      if (bug || y < 6) pixels[y][x] = 10 * y + x;
    });
  });
  return read(image) == counting(60);
}

FAULTY(past_sub_buffer) {
  std::vector<int> values = same(96, 0);
  sycl::buffer<int> whole(values), middle(whole, 32, 32);
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor part(middle, handler);
    // FAULT past_sub_buffer: out_of_bounds count=1 item=32 of='128 bytes'
    handler.parallel_for<class past_sub_buffer>(32 + bug, [=](sycl::id<1> i) { part[i] = 1; });
  });
  return read(whole) == table(96, [](int i) { return i / 32 == 1; });
}

FAULTY(past_local_accessor) {
  const Array out(32);
  queue().submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> tile(bug ? 32 : 33, handler), next(40, handler);
    handler.parallel_for<class past_local_accessor>(items(32), [=, out = out.data()](auto item) {
      const int t = item.get_local_id(0);
      next[t] = 1;
      // FAULT past_local_accessor: out_of_bounds count=1 item=31 of='128 bytes'
      tile[t + 1] = t;
      sycl::group_barrier(item.get_group());
      out[t] = tile[1] + next[t];
    });
  });
  return out.read() == same(32, 1);
}

FAULTY(past_private_std_array) {
  const Array out(8);
  queue().parallel_for<class past_private_std_array>(8, [=, out = out.data()](sycl::id<1> i) {
    std::array<int, 4> counts{};
    // FAULT past_private_std_array: out_of_bounds count=1 item=7 of='16 bytes'
    counts[(i[0] + bug) / 2] = 1;
    out[i] = counts[0] + counts[1] + counts[2] + counts[3];
  });
  return out.read() == same(8, 1);
}

constexpr int squares[4] = {0, 1, 4, 9};
FAULTY(past_constexpr_table) {
  const Array out(5);
  queue().parallel_for<class past_constexpr_table>(5, [=, out = out.data()](sycl::id<1> i) {
    // FAULT past_constexpr_table: out_of_bounds count=1 item=4 of=squares
    out[i] = bug || i[0] < 4 ? squares[i] : 16;
  });
  return out.read() == table(5, [](int i) { return i * i; });
}

template <class T>
struct SparseRows {
  const int* starts;
  const T* values;
  T* sums;

  void operator()(sycl::id<1> row) const {
    T sum = 0;
    // FAULT functor_past_last_row: out_of_bounds kernel=SparseRows count=1 item=3 of='28 bytes'
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k];
    sums[row] = sum;
  }
};
FAULTY(functor_past_last_row) {
  const Array starts(counting(5, 0, 2)), values(same(bug ? 7 : 8, 1)), sums(4);
  queue().parallel_for(4, SparseRows<int>{starts.data(), values.data(), sums.data()});
  return sums.read() == same(4, 2);
}

FAULTY(atomic_past_shared_usm) {
  int* bins = sycl::malloc_shared<int>(10, queue());
  std::fill_n(bins, 10, 0);
  queue().parallel_for<class atomic_past_shared_usm>(100, [=](sycl::id<1> i) {
    // FAULT atomic_past_shared_usm: out_of_bounds count=10 of='40 bytes'
    Atomic(bins[i[0] % 10 + bug]).fetch_add(1);
  });
  queue().wait();
  const bool is_right = std::vector(bins, bins + 10) == same(10, 10);
  sycl::free(bins, queue());
  return is_right;
}

FAULTY(far_past_in_3d) {
  const Array out(64);
  const std::size_t plane = bug ? 1 << 24 : 16;
  queue().parallel_for<class far_past_in_3d>(sycl::range(4, 4, 4), [=, out = out.data()](auto i) {
    // FAULT far_past_in_3d: out_of_bounds count=48 of='256 bytes'
    out[i[0] * plane + i[1] * 4 + i[2]] = i.get_linear_id();
  });
  return out.read() == counting(64);
}

FAULTY(vec_load_over_the_tail) {
  std::vector<int> values = same(bug ? 31 : 32, 1);
  sycl::buffer<int> input(values);
  const Array out(8);
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor in(input, handler, sycl::read_only);
    handler.parallel_for<class vec_load_over_the_tail>(8, [=, out = out.data()](sycl::id<1> i) {
      sycl::int4 four;
      // FAULT vec_load_over_the_tail: out_of_bounds item=7 of='124 bytes'
      four.load(i, in.get_multi_ptr<sycl::access::decorated::no>());
      out[i] = four.x() + four.y() + four.z() + four.w();
    });
  });
  return out.read() == same(8, 4);
}

FAULTY(joint_reduce_past_end) {
  const Array in(same(100, 1)), out(8);
  const int* const first = in.data();
  queue().parallel_for<class joint_reduce_past_end>(items(8), [=, out = out.data()](auto item) {
    // FAULT joint_reduce_past_end: out_of_bounds count=1 of='400 bytes'
    const int sum = sycl::joint_reduce(item.get_group(), first, first + 100 + bug, sycl::plus<>());
    out[item.get_local_id(0)] = sum;
  });
  return out.read() == same(8, 100);
}

FAULTY(past_hierarchical_tile) {
  const Array out(1);
  const auto kernel = [=, out = out.data()](sycl::group<1> group) {
    int tile[8];
    group.parallel_for_work_item([&](sycl::h_item<1> item) {
      // FAULT past_hierarchical_tile: out_of_bounds count=1 of=tile
      tile[item.get_local_id(0) + bug] = 1;
    });
    *out = tile[3];
  };
  queue().submit([&](sycl::handler& handler) {
    handler.parallel_for_work_group<class past_hierarchical_tile>(sycl::range(1), sycl::range(8),
                                                                  kernel);
  });
  return out.read()[0] == 1;
}

FAULTY(vec_at_odd_offset) {
  const Array out(same(36, 1));
  auto* vectors = reinterpret_cast<sycl::int4*>(out.data() + (bug ? 2 : 4));
  queue().parallel_for<class vec_at_odd_offset>(8, [=](sycl::id<1> i) {
    // FAULT vec_at_odd_offset: misaligned of='144 bytes'
    vectors[i] = sycl::int4(1);
  });
  return out.read() == same(36, 1);
}

FAULTY(double_between_ints) {
  const Array record(same(4, 1));
  auto* weight = reinterpret_cast<double*>(record.data() + (bug ? 1 : 2));
  // FAULT double_between_ints: misaligned count=1 of='16 bytes'
  queue().single_task<class double_between_ints>([=] { *weight = 0; });
  return record.read() == std::vector{1, 1, 0, 0};
}

FAULTY(freed_before_launch) {
  int* data = sycl::malloc_device<int>(32, queue());
  if (bug) sycl::free(data, queue());
  // FAULT freed_before_launch: use_after_free count=32 of='128 bytes'
  queue().parallel_for<class freed_before_launch>(32, [=](sycl::id<1> i) { data[i] = 1; });
  int last = 0;
  if (!bug) queue().copy(data + 31, &last, 1);
  queue().wait();
  if (!bug) sycl::free(data, queue());
  return last == 1;
}

FAULTY(graph_outlives_its_memory) {
  namespace graphs = sycl::ext::oneapi::experimental;
  const Array out(32);
  auto in = std::make_unique<Array>(counting(40));
  graphs::command_graph graph(queue().get_context(), queue().get_device());
  graph.begin_recording(queue());
  queue().parallel_for<class graph_outlives_its_memory>(
      32, [in = in->data(), out = out.data()](sycl::id<1> i) {
        // FAULT graph_outlives_its_memory: use_after_free count=32 of='160 bytes'
        out[i] = in[i];
      });
  graph.end_recording();
  auto executable = graph.finalize();
  queue().ext_oneapi_graph(executable).wait();
  if (bug) in.reset();
  queue().ext_oneapi_graph(executable).wait();
  return out.read() == counting(32);
}

FAULTY(freed_twice) try {
  int* data = sycl::malloc_shared<int>(100, queue());
  if (bug) sycl::free(data, queue());
  // FAULT freed_twice: double_free host count=1 of='400 bytes'
  sycl::free(data, queue());
  return true;
} catch (const sycl::exception&) {
  return false;
}

FAULTY(frees_what_new_gave) try {
  const auto from_new = std::make_unique<int>();
  int* data = bug ? from_new.get() : sycl::malloc_host<int>(1, queue());
  // FAULT frees_what_new_gave: invalid_free host count=1
  sycl::free(data, queue());
  return true;
} catch (const sycl::exception&) {
  return false;
}

FAULTY(never_freed) {
  // FAULT never_freed: leak host count=1 of='400 bytes'
  int* data = sycl::malloc_device<int>(100, queue());
  if (!bug) sycl::free(data, queue());
  return data != nullptr;
}

FAULTY(host_reads_device_memory) {
  const Array data(counting(100));
  // FAULT host_reads_device_memory: host_access_to_device host of='400 bytes'
  const volatile int fifth = bug ? data.data()[5] : data.read()[5];
  return fifth == 5;
}

FAULTY(kernel_captures_a_vector) {
  const std::vector<int> values = counting(32);
  const Array copy(values), out(32);
  const int* in = bug ? values.data() : copy.data();
  queue().parallel_for<class kernel_captures_a_vector>(32, [=, out = out.data()](sycl::id<1> i) {
    // FAULT kernel_captures_a_vector: device_access_to_host count=32
    out[i] = in[i];
  });
  return out.read() == values;
}

FAULTY(memset_sized_in_elements) {
  const Array sums(64);
  queue().memset(sums.data(), 0, bug ? 64 : 64 * sizeof(int));
  queue().parallel_for<class memset_sized_in_elements>(64, [sums = sums.data()](sycl::id<1> i) {
    // FAULT memset_sized_in_elements: uninitialised count=48 of='256 bytes'
    sums[i] += i;
  });
  return sums.read() == counting(64);
}

FAULTY(buffer_never_written) {
  sycl::buffer<int> buffer(32);
  if (!bug) std::ranges::fill(sycl::host_accessor(buffer), 2);
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor data(buffer, handler);
    // FAULT buffer_never_written: uninitialised count=32 of='128 bytes'
    handler.parallel_for<class buffer_never_written>(32, [=](sycl::id<1> i) { data[i] *= 3; });
  });
  return read(buffer) == same(32, 6);
}

FAULTY(halo_never_loaded) {
  const Array out(32);
  const auto kernel = [=, out = out.data()](auto item, const auto& tile) {
    const int t = item.get_local_id(0);
    tile[t] = 1;
    if (!bug && t == 0) tile[32] = 1;
    sycl::group_barrier(item.get_group());
    // FAULT halo_never_loaded: uninitialised count=1 item=31 of='132 bytes'
    out[t] = tile[t] + tile[t + 1];
  };
  launch_with_tile<class halo_never_loaded>(items(32), 33, kernel);
  return out.read() == same(32, 2);
}

CORRECT(ranged_accessor_and_stream) {
  std::vector<int> values = same(64, 0);
  sycl::buffer<int> buffer(values);
  queue().submit([&](sycl::handler& handler) {
    const sycl::accessor upper(buffer, handler, sycl::range(32), sycl::id(32));
    const sycl::stream log(256, 64, handler);
    handler.parallel_for<class ranged_accessor_and_stream>(32, [=](sycl::id<1> i) {
      upper[i] = 1;
      if (i[0] < 2) log << "# item " << i[0] << sycl::endl;
    });
  });
  return read(buffer) == table(64, [](int i) { return i / 32; });
}

CORRECT(host_task_and_host_usm) {
  int* data = sycl::malloc_host<int>(32, queue());
  queue().submit(
      [&](sycl::handler& handler) { handler.host_task([=] { std::fill_n(data, 32, 1); }); });
  queue().parallel_for<class host_task_and_host_usm>(32, [=](sycl::id<1> i) { data[i] += i; });
  queue().wait();
  const bool is_right = std::vector(data, data + 32) == counting(32, 1);
  sycl::free(data, queue());
  return is_right;
}
