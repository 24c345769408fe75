lambent_layer(base SOURCES names.cpp transform.cpp PUBLIC fmt::fmt)
