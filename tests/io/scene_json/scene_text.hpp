// Loads scenes that are written out in the tests.
#pragma once

#include "lambent/io/load_scene.hpp"
#include "support/files.hpp"

namespace lambent::test {

class SceneText : public testing::Test {
 protected:
  Scene load_whole(std::string_view text) const {
    return load_scene(folder_.write("scene.json", text));
  }
  /// `members` are those that follow the version.
  Scene load(const std::string& members) const {
    return load_whole(R"({"version": 1, )" + members + "}");
  }
  auto loading(const std::string& members) const {
    return [this, members] { load(members); };
  }

  const TemporaryDirectory& folder() const { return folder_; }
  void copy_asset(const std::string& name) const {
    std::filesystem::copy(source_dir() / "assets" / name, folder_ / name);
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace lambent::test
