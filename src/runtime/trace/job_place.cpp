#include "runtime/trace/job_place.hpp"

#include <array>
#include <cstdlib>
#include <limits>

#include "devices/cpu/text_file.hpp"

namespace weft::trace {
namespace {

struct Launcher {
  const char* rank;
  const char* ranks;
};

/// Slurm is last because the others run inside its steps.
constexpr std::array launchers{
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    Launcher{"PMI_RANK", "PMI_SIZE"},
    Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

std::string_view text_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::string name_job(const Launcher& launcher) {
  if (&launcher == &launchers.back()) {
    return std::string(text_of("SLURM_JOB_ID")).append(".").append(text_of("SLURM_STEP_ID"));
  }
  return std::string(text_of("PMIX_NAMESPACE")).append(text_of("PALS_APID"));
}

}  // namespace

JobPlace find_job_place() {
  for (const Launcher& launcher : launchers) {
    const auto rank = cpu::leading_number(text_of(launcher.rank));
    const auto ranks = cpu::leading_number(text_of(launcher.ranks));
    if (rank && ranks && *rank < *ranks && *ranks <= std::numeric_limits<int>::max()) {
      return {static_cast<int>(*rank), static_cast<int>(*ranks), name_job(launcher)};
    }
  }
  return {};
}

}  // namespace weft::trace
