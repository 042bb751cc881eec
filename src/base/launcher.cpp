#include "base/launcher.hpp"

#include <charconv>
#include <cstdlib>
#include <string_view>

namespace weft {
namespace {

std::string_view text_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

int number_in(const char* variable, int otherwise) {
  const std::string_view text = text_of(variable);
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

}  // namespace

JobPlace find_job_place() {
  const std::string job = std::string(text_of("PMIX_NAMESPACE")).append(text_of("PALS_APID"));
  const auto read = [&](const char* rank, const char* ranks) {
    return JobPlace{number_in(rank, -1), number_in(ranks, 0), job};
  };
  for (const JobPlace& place :
       {read("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), read("PMI_RANK", "PMI_SIZE")}) {
    if (place.is_launched() && place.rank < place.ranks) {
      return place;
    }
  }
  // Those run inside Slurm's steps. A step of one task may be no more than a shell.
  if (JobPlace step = read("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
      step.is_launched() && step.ranks > 1 && step.rank < step.ranks) {
    step.job = std::string(text_of("SLURM_JOB_ID")).append(".").append(text_of("SLURM_STEP_ID"));
    return step;
  }
  int rank = -1;
  for (const char* name : {"PALS_RANKID", "PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"}) {
    rank = number_in(name, rank);
  }
  return {.rank = rank, .job = job};
}

}  // namespace weft
