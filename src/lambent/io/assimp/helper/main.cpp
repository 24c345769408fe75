// lambent-assimp: the importer for FBX and COLLADA. See io/importer/importer.hpp.
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <sys/resource.h>
#include <unistd.h>

#include <assimp/Importer.hpp>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/assimp/helper/collada_repairs.hpp"
#include "lambent/io/assimp/helper/fbx_rig.hpp"
#include "lambent/io/assimp/helper/pose_writer.hpp"
#include "lambent/io/importer/messages.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

/// Ends the process if Lambent has gone.
template <class Bytes, class Move>
void move_all(Bytes* bytes, size_t count, const Move& move) {
  for (size_t done = 0; done < count;) {
    const ssize_t more = move(STDIN_FILENO, bytes + done, count - done);
    if (more <= 0) std::_Exit(EXIT_SUCCESS);
    done += more;
  }
}

std::pair<Json, std::string> receive() {
  importer::MessageHeader header;
  move_all(reinterpret_cast<char*>(&header), sizeof header, read);
  std::string text(header.text_size, '\0');
  std::string data(header.data_size, '\0');
  move_all(text.data(), text.size(), read);
  move_all(data.data(), data.size(), read);
  return {Json::parse(text), std::move(data)};
}

void send(const Json& json, std::string_view data = "") {
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  const importer::MessageHeader header{text.size(), data.size()};
  move_all(reinterpret_cast<const char*>(&header), sizeof header, write);
  move_all(text.data(), text.size(), write);
  move_all(data.data(), data.size(), write);
}

/// Its name is followed by its version, as in "Blender (stable FBX IO) - 2.93.1".
bool is_from_physical_blender(const aiScene& scene) {
  aiString generator;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, generator))
    return false;
  const std::string_view text = generator.C_Str();
  const size_t digit = text.find_first_of("0123456789");
  return text.starts_with("Blender") && digit != std::string_view::npos &&
         text.substr(digit) >= "2.8";
}

const aiScene& read_scene(Assimp::Importer& assimp, std::string_view bytes, bool is_fbx,
                          const Choices& choices) {
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_TEXTURES, false);
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  assimp.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, choices.keeps_axes);
  const aiScene* scene =
      assimp.ReadFileFromMemory(bytes.data(), bytes.size(), 0, is_fbx ? "fbx" : "dae");
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw InputError("Assimp cannot read it: " + std::string(trimmed(assimp.GetErrorString())));
  }
  return *scene;
}

[[noreturn]] void serve() {
  const auto [request, bytes] = receive();
  const Choices choices{request["animation"].is_null()
                            ? std::nullopt
                            : std::optional(request["animation"].get<std::string>()),
                        request["keeps_axes"]};
  if (bytes.empty()) throw InputError("the file is empty");
  const bool is_fbx = request["extension"] == ".fbx";
  std::optional<fbx::Document> document;
  if (is_fbx) document.emplace(bytes, choices.animation);
  Assimp::Importer assimp;
  const PlainCollada plain = is_fbx ? PlainCollada{} : make_plain(bytes);
  const aiScene& scene =
      read_scene(assimp, is_fbx ? without_byte_order_mark(bytes) : plain.text, is_fbx, choices);
  const Source source{scene, document ? &*document : nullptr, is_from_physical_blender(scene)};
  const std::unique_ptr<Rig> rig =
      document ? make_fbx_rig(scene, *document, choices, source.is_from_blender)
               : make_collada_rig(scene, plain.targets, choices);
  for (;;) {
    const Json time = receive().first["time"];
    Reply reply;
    reply.warnings = plain.warnings;
    write_pose(rig->pose(time.is_null() ? std::nullopt : std::optional(time.get<double>()),
                         reply.warnings),
               source, reply);
    if (!time.is_null() && rig->seconds() == 0)
      reply.warnings.insert("there are no animations, so the time is ignored");
    if (!request["variant"].is_null())
      reply.warnings.insert("there are no variants, so " +
                            in_quotes(request["variant"].get<std::string>()) + " is ignored");
    reply.json["seconds"] = rig->seconds();
    reply.json["warnings"] = reply.warnings;
    send(reply.json, reply.data);
  }
}

}  // namespace
}  // namespace lambent::assimp

int main() {  // NOLINT(bugprone-exception-escape): Lambent reports that as a crash.
  // From here on nothing can open a file, whatever the model names.
  const rlimit no_files{0, 0};
  if (setrlimit(RLIMIT_NOFILE, &no_files) != 0) return EXIT_FAILURE;
  try {
    lambent::assimp::serve();
  } catch (const std::exception& error) {
    lambent::assimp::send({{"error", lambent::message_of(error)}});
  }
  std::_Exit(EXIT_SUCCESS);
}
