#include "runtime/node_share.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "base/system_file.hpp"
#include "devices/cpu/host_resources.hpp"

namespace weft::runtime {
namespace {

/// Far more than any node runs, so that a stray value is taken for none.
constexpr std::uint64_t most_local_ranks = 1 << 16;

struct Launcher {
  std::string_view name;
  const char* local_rank;
  const char* local_ranks;
  const char* node = nullptr;  ///< If there is one, `local_ranks` lists the counts of all nodes.
};

/// Slurm is last because the others run inside its steps. Its variable for the whole job would also
/// be set in a batch script, which is no rank.
constexpr std::array launchers{
    Launcher{"Open MPI", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    Launcher{"Hydra", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    Launcher{"PALS", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    Launcher{"Slurm", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_NODEID"},
};

/// In "4(x2),3", nodes 0 and 1 have four and node 2 has three.
std::optional<std::uint64_t> count_on(std::uint64_t node, std::string_view counts) {
  for (const std::string_view run : split(counts, ',')) {
    const std::size_t times = run.find("(x");
    const std::uint64_t nodes =
        times == std::string_view::npos ? 1 : leading_number(run.substr(times + 2)).value_or(1);
    if (node < nodes) {
      return leading_number(run);
    }
    node -= nodes;
  }
  return std::nullopt;
}

/// Scripts may stand between a launcher and its rank, and they are bound as the rank is.
unsigned cores_of_launcher(std::string_view variable) {
  const std::string entry = fmt::format("{}=", variable);
  const auto is_entry = [&](std::string_view each) { return each.starts_with(entry); };
  const auto read = [](pid_t process, const char* file) {
    return read_if_present(fmt::format("/proc/{}/{}", process, file));
  };
  pid_t process = getppid();
  while (std::ranges::any_of(split(read(process, "environ"), '\0'), is_entry)) {
    constexpr std::string_view label = "\nPPid:\t";
    const std::string status = read(process, "status");
    const std::size_t found = status.find(label);
    process = found == std::string::npos
                  ? 0
                  : leading_number(status.substr(found + label.size())).value_or(0);
  }
  // In a container of its own, a rank cannot see its launcher.
  const std::optional<cpu::CpuSet> cpus = process != 0 ? cpu::CpuSet::of(process) : std::nullopt;
  return cpus ? cpus->size() : sysconf(_SC_NPROCESSORS_ONLN);
}

}  // namespace

NodeShare find_node_share(const Surroundings& surroundings) {
  const auto text_of = [&](const char* name) {
    const char* const value = name != nullptr ? surroundings.variable(name) : nullptr;
    return std::string_view(value != nullptr ? value : "");
  };
  for (const Launcher& launcher : launchers) {
    const auto rank = leading_number(text_of(launcher.local_rank));
    const auto ranks =
        count_on(leading_number(text_of(launcher.node)).value_or(0), text_of(launcher.local_ranks));
    if (!rank || !ranks || *rank >= *ranks || *ranks > most_local_ranks) {
      continue;
    }
    // Launchers spread ranks evenly over the cores, sockets or whatever else they bind them to.
    const std::uint64_t own = surroundings.own_cores;
    const std::uint64_t all =
        std::max<std::uint64_t>(own, surroundings.cores_of_launcher(launcher.local_rank));
    return {launcher.name, static_cast<unsigned>(*rank), static_cast<unsigned>(*ranks),
            static_cast<unsigned>(((*ranks * own) + all - 1) / all)};
  }
  return {};
}

const NodeShare& node_share() {
  static const NodeShare share =
      find_node_share({std::getenv, cpu::CpuSet::allowed().size(), cores_of_launcher});
  return share;
}

}  // namespace weft::runtime
