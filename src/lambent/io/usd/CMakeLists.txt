lambent_reader(usd SOURCES usd.cpp PRIVATE lambent_io_importer)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/lambent)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/helper ${PROJECT_BINARY_DIR}/share/lambent/usd_helper SYMBOLIC)
