add_subdirectory(lambent)
