/* [mute]. */
#include "base/intern.h"
#include "report/blocks/block.h"
#include "time/calendar.h"
#include "time/scan.h"

static const PrOption OPTIONS[] = {
    {.name = "id"},
    {.name = "about"},
    {.name = "until"},
    {.name = "reason", .required = true, .help = "It says why the findings are muted."},
    {0},
};

typedef struct MuteState {
    PrArena arena;
    Mute mute;
} MuteState;

/* A date without a time lasts through that day. */
static bool read_until(const Options *options, const PrZone *zone, PrTime *until, PrError *error)
{
    const char *text = options_text(options, "until");
    *until = PR_NULL_INT;
    if (text != NULL && !scan_time(pr_text_of(text), zone, until)) {
        return error_at(error, options_place(options, "until"),
                        "cannot read the date '%s'; write it as 2027-01-15", text);
    }
    if (text != NULL && strchr(text, ':') == NULL) {
        PrTime next_day = time_add(*until, (TimeStep){STEP_DAYS, 1}, 1, zone);
        *until = next_day != PR_NULL_INT ? next_day - PR_SECOND : *until;
    }
    return true;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    MuteState *state = part->state;
    const Options *options = &part->definition->options;
    Mute *mute = &state->mute;
    *mute = (Mute){.name = part->definition->local_name,
                   .rule = options_text(options, "id"),
                   .reason = intern_string(options_text(options, "reason"))};
    if (!mute_parse_about(options_text(options, "about"), &state->arena, &mute->about, error)) {
        return error_locate(error, options_place(options, "about"));
    }
    if (mute->rule == NULL && entities_count(mute->about) == 0) {
        return error_at(error, part->definition->place,
                        "a [mute] needs 'id', 'about' or both, to say which findings it covers");
    }
    return read_until(options, wiring->plan->settings.zone, &mute->until, error);
}

static void compose(Part *part, Composer *composer)
{
    composer_add_mute(composer, ((const MuteState *)part->state)->mute);
}

static void release(Part *part)
{
    arena_release(&((MuteState *)part->state)->arena);
}

const BlockType MUTE_BLOCK = {.section = {.kind = "mute", .options = OPTIONS},
                              .state_size = sizeof(MuteState),
                              .start = start,
                              .compose = compose,
                              .release = release};
