add_executable(lambent
  arguments.cpp command_line.cpp devices_command.cpp diff_command.cpp file_options.cpp
  info_command.cpp main.cpp output.cpp progress_bar.cpp render_command.cpp scene_options.cpp)
lambent_unity(lambent EXCEPT command_line.cpp)
target_link_libraries(lambent PRIVATE
  lambent_render lambent_io nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(lambent PRIVATE LAMBENT_VERSION="${PROJECT_VERSION}")
set_target_properties(lambent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The parser runs once, and optimising it would be the longest step of the build.
target_link_libraries(lambent PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
