/* Volume files. Each format's parser turns its header into an lf_header, and one loader then fetches the voxels. */
#ifndef LF_FORMATS_H
#define LF_FORMATS_H

#include "lib/base/file.h"
#include "lib/volume/volume.h"

#include <limits.h>

typedef enum { LF_RAW, LF_DIGITS, LF_GZIP, LF_ZLIB, LF_BZIP2 } lf_encoding;

typedef struct {
    const char *format;
    lf_volume_layout layout;
    int64_t frames;
    int frame_axis; /* how many of the three axes run faster than the frames */
    lf_encoding encoding;
    bool swapped;             /* the byte order is not this machine's */
    char data_path[PATH_MAX]; /* "" if the voxels are in the header's own file */
    size_t start;             /* of the data in that file */
    unsigned lines;           /* of text that come first */
    int64_t skip;             /* the bytes before the voxels, once unpacked; -1 puts the voxels at the end */
    char warning[LF_WARNING_SIZE];
} lf_header;

/* header.c: what the parsers share. */

/* Takes and checks `count` sizes, of which a fourth is the frames. The voxel type must be set. */
lf_status lf_take_shape(lf_header *header, const int64_t *size, int count, lf_error *err);
lf_status lf_refuse_components(int64_t count, lf_error *err);

/* Sets `data_path` to a name that the header at `path` gives. */
lf_status lf_take_data_file(lf_header *header, const char *path, const char *name, lf_error *err);

/* Multiplies the world's coordinates, to change their frame or unit. */
void lf_scale_world(lf_volume_layout *layout, lf_vec factors);

/* The millimetres in a unit that a header names, with a warning unless that is 1. */
double lf_take_unit(lf_header *header, const char *name);

/* Adds a clause, unless it is there already. */
__attribute__((format(printf, 2, 3))) void lf_warn(char warning[LF_WARNING_SIZE], const char *format, ...);
void lf_warn_unoriented(char warning[LF_WARNING_SIZE]);

static inline bool lf_is_big_endian(void)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

#define LF_MAX_TEXT_HEADER ((size_t)4 << 20)

typedef struct {
    char text[PATH_MAX]; /* trimmed; "" if there is no such line */
    size_t end;          /* where the next line starts; 0 if there is no such line */
} lf_field;

/* Finds the first line "key `separator` value" for one of `keys` (see lf_spells()). */
bool lf_find_field(lf_bytes header, char separator, const char *keys, lf_field *out);

/* unpack.c */

/* Copies the first bytes of a file, unpacked if it is gzip, and returns how many there were. */
size_t lf_peek(lf_bytes file, void *out, size_t size);

/* Unpacks data that should give `promised` bytes, into memory from malloc. It may give fewer, or a few more. */
lf_status lf_unpack(lf_bytes packed, lf_encoding encoding, size_t promised, lf_bytes *out, lf_error *err);
lf_status lf_refuse_packed(lf_encoding encoding, lf_error *err);

/* voxels.c: loads one frame of what the header describes. `file` is the header's own. */
lf_status lf_load_voxels(const lf_file *file, lf_header *header, int64_t frame, lf_volume **out, lf_error *err);
lf_status lf_check_frame(int64_t frame, long long frames, lf_error *err);

/* volume_file.c: records that the file was read for the volume. Returns false if memory runs out. */
bool lf_note_source(lf_volume *volume, const char *path);

/* The formats. `header` comes zeroed, and what is encoded is from malloc. */

bool lf_is_nifti(lf_bytes file);
lf_status lf_parse_nifti(lf_bytes file, const char *path, lf_transform transform, lf_header *header, lf_error *err);
lf_status lf_encode_nifti(const lf_volume *volume, lf_bytes *out, lf_error *err);

/* Finds the `other` half of a NIfTI pair, if `path` is its `own`: these are "hdr" and "img". Either may be gzipped. */
bool lf_find_partner(const char *path, const char *own, const char *other, char out[PATH_MAX]);

bool lf_is_nrrd(lf_bytes file);
lf_status lf_parse_nrrd(lf_bytes file, const char *path, lf_header *header, lf_error *err);
lf_status lf_encode_nrrd(const lf_volume *volume, lf_bytes *out, lf_error *err);

bool lf_is_metaimage(lf_bytes file, const char *path);
lf_status lf_parse_metaimage(lf_bytes file, const char *path, lf_header *header, lf_error *err);

bool lf_is_dicom(lf_bytes file);
lf_status lf_read_dicom(const char *path, bool folder, const lf_volume_options *options, lf_volume **out,
                        lf_error *err);

#endif
