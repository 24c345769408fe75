// The words, strings and parameter lists of one pbrt file.
#pragma once

#include "lambent/io/conversion/source.hpp"

namespace lambent::pbrt {

using namespace conversion;

/// It keeps the source's place at the last token taken. Its methods throw InputError with the
/// reason.
class Tokens {
 public:
  Tokens(const SourceText& file, Source& source);

  bool has_ended() const { return rest_.empty(); }
  std::string_view word();
  /// In double quotes.
  std::string string();
  bool is_at_string() const { return rest_.starts_with('"'); }
  /// With or without brackets.
  template <size_t Count>
  std::array<double, Count> numbers() {
    const bool has_brackets = take('[');
    std::array<double, Count> values{};
    for (double& value : values) value = number_in(word());
    if (has_brackets && !take(']'))
      throw InputError(fmt::format("expected ] after {} numbers", Count));
    return values;
  }
  std::vector<Parameter> parameters();

 private:
  std::string_view advance(size_t length);
  void skip_blanks();
  bool take(char bracket);
  void add_value(Parameter& parameter);

  const SourceText& file_;
  Source& source_;
  std::string_view rest_;  ///< From the next token on.
};

}  // namespace lambent::pbrt
