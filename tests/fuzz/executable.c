/* What an executable plugin prints, and the words of a source's command. */
#include "config/command_words.h"
#include "config/period.h"
#include "host/executable/description.h"
#include "host/executable/message_reader.h"
#include "host/source.h"
#include "targets.h"

#include "tests/support/unit.h"

static const char USUAL[] =
    "{\"protocol\": 1, \"tables\": [{\"name\": \"rows\", \"columns\": ["
    "{\"name\": \"time\", \"type\": \"time\"}, {\"name\": \"node\", \"type\": \"text\"},"
    "{\"name\": \"load\", \"type\": \"number\"}, {\"name\": \"n\", \"type\": \"integer\"},"
    "{\"name\": \"up\", \"type\": \"flag\"}]}]}";

static PrText printed;
static size_t piece_size;

static bool read_printed(const PrHost *host, PrSource *source, PrError *error)
{
    (void)host;
    static const PrFile FILE_READ = {.path = "in.say", .name = "in.say"};
    MessageReader *reader = message_reader_create(source, &FILE_READ, 1);
    bool ok = true;
    for (PrText rest = printed; ok && rest.size > 0;) {
        PrText piece = {rest.data, rest.size < piece_size ? rest.size : piece_size};
        rest = pr_text_after(rest, piece.size);
        ok = message_reader_take(reader, piece, error);
    }
    ok = ok && message_reader_finish(reader, error);
    message_reader_destroy(reader);
    return ok;
}

/* The rows skipped, or -1 for a failure. */
static int64_t read_in_pieces(const Description *description, size_t size)
{
    Relations relations = {0};
    SourceSetup setup = {
        .plugin = &(Plugin){"say", .is_here = true, .descriptor = &description->descriptor},
        .relations = &relations};
    SourceRecord record;
    PrError error;
    record_init(&record, "say", "say");
    piece_size = size;
    int64_t outcome = source_read(&setup, &record, &error) ? record.health.skipped_rows : -1;
    record_release(&record);
    relations_release(&relations);
    return outcome;
}

static bool describe(Description *description, PrText text, PrArena *arena)
{
    PrError error;
    description_release(description);
    *description = (Description){.descriptor = {PR_PLUGIN_HEAD, "say", .read = read_printed}};
    return description_parse(description, text, arena, &error);
}

/* The first line may be a description. How the pipe cuts the rest must make no difference. */
void fuzz_protocol(PrText input)
{
    PrArena arena = {0};
    Description description = {0};
    printed = input;
    if (!describe(&description, pr_text_cut(&printed, '\n'), &arena)) {
        printed = input;
        assert_true(describe(&description, pr_text_of(USUAL), &arena));
    }
    description_claim(&description, "in.say", printed);
    assert_int_equal(read_in_pieces(&description, SIZE_MAX), read_in_pieces(&description, 7));
    description_release(&description);
    arena_release(&arena);
}

static const char *find_variable(const void *context, const char *name)
{
    (void)context;
    return name[0] == 'V' ? "a 'b {now}" : NULL;
}

void fuzz_command(PrText input)
{
    PrPeriod period;
    PrError error;
    CommandWords words = {0};
    assert_true(period_parse("7d", INT64_C(1773619200) * PR_SECOND, NULL, &period, &error));
    if (command_words_split(input, &(Variables){NULL, find_variable}, &period, NULL, &words,
                            &error)) {
        assert_non_null(words.words[0]);
        assert_null(words.words[words.count]);
    }
    command_words_release(&words);
}
