lambent_layer(io_json SOURCES json_limits.cpp json_value.cpp
  PUBLIC lambent_base nlohmann_json::nlohmann_json)
