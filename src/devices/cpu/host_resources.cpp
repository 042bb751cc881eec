#include "devices/cpu/host_resources.hpp"

#include <algorithm>
#include <cerrno>
#include <limits>

#include "base/system_file.hpp"

namespace weft::cpu {
namespace {

bool lists(std::string_view list, std::string_view name) {
  return std::ranges::count(split(list, ','), name) != 0;
}

/// Where this process's control group lies in the file system.
struct Group {
  std::string mount_point;
  std::string path;  ///< Below the mount point, with no slash at its end.
};

/// Reads /proc/self/cgroup and /proc/self/mountinfo, as proc(5) and cgroups(7) describe them.
class Cgroups {
 public:
  explicit Cgroups(const std::string& root)
      : root_(root),
        memberships_(read_if_present(root + "/proc/self/cgroup")),
        mounts_(read_if_present(root + "/proc/self/mountinfo")) {}

  /// The folders of the group and its ancestors. Version 2 has one tree, for no named `controller`.
  [[nodiscard]] std::vector<std::string> folders(std::string_view controller) const {
    std::vector<std::string> folders;
    if (std::optional<Group> group = locate(controller)) {
      for (; !group->path.empty(); group->path.erase(group->path.rfind('/'))) {
        folders.push_back(root_ + group->mount_point + group->path);
      }
      folders.push_back(root_ + group->mount_point);
    }
    return folders;
  }

 private:
  [[nodiscard]] std::optional<std::string_view> membership(std::string_view controller) const {
    for (const std::string_view line : split(memberships_, '\n')) {
      const std::vector<std::string_view> fields = split(line, ':');
      if (fields.size() >= 3 && fields[2].starts_with('/') &&
          (controller.empty() ? fields[1].empty() : lists(fields[1], controller))) {
        return line.substr(fields[0].size() + fields[1].size() + 2);  // A path may hold colons.
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Group> locate(std::string_view controller) const {
    std::optional<std::string_view> path = membership(controller);
    if (!path) {
      return std::nullopt;
    }
    const std::string_view type = controller.empty() ? " - cgroup2 " : " - cgroup ";
    for (const std::string_view line : split(mounts_, '\n')) {
      if (line.find(type) == std::string_view::npos) {
        continue;
      }
      const std::vector<std::string_view> fields = split(line, ' ');
      if (fields.size() < 10 || (!controller.empty() && !lists(fields.back(), controller))) {
        continue;
      }
      // A container mounts only its own part of the tree.
      const std::string mounted = fields[3] == "/" ? "" : std::string(fields[3]);
      const bool is_below = *path != "/" && path->starts_with(mounted + '/');
      return Group{std::string(fields[4]),
                   std::string(is_below ? path->substr(mounted.size()) : "")};
    }
    return std::nullopt;
  }

  std::string root_;
  std::string memberships_;
  std::string mounts_;
};

template <class T>
void tighten(std::optional<T>& limit, std::optional<T> other) {
  if (other && (!limit || *other < *limit)) {
    limit = other;
  }
}

std::optional<unsigned> cores_for(std::string_view quota_text, std::string_view period_text) {
  const std::uint64_t quota = leading_number(quota_text).value_or(0);
  const std::uint64_t period = leading_number(period_text).value_or(0);
  if (quota == 0 || period == 0) {
    return std::nullopt;
  }
  return std::min<std::uint64_t>(((quota - 1) / period) + 1, std::numeric_limits<unsigned>::max());
}

}  // namespace

CpuSet CpuSet::allowed() {
  std::optional<CpuSet> set = of(0);
  if (!set) {
    fail_with_errno("read the affinity mask of", "this thread");
  }
  return std::move(*set);
}

std::optional<CpuSet> CpuSet::of(pid_t process) {
  CpuSet set;
  do {
    set.words_.resize((2 * set.words_.size()) + 1);
    if (sched_getaffinity(process, set.bytes(), set.words_.data()) == 0) {
      return set;
    }
  } while (errno == EINVAL);  // The system has more CPUs than the set has bits.
  return std::nullopt;
}

unsigned CpuSet::size() const { return CPU_COUNT_S(bytes(), words_.data()); }

void CpuSet::confine_this_thread() const { sched_setaffinity(0, bytes(), words_.data()); }

CgroupLimits read_cgroup_limits(const std::string& root) {
  const Cgroups cgroups(root);
  CgroupLimits limits;
  for (const std::string& folder : cgroups.folders("")) {
    const std::string line = read_if_present(folder + "/cpu.max");
    if (const std::vector<std::string_view> fields = split(line, ' '); fields.size() == 2) {
      tighten(limits.cores, cores_for(fields[0], fields[1]));
    }
    tighten(limits.memory_bytes, leading_number(read_if_present(folder + "/memory.max")));
  }
  for (const std::string& folder : cgroups.folders("cpu")) {
    tighten(limits.cores, cores_for(read_if_present(folder + "/cpu.cfs_quota_us"),
                                    read_if_present(folder + "/cpu.cfs_period_us")));
  }
  for (const std::string& folder : cgroups.folders("memory")) {
    tighten(limits.memory_bytes,
            leading_number(read_if_present(folder + "/memory.limit_in_bytes")));
  }
  return limits;
}

unsigned share_of_cores(unsigned allowed, std::optional<unsigned> quota, Neighbours neighbours) {
  const unsigned share = allowed / neighbours.on_same_cores;
  return quota ? std::min(share, *quota / neighbours.on_node) : share;
}

}  // namespace weft::cpu
