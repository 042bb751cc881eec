#include "api/cuda/virtual_memory.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <ranges>

#include "api/cuda/graph_memory.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/pool.hpp"
#include "base/units.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"

namespace weft::cuda {
namespace {

constexpr int seals = F_SEAL_SHRINK | F_SEAL_GROW;
constexpr int unbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

/// What keeps a handle alive.
struct Uses {
  unsigned references = 0;
  unsigned mappings = 0;
};

/// Its lock covers the reservations' mappings too.
struct Ledger {
  static Ledger& instance() {
    static auto* const ledger = new Ledger;
    return *ledger;
  }

  Uses& referenced(PhysicalMemory::Handle handle) {
    const auto found = uses.find(handle);
    require(found != uses.end() && found->second.references > 0, cudaErrorInvalidValue,
            "{} is not a live allocation handle", static_cast<void*>(handle));
    return found->second;
  }

  void end_if_unused(PhysicalMemory::Handle handle) {
    if (const Uses left = uses.at(handle); left.references + left.mappings == 0) {
      uses.erase(handle);
      withdraw<PhysicalMemory>(handle);
    }
  }

  std::mutex mutex;
  std::map<PhysicalMemory::Handle, Uses> uses;
  std::uint64_t next_id = std::uint64_t{1} << 63;  ///< Apart from those of other allocations.
};

struct Mapping {
  std::span<std::byte> range;
  PhysicalMemory::Handle handle;
  std::uint64_t id;
  std::vector<CUmemAccess_flags> access{contexts().size(), CU_MEM_ACCESS_FLAGS_PROT_NONE};

  [[nodiscard]] std::byte* end() const { return range.data() + range.size(); }
  /// CPU devices share their pages, so each can do what any can.
  [[nodiscard]] CUmemAccess_flags widest_access() const { return std::ranges::max(access); }
};

struct Reservation final : core::Block {
  using Mappings = std::map<const std::byte*, Mapping>;

  Reservation(void* start, std::size_t bytes) : Block(Kind::mapped, start, bytes, nullptr) {}
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() override { munmap(start, size); }

  [[nodiscard]] const Mapping* mapping_at(const void* address) const {
    const auto next = mappings.upper_bound(static_cast<const std::byte*>(address));
    const Mapping* const last = next != mappings.begin() ? &std::prev(next)->second : nullptr;
    return last != nullptr && address < last->end() ? last : nullptr;
  }

  /// A copy may run on into the mappings that follow.
  [[nodiscard]] std::optional<std::span<std::byte>> part_at(const void* address) const override {
    const std::scoped_lock hold(Ledger::instance().mutex);
    const Mapping* const first = mapping_at(address);
    return first == nullptr ? std::span<std::byte>() : std::span(first->range.data(), start + size);
  }

  std::ranges::subrange<Mappings::iterator> whole_mappings(void* from, std::size_t bytes) {
    const auto first = mappings.find(static_cast<std::byte*>(from));
    auto last = first;
    std::size_t covered = 0;
    for (; last != mappings.end() && covered < bytes && last->first == first->first + covered;
         ++last) {
      covered += last->second.range.size();
    }
    require(bytes != 0 && covered == bytes, cudaErrorInvalidValue,
            "the {} bytes at {} are not one whole mapping, nor several that follow each other",
            bytes, from);
    return {first, last};
  }

  /// Kernels may run on from one mapping into the next.
  void lend_mappings() const {
    check::recall(&mappings);
    for (auto next = mappings.begin(); next != mappings.end();) {
      const std::byte* const first = next->first;
      const std::byte* last = first;
      for (; next != mappings.end() && next->first == last; ++next) {
        last = next->second.end();
      }
      check::lend(&mappings, {first, last}, check::Storage::mapped);
    }
  }

