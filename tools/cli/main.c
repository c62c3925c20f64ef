/* The lumenfit command: choosing a subcommand, and reading its arguments. */
#include "cli.h"
#include "pinning.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&extract_command, &demo_command,     &phantom_command,
                                          &devices_command, &selftest_command, NULL};

static void complain(const char *format, va_list arguments)
{
    fputs("lumenfit: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void usage_error(const command *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Usage: lumenfit %s %s\nSee `lumenfit %s --help`.\n", self->name, self->operands, self->name);
    exit(EXIT_USAGE);
}

int fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

void parse_arguments(const command *self, int argc, const char **argv, struct poptOption *options,
                     const char **operands, int count)
{
    static poptContext context; /* owns the operands */
    static char program[64];
    int help = 0;
    struct poptOption common[] = {{"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL}, POPT_TABLEEND};
    struct poptOption table[] = {{NULL, 0, POPT_ARG_INCLUDE_TABLE, common, 0, NULL, NULL},
                                 {NULL, 0, POPT_ARG_INCLUDE_TABLE, options, 0, NULL, NULL},
                                 POPT_TABLEEND};
    snprintf(program, sizeof program, "lumenfit %s", self->name);
    argv[0] = program;
    context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, self->operands);
    int code = poptGetNextOpt(context);
    if (code < -1)
        usage_error(self, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    if (help) {
        printf("%s\n\n", self->about);
        poptPrintHelp(context, stdout, 0);
        printf("\n%s", self->details);
        exit(EXIT_DONE);
    }
    for (int i = 0; i < count; i++) {
        operands[i] = poptGetArg(context);
        if (!operands[i])
            usage_error(self, "an argument is missing");
    }
    if (poptPeekArg(context))
        usage_error(self, "%s: one argument too many", poptPeekArg(context));
}

static void print_overview(FILE *stream)
{
    fputs("lumenfit turns a 3-D angiogram and a few points into a vessel network.\n\nUsage: lumenfit COMMAND "
          "[OPTION...]\n\n",
          stream);
    for (const command *const *c = commands; *c; c++)
        fprintf(stream, "  %-10s%s\n", (*c)->name, (*c)->about);
    fputs("\nExamples:\n"
          "  lumenfit demo\n"
          "  lumenfit extract scan.nii.gz points.mrk.json -o network.json\n"
          "\n`lumenfit COMMAND --help` describes a command; `lumenfit --version` gives the version.\n",
          stream);
}

int main(int argc, const char **argv)
{
    pin_pocl_threads();
    const char *name = argc > 1 ? argv[1] : "";
    for (const command *const *c = commands; *c; c++)
        if (strcmp(name, (*c)->name) == 0)
            return (*c)->run(argc - 1, argv + 1);
    if (strcmp(name, "--version") == 0) {
        printf("lumenfit %s\n", lf_version());
        return EXIT_DONE;
    }
    bool asked = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (!asked && argc > 1)
        fail("there is no command \"%s\"\n", name);
    print_overview(asked ? stdout : stderr);
    return asked ? EXIT_DONE : EXIT_USAGE;
}
