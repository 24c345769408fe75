#include "lambent/io/importer/importer.hpp"

#include <nlohmann/json.hpp>

#include "lambent/geometry/point_clouds.hpp"
#include "lambent/io/bitmap_pool.hpp"
#include "lambent/io/importer/replies.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent::importer {
namespace {

using Json = nlohmann::json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// The options that hold for all poses.
Json choices_in(const LoadOptions& options) {
  return {{"animation", or_null(options.animation)},
          {"variant", or_null(options.variant)},
          {"keeps_axes", options.model_up.has_value()}};
}

/// An importer that has one model open, and the files that it has been given.
class Session {
 public:
  Session(const Program& program, const std::filesystem::path& path, const LoadOptions& options)
      : bitmaps_(BitmapPool::of(options)), archives_(options.archives) {
    const FileBytes model = add_file(path, options);
    process_.emplace(program);
    Json request = choices_in(options);
    request["extension"] = extension_of(files_[0]);
    naming_file(path, options, [&](const WarningSink& /*warn*/) {
      process_->begin_task();
      process_->send(request, model.view());
    });
  }

  Scene pose(const std::filesystem::path& path, const LoadOptions& options) {
    const Message reply = naming_file(path, options, [&](const WarningSink& warn) {
      Message message = ask_for_pose(options);
      for (const JsonValue& warning : message.json.at("warnings").elements())
        warn(one_line(warning));
      return message;
    });
    const Pictures pictures = load_pictures(reply, files_, path, with_own_files(options));
    return naming_file(path, options, [&](const WarningSink& warn) {
      Scene scene = read_shapes(reply, warn);
      scene.materials = read_materials(reply.json, pictures, with_own_files(options));
      read_cameras_and_lights(reply.json, scene);
      size_points(scene, options.point_size);
      check_contents(scene, options.time.has_value());
      return scene;
    });
  }

 private:
  LoadOptions with_own_files(LoadOptions options) const {
    options.bitmaps = bitmaps_;
    options.archives = archives_;
    return options;
  }

  /// A package, as USDZ is, stands for the first layer in it.
  FileBytes add_file(std::filesystem::path path, const LoadOptions& options) {
    LoadOptions within = with_own_files(options);
    if (Archive::is_zip(SourceFile(path, within).read(2))) {
      const Archive& package = open_archive(path, within);
      const auto layer = std::ranges::find_if(package.members(), [](const Archive::Member& member) {
        return extension_of(member.name).starts_with(".usd");
      });
      if (layer == package.members().end())
        throw InputError(path.string() + ": the package has no USD layer");
      archives_ = within.archives;
      path /= layer->name;
    }
    FileBytes bytes = SourceFile(path, within).bytes();
    number_of_file_[identity_of(path)] = files_.size();
    files_.push_back(path);
    return bytes;
  }

  // A file that cannot be had is the importer's to judge, since the pose may not need it.
  void serve(const JsonValue& request, const LoadOptions& options) {
    const std::filesystem::path& referrer =
        files_[request.at("from").index(files_.size(), "files")];
    std::optional<FileBytes> bytes;
    Json answer;
    try {
      const std::filesystem::path file =
          asset_path(referrer, request.at("fetch").string(), with_own_files(options));
      const std::filesystem::path identity = identity_of(file);
      if (!number_of_file_.contains(identity)) {
        limits::imported_files.check(files_.size() + 1);
        bytes = add_file(file, options);
        number_of_file_[identity] = files_.size() - 1;
      }
      answer = {{"file", number_of_file_[identity]}};
    } catch (const InputError& error) {
      answer = {{"error", error.what()}};
    }
    process_->send(answer, bytes ? bytes->view() : "");
  }

  Message ask_for_pose(const LoadOptions& options) {
    if (has_posed_) process_->begin_task();
    has_posed_ = true;
    process_->send({{"time", or_null(options.time)}});
    for (;;) {
      Message message = process_->receive();
      if (const auto error = message.json.find("error")) throw InputError(one_line(*error));
      if (!message.json.find("fetch")) return message;
      serve(message.json, options);
    }
  }

  std::shared_ptr<BitmapPool> bitmaps_;
  std::vector<std::shared_ptr<const Archive>> archives_;
  std::vector<std::filesystem::path> files_;
  std::map<std::filesystem::path, size_t> number_of_file_;
  std::optional<Process> process_;
  bool has_posed_ = false;
};

}  // namespace

Scene load(const Program& program, const std::filesystem::path& path, const LoadOptions& options) {
  const std::string key =
      path.string() + choices_in(options).dump(-1, ' ', false, Json::error_handler_t::replace);
  // The slot is empty while its session is at work, so one that has failed is never asked again.
  const auto slot =
      *load_once(options, key, [] { return std::make_shared<std::unique_ptr<Session>>(); });
  std::unique_ptr<Session> session =
      *slot ? std::move(*slot) : std::make_unique<Session>(program, path, options);
  Scene scene = session->pose(path, options);
  *slot = std::move(session);
  return scene;
}

}  // namespace lambent::importer
