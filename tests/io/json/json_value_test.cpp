#include "lambent/io/json/json_value.hpp"

#include "support/files.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::Key;

JsonValue parse(std::string_view text) { return JsonValue::parse(text); }

TEST(JsonValue, ReadsEachTypeAndOutlivesItsRoot) {
  const JsonValue list = parse(R"({"list": [true, "é", -1.5, [1, 2]]})").at("list");
  ASSERT_EQ(list.elements().size(), 4U);
  EXPECT_TRUE(list[0].boolean());
  EXPECT_EQ(list[1].string(), "é");
  EXPECT_EQ(list[2].number(), -1.5);
  EXPECT_THAT(list[3].numbers<2>(), ElementsAre(1, 2));
}

TEST(JsonValue, ASyntaxErrorGivesItsPlace) {
  EXPECT_THAT([] { parse("{\r\n  \"a\": ?}"); }, throws_input_error("line 2", "column 8"));
  EXPECT_THAT([] { parse("1e999"); }, throws_input_error("line 1, column 1", "not finite"));
}

TEST(JsonValue, SkipsAByteOrderMark) { EXPECT_EQ(parse("\xef\xbb\xbf 7").integer(), 7U); }

TEST(JsonValue, NestingHasALimit) {
  const auto nest = [](size_t depth) {
    return parse(std::string(depth, '[') + std::string(depth, ']'));
  };
  EXPECT_EQ(nest(256).value_count(), 256U);
  EXPECT_THAT([&] { nest(257); }, throws_input_error("line 1, column 257", "nesting"));
}

TEST(JsonValue, ErrorsGiveThePath) {
  const JsonValue root = parse(R"({"a": [{"b": {"two words": "x"}}]})");
  const JsonValue inner = root.at("a")[0].at("b");
  EXPECT_THAT(
      [&] { inner.at("two words").number(); },
      throws_input_error(R"(a[0].b["two words"]: expected a number, found the string "x")"));
  EXPECT_THAT([&] { inner.at("c"); }, throws_input_error(R"(a[0].b: the key "c" is missing)"));
  EXPECT_THAT([&] { root.at("a")[1]; }, throws_input_error("a: has no element 1"));
  EXPECT_THAT([&] { root.at("a").find("b"); }, throws_input_error("a: expected an object"));
  EXPECT_THAT([&] { root.at("a").numbers<3>(); }, throws_input_error("an array of 3 numbers"));
}

TEST(JsonValue, NumbersStayInRange) {
  EXPECT_EQ(parse("1").number(0, 1), 1);
  EXPECT_THAT([] { parse("1.5").number(0, 1); }, throws_input_error("from 0 to 1"));
  EXPECT_THAT([] { parse("1e39").number(); }, throws_input_error("32-bit float"));
}

TEST(JsonValue, IntegersAreWholeAndExact) {
  EXPECT_EQ(parse("3.0").integer(), 3U);
  EXPECT_EQ(parse("18446744073709551615").integer(), UINT64_MAX);
  for (const char* text : {"-1", "0.5", "18446744073709551616", "\"1\"", "null"}) {
    EXPECT_THAT([&] { parse(text).integer(); }, throws_input_error("whole number")) << text;
  }
  EXPECT_THAT([] { parse("0").integer(1, 4); }, throws_input_error("from 1 to 4"));
  EXPECT_EQ(parse("2").index(3, "nodes"), 2U);
  EXPECT_THAT([] { parse("3").index(3, "nodes"); }, throws_input_error("number of nodes is 3"));
}

TEST(JsonValue, MistypedNamesGetASuggestion) {
  static constexpr std::array<std::string_view, 2> names{"color", "size"};
  EXPECT_EQ(parse(R"("size")").choice("field", names), 1U);
  EXPECT_THAT([] { parse(R"("sise")").choice("field", names); },
              throws_input_error(R"(unknown field "sise")", R"("size")"));
  EXPECT_NO_THROW(parse(R"({"size": 1})").allow_only(names));
  EXPECT_THAT([] { parse(R"({"colour": 1})").allow_only(names); },
              throws_input_error(R"(unknown key "colour")", R"("color")"));
}

TEST(JsonValue, ARepeatedKeyWinsUnlessKeysMustBeUnique) {
  const std::string_view text = R"({"a": [{"b": 0}, {"b": 1, "b": 2}]})";
  EXPECT_EQ(parse(text).at("a")[1].at("b").integer(), 2U);
  EXPECT_THAT([&] { JsonValue::parse_with_unique_keys(text); },
              throws_input_error("a[1].b: the key appears twice"));
}

TEST(JsonValue, MembersAreSortedByKey) {
  const JsonValue object = parse(R"({"b": 1, "a": 2})");
  EXPECT_THAT(object.members(), ElementsAre(Key("a"), Key("b")));
  EXPECT_FALSE(object.find("c"));
}

}  // namespace
}  // namespace lambent::test
