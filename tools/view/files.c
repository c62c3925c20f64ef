/* The scan on its way in, and the outputs on their way out. */
#include "lib/base/error.h"
#include "lib/base/file.h"
#include "tools/view/voxels.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* A file's name, or a message that holds one, need not be UTF-8. */
static json_t *words_as_json(const char *words)
{
    json_t *string = json_string(words);
    return string ? string : json_string("(not UTF-8)");
}

lf_status reply_scan(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    (void)request, (void)err;
    json_t *outputs = json_array();
    const output_kind *kind;
    for (size_t k = 0; (kind = output_kind_at(k)); k++)
        outputs = append_item(outputs, json_pack("{s:s, s:s}", "ending", kind->ending, "about", kind->about));
    pack_voxels(reply,
                json_pack("{s:o, s:o, s:o, s:o}", "name", words_as_json(self->results.volume_name), "path",
                          words_as_json(self->path), "warning",
                          words_as_json(lf_volume_get_warning(self->results.volume)), "outputs", outputs),
                self->results.volume);
    return LF_OK;
}

/* The writers take a path, so the file lives for a moment in a folder that only this user can enter. */
static lf_status make_output(results *from, const output_kind *kind, lf_file *out, lf_error *err)
{
    char folder[PATH_MAX], path[PATH_MAX + 64];
    snprintf(folder, sizeof folder, "%s/lumenfit-XXXXXX", lf_temporary_folder());
    if (!mkdtemp(folder))
        return LF_FAIL(err, LF_ERR_IO, "%s: cannot make this temporary folder (%s)", folder, strerror(errno));
    snprintf(path, sizeof path, "%s/network%s", folder, kind->ending);
    lf_status status = write_output(from, kind, path, err);
    if (status == LF_OK)
        status = lf_file_open(path, out, err);
    unlink(path);
    rmdir(folder);
    return status;
}

lf_status reply_download(editor *self, json_t *request, lf_text *reply, lf_error *err)
{
    const char *ending = json_string_value(json_object_get(request, "ending"));
    const output_kind *kind = ending ? find_output_kind(ending) : NULL;
    if (!kind)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "no output has this ending");
    lf_file file;
    self->results.options.along = json_string_value(json_object_get(request, "along"));
    lf_status status = make_output(&self->results, kind, &file, err);
    self->results.options.along = NULL;
    LF_TRY(status);
    start_parcel(reply, json_pack("{s:o}", "note", words_as_json(self->results.note)));
    lf_text_bytes(reply, file.bytes.data, file.bytes.size);
    lf_file_close(&file);
    return LF_OK;
}
