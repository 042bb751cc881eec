#include "runtime/debugger.hpp"

#include <unistd.h>

#include <deque>
#include <exception>
#include <string>

#include "base/settings.hpp"
#include "base/system_file.hpp"
#include "devices/cpu/shared_object.hpp"
#include "image/encoding.hpp"
#include "runtime/compiler_client.hpp"

namespace weft::runtime {
namespace {

bool is_traced() {
  constexpr std::string_view label = "\nTracerPid:\t";
  const std::string status = read_if_present("/proc/self/status");
  const std::size_t at = status.find(label);
  return at != std::string::npos && status[at + label.size()] != '0';
}

}  // namespace

void show_lines_to_debugger(const void* stored_image) noexcept {
  try {
    static const bool has_debugger = is_traced();
    if (!has_debugger) {
      return;
    }
    const Config settings = peek_at_settings();
    image::Image image = image::decode_image(image::image_at(stored_image));
    if (settings.debug) {
      const image::Request request = {.inputs = {image},
                                      .target = image::host_cpu_target(),
                                      .purpose = image::Purpose::debugging};
      image = CompilerClient(settings).compile(request).image;
    }
    if (image.native && image.native->shared_object.find(".debug_line") != std::string::npos) {
      static auto* const copies = new std::deque<cpu::SharedObject>;
      copies->emplace_back(memory_file("weft-lines", image.native->shared_object));
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a launch will report it.
  }
}

}  // namespace weft::runtime
