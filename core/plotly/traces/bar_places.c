/* Where bars stand and how far they reach: grouped, stacked or overlaid. */
#include "plotly/colors.h"
#include "plotly/ranges.h"
#include "plotly/read/axes.h"
#include "plotly/traces/types.h"

typedef enum BarMode { GROUPED, STACKED, RELATIVE, OVERLAID } BarMode;

/* Traces that are placed together. */
typedef struct BarSet {
    Reading *reading;
    Draft *const *drafts;
    size_t count;
    BarMode mode;
    double gap;
    double *positions; /* distinct */
    size_t position_count;
    double spacing;
    bool collides; /* two bars have one position */
} BarSet;

/* The bars at one position, and on one side of zero where sides stack apart. */
typedef struct Pile {
    double height;
    double total;
    FigBar *top;
} Pile;

static void find_positions(BarSet *set)
{
    size_t total = 0;
    for (size_t t = 0; t < set->count; t++) {
        const FigBars *bars = &set->drafts[t]->trace->bars;
        set->positions = mem_resize(set->positions, total + bars->count + 1, sizeof(double));
        for (size_t i = 0; i < bars->count; i++) {
            set->positions[total] = bars->bars[i].position;
            total += !isnan(bars->bars[i].position);
        }
    }
    set->position_count = sort_distinct(set->positions, total, &set->spacing);
    set->collides = set->position_count < total;
    double lone_width = set->drafts[0]->trace->bars.lone_width;
    if (fig_has_categories(fig_position_axis(set->drafts[0]->trace)) && lone_width == 0) {
        set->spacing = 1;
    } else if (set->position_count == 1 && lone_width > 0) {
        set->spacing = lone_width;
    }
}

/* Before plotly.js 3, only grouped bars heeded "offsetgroup", which Plotly Express always set. */
static size_t slot_of(const BarSet *set, size_t number, size_t *slots)
{
    const Draft *draft = set->drafts[number];
    bool is_older = set->reading->is_plotly_5 || attr_is(draft->attrs, "alignmentgroup", "True");
    *slots = 0;
    size_t slot = set->mode == GROUPED || !is_older ? offset_slot(draft, slots) : 0;
    if (*slots > 0) {
        return slot;
    }
    bool shares = set->mode == GROUPED && set->collides;
    *slots = shares ? set->count : 1;
    return shares ? number : 0;
}

static void place_across(const BarSet *set, Draft *draft, size_t slot, size_t slots)
{
    FigBars *bars = &draft->trace->bars;
    FigAxis *axis = fig_position_axis(draft->trace);
    double pitch = set->spacing * (1 - set->gap) / (double)slots;
    double usual = pitch * (1 - attr_within(set->reading->layout, "bargroupgap", 0, 1, 0));
    double middle = ((double)slot + 0.5 - (double)slots / 2) * pitch;
    bars->touch = set->gap == 0;
    FigNumbers widths = attr_numbers(draft->attrs, "width", usual);
    FigNumbers offsets = attr_numbers(draft->attrs, "offset", NAN);
    for (size_t i = 0; i < bars->count; i++) {
        FigBar *bar = &bars->bars[i];
        double width = fig_number(&widths, i);
        double offset = fig_number(&offsets, i);
        bar->across[0] = bar->position + (isnan(offset) ? middle - width / 2 : offset);
        bar->across[1] = bar->across[0] + width;
        const double reach[] = {bar->position - set->spacing / 2, bar->position + set->spacing / 2,
                                bar->across[0], bar->across[1]};
        fig_axis_hold_all(axis, reach, PR_COUNT(reach), (FigRoom){0}, set->reading->arena);
    }
}

static Pile *pile_of(const BarSet *set, Pile *piles, const FigBar *bar)
{
    size_t place = find_distinct(set->positions, set->position_count, bar->position);
    return &piles[2 * place + (set->mode == RELATIVE && bar->value < 0)];
}

