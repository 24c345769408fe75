#include "lambent/dataset/model_folder.hpp"

#include "lambent/dataset/finished_model.hpp"
#include "lambent/dataset/tar/tar_format.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/output_file.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

namespace fs = std::filesystem;
using dataset::ModelFolder;

class Subfolders : public testing::Test {
 protected:
  Subfolders() {
    plan.files_of_view = {{"train/r_0.png"}};
    plan.files_of_model = {"sparse/0/points.bin", "transforms.json"};
    fs::create_directory(folder / "out");
  }

  /// As a pipeline does.
  void make() const {
    ModelFolder made(plan, model);
    made.inspect();
    LoadOptions options;
    made.begin(dataset::SourceRecorder(model.file, options).finish(), {model});
    for (const uint32_t view : made.missing_views()) {
      made.add_view(view, ViewFault::none, [&] { write_file(path / "train/r_0.png", "picture"); });
    }
    made.finish({{"sparse/0/points.bin", points}, {"transforms.json", "{}"}});
  }

  TemporaryDirectory folder;
  dataset::BatchPlan plan{BatchJob{.out = folder / "out"}, {}};
  dataset::BatchModel model{.file = folder.write("a.obj", "v"), .key = "a.obj", .folder = "a.b"};
  fs::path path = folder / "out/a.b";
  std::string points{"\0\xff\n", 3};
};

TEST(RelativeNames, AreSafeOnlyIfTheyStayInsideAndAreVisible) {
  for (const char* name : {"000.png", "train/r_0.png", "sparse/0/cameras.txt", "a..b"}) {
    EXPECT_TRUE(dataset::is_safe_relative_name(name)) << name;
  }
  for (const char* name :
       {"", "/a", "..", "../a", "a/../b", "./a", "a//b", "a/", ".record", "a\n"}) {
    EXPECT_FALSE(dataset::is_safe_relative_name(name)) << name;
  }
}

TEST_F(Subfolders, AreMadeCheckedAndRemoved) {
  make();
  EXPECT_EQ(read_file(path / "sparse/0/points.bin"), points);
  EXPECT_TRUE(ModelFolder(plan, model).is_done_by_stamps());
  fs::remove_all(path / "train");
  EXPECT_FALSE(ModelFolder(plan, model).is_done_by_stamps());
  make();
  EXPECT_EQ(read_file(path / "train/r_0.png"), "picture");
  ModelFolder(plan, model).discard();
  EXPECT_FALSE(fs::exists(path));
}

// A machine that crashes may keep a file's size and time, and lose its bytes.
TEST_F(Subfolders, HaveAnUnfinishedModelsPicturesReadAgain) {
  const fs::path picture = path / "train/r_0.png";
  const auto missing_views = [&] {
    ModelFolder later(plan, model);
    later.inspect();
    return later.missing_views().size();
  };
  {
    ModelFolder begun(plan, model);
    begun.inspect();
    LoadOptions options;
    begun.begin(dataset::SourceRecorder(model.file, options).finish(), {model});
    begun.add_view(0, ViewFault::none, [&] { write_file(picture, "picture"); });
  }
  EXPECT_EQ(missing_views(), 0);
  const fs::file_time_type written = fs::last_write_time(picture);
  fs::resize_file(picture, 0);
  fs::resize_file(picture, 7);
  fs::last_write_time(picture, written);
  EXPECT_EQ(missing_views(), 1);
}

TEST_F(Subfolders, AreNotFollowedIfTheyAreLinks) {
  make();
  const fs::path mine = folder.write("mine/r_0.png", "my own");
  fs::remove_all(path / "train");
  fs::create_directory_symlink(folder / "mine", path / "train");
  EXPECT_THAT([&] { make(); }, throws_input_error("train is in the way"));
  ModelFolder(plan, model).discard();
  EXPECT_EQ(read_file(mine), "my own");
}

TEST_F(Subfolders, LoseALinkInAFilesPlaceAndNotItsTarget) {
  make();
  const fs::path mine = folder.write("mine.bin", points);
  fs::remove(path / "sparse/0/points.bin");
  fs::create_symlink(mine, path / "sparse/0/points.bin");
  fs::remove(path / "train/r_0.png");
  const std::string before = std::exchange(points, "other");
  make();
  EXPECT_EQ(read_file(mine), before);
}

TEST_F(Subfolders, DoNotLetARecordNameAFileOutside) {
  make();
  const fs::path mine = folder.write("out/mine.txt", "my own");
  const dataset::Json names{{"../mine.txt", nullptr}, {mine.string(), nullptr}};
  append_to_file(path / ".record",
                 dataset::cbor_of({{"files", names}, {"faults", dataset::Json::array()}}));
  ModelFolder(plan, model).discard();
  EXPECT_EQ(read_file(mine), "my own");
}

TEST_F(Subfolders, BecomeFieldsOfASample) {
  EXPECT_EQ(dataset::member_name("a.b%", "train/r_0.png"), "a%2Eb%25.train.r_0.png");
  const auto check = [] { dataset::check_fields({"a/b.png", "A.b.png"}); };
  EXPECT_THAT(check, throws_input_error("a/b.png and A.b.png"));

  make();
  const dataset::FolderLock lock(plan.job.out);
  dataset::TarStore store(plan, lock);
  store.check(/*is_alone=*/true);
  ModelFolder made(plan, model);
  const std::string tar = store.pack(made, [] { return false; }).value();
  EXPECT_FALSE(fs::exists(path));
  const dataset::FinishedModel packed(plan.job.out, {.folder = model.folder, .tar = tar});
  EXPECT_EQ(packed.read("./train/r_0.png"), "picture");
  EXPECT_EQ(packed.read("sparse/0/points.bin"), points);
  EXPECT_EQ(packed.read("other.png"), std::nullopt);
}

}  // namespace
}  // namespace lambent::test