  Mappings mappings;
};

std::shared_ptr<Reservation> find_reservation(const void* address) {
  return std::dynamic_pointer_cast<Reservation>(core::AddressTable::instance().find(address));
}

std::shared_ptr<Reservation> reservation_at(const void* address) {
  std::shared_ptr<Reservation> reservation = find_reservation(address);
  require(reservation != nullptr, cudaErrorInvalidValue, "cuMemAddressReserve did not give {}",
          address);
  return reservation;
}

void require_granular(std::size_t value, const char* name) {
  require(value % mapping_granularity == 0, cudaErrorInvalidValue,
          "the {}, {:#x}, is not a multiple of the granularity, which is {}", name, value,
          to_string(Size{mapping_granularity}));
}

void require_size(std::size_t bytes) {
  require(bytes != 0, cudaErrorInvalidValue, "the size is 0");
  require_granular(bytes, "size");
}

void require_cpu(const Context& context) {
  require(context.gpu() == nullptr, cudaErrorNotSupported,
          "virtual memory management is not supported on {}. It is with WEFT_DEVICE=cpu",
          context.device().name());
}

PhysicalMemory::Handle enter_in_ledger(std::shared_ptr<PhysicalMemory> memory) {
  Ledger& ledger = Ledger::instance();
  const std::scoped_lock hold(ledger.mutex);
  return ledger.uses.emplace(publish(std::move(memory)), Uses{.references = 1}).first->first;
}

}  // namespace

PhysicalMemory::PhysicalMemory(const CUmemAllocationProp& properties, std::size_t bytes,
                               Descriptor file)
    : properties_(properties), bytes_(bytes), file_(std::move(file)) {
  if (file_) {
    return;
  }
  require(bytes <= device().total_bytes(), cudaErrorMemoryAllocation,
          "{} were asked for, and the device has {} in all", to_string(Size{bytes}),
          to_string(Size{device().total_bytes()}));
  file_ = clear_of_standard_streams(
      Descriptor(memfd_create("weft-device-memory", MFD_CLOEXEC | MFD_ALLOW_SEALING)));
  if (!file_ || ftruncate(file_.get(), static_cast<off_t>(bytes)) != 0 ||
      fcntl(file_.get(), F_ADD_SEALS, seals) != 0) {
    fail_with_errno("make a file for", "device memory");
  }
  if (!device().charge(bytes)) {
    trim_pools(device());
    trim_graph_memory(device());
    require(device().charge(bytes), cudaErrorMemoryAllocation,
            "{} were asked for, and the device has {} free", to_string(Size{bytes}),
            to_string(Size{device().free_bytes()}));
  }
  is_charged_ = true;
}

PhysicalMemory::~PhysicalMemory() {
  if (is_charged_) {
    contexts()[properties_.location.id]->refund(bytes_);
  }
}

PhysicalMemory::Handle PhysicalMemory::create(const CUmemAllocationProp& properties,
                                              std::size_t bytes) {
  require_size(bytes);
  return enter_in_ledger(std::make_shared<PhysicalMemory>(properties, bytes, Descriptor()));
}

PhysicalMemory::Handle PhysicalMemory::import(int descriptor) {
  require_cpu(selected_context());
  struct stat status{};
  require(fcntl(descriptor, F_GET_SEALS) == seals && fstat(descriptor, &status) == 0,
          cudaErrorInvalidValue, "the descriptor {} is not one of exported device memory",
          descriptor);
  Descriptor own(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!own) {
    fail_with_errno("keep the descriptor of", "device memory");
  }
  const CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                       {CU_MEM_LOCATION_TYPE_DEVICE, selected_context().ordinal()}};
  return enter_in_ledger(
      std::make_shared<PhysicalMemory>(properties, status.st_size, std::move(own)));
}

PhysicalMemory::Handle PhysicalMemory::retain_at(const void* address) {
  const std::shared_ptr<Reservation> reservation = reservation_at(address);
  Ledger& ledger = Ledger::instance();
  const std::scoped_lock hold(ledger.mutex);
  const Mapping* const mapping = reservation->mapping_at(address);
  require(mapping != nullptr, cudaErrorInvalidValue, "nothing is mapped at {}", address);
  ++ledger.uses.at(mapping->handle).references;
  return mapping->handle;
}

