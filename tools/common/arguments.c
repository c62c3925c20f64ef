/* Reading a subcommand's arguments, and complaining. */
#include "tools/common/command.h"

#include "lib/base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static lf_text line;

static void complain(const char *kind, const char *format, va_list arguments)
{
    fprintf(stderr, "lumenfit: %s", kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void usage_error(const command *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain("", format, arguments);
    va_end(arguments);
    fprintf(stderr, "Usage: lumenfit %s %s\nSee `lumenfit %s --help`.\n", self->name, self->operands, self->name);
    exit(EXIT_USAGE);
}

int fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain("", format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain("warning: ", format, arguments);
    va_end(arguments);
}

int finish_printing(int code)
{
    const int fault = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout) || code == EXIT_FAILED)
        return code;
    return fail("cannot write to the standard output (%s)", fault ? strerror(fault) : "is the disk full?");
}

const char *command_line(void)
{
    return line.at;
}

const char **parse_arguments(const command *self, int argc, const char **argv, struct poptOption *options, int least,
                             int most)
{
    static const char *none[2];
    static poptContext context; /* owns the operands */
    static char program[64];
    int help = 0;
    struct poptOption common[] = {{"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL}, POPT_TABLEEND};
    struct poptOption table[] = {{NULL, 0, POPT_ARG_INCLUDE_TABLE, common, 0, NULL, NULL},
                                 {NULL, 0, POPT_ARG_INCLUDE_TABLE, options, 0, NULL, NULL},
                                 POPT_TABLEEND};
    snprintf(program, sizeof program, "lumenfit %s", self->name);
    argv[0] = program;
    for (int i = 0; i < argc; i++)
        lf_text_print(&line, "%s%s", i ? " " : "", argv[i]);
    context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, self->operands);
    int code = poptGetNextOpt(context);
    if (code < -1)
        usage_error(self, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    if (help) {
        printf("%s\n\n", self->about);
        poptPrintHelp(context, stdout, 0);
        if (self->more_help)
            self->more_help();
        printf("\n%s", self->details);
        exit(finish_printing(EXIT_DONE));
    }
    const char **operands = poptPeekArg(context) ? poptGetArgs(context) : none;
    int count = 0;
    while (operands[count])
        count++;
    if (count < least)
        usage_error(self, "an argument is missing");
    if (count > most)
        usage_error(self, "%s: one argument too many", operands[most]);
    return operands;
}
