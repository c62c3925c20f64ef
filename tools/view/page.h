/* The page's files, built into the program. */
#ifndef PAGE_H
#define PAGE_H

typedef struct {
    const char *name, *type, *text;
} page_file;

/* NULL if the page has no file of that name. The page itself is called "". */
const page_file *find_page_file(const char *name);

#endif
