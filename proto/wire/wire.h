/* The client's socket: where it is, and how messages are framed. A frame is a little-endian 32-bit length and that
 * many bytes of protobuf. Calls that can fail return 0 or -errno, and none raises SIGPIPE. */
#pragma once
#include <protobuf-c/protobuf-c.h>
#include <stddef.h>
#include <stdint.h>

enum { TTG_PROTOCOL_VERSION = 3, TTG_FRAME_HEADER_BYTES = 4, TTG_SOCKET_PATH_BYTES = 108 };

/* The per-user socket: ttgrid.sock in $XDG_RUNTIME_DIR, or else /tmp/ttgrid-UID.sock. */
void ttg_default_socket(char path[TTG_SOCKET_PATH_BYTES]);

/* Returns a blocking, close-on-exec socket or -errno; -EPERM if the daemon there belongs to another user. */
int ttg_connect(const char *path);

/* Returns 0 if the other end of the socket is a process of this user. */
int ttg_check_peer(int socket);

/* Returns a frame that the caller frees, or NULL if memory is short. */
uint8_t *ttg_frame_pack(const ProtobufCMessage *message, size_t *size);

uint32_t ttg_frame_length(const uint8_t header[TTG_FRAME_HEADER_BYTES]);

/* Blocks until the whole frame is written. The descriptors travel with its first byte. */
int ttg_frame_send(int socket, const ProtobufCMessage *message, const int *fds, size_t fd_count);

/* Blocks until a whole frame has come, and stores a message for protobuf_c_message_free_unpacked. Descriptors that
 * came with it fill fds, and the rest of fds is -1. The end of the stream is -ECONNRESET. */
int ttg_frame_receive(int socket, const ProtobufCMessageDescriptor *type, ProtobufCMessage **message, int *fds,
                      size_t fd_count);
