#include "client/lib/adopting.h"

#include <sys/param.h>

#include "proto/maxima.h"

enum { PLACES_AT_ONCE = 1 << 16, ADDED_BYTES_AT_ONCE = TTG_MAX_REQUEST_BYTES / 2 };

/* At least one, if there is any. */
static size_t notes_that_fit(Ttg__Notes__Note *const *added, size_t count)
{
    size_t bytes = 0;
    for (size_t taken = 0; taken < count; taken++) {
        bytes += protobuf_c_message_get_packed_size(&added[taken]->base);
        if (taken > 0 && bytes > ADDED_BYTES_AT_ONCE)
            return taken;
    }
    return count;
}

enum ttgrid_status ttg_device_send_notes(struct ttgrid_device *device, const Ttg__Notes *notes)
{
    enum ttgrid_status status = ttg_device_check(device);
    Ttg__Notes rest = *notes;
    for (bool last = false; !last && status == TTGRID_OK;) {
        Ttg__Notes part = rest;
        part.n_gone = MIN(rest.n_gone, PLACES_AT_ONCE);
        part.n_added = part.n_gone < rest.n_gone ? 0 : notes_that_fit(rest.added, rest.n_added);
        part.n_written =
            part.n_gone < rest.n_gone || part.n_added < rest.n_added ? 0 : MIN(rest.n_written, PLACES_AT_ONCE);
        rest.anew = false;
        rest.n_gone -= part.n_gone;
        rest.n_added -= part.n_added;
        rest.n_written -= part.n_written;
        rest.gone = rest.n_gone ? rest.gone + part.n_gone : NULL;
        rest.added = rest.n_added ? rest.added + part.n_added : NULL;
        rest.written = rest.n_written ? rest.written + part.n_written : NULL;
        last = rest.n_gone + rest.n_added + rest.n_written == 0;
        Ttg__Request request = TTG__REQUEST__INIT;
        request.body_case = TTG__REQUEST__BODY_NOTES;
        request.notes = &part;
        status = ttg_device_ask(device, &request, TTG__REPLY__BODY_DONE, NULL);
    }
    return status;
}
