// Mitsuba's XML as a graph of plugins, with its defaults, includes and references resolved.
#pragma once

#include "lambent/io/conversion/source.hpp"

namespace lambent::mitsuba {

using namespace conversion;

/// Names of parameters are in snake case. A transform has the type "transform" and its 12 numbers
/// by columns. A spectrum has one number, or pairs of a wavelength and a value.
struct Plugin : Entity {
  struct Child {
    std::string name;  ///< May be empty.
    const Plugin* plugin;
  };

  std::string id;
  std::vector<Child> children;  ///< Through references, they may form a cycle.

  /// Each is null if there is none.
  const Plugin* child_named(std::string_view name) const;
  const Plugin* child_of_kind(std::string_view wanted) const;
  std::vector<const Plugin*> children_of_kind(std::string_view wanted) const;

  Transform transform(std::string_view name = "to_world") const;
};

/// The first is the scene itself. Throws InputError with the reason alone.
std::deque<Plugin> read_plugins(Source& source);

/// Of a list that blanks, commas or colons separate.
std::vector<double> numbers_in(std::string_view text);

}  // namespace lambent::mitsuba
