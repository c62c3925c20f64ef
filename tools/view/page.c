#include "tools/view/page.h"

#include "lib/base/array.h"

#include <string.h>

/* The assembler takes in megabytes at once, where a C array of them would take seconds to compile. */
#define EMBED(symbol, file)                                                                                            \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" BUNDLE "/" file "\"\n.byte 0\n.popsection");               \
    extern const char symbol[]

EMBED(page_html, "index.html");
EMBED(page_script, "main.js");
EMBED(page_style, "style.css");

const page_file *find_page_file(const char *name)
{
    static const page_file files[] = {{"", "text/html; charset=utf-8", page_html},
                                      {"main.js", "text/javascript; charset=utf-8", page_script},
                                      {"style.css", "text/css; charset=utf-8", page_style}};
    for (int f = 0; f < LF_COUNT(files); f++)
        if (strcmp(name, files[f].name) == 0)
            return &files[f];
    return NULL;
}
