#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

/// Running a program on Weft, for `weft run` and for the subcommands that gather what it leaves.
/// A `command` ends with a null pointer, as argv does.
namespace weft::tools {

/// Makes Weft the only OpenCL platform of the programs that this process starts. With `as_driver`,
/// they also find Weft's libcuda.so.1 in place of NVIDIA's. False, and says why, if WEFT_DEVICE
/// selects no device.
[[nodiscard]] bool prepare_environment(bool as_driver);

/// Returns only if the program cannot be started, with a shell's status for that.
int become(std::span<char* const> command);

struct Ending {
  bool has_started = true;
  int exit_status = 0;
  int signal = 0;  ///< That killed the program, or 0.
};

/// Runs the program as a child, and calls `meanwhile` many times a second until it ends. Signals
/// that are sent to this process go on to the child, so this process is left to finish its work.
/// If the path of the `report` is -, the program's output joins its errors, and leaves that alone.
Ending supervise(std::span<char* const> command, std::string_view report,
                 const std::function<void()>& meanwhile = {});

/// Makes this process end as the child did. It returns the exit status, or else dies of the same
/// signal, without running any destructor.
int imitate(const Ending& ending);

/// A new, private folder under TMPDIR, which is removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(std::string_view name);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// It is absolute, since programs change their folder.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weft::tools
