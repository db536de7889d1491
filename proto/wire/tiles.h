/* Tile shapes to and from messages. */
#pragma once
#include "chip/format.h"
#include "proto/wire/ttgrid.pb-c.h"

static inline Ttg__TileShape ttg_tile_message(struct ttg_tile_shape shape)
{
    Ttg__TileShape message = TTG__TILE_SHAPE__INIT;
    message.height = shape.height;
    message.width = shape.width;
    message.transposed = shape.transposed;
    if (ttg_has_face_geometry(shape)) {
        message.face_rows = shape.face_rows;
        message.faces = shape.faces;
    }
    return message;
}

/* The message may be NULL. Returns false if there is no such tile. */
static inline bool ttg_tile_of_message(const Ttg__TileShape *message, struct ttg_tile_shape *shape)
{
    *shape = TTG_FULL_TILE;
    if (!message || (message->height == 0 && message->width == 0))
        return true;
    return ttg_make_tile_shape(shape, message->height, message->width, message->transposed) &&
           (message->faces == 0 || ttg_set_face_geometry(shape, message->face_rows, message->faces));
}
