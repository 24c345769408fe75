# The recipes in assets/recipes are built into the library.
file(GLOB recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/recipes/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
set(entries "")
foreach(file IN LISTS recipes)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_recipes.cpp @ONLY CONTENT [[
#include "lambent/dataset/recipe/recipe.hpp"
std::span<const lambent::BuiltInRecipe> lambent::built_in_recipes() {
  static constexpr BuiltInRecipe all[]{@entries@};
  return all;
}
]])

lambent_layer(dataset_recipe
  SOURCES overrides.cpp relative_names.cpp text.cpp
          export/aov_pictures.cpp export/model_files.cpp export/picture_files.cpp
          export/surface.cpp export/surface_ply.cpp export/transforms.cpp
          recipe/checks.cpp recipe/environment_maps.cpp recipe/file_names.cpp
          recipe/given_cameras.cpp recipe/overriding.cpp recipe/plan.cpp recipe/recipe_json.cpp
          recipe/rig.cpp recipe/staged_model.cpp
  APART ${CMAKE_CURRENT_BINARY_DIR}/built_in_recipes.cpp
  PUBLIC lambent_render lambent_io nlohmann_json::nlohmann_json TBB::tbb)
target_compile_options(lambent_dataset_recipe PRIVATE "$<$<CONFIG:Release>:-O1>")

lambent_layer(dataset
  SOURCES animation.cpp batch.cpp batch_file.cpp batch_folder.cpp batch_plan.cpp
          contact_sheet.cpp manifest.cpp
          file_pieces.cpp finished_model.cpp inputs.cpp journal.cpp model_folder.cpp model_job.cpp model_queue.cpp
          model_stream.cpp name_book.cpp output_checks.cpp pipeline.cpp sources.cpp supervisor.cpp
          worker_process.cpp tar/tar_format.cpp tar/tar_packer.cpp
          tar/tar_shard.cpp tar/tar_store.cpp
  PUBLIC lambent_dataset_recipe
  PRIVATE lambent_io_asset_path PkgConfig::archive PkgConfig::nettle PkgConfig::stb)
target_compile_options(lambent_dataset PRIVATE "$<$<CONFIG:Release>:-O1>")
