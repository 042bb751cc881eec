#include "comm/error.hpp"

#include "base/error.hpp"

namespace weft::comm {
namespace {

Fault fault_for(Cause cause) {
  switch (cause) {
    case Cause::invalid_value:
      return Fault::invalid_argument;
    case Cause::invalid_state:
      return Fault::invalid_state;
    case Cause::unsupported:
      return Fault::unsupported;
    case Cause::illegal_address:
    case Cause::failed_assertion:
    case Cause::trapped:
    case Cause::external:
      return Fault::dependency_failed;
    default:
      return Fault::system;
  }
}

}  // namespace

std::exception_ptr farewell_of(int peer) {
  return failure(Fault::peer_left, peer, "rank {} has closed its communicator", peer);
}

Error as_error(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    return error;
  } catch (const weft::Error& error) {
    return {fault_for(error.cause()), error.what()};
  } catch (const std::bad_alloc&) {
    return {Fault::system, "the process is out of memory"};
  } catch (const std::exception& error) {
    return {Fault::system, error.what()};
  }
}

}  // namespace weft::comm