static void raise_bars(const BarSet *set, Draft *draft, Pile *piles)
{
    FigBars *bars = &draft->trace->bars;
    Array bases = attr_array(draft->attrs, "base");
    Item shared_base = attr_item(draft->attrs, "base");
    bool stacks = set->mode == STACKED || set->mode == RELATIVE;
    for (size_t i = 0; i < bars->count; i++) {
        FigBar *bar = &bars->bars[i];
        Item item = bases.numbers != NULL ? array_item(bases, i) : shared_base;
        double base = datum_of(set->reading, fig_value_axis(draft->trace), item);
        bar->along[0] = isnan(base) ? 0 : base;
        bar->along[1] = NAN;
        if (!isnan(bar->position) && !isnan(bar->value)) {
            Pile *pile = pile_of(set, piles, bar);
            bar->along[0] += stacks ? pile->height : 0;
            bar->along[1] = bar->along[0] + bar->value;
            pile->height += bar->value;
            pile->total += stacks ? bar->value : bar->along[1];
            pile->top = bar;
        }
    }
}

/* From plotly.js 3 on, an automatic range holds level text beyond the tips of upright bars. */
static double text_room(const Draft *draft)
{
    const FigBars *bars = &draft->trace->bars;
    if (draft->reading->is_plotly_5 || draft->trace->horizontal || fabs(bars->text_angle) > 0 ||
        !attr_is(draft->attrs, "textposition", "outside")) {
        return 0;
    }
    double most_lines = 0;
    for (size_t i = 0; i < bars->count; i++) {
        double lines = 0;
        for (const char *at = fig_text(&bars->text, i); at != NULL;
             at = strstr(at + (*at != '\0'), "<br")) {
            lines++;
        }
        most_lines = fmax(most_lines, lines);
    }
    return most_lines > 0 ? 1.3 * bars->outside_font.all.size * most_lines + 3 : 0;
}

static void hold_texts(Draft *draft)
{
    const FigBars *bars = &draft->trace->bars;
    FigAxis *axis = fig_value_axis(draft->trace);
    double pixels = text_room(draft);
    for (const FigBar *bar = bars->bars; pixels > 0 && bar < bars->bars + bars->count; bar++) {
        fig_extremes_add(&axis->extremes, bar->value < 0 ? FIG_LOW : FIG_HIGH,
                         (FigExtreme){fig_position(axis, bar->along[1]), pixels, true},
                         draft->reading->arena);
    }
}

static void settle_bars(const BarSet *set, Draft *draft, Pile *piles)
{
    FigBars *bars = &draft->trace->bars;
    int norm = attr_choice(set->reading->layout, "barnorm", "fraction|percent", -1);
    double full = norm == 1 ? 100 : 1;
    bool has_bases = attr_json(draft->attrs, "base") != NULL;
    for (FigBar *bar = bars->bars; bar < bars->bars + bars->count; bar++) {
        if (isnan(bar->along[1])) {
            continue;
        }
        const Pile *pile = pile_of(set, piles, bar);
        double scale = norm >= 0 ? fabs(full / pile->total) : 1;
        bar->value *= scale;
        bar->outermost = pile->top == bar || set->mode == GROUPED || set->mode == OVERLAID;
        bar->along[0] *= scale;
        bar->along[1] *= scale;
        bool is_full =
            norm >= 0 && set->mode != GROUPED && fabs(bar->along[1]) <= full * (1 + 1e-9);
        FigRoom room = {.padded = norm < 0 || !is_full,
                        .to_zero = !has_bases || bar->along[0] == 0};
        fig_axis_hold_all(fig_value_axis(draft->trace), bar->along, 2, room, set->reading->arena);
    }
}

