/* Points as text. */
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "tests/helpers.h"

#include <unistd.h>

#define FCSV "# Markups fiducial file version = 5.6\n"
#define FCSV_ROWS "0,1.5,-2,1234.5,0,0,0,1,1,1,0,in let,,,2,0\n1,4,5,6,0,0,0,1,1,1,0,art\xc3\xa8re,,,2,0\n"

static lf_network *last;

/* Leaves the points in `last`. */
static lf_status read_path(const char *path, lf_space space, const char *typed)
{
    lf_network_free(last);
    last = NULL;
    return lf_network_read_with(path, &(lf_network_options){space, NULL, (const char *[]){typed, NULL}}, &last, NULL,
                                &err);
}

static lf_status parse(const char *text)
{
    write_text("p.txt", text);
    return read_path("p.txt", LF_SPACE_UNKNOWN, NULL);
}

/* Every sample holds the same two points, or their mirror images if it is LPS. */
static void expect_points(const char *sample, double sign)
{
    char got[1024], wanted[256];
    REQUIRE(last->point_count >= 2);
    const lf_point *a = &last->points[0], *b = &last->points[1];
    snprintf(got, sizeof got, "%zu: %g %g %g %d [%s] %g %g %g %d [%s] from %.300s", last->point_count, a->position[0],
             a->position[1], a->position[2], a->role, a->label, b->position[0], b->position[1], b->position[2], b->role,
             b->label, sample);
    snprintf(wanted, sizeof wanted, "2: %g %g 1234.5 %d [in let] %g %g 6 %d [art\xc3\xa8re]", 1.5 * sign, -2 * sign,
             LF_INLET, 4 * sign, 5 * sign, LF_OUTLET);
    CONTAINS(got, wanted);
}

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): some samples are joined from parts */
static void tables_read_alike_however_they_were_saved(void)
{
    static const char *const samples[] = {
        "label,x,y,z\nin let,1.5,-2,1234.5\nartère,4,5,6",
        "\ufeff\"Name\";\"X\";\"Y\";\"Z\";\r\n in let ;1,5;\u22122;1234,5;\r\n;;;;\r\nartère;4;5;6;\r\n;;;;\r\n",
        "sep=;\nPatient 7, scan 2\n\nz (mm);y (mm);x "
        "(mm);r;Label\n1.234,5;-2;1,5;9;in\u00a0let\n6;5;4;9;artère\nTotal;;;18\n",
        "Position X [cm]\tpos_y_cm\tZ\tGefäß\r0.15\t-0.2\t1 234.5\t\"in\nlet\"\r4e-1\t0.5\t6\tartère\r",
        "id,x,y,z\n,um,mm,(mm)\nin let,1500,-2,\"1,234.5\"\n# gone,1,1,1\nartère,4000,5,6\n",
        "label,r,a,s,defined,selected\nin let,1.5,-2,1234.5,1,1\nnone,,,,0,1\nartère,4,5,6,TRUE,1\n",
        "# x y z label\n1.5  -2\t1234.5 in let\n4 5 6 artère\n",
        "| label | x | y | z |\n|---|---|---|---|\n| in let | 1.5 | -2 | 1234.5 |\n| artère | 4 | 5 | 6 |\n",
        "# these are x y z in mm\n1.5,-2,1234.5,in let\n4,5,6,artère\n",
        "My points\n```\nin let: (1.5, -2, 1234.5)\nartère: [4, 5, 6]\n```\n",
        "Name,PosZ,yPos,xcoord\nin let,1234.5,-2,1.5\nartère,6,5,4\nMean:,620,1.5,2.75\nmin,6,-2,1.5\nSD,1,1,1\n",
        "0,1,2,3\n1.5,-2,1234.5,in let\n4,5,6,artère\n",
        ",0,1,2,3\n0,1.5,-2,1234.5,in let\n1,4,5,6,artère\n",
        "V1;V2;V3;V4\n1.5;-2;1234.5;in let\n4;5;6;artère\n",
        "\"x\" \"y\" \"z\" \"Gefäß\"\n\"1\" 1.5 -2 1234.5 \"in let\"\n\"2\" 4 5 6 \"artère\"\n",
        "\"z\" \"y\" \"x\"\n\"in let\" 1234.5 -2 1.5\n\"artère\" 6 5 4\n",
        "Coordinates in cm\n0.15,-0.2,123.45,in let\n0.4,0.5,0.6,artère\n",
        "label,x,y,z,unit\nin let,0.15,-0.2,123.45,cm\nartère,4,5,6,mm\n",
        "Voxel size 0.5 mm; height 180 cm\nlabel,x,y,z\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "# converted from LPS\nlabel,r,a,s\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "in let 1,5 -2 1234,5\nartère 4 5 6\n",
        "1\t1.5\t-2\t1234.5\tin let\n2\t4\t5\t6\tartère\n",
        "# Fiducial List file\n# color = 0.4,1,1\n# columns = label,x,y,z,sel,vis\nin "
        "let,1.5,-2,1234.5,1,1\nartère,4,5,6,1,1\n",
        FCSV "# CoordinateSystem = 0\r\n" FCSV_ROWS "2,0,0,0,0,0,0,1,1,1,0,unplaced,,\r,0,0\n",
        "# Markups fiducial file version = 4.11;;;\n# CoordinateSystem = RAS;;;\n"
        "0;1,5;-2;1234,5;0;0;0;1;1;1;0;in let;;\n1;4;5;6;0;0;0;1;1;1;0;artère;\"a;b\";\n",
    };
    for (int s = 0; s < LF_COUNT(samples); s++) {
        MUST(parse(samples[s]));
        expect_points(samples[s], 1);
    }
    static const uint16_t wide[] = u"\ufeffin let\t1.5\t-2\t1234.5\r\nartère\t4\t5\t6";
    MUST(lf_file_write("p.txt", wide, sizeof wide - 2, &err));
    MUST(read_path("p.txt", LF_SPACE_UNKNOWN, NULL));
    expect_points("UTF-16", 1);
}

