/* Binary data within text. */
#ifndef LF_BASE64_H
#define LF_BASE64_H

#include "lib/base/text.h"

/* Two calls make one stream if the first one's size is a multiple of three. */
void lf_text_base64(lf_text *text, const void *data, size_t size);

#endif
