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

/// The fields of a plain request, as far as the first byte says, and then the other bytes. So the
/// last field is as easy to reach as the first.
std::string late_in_a_request(std::string_view bytes) {
  static const std::string plain(wire::unseal({"WFTQ"}, format_version, encode(Request{})));
  if (bytes.empty()) {
    return plain;
  }
  return plain.substr(0, static_cast<unsigned char>(bytes.front())).append(bytes.substr(1));
}

/// As for an image inside a program, whose length only its header gives.
Image decode_measured(std::string_view bytes) {
  return decode_image(bytes.substr(0, size_of_image(bytes.substr(0, wire::longest_header))));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  decode_or_refuse(decode_image, bytes);
  decode_or_refuse(decode_measured, bytes);
  // A fuzzer would never guess a checksum.
  decode_or_refuse(decode_image, wire::seal({"WFTI"}, format_version, bytes));
  decode_or_refuse(decode_request, wire::seal({"WFTQ"}, format_version, bytes));
  decode_or_refuse(decode_request, wire::seal({"WFTQ"}, format_version, late_in_a_request(bytes)));
  decode_or_refuse(decode_image, wire::seal({"WFTI"}, format_version + 1, bytes));
  decode_or_refuse(decode_reply, wire::seal({"WFTR"}, format_version, bytes));
  return 0;
}

}  // namespace weft::image
