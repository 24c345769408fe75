#include <algorithm>

#include "lambent/bake/distributions.hpp"
#include "lambent/bake/tables/tables.hpp"
#include "lambent/device/cpu/philox_streams.hpp"
#include "lambent/kernel/integrator/camera.hpp"
#include "support/chi_square.hpp"
#include "support/vectors.hpp"

namespace lambent::kernel {
namespace {

using test::directions_follow;
using test::indices_follow;
using test::points_follow;
using test::Random;

Vec3 any_direction(Random& random) { return random.direction(); }

TEST(ChiSquare, TailAgreesWithPublishedTables) {
  EXPECT_NEAR(test::chi_square_tail(3.841, 1), 0.05, 1e-4);
  EXPECT_NEAR(test::chi_square_tail(23.209, 10), 0.01, 1e-5);
  EXPECT_NEAR(test::chi_square_tail(149.449, 100), 0.001, 1e-6);
}

TEST(ChiSquare, RejectsASlightlyWrongDensity) {
  EXPECT_TRUE(directions_follow(any_direction, [](Vec3) { return 1 / (4 * pi); }));
  EXPECT_FALSE(directions_follow(any_direction, [](Vec3) { return 1.002f / (4 * pi); }));
  EXPECT_FALSE(directions_follow(any_direction, [](Vec3) { return 0.995f / (4 * pi); }));
  EXPECT_FALSE(directions_follow(any_direction, [](Vec3 v) { return (1 + v.x / 10) / (4 * pi); }));
}

TEST(ChiSquare, ExpectsFailuresToMakeUpTheRest) {
  const auto upwards = [](Random& random) {
    const Vec3 direction = random.direction();
    return direction.z > 0 ? std::optional(direction) : std::nullopt;
  };
  EXPECT_TRUE(directions_follow(upwards, [](Vec3 v) { return v.z > 0 ? 0.25f / pi : 0; }));
  EXPECT_FALSE(directions_follow(upwards, [](Vec3 v) { return v.z > 0 ? 0.255f / pi : 0; }));
}

TEST(ChiSquare, RejectsSamplesOutsideTheDomain) {
  EXPECT_FALSE(points_follow([](Random& random) { return random.in_square() * 1.001f; },
                             [](Vec2) { return 1; }));
}

TEST(Mappings, DiskIsUniform) {
  EXPECT_TRUE(points_follow([](Random& random) { return sample_disk(random.in_square()); },
                            [](Vec2 p) { return std::hypot(p.x, p.y) < 1 ? 1 / pi : 0; },
                            {{-1, -1}, {1, 1}}));
}

TEST(Mappings, CosineHemisphereFollowsItsPdf) {
  EXPECT_TRUE(
      directions_follow([](Random& random) { return sample_cosine_hemisphere(random.in_square()); },
                        cosine_hemisphere_pdf));
  EXPECT_FLOAT_EQ(cosine_hemisphere_pdf({0.8f, 0, 0.6f}), 0.6f / pi);
}

TEST(Mappings, CapIsUniform) {
  for (const float height : {1e-8f, 0.1f, 1.0f, 2.0f}) {
    const double half_angle = 2 * std::asin(std::sqrt(height / 2.0));
    EXPECT_TRUE(directions_follow(
        [&](Random& random) { return sample_cap(random.in_square(), height); },
        [&](Vec3) { return cap_pdf(height); }, {.half_angle = half_angle * (1 + 1e-6)}))
        << height;
  }
}

TEST(Mappings, TriangleIsUniform) {
  EXPECT_TRUE(points_follow([](Random& random) { return sample_triangle(random.in_square()); },
                            [](Vec2 p) { return p.x + p.y < 1 ? 2 : 0; }));
}

TEST(Mappings, LinearFollowsItsLine) {
  for (const Vec2 ends : {Vec2{1, 1}, {0, 1}, {1, 0}, {2, 5}, {1e-30f, 3e-30f}, {3e30f, 1e30f}}) {
    const auto sample = [&](Random& random) {
      return Vec2{sample_linear(random.number(), ends.x, ends.y), random.number()};
    };
    const auto pdf = [&](Vec2 p) { return 2 * mix(ends.x, ends.y, p.x) / (ends.x + ends.y); };
    EXPECT_TRUE(points_follow(sample, pdf)) << ends.x << " to " << ends.y;
  }
  EXPECT_EQ(sample_linear(0.3f, 0, 0), 0.3f);
}

TEST(Mappings, PowerHeuristicSurvivesExtremePdfs) {
  EXPECT_FLOAT_EQ(mis_weight(3, 4), 9.0f / 25);
  EXPECT_FLOAT_EQ(mis_weight(3e30f, 4e30f), 9.0f / 25);
  EXPECT_EQ(mis_weight(1, 0), 1);
  EXPECT_EQ(mis_weight(1, infinity), 0);
}

TEST(Frame, IsOrthonormalAndRightHanded) {
  Random random;
  std::vector<Vec3> axes{{0, 0, 1}, {0, 0, -1}, {1, 0, -0.0f}, normalize(Vec3{1e-4f, 0, -1})};
  while (axes.size() < 1000) axes.push_back(random.direction());
  for (const Vec3 z : axes) {
    const Frame frame = Frame::around(z);
    ASSERT_TRUE(test::is_near(frame.to_local(frame.x), {1, 0, 0}, 2e-6));
    ASSERT_TRUE(test::is_near(frame.to_local(frame.y), {0, 1, 0}, 2e-6));
    ASSERT_TRUE(test::is_near(cross(frame.x, frame.y), z, 2e-6));
  }
}

auto offsets_of(PixelFilter filter) {
  return [filter](Random& random) { return sample_filter(filter, random.in_square()); };
}

TEST(PixelFilter, BoxCoversOnePixel) {
  EXPECT_TRUE(points_follow(offsets_of(PixelFilter::box), [](Vec2) { return 1; },
                            {{-0.5f, -0.5f}, {0.5f, 0.5f}}));
}

TEST(PixelFilter, TentReachesTheNeighboursCentres) {
  const auto tent = [](Vec2 p) { return (1 - std::abs(p.x)) * (1 - std::abs(p.y)); };
  EXPECT_TRUE(points_follow(offsets_of(PixelFilter::tent), tent, {{-1, -1}, {1, 1}}));
}

TEST(PixelFilter, GaussianIsCutOffAtThreeSigma) {
  const auto bell = [](Vec2 p) {
    const double sigmas = std::hypot(p.x, p.y) / gaussian_sigma;
    const double total = 2 * pi * square(gaussian_sigma) * (1 - std::exp(-4.5));
    return sigmas < 3 ? std::exp(-square(sigmas) / 2) / total : 0;
  };
  const Vec2 reach{gaussian_radius, gaussian_radius};
  EXPECT_TRUE(points_follow(offsets_of(PixelFilter::gaussian), bell, {reach * -1, reach}));
}

struct Weighting {
  std::vector<double> weights;
  std::vector<double> probabilities;
};

std::vector<Weighting> weightings() {
  Weighting ramp;
  for (int i = 0; i <= 300; ++i) {
    ramp.weights.push_back(i);
    ramp.probabilities.push_back(i / (300.0 * 301 / 2));
  }
  return {{{7}, {1}},
          {{0, 0}, {0.5, 0.5}},
          {{0, 1, 0, 0, 3, 0}, {0, 0.25, 0, 0, 0.75, 0}},
          {{1, 997, 2}, {0.001, 0.997, 0.002}},
          ramp};
}

TEST(Discrete, AliasTablePicksByWeight) {
  for (const Weighting& weighting : weightings()) {
    const auto table = bake::make_alias_table(weighting.weights);
    const auto sample = [&](Random& random) {
      const uint32_t column_bits = random.bits();
      return sample_alias(bake::host_view(table), column_bits, random.number());
    };
    EXPECT_TRUE(indices_follow(sample, weighting.probabilities));
  }
}

TEST(Discrete, CumulativePicksByWeightAndLeavesAUniformNumber) {
  for (const Weighting& weighting : weightings()) {
    std::vector<float> cumulative(weighting.weights.size() + 1);
    bake::make_cumulative(weighting.weights, cumulative);
    std::vector<uint32_t> guide(guide_size(weighting.weights.size()));
    bake::make_guide(cumulative, guide);
    const auto pick = [&](float u) {
      return sample_cumulative(bake::host_view(cumulative), bake::host_view(guide), u);
    };
    for (const float edge : cumulative) {
      for (const float u : {std::nextafter(edge, 0.0f), min(edge, one_below_one)}) {
        EXPECT_EQ(pick(u).index, std::ranges::upper_bound(cumulative, u) - cumulative.begin() - 1);
      }
    }
    EXPECT_TRUE(indices_follow([&](Random& random) { return pick(random.number()).index; },
                               weighting.probabilities));
    const auto left_over = [&](Random& random) {
      return Vec2{pick(random.number()).position, random.number()};
    };
    EXPECT_TRUE(points_follow(left_over, [](Vec2) { return 1; }));
    EXPECT_GT(weighting.probabilities[pick(0).index], 0);
    EXPECT_GT(weighting.probabilities[pick(one_below_one).index], 0);
  }
}

Block sobol(uint32_t key, uint32_t index, uint32_t number = 0) {
  const Sampler<cpu::PhiloxStreams> sampler{SamplerKind::sobol, {}, {&bake::sobol_table(), 1}};
  return sampler.draw({0, index, key}, number).words;
}

uint32_t leading(uint32_t word, uint32_t digits) { return digits == 0 ? 0 : word >> (32 - digits); }

/// Whether 2^digits samples from `first` fall equally often in each of 2^cell_digits cells.
template <class CellOf>
bool fills_evenly(uint32_t key, uint32_t first, uint32_t digits, uint32_t cell_digits,
                  const CellOf& cell_of) {
  std::vector<uint32_t> counts(size_t{1} << cell_digits);
  for (uint32_t i = 0; i < 1U << digits; ++i) ++counts[cell_of(sobol(key, first + i))];
  return std::ranges::max(counts) == 1U << (digits - cell_digits);
}

TEST(Sobol, FirstTwoDimensionsAreA02Sequence) {
  Random random;
  for (uint32_t digits = 0; digits <= sobol_digits; ++digits) {
    for (uint32_t across = 0; across <= digits; ++across) {
      const uint32_t down = digits - across;
      const auto cell_of = [&](Block point) {
        return (leading(point[0], across) << down) | leading(point[1], down);
      };
      for (const uint32_t block : {0U, 1U, 77U}) {
        ASSERT_TRUE(fills_evenly(random.bits(), block << digits, digits, digits, cell_of))
            << "2^" << across << " x 2^" << down << " cells, block " << block;
      }
    }
  }
}

TEST(Sobol, EachDimensionIsStratifiedAtEveryPowerOfTwo) {
  Random random;
  for (uint32_t dimension = 0; dimension < 4; ++dimension) {
    for (uint32_t digits = 1; digits <= sobol_digits + 2; ++digits) {
      // Runs are scrambled apart, so each further run adds one point to every stratum of a run.
      const uint32_t strata = min(digits, sobol_digits);
      const auto cell_of = [&](Block point) { return leading(point[dimension], strata); };
      for (const uint32_t first : {0U, 5U << digits, 1U << 30}) {
        ASSERT_TRUE(fills_evenly(random.bits(), first, digits, strata, cell_of))
            << "dimension " << dimension << ", 2^" << digits << " samples from " << first;
      }
    }
  }
}

/// Whether two words of one sample are, over all keys, a uniform point in the square.
template <class First, class Second>
testing::AssertionResult are_independent(const First& first, const Second& second) {
  const auto sample = [&](Random& random) {
    const uint32_t key = random.bits();
    return Vec2{to_unit_float(first(key)), to_unit_float(second(key))};
  };
  return points_follow(sample, [](Vec2) { return 1; });
}

auto word(uint32_t dimension, uint32_t index, uint32_t number = 0) {
  return [=](uint32_t key) { return sobol(key, index, number)[dimension]; };
}

TEST(Sobol, EverySampleIsUniformOverKeys) {
  for (uint32_t a = 0; a < 4; ++a) {
    for (uint32_t b = 0; b < a; ++b) {
      for (const uint32_t index : {0U, 1U, 70'000U}) {
        EXPECT_TRUE(are_independent(word(a, index), word(b, index))) << a << b << " " << index;
      }
    }
  }
}

TEST(Sobol, DrawsRunsAndKeysAreIndependent) {
  for (uint32_t dimension = 0; dimension < 4; ++dimension) {
    const auto first = word(dimension, 3);
    EXPECT_TRUE(are_independent(first, word(dimension, 3, 1)));
    EXPECT_TRUE(are_independent(first, word(dimension, 3 + (1U << sobol_digits))));
    EXPECT_TRUE(are_independent(first, [&](uint32_t key) { return first(key + 1); }));
  }
}

// In an Owen-shuffled sequence, points in the two halves of a block of 2n correlate by -3 / (4
// n^3). So the mean squared correlation of two independent ones, times the number of samples, is 1
// + 9/16 x (1 + 2^-5 + 4^-5 + ...) = 49/31. Draws in the same order would give far more.
TEST(Sobol, DrawsOfOnePixelAreShuffledIndependently) {
  constexpr uint32_t keys = 10'000;
  constexpr uint32_t samples = 256;
  Random random;
  double sum_of_squares = 0;
  for (uint32_t i = 0; i < keys; ++i) {
    const uint32_t key = random.bits();
    double correlation = 0;
    for (uint32_t index = 0; index < samples; ++index) {
      correlation += (to_unit_float(sobol(key, index, 1)[i % 4]) - 0.5) *
                     (to_unit_float(sobol(key, index, 2)[i % 4]) - 0.5) * 12 / samples;
    }
    sum_of_squares += square(correlation);
  }
  const double expected = 49.0 / 31;
  EXPECT_NEAR(sum_of_squares / keys * samples, expected, 4 * expected * std::sqrt(2.0 / keys));
}

TEST(Sobol, MeanOverKeysIsUnbiased) {
  constexpr uint32_t keys = 100'000;
  constexpr uint32_t samples = 5;
  Random random;
  double sum = 0;
  for (uint32_t i = 0; i < keys; ++i) {
    const uint32_t key = random.bits();
    for (uint32_t index = 0; index < samples; ++index) {
      const Draw draw{sobol(key, index)};
      sum += draw.point().x * draw.point().y * draw.choice() * draw.extra();
    }
  }
  const double standard_error = std::sqrt((1.0 / 81 - 1.0 / 256) / (keys * samples));
  EXPECT_NEAR(sum / (keys * samples), 1.0 / 16, 4 * standard_error);
}

// The known answers that Salmon et al. publish with Random123.
TEST(Philox, GivesTheKnownAnswers) {
  EXPECT_EQ((cpu::PhiloxStreams{0, 0}.block(0, 0)),
            (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  const cpu::PhiloxStreams digits_of_pi{0x299f31d0'a4093822, 0x03707344'13198a00};
  EXPECT_EQ(digits_of_pi.block(0x2e, 0x85a308d3'243f6a88),
            (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Philox, EachSampleStartsAtItsMultipleOfTwoToThe32) {
  const Sampler<cpu::PhiloxStreams> sampler{SamplerKind::random, {42, 0}, {}};
  for (const uint32_t sample : {0U, 1U, 4U, 0x7fffffffU}) {
    for (const uint32_t number : {0U, 9U}) {
      const uint64_t offset = (uint64_t{sample} << 32) + 4 * uint64_t{number};
      EXPECT_EQ(sampler.draw(sampler.identify(7, sample), number).words,
                sampler.streams.block(7, offset / 4));
    }
  }
}

TEST(UnitFloat, NeverReachesOne) {
  EXPECT_EQ(to_unit_float(0), 0);
  EXPECT_EQ(to_unit_float(0xffffffff), std::nextafter(1.0f, 0.0f));
}

}  // namespace
}  // namespace lambent::kernel
