# lambent_reader(NAME SOURCES file... [PRIVATE library...])
# The reader of a format of models, as the target lambent_io_NAME.
function(lambent_reader name)
  lambent_layer(io_${name} ${ARGN} PUBLIC lambent_io_mesh)
  set_property(GLOBAL APPEND PROPERTY LAMBENT_READERS lambent_io_${name})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
get_property(readers GLOBAL PROPERTY LAMBENT_READERS)

lambent_layer(io_file SOURCES file.cpp file_stamp.cpp output_file.cpp
  PUBLIC lambent_base)
lambent_layer(io_checkpoint SOURCES checkpoint_file.cpp
  PUBLIC lambent_io_file lambent_scene PRIVATE lambent_io_json)
lambent_layer(io_asset_path SOURCES archive.cpp asset_path.cpp asset_scope.cpp
  PUBLIC lambent_base PRIVATE lambent_io_file lambent_io_words PkgConfig::archive)
lambent_layer(io_environment_map SOURCES environment_map.cpp
  PUBLIC lambent_scene PRIVATE lambent_io_file lambent_io_image)
# A ZIP archive may hold any format, so its reader goes with their table.
lambent_layer(io SOURCES formats.cpp load_scene.cpp picture_file.cpp zip/zip.cpp
  PUBLIC ${readers} lambent_io_environment_map lambent_io_file lambent_io_image lambent_io_json
         lambent_io_scene_json
  PRIVATE nlohmann_json::nlohmann_json)
