#include "tensorvet/result.h"

#include <fmt/format.h>

namespace tensorvet {

std::string Quoted(std::string_view text) { return fmt::format("{:?}", text); }

}  // namespace tensorvet
