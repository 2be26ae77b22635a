/* Chunks and lines: whatever way a file is read, the pieces must add up to what was written. */
#include "base/buffer.h"
#include "base/memory.h"
#include "base/workers.h"
#include "input/input.h"

#include "tests/support/unit.h"

#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

enum { BIG = 1500000, MEBIBYTE = 1 << 20 };

typedef struct Scratch {
    int descriptor;
    char path[32];
    PrFile file;
} Scratch;

static void scratch_create(Scratch *scratch, PrText content)
{
    scratch->descriptor = memfd_create("input", 0);
    snprintf(scratch->path, sizeof scratch->path, "/proc/self/fd/%d", scratch->descriptor);
    assert_int_equal(write(scratch->descriptor, content.data, content.size), content.size);
    scratch->file = (PrFile){scratch->path, scratch->path, (int64_t)content.size, true};
}

static PrBuffer random_lines(uint64_t seed, size_t size)
{
    PrBuffer text = {0};
    while (text.size < size) {
        size_t length = random_below(&seed, random_below(&seed, 5000) == 0 ? 400000 : 120);
        for (size_t i = 0; i < length; i++) {
            buffer_add_char(&text, (char)('a' + random_below(&seed, 26)));
        }
        buffer_add_char(&text, '\n');
    }
    return text;
}

static void append_gzip(PrBuffer *packed, PrText text)
{
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.next_in = (uint8_t *)text.data;
    stream.avail_in = (uint32_t)text.size;
    stream.end_of_stream = 1;
    stream.avail_out = (uint32_t)(2 * text.size + ISAL_DEF_MAX_HDR_SIZE);
    stream.next_out = (uint8_t *)buffer_room(packed, stream.avail_out);
    assert_int_equal(isal_deflate_stateless(&stream), COMP_OK);
    buffer_advance(packed, stream.total_out);
}

static void append_zstd(PrBuffer *packed, PrText text)
{
    size_t room = ZSTD_compressBound(text.size);
    buffer_advance(packed, ZSTD_compress(buffer_room(packed, room), room, text.data, text.size, 1));
}

typedef struct Joined {
    PrBuffer text;
    int64_t next_line;
    size_t begun;
    size_t ended;
    bool is_cut;
    bool wants_even_quotes;
    int shrinks; /* a descriptor to truncate on the first delivery, or 0 */
} Joined;

static size_t count_of(PrText text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] == c;
    }
    return count;
}

/* Runs on any thread, so it fails through its result and not through cmocka. */
static bool join_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)worker;
    static const char ZEROS[PR_CHUNK_PADDING];
    Joined *joined = context;
    joined->next_line = chunk->starts_file ? 1 : joined->next_line;
    joined->begun += chunk->starts_file;
    bool ok = chunk->first_line == joined->next_line && chunk->file == joined->ended &&
              memcmp(chunk->text.data + chunk->text.size, ZEROS, sizeof ZEROS) == 0 &&
              (chunk->ends_file || joined->shrinks != 0 || pr_text_ends(chunk->text, "\n")) &&
              (!joined->wants_even_quotes || count_of(chunk->text, '"') % 2 == 0) &&
              (joined->shrinks == 0 || ftruncate(joined->shrinks, BIG / 2) == 0);
    joined->next_line += (int64_t)count_of(chunk->text, '\n');
    joined->ended += chunk->ends_file;
    joined->is_cut |= chunk->is_cut;
    buffer_append(&joined->text, chunk->text);
    strcpy(error->message, "a chunk broke its contract");
    return ok;
}

static bool join_stored(PrText stored, PrReadMode mode, Joined *joined, PrError *error)
{
    Scratch scratch;
    scratch_create(&scratch, stored);
    PrChunkJob job = {&scratch.file, 1, mode, joined, .deliver = join_chunk};
    bool ok = input_read_chunks(&job, error);
    close(scratch.descriptor);
    return ok;
}

static void assert_same(PrText actual, PrText expected)
{
    assert_int_equal(actual.size, expected.size);
    assert_true(memcmp(actual.data, expected.data, expected.size) == 0);
}

