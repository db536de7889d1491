#include "daemon/server/memory_requests.h"

#include "daemon/memory/adoption.h"
#include "daemon/memory/written.h"
#include "proto/wire/wire.h"

static uint8_t *done(size_t *size)
{
    Ttg__Empty empty = TTG__EMPTY__INIT;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_DONE;
    reply.done = &empty;
    return ttg_frame_pack(&reply.base, size);
}

static uint8_t *tell_place(const struct ttg_buffer *buffer, size_t *size)
{
    Ttg__Allocated allocated = TTG__ALLOCATED__INIT;
    allocated.id = buffer->id;
    allocated.address = buffer->address;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_ALLOCATED;
    reply.allocated = &allocated;
    return ttg_frame_pack(&reply.base, size);
}

static uint8_t *tell_state(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer, size_t *size)
{
    Ttg__BufferState state = TTG__BUFFER_STATE__INIT;
    state.written = ttg_buffer_is_written(memory, buffer);
    state.first_gap = ttg_buffer_first_gap(memory, buffer);
    state.revision = buffer->ledger.revision;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_STATE;
    reply.state = &state;
    return ttg_frame_pack(&reply.base, size);
}

static uint8_t *tell_writer(const struct ttg_chip *chip, const struct ttg_buffer *buffer, uint32_t page, size_t *size,
                            struct ttg_failure *failure)
{
    if (page >= ttg_page_count(&buffer->map)) {
        ttg_refuse(failure, TTG_BAD_INPUT, "tensor %s has no page %u", buffer->name, page);
        return NULL;
    }
    Ttg__Writer writer = TTG__WRITER__INIT;
    Ttg__Finding__Core core = TTG__FINDING__CORE__INIT;
    Ttg__Finding__Site site = TTG__FINDING__SITE__INIT;
    const struct ttg_page_author *author = buffer->ledger.authors ? &buffer->ledger.authors[page] : NULL;
    if (author && author->file) {
        core.x = ttg_core_logical(chip, author->core).x;
        core.y = ttg_core_logical(chip, author->core).y;
        site.file = (char *)author->file;
        site.line = author->line;
        site.thread = (char *)ttg_processor_names[author->processor];
        writer.core = &core;
        writer.site = &site;
    }
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_WRITER;
    reply.writer = &writer;
    return ttg_frame_pack(&reply.base, size);
}

uint8_t *ttg_answer_memory_request(struct ttg_client_memory *memory, const Ttg__Request *request, size_t *size,
                                   struct ttg_failure *failure)
{
    struct ttg_buffer *buffer;
    switch (request->body_case) {
    case TTG__REQUEST__BODY_ALLOCATE:
        buffer = ttg_memory_allocate(memory, request->allocate, failure);
        return buffer ? tell_place(buffer, size) : NULL;
    case TTG__REQUEST__BODY_FREE:
        if (!(buffer = ttg_memory_find(memory, request->free, failure)))
            return NULL;
        ttg_memory_free(memory, buffer);
        return done(size);
    case TTG__REQUEST__BODY_HOST_WRITE:
        if (!(buffer = ttg_memory_find(memory, request->host_write->id, failure)))
            return NULL;
        ttg_memory_note_host_write(memory, buffer, request->host_write->padding_is_junk);
        return done(size);
    case TTG__REQUEST__BODY_RAW:
        return ttg_memory_open_raw(memory, request->raw, failure) ? done(size) : NULL;
    case TTG__REQUEST__BODY_NOTES:
        return ttg_memory_take_notes(memory, request->notes, failure) ? done(size) : NULL;
    case TTG__REQUEST__BODY_STATE:
        buffer = ttg_memory_find(memory, request->state, failure);
        return buffer ? tell_state(memory, buffer, size) : NULL;
    case TTG__REQUEST__BODY_WRITER:
        buffer = ttg_memory_find(memory, request->writer->id, failure);
        return buffer ? tell_writer(memory->chip, buffer, request->writer->page, size, failure) : NULL;
    default:
        ttg_refuse(failure, TTG_BAD_INPUT, "the request is unknown");
        return NULL;
    }
}
