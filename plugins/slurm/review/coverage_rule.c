/* Hours that no log covers may hide idle ones. It is news only when there are more than usual. */
#include "slurm/review/findings.h"

/* Of the hours held. At this growth the tiles of idle hours are no longer compared, either. */
static const double NOTABLE_GROWTH = 0.05;

static double unmeasured_share(const Use *use)
{
    return use->gpu_hours > 0 ? fmax(1 - use->measured / use->gpu_hours, 0) : NAN;
}

/* Where only some jobs write logs, their share swings from one period to the next, and most where
 * it is near a half. Beyond that, logs were lost. */
static double usual_swing(double share)
{
    return 0.1 + share * (1 - share);
}

/* The one who held over half of the unmeasured `hours`, or NULL. */
static const char *main_owner(const Groups *owners, double hours)
{
    for (size_t i = 0; i < owners->count; i++) {
        const Use *use = &owners->items[i].tally.use;
        if (use->gpu_hours - use->measured > hours / 2) {
            return owners->items[i].name;
        }
    }
    return NULL;
}

static const char *word_growth(const Use *now, const Use *before, const Groups *owners)
{
    double hours = now->gpu_hours - now->measured;
    const char *owner = main_owner(owners, hours);
    return pr_intern_format(
        "%s of the %s GPU-hours held%s were not measured (%s, against %s in the period before), so "
        "more may have been idle.",
        hours_text(hours), hours_text(now->gpu_hours),
        owner != NULL ? pr_intern_format(", mostly %s's,", owner) : "",
        share_text(unmeasured_share(now)), share_text(unmeasured_share(before)));
}

void judge_coverage(const Ledger *ledger, const Groups *owners, bool has_logs)
{
    PrSource *source = ledger->source;
    Use now = {0};
    Use before = {0};
    for (size_t i = 0; i < ledger->count; i++) {
        use_add(&now, &ledger->bookings[i].now, 1);
        use_add(&before, &ledger->bookings[i].before, 1);
    }
    double hours = now.gpu_hours - now.measured;
    double growth = unmeasured_share(&now) - unmeasured_share(&before);
    if (hours <= 0 || hours < pr_option_number(source, "idle_gpu_hours")) {
        return;
    }
    if (has_logs && now.measured == 0) {
        pr_could_not_examine(
            source, "idle-gpus", NULL,
            pr_intern_format("Jobs held %s GPU-hours, and no GPU log of the period belongs to any "
                             "of them, so whose GPUs were idle is unknown.",
                             hours_text(hours)));
    } else if (growth > usual_swing(unmeasured_share(&before))) {
        pr_could_not_examine(source, "idle-gpus", NULL, word_growth(&now, &before, owners));
    } else if (growth > NOTABLE_GROWTH) {
        const char *subject = pr_intern_format("%s of the %s GPU-hours held were not measured",
                                               hours_text(hours), hours_text(now.gpu_hours));
        pr_report(source,
                  &(PrFact){.says = {PR_INFO, "unmeasured-hours", subject,
                                     word_growth(&now, &before, owners),
                                     "See that these jobs start a GPU logger.", .weight = 1},
                            .has_ended = true});
    }
}
