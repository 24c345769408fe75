# What the front ends share: options, their values, and messages.
lambent_layer(command_line
  SOURCES batch_options.cpp console.cpp recipe_options.cpp render_options.cpp values.cpp
  APART command_line.cpp
  PUBLIC lambent_dataset
  PRIVATE CLI11::CLI11)
target_compile_options(lambent_command_line PRIVATE "$<$<CONFIG:Release>:-O1>")
# The parser runs once, and optimising it would be the longest step of the build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
