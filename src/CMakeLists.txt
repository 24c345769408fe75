add_subdirectory(lambent)
add_subdirectory(cli)
