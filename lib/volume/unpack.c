/* Unpacking voxels without trusting the size that their header promises. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/volume/formats.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#define DEFLATE_RATIO 1032        /* the greatest that there is */
#define SMALL ((size_t)128 << 20) /* so much is unpacked in well under a second */
#define SPARE ((size_t)64 << 20)  /* how much may follow the voxels */

static const char *const names[] = {[LF_GZIP] = "gzip", [LF_ZLIB] = "zlib", [LF_BZIP2] = "bzip2"};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

lf_status lf_refuse_packed(lf_encoding encoding, lf_error *err)
{
    return LF_FAIL(err, LF_ERR_FORMAT, "its %s data is truncated or corrupt", names[encoding]);
}

typedef enum { UNPACKED, OUT_OF_ROOM, DAMAGED } outcome;

/* Each of these two fills `out`, whose size goes in as the room and comes back as what was used. */

static outcome unpack_deflate(lf_bytes in, lf_encoding encoding, lf_bytes *out)
{
    struct inflate_state state;
    isal_inflate_init(&state);
    state.next_in = in.data;
    state.next_out = out->data;
    for (const size_t room = out->size;;) {
        const unsigned char *from = state.next_in, *to = state.next_out;
        state.crc_flag = encoding == LF_GZIP ? ISAL_GZIP : ISAL_ZLIB;
        state.avail_in = lf_stream_part(in.size - (size_t)(from - in.data));
        state.avail_out = lf_stream_part(room - (size_t)(to - out->data));
        const int result = isal_inflate(&state);
        const lf_bytes rest = {state.next_in, in.size - (size_t)(state.next_in - in.data)};
        out->size = (size_t)(state.next_out - out->data);
        if (result != ISAL_DECOMP_OK)
            return DAMAGED;
        if (state.block_state == ISAL_BLOCK_FINISH && (encoding != LF_GZIP || !lf_is_gzip(&rest)))
            return UNPACKED;
        if (state.block_state == ISAL_BLOCK_FINISH)
            isal_inflate_reset(&state);
        else if (state.next_in == from && state.next_out == to)
            return out->size == room ? OUT_OF_ROOM : DAMAGED;
    }
}

static outcome unpack_bzip2(lf_bytes in, lf_bytes *out)
{
    unsigned size = (unsigned)least(out->size, UINT_MAX);
    int result = BZ2_bzBuffToBuffDecompress((char *)out->data, &size, (char *)in.data, (unsigned)in.size, 0, 0);
    out->size = size;
    return result == BZ_OK ? UNPACKED : result == BZ_OUTBUFF_FULL ? OUT_OF_ROOM : DAMAGED;
}

size_t lf_peek(lf_bytes file, void *out, size_t size)
{
    lf_bytes start = {out, size};
    if (lf_is_gzip(&file))
        unpack_deflate(file, LF_GZIP, &start);
    else
        memcpy(out, file.data, start.size = least(size, file.size));
    return start.size;
}

/* Whether the header of a further gzip member is to be seen. Chance makes one in about 200 GB. */
static bool has_second_member(lf_bytes in)
{
    for (const unsigned char *at = in.data + 1, *last = in.data + in.size - 18; at < last; at++) {
        if (!(at = memchr(at, 0x1f, (size_t)(last - at))))
            break;
        if (at[1] == 0x8b && at[2] == 8 && at[3] < 32 && (at[8] & ~6) == 0 && (at[9] <= 13 || at[9] == 255))
            return true;
    }
    return false;
}

/* A gzip file ends with its last member's size, modulo 4 GiB. */
static bool trailer_agrees(lf_bytes in, size_t promised)
{
    uint32_t size = 0;
    for (size_t k = 1; k <= 4 && k <= in.size; k++)
        size = size << 8 | in.data[in.size - k];
    return size - (uint32_t)promised <= SPARE;
}

static lf_status check_promise(lf_bytes packed, lf_encoding encoding, size_t promised, lf_error *err)
{
    if (encoding == LF_BZIP2)
        return promised < UINT_MAX
                   ? LF_OK
                   : LF_FAIL(err, LF_ERR_FORMAT,
                             "its header promises %zu MiB, and the limit for bzip2 data is 4096 MiB", promised >> 20);
    if (promised / DEFLATE_RATIO > packed.size ||
        (encoding == LF_GZIP && promised > SMALL && !trailer_agrees(packed, promised) && !has_second_member(packed)))
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "its %s data is truncated or corrupt: it does not hold the %zu bytes that the header promises",
                       names[encoding], promised);
    return LF_OK;
}

lf_status lf_unpack(lf_bytes packed, lf_encoding encoding, size_t promised, lf_bytes *out, lf_error *err)
{
    LF_TRY(check_promise(packed, encoding, promised, err));

    /* Unless the data itself bears the promise out, the room grows only as it is filled. */
    size_t most = least(promised + SPARE, encoding == LF_BZIP2 ? 2 * promised + 4096 : DEFLATE_RATIO * packed.size);
    size_t room = encoding == LF_GZIP && trailer_agrees(packed, promised) ? most : least(most, SMALL + 8 * packed.size);
    outcome result = OUT_OF_ROOM;
    for (; (*out = (lf_bytes){lf_alloc_large(room), room}).data; room = least(most, 8 * room)) {
        result = encoding == LF_BZIP2 ? unpack_bzip2(packed, out) : unpack_deflate(packed, encoding, out);
        if (result != OUT_OF_ROOM || room == most)
            break;
        free(out->data);
    }

    if (!out->data)
        return LF_FAIL(err, LF_ERR_MEMORY, "there is not enough memory to unpack its %zu MiB", promised >> 20);
    if (result == UNPACKED)
        return LF_OK;
    free(out->data);
    *out = (lf_bytes){0};
    if (result == DAMAGED)
        return lf_refuse_packed(encoding, err);
    return LF_FAIL(err, LF_ERR_FORMAT,
                   "its %s data is truncated or corrupt, or holds far more than the header describes", names[encoding]);
}
