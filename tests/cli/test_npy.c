/* Each form of .npy file goes through a real device and must come back with the right values. */
#include "tests/cli/fixtures.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER(descr, order, shape) "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"
#define DATA(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define WANT(...) (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double)

static struct test_process *copy_through_device(const char *dtype)
{
    test_daemon_start(NULL, "1x1");
    return run_job(test_format("{'tensors': {'x': {'file': 'in.npy', 'dtype': '%s', 'save': 'out.npy'}}}", dtype));
}

static void assert_copy_is(const char *dtype, const double *want, size_t count)
{
    assert_succeeds(copy_through_device(dtype));
    const double *got = read_values("out.npy", count);
    for (size_t i = 0; i < count; i++)
        cr_assert(got[i] == want[i] || (isnan(got[i]) && isnan(want[i])), "value %zu is %g, not %g", i, got[i],
                  want[i]);
}

#define READS(name, version, header, data, want)                                                                       \
    Test(npy_reads, name)                                                                                              \
    {                                                                                                                  \
        write_npy_raw("in.npy", version, header, data);                                                                \
        assert_copy_is("float32", want);                                                                               \
    }

READS(version_1, 1, HEADER("<f4", "False", "(1, 2)"), DATA(float, 1.5f, -2), WANT(1.5, -2))
READS(version_2, 2, HEADER("<f4", "False", "(1, 2)"), DATA(float, 1.5f, -2), WANT(1.5, -2))
READS(version_3, 3, HEADER("<f4", "False", "(1, 2)"), DATA(float, 1.5f, -2), WANT(1.5, -2))
READS(float64, 1, HEADER("<f8", "False", "(3,)"), DATA(double, 0.1, -INFINITY, 1e-300), WANT(0.1f, -INFINITY, 0))
READS(float16, 1, HEADER("<f2", "False", "(6,)"), DATA(uint16_t, 0x3e00, 0xc000, 0x0001, 0x7bff, 0xfc00, 0x7e00),
      WANT(1.5, -2, 0x1p-24, 65504, -INFINITY, NAN))
READS(bfloat16, 1, HEADER("<V2", "False", "(2,)"), DATA(uint16_t, 0x3fc0, 0xc000), WANT(1.5, -2))
READS(bfloat16_without_order, 1, HEADER("|V2", "False", "(2,)"), DATA(uint16_t, 0x3fc0, 0xc000), WANT(1.5, -2))
READS(big_endian_float16, 1, HEADER(">f2", "False", "(1,)"), DATA(uint8_t, 0x3e, 0), WANT(1.5))
READS(big_endian_float32, 1, HEADER(">f4", "False", "(1,)"), DATA(uint8_t, 0x3f, 0xc0, 0, 0), WANT(1.5))
READS(big_endian_float64, 1, HEADER(">f8", "False", "(1,)"), DATA(uint8_t, 0x3f, 0xf8, 0, 0, 0, 0, 0, 0), WANT(1.5))
READS(big_endian_int16, 1, HEADER(">i2", "False", "(2,)"), DATA(uint8_t, 0xff, 0xfe, 1, 2), WANT(-2, 258))
READS(int8, 1, HEADER("|i1", "False", "(2,)"), DATA(int8_t, -128, 127), WANT(-128, 127))
READS(int16, 1, HEADER("<i2", "False", "(2,)"), DATA(int16_t, -300, 7), WANT(-300, 7))
READS(int32, 1, HEADER("<i4", "False", "(2,)"), DATA(int32_t, -70000, 7), WANT(-70000, 7))
READS(int64, 1, HEADER("<i8", "False", "(2,)"), DATA(int64_t, INT64_MIN, 7), WANT(-0x1p63, 7))
READS(uint8, 1, HEADER("|u1", "False", "(2,)"), DATA(uint8_t, 255, 0), WANT(255, 0))
READS(uint16, 1, HEADER("<u2", "False", "(1,)"), DATA(uint16_t, 65535), WANT(65535))
READS(uint32, 1, HEADER("<u4", "False", "(1,)"), DATA(uint32_t, 0x80000000), WANT(0x1p31))
READS(uint64, 1, HEADER("<u8", "False", "(1,)"), DATA(uint64_t, 1ULL << 63), WANT(0x1p63))
READS(booleans, 1, HEADER("|b1", "False", "(3,)"), DATA(uint8_t, 0, 1, 255), WANT(0, 1, 1))
READS(fortran_matrix, 1, HEADER("<f4", "True", "(2, 3)"), DATA(float, 1, 4, 2, 5, 3, 6), WANT(1, 2, 3, 4, 5, 6))
READS(fortran_cube, 1, HEADER("|i1", "True", "(2, 3, 2)"), DATA(int8_t, 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11),
      WANT(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11))
READS(scalar, 1, HEADER("<f4", "False", "()"), DATA(float, 7), WANT(7))
READS(python_2_header, 1, "{u'descr': '<f4', u'fortran_order': False, u'shape': (1L, 2L)}", DATA(float, 1, 2),
      WANT(1, 2))
