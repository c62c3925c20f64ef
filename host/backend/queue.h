/* An OpenCL queue with its kernels. After a failure its calls do nothing, so that a sequence needs one check, at its
 * end: lf_queue_finish(). */
#ifndef LF_QUEUE_H
#define LF_QUEUE_H

#include "cl/layout.h"
#include "host/backend/device.h"
#include "lib/base/array.h"

typedef enum {
    LF_PLACE_BRICKS,
    LF_TRACE_COST,
    LF_RANGE_QUERY,
    LF_GATHER_VOXELS,
    LF_FINISH_TILES,
    LF_SUM_TILES, /* one for each shape */
    LF_SUM_LINES = LF_SUM_TILES + LF_SHAPES,
    LF_VOXELISE,
    LF_KERNELS
} lf_kernel;

extern const char *const lf_kernel_names[LF_KERNELS];

/* Each kernel has one group size, since PoCL compiles it again for every other. */
size_t lf_group_size(const lf_device *device, lf_kernel kernel);

typedef struct {
    const lf_device *device;
    cl_command_queue queue;
    cl_kernel kernels[LF_KERNELS];
    cl_int code;        /* the first failure since the last finish */
    const char *action; /* what failed */
    struct {
        cl_event event;
        const char *action;
    } pending[32]; /* the commands since the last wait; only its event tells of one that died */
    int pending_count;
} lf_queue;

typedef struct {
    cl_mem memory;
    size_t size;
} lf_buffer;

typedef struct {
    size_t size;
    const void *value;
} lf_arg;

#define LF_BUFFER(buffer)                                                                                              \
    {                                                                                                                  \
        sizeof(cl_mem), &(buffer).memory                                                                               \
    }
#define LF_INT(value)                                                                                                  \
    {                                                                                                                  \
        sizeof(cl_int), &(cl_int)                                                                                      \
        {                                                                                                              \
            value                                                                                                      \
        }                                                                                                              \
    }

void lf_queue_open(lf_queue *queue, const lf_device *device);
void lf_queue_close(lf_queue *queue);

/* Makes room for at least `size` bytes. If the buffer has to grow, what it held is lost. */
void lf_queue_reserve(lf_queue *queue, lf_buffer *buffer, size_t size);
void lf_queue_reserve_exactly(lf_queue *queue, lf_buffer *buffer, size_t size); /* with nothing to spare */
void lf_buffer_free(lf_buffer *buffer);

/* These start a transfer. `data` must stay as it is until the queue is next finished or waited for. */
void lf_queue_write_at(lf_queue *queue, const lf_buffer *buffer, size_t offset, const void *data, size_t size);
void lf_queue_write(lf_queue *queue, lf_buffer *buffer, const void *data, size_t size); /* reserves first */
void lf_queue_read(lf_queue *queue, const lf_buffer *buffer, void *data, size_t size);

/* Runs the work-items from `first` to before `end`, and as many more as make whole groups. */
void lf_queue_launch(lf_queue *queue, lf_kernel kernel, size_t first, size_t end, const lf_arg *args, int arg_count);
#define LF_LAUNCH_FROM(queue, kernel, first, end, ...)                                                                 \
    lf_queue_launch(queue, kernel, (size_t)(first), (size_t)(end), (lf_arg[]){__VA_ARGS__},                            \
                    LF_COUNT(((lf_arg[]){__VA_ARGS__})))
#define LF_LAUNCH(queue, kernel, items, ...) LF_LAUNCH_FROM(queue, kernel, 0, items, __VA_ARGS__)

/* Records a failure, unless there has been one. */
void lf_queue_note(lf_queue *queue, cl_int code, const char *action);

void lf_queue_wait(lf_queue *queue);

/* Waits, then reports and forgets the first failure. */
lf_status lf_queue_finish(lf_queue *queue, lf_error *err);

#endif
