#include "host/backend/queue.h"

const char *const lf_kernel_names[LF_KERNELS] = {
    [LF_PLACE_BRICKS] = "place_bricks",
    [LF_TRACE_COST] = "trace_cost",
    [LF_RANGE_QUERY] = "range_query",
    [LF_GATHER_VOXELS] = "gather_voxels",
    [LF_FINISH_TILES] = "finish_tiles",
    [LF_SUM_TILES + LF_BUTTERWORTH] = "sum_butterworth",
    [LF_SUM_TILES + LF_DISC_1] = "sum_disc_1",
    [LF_SUM_TILES + LF_DISC_2] = "sum_disc_2",
    [LF_SUM_TILES + LF_DISC_4] = "sum_disc_4",
    [LF_SUM_LINES] = "sum_lines",
    [LF_VOXELISE] = "voxelise",
};

size_t lf_group_size(const lf_device *device, lf_kernel kernel)
{
    bool tiled = kernel >= LF_FINISH_TILES && kernel < LF_SUM_LINES;
    return tiled ? (size_t)device->tile : LF_COST_GROUP;
}

void lf_queue_note(lf_queue *queue, cl_int code, const char *action)
{
    if (queue->code == CL_SUCCESS) {
        queue->code = code;
        queue->action = action;
    }
}

void lf_queue_open(lf_queue *queue, const lf_device *device)
{
    cl_int code;
    *queue = (lf_queue){.device = device, .queue = clCreateCommandQueue(device->context, device->id, 0, &code)};
    lf_queue_note(queue, code, "creating a queue");
    for (int k = 0; k < LF_KERNELS; k++) {
        queue->kernels[k] = clCreateKernel(device->program, lf_kernel_names[k], &code);
        lf_queue_note(queue, code, lf_kernel_names[k]);
    }
}

void lf_queue_close(lf_queue *queue)
{
    if (queue->pending_count)
        lf_queue_wait(queue);
    for (int k = 0; k < LF_KERNELS; k++)
        if (queue->kernels[k])
            clReleaseKernel(queue->kernels[k]);
    if (queue->queue)
        clReleaseCommandQueue(queue->queue);
}

void lf_buffer_free(lf_buffer *buffer)
{
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    *buffer = (lf_buffer){0};
}

void lf_queue_reserve_exactly(lf_queue *queue, lf_buffer *buffer, size_t size)
{
    if (queue->code != CL_SUCCESS)
        return;
    lf_buffer_free(buffer);
    cl_int code;
    buffer->memory = clCreateBuffer(queue->device->context, CL_MEM_READ_WRITE, size, NULL, &code);
    buffer->size = size;
    lf_queue_note(queue, code, "allocating a buffer");
}

void lf_queue_reserve(lf_queue *queue, lf_buffer *buffer, size_t size)
{
    const size_t roomy = size + size / 2 + 4096;
    if (!buffer->memory || size > buffer->size)
        lf_queue_reserve_exactly(queue, buffer, roomy <= queue->device->info.largest_allocation ? roomy : size);
}

/* Where the next command's event goes; NULL after a failure. */
static cl_event *next_event(lf_queue *queue)
{
    if (queue->pending_count == LF_COUNT(queue->pending))
        lf_queue_wait(queue);
    return queue->code == CL_SUCCESS ? &queue->pending[queue->pending_count].event : NULL;
}

static void note_command(lf_queue *queue, cl_int code, const char *action)
{
    lf_queue_note(queue, code, action);
    if (code == CL_SUCCESS)
        queue->pending[queue->pending_count++].action = action;
}

void lf_queue_write_at(lf_queue *queue, const lf_buffer *buffer, size_t offset, const void *data, size_t size)
{
    cl_event *event = next_event(queue);
    if (event && size)
        note_command(queue,
                     clEnqueueWriteBuffer(queue->queue, buffer->memory, CL_FALSE, offset, size, data, 0, NULL, event),
                     "writing a buffer");
}

void lf_queue_write(lf_queue *queue, lf_buffer *buffer, const void *data, size_t size)
{
    lf_queue_reserve(queue, buffer, size);
    lf_queue_write_at(queue, buffer, 0, data, size);
}

void lf_queue_read(lf_queue *queue, const lf_buffer *buffer, void *data, size_t size)
{
    cl_event *event = next_event(queue);
    if (event)
        note_command(queue, clEnqueueReadBuffer(queue->queue, buffer->memory, CL_FALSE, 0, size, data, 0, NULL, event),
                     "reading a buffer");
}

void lf_queue_launch(lf_queue *queue, lf_kernel kernel, size_t first, size_t end, const lf_arg *args, int arg_count)
{
    size_t group = lf_group_size(queue->device, kernel), total = (end - first + group - 1) / group * group;
    for (int a = 0; a < arg_count && queue->code == CL_SUCCESS; a++)
        lf_queue_note(queue, clSetKernelArg(queue->kernels[kernel], (cl_uint)a, args[a].size, args[a].value),
                      lf_kernel_names[kernel]);
    cl_event *event = next_event(queue);
    if (event && total)
        note_command(
            queue,
            clEnqueueNDRangeKernel(queue->queue, queue->kernels[kernel], 1, &first, &total, &group, 0, NULL, event),
            lf_kernel_names[kernel]);
}

void lf_queue_wait(lf_queue *queue)
{
    const cl_int code = queue->queue ? clFinish(queue->queue) : CL_SUCCESS;
    for (int p = 0; p < queue->pending_count; p++) {
        cl_int state = CL_COMPLETE;
        const cl_int asked =
            clGetEventInfo(queue->pending[p].event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        lf_queue_note(queue, state < 0 ? state : asked, queue->pending[p].action);
        clReleaseEvent(queue->pending[p].event);
    }
    queue->pending_count = 0;
    lf_queue_note(queue, code, "running the kernels");
}

lf_status lf_queue_finish(lf_queue *queue, lf_error *err)
{
    lf_queue_wait(queue);
    cl_int code = queue->code;
    queue->code = CL_SUCCESS;
    return lf_cl_check(code, queue->action, err);
}
