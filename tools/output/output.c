#include "tools/output/output.h"

#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/file.h"

#include <string.h>
#include <strings.h>

static lf_status write_network(results *from, const char *path, lf_error *err)
{
    return lf_network_write(from->network, path, err);
}

const output_kind network_outputs[] = {{".json", "the network, in lumenfit's own format", 0, write_network}, {0}};

const output_kind *output_kind_at(size_t index)
{
    const output_kind *const lists[] = {network_outputs, centreline_outputs, table_outputs,  nascet_outputs,
                                        surface_outputs, mask_outputs,       picture_outputs};
    for (int l = 0; l < LF_COUNT(lists); l++)
        for (const output_kind *kind = lists[l]; kind->ending; kind++)
            if (index-- == 0)
                return kind;
    return NULL;
}

const output_kind *find_output_kind(const char *path)
{
    const output_kind *best = NULL, *kind;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (size_t k = 0; (kind = output_kind_at(k)); k++) {
        size_t length = strlen(kind->ending);
        /* "surface.vtp" is as good as "x.surface.vtp". */
        bool matches =
            lf_has_ending(name, kind->ending) || (strchr(name, '.') && strcasecmp(name, kind->ending + 1) == 0);
        if (matches && (!best || length > strlen(best->ending)))
            best = kind;
    }
    return best;
}

lf_status write_output(results *from, const output_kind *kind, const char *path, lf_error *err)
{
    from->note[0] = 0;
    if (kind->needs & NEEDS_VOLUME && !from->volume)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%s: this output needs the scan", path);
    return kind->write(from, path, err);
}

lf_status results_survey(results *self, const lf_survey **out, lf_error *err)
{
    if (!self->survey)
        LF_TRY(lf_survey_create(self->network, self->options.round ? NULL : self->volume, &self->survey, err));
    *out = self->survey;
    return LF_OK;
}

void results_forget(results *self)
{
    lf_survey_free(self->survey);
    lf_surface_free(self->surface);
    lf_course_free(self->carotid);
    self->survey = NULL;
    self->surface = NULL;
    self->carotid = NULL;
    self->ungraded.message[0] = 0;
}

const char *results_name(const results *self)
{
    return self->network_name ? self->network_name : self->volume_name ? self->volume_name : "";
}