void PhysicalMemory::release(Handle handle) {
  Ledger& ledger = Ledger::instance();
  const std::scoped_lock hold(ledger.mutex);
  --ledger.referenced(handle).references;
  ledger.end_if_unused(handle);
}

Context& mapping_device(const CUmemLocation& location) {
  require(location.type <= CU_MEM_LOCATION_TYPE_DEVICE ||
              location.type > CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT,
          cudaErrorNotSupported, "virtual memory management of the host's memory is not supported");
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE, cudaErrorInvalidValue,
          "{} is not a type of location", static_cast<int>(location.type));
  Context& context = context_of(location.id);
  require_cpu(context);
  return context;
}

void* reserve_addresses(std::size_t bytes, std::size_t alignment, void* hint) {
  require_cpu(selected_context());
  require_size(bytes);
  require_granular(reinterpret_cast<std::uintptr_t>(hint), "address");
  require(alignment == 0 || std::has_single_bit(alignment), cudaErrorInvalidValue,
          "the alignment, {}, is not a power of two", alignment);
  alignment = std::max(alignment, mapping_granularity);
  void* start = MAP_FAILED;
  if (hint != nullptr && reinterpret_cast<std::uintptr_t>(hint) % alignment == 0) {
    start = mmap(hint, bytes, PROT_NONE, unbacked | MAP_FIXED_NOREPLACE, -1, 0);
  }
  if (start == MAP_FAILED) {
    std::size_t room = bytes + alignment;
    void* const wide = room > bytes ? mmap(nullptr, room, PROT_NONE, unbacked, -1, 0) : MAP_FAILED;
    require(wide != MAP_FAILED, cudaErrorMemoryAllocation,
            "the process has no room for {} of addresses", to_string(Size{bytes}));
    start = wide;
    std::align(alignment, bytes, start, room);
    munmap(wide, bytes + alignment - room);
    munmap(static_cast<std::byte*>(start) + bytes, room - bytes);
  }
  require(core::AddressTable::instance().add(std::make_shared<Reservation>(start, bytes)),
          cudaErrorIllegalState, "memory near {} was unmapped while it was registered", start);
  return start;
}

void free_addresses(void* start, std::size_t bytes) {
  const std::shared_ptr<Reservation> reservation = reservation_at(start);
  require(reservation->start == start && reservation->size == bytes, cudaErrorInvalidValue,
          "the reservation is of {} bytes at {}, and can only be freed whole", reservation->size,
          static_cast<void*>(reservation->start));
  const std::scoped_lock hold(Ledger::instance().mutex);
  require(reservation->mappings.empty(), cudaErrorInvalidValue,
          "memory is still mapped there. Call cuMemUnmap first");
  core::AddressTable::instance().remove(*reservation);
}

void map_memory(void* start, std::size_t bytes, PhysicalMemory::Handle handle) {
  require_size(bytes);
  require_granular(reinterpret_cast<std::uintptr_t>(start), "address");
  const std::shared_ptr<Reservation> reservation = reservation_at(start);
  require(bytes <= reservation->bytes_from(start), cudaErrorInvalidValue,
          "the mapping has {} bytes, and its reservation has {} from there", bytes,
          reservation->bytes_from(start));
  const std::span range(static_cast<std::byte*>(start), bytes);

  Ledger& ledger = Ledger::instance();
  const std::scoped_lock hold(ledger.mutex);
  Uses& uses = ledger.referenced(handle);
  const auto& memory = unwrap<PhysicalMemory>(handle);
  require(bytes <= memory.bytes(), cudaErrorInvalidValue,
          "the mapping has {} bytes, and the allocation has {}", bytes, memory.bytes());
  const auto next = reservation->mappings.lower_bound(range.data());
  require(reservation->mapping_at(start) == nullptr &&
              (next == reservation->mappings.end() || next->first >= range.data() + bytes),
          cudaErrorInvalidValue, "some of the {} bytes at {} are mapped already", bytes, start);
  if (mmap(start, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, memory.file(), 0) == MAP_FAILED) {
    fail_with_errno("map", "device memory");
  }
  reservation->mappings.emplace(range.data(), Mapping{range, handle, ledger.next_id++});
  ++uses.mappings;
  if (check::is_on()) {
    reservation->lend_mappings();
  }
}

