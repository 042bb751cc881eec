#pragma once

#include <memory>
#include <string>

#include "core/queue.hpp"
#include "devices/cpu/cpu_device.hpp"

/// Buffers of characters, so that their contents read well in a test.
namespace weft::test {

using BufferPointer = std::shared_ptr<core::Buffer>;

inline std::unique_ptr<core::Device> make_cpu_device(const Config& config) {
  return std::move(cpu::make_cpu_devices(config).front());
}

inline std::shared_ptr<core::Queue> make_queue(core::Device& device,
                                               core::Queue::Options options = {}) {
  return std::make_shared<core::Queue>(device, std::move(options));
}

inline BufferPointer upload(core::Queue& queue, const std::string& text) {
  auto buffer = std::make_shared<core::Buffer>(text.size());
  queue.run(core::Copy{core::Region::at(text.data()), {buffer}, {text.size(), 1, 1}});
  return buffer;
}

inline std::string download(core::Queue& queue, const BufferPointer& buffer) {
  std::string text(buffer->size(), '?');
  queue.run(core::Copy{{buffer}, core::Region::at(text.data()), {text.size(), 1, 1}});
  return text;
}

inline core::Fill fill(const BufferPointer& buffer, char letter, core::Range range) {
  return {{buffer, range.offset}, {range.size, 1, 1}, {static_cast<std::byte>(letter)}};
}

inline core::Fill fill(const BufferPointer& buffer, char letter) {
  return fill(buffer, letter, {0, buffer->size()});
}

/// A wait list of one event, for the length of a call.
inline std::array<core::Event*, 1> after(core::Event& event) { return {&event}; }

}  // namespace weft::test
