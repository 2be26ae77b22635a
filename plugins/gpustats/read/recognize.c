#include "recognize.h"

#include "ascii.h"
#include "field_names.h"

/* How far titles, prompts and warnings may push the header down. */
enum { LINES_SEARCHED = 200, SCREEN_LINES = 6 };
enum { MOST_NUMBERS_IN_PREFIX = 4 };
/* In ASCII, the two cases of a letter leave the same remainder. */
enum { LETTER_CODES = 32, INITIALS_COUNT = LETTER_CODES * LETTER_CODES };

static PrText first_lines(PrText text, size_t count)
{
    PrText rest = text;
    while (count-- > 0 && rest.size > 0) {
        pr_text_cut(&rest, '\n');
    }
    return (PrText){text.data, text.size - rest.size};
}

/* Any table may have a memory_used, so only the tools' own spellings are proof. */
static PrClaim claim_of(const Layout *layout, const PrCsvRow *row, char separator)
{
    if (separator == PR_CSV_BLANKS ||
        pr_text_holds(layout_cell(layout, row, layout->first_reading), ".")) {
        return PR_CLAIM_SURE;
    }
    if (layout->tool == TOOL_NVIDIA_SMI) {
        PrText name = layout_cell(layout, row, FIELD_UTILIZATION);
        bool is_own_name = name.size > 0 && (name.data[0] == 'u' || name.data[0] == 'U');
        return is_own_name || layout_has(layout, FIELD_TEMPERATURE) ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
    }
    bool is_telling = layout->reading_count > 2 || layout_has(layout, FIELD_UTILIZATION) ||
                      layout->tool == TOOL_ROCM_SMI;
    return is_telling ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
}

static bool is_nvidia_time(PrText cell)
{
    static const char SHAPE[] = "0000/00/00 00:00:00.000";
    for (size_t i = 0; i < cell.size && i < strlen(SHAPE); i++) {
        if (SHAPE[i] == '0' ? !pr_is_digit(cell.data[i]) : cell.data[i] != SHAPE[i]) {
            return false;
        }
    }
    return cell.size == strlen(SHAPE);
}

static bool is_headerless_sample(const PrCsvRow *row)
{
    size_t signs = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++) {
        PrText cell = row->cells[i];
        bool is_number = pr_is_digit(first_of(cell));
        bool has_unit = pr_text_ends(cell, " MiB") || pr_text_ends(cell, " %");
        numbers += is_number ? 1 : 0;
        signs += is_nvidia_time(cell) || (is_number && has_unit) || pr_text_starts(cell, "GPU-");
    }
    return signs > 0 && numbers > 1 && pr_text_holds(row->text, ", ");
}

/* Which pairs of first letters start the name of a reading. Few lines of any other file have one,
 * and testing that is far cheaper than looking for a header in the line. */
typedef struct Initials {
    bool is_used[INITIALS_COUNT];
} Initials;

static size_t initials_of(PrText name)
{
    size_t pair = 0;
    for (size_t i = 0, taken = 0; i < name.size && taken < 2; i++) {
        if (is_alphanumeric(name.data[i])) {
            pair = pair * LETTER_CODES + (size_t)name.data[i] % LETTER_CODES;
            taken++;
        }
    }
    return pair;
}

static Initials initials_of_readings(void)
{
    Initials initials = {0};
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
        FieldNames known = names_of_tool(tool);
        for (size_t i = 0; i < known.count; i++) {
            for (PrText rest = pr_text_of(known.items[i].names); rest.size > 0;) {
                initials.is_used[initials_of(pr_text_cut(&rest, '|'))] = true;
            }
        }
    }
    return initials;
}

/* A script may put the date and time before every line, so a few numbers are no proof of data. */
static bool may_be_header(const Initials *initials, const PrCsvRow *row)
{
    bool has_name = false;
    size_t numbers = 0;
    for (size_t i = 0; first_of(row->text) != '{' && i < row->count; i++) {
        has_name |= initials->is_used[initials_of(row->cells[i])];
        numbers += pr_is_digit(first_of(row->cells[i]));
    }
    return has_name && (numbers <= MOST_NUMBERS_IN_PREFIX || numbers < row->count / 2);
}

static bool find_header(PrText head, char separator, Recognition *found)
{
    Initials initials = initials_of_readings();
    PrCsv *csv = pr_csv_create(separator, PR_CSV_QUOTES_IN_LINE);
    pr_csv_start(csv, head, 1);
    bool has_header = false;
    size_t seen = 0;
    const PrCsvRow *rows;
    for (size_t count; !has_header && (count = pr_csv_next(csv, &rows)) > 0;) {
        for (const PrCsvRow *row = rows; !has_header && row < rows + count; row++) {
            Layout layout;
            has_header =
                may_be_header(&initials, row) && layout_from_header(row, separator, &layout);
            if (has_header) {
                Content content = layout_has(&layout, FIELD_PROCESS) && layout.tool == TOOL_DMON
                                      ? CONTENT_PROCESSES
                                      : CONTENT_LOG;
                *found = (Recognition){content, claim_of(&layout, row, separator), separator,
                                       row->line, row->text};
            } else if (seen++ == 0 && separator == ',' && is_headerless_sample(row)) {
                *found = (Recognition){CONTENT_NO_HEADER, PR_CLAIM_LIKELY, separator, row->line,
                                       row->text};
            }
        }
    }
    pr_csv_destroy(csv);
    return has_header;
}

Recognition recognize(PrText head)
{
    head = first_lines(head, LINES_SEARCHED);
    char guess = pr_csv_guess_separator(head);
    Recognition found = {.separator = guess != '\0' ? guess : ','};
    if (find_header(head, found.separator, &found) ||
        (found.separator != ',' && find_header(head, ',', &found)) ||
        (pr_text_holds(head, "#") && find_header(head, PR_CSV_BLANKS, &found))) {
        return found;
    }
    PrText top = first_lines(head, SCREEN_LINES);
    if (pr_text_holds(top, "+-----") && pr_text_holds(top, "| NVIDIA-SMI")) {
        return (Recognition){.content = CONTENT_SCREEN, .claim = PR_CLAIM_LIKELY, .line = 1};
    }
    if (pr_text_holds(top, "== Concise Info ==") ||
        pr_text_holds(top, "== ROCm System Management Interface ==")) {
        return (Recognition){.content = CONTENT_ROCM_SCREEN, .claim = PR_CLAIM_LIKELY, .line = 1};
    }
    return found;
}