static void a_stated_space_holds(void)
{
    static const char *const samples[] = {
        FCSV FCSV_ROWS,
        FCSV "# CoordinateSystem = 1\n" FCSV_ROWS,
        "label,l,p,s\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "label,x_lps,y_lps,z_lps\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "# LPS\n1.5 -2 1234.5 in let\n4 5 6 artère\n",
        "Exported from the workstation (lps)\nlabel,x,y,z\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "1.5 -2 1234.5 in let\n4 5 6 artère\n# left-posterior-superior\n",
        "label,x,y,z,Raum\nin let,1.5,-2,1234.5,LPS\nartère,4,5,6,\n",
        "label,x,y,z,LPS\nin let,1.5,-2,1234.5\nartère,4,5,6\n",
        "in let,1.5,-2,1234.5,LPS\nartère,4,5,6,LPS\n",
        "# space: LPS\n1.5 -2 1234.5 in let\n4 5 6 artère\n",
    };
    for (int s = 0; s < LF_COUNT(samples); s++) {
        write_text("p.txt", samples[s]);
        MUST(read_path("p.txt", LF_SPACE_RAS, NULL));
        expect_points(samples[s], -1);
    }
    FAILS_WITH(parse(FCSV "# CoordinateSystem = 2\n" FCSV_ROWS), "say which it is with --space");
    MUST(read_path("p.txt", LF_SPACE_LPS, NULL));
    expect_points("2", -1);
    FAILS_WITH(parse("i,j,k\n1,2,3"), "need their scan");
}

/* NOLINTEND(bugprone-suspicious-missing-comma) */

