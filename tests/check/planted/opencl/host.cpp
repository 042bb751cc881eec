// The host's side of the OpenCL cases, in the order of their kernels.

#include "launch.hpp"

using namespace weft::planted;

// addresses.cl

FAULTY(write_past_end) {
  const cl::Buffer out = uninitialised(100);
  launch("write_past_end", items(128, 64), out, 100, bug);
  return read(out) == counting(100);
}

FAULTY(write_before_start) {
  const cl::Buffer out = uninitialised(64);
  launch("write_before_start", items(64), out, 64, bug);
  return read(out) == counting(64, 63, -1);
}

FAULTY(unguarded_last_group) {
  const cl::Buffer out = uninitialised(128);
  launch("unguarded_last_group", items(128, 64), buffer(counting(100)), out, 100, bug);
  return read(out) == counting(128);
}

FAULTY(wild_index) {
  std::vector<int> indices = counting(32);
  if (bug) indices[5] = 2'000'000'000;
  const cl::Buffer out = uninitialised(32);
  launch("wild_index", items(32), buffer(counting(100)), buffer(indices), out);
  return read(out) == counting(32);
}

FAULTY(past_sub_buffer) {
  const cl::Buffer whole = buffer(same(96, 0));
  launch("past_sub_buffer", items(bug ? 33 : 32), part(whole, 32, 32));
  return read(whole) == table(96, [](int i) { return i / 32 == 1; });
}

FAULTY(width_for_height) {
  const cl::Buffer out = buffer(same(60, 0));
  launch("width_for_height", {cl::NDRange(8, 8), cl::NDRange(4, 4)}, out, 7, 6, bug);
  return read(out)[50] == 5;
}

FAULTY(before_local_array) {
  const cl::Buffer out = uninitialised(128);
  launch("before_local_array", items(128, 64), out, bug);
  return read(out) == table(128, [](int i) { return i % 64; });
}

FAULTY(short_local_argument) {
  const cl::Buffer out = uninitialised(64);
  launch("short_local_argument", items(64), out, cl::Local(bug ? 252 : 256), cl::Local(256));
  return read(out) == counting(64, 1);
}

FAULTY(empty_private_stack) {
  const cl::Buffer out = uninitialised(5);
  launch("empty_private_stack", items(5), out, bug);
  return read(out) == counting(5);
}

FAULTY(constant_index) {
  const cl::Buffer out = uninitialised(8);
  launch("constant_index", items(8), out, bug);
  return read(out) == counting(8);
}

FAULTY(past_program_constant) {
  const cl::Buffer out = uninitialised(8);
  launch("past_program_constant", items(8), out, bug ? 6 : 5);
  return read(out) == same(8, 28);
}

FAULTY(past_constant_argument) {
  const cl::Buffer out = uninitialised(8);
  launch("past_constant_argument", items(8), buffer(same(bug ? 4 : 5, 1)), out, 2);
  return read(out) == same(8, 5);
}

FAULTY(array_in_last_struct) {
  const cl::Buffer cells = uninitialised(4);
  launch("array_in_last_struct", items(1), cells, bug ? 4 : 3);
  return read(cells) == same(4, 3);
}

FAULTY(struct_copied_past_end) {
  const cl::Buffer out = uninitialised(32);
  launch("struct_copied_past_end", items(8), buffer(counting(32)), out, bug ? 1 : 0);
  return read(out) == counting(32);
}

FAULTY(vload_over_the_tail) {
  const cl::Buffer out = uninitialised(8);
  launch("vload_over_the_tail", items(8), buffer(same(bug ? 31 : 32, 1)), out);
  return read(out) == same(8, 4);
}

FAULTY(signed_char_as_bin) {
  const cl::Buffer bins = buffer(same(256, 0));
  const std::vector<unsigned char> text{'a', 'b', 0xe9, 'c'};
  launch("signed_char_as_bin", items(4), buffer(text), bins, bug);
  return read(bins)[0xe9] == 1;
}

FAULTY(async_copy_too_long) {
  const cl::Buffer out = uninitialised(32);
  launch("async_copy_too_long", items(32), buffer(counting(128)), out, bug ? 128 : 32);
  return read(out) == counting(32, 31, -1);
}

FAULTY(int_inside_bytes) {
  const cl::Buffer out = uninitialised(8);
  launch("int_inside_bytes", items(8), buffer(counting(16)), out, bug ? 3 : 4);
  return read(out) == counting(8, 1);
}

FAULTY(cast_for_vstore) {
  const cl::Buffer out = buffer(same(33, 0));
  launch("cast_for_vstore", items(8), out, bug);
  return read(out) == table(33, [](int i) { return i > 0; });
}

