#include "viewer/model/document.hpp"

#include <gtest/gtest.h>

namespace lambent::viewer {
namespace {

TEST(Document, AllUpToACommitIsOneStepAndANewStepEndsRedo) {
  Document document{Staging{}};
  Staging& staging = document.staging();
  staging.environment.strength = 2;
  staging.settings.spp = 9;
  document.commit();
  staging.edits[PartKind::light].push_back({0});
  const Staging last = staging;

  document.undo();
  EXPECT_TRUE(staging.edits == Edits{});
  EXPECT_EQ(staging.settings.spp, 9U);
  document.undo();
  EXPECT_TRUE(staging == Staging{});
  EXPECT_FALSE(document.can_undo());
  document.redo();
  document.redo();
  EXPECT_TRUE(staging == last);

  document.undo();
  staging.settings.clay = true;
  document.commit();
  EXPECT_FALSE(document.can_redo());
}

TEST(Document, LookingAroundIsNeitherUndoneNorUnsaved) {
  Document document{Staging{}};
  document.staging().camera.fov = 20;
  document.mark_saved();
  document.navigate({.look_from = {1, 2, 3}, .fov = 20});
  EXPECT_FALSE(document.is_unsaved());
  document.undo();
  EXPECT_TRUE(document.staging().camera == (Camera{.look_from = {1, 2, 3}}));
}

TEST(Document, IsSavedOnlyAtTheStepThatWasSaved) {
  Document document{Staging{}};
  EXPECT_FALSE(document.is_unsaved());
  document.staging().settings.seed = 1;
  EXPECT_TRUE(document.is_unsaved());
  document.mark_saved();
  document.undo();
  EXPECT_TRUE(document.is_unsaved());
  document.redo();
  EXPECT_FALSE(document.is_unsaved());
  document.undo();
  document.staging().settings.seed = 2;
  document.commit();
  EXPECT_TRUE(document.is_unsaved());
}

TEST(Document, FollowsAFileExceptForTheCameraAndWhatTheUserChanged) {
  Document document{Staging{}};
  document.staging().settings.seed = 1;
  document.staging().edits[PartKind::material].push_back({0});
  document.commit();
  Staging file{{.fov = 10}, {.strength = 3}, {.max_depth = 2, .seed = 5}};
  file.edits[PartKind::light].push_back({1});
  document.follow_file({}, file);

  Staging expected{{}, {.strength = 3}, {.max_depth = 2, .seed = 1}, file.edits};
  expected.edits[PartKind::material].push_back({0});
  EXPECT_TRUE(document.staging() == expected);
  document.undo();
  EXPECT_EQ(document.staging().settings.max_depth, 2U);
  EXPECT_TRUE(document.staging().edits == file.edits);
}

}  // namespace
}  // namespace lambent::viewer
