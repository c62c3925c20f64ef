/* lumenfit-view, the program behind `lumenfit view`: its arguments, its output file, and its life. */
#include "tools/common/inputs.h"
#include "tools/common/outputs.h"
#include "tools/common/pinning.h"
#include "tools/view/about.h"
#include "tools/view/launch.h"
#include "tools/view/server.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const command viewer = {
    .name = "view",
    .operands = VIEW_OPERANDS,
    .about = VIEW_ABOUT,
    .details = "VOLUME and POINTS are as for `lumenfit extract`; a saved network carries on where it stopped.\n"
               "The page lists its keys. Ctrl-C ends the command.\n"
               "\nExamples:\n"
               "  lumenfit view scan.nii.gz\n"
               "  lumenfit view scan.nii.gz network.json -o corrected.json\n"
               "  lumenfit view scan.nii.gz --port 8765 --no-browser\n"};

static struct {
    const char **operands, *output, *device;
    int port, no_browser;
} asked;

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
    stopping = signal_number;
}

static bool keep_going(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return !stopping;
}

static void parse(int argc, const char **argv)
{
    struct poptOption table[] = {
        {"output", 'o', POPT_ARG_STRING, &asked.output, 0, "where each edit is saved (default: a new network-N.json)",
         "OUT.json"},
        {"port", 0, POPT_ARG_INT, &asked.port, 0, "the port on 127.0.0.1 (default: any that is free)", "N"},
        {"no-browser", 0, POPT_ARG_NONE, &asked.no_browser, 0, "only print the page's address", NULL},
        DEVICE_OPTION(asked.device),
        VOLUME_OPTIONS,
        POINT_OPTIONS,
        POPT_TABLEEND};
    asked.operands = parse_arguments(&viewer, argc, argv, table, 1, 2);
    if (asked.port < 0 || asked.port > UINT16_MAX)
        usage_error(&viewer, "--port %d: expected a number up to %d", asked.port, UINT16_MAX);
    if (asked.output && find_output_kind(asked.output) != network_outputs)
        usage_error(&viewer, "%s: the network is saved as .json; the page offers the other outputs", asked.output);
    protect_inputs(asked.operands);
}

/* Creates the file empty, so that a viewer started beside this one takes the next name. */
static int claim_new_file(editor *work)
{
    static char name[32];
    int file, number = 0;
    do {
        snprintf(name, sizeof name, "network-%d.json", ++number);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    if (file < 0)
        return fail("cannot write in the working folder (%s); name another file with -o", strerror(errno));
    close(file);
    work->path = name;
    return EXIT_DONE;
}

static void announce(const server *web)
{
    printf("page     http://127.0.0.1:%d%s\nsaves to %s\n", web->port, web->token.path, web->editor->path);
    if (getenv("SSH_CONNECTION"))
        printf("tunnel   on your own computer: ssh -N -L %d:127.0.0.1:%d THIS-HOST\n", web->port, web->port);
    puts("Press Ctrl-C to end.");
    fflush(stdout);
    if (asked.no_browser || !(getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("BROWSER")))
        return;
    char address[96];
    snprintf(address, sizeof address, "http://127.0.0.1:%d%s", web->port, web->ticket.path);
    int code = launch_browser(address);
    if (code)
        warn("cannot run xdg-open (%s); open the page's address in a browser yourself", strerror(code));
}

/* An existing file may hold earlier clicks, so only an edit replaces it. */
static int serve(server *web, editor *work)
{
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t e = 0; e < sizeof endings / sizeof *endings; e++)
        sigaction(endings[e], &(struct sigaction){.sa_handler = stop, .sa_flags = SA_RESTART}, NULL);
    if (!work->path && claim_new_file(work))
        return EXIT_FAILED;
    work->results.network_name = work->path;
    if (asked.output && access(asked.output, F_OK) == 0)
        warn("%s exists, and the first edit replaces it; to carry on from it, give it as POINTS", asked.output);
    else
        work->unsaved = work->points->point_count > 0;
    lf_error err;
    editor_save(work, &err);
    announce(web);
    while (!stopping)
        server_run(web);
    lf_status status = editor_save(work, &err);
    if (!asked.output && !work->saved)
        unlink(work->path);
    if (status != LF_OK)
        return fail("the last edits are lost: %s", err.message);
    if (work->saved)
        printf("\nsaved %s\n", work->path);
    return EXIT_DONE;
}

static int view(const lf_volume *volume, const lf_network *points, lf_device *device)
{
    editor work = {.results = {.volume = volume,
                               .device = device,
                               .volume_name = asked.operands[0],
                               .command_line = command_line()},
                   .path = asked.output};
    lf_options options = lf_options_defaults();
    options.progress = keep_going;
    server web = {0};
    lf_error err;
    int code = server_start(&web, &work, asked.port, &err) || editor_start(&work, &options, points, &err)
                   ? fail("%s", err.message)
                   : serve(&web, &work);
    server_stop(&web);
    editor_end(&work);
    return code;
}

int main(int argc, const char **argv)
{
    pin_pocl_threads();
    parse(argc, argv);
    int which_device = parse_device(&viewer, asked.device);
    if (asked.output && check_writable(asked.output))
        return EXIT_FAILED;
    opening opened;
    lf_volume *volume = NULL;
    lf_network *points = NULL;
    start_opening(&opened, which_device);
    bool failed = read_scan(asked.operands[0], &volume) ||
                  ((asked.operands[1] || has_listed_points()) && read_first_points(asked.operands[1], volume, &points));
    lf_device *device = finish_opening(&opened, failed);
    int code = failed || !device ? EXIT_FAILED : view(volume, points, device);
    lf_network_free(points);
    lf_volume_free(volume);
    lf_device_close(device);
    return finish_printing(code);
}
