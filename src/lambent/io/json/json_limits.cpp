#include "lambent/io/json/json_limits.hpp"

#include <algorithm>
#include <vector>

#include "lambent/base/names.hpp"
#include "lambent/io/limits.hpp"

namespace lambent {
namespace {

class LimitScanner {
 public:
  explicit LimitScanner(std::string_view text) : text_(text) {}

  void run() {
    for (; offset_ < text_.size(); ++offset_) {
      switch (text_[offset_]) {
        case '"': skip_string(); break;
        case ':': key_ = string_; break;
        case ',': check(limits::json_values, ++values_); break;
        case '[':
        case '{': open(); break;
        case ']':
        case '}': close(); break;
        default: break;
      }
    }
  }

 private:
  struct Container {
    std::string_view key;  ///< The nearest one that leads to it.
    bool is_array;
    uint64_t objects = 0;
  };

  void skip_string() {
    const size_t start = ++offset_;
    while (offset_ < text_.size() && text_[offset_] != '"') {
      offset_ += text_[offset_] == '\\' ? 2 : 1;
    }
    string_ = text_.substr(start, offset_ - start);
  }

  void open() {
    const bool is_array = text_[offset_] == '[';
    if (!is_array && !open_.empty() && open_.back().is_array) {
      check(limits::json_objects, ++open_.back().objects);
    }
    open_.push_back({key_, is_array});
    check(limits::json_depth, open_.size());
    check(limits::json_values, ++values_);
  }

  void close() {
    if (open_.empty()) return;
    key_ = open_.back().key;
    open_.pop_back();
  }

  void check(const Limit& limit, uint64_t count) const {
    if (count <= limit.most) return;
    throw InputError(fmt::format("{}{}: {}", place_in_text(text_, offset_),
                                 key_.empty() ? "" : ", in " + in_quotes(key_),
                                 limit.complaint(count)));
  }

  std::string_view text_;
  size_t offset_ = 0;
  std::string_view string_;
  std::string_view key_;
  std::vector<Container> open_;
  uint64_t values_ = 0;
};

}  // namespace

void check_json_limits(std::string_view text) { LimitScanner(text).run(); }

std::string place_in_text(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const size_t line_start = before.rfind('\n') + 1;
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     before.size() - line_start + 1);
}

}  // namespace lambent
