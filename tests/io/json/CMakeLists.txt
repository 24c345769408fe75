lambent_test(io_json SOURCES json_value_test.cpp LIBRARIES lambent_io_json)
