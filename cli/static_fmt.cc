// The parts of fmt that its shared library would give. Debian has no archive of it, and loading
// that library and the libstdc++ behind it takes longer than checking a small file. fmt's
// header-only mode would do too, but nearly doubles the time of a build.
#include <fmt/format-inl.h>

// Later releases arrange these differently. The linker then takes them from the shared library.
#if FMT_VERSION < 110000
template fmt::detail::dragonbox::decimal_fp<float> fmt::detail::dragonbox::to_decimal(float);
template fmt::detail::dragonbox::decimal_fp<double> fmt::detail::dragonbox::to_decimal(double);
template char fmt::detail::decimal_point_impl<char>(locale_ref);
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template std::locale fmt::detail::locale_ref::get<std::locale>() const;
#endif
