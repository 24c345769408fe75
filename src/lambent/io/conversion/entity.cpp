#include "lambent/io/conversion/entity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::conversion {

std::string Place::describe() const {
  size_t line = 1;
  for (std::string_view rest = file->text; !rest.empty(); ++line) {
    take_line(rest);
    if (rest.empty() || file->text.size() - rest.size() > offset) break;
  }
  return fmt::format("{}:{}", file->path.string(), line);
}

double number_in(std::string_view word) {
  const std::optional<double> number = parse_number(word);
  if (!number || !(std::abs(*number) <= FLT_MAX))
    throw InputError(in_quotes(word) + " is not a finite number");
  return *number;
}

void Parameter::refuse(std::string_view expected) const {
  throw InputError(fmt::format("the parameter {} must be {}", in_quotes(name), expected));
}

std::string Entity::describe() const { return type.empty() ? kind : kind + " " + in_quotes(type); }

const Parameter* Entity::find(std::string_view name) const {
  const Parameter* found = nullptr;
  for (const Parameter& parameter : parameters) {
    if (parameter.name != name) continue;
    parameter.is_read = true;
    found = &parameter;
  }
  return found;
}

void Entity::skip(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) find(name);
}

void Entity::skip_all() const {
  for (const Parameter& parameter : parameters) parameter.is_read = true;
}

double Entity::number(std::string_view name, double fallback) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  if (parameter->numbers.size() != 1) parameter->refuse("one number");
  return parameter->numbers[0];
}

uint32_t Entity::count(std::string_view name, uint32_t fallback, uint32_t least,
                       uint32_t most) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  const double value = number(name, fallback);
  if (value != std::floor(value) || value < least || value > most)
    parameter->refuse(fmt::format("a whole number from {} to {}", least, most));
  return static_cast<uint32_t>(value);
}

std::string Entity::text(std::string_view name, std::string_view fallback) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return std::string(fallback);
  if (parameter->texts.size() != 1) parameter->refuse("one string");
  return parameter->texts[0];
}

std::string Entity::required_text(std::string_view name) const {
  if (!has(name))
    throw InputError(fmt::format("{} needs the parameter {}", describe(), in_quotes(name)));
  return text(name, "");
}

Vec3d Entity::point(std::string_view name, Vec3d fallback) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  if (parameter->numbers.size() != 3) parameter->refuse("three numbers");
  return {parameter->numbers[0], parameter->numbers[1], parameter->numbers[2]};
}

std::span<const double> Entity::numbers(std::string_view name, size_t group) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return {};
  if (!parameter->texts.empty() || parameter->numbers.size() % group != 0)
    parameter->refuse(fmt::format("numbers in groups of {}", group));
  return parameter->numbers;
}

}  // namespace lambent::conversion