static void words_that_may_change_the_meaning_are_not_passed_over(void)
{
    static const char *const hints[] = {
        "# converted from LPS\n1,2,3\n", "RAS or LPS?\nx,y,z\n1,2,3\n",       "# RAI\n1 2 3\n",
        "DICOM coordinates\n1,2,3\n",    "# voxels, counted from 1\n1,2,3\n", "x,y,z,space\n1,2,3,scanner\n",
        "1 2 3 # LPS\n4 5 6\n"};
    for (int h = 0; h < LF_COUNT(hints); h++) {
        FAILS_WITH(parse(hints[h]), "speaks of the points' space");
        MUST(read_path("p.txt", LF_SPACE_LPS, NULL));
        CU_ASSERT(last->points[0].position[0] == -1);
    }
    FAILS_WITH(parse("# voxel indices\n1,2,3\n"), "need their scan");
    FAILS_WITH(parse("# LPS\nr,a,s\n1,2,3\n"), "two different spaces");
    FAILS_WITH(parse("x,y,z,space\n1,2,3,LPS\n4,5,6,RAS\n"), "line 3 states another space");
    FAILS_WITH(parse("Tiefe,Höhe,Breite\n1,2,3\n"), "line 1: these words may name the columns");
    FAILS_WITH(parse("index,axis-0,axis-1,axis-2\n0,1,2,3\n1,4,5,6\n"), "may name the columns");
    FAILS_WITH(parse("slice row col\n1 2 3\n"), "may name the columns");
    FAILS_WITH(parse("# the order is z, y, x\n1 2 3\n"), "may name the columns");
    FAILS_WITH(parse("# measured in cm by hand\n1 2 3\n"), "names a unit");
    FAILS_WITH(parse("x,y,z,unit\n1,2,3,inch\n"), "\"inch\" is not a known length");
    FAILS_WITH(parse("0,1,2\n4,5,6\n"), "may be headings or a point");
    MUST(parse("0,1,2\n4.0,5.0,6.0\n"));
    CU_ASSERT(last->point_count == 1);
    MUST(parse("a,1,2,3\nRAS,4,5,6\nmax,3,9,9\n"));
    CU_ASSERT(last->point_count == 3 && strcmp(last->points[1].label, "RAS") == 0);
}

static void slicer_may_write_nan(void)
{
    MUST(parse("{\"markups\": [{\"measurements\": [{\"value\": NaN, \"controlPointValues\": [-Infinity, 1e-3]}], "
               "\"controlPoints\": ["
               "{\"label\": \"\\\" NaN\", \"position\": [1, -2, 3]}, {\"positionStatus\": \"undefined\", \"position\": "
               "[NaN, NaN, NaN]}]}]}"));
    CU_ASSERT(last->point_count == 1 && last->points[0].position[1] == 2);
    CU_ASSERT_STRING_EQUAL(last->points[0].label, "\" NaN");
    FAILS_WITH(parse("{\"markups\": [{\"controlPoints\": [{\"position\": [1, NaN, 3]}]}]}"), "three numbers");
    FAILS_WITH(parse("{\"format\": \"lumenfit-network\", \"support\": NaN}"), "not JSON");
}

static void roles_come_from_the_columns(void)
{
    MUST(parse("l,p,s,selected\n1,2,3,1\n4,5,6,0\n"));
    CU_ASSERT(last->points[0].role == LF_OUTLET && last->points[1].role == LF_INLET);
    MUST(parse(FCSV "0,1,2,3,0,0,0,1,0,1,0,a,,\n1,4,5,6,0,0,0,1,1,0,0,\"b, \"\"c\"\"\",,\n"));
    CU_ASSERT(last->points[0].role == LF_OUTLET && last->points[1].role == LF_INLET);
    CU_ASSERT_STRING_EQUAL(last->points[1].label, "b, \"c\"");
    MUST(parse("#1 1 2 3\n#7 8 9\n#2 4 5 6\n"));
    CU_ASSERT(last->point_count == 2 && strcmp(last->points[1].label, "#2") == 0);
    MUST(parse("x,y,z,role\n1,2,3,\n4,5,6,Anchor\n7,8,9,outlet\n"));
    CU_ASSERT(last->points[0].role == LF_INLET && last->points[1].role == LF_ANCHOR && !last->points[1].label[0]);
}

