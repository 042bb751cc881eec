#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "image/encoding.hpp"
#include "image/gpu_names.hpp"
#include "runtime/compiler_client.hpp"
#include "tools/commands.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

/// One string of options, which the compiler splits back into exactly these words.
std::string join_quoted(const std::vector<std::string>& words) {
  std::ostringstream text;
  for (const std::string& word : words) {
    text << std::quoted(word) << ' ';
  }
  return text.str();
}

image::Listing listing_for(std::string_view emit) {
  if (emit == "image") {
    return image::Listing::none;
  }
  return emit == "ir" ? image::Listing::ir : image::Listing::assembly;
}

void choose_target(const BuildOrder& order, image::Request& request) {
  if (order.target.starts_with("sm_")) {
    request.gpu = image::parse_gpu_target(order.target);
  } else if (order.emit == "ptx" && order.target.empty()) {
    request.gpu.emplace();
  } else if (order.emit == "ptx") {
    fail(Cause::invalid_value,
         "PTX is for a GPU, and '{}' is none. Give --target one such as sm_90", order.target);
  } else {
    request.target =
        order.target.empty() ? image::host_cpu_target() : image::parse_cpu_target(order.target);
  }
  if (request.gpu && order.report) {
    fail(Cause::invalid_value,
         "--report is about vectorising for a CPU, so leave it out for a GPU");
  }
}

void refuse_to_overwrite(const std::string& source, const std::string& output) {
  std::error_code missing;
  if (fs::equivalent(source, output, missing)) {
    fail(Cause::invalid_value, "the output would overwrite the source '{}'. Give -o another name",
         source);
  }
}

}  // namespace

int build(const BuildOrder& order) {
  const image::Listing listing = listing_for(order.emit);
  const bool is_text = listing != image::Listing::none;
  const std::string output = order.output.empty() && is_text ? "-" : order.output;
  if (output.empty() && !order.report) {
    fail(Cause::invalid_value, "name the output with -o FILE, or ask for a --report");
  }

  image::Request request = {
      .source = image::SourceFile{order.input, read_file(order.input)},
      .options = join_quoted(order.options),
      .listing = listing,
      .report = order.report,
  };
  choose_target(order, request);
  const image::Reply reply = runtime::CompilerClient(config()).compile(request);
  fmt::print(stderr, "{}", reply.log);
  if (reply.verdict != image::Verdict::built) {
    return EXIT_FAILURE;
  }

  refuse_to_overwrite(order.input, output);
  for (const image::Dependency& header : reply.dependencies) {
    refuse_to_overwrite(header.path, output);
  }
  if (!output.empty()) {
    write_file(output, is_text ? reply.listing : image::encode(reply.image));
  }
  fmt::print(output == "-" ? stderr : stdout, "{}", reply.report);
  return EXIT_SUCCESS;
}

}  // namespace weft::tools
