#include "cli/output.hpp"

#include <cctype>
#include <iostream>
#include <nlohmann/json.hpp>

#include "lambent/base/error.hpp"

namespace lambent::cli {

void tell(std::string_view kind, std::string_view message) noexcept {
  std::cerr << "lambent: " << kind << ": ";
  for (const char letter : message) {
    std::cerr.put(std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? '?' : letter);
  }
  std::cerr << '\n';
}

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw SystemError("cannot write to standard output");
}

std::string json_text(const nlohmann::ordered_json& value) {
  return value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace lambent::cli
