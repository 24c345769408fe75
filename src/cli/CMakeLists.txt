# The commands that lambent and lambent-mpi share.
lambent_layer(commands
  SOURCES batch_command.cpp process.cpp render_command.cpp
  PUBLIC lambent_command_line)
target_compile_options(lambent_commands PRIVATE "$<$<CONFIG:Release>:-O1>")

function(lambent_program name)
  add_executable(${name} ${ARGN})
  lambent_unity(${name})
  target_link_libraries(${name} PRIVATE lambent_commands)
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:-O1>")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

lambent_program(lambent devices_command.cpp diff_command.cpp info_command.cpp
  install_commands.cpp main.cpp recipes_command.cpp sheet_command.cpp view_command.cpp)
target_link_libraries(lambent PRIVATE lambent_viewer_server)
configure_file(${PROJECT_SOURCE_DIR}/scripts/install_denoiser ${PROJECT_BINARY_DIR} COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/scripts/install_usd ${PROJECT_BINARY_DIR}/share/lambent/install_usd COPYONLY)
if(TARGET lambent_mpi)
  lambent_program(lambent-mpi mpi_main.cpp)
  target_link_libraries(lambent-mpi PRIVATE lambent_mpi)
endif()
