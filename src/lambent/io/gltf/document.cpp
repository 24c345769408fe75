#include "lambent/io/gltf/document.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/base/portable.hpp"
#include "lambent/io/asset_path.hpp"
#include "lambent/io/gltf/json_repairs.hpp"
#include "lambent/io/json/lenient_json.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent::gltf {
namespace {

constexpr std::string_view glb_magic = "glTF";
constexpr std::string_view json_chunk_type = "JSON";
constexpr std::string_view binary_chunk_type{"BIN\0", 4};

struct Chunk {
  std::string_view type;
  std::string_view data;
};

// Removes `size` bytes from the front of `rest`, and returns them.
std::string_view take(std::string_view& rest, size_t size, std::string_view what) {
  if (size > rest.size()) {
    throw InputError(fmt::format("the file is cut short: its {} needs {} bytes, and {} are left",
                                 what, size, rest.size()));
  }
  const std::string_view front = rest.substr(0, size);
  rest.remove_prefix(size);
  return front;
}

Chunk take_chunk(std::string_view& rest) {
  const std::string_view header = take(rest, 8, "chunk header");
  return {header.substr(4), take(rest, read_little_endian<uint32_t>(header.data()), "chunk")};
}

// A later minor version can be read as 2.0, unless the file says that it cannot.
void check_version(const JsonValue& asset) {
  const auto refuse = [](const JsonValue& version) {
    version.fail(fmt::format("glTF {} is not supported, only 2.0", in_quotes(version.string())));
  };
  const JsonValue version = asset.at("version");
  if (!version.string().starts_with("2.")) refuse(version);
  const std::optional<JsonValue> needed = asset.find("minVersion");
  if (needed && needed->string() != "2.0") refuse(*needed);
}

JsonValue read_root(const std::filesystem::path& path, std::string_view text,
                    const LoadOptions& options, Repairs& repairs) {
  const auto parsed = load_once(options, path, [&] {
    Repairs made;
    nlohmann::json root = parse_lenient_json(text, made);
    if (options.revision != ReaderRevision::release_0_2) repair_json(root, made);
    return std::pair(JsonValue(std::move(root)), made);
  });
  repairs = parsed->second;
  return parsed->first;
}

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
});

}  // namespace

Container split_container(std::string_view file) {
  if (!file.starts_with(glb_magic)) return {.json = file};

  std::string_view rest = file;
  const std::string_view header = take(rest, 12, "header");
  const auto version = read_little_endian<uint32_t>(&header[4]);
  const auto length = read_little_endian<uint32_t>(&header[8]);
  if (version != 2) {
    throw InputError(fmt::format("GLB version {} is not supported, only version 2", version));
  }
  if (length < header.size()) throw InputError("the GLB's length is less than that of its header");
  std::string_view chunks = take(rest, length - header.size(), "content");

  const Chunk first = take_chunk(chunks);
  if (first.type != json_chunk_type) throw InputError("the GLB's first chunk is not JSON");
  Container container{.json = first.data};
  // Only the second chunk can be the buffer; any others belong to extensions.
  if (!chunks.empty()) {
    const Chunk second = take_chunk(chunks);
    if (second.type == binary_chunk_type) container.binary = second.data;
  }
  return container;
}

Document::Document(std::filesystem::path path, const Container& container, LoadOptions options)
    : path_(std::move(path)),
      root_(read_root(path_, container.json, options, repairs_)),
      binary_chunk_(container.binary),
      options_(std::move(options)) {
  check_version(root_.at("asset"));
}

JsonValue Document::follow(const JsonValue& reference, std::string_view collection) const {
  const std::optional<JsonValue> elements = root_.find(collection);
  const size_t index = reference.index(elements ? elements->size() : 0, collection);
  return root_.at(collection)[index];
}

std::filesystem::path Document::find_file(std::string_view name, FileRole role) {
  if (repairs_.include(repair::not_utf8) &&
      name.find(replacement_character) != std::string_view::npos) {
    throw InputError(fmt::format("the name {} is not UTF-8", in_quotes(name)));
  }
  LoadOptions options = options_;
  options.warn = [this](const std::string& message) { warn(message); };
  const bool searches = role == FileRole::image && !reads_as_release_0_2();
  return (searches ? exported_asset_path : asset_path)(path_, name, options);
}

void Document::warn(const std::string& message) {
  if (warnings_given_.insert(message).second) {
    options_.warn(fmt::format("{}: {}", path_.string(), message));
  }
}

void Document::note(Repair kind, const JsonValue& place, uint64_t count) {
  repairs_.note(
      kind, [&] { return place.path(); }, count);
}

bool is_supported(std::string_view extension) {
  return std::ranges::find(supported_extensions, extension) != supported_extensions.end();
}

void check_extensions(Document& document) {
  for (const JsonValue& name : elements_of(document.root(), "extensionsRequired")) {
    if (is_supported(name.string())) continue;
    name.fail(fmt::format("the required extension {} is not supported", in_quotes(name.string())));
  }
  for (const JsonValue& name : elements_of(document.root(), "extensionsUsed")) {
    if (is_supported(name.string())) continue;
    document.warn(fmt::format("the extension {} is ignored", in_quotes(name.string())));
  }
}

bool is_required(std::string_view extension, const Document& document) {
  return std::ranges::any_of(elements_of(document.root(), "extensionsRequired"),
                             [&](const JsonValue& name) { return name.string() == extension; });
}

std::optional<size_t> choose(std::string_view what, const std::optional<std::string>& choice,
                             std::span<const JsonValue> candidates, Document& document) {
  if (!choice) return std::nullopt;
  if (candidates.empty()) {
    document.warn(fmt::format("there are no {}s, so {} is ignored", what, in_quotes(*choice)));
    return std::nullopt;
  }
  std::vector<std::string_view> names;
  for (const JsonValue& candidate : candidates) {
    const std::optional<JsonValue> name = candidate.find("name");
    names.push_back(name ? std::string_view(name->string()) : "");
  }
  return find_name_or_index(what, *choice, names);
}

}  // namespace lambent::gltf
