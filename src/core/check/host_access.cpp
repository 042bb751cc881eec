#include "core/check/host_access.hpp"

#include <fmt/core.h>
#include <ucontext.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "core/check/ledger.hpp"
#include "core/check/pages.hpp"
#include "core/device_key.hpp"
#include "core/fault_signals.hpp"
#include "core/fork.hpp"

namespace weft::check {
namespace {

using core::DeviceKey;

/// That of all ordinary memory.
constexpr int common_key = 0;

std::atomic<bool> is_watching = false;
struct sigaction displaced{};

struct Opened {
  static Opened& instance() {
    static auto* const opened = new Opened;
    return *opened;
  }

  core::SpinLock lock;
  core::ForkGuard guard{lock};
  std::vector<std::weak_ptr<Entry>> entries;
};

bool set_key(std::span<std::byte> range, int key) {
  const std::span<std::byte> pages = pages_around(range);
  return pkey_mprotect(pages.data(), pages.size(), PROT_READ | PROT_WRITE, key) == 0;
}

const char* access_in([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  constexpr greg_t was_write = 2;
  return (context.uc_mcontext.gregs[REG_ERR] & was_write) != 0 ? "write" : "read";
#else
  return "access";
#endif
}

/// False if the pages cannot be opened. The program's own code was stopped, or that of a library
/// which it gave the memory to, so it is safe enough to allocate and to take Weft's locks.
bool let_in(void* address, const ucontext_t& context) try {
  const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(address);
  const CallSite site = CallSite::of_signal();
  const bool is_forbidden = !entry || entry->is_freed || entry->is_for_devices();
  const bool is_fault = is_forbidden && site.is_in_program();
  if (is_fault) {
    const bool is_stale = entry && entry->is_freed && !entry->is_for_devices();
    Finding finding{is_stale ? Fault::use_after_free : Fault::host_access_to_device,
                    site.resolve()};
    finding.deed.what = access_in(context);
    if (entry) {
      finding.allocation = entry->describe();
      finding.detail = fmt::format("at offset {}", entry->offset_of(address));
    }
    report(finding);
  }
  if (!entry) {
    return set_key({static_cast<std::byte*>(address), 1}, common_key);
  }
  if (is_fault) {
    const std::scoped_lock hold(Opened::instance().lock);
    Opened::instance().entries.push_back(entry);
  } else {
    entry->is_open_to_host = true;
  }
  return set_key(entry->territory, common_key);
} catch (const std::exception&) {
  return false;
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  if (info->si_code == SEGV_PKUERR && std::cmp_equal(info->si_pkey, DeviceKey::number()) &&
      let_in(info->si_addr, *static_cast<ucontext_t*>(context))) {
    errno = error;
    return;
  }
  core::pass_on_fault(displaced, signal, info, context);
}

void install_handler() { core::install_fault_handler(SIGSEGV, on_fault, displaced); }

}  // namespace

void watch_host_accesses() {
  if (DeviceKey::number() == DeviceKey::none) {
    DeviceKey::cut();
  }
  if (DeviceKey::number() != DeviceKey::none) {
    Opened::instance();
    install_handler();
    is_watching = true;
  }
}

void shut_host_out(std::span<std::byte> range) {
  if (is_watching) {
    if (core::fault_handler_was_removed(displaced.sa_handler)) {
      install_handler();
    }
    set_key(range, DeviceKey::number());
  }
}

void shut_host_out_again() {
  if (!is_watching) {
    return;
  }
  std::unique_lock hold(Opened::instance().lock);
  const auto entries = std::exchange(Opened::instance().entries, {});
  hold.unlock();
  for (const std::weak_ptr<Entry>& each : entries) {
    const std::shared_ptr<Entry> entry = each.lock();
    if (entry && !entry->is_open_to_host &&
        entry == Ledger::instance().find_guarded(entry->memory.data())) {
      shut_host_out(entry->territory);
    }
  }
}

void open_to_host(const void* address) {
  const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(address);
  if (entry && entry->is_for_devices() && !entry->is_open_to_host) {
    set_key(entry->territory, common_key);
    entry->is_open_to_host = true;
  }
}

}  // namespace weft::check