CORRECT(packed_and_three_wide) {
  const cl::Buffer out = uninitialised(8);
  launch("packed_and_three_wide", items(8), uninitialised(10), buffer(same(24, 1)), out);
  return read(out) == same(8, 3);
}

CORRECT(loads_that_a_guard_skips) {
  const cl::Buffer out = uninitialised(64);
  launch("loads_that_a_guard_skips", items(64), buffer(same(70, 1)), cl::Buffer(), out, 70);
  return read(out) == table(64, [](int i) { return i < 6 ? 2 : 1; });
}

CORRECT(vector_is_put_back) {
  const cl::Buffer data = buffer(same(32, 0));
  launch("vector_is_put_back", items(8), data, data);
  return read(data) == table(32, [](int i) { return i % 4 == 0 ? 1 : 0; });
}

// lifetimes.cl

FAULTY(released_argument) {
  cl::Buffer out = uninitialised(32);
  cl::Kernel kernel = find_kernel("released_argument");
  kernel.setArg(0, out);
  if (bug) out = buffer(same(32, 0));
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  const std::size_t count = 32;
  // FAULT released_argument: use_after_free host count=1 of='128 bytes'
  clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
  return read(out) == same(32, 1);
}

FAULTY(pointer_kept_past_release) {
  const cl::Buffer view = uninitialised(2), out = uninitialised(32);
  cl::Buffer values = buffer(counting(40));
  launch("keep_pointer", items(1), view, values).wait();
  if (bug) values = cl::Buffer();
  launch("pointer_kept_past_release", items(32), view, out);
  return read(out) == counting(32);
}

FAULTY(host_pointer_in_struct) {
  const std::vector<int> on_host = counting(32);
  const cl::Buffer view = buffer(std::vector{on_host.data()});
  const cl::Buffer values = buffer(on_host), out = uninitialised(32);
  if (!bug) launch("keep_pointer", items(1), view, values);
  launch("host_pointer_in_struct", items(32), view, out);
  return read(out) == on_host;
}

FAULTY(released_twice) {
  cl_mem memory = clCreateBuffer(cl::Context::getDefault()(), 0, 400, nullptr, nullptr);
  if (bug) clReleaseMemObject(memory);
  // FAULT released_twice: double_free host count=1 of='400 bytes'
  return clReleaseMemObject(memory) == CL_SUCCESS;
}

FAULTY(retained_once_too_often) {
  // FAULT retained_once_too_often: leak host count=1 of='400 bytes'
  cl_mem memory = clCreateBuffer(cl::Context::getDefault()(), 0, 400, nullptr, nullptr);
  if (bug) clRetainMemObject(memory);
  return clReleaseMemObject(memory) == CL_SUCCESS;
}

FAULTY(input_never_written) {
  const cl::Buffer in = uninitialised(40), out = uninitialised(32);
  if (!bug) cl::CommandQueue::getDefault().enqueueFillBuffer(in, 4, 0, 160);
  launch("input_never_written", items(32), in, out);
  return read(out) == same(32, 5);
}

FAULTY(boundary_never_set) {
  const cl::Buffer cells = uninitialised(33), copy = uninitialised(33), out = uninitialised(32);
  launch("fill_interior", items(33), cells, bug ? 1 : 0);
  cl::enqueueCopyBuffer(cells, copy, 0, 0, 132);
  launch("boundary_never_set", items(32), copy, out);
  return read(out) == same(32, 2);
}

FAULTY(unset_scalar_in_vector) {
  const cl::Buffer cells = uninitialised(8), out = uninitialised(32);
  launch("fill_interior", items(8), cells, bug ? 1 : 0);
  launch("unset_scalar_in_vector", items(8), cells, out);
  return read(out) == same(32, 1);
}

FAULTY(local_bins_not_cleared) {
  const cl::Buffer out = uninitialised(32);
  launch("local_bins_not_cleared", items(32), out, bug);
  return read(out) == counting(32, 31, -1);
}

FAULTY(local_left_by_first_group) {
  const cl::Buffer out = uninitialised(128);
  launch("local_left_by_first_group", items(128, 32), out, cl::Local(4), bug);
  return read(out) == counting(128, 0, 3);
}

CORRECT(padding_is_copied) {
  const cl::Buffer out = uninitialised(32);
  launch("padding_is_copied", items(32), uninitialised(32 * 8), out);
  return read(out) == counting(32, 35, -1);
}

CORRECT(vectors_written_by_component) {
  const cl::Buffer out = uninitialised(8);
  launch("vectors_written_by_component", items(8), uninitialised(32), out);
  return read(out) == counting(8, 1);
}