static void assert_reads_as(PrText stored, PrText expected)
{
    Joined joined = {0};
    PrError error;
    assert_true(join_stored(stored, PR_READ_TEXT, &joined, &error));
    assert_same(buffer_text(&joined.text), expected);
    assert_true(joined.begun == 1 && joined.ended == 1 && !joined.is_cut);
    buffer_release(&joined.text);
}

static void assert_refused(PrText stored, PrReadMode mode, const char *message)
{
    Joined joined = {0};
    PrError error;
    assert_false(join_stored(stored, mode, &joined, &error));
    assert_non_null(strstr(error.message, message));
    buffer_release(&joined.text);
}

TEST(chunks_add_up_to_the_file)
{
    const size_t sizes[] = {0, 1, 4096, 262143, 262144, 262145, 524288, BIG};
    PrBuffer text = random_lines(1, BIG);
    for (size_t i = 0; i < PR_COUNT(sizes); i++) {
        PrText part = {buffer_text(&text).data, sizes[i]};
        assert_reads_as(part, part);
    }
    buffer_release(&text);
}

TEST(members_are_joined_and_a_cut_one_gives_what_it_has)
{
    void (*const packers[])(PrBuffer *, PrText) = {append_gzip, append_zstd};
    PrBuffer text = random_lines(2, BIG);
    for (size_t i = 0; i < PR_COUNT(packers); i++) {
        PrBuffer packed = {0};
        packers[i](&packed, (PrText){text.data, 1000});
        packers[i](&packed, pr_text_of(""));
        packers[i](&packed, pr_text_after(buffer_text(&text), 1000));
        assert_reads_as(buffer_text(&packed), buffer_text(&text));

        Joined joined = {0};
        PrError error;
        assert_true(join_stored((PrText){packed.data, packed.size / 2}, 0, &joined, &error));
        assert_true(joined.is_cut && joined.text.size > BIG / 3);
        assert_same(buffer_text(&joined.text), (PrText){text.data, joined.text.size});
        buffer_release(&joined.text);

        buffer_add(&packed, "trailing words");
        assert_refused(buffer_text(&packed), PR_READ_TEXT, "damaged");
        buffer_release(&packed);
    }
    buffer_release(&text);
}

TEST(a_wrong_checksum_is_damage_and_trailing_zeros_are_not)
{
    PrBuffer packed = {0};
    append_gzip(&packed, pr_text_of("a\nb\n"));
    size_t checksum = packed.size - 8;
    buffer_append(&packed, (PrText){"\0\0\0", 3});
    assert_reads_as(buffer_text(&packed), pr_text_of("a\nb\n"));
    packed.data[checksum] ^= 1;
    assert_refused(buffer_text(&packed), PR_READ_TEXT, "wrong checksum");
    buffer_release(&packed);
}

TEST(a_small_file_may_expand_to_many_chunks_but_not_without_limit)
{
    PrBuffer text = {0};
    PrBuffer packed = {0};
    while (text.size < 9 * MEBIBYTE) {
        buffer_add(&text, "the same line again and again and again and again and again\n");
    }
    append_zstd(&packed, buffer_text(&text));
    assert_reads_as(buffer_text(&packed), buffer_text(&text));

    Scratch scratch;
    scratch_create(&scratch, buffer_text(&packed));
    for (int i = 0; i < 40; i++) {
        assert_int_equal(write(scratch.descriptor, packed.data, packed.size), packed.size);
    }
    PrError error;
    assert_false(input_read_chunks(&(PrChunkJob){.files = &scratch.file, .file_count = 1}, &error));
    assert_non_null(strstr(error.message, "limit of 500 times"));
    close(scratch.descriptor);
    buffer_release(&text);
    buffer_release(&packed);
}

#define BYTES(literal) ((PrText){literal, sizeof(literal) - 1})

