// Tables that are the same for every scene.
#pragma once

#include "lambent/kernel/materials/albedo_tables.hpp"
#include "lambent/kernel/sampling/sobol.hpp"

namespace lambent::bake {

/// Computed during the build by `albedo_generator.cpp`, so that starting up costs nothing.
extern const kernel::AlbedoTables albedo_tables;

const kernel::SobolTable& sobol_table();

}  // namespace lambent::bake
