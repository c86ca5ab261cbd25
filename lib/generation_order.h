// Names for Generation::order, for the codecs' tables.
#pragma once

namespace tensorvet::armnn {
enum Order : int {
  k1908,
  k1911,
  k2002,
  k2005,
  k2008,
  k2011,
  k2102,
  k2105,
  k2108,
  k2205,
  k2305,
  k2308,
  k2411,
};
}  // namespace tensorvet::armnn

namespace tensorvet::tosa {
enum Order : int { k050, k060, k070, k080, k090, k0100, kG4Early, kG4, kG5Early, kG5, k10, k11 };
}  // namespace tensorvet::tosa
