#include "tools/trace/gather.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <list>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/log.hpp"
#include "base/output_file.hpp"
#include "base/plural.hpp"
#include "tools/trace/summary.hpp"

namespace weft::trace {
namespace {

namespace fs = std::filesystem;

class MappedFile {
 public:
  explicit MappedFile(const fs::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0) {
      fail_with_errno("read", path.native());
    }
    size_ = status.st_size;
    start_ = size_ > 0 ? mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.get(), 0) : nullptr;
    if (start_ == MAP_FAILED) {
      fail_with_errno("read", path.native());
    }
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(start_, size_); }

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_;
  std::size_t size_;
};

}  // namespace

Report gather(const fs::path& folder, const std::string& output, std::optional<WallTime> end,
              IfEmpty if_empty) {
  std::list<MappedFile> files;
  std::vector<JournalText> journals;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == journal_suffix) {
      journals.push_back({entry.path(), files.emplace_back(entry.path()).bytes()});
    }
  }
  if (error) {
    fail(Cause::system, "cannot read '{}': {}", folder.native(), error.message());
  }
  OutputFile file(output);
  Report report = merge(journals, end, [&](std::string_view text) { file.write(text); });
  if (report.slices > 0 || if_empty == IfEmpty::replace || !file.would_replace()) {
    file.commit();
  }
  return report;
}

void print(const Report& report, const std::string& output) {
  if (report.slices == 0) {
    tell_user("the timeline is empty, since no process recorded a call to Weft");
  } else {
    tell_user(fmt::format("where the time went in {}, summed over {}:{}", show_time(report.span),
                          report.processes == 1 ? "threads and queues"
                                                : fmt::format("{} processes", report.processes),
                          report.table));
    tell_user(fmt::format("wrote {} to {}, which https://ui.perfetto.dev opens",
                          count_of(report.slices, "slice"),
                          output == "-" ? "standard output" : "'" + output + "'"));
  }
  for (const std::string& remark : report.remarks) {
    tell_user(remark);
  }
}

}  // namespace weft::trace