static void add_errors(Draft *draft)
{
    FigBars *bars = &draft->trace->bars;
    double *centres = mem_allocate(bars->count + 1, sizeof *centres);
    for (size_t dimension = 0; dimension < 2; dimension++) {
        for (size_t i = 0; i < bars->count; i++) {
            const FigBar *bar = &bars->bars[i];
            centres[i] = dimension == draft->trace->horizontal
                             ? (bar->across[0] + bar->across[1]) / 2
                             : bar->along[1];
        }
        bars->errors[dimension] = read_error_bars(draft, dimension, centres, bars->count, FIG_GREY);
    }
    free(centres);
}

static void place_set(BarSet set)
{
    find_positions(&set);
    size_t *slots = mem_allocate(set.count, sizeof *slots);
    size_t pile_count = 2 * set.position_count + 2;
    size_t most_slots = 1;
    for (size_t t = 0; t < set.count; t++) {
        size_t slot_count = 0;
        slots[t] = slot_of(&set, t, &slot_count);
        place_across(&set, set.drafts[t], slots[t], slot_count);
        slots[t] = set.mode == GROUPED ? 0 : slots[t];
        most_slots = slots[t] >= most_slots ? slots[t] + 1 : most_slots;
    }
    if (reading_spend(set.reading, most_slots * pile_count)) {
        Pile *piles = mem_allocate(most_slots * pile_count, sizeof *piles);
        for (size_t t = 0; t < set.count; t++) {
            raise_bars(&set, set.drafts[t], piles + slots[t] * pile_count);
        }
        for (size_t t = 0; t < set.count; t++) {
            settle_bars(&set, set.drafts[t], piles + slots[t] * pile_count);
            read_bar_texts(set.drafts[t]);
            hold_texts(set.drafts[t]);
            add_errors(set.drafts[t]);
        }
        free(piles);
    }
    bool is_sparse =
        (set.mode == GROUPED || !set.reading->is_plotly_5) && set.collides && set.count > 1;
    limit_tick_step(fig_position_axis(set.drafts[0]->trace), is_sparse ? set.spacing : 0,
                    set.position_count > 0 ? set.positions[0] : 0);
    free(slots);
    free(set.positions);
}

/* A bar with its own offset or base stands apart from a group or a stack. */
static void place_plot(BarSet all, Draft **drafts)
{
    size_t kept = 0;
    for (size_t t = 0; t < all.count; t++) {
        Draft *draft = drafts[t];
        if (all.mode == OVERLAID ||
            attr_json(draft->attrs, all.mode == GROUPED ? "offset" : "base") != NULL) {
            place_set((BarSet){all.reading, &draft, 1, OVERLAID, .gap = all.gap});
        } else {
            drafts[kept++] = draft;
        }
    }
    if (kept > 0) {
        place_set((BarSet){all.reading, drafts, kept, all.mode, .gap = all.gap});
    }
}

/* The bins of numbers touch, unless several traces stand side by side. */
static double usual_gap(Reading *reading, BarMode mode)
{
    bool has_bins = false;
    for (Draft *draft = reading->drafts; draft < reading->drafts + reading->figure->trace_count;
         draft++) {
        size_t count = 0;
        if (draft->trace->kind == FIG_BARS && draft->trace->drawn) {
            has_bins |=
                draft->type->counts_samples && !fig_has_categories(fig_position_axis(draft->trace));
            free(drafts_like(draft, &count));
        }
        if (mode == GROUPED && count > 1) {
            return 0.2;
        }
    }
    return has_bins ? 0 : 0.2;
}

void place_bars(Reading *reading)
{
    BarSet all = {reading, .mode = (BarMode)attr_choice(reading->layout, "barmode",
                                                        "group|stack|relative|overlay", GROUPED)};
    all.gap = attr_within(reading->layout, "bargap", 0, 1, usual_gap(reading, all.mode));
    for (size_t i = 0; i < reading->figure->trace_count; i++) {
        if (reading->figure->traces[i].kind == FIG_BARS) {
            Draft **drafts = drafts_like(&reading->drafts[i], &all.count);
            place_plot(all, drafts);
            free(drafts);
        }
    }
}
