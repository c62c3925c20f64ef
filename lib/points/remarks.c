/* What the words round a table say of its numbers: titles, comments, and headings that name no column. Whatever may
 * concern the space, the unit or the order of the axes is either understood or reported. */
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/points/point_table.h"

#include <ctype.h>
#include <string.h>

#define FILLERS                                                                                                        \
    "all|the|these|are|is|in|as|of|given|and|point|points|pos|position|positions|coord|coords|coordinate|coordinates|" \
    "world|space|system|frame|unit|units|length|lengths|values|index|indices|x|y|z|xyz"
#define NEGATIONS "not|no|non|from|to|into|than|flip|flipped|nicht|kein|pas"
#define GRID_WORDS "voxel|voxels|vox|ijk|px|pixel|pixels"

typedef struct {
    unsigned spaces; /* a bit for each that is named */
    bool doubtful;   /* it hints at a space without stating it */
    bool unknown;    /* it has words that are not understood */
    double unit;     /* 0 if none is named */
    bool unit_is_announced;
} remark;

static bool is_orientation_code(const char *word)
{
    return strlen(word) == 3 && strchr("RL", word[0]) && strchr("AP", word[1]) && strchr("SI", word[2]);
}

static void read_word(const char *before, const char *word, const char *after, remark *says)
{
    const bool spelt_out = lf_is_one_of(word, "posterior|anterior") && lf_is_one_of(after, "superior|inferior");
    lf_space space = lf_is_one_of(word, "RAS|LPS|" GRID_WORDS) ? lf_space_named(word) : LF_SPACE_UNKNOWN;
    if (spelt_out && lf_is_one_of(after, "superior") && lf_is_one_of(before, tolower(*word) == 'p' ? "left" : "right"))
        space = tolower(*word) == 'p' ? LF_SPACE_LPS : LF_SPACE_RAS;
    if (space == LF_SPACE_VOXEL &&
        (lf_is_one_of(after, "size|sizes|spacing|dimensions") || isdigit((unsigned char)*before)))
        space = LF_SPACE_UNKNOWN;
    if (space) {
        says->spaces |= 1U << space;
        says->doubtful |= lf_is_one_of(before, NEGATIONS);
    } else if (lf_unit_length(word) != 0) {
        says->unit = lf_unit_length(word);
        says->unit_is_announced |= lf_is_one_of(before, "in|unit|units");
    } else {
        says->doubtful |= spelt_out || is_orientation_code(word) ||
                          (lf_is_one_of(word, "DICOM|ITK|patient|image") &&
                           lf_is_one_of(after, "coords|coordinate|coordinates|space|frame"));
        says->unknown |= !lf_is_one_of(word, FILLERS);
    }
}

static remark read_remark(const char *text)
{
    remark says = {0};
    char words[3][LF_WORD_SIZE] = {""};
    for (lf_take_word(&text, words[1]); words[1][0]; memmove(words[0], words[1], 2 * sizeof *words)) {
        lf_take_word(&text, words[2]);
        read_word(words[0], words[1], words[2], &says);
    }
    /* Voxels are spoken of for many reasons, and may be counted from 1. */
    says.doubtful |= (says.spaces & (says.spaces - 1)) || (says.spaces == 1U << LF_SPACE_VOXEL && says.unknown);
    return says;
}

lf_status lf_take_remark(const char *text, int line, lf_columns *columns, lf_hints *hints, lf_error *err)
{
    const remark says = read_remark(text);
    if (says.doubtful && !hints->doubt)
        hints->doubt = line;
    for (lf_space space = LF_SPACE_RAS; !says.doubtful && space <= LF_SPACE_VOXEL; space++)
        if (says.spaces >> space & 1)
            lf_hint_space(hints, space, line);
    if (says.unit == 0 || says.unit == 1 || columns->has_unit)
        return LF_OK;
    if (says.unknown && says.unit_is_announced)
        return LF_FAIL(err, LF_ERR_FORMAT,
                       "it names a unit that may be the points'; give theirs in the headings, as in \"x (mm)\"");
    for (int k = 0; !says.unknown && k < 3; k++)
        columns->unit[k] = says.unit;
    return LF_OK;
}

void lf_hint_space(lf_hints *hints, lf_space space, int line)
{
    if (hints->space && hints->space != space && !hints->conflict)
        hints->conflict = line;
    hints->space = space;
}

bool lf_speaks_of_other_axes(const char *text)
{
    char letters[4] = "";
    int count = 0, grid_words = 0;
    for (char word[LF_WORD_SIZE]; lf_take_word(&text, word);) {
        if (lf_is_one_of(word, "xzy|yxz|yzx|zxy|zyx|kji"))
            return true;
        if (count < 3 && lf_is_one_of(word, "x|y|z") && !strchr(letters, tolower(word[0])))
            letters[count++] = (char)tolower(word[0]);
        grid_words += lf_is_one_of(word, "row|col|column|slice|plane|axis|dim|depth|height|width|sagittal|coronal|"
                                         "axial|sag|cor|tra|ap|lr|rl|si|ml|dv");
    }
    return grid_words >= 3 || (count == 3 && strcmp(letters, "xyz") != 0);
}
