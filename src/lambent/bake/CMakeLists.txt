add_executable(lambent_albedo_generator tables/albedo_generator.cpp)
target_link_libraries(lambent_albedo_generator PRIVATE lambent_options fmt::fmt TBB::tbb)
target_compile_options(lambent_albedo_generator PRIVATE -O2)
if(LAMBENT_SANITIZE)  # It would take minutes.
  set_source_files_properties(tables/albedo_generator.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
add_custom_command(
  OUTPUT albedo_tables.cpp
  COMMAND lambent_albedo_generator albedo_tables.cpp
  DEPENDS lambent_albedo_generator
  COMMENT "Integrating the albedo tables")

# The numbers are written flat, without the braces of each table.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/albedo_tables.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-missing-braces)

lambent_layer(bake
  SOURCES array.cpp balls.cpp camera.cpp coincident_faces.cpp distributions.cpp enclosure.cpp environment.cpp
          geometry.cpp guiding_cells.cpp identities.cpp light_tree.cpp lights.cpp materials.cpp
          motion.cpp pick.cpp rounding_error.cpp sky.cpp view_lighting.cpp volumes.cpp
          bvh/binary_bvh.cpp bvh/build_plan.cpp bvh/bvh8.cpp
          bvh/collapse.cpp bvh/primitive_list.cpp bvh/reinsertion.cpp bvh/splits.cpp bvh/top_levels.cpp
          tables/sobol_table.cpp
  APART ${CMAKE_CURRENT_BINARY_DIR}/albedo_tables.cpp  # The linter runs without it.
  PUBLIC lambent_scene
  PRIVATE TBB::tbb)
