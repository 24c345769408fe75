add_library(lambent_test_reference STATIC reference.cpp)
target_link_libraries(lambent_test_reference PUBLIC lambent_test_rendering)
target_compile_options(lambent_test_reference PRIVATE -O1)

add_executable(make_references make_references.cpp)
target_link_libraries(make_references PRIVATE lambent_test_reference)
set_target_properties(make_references PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

lambent_test(render
  SOURCES closed_form_test.cpp other_renderers_test.cpp pitfalls_test.cpp regression_test.cpp
          empty_pixels_test.cpp published_scenes_test.cpp same_bits_test.cpp
  LIBRARIES lambent_test_baked_scene lambent_test_reference OpenEXR::OpenEXR TBB::tbb)
add_dependencies(render_test lambent)

lambent_test(surfaces
  SOURCES contact_test.cpp panes_test.cpp specifications_test.cpp
  LIBRARIES lambent_test_rendering)

lambent_test(hard_light
  SOURCES caustics_test.cpp guiding_test.cpp
  LIBRARIES lambent_test_reference TBB::tbb)

lambent_test(grids SOURCES grids_test.cpp LIBRARIES lambent_test_rendering)

lambent_test(long_render
  SOURCES checkpoint_test.cpp complete_test.cpp fingerprint_test.cpp inspection_test.cpp
          memory_plan_test.cpp schedule_test.cpp view_lighting_test.cpp views_test.cpp
  LIBRARIES lambent_test_rendering)

lambent_test(live SOURCES live_test.cpp LIBRARIES lambent_render_live lambent_test_rendering)
