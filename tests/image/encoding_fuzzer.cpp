#include <cstdlib>

#include "base/error.hpp"
#include "image/encoding.hpp"
#include "image/wire.hpp"

namespace weft::image {
namespace {

/// Bytes are either refused as damaged, or decode to a value that survives a round trip.
void decode_or_refuse(auto decode, std::string_view bytes) {
  std::string again;
  try {
    again = encode(decode(bytes));
  } catch (const Error& error) {
    if (error.cause() == Cause::invalid_image) {
      return;
    }
    throw;
  }
  if (encode(decode(again)) != again) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  decode_or_refuse(decode_image, bytes);
  // A fuzzer would never guess a checksum.
  decode_or_refuse(decode_image, wire::seal({"WFTI"}, format_version, bytes));
  decode_or_refuse(decode_request, wire::seal({"WFTQ"}, format_version, bytes));
  decode_or_refuse(decode_reply, wire::seal({"WFTR"}, format_version, bytes));
  return 0;
}

}  // namespace weft::image
