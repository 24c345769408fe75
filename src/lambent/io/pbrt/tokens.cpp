#include "lambent/io/pbrt/tokens.hpp"

#include "lambent/base/names.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::pbrt {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool ends_word(char c) { return is_blank(c) || c == '"' || c == '[' || c == ']' || c == '#'; }

}  // namespace

Tokens::Tokens(const SourceText& file, Source& source)
    : file_(file), source_(source), rest_(without_byte_order_mark(file.text)) {
  skip_blanks();
}

void Tokens::skip_blanks() {
  while (!rest_.empty() && (is_blank(rest_[0]) || rest_[0] == '#')) {
    if (rest_[0] == '#') {
      take_line(rest_);
    } else {
      rest_.remove_prefix(1);
    }
  }
}

std::string_view Tokens::advance(size_t length) {
  source_.place = {&file_, file_.text.size() - rest_.size()};
  const std::string_view token = rest_.substr(0, length);
  rest_.remove_prefix(token.size());
  skip_blanks();
  return token;
}

bool Tokens::take(char bracket) { return rest_.starts_with(bracket) && !advance(1).empty(); }

std::string_view Tokens::word() {
  if (has_ended()) throw InputError("the file ends in the middle of a statement");
  return advance(max<size_t>(std::ranges::find_if(rest_, ends_word) - rest_.begin(), 1));
}

std::string Tokens::string() {
  if (!is_at_string())
    throw InputError("expected a string in double quotes, found " + in_quotes(word()));
  std::string text;
  for (size_t i = 1; i < rest_.size() && rest_[i] != '\n' && rest_[i] != '\r'; ++i) {
    if (rest_[i] == '"') {
      advance(i + 1);
      return text;
    }
    // Any other backslash stays, as in a path that was written on Windows.
    if (rest_.substr(i, 2) == R"(\")" || rest_.substr(i, 2) == R"(\\)") ++i;
    text += rest_[i];
  }
  advance(1);
  throw InputError("a string is not closed on its line");
}

void Tokens::add_value(Parameter& parameter) {
  if (parameter.type == "bool") {
    const std::string value = is_at_string() ? string() : std::string(word());
    if (value != "true" && value != "false") parameter.refuse("true or false");
    parameter.numbers.push_back(value == "true" ? 1 : 0);
  } else if (is_at_string()) {
    parameter.texts.push_back(string());
  } else {
    parameter.numbers.push_back(number_in(word()));
  }
}

std::vector<Parameter> Tokens::parameters() {
  std::vector<Parameter> list;
  while (is_at_string()) {
    const std::string declaration = string();
    std::string_view words = declaration;
    Parameter& parameter = list.emplace_back();
    parameter.type = take_word(words);
    parameter.name = take_word(words);
    if (parameter.name.empty() || !take_word(words).empty())
      throw InputError(
          fmt::format(R"(expected a type and a name, such as "float radius", found {})",
                      in_quotes(declaration)));
    if (take('[')) {
      while (!take(']')) add_value(parameter);
    } else {
      add_value(parameter);
    }
  }
  return list;
}

}  // namespace lambent::pbrt
