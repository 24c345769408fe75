#include "lambent/io/assimp/helper/fbx_records.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::fbx {
namespace {

constexpr std::string_view binary_magic = "Kaydara FBX Binary";
constexpr size_t version_offset = 23;
constexpr Limit record_depth{64, "levels of nesting"};

void check_version(int64_t version) {
  if (version >= 7100) return;
  throw InputError(
      fmt::format("FBX {}.{} is too old; save it again as FBX 2011 (7.1) or later, for example "
                  "with Autodesk's free FBX Converter",
                  version / 1000, version % 1000 / 100));
}

template <class T>
T take(ByteReader& reader) {
  T value;
  std::memcpy(&value, reader.take(sizeof value).data(), sizeof value);
  return value;
}

Value take_value(ByteReader& reader, char type) {
  switch (type) {
    case 'B':
    case 'C': return int64_t{reader.byte()};
    case 'Y': return int64_t{take<int16_t>(reader)};
    case 'I': return int64_t{take<int32_t>(reader)};
    case 'L': return take<int64_t>(reader);
    case 'F': return double{take<float>(reader)};
    case 'D': return take<double>(reader);
    case 'R':
    case 'S': return reader.take(take<uint32_t>(reader));
    default: break;
  }
  if (std::string_view("bcdfil").find(type) == std::string_view::npos)
    throw InputError("the file is damaged: a value has an unknown type");
  return Array{type, take<uint32_t>(reader), take<uint32_t>(reader) != 0,
               reader.take(take<uint32_t>(reader))};
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : size_(bytes.size()), reader_(bytes) {}

  File parse() && {
    reader_.take(version_offset);
    File file{.version = take<uint32_t>(reader_)};
    check_version(file.version);
    is_wide_ = file.version >= 7500;
    read_children(file.root, size_, 0);
    return file;
  }

 private:
  uint64_t offset() const { return size_ - reader_.rest().size(); }
  uint64_t take_size() { return is_wide_ ? take<uint64_t>(reader_) : take<uint32_t>(reader_); }

  // A list ends at `end`, or at a record of zeros.
  void read_children(Record& parent, uint64_t end, uint64_t depth) {
    record_depth.check(depth);
    while (offset() < end) {
      const uint64_t its_end = take_size();
      const uint64_t value_count = take_size();
      take_size();  // Of the values' bytes.
      const std::string_view name = reader_.take(reader_.byte());
      if (its_end == 0) return;
      if (its_end > end) throw InputError("the file is cut short or damaged");
      Record& record = parent.children.emplace_back(Record{name});
      for (uint64_t i = 0; i < value_count; ++i)
        record.values.push_back(take_value(reader_, take<char>(reader_)));
      read_children(record, its_end, depth + 1);
      reader_.take(its_end - offset());
    }
  }

  uint64_t size_;
  ByteReader reader_;
  bool is_wide_ = false;
};

/// A record is `Name: value, value { children }`, and an array `*count { a: numbers }`.
class TextParser {
 public:
  explicit TextParser(std::string_view text)
      : text_(text), unread_(without_byte_order_mark(text)) {}

  File parse() && {
    File file{.is_text = true};
    read_children(file.root, 0);
    file.version = file.root["FBXHeaderExtension"]["FBXVersion"].integer();
    if (file.version == 0)
      throw InputError("this is not FBX in binary or in UTF-8: it states no version");
    check_version(file.version);
    return file;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(
        fmt::format("line {}: {}", 1 + std::count(text_.data(), unread_.data(), '\n'), problem));
  }

  void skip_blanks() {
    for (;;) {
      unread_.remove_prefix(min(unread_.find_first_not_of(" \t\r\n,"), unread_.size()));
      if (!unread_.starts_with(';')) return;
      take_line(unread_);
    }
  }

  /// The text before the mark, which is passed too.
  std::string_view take_until(char mark) {
    const size_t length = unread_.find(mark);
    if (length == std::string_view::npos) fail("the file is cut short");
    const std::string_view taken = unread_.substr(0, length);
    unread_.remove_prefix(length + 1);
    return taken;
  }