void unmap_memory(void* start, std::size_t bytes) {
  const std::shared_ptr<Reservation> reservation = reservation_at(start);
  std::ranges::for_each(contexts(), &Context::await_work);
  Ledger& ledger = Ledger::instance();
  const std::scoped_lock hold(ledger.mutex);
  const auto doomed = reservation->whole_mappings(start, bytes);
  if (mmap(start, bytes, PROT_NONE, unbacked | MAP_FIXED, -1, 0) == MAP_FAILED) {
    fail_with_errno("unmap", "device memory");
  }
  for (const auto& [key, mapping] : doomed) {
    --ledger.uses.at(mapping.handle).mappings;
    ledger.end_if_unused(mapping.handle);
  }
  reservation->mappings.erase(doomed.begin(), doomed.end());
  if (check::is_on()) {
    reservation->lend_mappings();
  }
}

void set_mapping_access(void* start, std::size_t bytes, std::span<const CUmemAccessDesc> accesses) {
  const std::shared_ptr<Reservation> reservation = reservation_at(start);
  for (const auto& [location, flags] : accesses) {
    mapping_device(location);
    require(flags <= CU_MEM_ACCESS_FLAGS_PROT_READ || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
            cudaErrorInvalidValue, "{} is not a kind of access", static_cast<int>(flags));
  }
  const std::scoped_lock hold(Ledger::instance().mutex);
  for (auto& [key, mapping] : reservation->whole_mappings(start, bytes)) {
    for (const auto& [location, flags] : accesses) {
      mapping.access[location.id] = flags;
    }
    static_assert(CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
    if (mprotect(mapping.range.data(), mapping.range.size(), mapping.widest_access()) != 0) {
      fail_with_errno("change the access to", "device memory");
    }
  }
}

std::optional<MappingFacts> describe_mapping(const void* address) {
  const std::shared_ptr<Reservation> reservation = find_reservation(address);
  if (!reservation) {
    return std::nullopt;
  }
  const std::scoped_lock hold(Ledger::instance().mutex);
  const Mapping* const mapping = reservation->mapping_at(address);
  if (mapping == nullptr) {
    return std::nullopt;
  }
  return MappingFacts{{reservation->start, reservation->size},
                      mapping->range,
                      unwrap<PhysicalMemory>(mapping->handle).properties(),
                      mapping->access,
                      mapping->id};
}

void check_mappings(const void* start, std::size_t bytes, bool is_written, const char* name) {
  const std::shared_ptr<Reservation> reservation = find_reservation(start);
  if (!reservation) {
    return;
  }
  const std::scoped_lock hold(Ledger::instance().mutex);
  const auto* const first = static_cast<const std::byte*>(start);
  for (std::size_t offset = 0; offset < bytes;) {
    const void* const address = first + offset;
    const Mapping* const mapping = reservation->mapping_at(address);
    require(mapping != nullptr, cudaErrorInvalidValue, "the {} reaches {}, where nothing is mapped",
            name, address);
    require(mapping->widest_access() >=
                (is_written ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ),
            cudaErrorInvalidValue, "the {} reaches {}, which cuMemSetAccess has not made {}", name,
            address, is_written ? "writable" : "readable");
    offset = mapping->end() - first;
  }
}

}  // namespace weft::cuda