TEST(encodings_and_line_ends_are_mended)
{
    assert_reads_as(BYTES("\xEF\xBB\xBFx\r\ny"), BYTES("x\r\ny"));
    assert_reads_as(BYTES("\xFF\xFEx\0\xE9\0\x3D\xD8\x00\xDE\n\0"), BYTES("xé😀\n"));
    assert_reads_as(BYTES("\xFE\xFF\0x\xD8\x3D\0y\0\r\0z"), BYTES("x\xFFy\nz"));
    assert_reads_as(BYTES("\xFF\xFE\0\0x\0\0\0\xE9\0\0\0"), BYTES("xé"));
    assert_reads_as(BYTES("\xFF\xFEx\0y"), BYTES("x\xFF"));
    assert_refused(BYTES("x\0,\0y\0\n\0"), PR_READ_TEXT, "'encoding'");
    assert_reads_as(BYTES("x\ry\rz\r"), BYTES("x\ny\nz\n"));
    assert_reads_as(BYTES("x\r\r\ny\r\r\n"), BYTES("x\r\r\ny\r\r\n"));
    assert_reads_as(BYTES("x\n1%\r2%\r3%\n"), BYTES("x\n1%\r2%\r3%\n"));
    assert_refused(BYTES("PK\3\4zip"), PR_READ_TEXT, "zip archive");
}

TEST(a_large_file_in_utf16_with_cr_equals_the_plain_one)
{
    PrBuffer text = random_lines(3, BIG / 2);
    PrBuffer wide = {0};
    buffer_add(&wide, "\xFF\xFE");
    for (size_t i = 0; i < text.size; i++) {
        buffer_append(&wide, (PrText){(char[]){text.data[i] == '\n' ? '\r' : text.data[i], 0}, 2});
    }
    assert_reads_as(buffer_text(&wide), buffer_text(&text));
    buffer_release(&text);
    buffer_release(&wide);
}

TEST(no_chunk_ends_inside_a_quoted_cell)
{
    PrBuffer text = {0};
    while (text.size < BIG) {
        buffer_format(&text, "%zu,\"one\ntwo \"\"2\"\"\nthree\n\", \"\n\n\"\n", text.size);
    }
    Joined joined = {.wants_even_quotes = true};
    PrError error;
    assert_true(join_stored(buffer_text(&text), PR_READ_CSV, &joined, &error));
    assert_same(buffer_text(&joined.text), buffer_text(&text));
    buffer_release(&joined.text);
    buffer_release(&text);
}

TEST(an_overlong_line_is_refused_with_its_number)
{
    PrBuffer text = random_lines(4, BIG);
    char *place = mem_format(":%zu: a line is longer than the limit of 16 MiB",
                             count_of(buffer_text(&text), '\n') + 1);
    memset(buffer_room(&text, 17 * MEBIBYTE), 'x', 17 * MEBIBYTE);
    buffer_advance(&text, 17 * MEBIBYTE);
    assert_refused(buffer_text(&text), PR_READ_TEXT, place);
    assert_refused(buffer_text(&text), PR_READ_CSV, place);
    free(place);
    buffer_release(&text);
}

TEST(a_file_that_shrinks_is_reported_as_cut)
{
    PrBuffer text = random_lines(5, 3 * BIG);
    Scratch scratch;
    scratch_create(&scratch, buffer_text(&text));
    Joined joined = {.shrinks = scratch.descriptor};
    PrError error;
    PrChunkJob job = {&scratch.file, 1, PR_READ_TEXT, &joined, .deliver = join_chunk};
    assert_true(input_read_chunks(&job, &error));
    assert_true(joined.is_cut && joined.ended == 1 && joined.text.size < text.size);
    close(scratch.descriptor);
    buffer_release(&joined.text);
    buffer_release(&text);
}

TEST(files_of_mixed_sizes_arrive_in_order)
{
    enum { FILE_COUNT = 12 };
    Scratch scratches[FILE_COUNT];
    PrFile files[FILE_COUNT];
    PrBuffer all = {0};
    for (size_t i = 0; i < FILE_COUNT; i++) {
        PrBuffer text = random_lines(i, i % 4 == 1 ? BIG / 2 : i * 100);
        scratch_create(&scratches[i], buffer_text(&text));
        files[i] = scratches[i].file;
        buffer_append(&all, buffer_text(&text));
        buffer_release(&text);
    }
    Joined joined = {0};
    PrError error;
    PrChunkJob job = {files, FILE_COUNT, PR_READ_TEXT, &joined, .deliver = join_chunk};
    assert_true(input_read_chunks(&job, &error));
    assert_same(buffer_text(&joined.text), buffer_text(&all));
    assert_int_equal(joined.ended, FILE_COUNT);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        close(scratches[i].descriptor);
    }
    buffer_release(&joined.text);
    buffer_release(&all);
}

