#include "render/chart/stack.h"

#include "base/memory.h"

static bool is_stacked(const Series *series)
{
    return !series->guide && !series->dots;
}

static size_t step_of(const Stack *stack, double x)
{
    double share = (x - stack->xs.low) / range_size(stack->xs);
    return (size_t)(clamp(share, 0, 1) * (double)(stack->most - 1) + 0.5);
}

static Range range_of_xs(const Panel *panel)
{
    Range xs = RANGE_EMPTY;
    for (size_t s = 0; s < panel->series_count; s++) {
        for (size_t i = 0; i < panel->series[s].count; i++) {
            range_include(&xs, panel->series[s].points[i].x);
        }
    }
    return xs;
}

Stack stack_begin(const Panel *panel, size_t most)
{
    Stack stack = {
        .continuous = panel->mark->is_continuous, .xs = range_of_xs(panel), .most = most};
    const Point **firsts = mem_allocate(most, sizeof(const Point *));
    bool *filled = mem_allocate(most, sizeof *filled);
    for (size_t s = 0; s < panel->series_count; s++) {
        const Series *series = &panel->series[s];
        for (size_t i = 0; is_stacked(series) && i < series->count; i++) {
            size_t step = step_of(&stack, series->points[i].x);
            stack.count += firsts[step] == NULL;
            firsts[step] = firsts[step] != NULL ? firsts[step] : &series->points[i];
            filled[step] |= isfinite(series->points[i].y);
        }
    }
    stack.slots = mem_allocate(stack.count, sizeof *stack.slots);
    stack.slot_of_step = mem_allocate(most, sizeof *stack.slot_of_step);
    for (size_t step = 0, slot = 0; step < most; step++) {
        if (firsts[step] != NULL) {
            stack.slots[slot] = (StackSlot){.x = firsts[step]->x, .filled = filled[step]};
            stack.slot_of_step[step] = slot++;
        }
    }
    free(filled);
    free(firsts);
    return stack;
}

static void pile_up(StackSlot *slot, double value)
{
    double *end = value < 0 ? &slot->pile.low : &slot->pile.high;
    slot->base = *end;
    *end += value;
    slot->top = *end;
}

/* The slots between two of a series' own take the values of the line that joins those. */
static void bridge(StackSlot *from, double from_value, StackSlot *to, double to_value)
{
    for (StackSlot *slot = from + 1; slot < to; slot++) {
        double share = (slot->x - from->x) / (to->x - from->x);
        pile_up(slot, from_value + (to_value - from_value) * share);
        slot->filled = true;
    }
}

bool stack_add(Stack *stack, const Series *series)
{
    if (!is_stacked(series)) {
        return false;
    }
    for (size_t i = 0; i < stack->count; i++) {
        stack->slots[i].base = stack->slots[i].pile.high;
        stack->slots[i].top = NAN;
    }
    StackSlot *before = NULL;
    double value_before = 0;
    for (size_t i = 0; i < series->count;) {
        size_t step = step_of(stack, series->points[i].x);
        double sum = 0;
        double count = 0;
        for (; i < series->count && step_of(stack, series->points[i].x) == step; i++) {
            sum += isfinite(series->points[i].y) ? series->points[i].y : 0;
            count += isfinite(series->points[i].y) ? 1 : 0;
        }
        StackSlot *slot = &stack->slots[stack->slot_of_step[step]];
        if (count > 0) {
            if (stack->continuous && before != NULL) {
                bridge(before, value_before, slot, sum / count);
            }
            pile_up(slot, sum / count);
            value_before = sum / count;
        }
        before = isfinite(series->points[i - 1].y) ? slot : NULL;
    }
    return true;
}

void stack_release(Stack *stack)
{
    free(stack->slots);
    free(stack->slot_of_step);
}
