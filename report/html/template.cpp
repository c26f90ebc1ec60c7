#include <string_view>

// The assembler reads the page in no time, where a literal of this size would slow the compiler down.
asm(".pushsection .rodata\n"
    "graft_page_template: .incbin \"" GRAFT_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char graft_page_template[];

namespace graft::html {

std::string_view page_template() {
    return graft_page_template;
}

}  // namespace graft::html
