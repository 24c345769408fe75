lambent_reader(assimp SOURCES assimp.cpp PRIVATE lambent_io_importer)

# FBX's own syntax is a library, so that it can be fuzzed.
add_library(lambent_fbx STATIC helper/fbx_document.cpp helper/fbx_records.cpp)
lambent_unity(lambent_fbx)
target_link_libraries(lambent_fbx PUBLIC lambent_io_words PRIVATE PkgConfig::deflate)

add_executable(lambent-assimp
  helper/collada_controllers.cpp helper/collada_repairs.cpp helper/collada_rig.cpp
  helper/fbx_rig.cpp helper/main.cpp helper/materials.cpp helper/pose_writer.cpp
  helper/properties.cpp)
lambent_unity(lambent-assimp)
target_link_libraries(lambent-assimp PRIVATE
  lambent_fbx lambent_geometry nlohmann_json::nlohmann_json PkgConfig::assimp pugixml::pugixml)
target_compile_options(lambent-assimp PRIVATE "$<$<CONFIG:Release>:-O1>")
set_target_properties(lambent-assimp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/lambent)
add_dependencies(lambent_io_assimp lambent-assimp)
