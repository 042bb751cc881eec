#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "comm/queues/any_queue.hpp"

namespace weft::test {

/// All of these share one context. Out of order, it puts a barrier before each command.
class OpenClQueue final : public AnyQueue {
 public:
  OpenClQueue(int ordinal, bool in_order);
  OpenClQueue(const OpenClQueue&) = delete;
  OpenClQueue& operator=(const OpenClQueue&) = delete;
  ~OpenClQueue() override;

  comm::On on() override;
  bool finish() override;
  Array allocate(std::size_t count) override;
  comm::Window<int> expose(Array array) override;
  Ints download(Array array) override;
  void count_from(Array array, int first) override;
  void add(Array array, int amount) override;

  static cl_context context();
  /// What the context's callback was last told.
  static const std::string& last_error();

  /// With no barrier. The caller releases the event, if it asks for one.
  void launch(const char* name, Array array, int argument, std::span<const cl_event> after = {},
              cl_event* event = nullptr) const;

  cl_command_queue queue = nullptr;

 private:
  void keep_order() const;

  bool in_order_;
  std::vector<cl_mem> buffers_;
};

}  // namespace weft::test
