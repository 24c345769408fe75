// The formats of models, and which reader each has.
#pragma once

#include <span>

#include "lambent/io/load_options.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

struct ModelFormat {
  std::string_view extension;
  /// Throws InputError, naming the file.
  Scene (*load)(const std::filesystem::path&, const LoadOptions&);
  std::array<std::string_view, 2> magics{};  ///< How its files start, if that tells it.
  /// Which way is up in what `load` gives, unless the options say. None if `load` has seen to both.
  std::optional<UpAxis> up = UpAxis::y;
  /// What its header says that `load` will give, so that too large a scene is refused early.
  SceneSize (*measure)(const std::filesystem::path&, const LoadOptions&) = no_stated_size;
  /// Set for another renderer's scenes, which have their own light. Their extensions also name
  /// parts of scenes and other things, so this tells from the first bytes whether a file is a whole
  /// one.
  bool (*is_whole_scene)(std::string_view start) = nullptr;

  /// Loads the model and stands it upright.
  Scene load_upright(const std::filesystem::path& path, const LoadOptions& options) const;
};

/// Those that carry the most come first.
std::span<const ModelFormat> model_formats();

/// By its extension, in any letter case. Null if there is no reader.
const ModelFormat* find_model_format(const std::filesystem::path& file);

/// Whether a file that was come upon, and not named, is to be rendered. `read_start(count)` gives
/// at most so many of its first bytes.
bool is_model(const std::filesystem::path& file,
              const std::function<std::string(size_t)>& read_start);

/// If the file's name is that of a model in a format that has no reader: what to tell its user.
std::optional<std::string> refusal_of_format(const std::filesystem::path& file);

}  // namespace lambent
