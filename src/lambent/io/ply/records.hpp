// The body of a PLY file, in any of its encodings.
#pragma once

#include <span>

#include "lambent/io/ply/header.hpp"

namespace lambent::ply {

/// Reads one record after another. Values are doubles, which hold every index and count exactly.
class RecordReader {
 public:
  RecordReader(std::string_view body, Encoding encoding) : unread_(body), encoding_(encoding) {}

  /// Throws InputError with the reason alone: the caller knows which record it is.
  void read(const Element& element);

  /// Of the record just read, by the property's place in its element.
  double scalar(size_t property) const { return values_[starts_[property]]; }
  std::span<const double> list(size_t property) const {
    return {values_.data() + starts_[property], values_.data() + starts_[property + 1]};
  }

  /// Whether any line of text has had more values than the header describes.
  bool skipped_values() const { return skipped_values_; }

 private:
  void start_line();
  double take(Type type);
  size_t take_count(Type type);
  double take_text();
  template <class T>
  double take_binary();

  std::string_view unread_;
  std::string_view line_;  // What is left of a record in text.
  bool skipped_values_ = false;
  Encoding encoding_;
  std::vector<double> values_;
  std::vector<size_t> starts_;
};

}  // namespace lambent::ply
