#include "lambent/io/conversion/source.hpp"

#include <libdeflate.h>

#include "lambent/base/names.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::conversion {

Source::Source(const std::filesystem::path& path, LoadOptions options)
    : place{&main_}, options_(std::move(options)), main_{path, SourceFile(path, options_).read()} {
  distinct_text_bytes_ = main_.text.size();
}

void Source::add_search_path(const std::filesystem::path& folder) {
  limits::search_paths.check(search_paths_.size() + 1);
  search_paths_.push_back(folder);
}

std::string Source::located(const std::string& name) const {
  std::vector<std::filesystem::path> folders = search_paths_;
  if (!included_from_.empty() && !included_from_.back().empty())
    folders.push_back(included_from_.back());
  if (folders.empty()) return name;
  folders.emplace(folders.begin());
  LoadOptions quiet = options_;
  quiet.warn = LoadOptions{}.warn;
  for (const std::filesystem::path& folder : folders) {
    try {
      asset_path(main_.path, (folder / name).string(), quiet);
      return folder / name;
    } catch (const InputError&) {
      continue;
    }
  }
  return name;
}

std::filesystem::path Source::find(const std::string& name) {
  const std::string whole = located(name);
  return remembered(files_, whole, [&] { return asset_path(main_.path, whole, options_); });
}

void Source::count_generated(uint64_t triangles) {
  limits::generated_triangles.for_bytes(distinct_text_bytes_)
      .check(generated_triangles_ += triangles);
}

std::string Source::read(const std::filesystem::path& file) {
  const SourceFile stored(file, options_);
  return extension_of(file) == ".gz" ? expand(stored.bytes().view(), Compression::gzip)
                                     : stored.read();
}

std::string Source::expand(std::string_view bytes, Compression compression) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  const auto decompress = compression == Compression::gzip ? libdeflate_gzip_decompress_ex
                                                           : libdeflate_zlib_decompress_ex;
  const Limit limit = limits::expanded_bytes.for_bytes(compressed_bytes_ + bytes.size());
  const uint64_t room = limit.most - min(limit.most, expanded_bytes_);
  // Neither stream states a size that can be trusted.
  for (auto size = min<uint64_t>(4 * bytes.size() + 4096, room);; size = min(4 * size, room)) {
    const auto buffer = std::make_unique_for_overwrite<char[]>(size);
    size_t taken = 0;
    size_t given = 0;
    const libdeflate_result result = decompress(decompressor.get(), bytes.data(), bytes.size(),
                                                buffer.get(), size, &taken, &given);
    if (result == LIBDEFLATE_SUCCESS) {
      compressed_bytes_ += taken;
      expanded_bytes_ += given;
      return {buffer.get(), given};
    }
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) throw InputError("the compressed data is damaged");
    if (size == room) throw InputError("more than " + limit.complaint(limit.most));
  }
}

const SourceText& Source::text_of(const std::string& name) {
  limits::includes.check(++includes_);
  const std::filesystem::path file = find(name);
  const SourceText& text = remembered(texts_, identity_of(file), [&] {
    SourceText read_text{file, read(file)};
    distinct_text_bytes_ += read_text.text.size();
    return read_text;
  });
  limits::included_bytes.for_bytes(distinct_text_bytes_).check(included_bytes_ += text.text.size());
  return text;
}

void Source::warn(const std::string& problem) {
  constexpr size_t most = 100;
  if (warnings_.size() > most || !warnings_.insert(problem).second) return;
  options_.warn(place.describe() + ": " +
                (warnings_.size() > most ? "further warnings are left out" : problem));
}

void Source::replace(const Entity& entity, std::string_view outcome) {
  entity.skip_all();
  warn(fmt::format("{} {}", entity.describe(), outcome));
}

void Source::warn_of_unread(const Entity& entity) {
  for (const Parameter& parameter : entity.parameters) {
    if (!std::exchange(parameter.is_read, true))
      warn(fmt::format("the parameter {} of {} is ignored", in_quotes(parameter.name),
                       entity.describe()));
  }
}

}  // namespace lambent::conversion