READS(header_of_another_writer, 1, "{\"shape\":(2),\"fortran_order\":False,\"descr\":\"=f4\"}", DATA(float, 1, 2),
      WANT(1, 2))
READS(bytes_after_the_values, 1, HEADER("<f4", "False", "(1,)"), DATA(float, 1, 2), WANT(1))

Test(npy_reads, an_empty_array_and_keeps_its_shape)
{
    write_npy("in.npy", "<f4", "(0, 32)", "", 0);
    assert_succeeds(copy_through_device("bfloat16"));
    assert_contains(read_npy("out.npy")->header, "'shape': (0, 32)");
}

Test(npy_reads, from_a_pipe)
{
    const float *values = write_matrix("in.npy", 200, 100, 1);
    test_daemon_start(NULL, "1x1");
    write_job("{'tensors': {'x': {'file': '/dev/stdin', 'save': 'out.npy'}}}");
    assert_succeeds(RUN("sh", "-c", "cat in.npy | \"$0\" run job.json", test_build_path("ttgrid-submit")));
    cr_assert_eq(test_relative_error(values, read_values("out.npy", 20000), 20000), 0);
}

static void assert_saved_as(const char *dtype, const char *descr, int64_t extreme)
{
    write_npy("in.npy", "<i8", "(2,)", DATA(int64_t, extreme, 1));
    assert_copy_is(dtype, WANT((double)extreme, 1));
    const char *header = test_read_file(test_path("out.npy"), NULL) + 10;
    assert_contains(header, test_format("{'descr': '%s', 'fortran_order': False, 'shape': (2,), }", descr));
    cr_assert_eq((strchr(header, '\n') + 1 - header + 10) % 64, 0, "numpy aligns the values to 64 bytes");
}

Test(npy_saves, int32_without_rounding) { assert_saved_as("int32", "<i4", -2147483647); }
Test(npy_saves, uint32_without_rounding) { assert_saved_as("uint32", "<u4", 4294967295); }
Test(npy_saves, uint16) { assert_saved_as("uint16", "<u2", 65535); }
Test(npy_saves, uint8) { assert_saved_as("uint8", "|u1", 255); }
Test(npy_saves, bfloat16_as_float32) { assert_saved_as("bfloat16", "<f4", -256); }

static void assert_refused(const char *dtype, const char *cause)
{
    struct test_process *process = assert_exits(copy_through_device(dtype), 2, cause);
    assert_contains(json_string_value(json_at(result_of(process), "error")), "in.npy");
    cr_assert_not(file_exists("out.npy"));
}

#define REFUSES(name, version, header, cause)                                                                          \
    Test(npy_refuses, name)                                                                                            \
    {                                                                                                                  \
        write_npy_raw("in.npy", version, header, DATA(float, 1, 2));                                                   \
        assert_refused("float32", cause);                                                                              \
    }
#define REFUSES_BYTES(name, bytes, cause)                                                                              \
    Test(npy_refuses, name)                                                                                            \
    {                                                                                                                  \
        write_bytes("in.npy", bytes, sizeof(bytes) - 1);                                                               \
        assert_refused("float32", cause);                                                                              \
    }

