// Keyword arguments arrive as the command line's options, so that one parser checks both.
#pragma once

#include "lambent/base/names.hpp"
#include "options/command_line.hpp"
#include "python/bindings.hpp"

namespace lambent::python {

/// Each is an option's name, such as "--views", and its value. Bytes, since paths need not be
/// UTF-8.
using GivenOptions = std::vector<std::pair<std::string, nb::bytes>>;

inline void take_options(const GivenOptions& given, const std::vector<options::Option>& declared) {
  std::vector<std::string_view> names(declared.size());
  std::ranges::transform(declared, names.begin(), &options::Option::names);
  for (const auto& [name, value] : given) {
    blaming(name, [&, &name = name, &value = value] {
      declared[find_name("option", name, names)].take({value.c_str(), value.size()});
    });
  }
}

}  // namespace lambent::python
