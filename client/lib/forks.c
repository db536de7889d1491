#include "client/lib/forks.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ttgrid_device *guarded; /* a list */
static bool handlers_installed;

void ttg_forks_pause(void) { pthread_mutex_lock(&lock); }
void ttg_forks_resume(void) { pthread_mutex_unlock(&lock); }

static void close_descriptors(struct ttgrid_device *device)
{
    if (device->socket >= 0)
        close(device->socket);
    if (device->cancel_fd >= 0)
        close(device->cancel_fd);
    device->socket = device->cancel_fd = -1;
}

static void disown_in_child(void)
{
    for (struct ttgrid_device *device = guarded; device; device = device->next_guarded) {
        close_descriptors(device);
        ttg_private_daemon_disown(&device->private_daemon);
    }
    guarded = NULL;
    ttg_forks_resume();
}

/* At load time, since another thread could fork between taking the lock and installing what releases it. */
__attribute__((constructor)) static void install_handlers(void)
{
    handlers_installed = pthread_atfork(ttg_forks_pause, ttg_forks_resume, disown_in_child) == 0;
}

enum ttgrid_status ttg_forks_guard(struct ttgrid_device *device)
{
    if (!handlers_installed)
        return ttg_no_memory();
    ttg_forks_pause();
    device->next_guarded = guarded;
    guarded = device;
    ttg_forks_resume();
    return TTGRID_OK;
}

void ttg_forks_forget(struct ttgrid_device *device)
{
    ttg_forks_pause();
    close_descriptors(device);
    struct ttgrid_device **link = &guarded;
    while (*link && *link != device)
        link = &(*link)->next_guarded;
    if (*link)
        *link = device->next_guarded;
    ttg_forks_resume();
}
