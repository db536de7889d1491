/* ttgrid, the daemon. */
#include <ctype.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/server/server.h"
#include "proto/wire/wire.h"

static const char usage[] = "Usage: ttgrid [--arch wormhole|blackhole] [--grid 8x8] [--socket PATH]\n"
                            "\n"
                            "Runs an emulated Tensix grid in the foreground, for ttgrid-submit and libttgrid to use.\n"
                            "\n"
                            "  --arch NAME    wormhole (the default) or blackhole\n"
                            "  --grid XxY     up to 8x9 on wormhole and 13x10 on blackhole; by default 8x8 and 13x10\n"
                            "  --socket PATH  by default $TTGRID_SOCKET, or else one for this user\n"
                            "  --version\n";

struct arguments {
    const char *arch, *grid, *socket, *client_fd;
};

/* Returns an exit status, or -1 to go on. */
static int read_arguments(int argc, char **argv, struct arguments *arguments)
{
    static const struct option options[] = {
        {"arch", required_argument, NULL, 'a'},
        {"grid", required_argument, NULL, 'g'},
        {"socket", required_argument, NULL, 's'},
        {"client-fd", required_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'a')
            arguments->arch = optarg;
        else if (option == 'g')
            arguments->grid = optarg;
        else if (option == 's')
            arguments->socket = optarg;
        else if (option == 'c')
            arguments->client_fd = optarg;
        else if (option == 'h' || option == 'v')
            return fputs(option == 'h' ? usage : "ttgrid " TTG_VERSION "\n", stdout) < 0;
        else
            return TTG_EXIT_USAGE;
    }
    if (optind == argc)
        return -1;
    fprintf(stderr, "ttgrid: unexpected argument \"%s\"; jobs are given to ttgrid-submit\n", argv[optind]);
    return TTG_EXIT_USAGE;
}

/* Returns 0x0 for anything but two small numbers around an x. */
static struct ttg_xy read_grid(const char *text)
{
    char *end;
    unsigned long x = strtoul(text, &end, 10);
    unsigned long y = tolower((unsigned char)*end) == 'x' ? strtoul(end + 1, &end, 10) : 0;
    return *end || x > UINT8_MAX || y > UINT8_MAX ? (struct ttg_xy){0} : (struct ttg_xy){(uint32_t)x, (uint32_t)y};
}

static bool read_chip(const struct arguments *arguments, struct ttg_chip *chip)
{
    const struct ttg_arch *arch = ttg_arch_find(arguments->arch);
    if (!arch) {
        fprintf(stderr, "ttgrid: the architecture must be wormhole or blackhole, not \"%s\"\n", arguments->arch);
        return false;
    }
    if (ttg_chip_init(chip, arch, arguments->grid ? read_grid(arguments->grid) : arch->default_grid))
        return true;
    fprintf(stderr, "ttgrid: the grid on %s must be from 1x1 to %ux%u, not \"%s\"\n", arch->name, arch->max_grid.x,
            arch->max_grid.y, arguments->grid);
    return false;
}

/* Workers, modules and headers lie under the prefix when installed, and beside the daemon in a build directory. */
static char *find_resources(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return NULL;
    const char *folder = dirname(self);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/core/ttgrid-core", folder);
    if (access(path, X_OK) != 0)
        snprintf(path, sizeof path, "%s/%s", folder, TTG_RESOURCES_FROM_BIN);
    else
        snprintf(path, sizeof path, "%s", folder);
    free(self);
    return realpath(path, NULL);
}

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Jobs have threads of their own, and malloc_trim cannot shrink an arena other than the first. */
    mallopt(M_ARENA_MAX, 1);
    /* A socket that took the place of a closed standard stream would be handed to workers as one. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int argc, char **argv)
{
    struct arguments arguments = {.arch = ttg_archs[0]->name};
    int status = read_arguments(argc, argv, &arguments);
    if (status >= 0)
        return status;
    struct ttg_server_options options = {.socket = arguments.socket, .client_fd = -1};
    if (!read_chip(&arguments, &options.chip))
        return TTG_EXIT_USAGE;
    if (arguments.client_fd) {
        options.client_fd = (int)strtol(arguments.client_fd, NULL, 10);
        if (fcntl(options.client_fd, F_SETFD, FD_CLOEXEC) < 0) {
            fputs("ttgrid: --client-fd names no open descriptor\n", stderr);
            return TTG_EXIT_USAGE;
        }
    }
    char default_socket[TTG_SOCKET_PATH_BYTES];
    ttg_default_socket(default_socket);
    const char *named = getenv("TTGRID_SOCKET");
    if (!options.socket)
        options.socket = named && named[0] ? named : default_socket;

    prepare_process();
    char *resources = find_resources();
    if (!resources) {
        fputs("ttgrid: cannot find the folder " TTG_RESOURCES_FROM_BIN
              " from this program; the installation is incomplete\n",
              stderr);
        return TTG_EXIT_HOST;
    }
    options.resources = resources;
    status = ttg_serve(&options);
    free(resources);
    return status;
}
