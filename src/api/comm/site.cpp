#include "api/comm/site.hpp"

#include "base/units.hpp"
#include "comm/error.hpp"
#include "core/check/host_access.hpp"
#include "core/check/session.hpp"

namespace weft::comm {
namespace {

/// More than any address space holds, and little enough that no sum of sizes overflows.
constexpr std::size_t most_bytes = std::size_t{1} << 48;

void require_sane(std::size_t bytes) {
  if (bytes > most_bytes) {
    refuse(Fault::invalid_argument, "an operation can move at most {}",
           to_string(Size{most_bytes}));
  }
}

Located locate_in_buffer(const abi::Piece& piece, const Site& site) {
  if (!site.has_buffers) {
    refuse(Fault::invalid_argument, "an OpenCL buffer needs a cl_command_queue to go with it");
  }
  std::shared_ptr<core::Buffer> buffer = site.language->buffer_of(site.queue, piece.buffer);
  if (piece.start > buffer->size() || piece.bytes > buffer->size() - piece.start) {
    refuse(Fault::invalid_argument, "{} bytes at offset {} run past the end of a buffer of {}",
           piece.bytes, piece.start, buffer->size());
  }
  const core::Place place = site.place();
  return {
      {buffer->address_in(place) + piece.start, piece.bytes, place}, nullptr, std::move(buffer)};
}

core::Place place_of(const core::Block& block) {
  const bool is_the_devices = block.device != nullptr && !block.is_host_memory() &&
                              block.kind != core::Block::Kind::managed;
  return is_the_devices ? block.device->place() : core::host;
}

}  // namespace

Site Site::at(const abi::Where& where) {
  using Name = runtime::Language::Name;
  if (where.kind == abi::Where::Kind::host) {
    return {};
  }
  if (where.kind == abi::Where::Kind::group) {
    refuse(Fault::invalid_argument, "this cannot be part of `together`");
  }
  if (where.kind == abi::Where::Kind::sycl) {
    return {&runtime::Language::load(Name::sycl), where.handle};
  }
  const bool is_opencl = where.kind == abi::Where::Kind::opencl;
  runtime::Language* const language =
      runtime::Language::find(is_opencl ? Name::opencl : Name::cuda);
  if (language == nullptr) {
    refuse(Fault::invalid_argument, "{}",
           is_opencl ? "the cl_command_queue is not Weft's. Start the program with `weft run`"
                     : "the cudaStream_t is not Weft's. Build the program with weftcc");
  }
  return {language, where.handle, is_opencl};
}

core::Place Site::place() const { return language->device_of(queue).place(); }

Located locate(const abi::Piece& piece, const Site& site) {
  if (piece.buffer != nullptr) {
    return locate_in_buffer(piece, site);
  }
  Located located{{reinterpret_cast<std::byte*>(piece.start), piece.bytes}};
  if (piece.bytes == 0) {
    return located;
  }
  require_sane(piece.bytes);
  if (piece.start == 0) {
    refuse(Fault::invalid_argument, "the address of {} bytes is null", piece.bytes);
  }
  // A program that has allocated nothing through Weft is spared the search.
  const core::AddressTable& table = core::AddressTable::instance();
  located.block =
      table.largest_bytes() != 0 ? table.find_allocation(located.segment.start) : nullptr;
  if (located.block && located.block->kind != core::Block::Kind::registered) {
    if (const std::size_t left = located.block->bytes_from(located.segment.start);
        piece.bytes > left) {
      refuse(Fault::invalid_argument,
             "{} bytes at {} run past the end of their allocation, which has {} from there",
             piece.bytes, static_cast<void*>(located.segment.start), left);
    }
    located.segment.device = place_of(*located.block);
    if (check::is_on()) {
      check::open_to_host(located.segment.start);
    }
  }
  return located;
}

SegmentList locate(abi::Pieces pieces, const Site& site, core::Access access,
                   std::vector<core::Call::Use>& uses) {
  SegmentList segments;
  std::size_t bytes = 0;
  for (const abi::Piece& piece : std::span(pieces.list, pieces.count)) {
    Located located = locate(piece, site);
    if (piece.bytes == 0) {
      continue;
    }
    require_sane(bytes += piece.bytes);
    segments.push_back(located.segment);
    if (located.buffer) {
      uses.push_back({std::move(located.buffer), {piece.start, piece.bytes}, access});
    }
  }
  return segments;
}

}  // namespace weft::comm