CORRECT(written_through_a_map_or_in_place) {
  std::vector<int> in_place = counting(32);
  const cl::Buffer used(in_place.begin(), in_place.end(), /*readOnly=*/false, /*useHostPtr=*/true);
  const cl::Buffer mapped = uninitialised(32);
  void* place = cl::enqueueMapBuffer(mapped, CL_TRUE, CL_MAP_WRITE, 0, 128);
  std::ranges::copy(in_place, static_cast<int*>(place));
  cl::enqueueUnmapMemObject(mapped, place);
  launch("increment", items(32), used);
  launch("increment", items(32), mapped);
  return read(used) == counting(32, 1) && read(mapped) == counting(32, 1);
}

// synchronisation.cl

FAULTY(transpose_without_barrier) {
  const cl::Buffer data = buffer(counting(64));
  launch("transpose_without_barrier", {cl::NDRange(8, 8), cl::NDRange(8, 8)}, data, bug);
  return read(data) == table(64, [](int i) { return i % 8 * 8 + i / 8; });
}

FAULTY(scan_overwrites_its_input) {
  const cl::Buffer data = buffer(same(64, 1));
  launch("scan_overwrites_its_input", items(64), data, cl::Local(256), bug);
  return read(data) == counting(64, 1);
}

FAULTY(histogram_loses_updates) {
  const cl::Buffer out = uninitialised(4);
  launch("histogram_loses_updates", items(64), out, bug);
  return read(out) == same(4, 16);
}

FAULTY(shift_in_place) {
  const cl::Buffer data = buffer(counting(64));
  launch("shift_in_place", items(64), data, bug);
  return read(data) == table(64, [](int i) { return (i + 1) % 64; });
}

FAULTY(all_write_the_result) {
  const cl::Buffer out = uninitialised(2);
  launch("all_write_the_result", items(64, 32), out, bug);
  return read(out) == std::vector{0, 32};
}

FAULTY(count_read_while_it_grows) {
  const cl::Buffer out = uninitialised(1);
  launch("count_read_while_it_grows", items(64), out, bug);
  return read(out)[0] == 64;
}

FAULTY(return_before_barrier) {
  const cl::Buffer out = uninitialised(100);
  launch("return_before_barrier", items(128, 64), out, 100, bug);
  return read(out) == counting(100);
}

FAULTY(barrier_in_each_arm) {
  const cl::Buffer out = uninitialised(64);
  launch("barrier_in_each_arm", items(64, 32), out, bug);
  return read(out) == same(64, 1);
}

FAULTY(barrier_in_shrinking_loop) {
  const cl::Buffer out = uninitialised(64);
  launch("barrier_in_shrinking_loop", items(64), out, bug);
  return read(out) == same(64, 6);
}

CORRECT(neighbouring_bytes_and_one_flag) {
  const cl::Buffer out = uninitialised(64);
  launch("neighbouring_bytes_and_one_flag", items(64), uninitialised(16), out);
  return read(out) == counting(64, 64, -1);
}

CORRECT(whole_groups_leave_or_loop) {
  const cl::Buffer out = buffer(same(1, 0));
  launch("whole_groups_leave_or_loop", items(192, 64), out, cl::Local(256));
  return read(out)[0] == 2 * 2016;
}

FAULTY(second_queue_does_not_wait) {
  const cl::Buffer data = buffer(same(48, 0)), out = uninitialised(32);
  cl::CommandQueue first = new_queue(), second = new_queue();
  const cl::Event produced = launch("produce", {first, 32}, data, 7);
  first.flush();
  launch("consume", {second, unless(bug, produced), 32}, data, out).wait();
  first.finish();
  return read(out) == same(32, 7);
}

FAULTY(out_of_order_queue) {
  const cl::Buffer data = buffer(same(48, 0)), out = uninitialised(32);
  cl::CommandQueue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  // WITH out_of_order_queue
  queue.enqueueFillBuffer(data, 7, 0, 192);
  if (!bug) queue.enqueueBarrierWithWaitList();
  launch("consume", {queue, 32}, data, out);
  queue.finish();
  return read(out) == same(32, 7);
}

CORRECT(two_queues_share_a_buffer) {
  const cl::Buffer in = buffer(same(32, 3)), out = uninitialised(64);
  cl::CommandQueue first = new_queue(), second = new_queue();
  launch("consume", {first, 32}, in, part(out, 0, 32));
  launch("consume", {second, 32}, in, part(out, 32, 32));
  first.finish();
  second.finish();
  return read(out) == same(64, 3);
}
