lambent_test(base SOURCES base_test.cpp LIBRARIES lambent_base)
