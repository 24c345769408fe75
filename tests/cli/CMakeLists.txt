lambent_test(cli SOURCES cli_test.cpp LIBRARIES lambent_test_rendering nlohmann_json::nlohmann_json)
add_dependencies(cli_test lambent)
