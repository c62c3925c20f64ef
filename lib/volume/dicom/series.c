/* Sorting slices into series, each of one size, direction and contrast, and naming those as dcm2niix would. */
#include "lib/volume/dicom/dicom.h"

#include <stdio.h>
#include <string.h>

static bool share_series(const lf_dicom_slice *a, const lf_dicom_slice *b)
{
    return a->number == b->number && strcmp(a->series, b->series) == 0;
}

static bool are_parallel(const lf_dicom_slice *a, const lf_dicom_slice *b)
{
    for (int k = 0; k < 6; k++)
        if (!(fabs(a->axes[k] - b->axes[k]) < 1e-3))
            return false;
    return true;
}

static bool share_echo(const lf_dicom_slice *a, const lf_dicom_slice *b)
{
    return a->echo == b->echo && fabs(a->echo_time - b->echo_time) < 1e-3;
}

static bool share_grid(const lf_dicom_slice *a, const lf_dicom_slice *b)
{
    return a->columns == b->columns && a->rows == b->rows && a->colour == b->colour && a->placed == b->placed &&
           fabs(a->spacing[0] - b->spacing[0]) <= 1e-3 * fabs(a->spacing[0]) &&
           fabs(a->spacing[1] - b->spacing[1]) <= 1e-3 * fabs(a->spacing[1]) && are_parallel(a, b);
}

static bool belong_together(const lf_dicom_slice *a, const lf_dicom_slice *b)
{
    return share_series(a, b) && share_grid(a, b) && share_echo(a, b) && a->component == b->component &&
           fabs(a->trigger - b->trigger) < 1e-3;
}

static bool add_member(lf_series_list *list, lf_member member)
{
    int s = list->count - 1;
    while (s >= 0 && !belong_together(list->at[s].members.at->about, member.about))
        s--;
    if (s < 0 && !LF_PUSH(*list, (lf_series){0}))
        return false;
    lf_series *series = &list->at[s < 0 ? list->count - 1 : s];
    return LF_PUSH(series->members, member);
}

/* One word of ASCII, with the accents of Latin-1 dropped. Returns its length. */
static int spell_name(const lf_dicom_slice *slice, char *name)
{
    static const char unaccented[] = "AAAAAAACEEEEIIIIDNOOOOOxOOOOOY__aaaaaaaceeeeiiiionooooo_ouuuuy_y";
    int length = sprintf(name, "%d_", slice->number);
    for (const unsigned char *c = (const unsigned char *)slice->description; *c; c++) {
        const bool plain = *c > ' ' && *c < 0x7f && !strchr("\"$*/:;<>?\\`|", *c);
        name[length] = (char)(plain ? *c : *c >= 0xc0 ? unaccented[*c - 0xc0] : '_');
        length += name[length] != '_' || name[length - 1] != '_';
    }
    return length - (name[length - 1] == '_');
}

static void name_series(const lf_series_list *list, lf_series *series)
{
    static const char *const components[] = {"", "_ph", "_real", "_imaginary"};
    const lf_dicom_slice *own = series->members.at->about;
    bool echoes = own->echo > 1, directions = false;
    LF_EACH (const lf_series, other, *list)
        if (share_series(own, other->members.at->about)) {
            echoes |= !share_echo(own, other->members.at->about);
            directions |= !are_parallel(own, other->members.at->about);
        }
    int first = own->instance, length = spell_name(own, series->name);
    LF_EACH (const lf_member, member, series->members)
        first = lf_imin(first, member->about->instance);
    if (echoes)
        length += sprintf(series->name + length, "_e%d",
                          own->echo ? own->echo : (int)lf_clamp(round(own->echo_time), 0, 1e6));
    if (directions)
        length += sprintf(series->name + length, "_i%05d", first);
    length += sprintf(series->name + length, "%s", components[own->component]);
    if (own->trigger >= 1)
        length += sprintf(series->name + length, "_t%.0f", lf_min(own->trigger, 1e6));
    /* A name that is taken gets a letter, or else a number. */
    const lf_series *other = list->at;
    for (int clashes = 0; other < series; other++)
        if (strcmp(other->name, series->name) == 0) {
            sprintf(series->name + length, clashes < 26 ? "%c" : "-%d", clashes < 26 ? 'a' + clashes : clashes);
            clashes++;
        }
}

static int by_number(const void *a, const void *b)
{
    const lf_series *first = a, *second = b;
    const int numbers[] = {first->members.at->about->number, second->members.at->about->number};
    return numbers[0] != numbers[1] ? (numbers[0] > numbers[1] ? 1 : -1) : strcmp(first->name, second->name);
}

bool lf_list_series(const lf_study *study, lf_series_list *list)
{
    for (int file = 0; file < study->files.count; file++)
        for (int frame = 0; frame < study->files.at[file].slices.count; frame++)
            if (!add_member(list, (lf_member){&study->files.at[file].slices.at[frame], file, frame, 0, 0}))
                return false;
    LF_EACH (lf_series, series, *list) {
        name_series(list, series);
        if (!lf_stack_series(study, series))
            return false;
    }
    if (list->count)
        qsort(list->at, (size_t)list->count, sizeof *list->at, by_number);
    return true;
}

void lf_series_free(lf_series_list *list)
{
    LF_EACH (lf_series, series, *list)
        free(series->members.at);
    free(list->at);
}