TEST(lines_are_numbered_and_later_growth_is_ignored)
{
    Scratch scratch;
    scratch_create(&scratch, pr_text_of("one\r\n\nthree"));
    PrError error;
    PrStream *stream = input_open(scratch.path, PR_READ_TEXT, &error);
    assert_int_equal(write(scratch.descriptor, " more\n", 6), 6);
    const char *const expected[] = {"one", "", "three"};
    PrLine line;
    for (size_t i = 0; i < PR_COUNT(expected); i++) {
        assert_true(input_next_line(stream, &line));
        assert_true(pr_text_is(line.text, expected[i]));
        assert_int_equal(line.number, i + 1);
        assert_int_equal(line.lacks_end, i == 2);
    }
    assert_false(input_next_line(stream, &line));
    assert_true(input_close(stream, &error));
    close(scratch.descriptor);
}

TEST(whole_files_and_heads_respect_their_limits)
{
    Scratch scratch;
    scratch_create(&scratch, BYTES("\xEF\xBB\xBFxy\rz"));
    PrBuffer content = {0};
    PrError error;
    assert_false(input_read_file(scratch.path, PR_READ_BINARY, 6, &content, &error));
    assert_non_null(strstr(error.message, "limit of 6 bytes"));
    assert_true(input_read_file(scratch.path, PR_READ_BINARY, 7, &content, &error));
    assert_string_equal(content.data, "\xEF\xBB\xBFxy\rz");
    PrSample sample;
    assert_true(input_read_head(scratch.path, &content, &sample, &error));
    assert_true(sample.is_whole && pr_text_is(sample.head, "xy\nz"));
    assert_int_equal(ftruncate(scratch.descriptor, BIG), 0);
    assert_true(input_read_head(scratch.path, &content, &sample, &error));
    assert_true(!sample.is_whole && sample.head.size == INPUT_HEAD_SIZE);
    close(scratch.descriptor);
    buffer_release(&content);
}

static void bytes_are_the_same_wherever_they_land_in_a_page(void **state)
{
    (void)state;
    enum { PAGE = 4096, WANTED = 16 * PAGE, MOST_SKEW = 40, GUARD = '#' };
    PrBuffer text = random_lines(7, WANTED + PAGE);
    char *page = aligned_alloc(PAGE, WANTED + PAGE);
    for (size_t skew = 0; skew <= MOST_SKEW; skew++) {
        for (size_t size = WANTED - MOST_SKEW; size <= WANTED + 1; size++) {
            Scratch scratch;
            PrError error;
            scratch_create(&scratch, (PrText){text.data, size});
            memset(page, GUARD, WANTED + PAGE);
            PrStream *stream = input_open(scratch.path, PR_READ_BINARY, &error);
            size_t got = input_read(stream, page + skew, WANTED);
            assert_int_equal(got, size < WANTED ? size : WANTED);
            assert_memory_equal(page + skew, text.data, got);
            assert_int_equal(page[skew + got], GUARD);
            assert_true(input_close(stream, &error));
            close(scratch.descriptor);
        }
    }
    free(page);
    buffer_release(&text);
}

int main(void)
{
    workers_set_count(3);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_add_up_to_the_file),
        cmocka_unit_test(members_are_joined_and_a_cut_one_gives_what_it_has),
        cmocka_unit_test(a_wrong_checksum_is_damage_and_trailing_zeros_are_not),
        cmocka_unit_test(a_small_file_may_expand_to_many_chunks_but_not_without_limit),
        cmocka_unit_test(encodings_and_line_ends_are_mended),
        cmocka_unit_test(a_large_file_in_utf16_with_cr_equals_the_plain_one),
        cmocka_unit_test(no_chunk_ends_inside_a_quoted_cell),
        cmocka_unit_test(an_overlong_line_is_refused_with_its_number),
        cmocka_unit_test(a_file_that_shrinks_is_reported_as_cut),
        cmocka_unit_test(files_of_mixed_sizes_arrive_in_order),
        cmocka_unit_test(lines_are_numbered_and_later_growth_is_ignored),
        cmocka_unit_test(whole_files_and_heads_respect_their_limits),
        cmocka_unit_test(bytes_are_the_same_wherever_they_land_in_a_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
