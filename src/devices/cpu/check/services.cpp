#include "devices/cpu/check/services.hpp"

#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/turn.hpp"

namespace weft::cpu {

using image::CpuLaunch;

auto CheckServices::serve(const CpuLaunch* launch, const auto& work) {
  Turn& turn = Turn::of(launch);
  try {
    return work(turn);
  } catch (const std::exception&) {
    turn.record_failure(Cause::out_of_memory, "has no memory left for its checks");
  }
  abandon_kernel();
}

void CheckServices::start_checks(const CpuLaunch* launch, const image::CheckedKernel* kernel) {
  serve(launch, [&](Turn& turn) {
    if (turn.checker_) {
      return;
    }
    turn.checker_ = std::make_unique<check::Checker>(
        turn.running_.task, turn.running_.launch, *kernel,
        check::Scratch{.arguments = turn.arguments_,
                       .local = turn.local_,
                       .frame = turn.frame_,
                       .grid_workspace = &turn.running_.grid_workspace,
                       .stack = [&turn] { return turn.stack_in_use(); }});
    turn.checks = &turn.checker_->state();
  });
}

void CheckServices::start_group(const CpuLaunch* launch, std::uint64_t x, std::uint64_t y,
                                std::uint64_t z) {
  serve(launch, [&](Turn& turn) { turn.checker_->start_group({x, y, z}); });
}

std::uint64_t CheckServices::check_access(const CpuLaunch* launch, const image::CheckSite* site,
                                          std::uint64_t lanes, std::uint64_t item,
                                          std::uint64_t address, std::int64_t address_stride,
                                          std::uint64_t value, std::int64_t value_stride,
                                          std::uint64_t root, std::uint64_t bytes) {
  if (bytes == 0) {
    return lanes;
  }
  return serve(launch, [&](Turn& turn) {
    return turn.checker_->judge({{*site, lanes, static_cast<unsigned>(item)},
                                 {address, address_stride, turn.checks->addresses.data()},
                                 {value, value_stride, turn.checks->words.data()},
                                 root,
                                 bytes});
  });
}

void CheckServices::check_note(const CpuLaunch* launch, const image::CheckSite* site,
                               std::uint64_t lanes, std::uint64_t item, std::uint64_t word,
                               std::int64_t word_stride) {
  serve(launch, [&](Turn& turn) {
    turn.checker_->note({*site, lanes, static_cast<unsigned>(item)},
                        {word, word_stride, turn.checks->words.data()});
  });
}

void CheckServices::pass_barrier(const CpuLaunch* launch) {
  serve(launch, [](Turn& turn) { turn.checker_->pass_barrier(); });
}

}  // namespace weft::cpu
