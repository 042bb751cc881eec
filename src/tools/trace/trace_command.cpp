#include "tools/trace/trace_command.hpp"

#include <csignal>
#include <cstdlib>

#include "base/log.hpp"
#include "base/output_file.hpp"
#include "tools/supervise.hpp"
#include "tools/trace/gather.hpp"
#include "tools/trace/meeting.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

/// By default the records go beside the output, which ranks on other nodes can usually reach.
fs::path stem_of_folder(const std::string& output) {
  const fs::path beside = fs::absolute(output).parent_path();
  fs::path parent = OutputFile::is_stream(output) ? fs::temp_directory_path() : beside;
  if (!config().trace_dir.empty()) {
    parent = config().trace_dir;
    std::error_code ignored;  // The meeting will say what is wrong.
    fs::create_directories(parent, ignored);
  }
  constexpr std::size_t most_letters = 200;  // A name may have 255.
  const std::string name = fs::path(output).filename().string().substr(0, most_letters);
  return fs::absolute(parent / (name + ".parts"));
}

void say_how_to_gather(const fs::path& folder) {
  tell_user(fmt::format("the records stay in '{}', for `weft trace --from`", folder.native()));
}

}  // namespace

int record_trace(const TraceOrder& order, std::span<char* const> command) {
  if (!OutputFile::is_stream(order.output)) {
    const OutputFile can_be_written(order.output);
  }
  if (!prepare_environment(/*as_driver=*/false)) {
    return EXIT_FAILURE;
  }
  trace::Meeting meeting(stem_of_folder(order.output), find_job_place());
  setenv("WEFT_TRACE_DIR", meeting.folder().c_str(), /*replace=*/1);

  const Ending ending = supervise(command, order.output);
  const trace::WallTime end = std::chrono::system_clock::now();
  const bool has_failed = ending.exit_status != 0 || ending.signal != 0;
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead, and says why.
  const auto gather = [&] {
    return trace::gather(meeting.folder(), order.output, end,
                         has_failed ? trace::IfEmpty::spare : trace::IfEmpty::replace);
  };
  const auto write = [&](trace::Meeting::Turn turn) {
    if (!ending.has_started) {
      return;
    }
    if (turn == trace::Meeting::Turn::last) {
      print(gather(), order.output);
    } else if (!OutputFile::is_stream(order.output) && gather().slices > 0) {
      tell_user(fmt::format("a rank has failed, and '{}' has the timeline so far", order.output));
    }
  };
  try {
    if (!meeting.leave(has_failed, write)) {
      tell_user("not every rank was started by `weft trace`");
      say_how_to_gather(meeting.folder());
    }
  } catch (const std::exception& error) {
    tell_user(error.what());
    say_how_to_gather(meeting.folder());
    if (!has_failed) {
      return EXIT_FAILURE;
    }
  }
  return imitate(ending);
}

int gather_trace(const TraceOrder& order) {
  const trace::Report report =
      trace::gather(order.from, order.output, std::nullopt, trace::IfEmpty::spare);
  print(report, order.output);
  return report.slices > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace weft::tools
