// Reading the scene that an importer answers with. The importer has read an untrusted file, so its
// reply is checked as closely as a file is. Unless they say otherwise, these functions throw
// InputError with the reason alone.
#pragma once

#include "lambent/io/importer/process.hpp"
#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::importer {

/// One for each of the reply's images. It is null if it is missing, and the options allow that.
using Pictures = std::vector<std::shared_ptr<const TextureImage>>;

/// The bytes that [offset, length] refers to.
std::string_view data_at(const JsonValue& range, const Message& reply);
/// A string that is fit for a message.
std::string one_line(const JsonValue& text);
/// Empty if it has none.
std::string name_in(const JsonValue& object);
Vec3d read_vector(const JsonValue& array);

/// `files` are those that the importer knows by number. Its errors name the `model`.
Pictures load_pictures(const Message& reply, std::span<const std::filesystem::path> files,
                       const std::filesystem::path& model, const LoadOptions& options);
std::vector<Material> read_materials(const JsonValue& reply, const Pictures& pictures,
                                     const LoadOptions& options);

/// The meshes and their instances.
Scene read_shapes(const Message& reply, const WarningSink& warn);
void read_cameras_and_lights(const JsonValue& reply, Scene& scene);

/// Fails if the scene is not valid, or is empty. An animation may hide everything for a while.
void check_contents(const Scene& scene, bool is_posed);

}  // namespace lambent::importer
