#include "findings/folding.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "table/unit.h"
#include <perfreport/kit.h>

enum { MOST_LISTED = 5, MOST_NAMED = 4 };

/* Findings that are shown as one. */
typedef struct Line {
    const Finding **members; /* the most important first */
    size_t count;
    bool is_rest; /* of its group, after those that have lines of their own */
} Line;

/* Findings that may share a line. */
typedef struct Group {
    size_t line_count;
    size_t rest; /* the number of its last line, once it has that */
} Group;

typedef struct Folder {
    PrArena arena;
    Line *lines;
    size_t line_count;
    PrDict *group_keys;
    Group *groups;
    PrDict *whole_keys;
    size_t *whole_lines; /* numbered as `whole_keys` */
} Folder;

/* The entities that name things, without the rule that could not check them. */
static size_t depth_of(const Finding *finding)
{
    return entities_count(finding->about) - (entities_find(finding->about, "rule") != NULL);
}

/* Numbers the finding by its group and its first `depth` entities. */
static size_t number_by(PrDict *keys, const Finding *finding, size_t depth)
{
    PrBuffer key = {0};
    const char *reason = finding->status == FINDING_MUTED ? finding->status_reason : NULL;
    const char *texts[] = {finding->source, finding->what.id, finding->trouble, reason};
    buffer_append(&key, (PrText){(const char *)texts, sizeof texts});
    buffer_format(&key, "%d %d %d", (int)finding->what.severity, (int)finding->status,
                  finding->is_good_news);
    buffer_append(&key, (PrText){(const char *)finding->about, depth * sizeof(PrEntity)});
    size_t number = dict_add(keys, buffer_text(&key));
    buffer_release(&key);
    return number;
}

static size_t open_line(Folder *folder, const Finding *finding)
{
    Group *group = &folder->groups[number_by(folder->group_keys, finding, 0)];
    size_t most = finding->most_listed > 0 ? finding->most_listed : MOST_LISTED;
    if (group->line_count <= most) {
        folder->lines[folder->line_count].is_rest = group->line_count++ == most;
        group->rest = folder->line_count++;
    }
    return group->rest;
}

static size_t line_for(Folder *folder, const Finding *finding)
{
    size_t depth = depth_of(finding);
    if (finding->trouble == NULL || depth < 2) {
        return open_line(folder, finding);
    }
    size_t count = dict_count(folder->whole_keys);
    size_t whole = number_by(folder->whole_keys, finding, depth - 1);
    if (whole == count) {
        folder->whole_lines[whole] = open_line(folder, finding);
    }
    return folder->whole_lines[whole];
}

static const char *name_members(const Line *line)
{
    const char **names = mem_allocate(line->count, sizeof *names);
    for (size_t i = 0; i < line->count; i++) {
        const Finding *member = line->members[i];
        bool is_named = i <= MOST_NAMED && depth_of(member) > 0;
        names[i] = is_named ? entities_name(member->about, depth_of(member)) : member->what.message;
    }
    const char *text = pr_listed(names, line->count, MOST_NAMED + (line->count == MOST_NAMED + 1));
    free(names);
    return text;
}

static void word_rest(const Line *line, Finding *folded)
{
    size_t depth = depth_of(folded);
    const char *count = unit_figure((double)line->count, NULL);
    if (folded->trouble != NULL && depth > 0) {
        const char *kind = kind_noun(folded->about[depth - 1].kind);
        folded->what.subject = pr_counted((int64_t)line->count, intern_format("more %s", kind));
        folded->what.message =
            intern_format("%s %s: %s.", folded->what.subject, folded->trouble, name_members(line));
    } else {
        folded->what.message = intern_format("%s more findings of %s: %s.", count, folded->what.id,
                                             name_members(line));
    }
}

static void word_whole(const Line *line, Finding *folded)
{
    size_t depth = depth_of(folded);
    folded->what.subject = intern_format(
        "%s of %s", pr_counted((int64_t)line->count, kind_noun(folded->about[depth - 1].kind)),
        entities_name(folded->about, depth - 1));
    double hours = round(folded->impact.gpu_hours);
    const char *sum =
        hours > 1 ? intern_format(", for %s GPU-hours in all", unit_figure(hours, NULL)) : "";
    folded->what.message = intern_format("%s %s%s. For one: %s", folded->what.subject,
                                         folded->trouble, sum, folded->what.message);
}

/* The first member's figures, evidence and advice stand for all. Amounts add up; shares do not. */
static Finding fold(const Line *line)
{
    Finding folded = *line->members[0];
    if (line->count == 1) {
        return folded;
    }
    for (size_t i = 1; i < line->count; i++) {
        const Finding *member = line->members[i];
        folded.impact.gpu_hours += member->impact.gpu_hours;
        folded.impact.money += member->impact.money;
        if (member->since != PR_NULL_INT && member->since < folded.since) {
            folded.since = member->since;
            folded.may_be_older = member->may_be_older;
        }
    }
    (line->is_rest ? word_rest : word_whole)(line, &folded);
    folded.what.subject = NULL;
    folded.what.url = NULL;
    folded.folded = line->count;
    return folded;
}

void findings_fold(Document *document)
{
    Folder folder = {.group_keys = dict_create(), .whole_keys = dict_create()};
    folder.lines = arena_allocate(&folder.arena, document->finding_count, sizeof(Line));
    folder.groups = arena_allocate(&folder.arena, document->finding_count, sizeof(Group));
    folder.whole_lines = arena_allocate(&folder.arena, document->finding_count, sizeof(size_t));
    for (size_t i = 0; i < document->finding_count; i++) {
        size_t number = line_for(&folder, &document->findings[i]);
        Line *line = &folder.lines[number];
        line->members = arena_append(&folder.arena, line->members, line->count, sizeof(Finding *));
        line->members[line->count++] = &document->findings[i];
    }
    document->listed = arena_allocate(&document->arena, folder.line_count, sizeof(Finding));
    document->listed_count = 0;
    for (size_t i = 0; i < folder.line_count; i++) {
        document->listed[i] = fold(&folder.lines[i]);
        document->listed_count += document->listed[i].status != FINDING_MUTED;
    }
    document->muted = document->listed + document->listed_count;
    document->muted_count = folder.line_count - document->listed_count;
    dict_destroy(folder.group_keys);
    dict_destroy(folder.whole_keys);
    arena_release(&folder.arena);
}
