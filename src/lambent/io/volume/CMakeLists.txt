lambent_reader(volume SOURCES nanovdb.cpp openvdb.cpp vol.cpp volume.cpp
  PRIVATE lambent_io_importer nlohmann_json::nlohmann_json PkgConfig::blosc PkgConfig::deflate)
target_include_directories(lambent_io_volume SYSTEM PRIVATE ${NANOVDB_INCLUDE_DIR})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/lambent/vdb_helper)
foreach(script vdb_importer.py ../usd/helper/link.py)
  configure_file(${script} ${PROJECT_BINARY_DIR}/share/lambent/vdb_helper/ COPYONLY)
endforeach()
