// Types, elements, generations and rules: the tables that the rest draws on.
#include <algorithm>
#include <cmath>
#include <set>

#include "lib/armnn/numbers.h"
#include "lib/testing.h"
#include "tensorvet/element.h"
#include "tensorvet/operators.h"
#include "tensorvet/rules.h"
#include "tensorvet/signature.h"
#include "tensorvet/stated_graph.h"
#include "tensorvet/wording.h"

namespace tensorvet {
namespace {

using enum DataType;

TEST(DataType, IsFoundByItsNameAndHasTheWidthAndSignThatItsNameSays) {
  for (const TypeFacts& facts : AllTypes()) {
    EXPECT_EQ(FindType(NameOf(facts.type)), facts.type);
    const size_t digits = facts.name.find_first_of("123456789");
    if (digits == std::string_view::npos) continue;
    EXPECT_EQ(facts.bits, std::stoi(std::string(facts.name.substr(digits)))) << facts.name;
    // A complex number has no one sign bit.
    const bool is_complex = facts.type_class == TypeClass::kComplex;
    EXPECT_EQ(facts.is_signed,
              facts.name[digits - 1] != 'u' && facts.type != kFp8Ue8M0 && !is_complex)
        << facts.name;
  }
  EXPECT_FALSE(FindType("f128"));
}

TEST(DataType, PacksDenselyAndSaturates) {
  EXPECT_EQ(PackedSize(kI4, 3), 2U);
  EXPECT_EQ(PackedSize(kFp6E2M3, 4), 3U);
  EXPECT_EQ(PackedSize(kI48, 9), 54U);
  EXPECT_EQ(PackedSize(kF32, 0), 0U);
  EXPECT_EQ(PackedSize(kI64, UINT64_MAX / 4), UINT64_MAX);
  EXPECT_EQ(PackedSize(kI48, UINT64_MAX / 48 * 8 + 7), UINT64_MAX);
}

TEST(DataType, KnowsItsRange) {
  const auto range = [](DataType type) { return std::pair(RangeOf(type).min, RangeOf(type).max); };
  EXPECT_EQ(range(kBool), std::pair(0L, 1L));
  EXPECT_EQ(range(kQAsymmU8), std::pair(0L, 255L));
  EXPECT_EQ(range(kQSymmS16), std::pair(-32768L, 32767L));
  EXPECT_EQ(range(kI64), std::pair(INT64_MIN, INT64_MAX));
}

TEST(Element, EveryHalfFloatSurvivesDecodingAndEncoding) {
  for (const DataType type : {kF16, kBf16}) {
    for (uint64_t bits = 0; bits < 1 << 16; ++bits)
      ASSERT_EQ(Distance(type, EncodeFloat(type, DecodeFloat(type, bits)), bits), 0U) << bits;
  }
}

TEST(Element, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(EncodeFloat(kF16, 0x1p-25), 0U);
  EXPECT_EQ(EncodeFloat(kF16, 0x3p-25), 2U);
  EXPECT_EQ(EncodeFloat(kF16, 65519.9), 0x7bffU);
  EXPECT_EQ(EncodeFloat(kF16, 65520), 0x7c00U);
  EXPECT_EQ(EncodeFloat(kF16, -1e300), 0xfc00U);
  EXPECT_EQ(EncodeFloat(kF16, NAN), 0x7e00U);
  EXPECT_EQ(EncodeFloat(kBf16, 1), 0x3f80U);
}

TEST(Element, DistanceCountsStepsAcrossZero) {
  EXPECT_EQ(Distance(kF16, 0x8001, 0x0001), 3U);
  EXPECT_EQ(Distance(kF32, 0x80000000, 0), 1U);
  EXPECT_EQ(Distance(kF16, 0x7e00, 0xfe01), 0U);
  EXPECT_EQ(Distance(kF16, 0x7e00, 0x7c00), UINT64_MAX);
  EXPECT_EQ(Distance(kF16, 0x7bff, 0x7c00), UINT64_MAX);
  EXPECT_EQ(Distance(kF16, 0x7c00, 0x7e00), UINT64_MAX);
  EXPECT_EQ(Distance(kQAsymmS8, 0xff, 1), 2U);
  EXPECT_EQ(Distance(kQAsymmU8, 0xff, 1), 254U);
}

TEST(Element, IsShownAsItsValue) {
  EXPECT_EQ(ShowElement(kQAsymmS8, 200), "-56");
  EXPECT_EQ(ShowElement(kF32, 0x3dcccccd), "0.1");
  EXPECT_EQ(ElementAt(kI16, Buffer{1, 2, 3, 4}, 1), 0x0403U);
}

TEST(Generation, IsFoundByNameReleaseOrFamily) {
  for (const auto& [asked, found] : {std::pair{"20.08", "20.08"},
                                     {"22.11", "22.05"},
                                     {"26.01", "24.11"},
                                     {"19.08", "19.08"},
                                     {"g6", "1.1"},
                                     {"G3", "0.90"},
                                     {"G1", "0.50"},
                                     {"g5", "G5"},
                                     {"G5-EARLY", "G5-early"},
                                     {"1.0", "1.0"}}) {
    EXPECT_EQ(Ok(FindGeneration(asked))->name, found);
  }
  for (const char* wrong : {"19.05", "2x.08", "20-08", "2.0", "armnn", ""}) {
    EXPECT_THAT(
        FindGeneration(wrong),
        FailsWith(ErrorKind::kUsage,
                  "name an Arm NN release from 19.08 on, or one of TOSA's 0.50, 0.60, 0.70, 0.80, "
                  "0.90, 0.100, G4-early, G4, G5-early, G5, 1.0, 1.1 (or G1 to G6)"));
  }
  EXPECT_EQ(FindFormat("TOSA"), Format::kTosa);
  EXPECT_FALSE(FindFormat("onnx"));
}

TEST(Generation, OnlyTheReleasedTosaLayoutsAreWritten) {
  std::vector<std::string_view> writable;
  for (const Generation& generation : GenerationsOf(Format::kTosa)) {
    if (generation.writable) writable.push_back(generation.name);
  }
  EXPECT_THAT(writable, testing::ElementsAre("0.70", "0.80", "0.90", "1.0", "1.1"));
  for (const Generation& generation : GenerationsOf(Format::kArmnn))
    EXPECT_TRUE(generation.writable);
}

TEST(Rules, HaveDistinctIdsAndAreFoundByThem) {
  std::set<std::string_view> ids;
  for (const RuleFacts& rule : AllRules()) {
    EXPECT_TRUE(ids.insert(rule.id).second);
    EXPECT_EQ(FindRule(NameOf(rule.rule)), &rule);
  }
  EXPECT_EQ(FindRule("shape"), nullptr);
  EXPECT_EQ(NameOf(Level::kRecommended), "recommended");
}

// SymbolName packs a symbol into eight bytes.
TEST(Signatures, NeedOnlyWhatAProfileCanName) {
  for (const Signature& signature : SignaturesOf(Format::kTosa)) {
    std::vector<std::string_view> needs = signature.needs;
    for (const TypeCombination& each : signature.combinations) needs.append_range(each.needs);
    for (const std::string_view need : needs) EXPECT_TRUE(ParseProfile(need)) << need;
  }
}

// The specification calls them compile-time constants.
TEST(Signatures, OfTosaAskForEachParameterBeforeTheGraphRunsAndForNoData) {
  const std::vector<std::string_view> parameters =
      WordsOf("multiplier shift table pad_const row_count start size");
  for (const Signature& signature : SignaturesOf(Format::kTosa)) {
    for (const OperandPattern& input : signature.inputs) {
      const bool is_parameter = input.name.ends_with("_zp") || input.type == "shape" ||
                                signature.names[0].ends_with("_SHAPE") ||
                                std::ranges::contains(parameters, input.name);
      EXPECT_EQ(input.is_known_early || input.is_constant, is_parameter)
          << signature.names[0] << " " << input.name;
    }
  }
}

TEST(Signatures, HaveShortSymbolsAndOnlyKnownTypes) {
  for (const Format format : kAllFormats) {
    for (const Signature& signature : SignaturesOf(format)) {
      EXPECT_TRUE(std::ranges::contains(SignaturesNamed(format, signature.names[0]), &signature));
      for (const auto* operands : {&signature.inputs, &signature.outputs}) {
        for (const OperandPattern& operand : *operands) {
          EXPECT_TRUE(operand.column || operand.fixed_type || operand.type == "any")
              << operand.type;
          for (const std::string_view dim : operand.dims) EXPECT_LE(dim.size(), 8U) << dim;
        }
      }
    }
  }
}

TEST(Wording, QuotesEachByteAsFmtDoes) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text{'a', static_cast<char>(byte)};
    EXPECT_EQ(Quoted(text), fmt::format("{:?}", text));
  }
}

TEST(BinaryOperation, IsFoundByItsNameAlone) {
  EXPECT_EQ(armnn::NumberOfBinary(armnn::BinaryOfNumber(2)->name), 2);
  EXPECT_EQ(armnn::NumberOfBinary("Frobnicate"), std::nullopt);
}

TEST(NodeKind, IsFoundByItsName) {
  EXPECT_EQ(FindNodeKind(NameOf(NodeKind::kIdentity)), NodeKind::kIdentity);
  EXPECT_FALSE(FindNodeKind("addition"));
}

}  // namespace
}  // namespace tensorvet
