#include "viewer/web/uploads.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "lambent/base/names.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/formats.hpp"

namespace lambent::viewer {

namespace fs = std::filesystem;

fs::path Uploads::folder_of(const std::string& drop) const {
  if (drop.empty() || drop.size() > 40 ||
      drop.find_first_not_of("0123456789-") != std::string::npos)
    throw InputError(in_quotes(drop) + " is not the name of a drop");
  return root_ / drop;
}

void Uploads::store(const std::string& drop, const std::string& name, uint64_t size,
                    const std::function<size_t(std::span<char>)>& read) const {
  const fs::path relative(name);
  const bool leads_out = std::any_of(relative.begin(), relative.end(), [](const fs::path& part) {
    return part == ".." || part == "/";
  });
  if (leads_out || !relative.has_filename() || name.find('\0') != std::string::npos)
    throw InputError(in_quotes(name) + " is not a name for a file");
  limits::file_bytes.check(size);

  const fs::path path = folder_of(drop) / relative;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wbx"));
  const auto failure = [&] {
    return fmt::format("cannot write {}: {}", path.string(),
                       error ? error.message() : std::strerror(errno));
  };
  if (!file) throw SystemError(failure());
  try {
    for (std::vector<char> piece(1 << 16); size > 0;) {
      const size_t count = read(std::span(piece).first(min<uint64_t>(size, piece.size())));
      if (count == 0) throw InputError(in_quotes(name) + " did not arrive whole");
      size -= count;
      if (std::fwrite(piece.data(), 1, count, file.get()) != count || std::fflush(file.get()) != 0)
        throw SystemError(failure());
    }
  } catch (const std::exception&) {
    fs::remove(path, error);
    throw;
  }
}

fs::path Uploads::main_file_of(const std::string& drop) const {
  std::vector<fs::path> files;
  std::error_code is_missing;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder_of(drop), is_missing)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  if (files.empty()) throw InputError("the drop has no files");
  // A scene comes before the models that it places, and those before their textures.
  const auto claim = [](const fs::path& file) {
    const bool is_scene = extension_of(file) == ".json" &&
                          read_file(file, 4096).find(R"("version")") != std::string::npos;
    const ModelFormat* format = find_model_format(file);
    return std::tuple(!is_scene, format == nullptr, std::distance(file.begin(), file.end()), format,
                      file);
  };
  return *std::ranges::min_element(files, {}, claim);
}

}  // namespace lambent::viewer
