#pragma once

#include <nlohmann/json.hpp>

namespace weft::tools {

using Json = nlohmann::ordered_json;

/// A path or a message need not be UTF-8, but JSON must be.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace weft::tools