  Value read_value(size_t word_length) {
    const std::string_view word = unread_.substr(0, word_length);
    if (unread_.starts_with('"')) {
      unread_.remove_prefix(1);
      return take_until('"');
    }
    if (unread_.starts_with('*')) {
      const std::string_view body = take_until('}');
      return Array{.type = 't', .bytes = body.substr(min(body.find(':'), body.size() - 1) + 1)};
    }
    unread_.remove_prefix(word_length);
    if (const std::optional<int64_t> whole = parse_integer(word)) return *whole;
    if (const std::optional<double> real = parse_number(word)) return *real;
    return word;
  }

  void read_children(Record& parent, uint64_t depth) {
    record_depth.check(depth);
    for (skip_blanks(); !unread_.empty(); skip_blanks()) {
      if (unread_.starts_with('}')) return unread_.remove_prefix(1);
      const size_t length = min(unread_.find_first_of(" \t\r\n,:;{}\""), unread_.size());
      if (unread_.substr(length).starts_with(':')) {
        parent.children.push_back({take_until(':')});
      } else if (parent.children.empty()) {
        fail(depth == 0 ? "this is not FBX in binary or in UTF-8" : "expected a name and a colon");
      } else if (unread_.starts_with('{')) {
        unread_.remove_prefix(1);
        read_children(parent.children.back(), depth + 1);
      } else {
        parent.children.back().values.push_back(read_value(length));
      }
    }
    if (depth > 0) fail("the file is cut short");
  }

  std::string_view text_, unread_;
};

double number_in(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? *real : 0;
}

std::vector<double> numbers_in_text(std::string_view text) {
  std::vector<double> numbers;
  while (!trimmed(text).empty()) {
    const size_t length = min(text.find(','), text.size());
    numbers.push_back(parse_number(trimmed(text.substr(0, length))).value_or(0));
    text.remove_prefix(min(length + 1, text.size()));
  }
  return numbers;
}

std::string inflated(std::string_view bytes, uint64_t size) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string plain(min(size, bytes.size() * best_deflate_ratio), '\0');
  if (!inflater ||
      libdeflate_zlib_decompress(inflater.get(), bytes.data(), bytes.size(), plain.data(),
                                 plain.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    throw InputError("the file is damaged: an array cannot be decompressed");
  }
  return plain;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record absent;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found != children.end() ? *found : absent;
}

int64_t Record::integer(size_t index) const {
  const int64_t* whole = index < values.size() ? std::get_if<int64_t>(&values[index]) : nullptr;
  return whole != nullptr ? *whole : 0;
}

double Record::number(size_t index) const {
  return index < values.size() ? number_in(values[index]) : 0;
}

std::string_view Record::text(size_t index) const {
  const auto* string =
      index < values.size() ? std::get_if<std::string_view>(&values[index]) : nullptr;
  return string != nullptr ? *string : "";
}

std::vector<double> Record::numbers() const {
  const Array* array = values.empty() ? nullptr : std::get_if<Array>(values.data());
  if (array == nullptr) return {};
  if (array->type == 't') return numbers_in_text(array->bytes);

  const uint64_t width = array->type == 'd' || array->type == 'l' ? 8 : array->type <= 'c' ? 1 : 4;
  const std::string plain = array->is_deflated ? inflated(array->bytes, width * array->count) : "";
  ByteReader reader(array->is_deflated ? plain : array->bytes);
  std::vector<double> result;
  // An array's letter is that of its elements in lower case.
  const auto type = static_cast<char>(array->type - 'a' + 'A');
  while (result.size() < array->count) result.push_back(number_in(take_value(reader, type)));
  return result;
}

File parse(std::string_view bytes) {
  return bytes.starts_with(binary_magic) ? BinaryParser(bytes).parse() : TextParser(bytes).parse();
}

}  // namespace lambent::fbx