REFUSES(pickled_objects, 1, HEADER("|O", "False", "(1,)"), "pickled")
REFUSES(complex_numbers, 1, HEADER("<c8", "False", "(1,)"), "complex")
REFUSES(strings, 1, HEADER("<U2", "False", "(1,)"), "text")
REFUSES(float8, 1, HEADER("<V1", "False", "(1,)"), "'<V1'")
REFUSES(records, 1, "{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "named fields")
REFUSES(version_4, 4, HEADER("<f4", "False", "(1,)"), "version 4")
REFUSES(missing_values, 1, HEADER("<f4", "False", "(3,)"), "needs 12 bytes of values, and it has 8")
REFUSES(a_shape_past_the_limit, 1, HEADER("<f4", "False", "(100000, 100000)"), "limit of 16 GiB")
REFUSES(a_shape_that_wraps, 1, HEADER("<f4", "False", "(4294967296, 4294967296)"), "limit of 16 GiB")
REFUSES(a_negative_shape, 1, HEADER("<f4", "False", "(-1,)"), "damaged at byte 61")
REFUSES(nine_dimensions, 1, HEADER("<f4", "False", "(1,1,1,1,1,1,1,1,2)"), "9 dimensions, more than the limit of 8")
REFUSES(a_header_without_a_shape, 1, "{'descr': '<f4', 'fortran_order': False}", "lacks 'shape'")
REFUSES(a_header_that_never_ends, 1, "{'descr': '<f4", "damaged")
REFUSES_BYTES(an_empty_file, "", "it is empty")
REFUSES_BYTES(a_cut_header, "\x93NUMPY\1\0\x76\0{'de", "cut short inside its header")
REFUSES_BYTES(a_huge_header, "\x93NUMPY\2\0\xff\xff\xff\xff", "limit of 1 MiB")
REFUSES_BYTES(an_archive, "PK\3\4 and so on", ".npz")
REFUSES_BYTES(a_pickle, "\x80\4\x95 and so on", "pickle")
REFUSES_BYTES(a_git_lfs_pointer, "version https://git-lfs.example/spec", "git lfs pull")
REFUSES_BYTES(text, "1.0,2.0\n3.0,4.0\n", "not a .npy file")

Test(npy_refuses, a_missing_file) { assert_refused("float32", "No such file"); }

#define REFUSES_VALUES(name, descr, data, dtype, cause)                                                                \
    Test(npy_refuses, name)                                                                                            \
    {                                                                                                                  \
        write_npy("in.npy", descr, "(2,)", data);                                                                      \
        assert_refused(dtype, cause);                                                                                  \
    }

REFUSES_VALUES(an_integer_out_of_range, "<i8", DATA(int64_t, 1, 70000), "uint16", "70000; its range is 0 to 65535")
REFUSES_VALUES(a_negative_fraction, "<f4", DATA(float, 1, -0.5f), "uint8", "-0.5; round it")
REFUSES_VALUES(a_fraction_that_float32_drops, "<f8", DATA(double, 1, 1e8 + 0.5), "int32", "100000000.5; round it")
REFUSES_VALUES(a_nan_for_an_integer, "<f4", DATA(float, 1, NAN), "int32", "element 1, which is nan")
REFUSES_VALUES(an_integer_past_bfloat16, "<i4", DATA(int32_t, 256, 257), "bfloat16", "257 and would become 256")
REFUSES_VALUES(an_integer_past_float32, "<u4", DATA(uint32_t, 1, 16777217), "float32", "would become 16777216")
REFUSES_VALUES(an_integer_past_float64, "<i8", DATA(int64_t, 1, (1LL << 60) + 1), "float32", "element 1")
REFUSES_VALUES(an_integer_beside_a_larger_one, "|u1", DATA(uint8_t, 1, 128), "bfloat8_b", "1 and would become 0")
REFUSES_VALUES(a_float64_past_float32, "<f8", DATA(double, 1, -1e300), "bfloat8_b", "would become infinite; clip")
REFUSES_VALUES(a_float32_past_bfloat16, "<f4", DATA(float, 1, 3.4e38f), "bfloat16", "infinite; choose float32")
REFUSES_VALUES(a_float_that_joins_an_infinity, "<f4", DATA(float, INFINITY, 3.39e38f), "bfloat4_b", "become infinite")

Test(npy_reads, whole_numbers_in_a_float_file_as_floats)
{
    write_npy("in.npy", "<f8", "(3,)", DATA(double, 257, 1001, 0x1.fep127));
    assert_copy_is("bfloat16", WANT(256, 1000, 0x1.fep127));
    assert_succeeds(run_job("{'tensors': {'x': {'file': 'in.npy', 'pad': 1001}}}"));
}

Test(npy_reads, whole_numbers_in_a_float_file_as_integers)
{
    write_npy("in.npy", "<f8", "(2,)", DATA(double, -0.0, 2147483647));
    assert_copy_is("int32", WANT(0, 2147483647));
}

Test(npy_reads, pipes_that_one_program_fills_in_turn)
{
    write_matrix("in.npy", 200, 100, 1);
    test_daemon_start(NULL, "1x1");
    cr_assert(mkfifo(test_path("first"), 0600) == 0 && mkfifo(test_path("second"), 0600) == 0);
    write_job("{'tensors': {'x': {'file': 'first', 'expect': {'file': 'second', 'exact': true}}}}");
    assert_succeeds(RUN("sh", "-c", "(cat in.npy >first; cat in.npy >second) & \"$0\" run job.json",
                        test_build_path("ttgrid-submit")));
}

/* A shell's count of bytes read includes those of the children that it has waited for. */
static void assert_refused_unread(const char *job, const char *cause)
{
    test_daemon_start(NULL, "1x1");
    cr_assert_eq(truncate(write_npy("in.npy", "<f4", "(1024, 16384)", DATA(float, 0.5f)), 128 + (64 << 20)), 0);
    write_job(job);
    const char *script = "\"$0\" run job.json; status=$?; awk '/^rchar/ {print $2}' /proc/$$/io; exit $status";
    struct test_process *process = assert_exits(RUN("sh", "-c", script, test_build_path("ttgrid-submit")), 2, cause);
    cr_assert(process->out[0] && strtoul(process->out, NULL, 10) < 16 << 20, "it read %s bytes", process->out);
}

Test(npy_refuses, a_large_file_without_reading_it)
{
    assert_refused_unread("{'tensors': {'x': {'file': 'in.npy', 'mem': 'L1'}}}", "tensors.x");
    assert_refused_unread("{'tensors': {'x': {'file': 'in.npy', 'dtype': 'int32'}}}", "0.5; round it");
    assert_refused_unread("{'tensors': {'x': {'shape': [1], 'expect': {'file': 'in.npy'}}}}", "shape is [1]");
    assert_refused_unread("{'tensors': {'x': {'file': 'in.npy'}, 'y': {}},"
                          "'steps': [{'op': 'matmul', 'inputs': {'a': 'x', 'b': 'x'}, 'output': 'y'}]}",
                          "steps[0]");
}