static void what_is_ambiguous_or_wrong_is_named(void)
{
    FAILS_WITH(parse("x,y,z\n1,2,3\n\n4,n/a,6\n"), "line 4: \"n/a\" is not a plain number");
    FAILS_WITH(parse("x,y,z\n#DIV/0!,2,3\n4,5,6\n"), "line 2: \"#DIV/0!\" is not");
    FAILS_WITH(parse("#####\n#N/A,2,3\n4,5,6\n"), "line 2: a point needs three");
    FAILS_WITH(parse("x;y;z\n(1);2;3\n"), "\"(1)\" is not");
    FAILS_WITH(parse("x\ty\tz\tr\n1\t\t3\t4\n"), "column 2 is missing");
    FAILS_WITH(parse("x;y;z\n1.5;2;1,234\n"), "use one decimal mark");
    FAILS_WITH(parse("x,y,z\n1,5,2,5,3,5\n"), "6 cells for 3 columns");
    FAILS_WITH(parse("1,5,2,5,3,5\n"), "decimal commas need semicolons");
    FAILS_WITH(parse("7 1 2 3\n9 4 5 6\n"), "4 numbers, and no heading");
    FAILS_WITH(parse("a,1,?,3\nb,4,5,6\nc,7,8,9\n"), "line 1: a point needs three");
    FAILS_WITH(parse("x,y,z,label\n1,2,3,\"a\n4,5,6,b\n"), "line 2: a quotation mark");
    FAILS_WITH(parse("x,y,z,role\n1,2,3,start\n"), "none of: inlet");
    FAILS_WITH(parse("1,2,3\n4,5,6,art\xe8re\n"), "line 2 is not text in UTF-8");
    FAILS_WITH(parse("x,y,z\n"), "no placed point");
    FAILS_WITH(parse("PK\3\4"), "Excel workbook");
    FAILS_WITH(parse("NRRD0004\n"), "this is a volume");
}

static void typed_points_follow_the_file(void)
{
    write_text("p.txt", "1.5 -2 1234.5 in let");
    MUST(read_path("p.txt", LF_SPACE_LPS, "4, 5,6, artère"));
    expect_points("typed", -1);
    MUST(read_path(NULL, LF_SPACE_RAS, "-1,2,3,7"));
    CU_ASSERT(last->points[0].role == LF_INLET && last->points[0].position[0] == -1 && last->points[0].label[0] == '7');
    FAILS_WITH(read_path(NULL, LF_SPACE_RAS, "1,2"), "--point: 1,2: expected X,Y,Z");
    FAILS_WITH(read_path(NULL, LF_SPACE_RAS, "1,5,2,5,3,5"), "decimal points");
    FAILS_WITH(read_path(NULL, LF_SPACE_RAS, "1,2,nan"), "not finite");
}

static lf_status repeat(const char *head, const char *row, int count)
{
    lf_text file = {0};
    lf_text_put(&file, head);
    while (count--)
        lf_text_put(&file, row);
    MUST(lf_text_save(&file, "p.txt", &err));
    return read_path("p.txt", LF_SPACE_UNKNOWN, NULL);
}

static void the_limits_hold(void)
{
    MUST(repeat("x,y,z\n", "1,2,3\n", LF_MAX_POINTS));
    FAILS_WITH(repeat("x,y,z\n", "1,2,3\n", LF_MAX_POINTS + 1), "limit of 10000");
    FAILS_WITH(repeat("", "1,2,3\n", 10 * LF_MAX_POINTS), "limit of 10000");
    FAILS_WITH(repeat("1,2,3,", "long ", 60), "limit of 255 bytes");
    REQUIRE(truncate("p.txt", 17 << 20) == 0);
    FAILS_WITH(read_path("p.txt", LF_SPACE_UNKNOWN, NULL), "16 MiB");
    FAILS_WITH(repeat("{\"markups\": [{\"controlPoints\": [", "{\"position\": [1, 2, 3]},", 4 * LF_MAX_POINTS),
               "limit of 10000");
    REQUIRE(truncate("p.txt", 129 << 20) == 0);
    FAILS_WITH(read_path("p.txt", LF_SPACE_UNKNOWN, NULL), "128 MiB");
}

SUITE(point_tables, TEST(tables_read_alike_however_they_were_saved), TEST(a_stated_space_holds),
      TEST(words_that_may_change_the_meaning_are_not_passed_over), TEST(slicer_may_write_nan),
      TEST(roles_come_from_the_columns), TEST(what_is_ambiguous_or_wrong_is_named), TEST(typed_points_follow_the_file),
      TEST(the_limits_hold));
